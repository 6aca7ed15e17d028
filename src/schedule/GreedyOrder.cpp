#include "schedule/GreedyOrder.h"

#include "analysis/Aliasing.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

std::vector<Inst*> GreedyOrder::order(BlockId block, std::span<Inst* const> insts) {
  nodes_ = nodesOf(insts);
  states_.assign(nodes_.size(), {});
  links_.clear();
  for (const Inst* inst : insts)
    for (const Value& slot : inst->slots())
      if (slot.isTemp())
        values_[slot.id()] = {.live = meter_.liveOut(block).contains(slot.id())};
  for (uint32_t index = 0; index < nodes_.size(); ++index)
    linkValues(index);
  linkEffects();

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

void GreedyOrder::push(uint32_t& list, uint32_t node) {
  links_.push_back({node, list});
  list = links_.size() - 1;
}

void GreedyOrder::require(uint32_t before, uint32_t after) {
  if (before == kNone || before == after)
    return;
  push(states_[after].preds, before);
  ++states_[before].succsLeft;
}

/// SGPRs are cheaper: they cost no occupancy, and spill into lanes.
int GreedyOrder::costOf(Value value) const {
  const Pressure weight = meter_.weightOf(value);
  return 4 * weight.vgprs + weight.sgprs;
}

void GreedyOrder::linkValues(uint32_t index) {
  nodes_[index].forEachResult([&](Value result) {
    values_[result.id()].node = index;
    states_[index].cost -= costOf(result);
  });
  nodes_[index].forEachUse([&](Value operand) {
    ValueState& value = values_[operand.id()];
    if (value.users != kNone && links_[value.users].node == index)
      return;
    push(value.users, index);
    require(value.node, index);
    states_[index].cost += value.live ? 0 : costOf(operand);
  });
}

void GreedyOrder::linkEffects() {
  uint32_t lastBarrier = kNone, lastInOrder = kNone;
  std::array<uint32_t, region::kCount> lastClobber{kNone, kNone, kNone};
  std::array<std::vector<uint32_t>, region::kCount> loads;
  for (uint32_t index = 0; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    require(lastBarrier, index);
    if (node.keepsOrder)
      require(std::exchange(lastInOrder, index), index);
    if (node.isBarrier)
      for (uint32_t earlier = std::exchange(lastBarrier, index) + 1; earlier < index; ++earlier)
        require(earlier, index);
    for (unsigned i = 0; i < region::kCount; ++i) {
      if ((node.loadsFrom >> i & 1) != 0) {
        require(lastClobber[i], index);
        loads[i].push_back(index);
      }
      if ((node.clobbers >> i & 1) != 0) {
        for (uint32_t load : std::exchange(loads[i], {}))
          require(load, index);
        lastClobber[i] = index;
      }
    }
  }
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
    if (std::exchange(values_[operand.id()].live, true))
      return;
    for (uint32_t link = values_[operand.id()].users; link != kNone; link = links_[link].next) {
      states_[links_[link].node].cost -= costOf(operand);
      offer(links_[link].node);
    }
  });
  for (uint32_t link = states_[index].preds; link != kNone; link = links_[link].next) {
    --states_[links_[link].node].succsLeft;
    offer(links_[link].node);
  }
}

} // namespace swell::sched
