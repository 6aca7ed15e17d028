; amdgpu_gfx calls keep s4 to s29, and may change s34 to s63, which C's convention keeps. llc refuses them for HSA.
; RUN: %execute --no-llc

;--- callers
declare hidden amdgpu_gfx i32 @outer(i32 inreg, i32)

; LAUNCH: main 40
; EXPECT: out == [(3 * (5 + 7 * i) + 5) + (3 * (9 + 7 * i) + 9) + i for i in lanes]
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %both = call i32 @twice(i32 %id)
  %sum = add i32 %both, %id
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

define internal i32 @twice(i32 %x) noinline {
  %a = call amdgpu_gfx i32 @outer(i32 inreg 5, i32 %x)
  %b = call amdgpu_gfx i32 @outer(i32 inreg 9, i32 %x)
  %sum = add i32 %a, %b
  ret i32 %sum
}

;--- outer
declare hidden amdgpu_gfx i32 @inner(i32 inreg, i32 inreg, i32)

define hidden amdgpu_gfx i32 @outer(i32 inreg %kept, i32 %x) {
  %a = call amdgpu_gfx i32 @inner(i32 inreg 3, i32 inreg %kept, i32 %x)
  %sum = add i32 %a, %kept
  ret i32 %sum
}

;--- inner
define hidden amdgpu_gfx i32 @inner(i32 inreg %factor, i32 inreg %base, i32 %x) {
  %step = add i32 %factor, 4
  %scaled = mul i32 %step, %x
  %sum = add i32 %scaled, %base
  %result = mul i32 %sum, %factor
  ret i32 %result
}
