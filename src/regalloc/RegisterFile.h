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

  /// The members that fill a cell of eight, where cells start at `phase`.
  RegSet wholeOctets(unsigned phase) const {
    RegSet whole;
    for (unsigned word = 0; word < kWords; ++word) {
      const uint64_t above = word + 1 < kWords ? words_[word + 1] : 0;
      auto bits = static_cast<uint64_t>((static_cast<unsigned __int128>(above) << 64 | words_[word]) >> phase);
      for (unsigned shift : {1, 2, 4})
        bits &= bits >> shift;
      bits = (bits & 0x0101010101010101) * 0xff;
      whole.words_[word] |= bits << phase;
      if (word + 1 < kWords)
        whole.words_[word + 1] = bits >> 1 >> (63 - phase);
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

  /// Visits the members in ascending order.
  class Iterator {
  public:
    explicit Iterator(const RegSet& set) : set_(set), bits_(set.words_[0]) { skipEmptyWords(); }

    Index operator*() const { return word_ * 64 + std::countr_zero(bits_); }
    void operator++() {
      bits_ &= bits_ - 1;
      skipEmptyWords();
    }
    bool operator==(std::default_sentinel_t) const { return bits_ == 0; }

  private:
    void skipEmptyWords() {
      while (bits_ == 0 && ++word_ < kWords)
        bits_ = set_.words_[word_];
    }

    const RegSet& set_;
    uint64_t bits_;
    unsigned word_ = 0;
  };
  Iterator begin() const { return Iterator(*this); }
  static std::default_sentinel_t end() { return {}; }

  RegSet() = default;

private:
  static constexpr unsigned kWords = kMaxRegisters / 64;
  RegSet(uint64_t a, uint64_t b, uint64_t c, uint64_t d) : words_{a, b, c, d} {}

  std::array<uint64_t, kWords> words_{};
};

/// What sets the runs of the allocator apart: VGPRs or AGPRs on the per-lane graph, or SGPRs and masks on the per-wave
/// one.
class RegisterClass {
public:
  RegisterClass(const ir::Function& fn, ir::Bank file)
      : fn_(fn), first_(ir::firstRegisterOf(file)), vector_(file != ir::Bank::Sgpr),
        wideMasks_(!vector_ && fn.target.maskDwords() == 2),
        widestAlignment_(!vector_                                    ? 4
                         : fn.target.has(Feature::AlignedVgprTuples) ? 2
                                                                     : 1) {
    widths_.reserve(fn.values.size());
    for (const ir::ValueInfo& value : fn.values)
      widths_.push_back(ir::fileOf(value.bank) != file ? 0 : wideMasks_ && value.bank == ir::Bank::Mask ? 2 : 1);
  }

  ir::Bank file() const { return ir::fileOf(first_); }
  bool isVector() const { return vector_; }
  bool hasWideMasks() const { return wideMasks_; }
  bool has(const ir::Value& value) const { return value.isTemp() && widths_[value.id()] != 0; }
  bool hasRegister(Reg reg) const { return ir::fileOf(reg) == file(); }
  bool isMask(ir::ValueId id) const { return fn_.values[id].bank == ir::Bank::Mask; }
  unsigned width(ir::ValueId id) const { return widths_[id]; }
  /// Of a tuple whose slots are this class's.
  unsigned width(std::span<const ir::Value> tuple) const {
    return tuple.size() == 1 && tuple[0].isTemp() ? width(tuple[0].id()) : tuple.size();
  }
  unsigned alignment(unsigned dwords) const { return std::min(std::bit_ceil(dwords), widestAlignment_); }

  Reg reg(Index index) const { return static_cast<Reg>(first_ + index); }
  Index index(Reg reg) const { return reg - first_; }

  const ir::BlockList& preds(ir::BlockId id) const { return vector_ ? fn_.blocks[id].preds : fn_.blocks[id].wavePreds; }
  const ir::BlockList& succs(ir::BlockId id) const { return vector_ ? fn_.blocks[id].succs : fn_.blocks[id].waveSuccs; }
  bool isOnGraph(ir::BlockId id) const { return id == 0 || !preds(id).empty(); }
  /// The next block that is on the graph.
  ir::BlockId after(ir::BlockId id) const {
    do
      ++id;
    while (id < fn_.blocks.size() && !isOnGraph(id));
    return id;
  }

private:
  const ir::Function& fn_;
  Reg first_;
  bool vector_, wideMasks_;
  unsigned widestAlignment_;
  std::vector<uint8_t> widths_; ///< 0 for the values of the other class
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
    occupy(reg, id);
    if (cls_.width(id) == 2)
      occupy(reg + 1, id);
  }
  void release(ir::ValueId id) {
    const Index reg = std::exchange(states_[id].reg, kNoReg);
    if (reg == kNoReg)
      return;
    vacate(reg);
    if (cls_.width(id) == 2)
      vacate(reg + 1);
  }
  void touch(const RegSet& regs) { touched_ = touched_ | regs; }

  /// A free register may still hold a copy of a value that was made for a tuple, or a constant that has died.
  bool hasCopy(Index reg, ir::ValueId id) const { return withCopies_.has(reg) && copies_[reg] == id; }
  ir::ValueId copyIn(Index reg) const { return copies_[reg]; }
  const RegSet& withCopies() const { return withCopies_; }
  void noteCopy(Index reg, ir::ValueId id) {
    withCopies_.add(reg);
    copies_[reg] = id;
  }
  void forgetCopies(const RegSet& regs) { withCopies_ = withCopies_ - regs; }

  /// Calls `visit` with each value that has a register. It may release that value.
  template <class Visit>
  void forEachValue(Visit visit) const {
    const RegSet taken = taken_;
    for (Index reg : taken)
      if (const ir::ValueId id = owners_[reg]; id != ir::kNone && regOf(id) == reg)
        visit(id);
  }

private:
  struct State {
    uint16_t reg = kNoReg, lastReg = kNoReg;
    bool stored = false;
  };

  void occupy(Index reg, ir::ValueId id) {
    assert(owners_[reg] == ir::kNone);
    owners_[reg] = id;
    taken_.add(reg);
    touched_.add(reg);
    withCopies_.remove(reg);
  }
  void vacate(Index reg) {
    owners_[reg] = ir::kNone;
    taken_.remove(reg);
  }

  const RegisterClass& cls_;
  std::vector<State> states_;
  std::array<ir::ValueId, kMaxRegisters> owners_, copies_;
  RegSet taken_, touched_, withCopies_;
};

} // namespace swell::regalloc
