// VGPRs, SGPRs, LDS and scratch start with contents that depend on the seed, and on nothing else.
// RUN: %assemble32
// DEFINE: %{run} = swell-run %t.hsaco --kernel test --groups 1 --group-size 1
// RUN: %{run} --arg out:%t.first:16
// RUN: %{run} --arg out:%t.again:16
// RUN: %{run} --arg out:%t.other:16 --seed 2
// RUN: cmp %t.first %t.again
// RUN: od -An -tx4 %t.first %t.other | FileCheck %s
// CHECK: [[VGPR:[0-9a-f]+]] [[SGPR:[0-9a-f]+]] [[LDS:[0-9a-f]+]] [[SCRATCH:[0-9a-f]+]]
// CHECK-NOT: [[VGPR]]
// CHECK-NOT: [[SGPR]]
// CHECK-NOT: [[LDS]]
// CHECK-NOT: [[SCRATCH]]
// CHECK-NOT: *
.include "kernel.inc"

kernel test, lds=4, scratch=4
  load_pointer
  v_mov_b32 v2, s20
  ds_load_b32 v3, v0
  scratch_load_b32 v4, off, off
  s_waitcnt 0
  global_store_b128 v0, v[1:4], s[2:3]
  s_endpgm
