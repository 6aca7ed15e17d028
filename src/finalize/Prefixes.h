// What goes before each instruction.
//
// The passes that add waits, cures and hints leave the code alone and write here. So a pass may visit a block again and
// change its mind, needs of one kind merge into one instruction, and each block is copied once.
#pragma once

#include "finalize/Counters.h"
#include "mc/Immediates.h"

#include <cstring>
#include <utility>

namespace swell::finalizer {

/// An instruction that does nothing but stand between two others. No instruction needs a scalar and a vector one.
enum class Filler : uint8_t { None, Nop, SelfMove, ScalarMove };

/// In the order of the instructions that it becomes.
struct Prefix {
  Wait wait;
  uint16_t depctrZeros = 0; ///< the fields of s_waitcnt_depctr that must reach zero
  Filler filler : 2 = Filler::None;
  bool releaseVgprs : 1 = false;
  bool awaitEveryValu : 1 = false;   ///< by the instruction's own wait field
  bool dropsInstruction : 1 = false; ///< which is a `fence`
  uint8_t reserved : 3 = 0;
  uint8_t idleStates = 0; ///< of s_nop
  uint16_t delay = 0;     ///< s_delay_alu's immediate
  uint8_t clauseLength = 0;
  uint8_t ownExportWait = Wait::kNone; ///< for the instruction's own wait field

  bool empty() const {
    constexpr Prefix kEmpty;
    return std::memcmp(this, &kEmpty, sizeof kEmpty) == 0;
  }
  unsigned instructions(const Target& target) const {
    if (empty())
      return 0;
    return instructionsFor(target, wait) + (depctrZeros != 0) + (filler != Filler::None) + 2 * releaseVgprs +
           (idleStates + longestNop(target) - 1) / longestNop(target) + (delay != 0) + (clauseLength != 0);
  }
};
static_assert(sizeof(Prefix) == 16, "`empty` compares bytes, so there may be no padding");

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
