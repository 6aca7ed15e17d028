// The passes that change instructions in place.
#include "Listing.h"
#include "finalize/Compares.h"
#include "finalize/Passes.h"

#include <gtest/gtest.h>

#include <map>

namespace swell::test {
namespace {

using namespace finalizer;

std::string simplified(std::string_view code) { return after(kernel(code), simplifyBranches); }

TEST(Branches, StraightLineBlocksMerge) {
  EXPECT_EQ(simplified("s_nop 1; s_branch 3 : s_nop 2 : s_nop 3; s_endpgm : : s_branch 2"),
            "s_nop 1; s_nop 3; s_endpgm");
}

TEST(Branches, ABranchOverAJumpIsInverted) {
  EXPECT_EQ(simplified("s_cbranch_execz 2 : s_branch 3 : s_nop 1 : s_endpgm"),
            "s_cbranch_execnz 2 : s_nop 1 : s_endpgm");
  EXPECT_EQ(simplified("s_cbranch_vccz 1; s_branch 2 : s_nop 1 : s_endpgm"), "s_cbranch_vccnz 2 : s_nop 1 : s_endpgm");
}

TEST(Branches, ATestWithOneOutcomeGoes) {
  EXPECT_EQ(simplified("s_cbranch_execz 4 : s_cbranch_vccz 3 : : s_branch 4 : s_endpgm"), "s_endpgm");
}

TEST(Branches, ARepeatedTestIsSkipped) {
  EXPECT_EQ(simplified("s_cbranch_execz 2 : s_nop 1 : s_cbranch_execz 4 : s_nop 2 : s_endpgm"),
            "s_cbranch_execz 3 : s_nop 1; s_cbranch_execz 3 : s_nop 2 : s_endpgm");
}

TEST(Branches, TwoTestsGetABlockEach) {
  EXPECT_EQ(simplified("s_cbranch_execz 2; s_cbranch_vccz 3 : s_nop 1 : s_nop 2 : s_endpgm"),
            "s_cbranch_execz 3 : s_cbranch_vccz 4 : s_nop 1 : s_nop 2 : s_endpgm");
}

TEST(Branches, AnEmptyEndlessLoopStays) {
  EXPECT_EQ(simplified("s_nop 1 : s_branch 2 : s_branch 1"), "s_nop 1 : s_branch 1");
}

/// The code ends in a return, so every SGPR is live.
std::string combined(const std::string& code, std::string_view attributes = {}) {
  const std::string text =
      after(function(code + "; s_setpc_b64 s[30:31]", attributes), combineScalarCode, removeDeadScalarCode);
  return text.substr(0, text.rfind("; s_setpc"));
}

TEST(ScalarCode, ARepeatedCompareGoes) {
  EXPECT_EQ(combined("s_cmp_lt_u32 s0, 99; s_cselect_b32 s1, 1, 2; s_cmp_lt_u32 s0, 99; s_cselect_b32 s2, 3, 4"),
            "s_cmp_lt_u32 s0, 0x63; s_cselect_b32 s1, 1, 2; s_cselect_b32 s2, 3, 4");
}

TEST(ScalarCode, ACompareOfChangedInputsStays) {
  for (const std::string code : {
           "s_cmp_lt_u32 s0, 9; s_cselect_b32 s0, 1, 2; s_cmp_lt_u32 s0, 9; s_cselect_b32 s2, 3, 4",
           "s_cmp_lt_u32 s0, 0x63; s_cselect_b32 s1, 1, 2; s_cmp_lt_u32 s0, 0x64; s_cselect_b32 s2, 3, 4",
           "s_and_b32 s0, s1, s2; v_readlane_b32 s0, v0, s0; s_cmp_lg_u32 s0, 0; s_cselect_b32 s2, 3, 4",
           "s_add_i32 s0, s1, s2; s_cmp_lg_u32 s0, 0; s_cselect_b32 s2, 3, 4",
           "s_and_b64 s[0:1], s[4:5], s[6:7]; s_cmp_lg_u32 s0, 0; s_cselect_b32 s2, 3, 4",
       })
    EXPECT_EQ(combined(code), code);
}

TEST(ScalarCode, LogicAlreadyComparesWithZero) {
  EXPECT_EQ(combined("s_and_b32 s0, s0, 4; s_cmp_lg_u32 s0, 0; s_cselect_b32 s2, 3, 4"),
            "s_and_b32 s0, s0, 4; s_cselect_b32 s2, 3, 4");
}

TEST(ScalarCode, ABranchTestsAFreshVccItself) {
  EXPECT_EQ(combined("v_cmp_eq_u32 vcc_lo, 0, v0; s_and_b32 null, vcc_lo, exec_lo; s_cbranch_scc1 0 : s_nop 0"),
            "v_cmp_eq_u32_e64 vcc_lo, 0, v0; s_cbranch_vccnz 0 : s_nop 0");
}

TEST(ScalarCode, MovesToAPairJoin) {
  EXPECT_EQ(combined("s_mov_b32 s1, s5; s_mov_b32 s0, s4"), "s_mov_b64 s[0:1], s[4:5]");
  EXPECT_EQ(combined("s_mov_b32 s0, -2; s_mov_b32 s1, -1"), "s_mov_b64 s[0:1], -2");
  for (const std::string code : {"s_mov_b32 s1, s4; s_mov_b32 s2, s5", "s_mov_b32 s0, s5; s_mov_b32 s1, s6",
                                 "s_mov_b32 s0, -1; s_mov_b32 s1, 0"})
    EXPECT_EQ(combined(code), code);
}

TEST(ScalarCode, ExecIsWrittenOnce) {
  EXPECT_EQ(combined("s_mov_b64 exec, s[0:1]; s_and_b64 exec, exec, vcc", kWave64), "s_and_b64 exec, s[0:1], vcc");
  EXPECT_EQ(combined("s_or_b32 exec_lo, exec_lo, s0; s_mov_b32 exec_lo, s1"), "s_mov_b32 exec_lo, s1");
  EXPECT_EQ(combined("s_or_b32 s2, s0, s1; s_mov_b32 exec_lo, s2; s_mov_b32 s2, 0"),
            "s_or_b32 exec_lo, s0, s1; s_mov_b32 s2, 0");
}

TEST(ScalarCode, ExecIsNotSavedTwice) {
  EXPECT_EQ(combined("s_mov_b32 exec_lo, s0; s_and_not0_saveexec_b32 s0, s1"), "s_and_not1_b32 exec_lo, s0, s1");
}

TEST(ScalarCode, ComparisonsNeedNoMasking) {
  EXPECT_EQ(combined("v_cmp_eq_u32 s0, 0, v0; s_and_b32 s1, s0, s2; s_and_b32 exec_lo, exec_lo, s1; s_mov_b32 s1, 0"),
            "v_cmp_eq_u32_e64 s0, 0, v0; s_and_b32 exec_lo, s0, s2; s_mov_b32 s1, 0");
}

TEST(ScalarCode, AComparisonWritesExecIfItsMaskIsDead) {
  EXPECT_EQ(
      combined("v_cmp_lt_f32 s0, 0, v0; s_and_not1_b32 exec_lo, exec_lo, s0; s_cbranch_execnz 0 : s_mov_b32 s0, 0"),
      "v_cmpx_nlt_f32_e64 0, v0; s_cbranch_execnz 0 : s_mov_b32 s0, 0");
  EXPECT_EQ(combined("v_cmp_lt_f32 s0, 0, v0; s_and_saveexec_b32 s0, s0"),
            "s_mov_b32 s0, exec_lo; v_cmpx_lt_f32_e64 0, v0");
  EXPECT_EQ(combined("v_cmp_lt_f32 s0, s0, v0; s_and_saveexec_b32 s0, s0"),
            "v_cmp_lt_f32_e64 s0, s0, v0; s_and_saveexec_b32 s0, s0");
}

TEST(ScalarCode, ComparisonsAreInTheOrderThatTheirRelationsAssume) {
  // The constant comparisons of 16-bit integers, which only gfx8 and gfx9 have, are never selected.
  const auto find = [target = Target::parse("gfx1100")](std::string_view name) {
    const std::optional<Opcode> opcode = findOpcode(name);
    return opcode && hasInstruction(target, *opcode) ? opcode : std::nullopt;
  };
  const std::map<std::string, std::string> floatOpposites = {{"f", "t"},    {"lt", "nlt"}, {"eq", "neq"}, {"le", "nle"},
                                                             {"gt", "ngt"}, {"lg", "nlg"}, {"ge", "nge"}, {"o", "u"}};
  const std::map<std::string, std::string> integerOpposites = {{"f", "t"}, {"lt", "ge"}, {"eq", "ne"}, {"le", "gt"}};
  for (const std::string type : {"_f16", "_f32", "_f64", "_i16", "_u16", "_i32", "_u32", "_i64", "_u64"}) {
    for (const auto& [one, other] : type[1] == 'f' ? floatOpposites : integerOpposites) {
      const std::optional<Opcode> first = find("v_cmp_" + one + type), second = find("v_cmp_" + other + type);
      EXPECT_EQ(first ? negationOf(*first) : std::nullopt, second);
      EXPECT_EQ(second ? negationOf(*second) : std::nullopt, first);
    }
  }
  for (const InstructionInfo& info : kInstructions)
    if (info.name.starts_with("v_cmp_") && find(info.name))
      EXPECT_EQ(infoOf(writingExec(*findOpcode(info.name))).name, std::string(info.name).insert(5, "x"));
}

TEST(ScalarCode, NothingIsLiveAtTheEnd) {
  EXPECT_EQ(after(kernel("s_and_saveexec_b32 s0, vcc_lo; ds_store_b32 v0, v1, _ : s_mov_b32 exec_lo, s0; s_endpgm"),
                  removeDeadScalarCode),
            "s_and_saveexec_b32 s0, vcc_lo; ds_store_b32 v0, v1 : s_endpgm");
}

TEST(Shrink, PicksTheShortestForm) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"v_sub_f32 v0, v1, s0", "v_subrev_f32_e32 v0, s0, v1"},
      {"v_sub_f32 v0, -v1, s0", "v_sub_f32_e64 v0, -v1, s0"},
      {"v_cmp_lt_u32 vcc_lo, v1, 5", "v_cmp_gt_u32_e32 vcc_lo, 5, v1"},
      {"v_cmp_lt_u32 s0, v1, 5", "v_cmp_lt_u32_e64 s0, v1, 5"},
      {"v_add_f16 v0, v1, v127", "v_add_f16_e32 v0.l, v1.l, v127.l"},
      {"v_add_f16 v0, v1, v128", "v_add_f16_e64 v0.l, v1.l, v128.l"},
      {"v_fma_f32 v0, v1, s0, v0", "v_fmac_f32_e32 v0, s0, v1"},
      {"v_fma_f32 v0, v1, v2, 0x40400000", "v_fmaak_f32 v0, v1, v2, 0x40400000"},
      {"v_fma_f32 v0, 0x40400000, s1, v2", "v_fmamk_f32 v0, s1, 0x40400000, v2"},
      {"v_fma_f32 v0, s0, s1, v0", "v_fma_f32 v0, s0, s1, v0"},
      {"v_mov_b32 v0, 0x80000000", "v_bfrev_b32_e32 v0, 1"},
      {"v_mov_b32 v0, -33", "v_not_b32_e32 v0, 32"},
      {"s_mov_b32 s0, -100", "s_movk_i32 s0, 0xff9c"},
      {"s_mov_b32 s0, 0x8000", "s_mov_b32 s0, 0x8000"},
      {"s_mov_b32 s0, 0x80000000", "s_brev_b32 s0, 1"},
      {"s_add_i32 s0, 100, s0", "s_addk_i32 s0, 0x64"},
      {"s_add_i32 s0, s1, 100", "s_add_i32 s0, s1, 0x64"},
      {"s_mul_i32 s0, s0, 100", "s_mulk_i32 s0, 0x64"},
      {"s_cmp_lt_u32 0xffff, s0", "s_cmpk_gt_u32 s0, 0xffff"},
      {"s_cmp_lt_i32 s0, 0xffff", "s_cmp_lt_i32 s0, 0xffff"},
      {"s_cmp_eq_u32 s0, -100", "s_cmpk_eq_i32 s0, 0xff9c"},
  };
  for (const auto& [code, expected] : kCases)
    EXPECT_EQ(after(kernel(code), shrinkEncodings, shrinkVectorConstants), expected);
}

std::string paired(std::string_view code, std::string_view attributes = {}) {
  return after(kernel(code, attributes), shrinkEncodings, reorderAndPair);
}

TEST(DualIssue, PairsAcrossIndependentCode) {
  EXPECT_EQ(paired("v_and_b32 v0, v2, v4; s_mov_b32 s0, 0; v_mul_f32 v1, v3, v5"),
            "v_dual_mul_f32 v1, v3, v5 :: v_dual_and_b32 v0, v2, v4; s_mov_b32 s0, 0");
}

TEST(Reorder, IndependentWorkFillsAChain) {
  EXPECT_EQ(paired("v_exp_f32 v0, v0; v_or_b32 v2, v0, v2; v_exp_f32 v1, v1; v_or_b32 v2, v1, v2"),
            "v_exp_f32_e32 v0, v0; v_exp_f32_e32 v1, v1; v_or_b32_e32 v2, v0, v2; v_or_b32_e32 v2, v1, v2");
}

TEST(Reorder, TheReaderOfALoadDoesNotFillAChain) {
  EXPECT_EQ(paired("ds_load_b32 v3, v3, _, _; v_exp_f32 v0, v0; v_not_b32 v0, v0; v_not_b32 v3, v3"),
            "ds_load_b32 v3, v3; v_exp_f32_e32 v0, v0; v_not_b32_e32 v0, v0; v_not_b32_e32 v3, v3");
}

TEST(DualIssue, ExchangesSourcesToAvoidAConflict) {
  EXPECT_EQ(paired("v_add_f32 v0, v2, v5; v_sub_f32 v1, v4, v7"),
            "v_dual_add_f32 v0, v2, v5 :: v_dual_subrev_f32 v1, v7, v4");
  EXPECT_EQ(paired("v_mov_b32 v0, v2; v_mov_b32 v1, v4"), "v_dual_mov_b32 v0, v2 :: v_dual_add_nc_u32 v1, 0, v4");
}

TEST(DualIssue, KeepsEveryRule) {
  for (std::string_view code : {
           "v_mov_b32 v0, 0; v_mov_b32 v2, 0",
           "v_mov_b32 v0, 0; v_mov_b32 v1, v0",
           "v_mov_b32 v0, 100; v_mov_b32 v1, 101",
           "v_add_f32 v0, v4, v8; v_add_f32 v1, v6, v10",
           "v_and_b32 v0, v2, v4; v_and_b32 v1, v3, v5",
           "v_fmaak_f32 v0, s0, v2, 100; v_mov_b32 v1, s1",
           "v_mov_b32 v0, 0; s_mov_b32 exec_lo, s0; v_mov_b32 v1, 0",
       })
    EXPECT_EQ(paired(code).find("v_dual"), std::string::npos) << code;
  EXPECT_EQ(paired("v_mov_b32 v0, 0; v_mov_b32 v1, 0", kWave64), "v_mov_b32_e32 v0, 0; v_mov_b32_e32 v1, 0");
}

} // namespace
} // namespace swell::test
