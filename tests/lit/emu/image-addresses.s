// Before gfx10 the descriptor says how many registers an address has, and all of them need their waits.
// RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// RUN: %passes k --arg image:format=8_uint,type=1d
// RUN: %breaks k --arg image:format=8_uint,type=2d 2>&1 | FileCheck %s
// CHECK: missing-wait: v1 is read without a wait for vmcnt

.globl k
.protected k
.p2align 8
k:
  s_load_dwordx2 s[2:3], s[0:1], 0
  s_waitcnt lgkmcnt(0)
  s_load_dwordx8 s[4:11], s[2:3], 0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v0, 0
  global_load_dword v1, v0, s[2:3]
  image_load v2, v0, s[4:11] dmask:1 unorm
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
.end_amdhsa_kernel
