// Vector integer instructions, on corner cases.
// RUN: %assemble32
// RUN: %passes test
// RUN: %assemble64
// RUN: %passes test
.include "kernel.inc"

kernel test
  given 0xfffffff0, 0x20, 0x7fffffff
  gives 0x10, v_add_nc_u32 v1, v2, v3
  gives -1, v_add_nc_u32 v1, v2, v3 clamp
  gives 0, v_sub_nc_u32 v1, v3, v2 clamp
  gives 0x7fffffff, v_add_nc_i32 v1, v4, v3 clamp
  gives -512, v_mul_i32_i24 v1, v2, v3
  gives 0x1ffffe00, v_mul_u32_u24 v1, v2, v3
  gives 0xffff, v_mul_hi_u32_u24 v1, v4, v4
  gives 0x20, v_med3_i32 v1, v2, v3, v4
  gives 0x7fffffff, v_med3_u32 v1, v2, v3, v4
  gives 5, v_maxmin_i32 v1, v2, v3, 5
  gives 0x20, v_minmax_u32 v1, v2, v3, 5
  gives -4, v_bfe_i32 v1, v2, 2, 4
  gives 0, v_bfe_u32 v1, v2, 4, 32
  gives 28, v_cls_i32 v1, v2

  given 0x80112233, 0x44556677, 0x0d0c0b04
  gives 0xff00ff33, v_perm_b32 v1, v2, v3, v4
  gives 0x33445566, v_alignbyte_b32 v1, v2, v3, 5
  gives 0x33445566, v_alignbit_b32 v1, v2, v3, 8
  gives 0x23344556, v_alignbit_b32 v1, v2, v3, v4.h
  gives 0x109, v_sad_u8 v1, v2, v3, 1
  gives 0x44, v_msad_u8 v1, v2, 0x77, 0
  gives 0x62334455, v_lerp_u8 v1, v2, v3, 0
  gives 0xff, v_cvt_pk_u8_f32 v1, 0x43960000, 0, 0

  // 16-bit results keep the other half.
  given 0x00050003, 0x7fff0002
  v_mov_b32 v1, 0xaaaabbbb
  gives 0xaaaa0007, v_add_nc_u16 v1.l, v2.h, v3.l
  gives 0x7fff0007, v_add_nc_i16 v1.h, v2.l, v3.h clamp
  gives 0x7fff0005, v_mov_b16 v1.l, v2.h
  gives 0x00030005, v_swap_b16 v1.h, v2.l
  expect_lane v2, 0, 0x00057fff
  given 0x00050003, 0x7fff0002
  gives 0x80040005, v_pk_add_u16 v1, v2, v3
  gives 0x80020007, v_pk_add_u16 v1, v2, v3 op_sel:[1,0] op_sel_hi:[0,1]
  gives 0x00050004, v_pk_add_u16 v1, v2, 1
  gives 0x000a0006, v_pk_lshlrev_b16 v1, 1, v2 op_sel_hi:[0,1]
  gives 0x27ffb, v_mad_u32_u16 v1, v2.h, v3.h, 0

  given 0x01ff0203, 0x02020202
  gives 523, v_dot4_u32_u8 v1, v2, v3, 1
  gives 11, v_dot4_i32_iu8 v1, v2, v3, 1 neg_lo:[1,0,0]
  gives 10, v_dot8_i32_iu4 v1, v2, v3, 0 neg_lo:[1,1,0]

  given -1, -1, 2
  v_mad_u64_u32 v[6:7], null, v2, v2, v[3:4]
  expect_lane v6, 0, 0
  expect_lane v7, 0, 1
  v_ashrrev_i64 v[6:7], 4, 0x80000000
  expect_lane v7, 0, -1
  v_lshrrev_b64 v[6:7], 4, 0x80000000
  expect_lane v7, 0, 0

  s_mov_b32 m0, 2
  gives 2, v_movrels_b32 v1, v2
  s_endpgm
