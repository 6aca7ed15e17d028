// Faults in the instructions themselves, and in where control goes.
// RUN: %assemble32
.include "kernel.inc"

// RUN: %breaks vgpr_limit 2>&1 | FileCheck %s --check-prefix=VGPR-LIMIT
// VGPR-LIMIT: register-limit: v8 is used, and the descriptor declares 8 VGPRs
// VGPR-LIMIT-NEXT: v_lshlrev_b64 v[7:8]
kernel vgpr_limit, vgprs=8
  v_mov_b32 v7, 0
  v_lshlrev_b64 v[7:8], 1, 0
  s_endpgm

// RUN: %breaks indexed_vgpr_limit 2>&1 | FileCheck %s --check-prefix=INDEXED-VGPR-LIMIT
// RUN: %cured indexed_vgpr_limit
// INDEXED-VGPR-LIMIT: register-limit: v8 is used
kernel indexed_vgpr_limit, vgprs=8
  s_mov_b32 m0, 7
  cure s_mov_b32 m0, 6
  v_movreld_b32 v1, 0
  s_endpgm

// RUN: %breaks trap_temporary 2>&1 | FileCheck %s --check-prefix=TRAP-TEMPORARY
// TRAP-TEMPORARY: register-limit: ttmp0 belongs to the trap handler
kernel trap_temporary
  s_mov_b32 s4, ttmp0
  s_endpgm

// RUN: %breaks undecodable 2>&1 | FileCheck %s --check-prefix=UNDECODABLE
// UNDECODABLE: illegal-instruction: no instruction has this encoding
// UNDECODABLE-NEXT: at 0x{{[0-9a-f]+}} <undecodable+0x0>: .long 0xffffffff
kernel undecodable
  .long 0xffffffff
  s_endpgm

// RUN: %breaks three_scalars 2>&1 | FileCheck %s --check-prefix=THREE-SCALARS
// THREE-SCALARS: {{constant-bus|illegal-instruction}}
kernel three_scalars
  .long 0xd6550001, 0x00080200 // v_add3_u32 v1, s0, s1, s2
  s_endpgm

// RUN: %breaks vopd_banks 2>&1 | FileCheck %s --check-prefix=VOPD-BANKS
// VOPD-BANKS: {{vopd-banks|illegal-instruction}}
kernel vopd_banks
  .long 0xca100104, 0x02020100 // v_dual_mov_b32 v2, v4 :: v_dual_mov_b32 v3, v0
  s_endpgm

// RUN: %breaks wild_jump 2>&1 | FileCheck %s --check-prefix=WILD-JUMP
// WILD-JUMP: bad-jump: control passes to 0x10, where there is no code
// WILD-JUMP-NEXT: s_setpc_b64 s[4:5]
kernel wild_jump
  s_mov_b64 s[4:5], 16
  s_setpc_b64 s[4:5]
  s_endpgm

// RUN: %breaks padding 2>&1 | FileCheck %s --check-prefix=PADDING
// PADDING: bad-jump: control runs into the padding
kernel padding
  s_code_end
  s_endpgm

// RUN: %breaks endless --max-instructions 1000 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: instruction-limit: the kernel has not ended after 1000 instructions
// ENDLESS-NEXT: s_branch
kernel endless
  s_branch endless
  s_endpgm

// RUN: %breaks failed_expectation 2>&1 | FileCheck %s --check-prefix=FAILED-EXPECTATION
// FAILED-EXPECTATION: trap: the kernel raises trap 2
kernel failed_expectation
  gives 3, v_add_nc_u32 v1, 1, 1
  s_endpgm

// A waived rule is a warning unless the run is strict.
// RUN: %breaks parity 2>&1 | FileCheck %s --check-prefix=PARITY -DLEVEL=error
// RUN: swell-run %t.hsaco --kernel parity --groups 1 --group-size 1 2>&1 | FileCheck %s --check-prefix=PARITY -DLEVEL=warning
// PARITY: [[LEVEL]]: {{.*}}vopd-source-parity: v2 and v0, source 0 of each half, have the same parity
kernel parity
  v_dual_mov_b32 v4, v2 :: v_dual_mov_b32 v5, v0
  s_endpgm
