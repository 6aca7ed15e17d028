// Scalar instructions, on corner cases. Each line gives the result and SCC.
// RUN: %assemble32
// RUN: %passes test
.include "kernel.inc"

kernel test
  gives_scalar 0, 1, s_add_u32 s4, -1, 1
  gives_scalar 0, 0, s_add_i32 s4, -1, 1
  gives_scalar 0x80000000, 1, s_add_i32 s4, 0x7fffffff, 1
  gives_scalar -1, 1, s_subb_u32 s4, 5, 5
  gives_scalar 3, 1, s_lshl2_add_u32 s4, 0x40000000, 3
  gives_scalar 0x7fffffff, 1, s_absdiff_i32 s4, 0x80000000, 1
  gives_scalar -1, 1, s_min_i32 s4, -1, 1
  gives_scalar 1, 0, s_min_u32 s4, -1, 1
  gives_scalar 0xffff8000, 1, s_movk_i32 s4, 0x8000
  gives_scalar 0xffff8000, 0, s_cmpk_eq_u32 s4, 0x8000
  gives_scalar 0xffff8000, 1, s_cmpk_eq_i32 s4, 0x8000
  gives_scalar 0x10000, 1, s_mulk_i32 s4, 0xfffe
  gives_scalar 0xffff, 0, s_addk_i32 s4, 0xffff
  gives_scalar 0xfff7, 1, s_bitset0_b32 s4, 35
  gives_scalar 7, 1, s_cmovk_i32 s4, 7
  gives_scalar 31, 1, s_cls_i32 s4, -2
  gives_scalar -1, 1, s_clz_i32_u64 s4, 0
  gives_scalar 32, 1, s_clz_i32_u64 s4, 0x80000000
  gives_scalar 62, 1, s_bcnt0_i32_b64 s4, 5
  gives_scalar 0xf00f0, 1, s_wqm_b32 s4, 0x10020
  gives_scalar 0x12, 1, s_quadmask_b32 s4, 0x10020
  gives_scalar 0x33, 1, s_bitreplicate_b64_b32 s[4:5], 5
  gives_scalar 0x70, 1, s_bfm_b32 s4, 3, 4
  gives_scalar 0x71234, 1, s_pack_hl_b32_b16 s4, 0x12345678, 7
  s_mov_b32 s6, 0x80000f00
  gives_scalar -1, 1, s_bfe_i32 s4, s6, 0x40008
  gives_scalar 0, 0, s_bfe_i32 s4, s6, 8
  gives_scalar 0x80000f, 1, s_bfe_u32 s4, s6, 0x200008
  gives_scalar -8, 1, s_bfe_i32 s4, s6, 0x8001c
  s_mov_b32 m0, 2
  gives_scalar 0x80000f00, 1, s_movrels_b32 s4, s4

  s_mov_b32 exec_lo, 12
  gives_scalar 12, 1, s_and_not1_saveexec_b32 s4, 6
  expect_scalar exec_lo, 2
  gives_scalar 0, 0, s_and_not0_wrexec_b32 s4, 6
  expect_scalar exec_lo, 0

  s_call_b64 s[8:9], callee
  expect_scalar s4, 9
  s_endpgm
callee:
  s_mov_b32 s4, 9
  s_setpc_b64 s[8:9]
