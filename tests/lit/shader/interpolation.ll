; Attributes are loaded together and with whole quads, even if divergent code asks for them.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check %s -o - | FileCheck %s --implicit-check-not=m0 --implicit-check-not=expcnt

; CHECK:      s_wqm_b32 exec_lo, exec_lo
; CHECK:      s_mov_b32 m0, s2
; CHECK-NEXT: lds_param_load v{{[0-9]+}}, attr1.x wait_vdst:15
; CHECK-NEXT: lds_param_load v{{[0-9]+}}, attr3.z wait_vdst:15
; CHECK:      v_interp_p10_f32 {{.*}} wait_exp:1
; CHECK:      v_interp_p10_f32 {{.*}} wait_exp:0
; CHECK:      v_mul_f32
define amdgpu_ps float @main(i32 inreg %primitive, <2 x float> %weights) {
entry:
  %i = extractelement <2 x float> %weights, i32 0
  %first = call float @llvm.amdgcn.lds.param.load(i32 0, i32 1, i32 %primitive)
  %a = call float @llvm.amdgcn.interp.inreg.p10(float %first, float %i, float %first)
  %negative = fcmp olt float %a, 0.0
  br i1 %negative, label %other, label %done
other:
  %second = call float @llvm.amdgcn.lds.param.load(i32 2, i32 3, i32 %primitive)
  %b = call float @llvm.amdgcn.interp.inreg.p10(float %second, float %i, float %second)
  %square = fmul float %b, %b
  br label %done
done:
  %result = phi float [%a, %entry], [%square, %other]
  ret float %result
}
