// What goes before each instruction.
//
// The passes that add waits, cures and hints leave the code alone and write here. So a pass may visit a block again and
// change its mind, needs of one kind merge into one instruction, and each block is copied once.
#pragma once

#include "finalize/Effects.h"
#include "mc/Immediates.h"

#include <bit>
#include <cstring>
#include <utility>

namespace swell::finalizer {

enum class Counter : uint8_t { Load, Lgkm, Export, Store };
constexpr size_t kCounters = 4;

/// For each counter, the most operations that may still be in flight.
class Wait {
public:
  static constexpr uint8_t kNone = UINT8_MAX;

  constexpr uint8_t operator[](Counter counter) const { return counts_[static_cast<size_t>(counter)]; }
  constexpr bool has(Counter counter) const { return (*this)[counter] != kNone; }
  constexpr bool any() const { return std::bit_cast<uint32_t>(counts_) != UINT32_MAX; }
  /// Whether s_waitcnt has a part in it: stores have an instruction of their own.
  constexpr bool anyButStores() const { return has(Counter::Load) || has(Counter::Lgkm) || has(Counter::Export); }
  constexpr void tighten(Counter counter, unsigned count) {
    counts_[static_cast<size_t>(counter)] = static_cast<uint8_t>(std::min<unsigned>((*this)[counter], count));
  }

  constexpr uint8_t take(Counter counter) { return std::exchange(counts_[static_cast<size_t>(counter)], kNone); }

private:
  std::array<uint8_t, kCounters> counts_{kNone, kNone, kNone, kNone};
};

/// The counters that s_waitcnt has fields for.
constexpr std::pair<Counter, mc::ImmediateField> kWaitFields[] = {
    {Counter::Load, mc::waitcnt::kVm}, {Counter::Lgkm, mc::waitcnt::kLgkm}, {Counter::Export, mc::waitcnt::kExp}};

/// A VALU instruction that does nothing but stand between two others.
enum class Filler : uint8_t { None, Nop, SelfMove };

/// In the order of the instructions that it becomes.
struct Prefix {
  Wait wait;
  bool invalidateL1 : 1 = false;
  bool invalidateL0 : 1 = false;
  bool releaseVgprs : 1 = false;
  bool awaitEveryValu : 1 = false; ///< by the instruction's own wait field
  Filler filler : 2 = Filler::None;
  uint8_t reserved : 2 = 0;
  uint8_t clauseLength = 0;
  uint16_t depctrZeros = 0; ///< the fields of s_waitcnt_depctr that must reach zero
  uint16_t delay = 0;       ///< s_delay_alu's immediate

  bool empty() const {
    constexpr Prefix kEmpty;
    return std::memcmp(this, &kEmpty, sizeof kEmpty) == 0;
  }
  unsigned instructions() const {
    if (empty())
      return 0;
    return unsigned{wait.anyButStores()} + wait.has(Counter::Store) + invalidateL1 + invalidateL0 + 2 * releaseVgprs +
           (depctrZeros != 0) + (filler != Filler::None) + (delay != 0) + (clauseLength != 0);
  }
};
static_assert(sizeof(Prefix) == 10, "`empty` compares bytes, so there may be no padding");

class Prefixes {
public:
  explicit Prefixes(const ir::MachineFunction& fn);

  /// One for each instruction, and one for the end of a block that has no branch. A pair's is that of its X half.
  std::span<Prefix> of(BlockIndex block) { return {all_.data() + starts_[block], all_.data() + starts_[block + 1]}; }
  std::span<const Prefix> of(BlockIndex block) const {
    return {all_.data() + starts_[block], all_.data() + starts_[block + 1]};
  }

private:
  std::vector<Prefix> all_;
  std::vector<size_t> starts_;
};

/// What issues at once from `index` on: one instruction, or a VOPD pair.
inline std::span<const Inst> issueAt(const ir::MachineBlock& block, size_t index) {
  return {&block.insts[index], block.insts[index].encoding == Encoding::DualX ? 2U : 1U};
}

Inst fillerBefore(const Inst& inst, Filler filler);

} // namespace swell::finalizer
