; An object may refer to what another defines. A code object may not, unless the symbol is weak.
; RUN: rm -rf %t.dir && split-file %s %t.dir && cd %t.dir
; RUN: not swell -mcpu=gfx1100 user.ll -o user.hsaco 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; RUN: not ls user.hsaco
; UNDEFINED: user.ll: the symbol '{{helper|seed}}', which 'user' uses, is undefined

; RUN: %agree llvm-mc user.ll
; RUN: swell -mcpu=gfx1100 user.ll -o user.o && swell -mcpu=gfx1100 library.ll -o library.o
; RUN: ld.lld -shared --no-undefined user.o library.o -o both.hsaco
; RUN: swell-run both.hsaco --kernel user --groups 1 --group-size 1 --arg out:out:4
; RUN: od -An -tu4 out | FileCheck %s --check-prefix=LINKED
; LINKED: {{^ *}}42{{$}}

; RUN: swell -mcpu=gfx1100 weak.ll -o weak.hsaco
; RUN: swell-run weak.hsaco --kernel weak --groups 1 --group-size 1 --arg out:out:8
; RUN: od -An -tu8 out | FileCheck %s --check-prefix=WEAK
; WEAK: {{^ *}}0{{$}}

;--- user.ll
@seed = external addrspace(1) global i32
@unused = external addrspace(1) global i32
declare hidden i32 @helper(i32)

define amdgpu_kernel void @user(ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) @seed
  %y = call i32 @helper(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

;--- library.ll
@seed = addrspace(1) global i32 14

define hidden i32 @helper(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}

;--- weak.ll
@optional = extern_weak addrspace(1) global i32
declare void @unused()

define amdgpu_kernel void @weak(ptr addrspace(1) %out) {
  store ptr addrspace(1) @optional, ptr addrspace(1) %out
  ret void
}
