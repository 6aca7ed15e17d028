// The hazards that gfx950 adds to those of gfx942, or makes longer.
// RUN: %assemble(gfx950)
.include "kernel.inc"

// RUN: %rule(exec_permlane, permlane-swap)
too_close exec_permlane, 4, "v_cmpx_eq_u32 vcc, v0, v0", "v_permlane32_swap_b32 v1, v2"

// RUN: %rule(vgpr_permlane, permlane-swap)
too_close vgpr_permlane, 2, "v_mov_b32 v1, 0", "v_permlane16_swap_b32 v1, v2"

// RUN: %rule(result_read, mfma-result)
too_close result_read, 8, "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]", "v_mov_b32 v12, v3"

// RUN: %rule(transpose, partial-exec)
kernel transpose, lds=16
  v_mov_b32 v1, 0
  cured_by "s_mov_b64 exec, 1", "s_nop 0"
  ds_read_b64_tr_b16 v[2:3], v1
  s_endpgm
