#include "schedule/GreedyOrder.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

std::vector<Inst*> GreedyOrder::order(BlockId block, std::span<Inst* const> insts) {
  nodes_ = nodesOf(insts);
  dependences_.build(nodes_);
  states_.assign(nodes_.size(), {});
  users_.clear();
  for (const Node& node : nodes_)
    node.forEachUse([&](Value value) { values_[value.id()] = {.live = meter_.liveOut(block).contains(value.id())}; });
  for (uint32_t index = 0; index < nodes_.size(); ++index)
    prepare(index);

  order_.reserve(insts.size());
  offer(nodes_.size() - 1);
  while (!ready_.empty()) {
    std::ranges::pop_heap(ready_);
    const uint32_t index = ready_.back().second;
    ready_.pop_back();
    // Costs only fall, so a node's newest entry comes out first.
    if (!states_[index].placed)
      place(index);
  }
  std::ranges::reverse(order_);
  return std::exchange(order_, {});
}

/// SGPRs are cheaper: they cost no occupancy, and spill into lanes.
int GreedyOrder::costOf(Value value) const {
  const Pressure weight = meter_.weightOf(value);
  return 4 * weight.vgprs + weight.sgprs;
}

void GreedyOrder::prepare(uint32_t index) {
  dependences_.forEachPred(index, [&](uint32_t pred) { ++states_[pred].succsLeft; });
  nodes_[index].forEachResult([&](Value result) { states_[index].cost -= costOf(result); });
  nodes_[index].forEachUse([&](Value operand) {
    ValueState& value = values_[operand.id()];
    if (value.live || users_.startsWith(value.users, index))
      return;
    users_.push(value.users, index);
    states_[index].cost += costOf(operand);
  });
}

void GreedyOrder::offer(uint32_t index) {
  if (states_[index].succsLeft != 0 || states_[index].placed)
    return;
  ready_.emplace_back(-states_[index].cost, index);
  std::ranges::push_heap(ready_);
}

void GreedyOrder::place(uint32_t index) {
  states_[index].placed = true;
  order_.insert(order_.end(), nodes_[index].insts.rbegin(), nodes_[index].insts.rend());
  nodes_[index].forEachUse([&](Value operand) {
    users_.forEach(std::exchange(values_[operand.id()].users, NodeLists::kEmpty), [&](uint32_t user) {
      states_[user].cost -= costOf(operand);
      offer(user);
    });
  });
  dependences_.forEachPred(index, [&](uint32_t pred) {
    --states_[pred].succsLeft;
    offer(pred);
  });
}

} // namespace swell::sched
