// An access outside its memory names the lane, and how far off it is.
// RUN: %assemble32
.include "kernel.inc"

// RUN: %breaks past_end --arg out:%t.out:140 2>&1 | FileCheck %s --check-prefix=PAST-END
// RUN: %cured past_end --arg out:%t.out:140
// PAST-END: out-of-range: a store of 4 bytes at 0x{{[0-9a-f]+}} is at offset 140 of argument 0 ({{.*}}.out), which has 140 bytes
// PAST-END-NEXT: at {{.*}}: global_store_b32 v1, v0, s[2:3]
// PAST-END-NEXT: in kernel 'past_end', work-group (0,0,0), wave 1, lane 3
kernel past_end
  load_pointer
  v_lshlrev_b32 v1, 2, v0
  cure v_mov_b32 v1, 136
  global_store_b32 v1, v0, s[2:3]
  s_endpgm

// RUN: %breaks before_start --arg out:%t.out:64 2>&1 | FileCheck %s --check-prefix=BEFORE-START
// RUN: %cured before_start --arg out:%t.out:64
// BEFORE-START: out-of-range: a load of 1 bytes {{.*}} is at offset -1 of argument 0
kernel before_start
  load_pointer
  cure v_add_nc_u32 v0, 1, v0
  global_load_u8 v1, v0, s[2:3] offset:-1
  s_endpgm

// RUN: %breaks dropped_carry --arg out:%t.out:1024 2>&1 | FileCheck %s --check-prefix=DROPPED-CARRY
// RUN: %cured dropped_carry --arg out:%t.out:1024
// DROPPED-CARRY: out-of-range: a load of 4 bytes {{.*}} is at offset -4294966528 of argument 0
kernel dropped_carry
  load_pointer
  s_add_u32 s2, s2, 768
  cure s_addc_u32 s3, s3, 0
  s_load_b32 s4, s[2:3]
  s_endpgm

// RUN: %breaks null_pointer --arg null 2>&1 | FileCheck %s --check-prefix=NULL-POINTER
// NULL-POINTER: out-of-range: a load of 4 bytes at 0x0 is in no buffer
kernel null_pointer
  load_pointer
  global_load_b32 v1, v0, s[2:3]
  s_endpgm

// RUN: %breaks read_only --arg in:%s 2>&1 | FileCheck %s --check-prefix=READ-ONLY
// READ-ONLY: read-only: a store of 1 bytes {{.*}} of argument 0 {{.*}} and is read-only
kernel read_only
  load_pointer
  global_store_b8 v0, v0, s[2:3]
  s_endpgm

// RUN: %breaks lds_bound 2>&1 | FileCheck %s --check-prefix=LDS-BOUND
// RUN: %cured lds_bound
// LDS-BOUND: out-of-range: a store of 1 bytes is at offset 63 of LDS, which has 63 bytes
// LDS-BOUND-NEXT: ds_store_b8
// LDS-BOUND-NEXT: wave 1, lane 31
kernel lds_bound, lds=63
  cure v_min_u32 v0, 62, v0
  ds_store_b8 v0, v0
  s_endpgm

// RUN: %breaks scratch_bound 2>&1 | FileCheck %s --check-prefix=SCRATCH-BOUND
// RUN: %cured scratch_bound
// SCRATCH-BOUND: out-of-range: a load of 8 bytes is at offset 4 of scratch, which has 8 bytes
kernel scratch_bound, scratch=8
  s_mov_b32 s4, 4
  cure s_mov_b32 s4, 0
  scratch_load_b64 v[1:2], off, s4
  s_endpgm

// RUN: %breaks misaligned_atomic 2>&1 | FileCheck %s --check-prefix=MISALIGNED-ATOMIC
// RUN: %cured misaligned_atomic
// MISALIGNED-ATOMIC: misaligned: an atomic on 4 bytes is at address 0x1
// MISALIGNED-ATOMIC-NEXT: ds_add_u32
// MISALIGNED-ATOMIC-NEXT: wave 0, lane 1
kernel misaligned_atomic, lds=1024
  cure v_lshlrev_b32 v0, 2, v0
  ds_add_u32 v0, v0
  s_endpgm

// RUN: %breaks misaligned_scalar 2>&1 | FileCheck %s --check-prefix=MISALIGNED-SCALAR
// RUN: %cured misaligned_scalar
// MISALIGNED-SCALAR: misaligned: a scalar load's base and offsets must be multiples of 4
kernel misaligned_scalar
  s_mov_b32 s5, 2
  cure s_mov_b32 s5, 4
  s_load_b32 s4, s[0:1], s5
  s_endpgm
