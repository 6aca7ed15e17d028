// Narrow floats, packed f32 and the moves between lanes of gfx950.
// RUN: %assemble(gfx950)
// RUN: %passes test %buffer
.include "kernel.inc"

kernel test, lds=1024
  given 1.0, 0x43e00000, 2.0 // 448 is the largest fp8
  v_mov_b32 v1, 0
  gives 0x7e38, v_cvt_pk_fp8_f32 v1, v2, v3
  gives 0x76307e38, v_cvt_scalef32_pk_fp8_f32 v1, v2, v3, v4 op_sel:[0,0,0,1]
  v_mov_b32 v5, v1
  gives 0x43e00000, v_cvt_f32_fp8_sdwa v1, v5 src0_sel:BYTE_1
  gives 0x40000000, v_cvt_scalef32_f32_fp8 v1, v5, v4
  gives 0x40007100, v_cvt_scalef32_pk_fp4_f32 v1, v2, v3, v4 op_sel:[0,0,1,0]

  given 0x44000000, 0x3f880000, 0x80000000 // 512, 1.0625 and a noise of one half
  v_mov_b32 v1, 0
  gives 0x387f, v_cvt_pk_fp8_f32 v1, v2, v3
  gives 0x3839, v_cvt_sr_fp8_f32 v1, v3, v4
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1
  gives 0x387e, v_cvt_pk_fp8_f32 v1, v2, v3

  given 1.0, 4.0
  v_pk_add_f32 v[2:3], v[2:3], v[2:3] op_sel:[0,1] op_sel_hi:[1,0] neg_hi:[0,1]
  expect_lane v2, 0, 0x40a00000
  expect_lane v3, 0, 0x40400000
  v_pk_mov_b32 v[4:5], v[2:3], v[2:3] op_sel:[1,0]
  expect_lane v4, 0, 0x40400000
  expect_lane v5, 0, 0x40a00000

  given 0xf0, 0xcc, 0xaa
  gives 0x1a, v_bitop3_b32 v1, v2, v3, v4 bitop3:0x1a

  v_mov_b32 v1, v0
  v_add_u32 v2, 100, v0
  settle
  v_permlane32_swap_b32 v1, v2
  expect_lane v1, 33, 101
  expect_lane v2, 1, 33

  // With cbsz:1 abid:1, blocks 2 and 3 both take A from block 3. Row 1 is in the second register.
  v_cvt_f32_u32 v1, v0
  given 1.0
  v_mfma_f32_4x4x1_16b_f32 v[8:11], v1, v2, 0 cbsz:1 abid:1
  expect_lane v9, 8, 0x41500000

  // 128 products of two fp4 ones, scaled by 4 and by a half.
  .irp i, 8, 9, 10, 11
    v_mov_b32 v\i, 0x22222222
  .endr
  given 129, 126
  v_mfma_scale_f32_16x16x128_f8f6f4 v[12:15], v[8:11], v[8:11], 0, v2, v3 op_sel_hi:[0,0,0] cbsz:4 blgp:4
  expect_lane v12, 0, 0x43800000

  // Each lane stores four halves that count up, and gets a column of its group's four rows of 16.
  v_lshlrev_b32 v4, 3, v0
  v_mov_b32 v2, 0x40004
  v_mul_lo_u32 v2, v2, v0
  v_add_u32 v3, 0x30002, v2
  v_add_u32 v2, 0x10000, v2
  ds_write_b64 v4, v[2:3]
  ds_read_b64_tr_b16 v[2:3], v4
  expect_lane v2, 17, 0x510041
  expect_lane v3, 17, 0x710061
  s_endpgm
