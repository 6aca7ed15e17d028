// An estimate of the cycles that a wave would take with a SIMD to itself. docs/emulator.md describes the model.
#pragma once

#include "emu/Instruction.h"

namespace swell::emu {

class CycleModel {
public:
  explicit CycleModel(const Target& target) : target_(target), passes_(target.waveSize / 32) {}

  void issue(const Instruction& instruction);
  void takeBranch();
  void wait(Counter counter, unsigned count);
  uint64_t cycles() const { return now_; }

private:
  /// When each of a counter's latest operations leaves it.
  struct Timeline {
    std::array<uint64_t, kMaxInFlight + 1> finish{};
    uint64_t issued = 0;

    uint64_t finishOf(uint64_t age) const { return age < issued ? finish[(issued - 1 - age) % finish.size()] : 0; }
  };

  const Target& target_;
  unsigned passes_;
  uint64_t now_ = 0;
  std::array<uint64_t, reg::kEnd> ready_{};
  std::array<Timeline, static_cast<size_t>(Counter::Count)> timelines_;
};

} // namespace swell::emu
