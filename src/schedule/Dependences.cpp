#include "schedule/Dependences.h"

#include "analysis/Aliasing.h"

#include <array>
#include <utility>

namespace swell::sched {

using namespace ir;

void Dependences::build(std::span<const Node> nodes) {
  preds_.assign(nodes.size(), NodeLists::kEmpty);
  lists_.clear();
  linkValues(nodes);
  linkEffects(nodes);
}

void Dependences::require(uint32_t before, uint32_t after) {
  if (before != kNone && !lists_.startsWith(preds_[after], before))
    lists_.push(preds_[after], before);
}

void Dependences::linkValues(std::span<const Node> nodes) {
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    nodes[index].forEachUse([&](Value operand) { require(definer_[operand.id()], index); });
    nodes[index].forEachResult([&](Value result) { definer_[result.id()] = index; });
  }
  for (const Node& node : nodes)
    node.forEachResult([&](Value result) { definer_[result.id()] = kNone; });
}

void Dependences::linkEffects(std::span<const Node> nodes) {
  uint32_t lastBarrier = kNone, lastInOrder = kNone;
  std::array<uint32_t, region::kCount> lastClobber{kNone, kNone, kNone};
  std::array<std::vector<uint32_t>, region::kCount> loads;
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    const Node& node = nodes[index];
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

} // namespace swell::sched
