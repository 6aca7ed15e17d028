// Scalar floats, narrow scalar loads and the minima of gfx12.
// RUN: %assemble(gfx1201)
// RUN: %passes test %buffer
.include "kernel.inc"

kernel test, lds=1024
  gives_scalar 0x40400000, 1, s_add_f32 s4, 1.0, 2.0
  gives_scalar 0x3c00, 1, s_cvt_f16_f32 s4, 1.0
  gives_scalar 0x3f800000, 1, s_cvt_hi_f32_f16 s4, 0x3c000000
  s_cmp_lt_f32 2.0, 1.0
  expect_scc 0
  v_s_rcp_f32 s4, 2.0
  expect_scalar s4, 0x3f000000

  given 0x7f800001, 1.0
  gives 0x3f800000, v_min_num_f32 v1, v2, v3
  gives 0x7fc00001, v_min_num_f32 v1, v2, v2
  gives 0x7fc00001, v_minimum_f32 v1, v3, v2

  given 0x7e403830 // 0.5, 1, 2 and 448
  gives 0x3f800000, v_cvt_f32_fp8_e64 v1, v2 byte_sel:1

  // Each group of lanes multiplies its two pairs of ones by the bytes of B that the indices choose.
  given 0x01010101, 0x08040201, 0x80402010
  v_mov_b32 v5, 0xc400 // 0 and 1 of the first four, and 0 and 3 of the second
  v_mov_b32 v8, 0
  v_swmmac_i32_16x16x32_iu8 v[8:11], v2, v[3:4], v5 index_key:1
  expect_lane v8, 0, 4 * (1 + 2 + 0x10 + 0x80)

  load_pointer
  s_load_u8 s4, s[0:1], 5
  s_wait_kmcnt 0
  s_bfe_u32 s5, s3, 0x80008
  expect_scalar s4, s5
  expect_scalar ttmp9, 0
  s_endpgm
