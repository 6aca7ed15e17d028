// Before gfx9, M0 bounds every access to LDS, and so must hold all ones wherever no instruction wants it otherwise.
// Source: AMDGPUUsage, "Kernel Prolog", "M0".
//
// Needs:      another use of M0 comes right after the write that it reads.
// Guarantees: M0 is set once, on entry, if nothing else in the function changes it; and otherwise once in each block
//             that accesses LDS and after each change.
// Cost:       two sweeps.
#include "finalize/Effects.h"
#include "finalize/Passes.h"
#include "mc/MemoryMarks.h"

#include <algorithm>

namespace swell::finalizer {
namespace {

bool changesM0(const Inst& inst) { return isCall(inst) || (inst.numDefs != 0 && inst.operands[0].code == reg::kM0); }

bool needsLimit(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  return mc::mayReachLds(inst) || (info.format == Format::Ds && info.has(trait::Loads | trait::Stores) &&
                                   !info.has(trait::ReadsM0) && !inst.mods.gds);
}

} // namespace

void setLdsLimit(ir::MachineFunction& fn) {
  if (!fn.target.has(Feature::LdsNeedsM0))
    return;
  const auto anywhere = [&](auto holds) {
    return std::ranges::any_of(fn.blocks, [&](const auto& block) { return std::ranges::any_of(block.insts, holds); });
  };
  if (!anywhere(needsLimit))
    return;
  const Inst set = Inst::make(Opcode::s_mov_b32, {Operand::of(reg::kM0)}, {Operand::of(inline_constant::kMinusOne)});
  if (!anywhere(changesM0)) {
    fn.blocks[0].insts.insert(fn.blocks[0].insts.begin(), set);
    return;
  }
  for (ir::MachineBlock& block : fn.blocks) {
    bool isSet = false;
    for (const Inst& inst : std::exchange(block.insts, {})) {
      if (needsLimit(inst) && !std::exchange(isSet, true))
        block.insts.push_back(set);
      isSet &= !changesM0(inst);
      block.insts.push_back(inst);
    }
  }
}

} // namespace swell::finalizer
