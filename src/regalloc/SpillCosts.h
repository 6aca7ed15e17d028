// Which value to spill: the one whose next use is furthest, where leaving a loop counts as a long way (Braun and Hack,
// "Register Spilling and Live-Range Splitting for SSA-Form Programs", 2009).
//
// Distances are measured along the line of blocks. The uses are collected on the first question, so a function that
// does not spill pays nothing.
#pragma once

#include "regalloc/Lifetimes.h"

namespace swell::regalloc {

class SpillCosts {
public:
  SpillCosts(const ir::Function& fn, const RegisterClass& cls, const Lifetimes& lives, const RegisterFile& file)
      : fn_(fn), cls_(cls), lives_(lives), file_(file) {}

  void advanceTo(ir::BlockId block, Time now) { block_ = block, now_ = now; }

  /// What it would cost to take the value's register now: in (0, 1], and more the sooner it is needed again.
  double urgency(ir::ValueId id);
  /// The first of these taken registers whose value has the least urgency, of those so wide or wider; or kNoReg.
  Index leastUrgent(const RegSet& registers, unsigned width = 1);
  /// A phi that takes the value around a loop, or null.
  const ir::Inst* carrierOf(ir::ValueId id) {
    if (nextUses_.empty())
      collectUses();
    return carriers_[id];
  }
  bool areNeededTogether(ir::ValueId a, ir::ValueId b) { return distance(a) == distance(b); }
  bool isNeededBy(ir::ValueId id, Time time) { return now_ + distance(id) <= time; }
  bool isUsedInCurrentLoop(ir::ValueId id) { return distance(id) < kLoopExit; }

private:
  static constexpr uint64_t kLoopExit = uint64_t{1} << 26;

  /// The next use is at `time`, counted as if the way there were straight, for as long as the walk is before `expiry`.
  struct NextUse {
    uint64_t time = 0;
    Time expiry = 0;
  };

  void collectUses();
  template <class Visit>
  void forEachUse(Visit visit) const;
  uint64_t timeInNextRound(ir::ValueId id) const;
  NextUse findNextUse(ir::ValueId id) const;
  uint64_t distance(ir::ValueId id) {
    if (nextUses_.empty())
      collectUses();
    if (now_ >= nextUses_[id].expiry)
      nextUses_[id] = findNextUse(id);
    return nextUses_[id].time - now_;
  }
  uint64_t leisure(ir::ValueId id);

  const ir::Function& fn_;
  const RegisterClass& cls_;
  const Lifetimes& lives_;
  const RegisterFile& file_;
  std::vector<uint32_t> firstUses_; ///< for each value, an index into `uses_`
  std::vector<Time> uses_;
  std::vector<NextUse> nextUses_;
  std::vector<const ir::Inst*> carriers_; ///< for each value, a phi that takes it around a loop
  ir::BlockId block_ = 0;
  Time now_ = 0;
};

} // namespace swell::regalloc
