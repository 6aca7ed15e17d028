; Attributes are loaded together and with whole quads, even if divergent code asks for them.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check %s -o - | FileCheck %s --implicit-check-not=m0 --implicit-check-not=expcnt

; CHECK-LABEL: {{^}}main:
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

; A flat attribute comes from the first lane of the quad, which a kill may take away.
; CHECK-LABEL: {{^}}after_kill:
; CHECK:       s_mov_b32 m0, s2
; CHECK:       lds_param_load
; CHECK:       s_waitcnt expcnt(0)
; CHECK:       v_mov_b32_dpp
; CHECK:       s_cbranch_execz
define amdgpu_ps i32 @after_kill(i32 inreg %primitive, float %x) {
  %stays = fcmp olt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %stays)
  %attribute = call float @llvm.amdgcn.lds.param.load(i32 0, i32 1, i32 %primitive)
  %flat = call float @llvm.amdgcn.update.dpp.f32(float %attribute, float %attribute, i32 0, i32 15, i32 15, i1 false)
  %wide = call float @llvm.amdgcn.wqm.f32(float %flat)
  %bits = bitcast float %wide to i32
  ret i32 %bits
}
