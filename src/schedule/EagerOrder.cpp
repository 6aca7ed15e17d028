#include "schedule/EagerOrder.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

uint32_t EagerOrder::anchorOf(const Node& node, uint32_t index, uint32_t barrier) {
  bool moves = std::ranges::all_of(node.insts, [](const Inst* inst) { return inst->hasEffect(effect::Pure); });
  Pressure taken, freed;
  uint32_t anchor = barrier;
  node.forEachResult([&](Value result) { taken += meter_.weightOf(result); });
  node.forEachUse([&](Value operand) {
    ValueState& value = values_[operand.id()];
    moves &= !value.isSlow;
    anchor = std::max(anchor, value.defined);
    if (--value.usesLeft == 0) {
      freed += meter_.weightOf(operand);
      anchor = std::max(anchor, value.lastUsed);
    }
  });
  return moves && !node.isBarrier && taken.vgprs != 0 && taken.fitsIn(freed) ? anchor : index;
}

std::vector<Inst*> EagerOrder::order(BlockId block, std::span<Inst* const> insts) {
  const std::vector<Node> nodes = nodesOf(insts);
  for (const Node& node : nodes)
    node.forEachUse(
        [&](Value value) { values_[value.id()] = {.usesLeft = meter_.liveOut(block).contains(value.id())}; });
  for (const Node& node : nodes)
    node.forEachUse([&](Value value) { ++values_[value.id()].usesLeft; });

  std::vector<std::pair<uint32_t, uint32_t>> anchored;
  anchored.reserve(nodes.size());
  for (uint32_t index = 0, barrier = 0; index < nodes.size(); ++index) {
    const Node& node = nodes[index];
    const uint32_t anchor = anchorOf(node, index, barrier);
    anchored.emplace_back(anchor, index);
    barrier = node.isBarrier ? index : barrier;
    node.forEachUse([&](Value use) { values_[use.id()].lastUsed = std::max(values_[use.id()].lastUsed, anchor); });
    node.forEachResult([&](Value result) {
      values_[result.id()].defined = anchor;
      values_[result.id()].isSlow = isSlowLoad(*node.insts.back());
    });
  }
  std::ranges::sort(anchored);

  std::vector<Inst*> order;
  order.reserve(insts.size());
  for (const auto& [anchor, index] : anchored)
    order.insert(order.end(), nodes[index].insts.begin(), nodes[index].insts.end());
  return order;
}

} // namespace swell::sched
