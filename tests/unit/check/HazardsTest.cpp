#include "check/Hazards.h"
#include "MachineCode.h"
#include "mc/Immediates.h"

#include <gtest/gtest.h>

namespace swell::test {
namespace {

using enum Opcode;
namespace depctr = mc::depctr;

std::string broken(const Blocks& blocks, std::string_view attributes = {}) {
  return ruleIn(complaint(checkHazards, kernelOf(blocks, attributes)));
}
std::string wave32(const std::vector<Inst>& insts) { return broken({insts}); }
std::string wave64(const std::vector<Inst>& insts) { return broken({insts}, "+wavefrontsize64"); }

Inst drain(const mc::ImmediateField& counter) { return control(s_waitcnt_depctr, counter.with(depctr::kNoWait, 0)); }
Inst rcp(unsigned to) { return Inst::make(v_rcp_f32, {v(to)}, {v(99)}); }
Inst add(unsigned to, unsigned a, unsigned b) { return Inst::make(v_add_f32, {v(to)}, {v(a), v(b)}); }
Inst in(mc::Encoding encoding, Inst inst) {
  inst.encoding = encoding;
  return inst;
}
Inst dualX(const Inst& inst) { return in(mc::Encoding::DualX, inst); }
Inst dualY(const Inst& inst) { return in(mc::Encoding::DualY, inst); }

class Hazards : public testing::Test {
protected:
  const Inst other = copy(90, 91);
};

TEST_F(Hazards, TranscendentalResultsNeedTime) {
  const Inst use = copy(1, 0);
  EXPECT_EQ(wave32({rcp(0), other, other, other, other, other, use}), "valu-trans-use");
  EXPECT_EQ(wave32({rcp(0), other, other, other, other, other, other, use}), "");
  EXPECT_EQ(wave32({rcp(0), rcp(2), use}), "valu-trans-use");
  EXPECT_EQ(wave32({rcp(0), rcp(2), rcp(3), use}), "");
  EXPECT_EQ(wave32({rcp(0), drain(depctr::kVaVdst), use}), "");
  EXPECT_EQ(wave32({rcp(0), drain(depctr::kSaSdst), use}), "valu-trans-use");
  EXPECT_EQ(wave32({rcp(0), load(5), use}), "");
  EXPECT_EQ(wave32({rcp(0), ret()}), "valu-trans-use");
}

TEST_F(Hazards, APairCountsOnceAndBothHalvesRead) {
  const Inst x = dualX(copy(90, 92)), y = dualY(copy(91, 93));
  EXPECT_EQ(wave32({rcp(0), x, y, x, y, x, y, copy(1, 0)}), "valu-trans-use");
  EXPECT_EQ(wave32({rcp(93), x, y}), "valu-trans-use");
}

TEST_F(Hazards, HalvesOfARegisterAreApart) {
  const Inst low = Inst::make(v_exp_f16, {v(0)}, {v(1)});
  EXPECT_EQ(wave32({low, Inst::make(v_mov_b16, {v(2)}, {v(0)}, {.opSel = 1})}), "");
  EXPECT_EQ(wave32({low, Inst::make(v_mov_b16, {v(2)}, {v(0)})}), "valu-trans-use");
  EXPECT_EQ(wave32({low, copy(2, 0)}), "valu-trans-use");
}

TEST_F(Hazards, SearchesFollowBranchesAndBackEdges) {
  const Inst wait = drain(depctr::kVaVdst);
  EXPECT_EQ(broken({{rcp(0), control(s_cbranch_scc0, 2)}, {wait}, {copy(1, 0)}}), "valu-trans-use");
  EXPECT_EQ(broken({{rcp(0)}, {wait}, {copy(1, 0)}}), "");
  EXPECT_EQ(broken({{}, {copy(1, 0), rcp(0), control(s_cbranch_scc0, 1)}, {}}), "valu-trans-use");
  EXPECT_EQ(broken({{control(s_cbranch_scc0, 0)}, {copy(1, 0)}}), "");
}

TEST_F(Hazards, RulesFollowFeatures) {
  ir::MachineFunction function = kernelOf({{rcp(0), copy(1, 0)}});
  function.target.features = function.target.features.without({Feature::ValuTransUseHazard});
  EXPECT_EQ(complaint(checkHazards, function), "");
}

TEST_F(Hazards, PartialForwarding) {
  const std::string rule = "valu-partial-forwarding";
  const Inst a = copy(0, 9), b = copy(1, 9), use = add(2, 0, 1);
  const Inst exec = Inst::make(s_mov_b64, {Operand::of(reg::kExec, 2)}, {s(0, 2)});
  EXPECT_EQ(wave64({a, other, exec, other, b, other, other, other, other, use}), rule);
  EXPECT_EQ(wave64({a, other, other, exec, other, b, use}), "");
  EXPECT_EQ(wave64({a, exec, b, other, other, other, other, other, use}), "");
  EXPECT_EQ(wave64({exec, a, b, use}), "");
  EXPECT_EQ(wave64({a, b, exec, use}), "");
  EXPECT_EQ(wave64({a, exec, b, drain(depctr::kVaVdst), use}), "");
  EXPECT_EQ(wave32({a, exec, b, use}), "");
}

TEST_F(Hazards, MaskWrites) {
  const std::string rule = "valu-mask-write";
  const auto select = [](Operand mask) { return Inst::make(v_cndmask_b32, {v(0)}, {v(1), v(2), mask}); };
  const auto compare = [](Operand mask) { return Inst::make(v_cmp_eq_u32, {mask}, {v(1), v(2)}); };
  const Operand mask = s(0, 2), vcc = Operand::of(reg::kVcc, 2);
  const Inst write = Inst::make(s_mov_b32, {s(1)}, {s(5)}), read = Inst::make(s_mov_b32, {s(6)}, {s(1)});
  EXPECT_EQ(wave64({select(mask), write, read}), rule);
  EXPECT_EQ(wave64({select(mask), write, drain(depctr::kSaSdst), read, write, read}), "");
  EXPECT_EQ(wave64({select(mask), write, call()}), rule);
  EXPECT_EQ(wave64({write, read}), "");
  EXPECT_EQ(wave32({select(s(1)), write, read}), "");
  EXPECT_EQ(wave64({select(mask), compare(mask), drain(depctr::kVaVcc), select(mask)}), rule);
  EXPECT_EQ(wave64({select(mask), compare(mask), drain(depctr::kVaSdst), select(mask)}), "");
  EXPECT_EQ(wave64({select(vcc), compare(vcc), drain(depctr::kVaSdst), select(vcc)}), rule);
  EXPECT_EQ(wave64({select(vcc), compare(vcc), drain(depctr::kVaVcc), select(vcc)}), "");
  EXPECT_EQ(broken({{}, {write, select(mask), control(s_cbranch_scc0, 1)}, {}}, "+wavefrontsize64"), rule);
}

TEST_F(Hazards, PermlaneAfterVcmpx) {
  const Inst compare = Inst::make(v_cmpx_eq_u32, {Operand::of(reg::kExec)}, {v(0), v(1)});
  const Inst permute = Inst::make(v_permlanex16_b32, {v(2)}, {v(3), s(0), s(1), v(2)});
  EXPECT_EQ(wave32({compare, control(v_nop), permute}), "vcmpx-permlane");
  EXPECT_EQ(wave32({compare, other, permute}), "");
}

TEST_F(Hazards, Matrices) {
  const auto wmma = [](unsigned d, unsigned a, unsigned c) {
    return Inst::make(v_wmma_f16_16x16x16_f16, {v(d, 8)}, {v(a, 8), v(40, 8), v(c, 8)});
  };
  EXPECT_EQ(wave32({wmma(0, 8, 0), wmma(16, 0, 16)}), "wmma-after-wmma");
  EXPECT_EQ(wave32({wmma(0, 8, 0), control(v_nop), wmma(16, 0, 16)}), "");
  EXPECT_EQ(wave32({wmma(0, 8, 0), wmma(0, 8, 0)}), "");
  EXPECT_EQ(wave32({wmma(0, 0, 16)}), "early-clobber");
  EXPECT_EQ(wave32({wmma(0, 16, 4)}), "early-clobber");
}

TEST_F(Hazards, ParameterLoads) {
  const auto parameter = [](unsigned wait) { return Inst::make(lds_param_load, {v(0)}, {}, {.wait = wait}); };
  EXPECT_EQ(wave32({copy(1, 0), other, parameter(1)}), "");
  EXPECT_EQ(wave32({copy(1, 0), other, parameter(2)}), "lds-direct-valu");
  EXPECT_EQ(wave32({copy(1, 0), rcp(5), parameter(1)}), "lds-direct-valu");
  EXPECT_EQ(wave32({load(0), parameter(0)}), "lds-direct-vmem");
  EXPECT_EQ(wave32({load(0), drain(depctr::kVmVsrc), parameter(0)}), "");
}

TEST_F(Hazards, WideMultiplyAdd) {
  const auto mad = [](unsigned to) { return Inst::make(v_mad_u64_u32, {v(to, 2), s(0)}, {v(1), s(2), v(4, 2)}); };
  EXPECT_EQ(wave32({mad(0)}), "mad-intra-forward");
  EXPECT_EQ(wave32({mad(4)}), "mad-intra-forward");
  EXPECT_EQ(wave32({mad(2)}), "");
}

TEST_F(Hazards, TheSecondHalfOfAWideWave) {
  EXPECT_EQ(wave64({Inst::make(v_cmp_eq_u32, {s(0, 2)}, {s(0), v(0)})}), "wave64-sgpr-overwrite");
  EXPECT_EQ(wave64({Inst::make(v_cmp_eq_u32, {s(0, 2)}, {s(1), v(0)})}), "");
  EXPECT_EQ(wave64({Inst::make(v_add_co_ci_u32, {v(0), s(0, 2)}, {v(1), v(2), s(0, 2)})}), "");
}

TEST_F(Hazards, Pairs) {
  EXPECT_EQ(wave32({dualX(add(0, 4, 5)), dualY(add(1, 7, 6))}), "");
  EXPECT_EQ(wave64({dualX(add(0, 4, 5)), dualY(add(1, 7, 6))}), "vopd-operands");
  EXPECT_EQ(wave32({dualX(add(0, 4, 5)), dualY(add(2, 7, 6))}), "vopd-operands");
  EXPECT_EQ(wave32({dualX(add(0, 4, 5)), dualY(add(1, 8, 6))}), "vopd-operands");
  EXPECT_EQ(wave32({dualX(add(0, 4, 5)), add(1, 7, 6)}), "vopd-operands");
  EXPECT_EQ(wave32({dualY(add(1, 7, 6))}), "vopd-operands");
  EXPECT_EQ(wave32({dualX(add(0, 4, 5)), dualY(add(1, 6, 6))}), "vopd-source-parity");
  EXPECT_EQ(wave32({dualX(add(0, 4, 5)), dualY(add(1, 7, 7))}), "vopd-source-parity");
}

TEST_F(Hazards, Clauses) {
  const Inst two = control(s_clause, 1), three = control(s_clause, 2);
  EXPECT_EQ(wave32({two, load(0), Inst::make(scratch_load_b32, {v(1)}, {{}, {}, {}})}), "");
  EXPECT_EQ(wave32({three, load(0), control(s_nop), load(1)}), "");
  EXPECT_EQ(wave32({three, load(0), load(1)}), "clause");
  EXPECT_EQ(wave32({control(s_clause, 0), load(0)}), "clause");
  EXPECT_EQ(wave32({three, load(0), control(s_waitcnt), load(1)}), "clause");
  EXPECT_EQ(wave32({three, control(s_delay_alu, 1), load(0), load(1)}), "clause");
  EXPECT_EQ(wave32({two, load(0), Inst::make(global_store_b32, {}, {v(2, 2), v(1), {}})}), "clause");
}

TEST_F(Hazards, Deallocation) {
  const Inst dealloc = control(s_sendmsg, mc::message::kDeallocVgprs);
  EXPECT_EQ(wave32({control(s_nop), dealloc, control(s_endpgm)}), "");
  EXPECT_EQ(wave32({dealloc, control(s_endpgm)}), "dealloc");
  EXPECT_EQ(wave32({control(s_nop), dealloc, other, control(s_endpgm)}), "dealloc");
}

} // namespace
} // namespace swell::test
