// A register with a load in flight may be neither read nor overwritten.
// RUN: %assemble32
.include "kernel.inc"

// RUN: %breaks read 2>&1 | FileCheck %s --check-prefix=READ
// RUN: %cured read
// READ: swell-run: error: {{.*}}.hsaco: missing-wait: v1 is read without a wait for vmcnt(1); it is loaded at 0x{{[0-9a-f]+}} <read+0x4>: global_load_b32 v1, v9, s[0:1]
// READ-NEXT: at 0x{{[0-9a-f]+}} <read+0x14>: v_mov_b32_e32 v3, v1
// READ-NEXT: in kernel 'read', work-group (0,0,0), wave 0, lane 0 (exec 0xffffffff)
kernel read
  v_mov_b32 v9, 0
  global_load_b32 v1, v9, s[0:1]
  global_load_b32 v2, v9, s[0:1]
  cure s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1
  s_endpgm

// RUN: %breaks count_too_high 2>&1 | FileCheck %s --check-prefix=COUNT-TOO-HIGH
// RUN: %cured count_too_high
// COUNT-TOO-HIGH: v2 is read without a wait for vmcnt(0)
kernel count_too_high
  v_mov_b32 v9, 0
  global_load_b32 v1, v9, s[0:1]
  global_load_b32 v2, v9, s[0:1]
  s_waitcnt vmcnt(1)
  cure s_waitcnt vmcnt(0)
  v_mov_b32 v3, v2
  s_endpgm

// RUN: %breaks overwrite 2>&1 | FileCheck %s --check-prefix=OVERWRITE
// RUN: %cured overwrite
// OVERWRITE: v1 is overwritten without a wait for vmcnt(0)
kernel overwrite
  v_mov_b32 v9, 0
  global_load_b32 v1, v9, s[0:1]
  cure s_waitcnt vmcnt(0)
  v_mov_b32 v1, 0
  s_endpgm

// RUN: %passes overwrite_by_same_kind
kernel overwrite_by_same_kind
  v_mov_b32 v9, 0
  global_load_b32 v1, v9, s[0:1]
  global_load_b32 v1, v9, s[0:1]
  global_load_d16_hi_b16 v1, v9, s[0:1]
  s_endpgm

// RUN: %breaks overwrite_by_other_kind 2>&1 | FileCheck %s --check-prefix=OVERWRITE-BY-OTHER-KIND
// RUN: %cured overwrite_by_other_kind
// OVERWRITE-BY-OTHER-KIND: v1 is overwritten without a wait for vmcnt(0)
kernel overwrite_by_other_kind, lds=4
  v_mov_b32 v9, 0
  global_load_b32 v1, v9, s[0:1]
  cure s_waitcnt vmcnt(0)
  ds_load_b32 v1, v9
  s_endpgm

// RUN: %breaks scalar_loads_are_unordered 2>&1 | FileCheck %s --check-prefix=SCALAR-LOADS-ARE-UNORDERED
// RUN: %cured scalar_loads_are_unordered
// SCALAR-LOADS-ARE-UNORDERED: s4 is read without a wait for lgkmcnt(0)
kernel scalar_loads_are_unordered
  s_load_b32 s4, s[0:1]
  s_load_b32 s5, s[0:1]
  s_waitcnt lgkmcnt(1)
  cure s_waitcnt lgkmcnt(0)
  s_mov_b32 s6, s4
  s_endpgm

// RUN: %breaks scalar_load_may_pass_lds 2>&1 | FileCheck %s --check-prefix=SCALAR-LOAD-MAY-PASS-LDS
// RUN: %cured scalar_load_may_pass_lds
// SCALAR-LOAD-MAY-PASS-LDS: v1 is read without a wait for lgkmcnt(0)
kernel scalar_load_may_pass_lds, lds=4
  v_mov_b32 v9, 0
  ds_load_b32 v1, v9
  s_load_b32 s4, s[0:1]
  s_waitcnt lgkmcnt(1)
  cure s_waitcnt lgkmcnt(0)
  v_mov_b32 v2, v1
  s_endpgm

// RUN: %breaks stores_count_apart 2>&1 | FileCheck %s --check-prefix=STORES-COUNT-APART
// RUN: %cured stores_count_apart
// STORES-COUNT-APART: v1 is read without a wait for vmcnt(0)
kernel stores_count_apart, scratch=4
  v_mov_b32 v9, 0
  global_load_b32 v1, v9, s[0:1]
  scratch_store_b32 off, v9, off
  s_waitcnt vmcnt(1)
  cure s_waitcnt vmcnt(0)
  v_mov_b32 v2, v1
  s_endpgm

// RUN: %breaks flat_needs_both 2>&1 | FileCheck %s --check-prefix=FLAT-NEEDS-BOTH
// RUN: %cured flat_needs_both
// FLAT-NEEDS-BOTH: v1 is read without a wait for lgkmcnt(0)
kernel flat_needs_both
  given s0, s1
  flat_load_b32 v1, v[2:3]
  s_waitcnt vmcnt(0)
  cure s_waitcnt lgkmcnt(0)
  v_mov_b32 v2, v1
  s_endpgm

// RUN: %breaks scalar_load_after_store --arg out:%t.out:4 2>&1 | FileCheck %s --check-prefix=SCALAR-LOAD-AFTER-STORE
// RUN: %cured scalar_load_after_store --arg out:%t.out:4
// SCALAR-LOAD-AFTER-STORE: scalar-cache: the wave has stored to 0x{{[0-9a-f]+}}, and a scalar load may not see that
kernel scalar_load_after_store
  v_mov_b32 v9, 0
  load_pointer
  global_store_b32 v9, v9, s[2:3]
  s_waitcnt_vscnt null, 0
  cure s_dcache_inv
  s_load_b32 s4, s[2:3]
  s_endpgm

// RUN: %breaks store_after_scalar_load --arg out:%t.out:4 2>&1 | FileCheck %s --check-prefix=STORE-AFTER-SCALAR-LOAD
// RUN: %cured store_after_scalar_load --arg out:%t.out:4
// STORE-AFTER-SCALAR-LOAD: scalar-cache: the store to 0x{{[0-9a-f]+}} may overtake a scalar load
kernel store_after_scalar_load
  v_mov_b32 v9, 0
  load_pointer
  s_load_b32 s4, s[2:3]
  cure s_waitcnt lgkmcnt(0)
  global_store_b32 v9, v9, s[2:3]
  s_endpgm
