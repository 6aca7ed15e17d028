// Counts how often each byte occurs in a text. Each work-group counts its share in local memory, and then adds what it
// found to the totals.
//
// It uses clang's built-ins in place of get_local_id and the like, so that it needs no device library.

#define GROUP_SIZE 256 // one work-item for each value of a byte

static void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
kernel void histogram(global const uchar* text, uint length, global uint* totals) {
  local uint counts[GROUP_SIZE];
  const uint item = __builtin_amdgcn_workitem_id_x();
  counts[item] = 0;
  synchronize();

  const uint gridSize = __builtin_amdgcn_grid_size_x();
  for (uint i = __builtin_amdgcn_workgroup_id_x() * GROUP_SIZE + item; i < length; i += gridSize)
    __scoped_atomic_fetch_add(&counts[text[i]], 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  synchronize();

  if (counts[item] != 0)
    __scoped_atomic_fetch_add(&totals[item], counts[item], __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
