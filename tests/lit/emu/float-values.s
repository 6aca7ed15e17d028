// Floating-point instructions, modifiers and modes.
// RUN: %assemble32
// RUN: %passes ieee
// RUN: %passes relaxed
.include "kernel.inc"

kernel ieee
  given 0x7f800001, 0x7fc00000, 0x80000000
  gives 0x7fc00001, v_min_f32 v1, 1.0, v2
  gives 1.0, v_min_f32 v1, v3, 1.0
  gives 0x80000000, v_min_f32 v1, 0, v4
  gives 0, v_max_f32 v1, v4, 0
  gives 0, v_add_f32 v1, v3, v3 clamp
  gives 1.0, v_add_f32 v1, 1.0, 1.0 clamp
  gives 2.0, v_add_f32 v1, 1.0, 1.0 mul:2 // ignored in IEEE mode
  gives -4.0, v_mul_f32 v1, -|-2.0|, 2.0
  gives 0, v_mul_dx9_zero_f32 v1, 0, v3
  gives 0, v_cvt_i32_f32 v1, v3
  gives 0x7fffffff, v_cvt_i32_f32 v1, 0x7f800000
  gives 0, v_cvt_u32_f32 v1, -1.0
  gives 0x3f7fffff, v_fract_f32 v1, 0x80000001
  gives 2, v_add_f32 v1, 1, 1
  gives -148, v_frexp_exp_i32_f32 v1, 1
  gives 0x7f800000, v_rcp_f32 v1, 0x7fffff // flushed in every mode
  gives 1.0, v_sin_f32 v1, 0x3e800000
  gives 0, v_cos_f32 v1, 0x3e800000
  gives 0xffc00000, v_log_f32 v1, -1.0
  gives 0x40a00000, v_cubeid_f32 v1, 1.0, 2.0, -4.0

  given 0x3c004000, 0x42004400, 0x477ff000 // 1 and 2, 3 and 4, 65520
  gives 0x44004600, v_pk_add_f16 v1, v2, v3
  gives 0x40004600, v_pk_add_f16 v1, v2, v3 neg_hi:[1,0]
  gives 0x3c004200, v_pk_add_f16 v1, v2, 1.0
  gives 0x41400000, v_dot2_f32_f16 v1, v2, v3, 1.0
  gives 0x40a00000, v_fma_mix_f32 v1, v2, v3, 1.0 op_sel:[1,0,0] op_sel_hi:[1,1,0]
  gives 0x47000000, v_fma_mixhi_f16 v1, v2, v3, -1.0 op_sel_hi:[1,1,0]
  gives 0x47007c00, v_cvt_f16_f32 v1.l, v4
  gives 0x48807c00, v_fmac_f16 v1.h, v2.l, v2.h
  gives 0x3c007bff, v_cvt_pk_rtz_f16_f32 v1, v4, 1.0
  gives 0x80017fff, v_cvt_pk_norm_i16_f32 v1, 2.0, -2.0

  s_round_mode 1
  gives 0x3f800001, v_add_f32 v1, 1.0, 1
  gives 0x4b800001, v_cvt_f32_u32 v1, 0x1000001
  s_round_mode 2
  gives 0, v_cvt_f32_u32 v1, 0
  gives 2.0, v_rndne_f32 v1, 0x3fc00000
  s_round_mode 12
  gives 0x40007bff, v_cvt_f16_f32 v1.l, v4
  s_getreg_b32 s4, hwreg(HW_REG_MODE, 0, 4)
  expect_scalar s4, 12

  // Both halves of a pair read before either writes.
  given 1, 2
  v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2
  expect_lane v2, 0, 2
  expect_lane v3, 0, 1
  s_endpgm

kernel relaxed, ieee=0, denormals=0
  gives 1.0, v_min_f32 v1, 1.0, 0x7f800001
  gives 4.0, v_add_f32 v1, 1.0, 1.0 mul:2
  gives 0, v_mul_f32 v1, -1.0, 0 div:2
  gives 0, v_mul_f32 v1, 0x7fffff, 4.0
  gives 0x80000000, v_mul_f32 v1, 0x800000, -0.5
  s_denorm_mode 1
  gives 0x17ffffe, v_mul_f32 v1, 0x7fffff, 4.0
  s_endpgm
