// Each hazard of the first matrix core faults at the last distance at which it exists.
// RUN: %assemble(gfx908)
.include "kernel.inc"

// RUN: %rule(exec_move, valu-mfma)
too_close exec_move, 4, "v_cmpx_eq_u32 vcc, v0, v0", "v_accvgpr_write_b32 a0, 0"

// RUN: %rule(vgpr_move, valu-mfma)
too_close vgpr_move, 2, "v_mov_b32 v1, 0", "v_accvgpr_write_b32 a0, v1"

// RUN: %rule(as_factor, mfma-result)
too_close as_factor, 4, "v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], a[4:7]", "v_mfma_f32_16x16x16f16 a[12:15], a[0:1], v[8:9], a[12:15]"

// RUN: %rule(as_part_of_addend, mfma-result)
too_close as_part_of_addend, 2, "v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], a[4:7]", "v_mfma_f32_16x16x16f16 a[12:15], v[8:9], v[8:9], a[2:5]"

// RUN: %rule(result_read, mfma-result)
too_close result_read, 10, "v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], a[4:7]", "v_accvgpr_read_b32 v1, a0"

// RUN: %rule(result_overwritten, mfma-result)
too_close result_overwritten, 7, "v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], a[4:7]", "v_accvgpr_write_b32 a0, 0"

// RUN: %rule(addend_overwritten, mfma-addend)
too_close addend_overwritten, 5, "v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], a[4:7]", "v_accvgpr_write_b32 a4, 0"

// RUN: %rule(move_to_factor, agpr-move)
too_close move_to_factor, 3, "v_accvgpr_write_b32 a8, 0", "v_mfma_f32_16x16x16f16 a[0:3], a[8:9], v[8:9], a[4:7]"

// RUN: %rule(move_to_addend, agpr-move)
too_close move_to_addend, 1, "v_accvgpr_write_b32 a4, 0", "v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], a[4:7]"

// RUN: %rule(move_back, agpr-move)
too_close move_back, 3, "v_accvgpr_write_b32 a4, 0", "v_accvgpr_read_b32 v1, a4"

// RUN: %rule(move_to_store, agpr-move)
too_close move_to_store, 2, "v_accvgpr_read_b32 v1, a4", "global_store_dword v[30:31], v1, off"

// RUN: %rule(move_between, agpr-move)
kernel move_between
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  v_mov_b32 v1, 0
  v_accvgpr_read_b32 v2, a0
  cure s_nop 0
  global_store_dword v[30:31], v1, off
  s_endpgm

// RUN: %breaks constant_addend 2>&1 | grep 'erratum: an MFMA'
kernel constant_addend
  .long 0xd3cd0000, 0x02021108 // v_mfma_f32_16x16x16f16 a[0:3], v[8:9], v[8:9], 0
  s_endpgm
