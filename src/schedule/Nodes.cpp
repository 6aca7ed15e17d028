#include "schedule/Nodes.h"

#include "analysis/Aliasing.h"
#include "analysis/ScheduleBarriers.h"

namespace swell::sched {

using namespace ir;

bool blocksEverything(const Inst& inst) {
  using enum Op;
  const Op op = inst.op;
  if (!inst.isMachine())
    return op == Phi || op == Inputs || op == Call || stopsArithmetic(inst);
  const bool writesExec = inst.info().has(trait::WritesExec) ||
                          (inst.numResults != 0 && inst.result().isRegister() && inst.result().reg == reg::kExec);
  const bool setsMode = op == s_setreg_b32 || op == s_setreg_imm32_b32 || op == s_denorm_mode || op == s_round_mode;
  // Even a load from constant memory may fault if the wave was to stop before it.
  const bool mayStop = op == s_trap || op == s_endpgm;
  return writesExec || setsMode || mayStop || op == s_setprio;
}

std::vector<Node> nodesOf(std::span<Inst* const> insts) {
  std::vector<Node> nodes;
  nodes.reserve(insts.size());
  for (Inst* const& inst : insts) {
    Node& node = inst->has(flag::Glued) ? nodes.back() : nodes.emplace_back(Node{{&inst, size_t{0}}});
    node.insts = {node.insts.data(), node.insts.size() + 1};
    const uint8_t effects = inst->effects();
    if ((effects & effect::Pure) != 0)
      continue;
    if ((effects & effect::SideEffects) != 0)
      node.clobbers = region::All;
    else if ((effects & effect::Stores) != 0)
      node.clobbers |= regionsOf(inst->access.space);
    else if ((effects & effect::Loads) != 0 && !inst->access.invariant)
      node.loadsFrom |= regionsOf(inst->access.space);
    node.isBarrier |= (effects & effect::Terminator) != 0 || blocksEverything(*inst);
    node.keepsOrder |= node.isBarrier || node.clobbers != 0;
  }
  return nodes;
}

} // namespace swell::sched
