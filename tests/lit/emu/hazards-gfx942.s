// Each hazard of gfx942 faults at the last distance at which it exists, and not once it is cured.
// RUN: %assemble(gfx942)
.include "kernel.inc"

// RUN: %rule(trans, trans-forwarding)
too_close trans, 1, "v_rcp_f32 v1, v0", "v_mov_b32 v2, v1"

// RUN: %rule(sdwa, dst-sel-forwarding)
too_close sdwa, 1, "v_mov_b32_sdwa v1, v0 dst_sel:WORD_1", "v_mov_b32 v2, v1"

// RUN: %rule(op_sel, dst-sel-forwarding)
too_close op_sel, 1, "v_fma_f16 v1, v0, v0, v0 op_sel:[0,0,0,1]", "v_mov_b32 v1, v0"

// RUN: %rule(sgpr_valu, valu-sgpr-valu)
too_close sgpr_valu, 2, "v_cmp_eq_u32 vcc, v0, v0", "v_cndmask_b32 v1, v0, v0, vcc"

// RUN: %rule(exec_lane, valu-lane-access)
too_close exec_lane, 4, "v_cmpx_eq_u32 vcc, v0, v0", "v_readlane_b32 s4, v0, 0"

// RUN: %rule(vgpr_lane, valu-lane-access)
too_close vgpr_lane, 1, "v_mov_b32 v1, 0", "v_readlane_b32 s4, v1, 0"

// RUN: %rule(wide_store, wide-store)
too_close wide_store, 2, "global_store_dwordx4 v[30:31], v[4:7], off", "v_mov_b32 v6, 0"

// RUN: %rule(wide_store_sgpr, wide-store-sgpr-offset)
too_close wide_store_sgpr, 1, "buffer_store_dwordx4 v[4:7], off, s[4:7], m0", "v_mov_b32 v6, 0", "describe_buffer"

// RUN: %rule(exec_mfma, valu-mfma)
too_close exec_mfma, 4, "v_cmpx_eq_u32 vcc, v0, v0", "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]"

// RUN: %rule(vgpr_mfma, valu-mfma)
too_close vgpr_mfma, 2, "v_mov_b32 v8, 0", "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]"

// RUN: %rule(as_factor, mfma-result)
too_close as_factor, 7, "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]", "v_mfma_f32_16x16x16_f16 v[12:15], v[0:1], v[8:9], 0"

// RUN: %rule(as_part_of_addend, mfma-result)
too_close as_part_of_addend, 5, "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]", "v_mfma_f32_16x16x16_f16 v[12:15], v[8:9], v[8:9], v[2:5]"

// RUN: %rule(short_accumulation, mfma-result)
too_close short_accumulation, 2, "v_mfma_f32_4x4x4_16b_f16 v[0:3], v[8:9], v[8:9], 0", "v_mfma_f32_4x4x4_16b_f16 v[0:3], v[8:9], v[8:9], v[0:3]"

// RUN: %rule(result_read, mfma-result)
too_close result_read, 7, "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]", "v_mov_b32 v12, v3"

// RUN: %rule(single_result_read, mfma-result)
too_close single_result_read, 10, "v_mfma_f32_16x16x4_f32 a[0:3], v8, v8, 0", "v_accvgpr_read_b32 v12, a3"

// RUN: %rule(double_result_stored, mfma-result)
too_close double_result_stored, 18, "v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[8:9], 0", "global_store_dword v[30:31], v7, off"

// RUN: %rule(result_overwritten, mfma-result)
too_close result_overwritten, 7, "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]", "v_mov_b32 v3, 0"

// RUN: %rule(addend_overwritten, mfma-addend)
too_close addend_overwritten, 3, "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[8:9], v[4:7]", "v_mov_b32 v7, 0"

// RUN: %rule(dot, dot-result)
too_close dot, 3, "v_dot4_u32_u8 v1, v0, v0, v0", "v_mov_b32 v2, v1"

// RUN: %rule(double_fma, mfma-fma-f64)
too_close double_fma, 2, "v_mfma_f64_4x4x4_4b_f64 v[0:1], v[8:9], v[8:9], 0", "v_fma_f64 v[4:5], v[4:5], v[4:5], v[4:5]"

// RUN: %rule(short_fp8, erratum)
kernel short_fp8
  cured_by "v_cvt_f32_fp8_e32 v1, v0", "v_cvt_f32_fp8_sdwa v1, v0 src0_sel:BYTE_0"
  s_endpgm

// RUN: %rule(odd_tuple, vgpr-alignment)
kernel odd_tuple
  cured_by ".long 0x7e027102", "v_mov_b64 v[0:1], v[2:3]"
  s_endpgm

// RUN: %rule(agpr_count, register-limit)
kernel agpr_count
  cured_by "v_accvgpr_write_b32 a32, 0", "v_accvgpr_write_b32 a31, 0"
  s_endpgm
