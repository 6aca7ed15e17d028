#include "schedule/Interleave.h"

#include "target/Costs.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

namespace {

template <class Visit>
void forEachBit(uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(std::countr_zero(bits));
}

} // namespace

void Interleaver::run(BlockId block, std::vector<Inst*>& insts, std::span<const Pressure> profile) {
  const size_t numPhis =
      std::ranges::find_if(insts, [](const Inst* inst) { return inst->op != Op::Phi; }) - insts.begin();
  if (insts.size() < numPhis + 4)
    return;
  nodes_ = nodesOf(std::span(insts).subspan(numPhis));
  for (const Node& node : nodes_)
    node.forEachUse([&](Value value) { ++values_[value.id()].usesLeft; });
  liveOut_ = meter_.liveOut(block);
  order_.assign(insts.begin(), insts.begin() + static_cast<ptrdiff_t>(numPhis));

  uint32_t next = 0;
  for (oldest_ = 0; oldest_ < nodes_.size();) {
    for (; next < nodes_.size() && next < oldest_ + kWindow; ++next)
      admit(next, profile[nodes_[next].insts.data() - insts.data()]);
    issue(choose());
    for (; oldest_ < next && (pending_ & setOf(oldest_)) == 0; ++oldest_)
      ahead_ -= entryOf(oldest_).ahead;
  }
  insts.swap(order_);
}

void Interleaver::admit(uint32_t index, Pressure base) {
  const Node& node = nodes_[index];
  const Set self = setOf(index);
  const bool isAccess = node.keepsOrder || node.insts.back()->hasEffect(effect::Loads);
  Entry& entry = entryOf(index) = {
      .preds = pending_ & (node.isBarrier ? pending_ : barrier_ | (isAccess ? access_ : 0)), .base = base};
  node.forEachUse([&](Value operand) {
    const ValueState& value = values_[operand.id()];
    entry.preds |= value.definer != kNone ? setOf(value.definer) : 0;
    entry.readyAt = std::max(entry.readyAt, value.readyAt);
  });
  node.forEachResult([&](Value result) { values_[result.id()].definer = index; });
  forEachBit(entry.preds, [&](unsigned pred) { window_[pred].succs |= self; });
  pending_ |= self;
  ready_ |= entry.preds == 0 ? self : 0;
  barrier_ = node.isBarrier ? self : barrier_ & ~self;
  access_ = isAccess ? self : access_ & ~self;
}

/// What issuing the node now would add; never less than nothing, since it is taken off again later.
Pressure Interleaver::growthOf(const Node& node) const {
  Pressure growth;
  node.forEachResult([&](Value result) { growth += meter_.weightOf(result); });
  node.forEachUse([&](Value operand) {
    if (values_[operand.id()].usesLeft == 1 && !liveOut_.contains(operand.id()))
      growth -= meter_.weightOf(operand);
  });
  return max(growth, {});
}

uint32_t Interleaver::choose() {
  uint32_t best = oldest_, bestTime = entryOf(oldest_).readyAt, scanned = 0;
  Pressure passed, bestGrowth;
  for (Set others = std::rotr(ready_, static_cast<int>(oldest_ % kWindow)) & ~Set{1}; others != 0 && bestTime > now_;
       others &= others - 1) {
    const uint32_t index = oldest_ + std::countr_zero(others);
    if (entryOf(index).readyAt >= bestTime)
      continue;
    for (; oldest_ + scanned < index; ++scanned)
      passed = max(passed, entryOf(oldest_ + scanned).base);
    if (const Pressure growth = growthOf(nodes_[index]); hasRoom(passed + ahead_, growth, limit_)) {
      best = index;
      bestTime = entryOf(index).readyAt;
      bestGrowth = growth;
    }
  }
  ahead_ += entryOf(best).ahead = bestGrowth;
  return best;
}

void Interleaver::issue(uint32_t index) {
  const Node& node = nodes_[index];
  const Entry& entry = entryOf(index);
  now_ = std::max(now_, entry.readyAt);
  uint32_t done = now_;
  for (Inst* inst : node.insts) {
    order_.push_back(inst);
    const IssueCost cost = issueCostOf(target_, inst->isMachine() ? toOpcode(inst->op) : Opcode::v_mov_b32);
    done = now_ + cost.latency;
    now_ += cost.issue;
  }
  node.forEachUse([&](Value operand) { --values_[operand.id()].usesLeft; });
  node.forEachResult([&](Value result) {
    values_[result.id()].definer = kNone;
    values_[result.id()].readyAt = done;
  });

  const Set self = setOf(index);
  pending_ &= ~self;
  ready_ &= ~self;
  // What follows only for order's sake need not wait for the result.
  forEachBit(entry.succs, [&](unsigned slot) {
    Entry& succ = window_[slot];
    if ((succ.preds &= ~self) != 0)
      return;
    ready_ |= Set{1} << slot;
    nodes_[oldest_ + (slot - oldest_) % kWindow].forEachUse(
        [&](Value operand) { succ.readyAt = std::max(succ.readyAt, values_[operand.id()].readyAt); });
  });
}

} // namespace swell::sched
