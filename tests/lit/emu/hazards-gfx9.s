// Each hazard of GCN faults at the last distance at which it exists, and not once it is cured.
// RUN: %assemble(gfx900)
.include "kernel.inc"

// RUN: %rule(sgpr_vmem, valu-sgpr-vmem)
too_close sgpr_vmem, 5, "v_readfirstlane_b32 s2, v30", "global_load_dword v1, v29, s[2:3]"

// RUN: %rule(lane_select, valu-lane-select)
too_close lane_select, 4, "v_readfirstlane_b32 s4, v0", "v_readlane_b32 s5, v0, s4"

// RUN: %rule(div_fmas, valu-div-fmas)
too_close div_fmas, 4, "v_cmp_eq_u32 vcc, v0, v0", "v_div_fmas_f32 v1, v0, v0, v0"

// RUN: %rule(vccz_data, valu-zero-flag)
too_close vccz_data, 5, "v_cmp_eq_u32 vcc, v0, v0", "v_mov_b32 v1, src_vccz"

// RUN: %rule(execz_data, valu-zero-flag)
too_close execz_data, 5, "v_cmpx_eq_u32 vcc, v0, v0", "v_mov_b32 v1, src_execz"

// RUN: %rule(vgpr_dpp, valu-dpp)
too_close vgpr_dpp, 2, "v_mov_b32 v1, 0", "v_mov_b32 v2, v1 row_shr:1"

// RUN: %rule(exec_dpp, valu-dpp)
too_close exec_dpp, 5, "v_cmpx_eq_u32 vcc, v0, v0", "v_mov_b32 v2, v1 row_shr:1"

// RUN: %rule(getreg, setreg)
too_close getreg, 2, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_getreg_b32 s4, hwreg(HW_REG_MODE)"

// RUN: %rule(setreg, setreg)
too_close setreg, 2, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0"

// RUN: %rule(m0_message, m0-write)
too_close m0_message, 1, "s_mov_b32 m0, 0", "s_ttracedata"

// RUN: %rule(m0_move, m0-write)
too_close m0_move, 1, "s_mov_b32 m0, 0", "s_movrels_b32 s4, s5"

// RUN: %rule(wide_store, wide-store)
too_close wide_store, 1, "global_store_dwordx4 v[30:31], v[4:7], off", "v_mov_b32 v6, 0"

// RUN: %rule(replay, xnack-replay)
too_close replay, 1, "global_load_dword v1, v[30:31], off", "global_load_dword v30, v29, s[2:3]"

// RUN: %rule(long_replay, xnack-long-replay)
kernel long_replay
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  global_load_dword v1, v[30:31], off
  .rept 5
  global_load_dword v2, v29, s[2:3]
  .endr
  cure s_nop 0
  global_load_dword v30, v29, s[2:3]
  s_endpgm

// RUN: %rule(half_vcc, stale-vccz)
kernel half_vcc
  s_mov_b32 vcc_lo, 0
  cure s_mov_b64 vcc, vcc
  s_cbranch_vccz 0
  s_endpgm

// RUN: %rule(flat_order, missing-wait)
kernel flat_order
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  flat_load_dword v1, v[30:31]
  global_load_dword v2, v[30:31], off
  s_waitcnt vmcnt(1) lgkmcnt(0)
  cure s_waitcnt vmcnt(0)
  v_mov_b32 v3, v1
  s_endpgm

// RUN: %rule(into_lds, missing-wait)
kernel into_lds, lds=256
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  s_mov_b32 m0, 0
  s_nop 0
  global_load_dword v[30:31], off lds
  cure s_waitcnt vmcnt(0)
  ds_read_b32 v1, v29
  s_endpgm

// RUN: %rule(barrier, barrier)
kernel barrier
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  global_store_dword v[30:31], v0, off
  cure s_waitcnt vmcnt(0)
  s_barrier
  s_endpgm

// RUN: %rule(sgpr_count, register-limit)
kernel sgpr_count
  s_mov_b64 flat_scratch, 0
  cured_by "s_mov_b32 s34, 0", "s_mov_b32 s33, 0"
  s_endpgm

// RUN: %breaks scratch_offset 2>&1 | grep 'erratum: a negative offset'
kernel scratch_offset
  scratch_load_dword v1, off, s4 offset:-4
  s_endpgm
