; llvm.amdgcn.init.exec and its kin take effect before all vector code.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -mattr=+wavefrontsize64 --check %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}constant:
; CHECK-NEXT:  s_mov_b64 exec, 0x12345
; CHECK:       v_mul_f32
define amdgpu_gs float @constant(float %x) {
  %square = fmul float %x, %x
  call void @llvm.amdgcn.init.exec(i64 74565)
  ret float %square
}

; CHECK-LABEL: {{^}}from_input:
; CHECK-NEXT:  s_bfe_u32 [[COUNT:s[0-9]+]], s2, 0x70008
; CHECK-DAG:   s_bfm_b64 {{.*}}, [[COUNT]], 0
; CHECK-DAG:   s_cmp_eq_u32 [[COUNT]], 64
; CHECK:       exec,
; CHECK:       v_mul_f32
define amdgpu_hs float @from_input(i32 inreg %counts, float %x) {
  %square = fmul float %x, %x
  call void @llvm.amdgcn.init.exec.from.input(i32 %counts, i32 8)
  ret float %square
}
