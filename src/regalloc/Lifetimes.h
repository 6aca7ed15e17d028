// When the values of one class live, on a line through all blocks, and how many live at once.
//
// A lifetime is one interval that covers every point at which the value is live, and so perhaps others too. That is
// enough for preferences and spill slots. Registers are freed by the exact `kill` flags, which this also sets.
#pragma once

#include "analysis/Liveness.h"
#include "regalloc/RegisterFile.h"

namespace swell::regalloc {

/// Each instruction has one, and so has the start of each block, where its phis are.
using Time = uint32_t;
constexpr Time kNever = ~Time{0};

struct Interval {
  Time start = kNever, end = 0;

  bool empty() const { return start == kNever; }
  /// One value may be born in the instruction in which another dies.
  bool overlaps(Interval other) const { return start < other.end && other.start < end; }
  void cover(Interval other) { *this = {std::min(start, other.start), std::max(end, other.end)}; }
};

/// A set of values with quick tests, which is filled from and emptied by sparse sets.
class DenseSet {
public:
  explicit DenseSet(size_t values) : words_(values / 64 + 1) {}

  bool has(ir::ValueId id) const { return (words_[id / 64] >> id % 64 & 1) != 0; }
  void add(ir::ValueId id) { words_[id / 64] |= uint64_t{1} << id % 64; }
  void remove(ir::ValueId id) { words_[id / 64] &= ~(uint64_t{1} << id % 64); }
  void add(ValueSet set) {
    for (const ValueSet::Word& word : set.words())
      words_[word.index] |= word.bits;
  }
  void remove(ValueSet set) {
    for (const ValueSet::Word& word : set.words())
      words_[word.index] &= ~word.bits;
  }
  /// The members that it has among the 64 values of a sparse set's word.
  uint64_t wordAt(uint32_t index) const { return words_[index]; }

private:
  std::vector<uint64_t> words_;
};

class Lifetimes {
public:
  /// How much an instruction asks of this class.
  enum class Demand : uint8_t { None, Plain, Constrained };

  /// An instruction that has a say in which values should share or adjoin registers.
  struct Site {
    const ir::Inst* inst;
    Time time;
    unsigned loopDepth;
  };

  Lifetimes(ir::Function& fn, const RegisterClass& cls);

  ValueSet liveIn(ir::BlockId block) const { return liveness_.liveIn(block); }
  ValueSet liveOut(ir::BlockId block) const { return liveness_.liveOut(block); }
  Demand demandAt(Time time) const { return demands_[time]; }
  Interval of(ir::ValueId id) const { return intervals_[id]; }
  Time startOf(ir::BlockId block) const { return blockStarts_[block]; }
  Time endOf(ir::BlockId block) const { return blockStarts_[block + 1] - 1; }
  Time timeOf(ir::BlockId block, unsigned index) const { return blockStarts_[block] + 1 + index; }
  Interval spanOf(const ir::Loop& loop) const { return {startOf(loop.header), endOf(loop.latch)}; }

  /// The outermost loop around the block that starts after the value is born, or kNone.
  uint32_t outermostLoopWithout(ir::ValueId id, ir::BlockId block) const;

  /// A mask that is updated in place.
  bool isRedefined(ir::ValueId id) const { return kinds_[id] == Kind::Redefined; }
  /// A constant, which needs no spill slot.
  bool isConstant(ir::ValueId id) const { return kinds_[id] == Kind::Constant; }
  ir::Value constantOf(ir::ValueId id) const;

  unsigned pressure() const { return pressure_; }
  unsigned pressureOf(ir::BlockId block) const { return blockPressures_[block]; }
  unsigned pressureIn(uint32_t loop) const { return loopPressures_[loop]; }
  /// One more than the highest fixed register, apart from VCC.
  Index fixedTop() const { return fixedTop_; }
  /// The time of the first call after `time`, or kNever.
  Time nextCall(Time time) const;

  /// Both from last to first.
  std::span<const Site> sites() const { return sites_; }
  std::span<const ir::ValueId> definitions() const { return definitions_; }

private:
  enum class Kind : uint8_t { Unread, Plain, Constant, Redefined };

  void coverLoop(const ir::Loop& loop, DenseSet& covered);
  unsigned sweepBlock(ir::BlockId id);
  unsigned stepBack(ir::Inst& inst, Time time, unsigned& live);
  void noteConstraints(const ir::Inst& inst, Time time);
  void define(ir::Inst& inst, unsigned index, Time time);
  void coverPhiOperands(ir::BlockId id, const ir::Inst& phi);

  ir::Function& fn_;
  const RegisterClass& cls_;
  Liveness liveness_;
  DenseSet live_;
  DenseSet wide_; ///< the values that take two registers
  std::vector<Time> blockStarts_, calls_;
  std::vector<Interval> intervals_;
  std::vector<Kind> kinds_;
  std::vector<Demand> demands_;
  std::vector<unsigned> blockPressures_, loopPressures_;
  std::vector<Site> sites_;
  std::vector<ir::ValueId> definitions_;
  unsigned pressure_ = 0, loopDepth_ = 0;
  Index fixedTop_ = 0;
};

/// The operand whose register the result had best take over, if it dies there: a Copy's source, or the addend of an
/// instruction that has a short form which accumulates.
const ir::Value* donorOf(const ir::Inst& inst, unsigned resultIndex);

} // namespace swell::regalloc
