; Arithmetic that the target cannot do is refused by name.
; RUN: split-file %s %t
; RUN: not swell -mcpu=gfx1100 %t/exp.ll -o - 2>&1 | FileCheck %s --check-prefix=EXP
; RUN: not swell -mcpu=gfx1100 %t/median.ll -o - 2>&1 | FileCheck %s --check-prefix=MEDIAN
; RUN: not swell -mcpu=gfx1100 %t/matrix.ll -o - 2>&1 | FileCheck %s --check-prefix=MATRIX

; EXP: a transcendental function of a double
; MEDIAN: gfx1100 has no instruction for llvm.amdgcn.fmed3.f64
; MATRIX: gfx1100 has no instruction for llvm.amdgcn.wmma.f32.16x16x16.f16.v4f32.v16f16

;--- exp.ll
target triple = "amdgcn-amd-amdhsa"
define double @f(double %x) {
  %y = call double @llvm.exp2.f64(double %x)
  ret double %y
}

;--- median.ll
target triple = "amdgcn-amd-amdhsa"
define double @f(double %x, double %y, double %z) {
  %m = call double @llvm.amdgcn.fmed3.f64(double %x, double %y, double %z)
  ret double %m
}

;--- matrix.ll
; The accumulator is that of a wave of 64.
target triple = "amdgcn-amd-amdhsa"
define <4 x float> @f(<16 x half> %a, <4 x float> %c) {
  %d = call <4 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <4 x float> %c)
  ret <4 x float> %d
}
