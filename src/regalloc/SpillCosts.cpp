#include "regalloc/SpillCosts.h"

#include <algorithm>
#include <numeric>

namespace swell::regalloc {
namespace {

using namespace ir;

/// Uses beyond so many enclosing loops are all equally far.
constexpr unsigned kMaxLoopsLeft = 8;
/// At this distance a value is half as urgent as one that is needed at once.
constexpr uint64_t kNear = 8;

} // namespace

template <class Visit>
void SpillCosts::forEachUse(Visit visit) const {
  for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
    const std::vector<Inst*>& insts = fn_.blocks[id].insts;
    for (unsigned index = 0; index < insts.size(); ++index) {
      const Inst& inst = *insts[index];
      for (unsigned i = 0; i < inst.numOperands; ++i)
        if (const Value operand = inst.operand(i); cls_.has(operand))
          visit(operand.id(), inst.op == Op::Phi ? lives_.endOf(cls_.preds(id)[i]) : lives_.timeOf(id, index));
    }
  }
}

void SpillCosts::collectUses() {
  nextUses_.resize(fn_.values.size());
  firstUses_.resize(fn_.values.size() + 1);
  forEachUse([&](ValueId id, Time) { ++firstUses_[id]; });
  std::partial_sum(firstUses_.begin(), firstUses_.end(), firstUses_.begin());
  uses_.resize(firstUses_.back());
  forEachUse([&](ValueId id, Time time) { uses_[--firstUses_[id]] = time; });
  for (ValueId id : lives_.definitions())
    std::sort(uses_.begin() + firstUses_[id], uses_.begin() + firstUses_[id + 1]);

  carriers_.resize(fn_.values.size());
  for (const Loop& loop : fn_.loops) {
    const unsigned backEdge = cls_.preds(loop.header)[0] < loop.header ? 1 : 0;
    for (const Inst* phi : fn_.blocks[loop.header].phis())
      if (cls_.has(phi->operand(backEdge)))
        carriers_[phi->operand(backEdge).id()] = phi;
  }
}

/// How far into the next round a value is first needed, under the name of its phi. It is as well to store it early if
/// that phi is in a slot.
uint64_t SpillCosts::timeInNextRound(ValueId id) const {
  const Value& phi = carriers_[id]->results()[0];
  if (phi.kill || spill::isSlot(phi.reg))
    return kLoopExit / 2;
  return uses_[firstUses_[phi.id()]] - lives_.of(phi.id()).start;
}

SpillCosts::NextUse SpillCosts::findNextUse(ValueId id) const {
  const std::span uses(uses_.begin() + firstUses_[id], uses_.begin() + firstUses_[id + 1]);
  const auto firstAfter = [&](Time time) {
    const auto use = std::ranges::upper_bound(uses, time);
    return use == uses.end() ? kNever : *use;
  };
  const Time next = firstAfter(now_);
  const Time expiry = std::min(next, lives_.endOf(block_) + 1);
  uint64_t detour = 0;
  uint32_t loop = fn_.blocks[block_].loop;
  for (unsigned left = 0; loop != kNone && left < kMaxLoopsLeft; loop = fn_.loops[loop].parent, ++left) {
    const Interval span = lives_.spanOf(fn_.loops[loop]);
    if (next <= span.end) {
      const bool isCarried =
          carriers_[id] != nullptr && carriers_[id]->block == fn_.loops[loop].header && next == uses.back();
      return {detour + next + (isCarried ? timeInNextRound(id) : 0), expiry};
    }
    if (const Time again = firstAfter(span.start); lives_.of(id).start < span.start && again <= span.end)
      return {detour + span.end + (again - span.start), expiry};
    detour += kLoopExit;
  }
  return {detour + next, expiry};
}

/// The inverse of urgency, as an integer. A value that is stored already is half the work, and a constant an eighth.
inline uint64_t SpillCosts::leisure(ValueId id) {
  return (kNear + distance(id)) << (lives_.isConstant(id) ? 3 : file_.isStored(id) ? 1 : 0);
}

double SpillCosts::urgency(ValueId id) { return kNear / static_cast<double>(leisure(id)); }

Index SpillCosts::leastUrgent(const RegSet& registers, unsigned width) {
  Index best = kNoReg;
  uint64_t most = 0;
  for (Index reg : registers) {
    const ValueId owner = file_.ownerOf(reg);
    if (const uint64_t own = leisure(owner); own > most && cls_.width(owner) >= width)
      best = reg, most = own;
  }
  return best;
}

} // namespace swell::regalloc
