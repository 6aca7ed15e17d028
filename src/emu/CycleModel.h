// An estimate of the cycles that a wave costs a SIMD. docs/emulator.md states the assumptions.
//
// The wave is timed alone, instruction by instruction, noting how long it keeps each pipe busy. Waves that share the
// SIMD then queue for those pipes, and fill each other's stalls.
#pragma once

#include "emu/Instruction.h"

namespace swell::emu {

class CycleModel {
public:
  explicit CycleModel(const Target& target) : target_(target), isRdna_(target.isIn(isa::Rdna)) {}

  void issue(const Instruction& instruction);
  void takeBranch();
  void wait(Counter counter, unsigned count);

  /// The SIMD's cycles for each wave like this one, while it holds `residents` of them.
  uint64_t cycles(unsigned residents) const;

private:
  enum Pipe : uint8_t { kScalar, kVector, kTrans, kMatrix, kLds, kMemory, kPipes };

  /// When the latest operations of one kind finish.
  template <size_t kDepth>
  struct Timeline {
    std::array<uint64_t, kDepth> finish{};
    uint64_t issued = 0;

    void add(uint64_t time) { finish[issued++ % kDepth] = time; }
    uint64_t finishOf(uint64_t age) const { return age < issued ? finish[(issued - 1 - age) % kDepth] : 0; }
  };

  void noteHint(unsigned immediate);
  void obeyHint();
  void awaitSources(const Instruction& instruction);
  /// Returns when the pipe starts on the work.
  uint64_t occupy(Pipe pipe, unsigned time);
  /// These return when the result is there.
  uint64_t startVector(const Instruction& instruction);
  uint64_t startMemory(const Instruction& instruction);
  uint64_t startScalar(const Instruction& instruction);
  unsigned passes() const { return isRdna_ ? target_.waveSize / 32 : 1; }

  const Target& target_;
  bool isRdna_;
  uint64_t now_ = 0; ///< in the units of target/Costs.h
  std::array<uint64_t, kPipes> free_{}, busy_{};
  std::array<uint64_t, reg::kEnd> ready_{};
  std::array<Timeline<kMaxInFlight + 1>, static_cast<size_t>(Counter::Count)> counters_;

  Timeline<4> vectorResults_, transResults_;
  uint64_t scalarIssued_ = 0;
  uint64_t hints_ = 0; ///< a byte for each of the next instructions: what s_delay_alu has it wait for
};

} // namespace swell::emu
