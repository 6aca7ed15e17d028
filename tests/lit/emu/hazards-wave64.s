// The hazards that only a wave64 has.
// RUN: %assemble64
.include "kernel.inc"

// RUN: %breaks partial_forwarding 2>&1 | FileCheck %s --check-prefix=PARTIAL-FORWARDING
// RUN: %cured partial_forwarding
// PARTIAL-FORWARDING: valu-partial-forwarding: {{.*}} v_mov_b32_e32 v1, 0
// PARTIAL-FORWARDING-NEXT: at {{.*}}: v_add_nc_u32_e32 v3, v1, v2
kernel partial_forwarding
  v_mov_b32 v1, 0
  s_mov_b64 exec, -1
  v_mov_b32 v2, 0
  cure s_waitcnt_depctr depctr_va_vdst(0)
  v_add_nc_u32 v3, v1, v2
  s_endpgm

// RUN: %breaks writes_far_apart 2>&1 | FileCheck %s --check-prefix=WRITES-FAR-APART
// RUN: %cured writes_far_apart
// WRITES-FAR-APART: valu-partial-forwarding
kernel writes_far_apart
  v_mov_b32 v1, 0
  v_nop
  s_mov_b64 exec, -1
  v_nop
  cure v_nop
  v_mov_b32 v2, 0
  v_add_nc_u32 v3, v1, v2
  s_endpgm

// RUN: %breaks read_much_later 2>&1 | FileCheck %s --check-prefix=READ-MUCH-LATER
// RUN: %cured read_much_later
// READ-MUCH-LATER: valu-partial-forwarding
kernel read_much_later
  v_mov_b32 v1, 0
  v_nop
  v_nop
  s_mov_b64 exec, -1
  v_mov_b32 v2, 0
  .rept 4
  v_nop
  .endr
  cure v_nop
  v_add_nc_u32 v3, v1, v2
  s_endpgm

// RUN: %breaks mask_by_salu 2>&1 | FileCheck %s --check-prefix=MASK-BY-SALU
// RUN: %cured mask_by_salu
// MASK-BY-SALU: valu-mask-write: s4 was read as a lane mask, then written, and is read without a wait for sa_sdst(0)
kernel mask_by_salu
  v_cndmask_b32 v1, 0, 1, s[4:5]
  s_mov_b32 s4, 0
  cure s_waitcnt_depctr depctr_sa_sdst(0)
  s_mov_b32 s6, s4
  s_endpgm

// RUN: %breaks mask_by_valu 2>&1 | FileCheck %s --check-prefix=MASK-BY-VALU
// RUN: %cured mask_by_valu
// MASK-BY-VALU: valu-mask-write: s4 {{.*}} va_sdst(0)
kernel mask_by_valu
  v_cndmask_b32 v1, 0, 1, s[4:5]
  v_cmp_eq_u32 s[4:5], v0, v0
  cure s_waitcnt_depctr depctr_va_sdst(0)
  v_mov_b32 v1, s4
  s_endpgm

// RUN: %breaks mask_in_vcc 2>&1 | FileCheck %s --check-prefix=MASK-IN-VCC
// RUN: %cured mask_in_vcc
// MASK-IN-VCC: valu-mask-write: vcc_lo {{.*}} va_vcc(0)
kernel mask_in_vcc
  v_cndmask_b32 v1, 0, v0, vcc
  v_cmp_eq_u32 vcc, v0, v0
  cure s_waitcnt_depctr depctr_va_vcc(0)
  v_cndmask_b32 v1, 0, v0, vcc
  s_endpgm

// RUN: %breaks sgpr_overlap 2>&1 | FileCheck %s --check-prefix=SGPR-OVERLAP
// SGPR-OVERLAP: wave64-sgpr-overlap: the first half of the wave overwrites s4
kernel sgpr_overlap
  v_cmp_eq_u32 s[4:5], s4, v0
  s_endpgm

// RUN: %breaks dual_issue 2>&1 | FileCheck %s --check-prefix=DUAL-ISSUE
// DUAL-ISSUE: {{vopd-wave64|illegal-instruction}}
kernel dual_issue
  .long 0xca100101, 0x02020100 // v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v0
  s_endpgm

// RUN: %passes own_carry
kernel own_carry
  v_add_co_ci_u32 v1, vcc, 0, v0, vcc
  v_cndmask_b32 v1, 0, v0, vcc
  s_endpgm
