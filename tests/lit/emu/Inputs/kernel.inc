// Starts a kernel. s[0:1] is the kernarg pointer, s15 the work-group's id and v0 the work-item's.
.macro kernel name, vgprs=32, lds=0, scratch=0, ieee=1, denormals=3, user_sgprs=15
  .rodata
  .p2align 6
  .amdhsa_kernel \name
    .amdhsa_next_free_vgpr \vgprs
    .amdhsa_next_free_sgpr 32
    .amdhsa_wavefront_size32 (WAVE / 32) & 1
    .amdhsa_user_sgpr_count \user_sgprs
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 32
    .amdhsa_group_segment_fixed_size \lds
    .amdhsa_private_segment_fixed_size \scratch
    .amdhsa_enable_private_segment 1
    .amdhsa_ieee_mode \ieee
    .amdhsa_float_denorm_mode_32 \denormals
  .end_amdhsa_kernel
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

// Each of these traps unless a register holds a value. They use s30, s31 and SCC.
.macro expect_scalar register, value
  s_cmp_eq_u32 \register, \value
  s_cbranch_scc1 1
  s_trap 2
.endm

.macro expect_lane register, lane, value
  s_waitcnt 0
  s_waitcnt_depctr 0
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
.endm

// Loads the first argument into s[2:3].
.macro load_pointer
  s_load_b64 s[2:3], s[0:1]
  s_waitcnt lgkmcnt(0)
.endm
