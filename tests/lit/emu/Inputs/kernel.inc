.set GENERATION, .amdgcn.gfx_generation_number
.set IS_GFX94X, (GENERATION == 9) && (.amdgcn.gfx_generation_minor >= 4)
.set HAS_UNIFIED_FILE, IS_GFX94X || ((GENERATION == 9) && (.amdgcn.gfx_generation_stepping == 10))

// Starts a kernel. s[0:1] is the kernarg pointer, s15 the work-group's id and v0 the work-item's.
.macro kernel name, vgprs=32, lds=0, scratch=0, ieee=1, denormals=3, user_sgprs=15
  .if GENERATION == 12
    descriptor \name, \vgprs, \lds, \scratch, \denormals, \user_sgprs, ".amdhsa_wavefront_size32 (WAVE / 32) & 1", ".amdhsa_enable_private_segment 1"
  .elseif GENERATION == 11
    descriptor \name, \vgprs, \lds, \scratch, \denormals, \user_sgprs, ".amdhsa_wavefront_size32 (WAVE / 32) & 1", ".amdhsa_enable_private_segment 1", ".amdhsa_ieee_mode \ieee"
  .elseif HAS_UNIFIED_FILE
    descriptor \name, 2*\vgprs, \lds, \scratch, \denormals, \user_sgprs, ".amdhsa_accum_offset \vgprs"
  .else
    descriptor \name, \vgprs, \lds, \scratch, \denormals, \user_sgprs
  .endif
  start \name
.endm

// The last parameters are further directives.
.macro descriptor name, vgprs, lds, scratch, denormals, user_sgprs, a, b, c
  .rodata
  .p2align 6
  .amdhsa_kernel \name
    .amdhsa_next_free_vgpr \vgprs
    .amdhsa_next_free_sgpr 32
    .amdhsa_user_sgpr_count \user_sgprs
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 32
    .amdhsa_group_segment_fixed_size \lds
    .amdhsa_private_segment_fixed_size \scratch
    .amdhsa_float_denorm_mode_32 \denormals
    \a
    \b
    \c
  .end_amdhsa_kernel
.endm

.macro start name
  .text
  .p2align 8
  .globl \name
  .protected \name
  .type \name, @function
\name:
.endm

// An instruction that only the cured code object has.
.macro cure instruction:vararg
  .ifdef CURED
    \instruction
  .endif
.endm

// The cured code object has the second instruction in the place of the first.
.macro cured_by wrong, right
  .ifdef CURED
    \right
  .else
    \wrong
  .endif
.endm

// A kernel in which two instructions are one wait state closer than they may be, until it is cured.
.macro too_close name, states, first, then, setup, vgprs=32
  kernel \name, vgprs=\vgprs, lds=256
  load_pointer
  v_mov_b32 v30, s2
  v_mov_b32 v31, s3
  v_mov_b32 v29, 0
  s_mov_b32 m0, 256
  \setup
  settle
  \first
  .rept \states - 1
    s_nop 0
  .endr
  cure s_nop 0
  \then
  s_endpgm
.endm

// Ends every hazard that time or a wait can end.
.macro settle
  .if GENERATION >= 10
    s_waitcnt_depctr 0
  .else
    .rept 3
      s_nop 7
    .endr
  .endif
.endm

// Each of these traps unless a register holds a value. They use s30, s31 and SCC.
.macro expect_scalar register, value
  s_cmp_eq_u32 \register, \value
  s_cbranch_scc1 1
  s_trap 2
.endm

.macro expect_lane register, lane, value
  s_waitcnt 0
  settle
  v_readlane_b32 s31, \register, \lane
  expect_scalar s31, \value
.endm

.macro expect_scc value
  s_cselect_b32 s30, 1, 0
  expect_scalar s30, \value
.endm

// Runs an instruction whose result is v1, and checks lane 0.
.macro gives value, instruction:vararg
  \instruction
  expect_lane v1, 0, \value
.endm

// Likewise for s4, and for SCC, which it sets to 1 before.
.macro gives_scalar value, flag, instruction:vararg
  s_cmp_eq_u32 0, 0
  \instruction
  expect_scc \flag
  expect_scalar s4, \value
.endm

// Sets v2, v3 and v4.
.macro given a, b=0, c=0
  v_mov_b32 v2, \a
  v_mov_b32 v3, \b
  v_mov_b32 v4, \c
  settle
.endm

// Loads the first argument into s[2:3].
.macro load_pointer
  s_load_dwordx2 s[2:3], s[0:1], 0
  s_waitcnt lgkmcnt(0)
.endm

// Makes s[4:7] a GCN descriptor of 256 bytes at s[2:3].
.macro describe_buffer
  s_mov_b64 s[4:5], s[2:3]
  s_movk_i32 s6, 256
  s_mov_b32 s7, 0x27000
.endm
