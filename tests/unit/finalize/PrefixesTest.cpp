// The passes that add waits, cures and hints.
#include "Listing.h"
#include "finalize/Passes.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

namespace swell::test {
namespace {

using namespace finalizer;

/// What the passes add, with a dot for each instruction that was there before.
template <typename... Passes>
std::string added(ir::MachineFunction fn, Passes... passes) {
  // No instruction here has a use for this modifier, so it can mark them.
  constexpr uint32_t kOriginal = 1;
  for (ir::MachineBlock& block : fn.blocks)
    for (Inst& inst : block.insts)
      inst.mods.rowEnable = kOriginal;
  addCacheControl(fn);
  Prefixes prefixes(fn);
  (passes(fn, prefixes), ...);
  insertPrefixes(fn, prefixes);

  std::vector<std::string> words;
  for (const ir::MachineBlock& block : fn.blocks) {
    if (&block != fn.blocks.data())
      words.emplace_back(":");
    for (const Inst& inst : block.insts)
      words.push_back(inst.mods.rowEnable == kOriginal ? "." : listing({.target = fn.target, .blocks = {{{inst}}}}));
  }
  return llvm::join(words, " ");
}

std::string waits(const std::string& code, std::string_view attributes = {}) {
  return added(kernel(code, attributes), planWaits);
}
std::string cures(const std::string& code, std::string_view attributes = {}) {
  return added(kernel(code, attributes), planHazardCures);
}

std::string load(unsigned vgpr) { return "global_load_b32 v" + std::to_string(vgpr) + ", v[200:201], _, _; "; }
std::string use(unsigned vgpr) { return "v_mov_b32 v199, v" + std::to_string(vgpr) + "; "; }
std::string repeated(const std::string& text, unsigned count) {
  return llvm::join(std::vector<std::string>(count, text), "");
}
const std::string kStore = "global_store_b32 v[200:201], v202, _; ";
const std::string kScalarLoad = "s_load_b32 s4, s[0:1], _; ";
const std::string kLdsLoad = "ds_load_b32 v9, v202, _, _; ";

TEST(Waits, CountsAreExact) {
  EXPECT_EQ(waits(load(0) + load(1) + load(2) + load(3) + use(0) + use(1) + use(2) + use(3) + use(0)),
            ". . . . s_waitcnt vmcnt(3) . s_waitcnt vmcnt(2) . s_waitcnt vmcnt(1) . s_waitcnt vmcnt(0) . .");
}

TEST(Waits, ScalarLoadsAreUnordered) {
  EXPECT_EQ(waits(kScalarLoad + "s_load_b32 s5, s[0:1], _; s_mov_b32 s6, s4"), ". . s_waitcnt lgkmcnt(0) .");
  EXPECT_EQ(waits(kLdsLoad + kScalarLoad + use(9)), ". . s_waitcnt lgkmcnt(0) .");
}

TEST(Waits, FlatCountsTwice) {
  EXPECT_EQ(waits("flat_load_b32 v0, v[2:3], _, _; " + use(0)), ". s_waitcnt vmcnt(0) lgkmcnt(0) .");
}

TEST(Waits, OnlyALoadOfTheSameKindMayOverwrite) {
  EXPECT_EQ(waits(load(9) + load(9)), ". .");
  EXPECT_EQ(waits(load(9) + kLdsLoad), ". s_waitcnt vmcnt(0) .");
  EXPECT_EQ(waits(load(9) + "v_mov_b32 v9, 0"), ". s_waitcnt vmcnt(0) .");
}

TEST(Waits, ACountFitsItsField) {
  EXPECT_EQ(waits(load(0) + repeated(load(1), 70) + use(0)), repeated(". ", 71) + "s_waitcnt vmcnt(62) .");
}

TEST(Waits, AJoinTakesTheSmallerCount) {
  EXPECT_EQ(waits(load(0) + load(1) + "s_cbranch_execz 2 : " + load(2) + " : " + use(0)),
            ". . . : . : s_waitcnt vmcnt(1) .");
}

TEST(Waits, LoadsAreFollowedAroundALoop) {
  EXPECT_EQ(waits("s_nop 0 : " + use(0) + load(0) + load(1) + "s_cbranch_execnz 1 : s_endpgm"),
            ". : s_waitcnt vmcnt(1) . . . . : .");
}

TEST(Waits, ScalarLoadsEndBeforeALoop) {
  EXPECT_EQ(waits(kScalarLoad + " : v_mov_b32 v0, s4; s_cbranch_execnz 1 : s_endpgm"),
            ". s_waitcnt lgkmcnt(0) : . . : .");
}

TEST(Waits, AWaitInTheInputCounts) { EXPECT_EQ(waits(load(0) + "s_waitcnt 0; " + use(0)), ". . ."); }

TEST(Waits, AStoreDoesNotOvertakeAScalarLoad) { EXPECT_EQ(waits(kScalarLoad + kStore), ". s_waitcnt lgkmcnt(0) ."); }

TEST(Waits, AnExportHoldsItsSourcesAndExec) {
  EXPECT_EQ(waits("exp v0, v1, v2, v3; " + use(0) + "v_mov_b32 v1, 0"), ". . s_waitcnt expcnt(0) .");
  EXPECT_EQ(waits("exp v0, v1, v2, v3; s_and_saveexec_b32 s0, s1"), ". s_waitcnt expcnt(0) .");
}

TEST(Waits, TheCalleeWaits) {
  EXPECT_EQ(added(function(load(0) + "s_swappc_b64 s[30:31], s[4:5]; " + use(0) + kLdsLoad + "s_setpc_b64 s[34:35]"),
                  planWaits),
            "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0) . . . . s_waitcnt lgkmcnt(0) .");
}

TEST(Waits, VgprsAreReleasedOnlyWhereItIsSafeAndHelps) {
  const auto ending = [](const std::string& code, uint16_t vgprs) {
    ir::MachineFunction fn = kernel(code + "s_endpgm");
    fn.resources.vgprs = vgprs;
    return added(fn, planWaits);
  };
  EXPECT_EQ(ending(kStore, 203), ". s_nop 0 s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) .");
  EXPECT_EQ(ending(kStore, 32), ". .");
  EXPECT_EQ(ending(kStore + "scratch_store_b32 v0, v1, _; ", 203), ". . .");
}

TEST(Fences, FollowTheMemoryModel) {
  const std::string busy = load(0) + kLdsLoad + kStore;
  const std::string all = ". . . s_waitcnt vmcnt(0) lgkmcnt(0) s_waitcnt_vscnt null, 0x0";
  EXPECT_EQ(waits(busy + "fence agent release global lds"), all);
  EXPECT_EQ(waits(busy + "fence agent acquire global lds"), all + " buffer_gl1_inv buffer_gl0_inv");
  EXPECT_EQ(waits(busy + "fence workgroup acquire global lds"), all + " buffer_gl0_inv");
  EXPECT_EQ(waits(busy + "fence workgroup acquire global lds", "+cumode"), all);
  EXPECT_EQ(waits(busy + "fence workgroup acquire release lds"), ". . . s_waitcnt lgkmcnt(0)");
  EXPECT_EQ(waits(busy + "fence wave acquire release global lds"), ". . .");
}

TEST(Fences, WaitOnlyForWhatIsInFlight) {
  EXPECT_EQ(waits("global_atomic_add_u32 v[0:1], v2, _; fence workgroup acquire global lds"),
            ". s_waitcnt_vscnt null, 0x0 buffer_gl0_inv");
  EXPECT_EQ(added(function("fence agent release global"), planWaits),
            "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0) s_waitcnt_vscnt null, 0x0");
}

const std::string kTrans = "v_rcp_f32 v0, v1; ";
const std::string kAwaitValu = "s_waitcnt_depctr depctr_va_vdst(0)";

TEST(Hazards, ATranscendentalResultIsYoungForFiveInstructions) {
  EXPECT_EQ(cures(kTrans + repeated(use(1), 5) + use(0) + use(0)), ". . . . . . " + kAwaitValu + " . .");
  EXPECT_EQ(cures(kTrans + repeated(use(1), 6) + use(0)), ". . . . . . . .");
  EXPECT_EQ(cures(kTrans + repeated("v_rcp_f32 v2, v1; ", 2) + use(0)), ". . . .");
  EXPECT_EQ(cures(kTrans + kStore + use(0)), ". . .");
}

TEST(Hazards, AreFollowedAroundLoopsAndCuredBeforeLeaving) {
  EXPECT_EQ(cures(use(0) + kTrans + "s_cbranch_execnz 0 : s_endpgm"), kAwaitValu + " . . . : .");
  EXPECT_EQ(cures(kTrans + "s_swappc_b64 s[30:31], s[4:5]"), ". " + kAwaitValu + " .");
}

TEST(Hazards, PartialForwardingNeedsSourcesFromBothSides) {
  const std::string writes = "v_mov_b32 v0, 0; s_mov_b64 exec, -1; v_mov_b32 v1, 0; ";
  EXPECT_EQ(cures(writes + "v_add_f32 v2, v0, v1", kWave64), ". . . " + kAwaitValu + " .");
  EXPECT_EQ(cures(writes + "v_add_f32 v2, v3, v1", kWave64), ". . . .");
  EXPECT_EQ(cures(writes + "v_add_f32 v2, v0, v1"), ". . . .");
}

TEST(Hazards, ARewrittenMaskIsAwaitedByItsReader) {
  const std::string read = "v_cndmask_b32 v0, v1, v2, s[0:1]; ";
  EXPECT_EQ(cures(read + "s_mov_b32 s0, 0; s_mov_b32 s1, 0; " + read + read, kWave64),
            ". . . s_waitcnt_depctr depctr_sa_sdst(0) . .");
  EXPECT_EQ(cures(read + "v_cmp_eq_u32 s[0:1], 0, v0; " + read, kWave64), ". . s_waitcnt_depctr depctr_va_sdst(0) .");
}

TEST(Hazards, ACureWithinAnAddressMovesItsAddends) {
  ir::MachineFunction fn = kernel("v_cndmask_b32 v0, v1, v2, s[0:1]; s_getpc_b64 s[0:1]; s_add_u32 s0, s0, 100; "
                                  "s_addc_u32 s1, s1, 108",
                                  kWave64);
  fn.blocks[0].insts[2].mods.symbolRef = mc::SymbolRef::Rel32Lo;
  fn.blocks[0].insts[3].mods.symbolRef = mc::SymbolRef::Rel32Hi;
  Prefixes prefixes(fn);
  planHazardCures(fn, prefixes);
  insertPrefixes(fn, prefixes);
  const std::vector<Inst>& insts = fn.blocks[0].insts;
  ASSERT_EQ(insts.size(), 5);
  EXPECT_EQ(insts[2].opcode, Opcode::s_waitcnt_depctr);
  EXPECT_EQ(insts[3].literal, 104);
  EXPECT_EQ(insts[4].literal, 112);
}

TEST(Hazards, FillersSeparateWhatMayNotBeAdjacent) {
  const std::string product = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]; ";
  EXPECT_EQ(cures(product + product), ". .");
  EXPECT_EQ(cures(product + "v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[0:7], v[24:31]"), ". v_nop .");
  EXPECT_EQ(cures("v_cmpx_eq_u32 exec_lo, 0, v0; v_permlane16_b32 v1, v2, s0, s1, v1"),
            ". " + kAwaitValu + " v_mov_b32_e32 v2, v2 .");
}

TEST(Hazards, AParameterLoadAwaitsEarlierReaders) {
  EXPECT_EQ(cures(kStore + "lds_param_load v202"), ". s_waitcnt_depctr depctr_vm_vsrc(0) .");
}

TEST(Clauses, HoldLikeAccessesWithNoWaitBetween) {
  EXPECT_EQ(
      added(kernel(load(0) + load(200) + load(2) + kStore + kStore + kLdsLoad + kLdsLoad), planWaits, planClauses),
      "s_clause 0x1 . . s_waitcnt vmcnt(0) . s_clause 0x1 . . . .");
}

TEST(Delays, NameTheWriterAndShareAnInstruction) {
  EXPECT_EQ(added(kernel("v_mov_b32 v0, 0; v_mov_b32 v1, 0; v_mov_b32 v2, v0; s_nop 0; " + use(2)), planDelays),
            ". . s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1) . . .");
  EXPECT_EQ(added(kernel(kTrans + "s_mov_b32 s0, 0; v_add_f32 v2, s0, v0"), planDelays),
            ". . s_delay_alu instid0(TRANS32_DEP_1) | instid1(SALU_CYCLE_1) .");
  EXPECT_EQ(added(kernel("v_mov_b32 v0, 0; " + repeated(use(1), 4) + use(0)), planDelays), ". . . . . .");
}

} // namespace
} // namespace swell::test
