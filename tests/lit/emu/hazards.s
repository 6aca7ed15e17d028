// Each hazard faults up to the last distance at which it exists, and not once it is cured.
// RUN: %assemble32
.include "kernel.inc"

// RUN: %breaks trans_use 2>&1 | FileCheck %s --check-prefix=TRANS-USE
// RUN: %cured trans_use
// TRANS-USE: valu-trans-use: v1 is read too soon, without a wait for va_vdst(0); it is written at {{.*}}: v_rcp_f32_e32 v1, v0
// TRANS-USE-NEXT: at {{.*}}: v_add_f32_e32 v2, v1, v1
kernel trans_use
  v_rcp_f32 v1, v0
  cure s_waitcnt_depctr depctr_va_vdst(0)
  v_add_f32 v2, v1, v1
  s_endpgm

// RUN: %breaks trans_use_after_valus 2>&1 | FileCheck %s --check-prefix=TRANS-USE-AFTER-VALUS
// RUN: %cured trans_use_after_valus
// TRANS-USE-AFTER-VALUS: valu-trans-use
kernel trans_use_after_valus
  v_rcp_f32 v1, v0
  .rept 5
  v_nop
  .endr
  cure v_nop
  v_add_f32 v2, v1, v1
  s_endpgm

// RUN: %breaks trans_use_after_trans 2>&1 | FileCheck %s --check-prefix=TRANS-USE-AFTER-TRANS
// RUN: %cured trans_use_after_trans
// TRANS-USE-AFTER-TRANS: valu-trans-use
kernel trans_use_after_trans
  v_rcp_f32 v1, v0
  v_rcp_f32 v3, v0
  cure v_rcp_f32 v4, v0
  v_add_f32 v2, v1, v1
  s_endpgm

// RUN: %passes trans_other_half
kernel trans_other_half
  v_rcp_f16 v1.l, v0.l
  v_add_f16 v2.l, v1.h, v1.h
  s_endpgm

// RUN: %breaks permlane 2>&1 | FileCheck %s --check-prefix=PERMLANE
// RUN: %cured permlane
// PERMLANE: vcmpx-permlane: {{.*}} v_cmpx_eq_u32_e32 v0, v0
kernel permlane
  v_cmpx_eq_u32 v0, v0
  v_nop
  cure v_mov_b32 v1, v1
  v_permlane16_b32 v1, v0, 0, 0
  s_endpgm

// RUN: %breaks wmma 2>&1 | FileCheck %s --check-prefix=WMMA
// RUN: %cured wmma
// WMMA: wmma-forwarding: matrix A or B is the result
kernel wmma
  v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[8:15], v[0:7]
  cure v_nop
  v_wmma_f16_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]
  s_endpgm

// RUN: %breaks clause_with_salu 2>&1 | FileCheck %s --check-prefix=CLAUSE-WITH-SALU
// RUN: %cured clause_with_salu
// CLAUSE-WITH-SALU: clause: the instruction is not of the same type as the first of its clause
// CLAUSE-WITH-SALU-NEXT: s_mov_b32 s6, 0
kernel clause_with_salu
  s_clause 1
  s_load_b32 s4, s[0:1]
  cure s_load_b32 s5, s[0:1]
  s_mov_b32 s6, 0
  s_endpgm

// RUN: %breaks clause_with_store 2>&1 | FileCheck %s --check-prefix=CLAUSE-WITH-STORE
// RUN: %cured clause_with_store
// CLAUSE-WITH-STORE: clause: the instruction is not of the same type
kernel clause_with_store, scratch=4
  s_clause 1
  scratch_load_b32 v1, off, off
  cure scratch_load_b32 v2, off, off
  scratch_store_b32 off, v0, off
  s_endpgm

// RUN: %breaks clause_with_delay 2>&1 | FileCheck %s --check-prefix=CLAUSE-WITH-DELAY
// CLAUSE-WITH-DELAY: clause: a clause must start with a memory or VALU instruction
kernel clause_with_delay
  s_clause 1
  s_delay_alu 0
  s_endpgm

// RUN: %breaks dealloc_without_nop 2>&1 | FileCheck %s --check-prefix=DEALLOC-WITHOUT-NOP
// RUN: %cured dealloc_without_nop
// DEALLOC-WITHOUT-NOP: dealloc-vgprs: s_nop must come just before
kernel dealloc_without_nop
  cure s_nop 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm

// RUN: %breaks dealloc_too_early 2>&1 | FileCheck %s --check-prefix=DEALLOC-TOO-EARLY
// DEALLOC-TOO-EARLY: dealloc-vgprs: only s_endpgm may follow
kernel dealloc_too_early
  s_nop 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  v_nop
  s_endpgm

// RUN: %breaks dealloc_with_scratch 2>&1 | FileCheck %s --check-prefix=DEALLOC-WITH-SCRATCH
// RUN: %cured dealloc_with_scratch
// DEALLOC-WITH-SCRATCH: dealloc-vgprs: the VGPRs are released while a scratch store may be in flight
kernel dealloc_with_scratch, scratch=4
  scratch_store_b32 off, v0, off
  cure s_waitcnt_vscnt null, 0
  s_nop 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm

// RUN: %breaks scratch_swizzle 2>&1 | FileCheck %s --check-prefix=SCRATCH-SWIZZLE
// RUN: %cured scratch_swizzle
// SCRATCH-SWIZZLE: scratch-swizzle: the sum of the vector and the scalar offset carries
kernel scratch_swizzle, scratch=16
  v_mov_b32 v1, 3
  s_mov_b32 s4, 1
  cure s_mov_b32 s4, 4
  scratch_load_u8 v2, v1, s4
  s_endpgm

// RUN: %breaks mad_overlap 2>&1 | FileCheck %s --check-prefix=MAD-OVERLAP
// MAD-OVERLAP: mad-intra-forward: the result overlaps a source
kernel mad_overlap
  v_mad_u64_u32 v[0:1], null, v1, v2, 0
  s_endpgm

// RUN: %breaks few_sgprs 2>&1 | FileCheck %s --check-prefix=FEW-SGPRS
// FEW-SGPRS: kernel 'few_sgprs': user-sgpr-init16: user and system SGPRs total 3
kernel few_sgprs, user_sgprs=2
  s_nop 0
  s_endpgm

// llc does not look past a call, so this is only a warning unless the run is strict.
// RUN: %breaks across_call 2>&1 | FileCheck %s --check-prefix=CALL -DLEVEL=error
// RUN: swell-run %t.hsaco --kernel across_call --groups 1 --group-size 1 2>&1 | FileCheck %s --check-prefix=CALL -DLEVEL=warning
// CALL: [[LEVEL]]: {{.*}}hazard-across-call: valu-trans-use: v1 is read too soon
kernel across_call
  v_rcp_f32 v1, v0
  s_call_b64 s[4:5], 0
  v_add_f32 v2, v1, v1
  s_endpgm
