// The errata of gfx90a.
// RUN: %assemble(gfx90a)
.include "kernel.inc"

// RUN: %rule(between, mfma-between)
kernel between
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  settle
  v_mov_b32 v1, 0
  v_mfma_f64_4x4x4f64 v[4:5], v[8:9], v[8:9], 0
  cure s_nop 0
  global_store_dword v[30:31], v1, off
  s_endpgm

// RUN: %rule(shift, erratum)
descriptor shift, 8, 0, 0, 3, 2, ".amdhsa_accum_offset 8"
start shift
  cured_by "v_lshlrev_b64 v[0:1], v7, v[0:1]", "v_lshlrev_b64 v[0:1], v6, v[0:1]"
  s_endpgm
