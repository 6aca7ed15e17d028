#include "flow/SkipCosts.h"

#include "target/Costs.h"

#include <numeric>

namespace swell::flow {

using namespace ir;

/// A terminator stands for the change to EXEC that it becomes.
unsigned SkipCosts::costOf(const Target& target, const Inst& inst) {
  if (inst.op == Op::Phi)
    return 0;
  const bool isSlow = inst.isMachine() && inst.info().unit > Unit::Trans;
  if (isSlow || inst.hasEffect(effect::Loads | effect::Stores | effect::SideEffects))
    return kBranch + 1;
  return inst.isMachine() ? issueCostOf(target, toOpcode(inst.op)).issue : 1;
}

SkipCosts::SkipCosts(const Function& fn) : before_(fn.blocks.size() + 1) {
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    const Block& block = fn.blocks[id];
    for (const Inst* inst : block.insts)
      if ((before_[id + 1] += costOf(fn.target, *inst)) > kBranch)
        break;
    // What a phi takes from before its predecessor is likely to be copied there.
    for (const Inst* phi : block.phis())
      for (unsigned i = 0; i < phi->numOperands; ++i)
        if (const Inst* def = fn.defOf(phi->operand(i)); def != nullptr && def->block != block.preds[i])
          before_[block.preds[i] + 1] += fn.blocks[block.preds[i]].succs.size() == 1 ? 1 : 0;
  }
  std::partial_sum(before_.begin(), before_.end(), before_.begin());
}

} // namespace swell::flow
