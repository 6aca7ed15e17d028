// An order that needs few registers, for code whose operands are shared, as the tiles of a matrix product are.
//
// A list scheduler that works upward. Of the instructions whose users are all placed it takes the one that makes the
// fewest registers live, and of equals the one that came last.
#pragma once

#include "schedule/Dependences.h"
#include "schedule/Pressure.h"

namespace swell::sched {

class GreedyOrder {
public:
  GreedyOrder(const ir::Function& fn, const PressureMeter& meter)
      : meter_(meter), dependences_(fn), values_(fn.values.size()) {}

  std::vector<ir::Inst*> order(ir::BlockId block, std::span<ir::Inst* const> insts);

private:
  struct NodeState {
    uint32_t succsLeft = 0;
    int cost = 0; ///< what placing it would add to the pressure
    bool placed = false;
  };
  struct ValueState {
    NodeLists::Head users = NodeLists::kEmpty;
    bool live = false;
  };

  void prepare(uint32_t index);
  int costOf(ir::Value value) const;
  void offer(uint32_t index);
  void place(uint32_t index);

  const PressureMeter& meter_;
  Dependences dependences_;
  std::vector<ValueState> values_;
  std::vector<Node> nodes_;
  std::vector<NodeState> states_;
  NodeLists users_;
  std::vector<std::pair<int, uint32_t>> ready_; ///< a heap of minus the cost, and the node; with outdated entries
  std::vector<ir::Inst*> order_;
};

} // namespace swell::sched
