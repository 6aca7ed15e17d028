; The constructors of all linked modules run in the order of their priorities, and destructors in the reverse.
; RUN: %execute --wave32

; Swell's own linker gives the same order.
; RUN: llvm-link %t/module0.ll %t/module1.ll -o %t/all.bc
; RUN: swell -mcpu=gfx1100 %t/all.bc -o %t/all.hsaco
; RUN: swell-run %t/all.hsaco --strict --kernel main --groups 1 --group-size 1 --arg out:%t/out:8
; RUN: od -An -td4 %t/out | FileCheck %s
; CHECK: 123 54

target triple = "amdgcn-amd-amdhsa"

define internal void @append(ptr addrspace(1) %number, i32 %digit) {
  %old = load i32, ptr addrspace(1) %number
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) %number
  ret void
}

;--- first
@digits = protected addrspace(1) global i32 0
@late = protected addrspace(1) global ptr addrspace(1) null
@llvm.global_ctors = appending addrspace(1) global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @three, ptr null }, { i32, ptr, ptr } { i32 200, ptr @one, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @four, ptr null }]

; LAUNCH: main 2 --group-size 1
; EXPECT: out == [123, 54]
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %number = load i32, ptr addrspace(1) @digits
  store i32 %number, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store ptr addrspace(1) %second, ptr addrspace(1) @late
  ret void
}

define internal void @one() {
  tail call void @append(ptr addrspace(1) @digits, i32 1)
  ret void
}

define internal void @three() {
  tail call void @append(ptr addrspace(1) @digits, i32 3)
  ret void
}

define internal void @four() {
  %number = load ptr addrspace(1), ptr addrspace(1) @late
  tail call void @append(ptr addrspace(1) %number, i32 4)
  ret void
}

;--- second
@digits = external protected addrspace(1) global i32
@late = external protected addrspace(1) global ptr addrspace(1)
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1000, ptr @two, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1000, ptr @five, ptr null }]

define internal void @two() {
  tail call void @append(ptr addrspace(1) @digits, i32 2)
  ret void
}

define internal void @five() {
  %number = load ptr addrspace(1), ptr addrspace(1) @late
  tail call void @append(ptr addrspace(1) %number, i32 5)
  ret void
}
