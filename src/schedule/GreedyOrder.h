// An order that needs few registers, for code whose operands are shared, as the tiles of a matrix product are.
//
// A list scheduler that works upward. Of the instructions whose users are all placed it takes the one that makes the
// fewest registers live, and of equals the one that came last.
#pragma once

#include "schedule/Nodes.h"
#include "schedule/Pressure.h"

namespace swell::sched {

class GreedyOrder {
public:
  GreedyOrder(const ir::Function& fn, const PressureMeter& meter) : meter_(meter), values_(fn.values.size()) {}

  std::vector<ir::Inst*> order(ir::BlockId block, std::span<ir::Inst* const> insts);

private:
  /// An entry of a linked list of nodes.
  struct Link {
    uint32_t node, next;
  };
  struct NodeState {
    uint32_t preds = ir::kNone;
    uint32_t succsLeft = 0;
    int cost = 0; ///< what placing it would add to the pressure
    bool placed = false;
  };
  struct ValueState {
    uint32_t node = ir::kNone; ///< that defines it, if in this block
    uint32_t users = ir::kNone;
    bool live = false;
  };

  void push(uint32_t& list, uint32_t node);
  void require(uint32_t before, uint32_t after);
  void linkValues(uint32_t index);
  void linkEffects();
  int costOf(ir::Value value) const;
  void offer(uint32_t index);
  void place(uint32_t index);

  const PressureMeter& meter_;
  std::vector<ValueState> values_;
  std::vector<Node> nodes_;
  std::vector<NodeState> states_;
  std::vector<Link> links_;
  std::vector<std::pair<int, uint32_t>> ready_; ///< a heap of minus the cost, and the node; with outdated entries
  std::vector<ir::Inst*> order_;
};

} // namespace swell::sched
