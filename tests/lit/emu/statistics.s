// Statistics are sums over waves, and a wait for a load costs its latency.
// RUN: %assemble32
// RUN: swell-run %t.hsaco --kernel test --groups 3 --group-size 33 --stats %t.json
// RUN: FileCheck %s < %t.json
// CHECK:      "waves": 6,
// CHECK-NEXT: "instructions": 24,
// A wave alone: the move takes 5 cycles, the load 320, and the end 1. Sixteen such waves hardly get in each other's way.
// CHECK-NEXT: "cycles": 120,
// CHECK-NEXT: "lone_cycles": 1956
.include "kernel.inc"

kernel test
  v_mov_b32 v1, 0
  global_load_b32 v1, v1, s[0:1]
  s_waitcnt vmcnt(0)
  s_endpgm
