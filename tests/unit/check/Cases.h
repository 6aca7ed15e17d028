// For each rule of the processors other than gfx11, code that breaks it and what mends that code.
#pragma once

#include <string>

namespace swell::test {

/// `then` needs exactly `states` wait states after `first`.
struct StatesCase {
  const char *cpu, *rule;
  unsigned states;
  const char *first, *then;
};

#define SINGLE "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]"
#define HALF "v_mfma_f32_16x16x16f16 v[4:7], v[0:1], v[2:3], v[8:11]"
#define DOUBLE "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]"

constexpr StatesCase kStatesCases[] = {
    // clang-format off
    {"gfx900", "valu-sgpr-vmem", 5, "v_readfirstlane_b32 s0, v0", "global_load_dword v1, v2, s[0:1]"},
    {"gfx803", "valu-sgpr-vmem", 5, "v_cmpx_eq_u32 vcc, 0, v0", "flat_load_dword v1, v[2:3]"},
    {"gfx900", "valu-lane-select", 4, "v_readfirstlane_b32 s0, v0", "v_readlane_b32 s1, v1, s0"},
    {"gfx600", "valu-div-fmas", 4, "v_cmp_eq_u32 vcc, 0, v0", "v_div_fmas_f32 v1, v2, v3, v4"},
    {"gfx900", "valu-zero-flag", 5, "v_cmp_eq_u32 vcc, 0, v0", "v_mov_b32 v1, src_vccz"},
    {"gfx803", "valu-dpp", 2, "v_mov_b32 v0, 1", "v_mov_b32_dpp v1, v0 row_shr:1"},
    {"gfx900", "valu-dpp", 5, "v_cmpx_eq_u32 vcc, 0, v2", "v_mov_b32_dpp v1, v0 row_shr:1"},
    {"gfx900", "setreg", 2, "s_setreg_b32 hwreg(1), s0", "s_getreg_b32 s1, hwreg(1)"},
    {"gfx803", "m0-write", 1, "s_mov_b32 m0, s0", "s_sendmsg 1"},
    {"gfx900", "m0-write", 1, "s_mov_b32 m0, s0", "v_interp_p1_f32 v1, v0, attr0.x"},
    {"gfx900", "wide-store", 1, "global_store_dwordx4 v[0:1], v[4:7], off", "v_mov_b32 v5, 0"},
    {"gfx942", "wide-store", 2, "global_store_dwordx4 v[0:1], v[4:7], off", "v_mov_b32 v5, 0"},
    {"gfx942", "wide-store", 1, "buffer_store_dwordx4 v[4:7], off, s[0:3], s4", "v_mov_b32 v5, 0"},
    {"gfx600", "scalar-load-sgpr", 4, "v_readfirstlane_b32 s0, v0", "s_load_dword s2, s[0:1], 0"},
    {"gfx600", "scalar-load-sgpr", 4, "s_mov_b32 s3, s9", "s_buffer_load_dword s4, s[0:3], 0"},
    {"gfx600", "interp-readlane", 1, "v_interp_p1_f32 v1, v0, attr0.x", "v_readfirstlane_b32 s0, v1"},
    {"gfx942", "trans-forwarding", 1, "v_rcp_f32 v0, v1", "v_add_f32 v2, v0, v1"},
    {"gfx942", "dst-sel-forwarding", 1, "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1", "v_add_f32 v2, v0, v1"},
    {"gfx942", "valu-sgpr-valu", 2, "v_cmp_eq_u32 vcc, 0, v0", "v_cndmask_b32 v1, v2, v3, vcc"},
    {"gfx942", "valu-lane-access", 1, "v_mov_b32 v0, 1", "v_readfirstlane_b32 s0, v0"},
    {"gfx942", "valu-lane-access", 4, "v_cmpx_eq_u32 vcc, 0, v2", "v_readfirstlane_b32 s0, v0"},
    {"gfx950", "permlane-swap", 2, "v_mov_b32 v0, 1", "v_permlane32_swap_b32 v0, v1"},
    {"gfx90a", "valu-mfma", 2, "v_mov_b32 v0, 1", SINGLE},
    {"gfx908", "valu-mfma", 2, "v_mov_b32 v0, 1", "v_accvgpr_write_b32 a0, v0"},
    {"gfx908", "mfma-result", 10, SINGLE, "v_accvgpr_read_b32 v2, a1"},
    {"gfx908", "mfma-result", 7, SINGLE, "v_accvgpr_write_b32 a1, 0"},
    {"gfx908", "agpr-move", 1, "v_accvgpr_write_b32 a1, 0", SINGLE},
    {"gfx908", "agpr-move", 2, "v_accvgpr_read_b32 v2, a1", "ds_write_b32 v0, v2"},
    {"gfx90a", "mfma-result", 11, HALF, "v_mov_b32 v20, v4"},
    {"gfx942", "mfma-result", 7, HALF, "v_mov_b32 v20, v4"},
    {"gfx950", "mfma-result", 8, HALF, "ds_write_b32 v20, v4"},
    {"gfx942", "mfma-result", 10, SINGLE, "v_accvgpr_read_b32 v2, a1"},
    {"gfx942", "mfma-result", 18, DOUBLE, "ds_write_b32 v20, v8"},
    {"gfx950", "mfma-result", 19, DOUBLE, "v_mov_b32 v20, v8"},
    {"gfx942", "mfma-mfma", 7, HALF, "v_mfma_f32_16x16x16f16 v[12:15], v[4:5], v[2:3], v[12:15]"},
    {"gfx942", "mfma-mfma", 5, HALF, "v_mfma_f32_16x16x16f16 v[12:15], v[0:1], v[2:3], v[6:9]"},
    {"gfx942", "mfma-addend", 3, HALF, "v_mov_b32 v9, 0"},
    {"gfx90a", "mfma-fma-f64", 2, DOUBLE, "v_fma_f64 v[20:21], v[22:23], v[22:23], v[24:25]"},
    {"gfx942", "dot-result", 3, "v_dot4_i32_i8 v0, v1, v2, v3", "v_mov_b32 v4, v0"},
    {"gfx1030", "atomic-denorm-mode", 3, "global_atomic_fmax v[0:1], v2, off", "s_denorm_mode 3"},
    {"gfx1030", "nsa-exec", 1, "s_mov_b32 exec_lo, s20",
     "image_sample_d v0, [v1, v3, v5, v7, v9, v11], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D"},
    {"gfx900", "xnack-replay", 1, "s_load_dword s4, s[0:1], 0", "s_load_dword s2, s[2:3], 0"},
    {"gfx942", "xnack-replay", 1, "global_load_dword v4, v[0:1], off", "global_load_dword v0, v[2:3], off"},
    {"gfx900", "xnack-replay", 1, "global_load_dword v4, v[0:1], off", "global_store_dword v[0:1], v2, off"},
    // clang-format on
};

#undef SINGLE
#undef HALF
#undef DOUBLE

/// `cure` must stand between the two, and `tooLittle` does not do.
struct CureCase {
  const char *cpu, *rule, *first, *cure, *tooLittle, *then;
};

constexpr CureCase kCureCases[] = {
    // clang-format off
    {"gfx900", "read-before-wait", "global_load_dword v4, v[0:1], off; s_nop 0; global_store_dword v[0:1], v2, off",
     "s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(2)", "v_mov_b32 v5, v4"},
    {"gfx803", "read-before-wait", "ds_read_b32 v4, v0; ds_read_b32 v6, v0; flat_store_dword v[0:1], v2",
     "s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(1)", "v_mov_b32 v5, v4"},
    {"gfx600", "write-before-wait", "buffer_store_dword v4, off, s[0:3], 0; buffer_store_dword v5, off, s[0:3], 0",
     "s_waitcnt expcnt(1)", "s_waitcnt expcnt(2)", "v_mov_b32 v4, 0"},
    {"gfx900", "write-before-wait", "exp mrt0 v0, v0, v0, v0", "s_waitcnt expcnt(0)", "s_waitcnt vmcnt(0)", "v_mov_b32 v0, 0"},
    {"gfx900", "drain-before-barrier", "global_store_dword v[0:1], v2, off", "s_waitcnt vmcnt(0)", "s_nop 0", "s_barrier"},
    {"gfx942", "lds-before-wait", "global_load_lds_dword v[0:1], off; s_nop 0; global_load_dword v4, v[0:1], off",
     "s_waitcnt vmcnt(1)", "s_waitcnt lgkmcnt(0)", "ds_read_b32 v2, v3"},
    {"gfx1200", "read-before-wait", "s_load_b32 s2, s[0:1], 0", "s_wait_kmcnt 0x0", "s_wait_dscnt 0x0", "v_mov_b32 v0, s2"},
    {"gfx1200", "read-before-wait", "global_load_b32 v4, v[0:1], off; ds_load_b32 v5, v0; ds_load_b32 v6, v0",
     "s_wait_loadcnt_dscnt 0x1", "s_wait_storecnt_dscnt 0x1", "v_add_f32 v7, v4, v5"},
    {"gfx1200", "read-before-wait", "image_sample v4, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D",
     "s_wait_samplecnt 0x0", "s_wait_loadcnt 0x0", "v_mov_b32 v5, v4"},
    {"gfx1200", "write-before-wait", "global_load_b32 v4, v[0:1], off", "s_wait_loadcnt 0x0", "s_nop 0",
     "global_load_b32 v4, v[2:3], off"},
    {"gfx1200", "drain-before-system-store", "global_store_b32 v[0:1], v2, off", "s_wait_storecnt 0x0", "s_wait_loadcnt 0x0",
     "global_store_b32 v[0:1], v2, off scope:SCOPE_SYS"},
    {"gfx1200", "valu-read-sgpr", "v_mov_b32 v0, s0; s_mov_b32 s1, 0", "s_wait_alu depctr_sa_sdst(0)",
     "s_wait_alu depctr_va_sdst(0)", "v_mov_b32 v1, s1"},
    {"gfx1200", "valu-read-sgpr", "v_mov_b32 v0, vcc_lo; v_cmp_eq_u32 vcc_lo, 0, v2", "s_wait_alu depctr_va_vcc(0)",
     "s_wait_alu depctr_va_sdst(0)", "v_cndmask_b32 v1, v2, v3, vcc_lo"},
    {"gfx1010", "vmem-scalar-write", "global_load_dword v4, v0, s[0:1]", "s_waitcnt_depctr 0xff83", "s_nop 7",
     "s_mov_b32 s0, 0"},
    {"gfx1010", "smem-vector-write", "s_load_dword s2, s[0:1], 0", "s_mov_b32 null, 0", "s_nop 7", "v_readfirstlane_b32 s0, v0"},
    {"gfx1010", "vcmpx-exec-war", "s_mov_b32 s0, exec_lo", "s_waitcnt_depctr 0xff9e", "s_nop 7", "v_cmpx_eq_u32 0, v0"},
    {"gfx1010", "lds-branch-vmem", "ds_write_b32 v0, v1; s_cbranch_scc0 1 |", "s_waitcnt_vscnt null, 0x0", "s_waitcnt 0",
     "global_store_dword v[0:1], v2, off"},
    // clang-format on
};

inline std::string nops(unsigned states) {
  constexpr unsigned kLongest = 16;
  if (states > kLongest)
    return nops(kLongest) + nops(states - kLongest);
  return states == 0 ? "" : "s_nop " + std::to_string(states - 1) + ";";
}

inline std::string around(const auto& row, const std::string& between) {
  return row.first + (";" + between + ";") + row.then;
}

} // namespace swell::test
