// The hazards and waits of gfx12 fault, and not once they are cured.
// RUN: %assemble(gfx1201)
.include "kernel.inc"

// RUN: %rule(salu_write, valu-read-sgpr)
kernel salu_write
  v_mov_b32 v1, s4
  s_mov_b32 s5, 0
  cure s_wait_alu depctr_sa_sdst(0)
  s_mov_b32 s6, s5
  s_endpgm

// RUN: %rule(valu_write, valu-read-sgpr)
kernel valu_write
  v_mov_b32 v1, s4
  v_readfirstlane_b32 s4, v0
  cure s_wait_alu depctr_va_sdst(0)
  v_mov_b32 v1, s4
  s_endpgm

// RUN: %rule(vcc_write, valu-read-sgpr)
kernel vcc_write
  v_mov_b32 v1, vcc_lo
  v_cmp_eq_u32 vcc, v0, v0
  cure s_wait_alu depctr_va_vcc(0)
  v_cndmask_b32 v1, v0, v0, vcc
  s_endpgm

// RUN: %rule(sparse_index, wmma-forwarding)
kernel sparse_index
  v_wmma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], 0
  cure v_nop
  v_swmmac_f32_16x16x32_f16 v[4:7], v[8:9], v[12:15], v0
  s_endpgm

// RUN: %rule(split_counters, missing-wait)
kernel split_counters
  s_load_b32 s4, s[0:1], 0
  s_wait_dscnt 0
  cure s_wait_kmcnt 0
  s_mov_b32 s5, s4
  s_endpgm

// RUN: %rule(two_loads, missing-wait)
kernel two_loads
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  global_load_b32 v1, v[30:31], off
  cure s_wait_loadcnt 0
  global_load_b32 v1, v[30:31], off
  s_endpgm

// RUN: %rule(no_signal, barrier)
kernel no_signal
  cure s_barrier_signal -1
  s_barrier_wait -1
  s_endpgm

// RUN: %rule(trap_temporary, register-limit)
kernel trap_temporary
  cured_by "s_mov_b32 s4, ttmp6", "s_mov_b32 s4, ttmp9"
  s_endpgm

// RUN: %breaks parameter_after_valu 2>&1 | grep 'lds-direct-valu: v1 is overwritten without wait_vdst:1'
kernel parameter_after_valu
  v_mov_b32 v2, v1
  v_nop
  ds_param_load v1, attr0.x wait_va_vdst:2
  s_endpgm

// RUN: %breaks parameter_after_lds 2>&1 | grep 'lds-direct-vmem: '
kernel parameter_after_lds
  ds_swizzle_b32 v2, v1
  ds_param_load v1, attr0.x wait_va_vdst:0 wait_vm_vsrc:1
  s_endpgm
