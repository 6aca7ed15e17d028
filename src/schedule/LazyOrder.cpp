#include "schedule/LazyOrder.h"

#include "schedule/Barriers.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

namespace {

template <class Visit>
void forEachUse(std::span<Inst* const> insts, Visit visit) {
  for (const Inst* inst : insts)
    if (inst->op != Op::Phi)
      for (const Value& operand : inst->operands())
        if (operand.isTemp())
          visit(operand);
}

} // namespace

LazyOrder::LazyOrder(const Function& fn, const PressureMeter& meter)
    : fn_(fn), meter_(meter), values_(fn.values.size()) {}

std::vector<Inst*> LazyOrder::order(BlockId block) {
  const std::span<Inst* const> insts = fn_.blocks[block].insts;
  forEachUse(insts, [&](Value value) { values_[value.id()] = {}; });
  meter_.liveOut(block).forEach([&](ValueId id) { values_[id].usesLeft = 1; });
  forEachUse(insts, [&](Value value) { ++values_[value.id()].usesLeft; });

  nodes_.clear();
  firstWaiting_ = 0;
  for (size_t first = 0, end = 0; first < insts.size(); first = end) {
    for (++end; end < insts.size() && insts[end]->has(flag::Glued);)
      ++end;
    nodes_.push_back({insts.subspan(first, end - first)});
    visit(nodes_.size() - 1);
  }
  return std::exchange(order_, {});
}

bool LazyOrder::isWaiting(Value value) const {
  const uint32_t node = values_[value.id()].node;
  return node != kNone && !nodes_[node].placed;
}

void LazyOrder::visit(uint32_t index) {
  Node& node = nodes_[index];
  forEachUse(node.insts, [&](Value value) {
    if (isWaiting(value))
      node.depth = std::max(node.depth, nodes_[values_[value.id()].node].depth + 1);
  });

  bool staysInOrder = false;
  uint8_t loadsFrom = 0;
  for (const Inst* inst : node.insts) {
    const uint8_t effects = inst->effects();
    if ((effects & effect::Terminator) != 0 || blocksEverything(*inst))
      placeAllBefore(index);
    if ((effects & (effect::Stores | effect::SideEffects)) != 0)
      placeLoads((effects & effect::SideEffects) != 0 ? +region::All : regionsOf(inst->access.space));
    else if ((effects & effect::Loads) != 0 && !inst->access.invariant)
      loadsFrom |= regionsOf(inst->access.space);
    staysInOrder |= !inst->isRemovable() || inst->op == Op::Phi;
  }

  if (staysInOrder || freesEnough(node))
    place(index);
  else
    for (unsigned i = 0; i < region::kCount; ++i)
      if ((loadsFrom >> i & 1) != 0)
        waitingLoads_[i].push_back(index);
  for (const Inst* inst : node.insts)
    for (const Value& result : inst->results())
      if (result.isTemp())
        values_[result.id()].node = index;
}

bool LazyOrder::freesEnough(const Node& node) {
  Pressure taken, freed;
  for (const Inst* inst : node.insts)
    taken += meter_.resultsOf(*inst);
  forEachUse(node.insts, [&](Value value) {
    if (--values_[value.id()].usesLeft == 0 && !isWaiting(value))
      freed += meter_.weightOf(value);
  });
  forEachUse(node.insts, [&](Value value) { ++values_[value.id()].usesLeft; });
  return taken.fitsIn(freed);
}

/// Depth first, and the deepest operand first, since whatever is placed before it stays live meanwhile.
void LazyOrder::place(uint32_t root) {
  stack_.push_back(root);
  while (!stack_.empty()) {
    Node& node = nodes_[stack_.back()];
    const auto base = std::ssize(stack_);
    if (!node.placed)
      forEachUse(node.insts, [&](Value value) {
        if (isWaiting(value) && &nodes_[values_[value.id()].node] != &node)
          stack_.push_back(values_[value.id()].node);
      });
    if (std::ssize(stack_) != base) {
      std::ranges::sort(stack_.begin() + base, stack_.end(), {},
                        [&](uint32_t i) { return std::pair(nodes_[i].depth, ~i); });
      continue;
    }
    stack_.pop_back();
    if (!std::exchange(node.placed, true)) {
      order_.insert(order_.end(), node.insts.begin(), node.insts.end());
      forEachUse(node.insts, [&](Value value) { --values_[value.id()].usesLeft; });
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

void LazyOrder::placeAllBefore(uint32_t node) {
  for (; firstWaiting_ < node; ++firstWaiting_)
    place(firstWaiting_);
  placeLoads(region::All);
}

} // namespace swell::sched
