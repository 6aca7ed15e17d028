// An order that needs few registers, for code that was emitted breadth first: all addresses, then all loads, then all
// conversions.
//
// An instruction keeps its place only if it has side effects or frees as many registers as it takes. Any other waits
// until one that is placed needs it. So what consumes accumulators keeps the order that the front end chose, and what
// feeds it comes just in time.
#pragma once

#include "analysis/Aliasing.h"
#include "schedule/Nodes.h"
#include "schedule/Pressure.h"

namespace swell::sched {

class LazyOrder {
public:
  LazyOrder(const ir::Function& fn, const PressureMeter& meter) : meter_(meter), values_(fn.values.size()) {}

  std::vector<ir::Inst*> order(ir::BlockId block, std::span<ir::Inst* const> insts);

private:
  struct NodeState {
    uint32_t depth = 0; ///< the longest chain of waiting nodes that it needs
    bool placed = false;
  };
  struct ValueState {
    uint32_t node = ir::kNone; ///< that defines it, if in this block
    uint32_t usesLeft = 0;
  };

  void visit(uint32_t index);
  bool isWaiting(ir::Value value) const;
  bool freesEnough(const Node& node);
  void place(uint32_t root);
  void placeLoads(uint8_t regions);

  const PressureMeter& meter_;
  std::vector<ValueState> values_;
  std::vector<Node> nodes_;
  std::vector<NodeState> states_;
  std::array<std::vector<uint32_t>, region::kCount> waitingLoads_;
  uint32_t firstWaiting_ = 0;
  std::vector<uint32_t> stack_;
  std::vector<ir::Inst*> order_;
};

} // namespace swell::sched
