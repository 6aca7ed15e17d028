// Each rule of the processors other than gfx11 can fail, and is content with the least that the hardware needs.
#include "Assembly.h"
#include "Cases.h"
#include "MachineCode.h"
#include "check/Hazards.h"
#include "check/Waits.h"

#include <gtest/gtest.h>

namespace swell::test {
namespace {

void checkBoth(const ir::MachineFunction& function) {
  checkWaits(function);
  checkHazards(function);
}

std::string broken(std::string_view cpu, const std::string& code) {
  return ruleIn(complaint(checkBoth, assemble(cpu, code)));
}

TEST(Generations, WaitStatesAreExact) {
  for (const StatesCase& row : kStatesCases) {
    SCOPED_TRACE(row.cpu + (": " + around(row, "")));
    EXPECT_EQ(broken(row.cpu, around(row, nops(row.states - 1))), row.rule);
    EXPECT_EQ(broken(row.cpu, around(row, nops(row.states))), "");
  }
}

TEST(Generations, OnlyTheRightCureWillDo) {
  for (const CureCase& row : kCureCases) {
    SCOPED_TRACE(row.cpu + (": " + around(row, "")));
    EXPECT_EQ(broken(row.cpu, around(row, row.tooLittle)), row.rule);
    EXPECT_EQ(broken(row.cpu, around(row, row.cure)), "");
  }
}

TEST(Generations, WaitStatesAreCountedAroundLoops) {
  const std::string top = "v_div_fmas_f32 v1, v2, v3, v4; v_cmp_eq_u32 vcc, 0, v0;";
  EXPECT_EQ(broken("gfx900", top + nops(2) + "s_cbranch_scc0 0 | s_endpgm"), "valu-div-fmas");
  EXPECT_EQ(broken("gfx900", top + nops(3) + "s_cbranch_scc0 0 | s_endpgm"), "");
}

TEST(Generations, WaitStatesAreCountedAcrossCalls) {
  const std::string write = "v_readfirstlane_b32 s0, v0;", call = "s_swappc_b64 s[30:31], s[4:5];";
  EXPECT_EQ(broken("gfx900", write + nops(2) + call), "states-across-call");
  EXPECT_EQ(broken("gfx900", write + nops(3) + call), "");
  EXPECT_EQ(broken("gfx900", call + "v_mov_b32_dpp v1, v0 row_shr:1"), "states-across-call");
}

TEST(Generations, AMatrixInstructionHidesAWriteFromMemory) {
  const std::string code = "v_mov_b32 v20, 0; v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], v[4:5];";
  EXPECT_EQ(broken("gfx90a", code + "ds_write_b32 v20, v21"), "valu-matrix-memory");
  EXPECT_EQ(broken("gfx90a", code + "s_nop 0; ds_write_b32 v20, v21"), "");
}

TEST(Generations, VcczCanBeStale) {
  const std::string whole = "s_mov_b64 vcc, s[2:3];", branch = "s_cbranch_vccz 1 | s_endpgm";
  const std::string load = "s_load_dword s4, s[0:1], 0;";
  EXPECT_EQ(broken("gfx900", whole + "s_mov_b32 vcc_lo, 0;" + branch), "stale-vccz");
  EXPECT_EQ(broken("gfx900", load + whole + branch), "");
  EXPECT_EQ(broken("gfx700", load + whole + branch), "stale-vccz");
  EXPECT_EQ(broken("gfx700", load + "s_waitcnt lgkmcnt(0);" + whole + branch), "");
}

TEST(Generations, SomeFormsAreUnreliable) {
  EXPECT_EQ(broken("gfx90a", "v_lshlrev_b64 v[0:1], v63, v[2:3]"), "shift64-high-register");
  EXPECT_EQ(broken("gfx90a", "v_lshlrev_b64 v[0:1], v55, v[2:3]"), "");
  EXPECT_EQ(broken("gfx942", "v_cvt_f32_fp8_e32 v0, v1"), "fp8-short-form");
  EXPECT_EQ(broken("gfx950", "v_cvt_f32_fp8_e32 v0, v1"), "");
  const std::string clause = "s_clause 1; image_load v0, [v4, v6], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D;"
                             "image_load v1, v[4:5], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D";
  EXPECT_EQ(broken("gfx1010", clause), "nsa-clause");
  EXPECT_EQ(broken("gfx1030", clause), "");
}

TEST(Generations, OneBranchDistanceIsBad) {
  const auto skipping = [](unsigned dwords) {
    std::string code = "s_cbranch_scc0 2 |";
    for (unsigned count = 0; count < dwords; ++count)
      code += "s_nop 0;";
    return broken("gfx1010", code + "| s_endpgm");
  };
  EXPECT_EQ(skipping(0x3e), "");
  EXPECT_EQ(skipping(0x3f), "branch-3f");
  EXPECT_EQ(skipping(0x40), "");
}

TEST(Generations, ExportsLowerThePriority) {
  const std::string exports = "exp mrt0 v0, v0, v0, v0;";
  EXPECT_EQ(broken("gfx1150", "s_setprio 2;" + exports + "s_endpgm"), "export-priority");
  EXPECT_EQ(broken("gfx1150", exports + "s_setprio 0; s_endpgm"), "export-priority");
  EXPECT_EQ(broken("gfx1150", "s_setprio 2;" + exports + exports + "s_setprio 0; s_endpgm"), "");
}

} // namespace
} // namespace swell::test
