// An order that needs few registers, for code that holds on to values which it could already have combined.
//
// Arithmetic that frees as many registers as it takes moves up, as far as it still frees them. That never raises the
// pressure anywhere. What reads a slow load of the same block stays, since it would wait.
#pragma once

#include "schedule/Nodes.h"
#include "schedule/Pressure.h"

namespace swell::sched {

class EagerOrder {
public:
  EagerOrder(const ir::Function& fn, const PressureMeter& meter) : meter_(meter), values_(fn.values.size()) {}

  std::vector<ir::Inst*> order(ir::BlockId block, std::span<ir::Inst* const> insts);

private:
  /// A node's *anchor* is the index of the last node before it that stays, or its own.
  struct ValueState {
    uint32_t usesLeft = 0;
    uint32_t defined = 0, lastUsed = 0; ///< anchors
    bool isSlow = false;
  };

  uint32_t anchorOf(const Node& node, uint32_t index, uint32_t barrier);

  const PressureMeter& meter_;
  std::vector<ValueState> values_;
};

} // namespace swell::sched
