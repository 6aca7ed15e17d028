// Branches in both directions get the distances that the assembler gives their labels.
// RUN: clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 -emit-llvm -c %s -o %t.bc
// RUN: %agree llvm-mc %t.bc
// RUN: FileCheck %s < %t.s

// CHECK: [[LOOP:\.LBB[0-9_]+]]: ; loop depth 2
// CHECK: {{s_c?branch.*}} [[LOOP]]{{$}}
kernel void collatz(global uint* numbers, uint rounds) {
  for (uint round = 0; round < rounds; ++round) {
    global uint* number = &numbers[round * 64 + __builtin_amdgcn_workitem_id_x()];
    uint steps = 0;
    for (uint n = *number; n > 1; ++steps)
      n = n % 2 ? 3 * n + 1 : n / 2;
    if (steps > 10)
      *number = steps;
  }
}
