; A constrained intrinsic that has no rounding argument gives the same in every mode. Lane i has (i - 20) / 4.
; RUN: %execute --no-llc --wave32 --processors=gfx1100,gfx600

; LET: import math
; LET: away = lambda x: math.floor(abs(x) + 0.5) * (1 if x > 0 else -1)
; LET: signed = lambda f, x: bits(math.copysign(f(x), x))
; LET: row = lambda x: [signed(away, x), away(x), signed(round, x), signed(math.floor, x)]
; LET: wanted = [n for i in lanes for n in row((i - 20) / 4)]
; LAUNCH: main 160 --arg u32:0
; EXPECT: out == wanted
; LAUNCH: main 160 --arg u32:2
; EXPECT: out == wanted
; LAUNCH: main 160 --arg u32:3
; EXPECT: out == wanted
define amdgpu_kernel void @main(ptr addrspace(1) %out, i32 %mode) strictfp {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %quarters = sub i32 %id, 20
  %n = sitofp i32 %quarters to float
  %x = fmul float %n, 0.25
  %wide = fpext float %x to double
  call void @llvm.set.rounding(i32 %mode)
  %away = call float @llvm.experimental.constrained.round(float %x, metadata !"fpexcept.strict")
  %integer = call i32 @llvm.experimental.constrained.lround(double %wide, metadata !"fpexcept.strict")
  %even.wide = call double @llvm.experimental.constrained.roundeven(double %wide, metadata !"fpexcept.strict")
  %floor.wide = call double @llvm.experimental.constrained.floor(double %wide, metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 1)
  %even = fptrunc double %even.wide to float
  %floor = fptrunc double %floor.wide to float
  %bits = bitcast i32 %integer to float
  %first = insertelement <4 x float> poison, float %away, i32 0
  %second = insertelement <4 x float> %first, float %bits, i32 1
  %third = insertelement <4 x float> %second, float %even, i32 2
  %all = insertelement <4 x float> %third, float %floor, i32 3
  %slot = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %all, ptr addrspace(1) %slot
  ret void
}
