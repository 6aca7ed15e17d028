#include "schedule/LazyOrder.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

std::vector<Inst*> LazyOrder::order(BlockId block, std::span<Inst* const> insts) {
  nodes_ = nodesOf(insts);
  states_.assign(nodes_.size(), {});
  firstWaiting_ = 0;
  for (const Node& node : nodes_)
    node.forEachUse(
        [&](Value value) { values_[value.id()] = {.usesLeft = meter_.liveOut(block).contains(value.id())}; });
  for (const Node& node : nodes_)
    node.forEachUse([&](Value value) { ++values_[value.id()].usesLeft; });
  order_.reserve(insts.size());
  for (uint32_t index = 0; index < nodes_.size(); ++index)
    visit(index);
  return std::exchange(order_, {});
}

bool LazyOrder::isWaiting(Value value) const {
  const uint32_t node = values_[value.id()].node;
  return node != kNone && !states_[node].placed;
}

void LazyOrder::visit(uint32_t index) {
  const Node& node = nodes_[index];
  node.forEachUse([&](Value value) {
    if (isWaiting(value))
      states_[index].depth = std::max(states_[index].depth, states_[values_[value.id()].node].depth + 1);
  });
  for (; node.isBarrier && firstWaiting_ < index; ++firstWaiting_)
    place(firstWaiting_);
  placeLoads(node.isBarrier ? +region::All : node.clobbers);

  if (node.keepsOrder || freesEnough(node))
    place(index);
  else
    for (unsigned i = 0; i < region::kCount; ++i)
      if ((node.loadsFrom >> i & 1) != 0)
        waitingLoads_[i].push_back(index);
  node.forEachResult([&](Value result) { values_[result.id()].node = index; });
}

bool LazyOrder::freesEnough(const Node& node) {
  Pressure taken, freed;
  node.forEachResult([&](Value result) { taken += meter_.weightOf(result); });
  node.forEachUse([&](Value value) {
    if (--values_[value.id()].usesLeft == 0 && !isWaiting(value))
      freed += meter_.weightOf(value);
  });
  node.forEachUse([&](Value value) { ++values_[value.id()].usesLeft; });
  return taken.fitsIn(freed);
}

/// Depth first, and the deepest operand first, since whatever is placed before it stays live meanwhile.
void LazyOrder::place(uint32_t root) {
  stack_.push_back(root);
  while (!stack_.empty()) {
    const uint32_t index = stack_.back();
    const auto base = std::ssize(stack_);
    if (!states_[index].placed)
      nodes_[index].forEachUse([&](Value value) {
        if (isWaiting(value) && values_[value.id()].node != index)
          stack_.push_back(values_[value.id()].node);
      });
    if (std::ssize(stack_) != base) {
      std::ranges::sort(stack_.begin() + base, stack_.end(), {},
                        [&](uint32_t i) { return std::pair(states_[i].depth, ~i); });
      continue;
    }
    stack_.pop_back();
    if (!std::exchange(states_[index].placed, true)) {
      order_.insert(order_.end(), nodes_[index].insts.begin(), nodes_[index].insts.end());
      nodes_[index].forEachUse([&](Value value) { --values_[value.id()].usesLeft; });
    }
  }
}

void LazyOrder::placeLoads(uint8_t regions) {
  for (unsigned i = 0; i < region::kCount; ++i) {
    if ((regions >> i & 1) == 0)
      continue;
    for (uint32_t load : waitingLoads_[i])
      place(load);
    waitingLoads_[i].clear();
  }
}

} // namespace swell::sched
