// Each hazard and erratum of gfx6 faults, and not once it is cured.
// RUN: %assemble(gfx600)
.include "kernel.inc"

// RUN: %rule(valu_smem, scalar-load-sgpr)
too_close valu_smem, 4, "v_readfirstlane_b32 s2, v30", "s_load_dword s4, s[2:3], 0"

// RUN: %rule(salu_descriptor, scalar-load-sgpr)
too_close salu_descriptor, 4, "s_mov_b64 s[4:5], s[2:3]", "s_buffer_load_dword s8, s[4:7], 0", "s_mov_b64 s[6:7], 4"

// RUN: %rule(sgpr_vmem, early-valu-sgpr-vmem)
too_close sgpr_vmem, 5, "v_readfirstlane_b32 s8, v29", "buffer_load_dword v1, off, s[4:7], s8", "describe_buffer"

// RUN: %rule(load_vccz, stale-vccz)
kernel load_vccz
  s_mov_b64 vcc, 0
  load_pointer
  cure s_mov_b64 vcc, vcc
  s_cbranch_vccz 0
  s_endpgm

// RUN: %rule(store_data, missing-wait)
kernel store_data
  load_pointer
  describe_buffer
  buffer_store_dword v1, off, s[4:7], 0
  cure s_waitcnt expcnt(0)
  v_mov_b32 v1, 0
  s_endpgm

// RUN: %rule(lds_m0, lds-bound)
kernel lds_m0, lds=16
  v_mov_b32 v1, 0
  cure s_mov_b32 m0, -1
  ds_read_b32 v2, v1
  s_endpgm

// RUN: %rule(lds_offset, lds-offset)
kernel lds_offset, lds=16
  s_mov_b32 m0, -1
  v_mov_b32 v1, -4
  cure v_mov_b32 v1, 0
  ds_read_b32 v2, v1 offset:4
  s_endpgm

// RUN: %rule(lds_alignment, misaligned)
kernel lds_alignment, lds=16
  s_mov_b32 m0, -1
  v_mov_b32 v1, 4
  cure v_mov_b32 v1, 8
  ds_read_b64 v[2:3], v1
  s_endpgm

// RUN: %rule(clamp, buffer-clamp)
kernel clamp
  load_pointer
  describe_buffer
  s_mov_b32 s8, 4
  cure s_mov_b32 s8, 0
  buffer_load_dword v1, off, s[4:7], s8 offset:256
  s_endpgm
