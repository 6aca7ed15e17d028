// Waits, fences and hazard cures on the processors other than gfx11.
#include "../check/Assembly.h"
#include "../check/Cases.h"
#include "Listing.h"
#include "check/Hazards.h"
#include "check/Waits.h"
#include "finalize/Finalize.h"
#include "finalize/Passes.h"
#include "ir/Memory.h"
#include "mc/MemoryMarks.h"

#include <gtest/gtest.h>

#include <random>

namespace swell::test {
namespace {

using namespace finalizer;
using ir::Scope;

void addPrefixes(ir::MachineFunction& fn) {
  Prefixes prefixes(fn);
  for (const auto plan : {planWaits, planHazardCures, planOvertakingCures, planWaitStates, planReplayBreaks})
    plan(fn, prefixes);
  insertPrefixes(fn, prefixes);
}

TEST(Generations, WaitStatesAreTheFewestThatDo) {
  for (const StatesCase& row : kStatesCases)
    EXPECT_EQ(after(assemble(row.cpu, around(row, "")), addPrefixes),
              listing(assemble(row.cpu, around(row, nops(row.states)))));
}

TEST(Generations, CuresAreTheLeastThatDo) {
  for (const CureCase& row : kCureCases)
    EXPECT_EQ(after(assemble(row.cpu, around(row, "")), addPrefixes),
              listing(assemble(row.cpu, around(row, row.cure))));
}

TEST(Generations, FlatLoadsOfGlobalMemoryKeepTheirOrder) {
  const std::string loads = "flat_load_dword v4, v[0:1]; flat_load_dword v5, v[2:3];", use = "v_mov_b32 v6, v4";
  ir::MachineFunction fn = assemble("gfx803", loads + use);
  EXPECT_EQ(after(fn, addPrefixes), listing(assemble("gfx803", loads + "s_waitcnt vmcnt(0) lgkmcnt(0);" + use)));
  mc::markAsOnlyGlobal(fn.blocks[0].insts[0]);
  mc::markAsOnlyGlobal(fn.blocks[0].insts[1]);
  EXPECT_EQ(after(fn, addPrefixes), listing(assemble("gfx803", loads + "s_waitcnt vmcnt(1);" + use)));
}

TEST(Generations, AScalarReadAwaitsOthersOnlyIfExposedOnEveryPath) {
  ir::MachineFunction fn =
      assemble("gfx1200", "v_mov_b32 v0, s8 | v_cmp_eq_u32 s4, 0, v0; v_cmp_eq_u32 s8, 1, v0;"
                          "s_mov_b32 s0, s4; v_mov_b32 v1, s8; v_mov_b32 v2, s4; s_cbranch_scc0 1");
  addPrefixes(fn);
  EXPECT_NO_THROW(checkHazards(fn)) << listing(fn);
}

TEST(Generations, UsefulWorkFillsWaitStates) {
  EXPECT_EQ(after(assemble("gfx942", "v_cmp_eq_u32 vcc, 0, v0; v_cndmask_b32 v1, v2, v3, vcc; v_mov_b32 v4, 0;"
                                     "v_mov_b32 v5, 0"),
                  reorderAndPair, addPrefixes),
            listing(assemble("gfx942", "v_cmp_eq_u32 vcc, 0, v0; v_mov_b32 v4, 0; v_mov_b32 v5, 0;"
                                       "v_cndmask_b32 v1, v2, v3, vcc")));
}

TEST(Generations, WhatFeedsAnMfmaGoesFirst) {
  const std::string feed = "v_mov_b32 v2, 1; v_mov_b32 v0, v2;", other = "v_mov_b32 v4, 0; v_mov_b32 v5, 0;";
  const std::string mfma = "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]";
  EXPECT_EQ(after(assemble("gfx942", other + feed + mfma), reorderAndPair, addPrefixes),
            listing(assemble("gfx942", feed + other + mfma)));
}

/// What an acquiring and releasing fence becomes after a store to memory and one to LDS.
std::string fenceOn(std::string_view cpu, Scope scope, std::string_view attributes = {}) {
  const std::string offset = cpu == "gfx1200" ? "null" : "0";
  ir::MachineFunction fn =
      assemble(cpu, "buffer_store_dword v0, off, s[0:3], " + offset + "; ds_write_b32 v0, v0", attributes);
  const ir::Fence fence{.scope = scope, .acquire = true, .release = true, .global = true, .lds = true};
  fn.blocks[0].insts.push_back(withImmediate(Opcode::fence, fence.pack()));
  addCacheControl(fn);
  addPrefixes(fn);
  fn.blocks[0].insts.erase(fn.blocks[0].insts.begin(), fn.blocks[0].insts.begin() + 2);
  return listing(fn);
}

TEST(Generations, FencesFollowEachMemoryModel) {
  const std::string all = "s_waitcnt vmcnt(0) lgkmcnt(0); ";
  EXPECT_EQ(fenceOn("gfx900", Scope::Workgroup), "s_waitcnt lgkmcnt(0)");
  EXPECT_EQ(fenceOn("gfx900", Scope::Agent), all + "buffer_wbinvl1");
  EXPECT_EQ(fenceOn("gfx90a", Scope::Agent), all + "buffer_wbinvl1");
  EXPECT_EQ(fenceOn("gfx90a", Scope::System), "buffer_wbl2; " + all + "buffer_invl2; buffer_wbinvl1");
  EXPECT_EQ(fenceOn("gfx942", Scope::Workgroup, "+tgsplit"), all + "buffer_inv sc0");
  EXPECT_EQ(fenceOn("gfx942", Scope::Agent), "buffer_wbl2 sc1; " + all + "buffer_inv sc1");
  EXPECT_EQ(fenceOn("gfx942", Scope::System), "buffer_wbl2 sc0 sc1; " + all + "buffer_inv sc0 sc1");
  EXPECT_EQ(fenceOn("gfx1200", Scope::Workgroup), "s_wait_storecnt_dscnt 0x0; global_inv scope:SCOPE_SE");
  EXPECT_EQ(fenceOn("gfx1200", Scope::System),
            "global_wb scope:SCOPE_SYS; s_wait_storecnt_dscnt 0x0; global_inv scope:SCOPE_SYS");
}

TEST(Generations, AShiftsAmountLeavesTheLastVgpr) {
  const auto expectCure = [](const char* code, const char* cured) {
    EXPECT_EQ(after(assemble("gfx90a", code), addWorkarounds), listing(assemble("gfx90a", cured)));
  };
  expectCure("v_lshlrev_b64 v[0:1], v63, v[2:3]", "v_mov_b32_e64 v0, v63; v_lshlrev_b64 v[0:1], v0, v[2:3]");
  expectCure("v_lshlrev_b64 v[0:1], v63, v[0:1]",
             "v_swap_b32 v2, v63; v_lshlrev_b64 v[0:1], v2, v[0:1]; v_swap_b32 v2, v63");
  expectCure("v_lshlrev_b64 v[62:63], v63, v[62:63]", "v_swap_b32 v0, v62; v_swap_b32 v1, v63; v_lshlrev_b64 v[0:1], "
                                                      "v1, v[0:1]; v_swap_b32 v0, v62; v_swap_b32 v1, v63");
}

/// The instructions of all cases that the processor has.
std::vector<Inst> vocabularyOf(const Target& target) {
  std::vector<Inst> insts;
  const auto learn = [&](llvm::StringRef code) {
    for (llvm::StringRef line : llvm::split(code, ';'))
      if (const mc::Parsed parsed = mc::parse(target, line); parsed.count == 1 && !isBranch(parsed.insts[0]))
        insts.push_back(parsed.insts[0]);
  };
  for (const StatesCase& row : kStatesCases)
    learn(around(row, ""));
  for (const CureCase& row : kCureCases)
    learn(around(row, ""));
  learn("s_swappc_b64 s[30:31], s[4:5]; v_lshlrev_b64 v[0:1], v63, v[0:1]");
  return insts;
}

ir::MachineFunction randomFunction(const Target& target, std::span<const Inst> vocabulary, std::mt19937& random) {
  ir::MachineFunction fn{.target = target, .resources = {.vgprs = 64}};
  fn.blocks.resize(1 + random() % 6);
  for (ir::MachineBlock& block : fn.blocks) {
    for (unsigned count = random() % 30; count != 0; --count)
      block.insts.push_back(vocabulary[random() % vocabulary.size()]);
    if (random() % 4 != 0)
      block.insts.push_back(withImmediate(Opcode::s_cbranch_scc0, random() % fn.blocks.size()));
  }
  if (random() % 2 == 0)
    fn.shader = ir::Shader{.stage = ir::ShaderStage::Ps};
  else
    fn.blocks.push_back({{Inst::make(Opcode::s_setpc_b64, {}, {Operand::of(reg::sgpr(30), 2)})}});
  return fn;
}

TEST(Generations, TheCheckersAcceptRandomCode) {
  for (const char* cpu : {"gfx600", "gfx700", "gfx801", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010",
                          "gfx1030", "gfx1150", "gfx1200"}) {
    const Target target = Target::parse(cpu);
    const std::vector<Inst> vocabulary = vocabularyOf(target);
    std::mt19937 random(1);
    for (unsigned round = 0; round < 500; ++round) {
      ir::MachineFunction fn = randomFunction(target, vocabulary, random);
      finalize(fn);
      try {
        checkWaits(fn);
        checkHazards(fn);
      } catch (const Error& error) {
        ADD_FAILURE() << cpu << ": " << error.what() << "\n" << listing(fn);
        break;
      }
    }
  }
}

} // namespace
} // namespace swell::test
