// Before architected scratch, a kernel must add its wave's offset to the descriptor and to FLAT_SCRATCH.
// RUN: %assemble(gfx900)
.include "kernel.inc"

// s[0:3] is the descriptor, s[6:7] the start of scratch and s16 the wave's offset.
.macro scratch_kernel name
  descriptor \name, 8, 0, 16, 3, 15, ".amdhsa_user_sgpr_private_segment_buffer 1", ".amdhsa_user_sgpr_flat_scratch_init 1", ".amdhsa_system_sgpr_private_segment_wavefront_offset 1"
  start \name
.endm

// RUN: %rule(no_carry, out-of-range)
scratch_kernel no_carry
  s_add_u32 s0, s0, s16
  cure s_addc_u32 s1, s1, 0
  buffer_store_dword v0, off, s[0:3], 0
  s_endpgm

// RUN: %rule(unscaled_offset, out-of-range)
scratch_kernel unscaled_offset
  s_add_u32 s0, s0, s16
  s_addc_u32 s1, s1, 0
  cured_by "s_movk_i32 s8, 4", "s_movk_i32 s8, 256"
  buffer_store_dword v0, off, s[0:3], s8
  s_endpgm

// RUN: %rule(both_views, flat-scratch)
scratch_kernel both_views
  s_add_u32 s0, s0, s16
  s_addc_u32 s1, s1, 0
  s_add_u32 flat_scratch_lo, s6, s16
  cure s_addc_u32 flat_scratch_hi, s7, 0
  buffer_store_dword v0, off, s[0:3], 0 offset:8
  s_mov_b32 s8, 8
  scratch_load_dword v1, off, s8
  expect_lane v1, 37, 37
  s_endpgm
