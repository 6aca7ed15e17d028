// A wave that spins does not starve the one that it waits for, and a barrier holds waves back.
// RUN: %assemble32
.include "kernel.inc"

// The counter at the first argument goes up once for each work-group, and the last group goes first.
// RUN: swell-run %t.hsaco --kernel groups_in_reverse --groups 40 --group-size 1 --arg out:%t.out:4
// RUN: od -An -td4 %t.out | FileCheck %s
// CHECK: {{^ *}}40{{$}}
kernel groups_in_reverse
  load_pointer
  s_sub_u32 s4, 39, s15
.Lspin:
  global_load_b32 v1, v0, s[2:3] glc
  s_waitcnt vmcnt(0)
  v_cmp_eq_u32 vcc_lo, s4, v1
  s_cbranch_vccz .Lspin
  v_add_nc_u32 v1, 1, v1
  global_store_b32 v0, v1, s[2:3]
  s_endpgm

// RUN: %passes first_wave_waits
kernel first_wave_waits, lds=4
  given 0, 1
  v_readfirstlane_b32 s4, v0
  s_cmp_eq_u32 s4, 0
  s_cbranch_scc0 .Lsecond
  ds_store_b32 v2, v2
  s_waitcnt lgkmcnt(0)
  s_barrier
.Lpoll:
  ds_load_b32 v1, v2
  s_waitcnt lgkmcnt(0)
  v_cmp_eq_u32 vcc_lo, 1, v1
  s_cbranch_vccz .Lpoll
  s_endpgm
.Lsecond:
  s_barrier
  ds_store_b32 v2, v3
  s_endpgm

// Each lane reads what the other wave wrote.
// RUN: %breaks exchange 2>&1 | FileCheck %s --check-prefix=EXCHANGE
// RUN: %cured exchange
// EXCHANGE: trap
kernel exchange, lds=256
  v_lshlrev_b32 v2, 2, v0
  ds_store_b32 v2, v0
  s_waitcnt lgkmcnt(0)
  cure s_barrier
  v_xor_b32 v2, 128, v2
  ds_load_b32 v1, v2
  s_waitcnt lgkmcnt(0)
  gives 32, v_xor_b32 v1, v1, v0
  s_endpgm
