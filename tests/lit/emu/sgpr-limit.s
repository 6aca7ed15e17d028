// The descriptor no longer counts SGPRs, so the metadata's count is the limit.
// RUN: %assemble32
// RUN: %breaks test 2>&1 | FileCheck %s
// CHECK: register-limit: s16 is used, and the metadata declares 16 SGPRs
.include "kernel.inc"

kernel test
  s_mov_b32 s15, 0
  s_mov_b32 s16, 0
  s_endpgm

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: test, .symbol: test.kd, .sgpr_count: 16, .vgpr_count: 32, .wavefront_size: 32,
     .kernarg_segment_size: 32, .kernarg_segment_align: 8, .max_flat_workgroup_size: 64,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0}
.end_amdgpu_metadata
