// Moves between lanes. v5 holds 100 plus the lane's number.
// RUN: %assemble32
// RUN: %passes test
// RUN: %assemble64
// RUN: %passes test
.include "kernel.inc"

// Runs an instruction on a v1 of 7, and checks two lanes.
.macro lanes first, first_value, second, second_value, instruction:vararg
  v_mov_b32 v1, 7
  \instruction
  expect_lane v1, \first, \first_value
  expect_lane v1, \second, \second_value
.endm

kernel test
  v_mbcnt_lo_u32_b32 v5, -1, 100
  v_mbcnt_hi_u32_b32 v5, -1, v5
  lanes 16, 7, 17, 116, v_mov_b32 v1, v5 row_shr:1
  lanes 15, 0, 14, 115, v_mov_b32 v1, v5 row_shl:1 bound_ctrl:1
  lanes 16, 131, 17, 116, v_mov_b32 v1, v5 row_ror:1
  lanes 4, 107, 7, 104, v_mov_b32 v1, v5 quad_perm:[3,2,1,0]
  lanes 1, 114, 17, 7, v_mov_b32 v1, v5 row_mirror row_mask:1
  lanes 1, 7, 5, 102, v_mov_b32 v1, v5 row_half_mirror bank_mask:2
  lanes 0, 103, 20, 119, v_mov_b32 v1, v5 row_share:3
  lanes 0, 108, 25, 117, v_mov_b32 v1, v5 row_xmask:8
  lanes 8, 113, 15, 109, v_mov_b32 v1, v5 dpp8:[5,0,0,0,0,0,0,1]
  lanes 0, 103, 17, 118, v_permlane16_b32 v1, v5, 35, 0
  lanes 0, 119, 24, 101, v_permlanex16_b32 v1, v5, 35, 1
  lanes 0, 116, 17, 101, ds_swizzle_b32 v1, v5 offset:swizzle(SWAP, 16)
  lanes 4, 106, 5, 104, ds_swizzle_b32 v1, v5 offset:swizzle(QUAD_PERM, 2, 0, 0, 0)
  v_lshlrev_b32 v6, 2, v5 // lane n addresses lane n + 4
  lanes 0, 104, 30, 102, ds_bpermute_b32 v1, v6, v5
  lanes 4, 100, 2, 130, ds_permute_b32 v1, v6, v5
  lanes 3, 9, 4, 7, v_writelane_b32 v1, 9, 3
.if WAVE == 64
  lanes 32, 136, 62, 134, ds_bpermute_b32 v1, v6, v5
  lanes 1, 133, 33, 101, v_permlane64_b32 v1, v5
.endif

  // Lane 0 is now inactive.
  s_mov_b32 exec_lo, -2
  lanes 1, 7, 2, 101, v_mov_b32 v1, v5 row_shr:1
  lanes 1, 100, 2, 101, v_mov_b32 v1, v5 row_shr:1 fi:1
  lanes 1, 7, 17, 116, v_permlane16_b32 v1, v5, 0, 0
  lanes 1, 100, 17, 116, v_permlane16_b32 v1, v5, 0, 0 op_sel:[1,0]
  lanes 1, 0, 17, 116, v_permlane16_b32 v1, v5, 0, 0 op_sel:[0,1]
  lanes 28, 0, 29, 101, ds_bpermute_b32 v1, v6, v5
  v_readfirstlane_b32 s4, v5
  expect_scalar s4, 101
  s_endpgm

// Element 0 of row i of A is i, and of column j of B is -j; the rest are 0. So D[i][j] is 1 - i * j.
// RUN: %passes matrix
kernel matrix
  v_and_b32 v8, 15, v0
  v_sub_nc_u32 v12, 0, v8
  v_and_b32 v12, 0xff, v12
  .irp register, v9, v10, v11, v13, v14, v15
    v_mov_b32 \register, 0
  .endr
.if WAVE == 32
  v_wmma_i32_16x16x16_iu8 v[16:23], v[8:11], v[12:15], 1 neg_lo:[0,1,0]
  expect_lane v18, 19, -14
.else
  v_wmma_i32_16x16x16_iu8 v[16:19], v[8:11], v[12:15], 1 neg_lo:[0,1,0]
  expect_lane v18, 51, -32
.endif
  s_endpgm
