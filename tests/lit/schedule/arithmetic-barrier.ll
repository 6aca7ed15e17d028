; Arithmetic stays on its side of a barrier, even where it could fill a gap or be paired.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 --check %s -o - | FileCheck %s

; CHECK-LABEL: arithmetic:
; CHECK:       v_sqrt_f32
; CHECK-NOT:   mul_f32
; CHECK:       v_add_f32
; CHECK-NOT:   ::
; CHECK:       v_mul_f32
define { float, float } @arithmetic(float %a, float %b) {
  %root = call float @llvm.amdgcn.sqrt.f32(float %a)
  %sum = fadd float %root, %a
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %product = fmul float %b, %b
  %first = insertvalue { float, float } poison, float %sum, 0
  %both = insertvalue { float, float } %first, float %product, 1
  ret { float, float } %both
}
