// The registers of one bank, and which value is in each.
#pragma once

#include "ir/Function.h"

#include <array>
#include <bit>

namespace swell::regalloc {

/// A register's number within its bank.
using Index = unsigned;
constexpr Index kNoReg = 0xffff;
constexpr unsigned kMaxRegisters = 256;

class RegSet {
public:
  static RegSet range(Index first, unsigned count) {
    RegSet set;
    set.add(first, count);
    return set;
  }

  bool has(Index reg) const { return (words_[reg / 64] >> reg % 64 & 1) != 0; }
  void add(Index reg) { words_[reg / 64] |= uint64_t{1} << reg % 64; }
  void remove(Index reg) { words_[reg / 64] &= ~(uint64_t{1} << reg % 64); }
  void add(Index first, unsigned count) {
    for (Index reg = first; reg < first + count; ++reg)
      add(reg);
  }
  void remove(Index first, unsigned count) {
    for (Index reg = first; reg < first + count; ++reg)
      remove(reg);
  }
  /// False for a range that leaves the file, on either side.
  bool hasAll(Index first, unsigned count) const {
    if (first >= kMaxRegisters || first + count > kMaxRegisters)
      return false;
    for (Index reg = first; reg < first + count; ++reg)
      if (!has(reg))
        return false;
    return true;
  }

  unsigned count() const {
    return std::popcount(words_[0]) + std::popcount(words_[1]) + std::popcount(words_[2]) + std::popcount(words_[3]);
  }
  /// One more than the highest member.
  Index top() const {
    for (unsigned word = kWords; word-- > 0;)
      if (words_[word] != 0)
        return word * 64 + std::bit_width(words_[word]);
    return 0;
  }

  RegSet operator&(const RegSet& other) const {
    return {words_[0] & other.words_[0], words_[1] & other.words_[1], words_[2] & other.words_[2],
            words_[3] & other.words_[3]};
  }
  RegSet operator~() const { return {~words_[0], ~words_[1], ~words_[2], ~words_[3]}; }
  RegSet operator|(const RegSet& other) const { return ~(~*this & ~other); }
  RegSet operator-(const RegSet& other) const { return *this & ~other; }

  /// The members whose whole aligned run of eight is in the set.
  RegSet wholeOctets() const {
    RegSet whole = *this;
    for (uint64_t& word : whole.words_) {
      for (unsigned shift : {1, 2, 4})
        word &= word >> shift;
      word = (word & 0x0101010101010101) * 0xff;
    }
    return whole;
  }
  /// The members that leave this remainder when divided by a power of two up to eight.
  RegSet every(unsigned step, unsigned remainder) const {
    const uint64_t bits = ~uint64_t{0} / ((uint64_t{1} << step) - 1) << remainder % step;
    return *this & RegSet(bits, bits, bits, bits);
  }

  /// The lowest member that is at least `from`, or kNoReg.
  Index next(Index from) const {
    for (unsigned word = from / 64; word < kWords; from = 64 * ++word)
      if (const uint64_t bits = words_[word] >> from % 64; bits != 0)
        return from + std::countr_zero(bits);
    return kNoReg;
  }

  /// Visits the members in ascending order. The current one may be removed meanwhile.
  struct Iterator {
    const RegSet* set;
    Index reg;

    Index operator*() const { return reg; }
    void operator++() { reg = set->next(reg + 1); }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {this, next(0)}; }
  Iterator end() const { return {this, kNoReg}; }

  RegSet() = default;

private:
  static constexpr unsigned kWords = kMaxRegisters / 64;
  RegSet(uint64_t a, uint64_t b, uint64_t c, uint64_t d) : words_{a, b, c, d} {}

  std::array<uint64_t, kWords> words_{};
};

/// What sets the two runs of the allocator apart: VGPRs on the per-lane graph, or SGPRs and masks on the per-wave one.
class RegisterClass {
public:
  RegisterClass(const ir::Function& fn, bool vector)
      : fn_(fn), vector_(vector), wideMasks_(!vector && fn.target.maskDwords() == 2) {}

  bool isVector() const { return vector_; }
  bool hasWideMasks() const { return wideMasks_; }
  bool has(const ir::Value& value) const { return value.isTemp() && (fn_.bankOf(value) == ir::Bank::Vgpr) == vector_; }
  bool hasRegister(Reg reg) const { return reg::isVector(reg) == vector_; }
  bool isMask(ir::ValueId id) const { return fn_.values[id].bank == ir::Bank::Mask; }
  unsigned width(ir::ValueId id) const { return wideMasks_ && isMask(id) ? 2 : 1; }
  /// Of a tuple whose slots are this class's.
  unsigned width(std::span<const ir::Value> tuple) const {
    return tuple.size() == 1 && tuple[0].isTemp() ? width(tuple[0].id()) : tuple.size();
  }
  unsigned alignment(unsigned dwords) const { return vector_ || dwords == 1 ? 1 : dwords == 2 ? 2 : 4; }

  Reg reg(Index index) const { return vector_ ? reg::vgpr(index) : reg::sgpr(index); }
  Index index(Reg reg) const { return vector_ ? reg - reg::kVgpr0 : reg; }

  const ir::BlockList& preds(ir::BlockId id) const { return vector_ ? fn_.blocks[id].preds : fn_.blocks[id].wavePreds; }
  bool isOnGraph(ir::BlockId id) const { return id == 0 || !preds(id).empty(); }

private:
  const ir::Function& fn_;
  bool vector_, wideMasks_;
};

/// Calls `visit` with each tuple of these slots.
template <class Slot, class Visit>
void forEachTuple(std::span<Slot> slots, Visit visit) {
  for (unsigned first = 0, length = 0; first < slots.size(); first += length) {
    length = ir::tupleLength(slots, first);
    visit(slots.subspan(first, length));
  }
}

/// The registers that values may be given. The limit rises when they run out, and only then do values spill.
class Supply {
public:
  Supply(const RegSet& reserved, unsigned limit, unsigned hardLimit) : reserved_(reserved), hardLimit_(hardLimit) {
    raiseTo(limit);
  }

  const RegSet& usable() const { return usable_; }
  unsigned capacity() const { return capacity_; }
  unsigned limit() const { return limit_; }
  unsigned hardLimit() const { return hardLimit_; }
  bool canGrow() const { return limit_ < hardLimit_; }

  void raiseTo(unsigned limit) {
    limit_ = limit;
    hardLimit_ = std::max(hardLimit_, limit);
    usable_ = RegSet::range(0, limit) - reserved_;
    capacity_ = usable_.count();
  }

private:
  RegSet reserved_, usable_;
  unsigned limit_ = 0, hardLimit_, capacity_ = 0;
};

/// Where each live value is. One that has no register is in its spill slot, or is a constant to be made again.
class RegisterFile {
public:
  RegisterFile(const RegisterClass& cls, size_t values) : cls_(cls), states_(values) { owners_.fill(ir::kNone); }

  Index regOf(ir::ValueId id) const { return states_[id].reg; }
  /// The register in which the value last was, if any.
  Index lastRegOf(ir::ValueId id) const { return states_[id].lastReg; }
  ir::ValueId ownerOf(Index reg) const { return owners_[reg]; }
  RegSet free() const { return ~taken_; }
  const RegSet& taken() const { return taken_; }
  /// All that have held a value.
  const RegSet& touched() const { return touched_; }

  /// Whether a value that has a register could give it up without a store.
  bool isStored(ir::ValueId id) const { return states_[id].stored; }
  void setStored(ir::ValueId id, bool stored) { states_[id].stored = stored; }

  void assign(ir::ValueId id, Index reg) {
    states_[id].reg = states_[id].lastReg = static_cast<uint16_t>(reg);
    for (Index part = reg; part < reg + cls_.width(id); ++part) {
      assert(owners_[part] == ir::kNone);
      owners_[part] = id;
      taken_.add(part);
      touched_.add(part);
      withCopies_.remove(part);
    }
  }
  void release(ir::ValueId id) {
    const Index reg = std::exchange(states_[id].reg, kNoReg);
    if (reg == kNoReg)
      return;
    for (Index part = reg; part < reg + cls_.width(id); ++part) {
      owners_[part] = ir::kNone;
      taken_.remove(part);
    }
  }
  void touch(const RegSet& regs) { touched_ = touched_ | regs; }

  /// A free register may still hold a copy of a value, which was made for a tuple.
  bool hasCopy(Index reg, ir::ValueId id) const { return withCopies_.has(reg) && copies_[reg] == id; }
  const RegSet& withCopies() const { return withCopies_; }
  void noteCopy(Index reg, ir::ValueId id) {
    withCopies_.add(reg);
    copies_[reg] = id;
  }
  void forgetCopies(const RegSet& regs) { withCopies_ = withCopies_ - regs; }

  /// Calls `visit` with each value that has a register. It may release that value.
  template <class Visit>
  void forEachValue(Visit visit) const {
    for (Index reg : taken_)
      if (regOf(owners_[reg]) == reg)
        visit(owners_[reg]);
  }

private:
  struct State {
    uint16_t reg = kNoReg, lastReg = kNoReg;
    bool stored = false;
  };

  const RegisterClass& cls_;
  std::vector<State> states_;
  std::array<ir::ValueId, kMaxRegisters> owners_, copies_;
  RegSet taken_, touched_, withCopies_;
};

} // namespace swell::regalloc
