// Each hazard and erratum of gfx10.1 faults, and not once it is cured.
// RUN: %assemble(gfx1010)
.include "kernel.inc"

// RUN: %rule(denorm_mode, atomic-denorm-mode)
too_close denorm_mode, 3, "global_atomic_fmax v[30:31], v0, off", "s_denorm_mode 0"

// RUN: %rule(replay, xnack-replay)
too_close replay, 1, "s_load_dword s4, s[2:3], 0", "s_load_dword s2, s[0:1], 0"

// RUN: %rule(vmem_sgpr, vmem-scalar-write)
kernel vmem_sgpr
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  global_load_dword v1, v29, s[2:3]
  s_nop 7
  cure v_nop
  s_mov_b32 s2, 0
  s_endpgm

// RUN: %rule(smem_sgpr, smem-vector-write)
kernel smem_sgpr
  s_load_dword s4, s[0:1], 0
  s_nop 7
  cure s_mov_b32 null, 0
  v_readfirstlane_b32 s0, v0
  s_endpgm

// RUN: %rule(exec_war, vcmpx-exec-war)
kernel exec_war
  s_mov_b64 s[4:5], exec
  v_nop
  cure s_waitcnt_depctr 0xfffe
  v_cmpx_eq_u32 v0, v0
  s_endpgm

// RUN: %rule(lds_branch, lds-branch-vmem)
kernel lds_branch, lds=16
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  ds_write_b32 v29, v0
  s_branch 0
  cure s_waitcnt_vscnt null, 0
  global_load_dword v1, v[30:31], off
  s_endpgm

// RUN: %rule(wait_in_clause, wait-in-clause)
kernel wait_in_clause
  cured_by "s_clause 1", "s_nop 0"
  s_waitcnt_vscnt null, 0
  s_load_dword s4, s[0:1], 0
  s_endpgm

// RUN: %rule(alu_wait_in_clause, wait-in-clause)
kernel alu_wait_in_clause
  cured_by "s_clause 1", "s_nop 0"
  s_waitcnt_depctr depctr_vm_vsrc(0)
  s_load_dword s4, s[0:1], 0
  s_endpgm

// RUN: %rule(far_branch, erratum)
kernel far_branch
  cured_by "s_branch 0x3f", "s_branch 0x40"
  .rept 0x40
  s_nop 0
  .endr
  s_endpgm

// RUN: %rule(prefetch, erratum)
kernel prefetch
  cured_by "s_inst_prefetch 1", "s_nop 0"
  s_endpgm

// RUN: %rule(store_dlc, erratum)
kernel store_dlc
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  cured_by "global_store_dword v[30:31], v0, off dlc", "global_store_dword v[30:31], v0, off"
  s_endpgm

// RUN: %rule(wide_lds, misaligned)
kernel wide_lds, lds=16
  v_mov_b32 v1, 4
  cure v_mov_b32 v1, 8
  ds_read_b64 v[2:3], v1
  s_endpgm

// RUN: %breaks nsa_in_clause 2>&1 | grep 'clause: a non-sequential'
kernel nsa_in_clause
  s_clause 1
  image_load v1, [v2, v4, v6], s[8:15] dmask:1 dim:SQ_RSRC_IMG_3D
  s_endpgm

// RUN: %breaks flat_offset 2>&1 | grep 'erratum: a flat'
kernel flat_offset
  .long 0xdc300004, 0x017d0002 // flat_load_dword v1, v[2:3] offset:4
  s_endpgm

// RUN: %breaks scratch_offset 2>&1 | grep 'erratum: a negative offset'
kernel scratch_offset
  scratch_load_ubyte v1, v0, off offset:-1
  s_endpgm
