// What GCN does that gfx11 does not: SDWA, DPP across rows, indexing, and the high halves of 16-bit results.
// RUN: %assemble(gfx900)
// RUN: %passes test %buffer
.include "kernel.inc"

kernel test, lds=1024
  given 0x8844f211, 0x01020304
  gives 0xfffffff2, v_mov_b32_sdwa v1, sext(v2) src0_sel:BYTE_1
  gives 0x88480000, v_add_u32_sdwa v1, v2, v3 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:BYTE_0
  gives 0x88481100, v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE
  gives 0xffff8800, v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_3

  given 3, 4, 5
  gives 0xffff0011, v_mad_u16 v1, v2, v3, v4
  gives 17, v_mad_legacy_u16 v1, v2, v3, v4
  v_mov_b32 v1, -1
  gives 7, v_add_u16 v1, v2, v3

  // The product is rounded before the sum.
  given 0x3f800001, 0x3f7ffffe, -1.0
  gives 0, v_mad_f32 v1, v2, v3, v4

  v_mov_b32 v1, v0 wave_ror:1
  expect_lane v1, 0, 63
  v_mov_b32 v1, v0 wave_shl:1
  expect_lane v1, 31, 32
  v_mov_b32 v1, v0 row_bcast:15
  expect_lane v1, 50, 47
  v_mov_b32 v1, v0 row_bcast:31
  expect_lane v1, 50, 31

  given 10, 11, 200
  ds_bpermute_b32 v1, v4, v0
  expect_lane v1, 0, 50
  s_set_gpr_idx_on 1, gpr_idx(SRC0)
  v_mov_b32 v1, v2
  s_set_gpr_idx_off
  expect_lane v1, 0, 11

  // FP16_OVFL saturates an overflow, and keeps an infinity.
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1
  given 0x7bff, 0x7c00
  gives 0x7bff, v_add_f16 v1, v2, v2
  gives 0x7c00, v_add_f16 v1, v2, v3
  s_endpgm
