#include "select/Uses.h"

namespace swell::isel {

using namespace ir;

/// Marks from the instructions that have effects, so a cycle of phis that nothing else reads is dead.
Uses::Uses(const Function& fn) : fn_(fn), states_(fn.values.size()) {
  for (const Block& block : fn.blocks) {
    for (uint32_t position = 0; const Inst* inst : block.insts) {
      for (const Value& result : inst->results())
        if (result.isTemp())
          states_[result.id()].position = position;
      ++position;
      if (inst->isRemovable())
        continue;
      for (countOperands(*inst); !work_.empty();) {
        const Inst& live = *work_.back();
        work_.pop_back();
        countOperands(live);
      }
    }
  }
}

void Uses::countOperands(const Inst& inst) {
  const bool isSum = inst.op == Op::Add || inst.op == Op::Or || inst.op == Op::FAdd || inst.op == Op::FNeg;
  for (const Value& operand : inst.operands()) {
    if (!operand.isTemp())
      continue;
    State& state = states_[operand.id()];
    if (state.count == 0 && isDead(*fn_.defOf(operand)))
      work_.push_back(fn_.defOf(operand));
    ++state.count;
    state.hasOtherUser |= !isSum;
  }
}

void Uses::releaseDefinition(const Inst& def) {
  if (isDead(def))
    work_.push_back(&def);
  while (!work_.empty()) {
    const Inst& dead = *work_.back();
    work_.pop_back();
    for (unsigned i = 0; i < dead.numOperands; ++i) {
      const Value operand = dead.operand(i);
      // What a back edge brings may have been selected already, and so must keep its own operands.
      if (!operand.isTemp() || (dead.op == Op::Phi && fn_.blocks[dead.block].preds[i] >= dead.block))
        continue;
      if (--states_[operand.id()].count == 0 && isDead(*fn_.defOf(operand)))
        work_.push_back(fn_.defOf(operand));
    }
  }
}

} // namespace swell::isel
