#include "check/Waits.h"
#include "MachineCode.h"
#include "mc/Immediates.h"

#include <gtest/gtest.h>

namespace swell::test {
namespace {

using enum Opcode;

std::string broken(const ir::MachineFunction& function) { return ruleIn(complaint(checkWaits, function)); }
std::string broken(const Blocks& blocks) { return broken(kernelOf(blocks)); }
std::string inLine(const std::vector<Inst>& insts) { return broken(Blocks{insts}); }

Inst vm(unsigned count) { return control(s_waitcnt, mc::waitcnt::kVm.with(mc::waitcnt::kNoWait, count)); }
Inst lgkm(unsigned count) { return control(s_waitcnt, mc::waitcnt::kLgkm.with(mc::waitcnt::kNoWait, count)); }
Inst expcnt(unsigned count) { return control(s_waitcnt, mc::waitcnt::kExp.with(mc::waitcnt::kNoWait, count)); }
Inst ldsLoad(unsigned to) { return Inst::make(ds_load_b32, {v(to)}, {v(100), {}, {}}); }
Inst scalarLoad(Operand to) { return Inst::make(s_load_b32, {to}, {s(100, 2), {}}); }
Inst store() { return Inst::make(global_store_b32, {}, {v(100, 2), v(102), {}}); }
Inst exportTo(int target, unsigned from) { return Inst::make(Opcode::exp, {}, {v(from), {}, {}, {}}, {.imm = target}); }

const std::string kRead = "read-before-wait", kWrite = "write-before-wait";

TEST(Waits, TheMessageNamesThePlaceAndTheCure) {
  EXPECT_EQ(complaint(checkWaits, kernelOf({{load(0)}, {load(1), copy(2, 0)}})),
            "internal error: block 1, instruction 1 (v_mov_b32_e64 v2, v0) breaks the rule read-before-wait: "
            "a vector load may be in flight; it needs vmcnt(1)");
}

TEST(Waits, LoadsEndInOrder) {
  EXPECT_EQ(inLine({load(0), load(1), vm(1), copy(2, 0)}), "");
  EXPECT_EQ(inLine({load(0), load(1), vm(1), copy(2, 1)}), kRead);
  EXPECT_EQ(inLine({load(0), load(1), vm(2), copy(2, 0)}), kRead);
  EXPECT_EQ(inLine({load(0), lgkm(0), copy(0, 2)}), kWrite);
  EXPECT_EQ(inLine({load(0), store(), vm(1), copy(2, 0)}), kRead);
}

TEST(Waits, ScalarLoadsEndInAnyOrder) {
  const Inst use = Inst::make(s_mov_b32, {s(2)}, {s(0)});
  EXPECT_EQ(inLine({scalarLoad(s(0)), scalarLoad(s(1)), lgkm(0), use}), "");
  EXPECT_EQ(inLine({scalarLoad(s(0)), scalarLoad(s(1)), lgkm(1), use}), kRead);
  EXPECT_EQ(inLine({scalarLoad(s(0)), scalarLoad(s(0))}), kWrite);
  EXPECT_EQ(inLine({ldsLoad(0), scalarLoad(s(0)), lgkm(1), copy(1, 0)}), kRead);
  EXPECT_EQ(inLine({ldsLoad(0), scalarLoad(s(0)), ldsLoad(2), lgkm(1), copy(1, 0)}), "");
}

TEST(Waits, ImpliedOperandsCount) {
  EXPECT_EQ(inLine({scalarLoad(Operand::of(reg::kVcc)), control(s_cbranch_vccz, 0)}), kRead);
}

TEST(Waits, FlatLoadsNeedBothCounters) {
  const Inst flat = Inst::make(flat_load_b32, {v(0)}, {v(100, 2), {}, {}});
  EXPECT_EQ(inLine({flat, vm(0), copy(1, 0)}), kRead);
  EXPECT_EQ(inLine({flat, lgkm(0), copy(1, 0)}), kRead);
  EXPECT_EQ(inLine({flat, vm(0), lgkm(0), copy(1, 0)}), "");
}

TEST(Waits, OnlyLoadsOfOneKindMayShareARegister) {
  const Inst sample = Inst::make(image_sample, {v(0)}, {{}, s(0, 8), s(8, 4), v(100)}, {.dmask = 1});
  EXPECT_EQ(inLine({load(0), load(0)}), "");
  EXPECT_EQ(inLine({load(0), load(0), vm(1), copy(1, 0)}), kRead);
  EXPECT_EQ(inLine({load(0), Inst::make(global_load_d16_hi_b16, {v(0)}, {v(100, 2), v(0), {}})}), "");
  EXPECT_EQ(inLine({load(0), sample}), kWrite);
  EXPECT_EQ(inLine({load(0), ldsLoad(0)}), kWrite);
}

TEST(Waits, ExportsReadLate) {
  EXPECT_EQ(inLine({exportTo(0, 0), copy(1, 0)}), "");
  EXPECT_EQ(inLine({exportTo(0, 0), copy(0, 1)}), kWrite);
  EXPECT_EQ(inLine({exportTo(0, 0), Inst::make(s_mov_b32, {Operand::of(reg::kExec)}, {s(0)})}), kWrite);
  EXPECT_EQ(inLine({exportTo(0, 0), exportTo(1, 1), expcnt(1), copy(0, 1)}), "");
  EXPECT_EQ(inLine({exportTo(0, 0), exportTo(12, 1), expcnt(1), copy(0, 1)}), kWrite);
  EXPECT_EQ(inLine({Inst::make(ds_store_b32, {}, {v(1), v(0), {}}, {.gds = 1}), copy(0, 1)}), kWrite);
}

TEST(Waits, InterpolationWaitsByItself) {
  const auto interpolate = [](unsigned wait) {
    return Inst::make(v_interp_p2_f32, {v(3)}, {v(0), v(1), v(2)}, {.wait = wait});
  };
  const Inst parameter = Inst::make(lds_param_load, {v(0)}, {});
  EXPECT_EQ(inLine({parameter, interpolate(0)}), "");
  EXPECT_EQ(inLine({parameter, interpolate(1)}), kRead);
}

TEST(Waits, AJoinTakesTheWorsePath) {
  EXPECT_EQ(broken({{load(0), control(s_cbranch_scc0, 2)}, {load(1)}, {vm(1), copy(2, 0)}}), kRead);
  EXPECT_EQ(broken({{load(0), control(s_cbranch_scc0, 2)}, {load(1)}, {vm(0), copy(2, 0)}}), "");
  EXPECT_EQ(broken({{load(0), control(s_branch, 2)}, {copy(2, 0)}, {control(s_endpgm)}}), "");
}

TEST(Waits, BackEdgesCarryLoads) {
  EXPECT_EQ(broken({{}, {copy(1, 0)}, {load(0), control(s_cbranch_scc0, 1)}, {}}), kRead);
  EXPECT_EQ(broken({{}, {vm(0), copy(1, 0)}, {load(0), control(s_cbranch_scc0, 1)}, {}}), "");
}

TEST(Waits, FunctionsDrainOnEntryAndReturn) {
  const Inst drain = control(s_waitcnt, 0);
  EXPECT_EQ(broken(functionOf({{drain, copy(1, 0), store(), ret()}})), "");
  EXPECT_EQ(broken(functionOf({{lgkm(0), copy(1, 0)}})), kRead);
  EXPECT_EQ(broken(functionOf({{drain, load(0), ret()}})), "drain-before-return");
  EXPECT_EQ(inLine({load(0), call(), copy(1, 0)}), "");
  EXPECT_EQ(inLine({scalarLoad(s(28)), call()}), kRead);
}

TEST(Waits, ABarrierNeedsDrainingOnlyWithoutBackOff) {
  ir::MachineFunction function = kernelOf({{store(), control(s_barrier)}});
  EXPECT_EQ(broken(function), "");
  function.target.features = function.target.features.without({Feature::BackOffBarrier});
  EXPECT_EQ(broken(function), "drain-before-barrier");
}

TEST(Waits, ScratchStoresOutliveDeallocation) {
  const Inst dealloc = control(s_sendmsg, mc::message::kDeallocVgprs);
  const Inst spill = Inst::make(scratch_store_b32, {}, {{}, v(0), {}});
  EXPECT_EQ(inLine({store(), dealloc}), "");
  EXPECT_EQ(inLine({spill, control(s_waitcnt_vscnt, 0), dealloc}), "");
  EXPECT_EQ(inLine({spill, dealloc}), "dealloc-after-scratch-store");
  EXPECT_EQ(inLine({call(), dealloc}), "dealloc-after-scratch-store");
}

TEST(Waits, BranchesMustEndBlocksAndLeadToOne) {
  EXPECT_EQ(inLine({control(s_branch, 1)}), "branch");
  EXPECT_EQ(inLine({control(s_cbranch_scc0, 0), copy(0, 1)}), "branch");
}

} // namespace
} // namespace swell::test
