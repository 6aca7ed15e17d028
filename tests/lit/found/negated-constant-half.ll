; A half that turns out to be constant is negated and extended, where no inline constant is a half.
; RUN: %execute --no-llc --processors=gfx600,gfx700

; LAUNCH: k 1
; EXPECT: out == [bits(-0.0)]
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  br i1 true, label %join, label %other
other:
  br label %join
join:
  %zero = phi half [ 0.0, %entry ], [ 1.0, %other ]
  %negated = fneg half %zero
  %unordered = fcmp uno half %negated, %negated
  %result = select i1 %unordered, float 1.0, float -0.0
  store float %result, ptr addrspace(1) %out
  ret void
}
