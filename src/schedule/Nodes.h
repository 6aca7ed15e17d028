// The units that the scheduler moves, and what holds them in place.
#pragma once

#include "ir/Inst.h"

#include <vector>

namespace swell::sched {

/// Nothing crosses these. All other side effects hold back only memory accesses and each other.
bool blocksEverything(const ir::Inst& inst);

/// Whether its results come from beyond the compute unit.
inline bool isSlow(Unit unit) { return unit == Unit::Vmem || unit == Unit::Flat; }
inline bool isSlowLoad(const ir::Inst& inst) { return inst.isMachine() && isSlow(inst.info().unit); }

/// An instruction and those glued to it.
struct Node {
  std::span<ir::Inst* const> insts;
  uint8_t loadsFrom = 0;   ///< the regions of memory that it reads, unless they are invariant
  uint8_t clobbers = 0;    ///< those from which no load may move across it
  bool keepsOrder = false; ///< with all others that do
  bool isBarrier = false;  ///< nothing crosses it

  template <class Visit>
  void forEachUse(Visit visit) const {
    for (const ir::Inst* inst : insts)
      if (inst->op != ir::Op::Phi)
        for (const ir::Value& operand : inst->operands())
          if (operand.isTemp())
            visit(operand);
  }
  template <class Visit>
  void forEachResult(Visit visit) const {
    for (const ir::Inst* inst : insts)
      for (const ir::Value& result : inst->results())
        if (result.isTemp())
          visit(result);
  }
};

std::vector<Node> nodesOf(std::span<ir::Inst* const> insts);

} // namespace swell::sched
