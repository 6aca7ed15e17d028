; The wide result of a matrix instruction in assembly never overlaps a part of its addend. AGPR moves need no suffix.
; RUN: swell -mcpu=gfx942 --check %s -o - | FileCheck %s

; CHECK: v_accvgpr_write_b32 a{{[0-9]+}}, 1
; CHECK: v_mfma_f32_16x16x1_4b_f32
define amdgpu_kernel void @product(ptr addrspace(1) %p) {
  %one = call float asm "v_accvgpr_write $0, 1", "=a"()
  %addend = load <16 x float>, ptr addrspace(1) %p
  %sum = call <16 x float> asm "v_mfma_f32_16x16x1f32 $0, $1, $2, $3", "=a,v,a,a"(float 1.0, float %one, <16 x float> %addend)
  store <16 x float> %sum, ptr addrspace(1) %p
  ret void
}
