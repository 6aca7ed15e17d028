// The stages that take one function from import to finished machine code.
#pragma once

#include "ir/Function.h"

#include <array>
#include <bitset>
#include <chrono>
#include <numeric>
#include <string_view>
#include <utility>

namespace swell {

namespace explain {
class Recorder;
} // namespace explain

// clang-format off
enum class Stage : uint8_t {
  Read, Import, Cfg, Opt, Regbank, Select, Schedule, Flow, Regalloc, Expand, Finalize, Check, Object, Count
};
constexpr size_t kNumStages = static_cast<size_t>(Stage::Count);
constexpr std::array<std::string_view, kNumStages> kStageNames = {
  "read", "import", "cfg", "opt", "regbank", "select", "schedule", "flow", "regalloc", "expand", "finalize", "check", "object"
};
// clang-format on

/// Charges the time since the last call to a stage.
class StageTimes {
public:
  using Clock = std::chrono::steady_clock;

  void charge(Stage stage) {
    const Clock::time_point now = Clock::now();
    spent_[static_cast<size_t>(stage)] += now - std::exchange(last_, now);
  }
  /// Adds the times of a thread that has worked since the last call, in place of the time that has passed.
  void absorb(const StageTimes& other) {
    for (size_t stage = 0; stage < kNumStages; ++stage)
      spent_[stage] += other.spent_[stage];
    last_ = Clock::now();
  }
  Clock::duration spent(Stage stage) const { return spent_[static_cast<size_t>(stage)]; }
  Clock::duration total() const { return std::reduce(spent_.begin(), spent_.end()); }

private:
  Clock::time_point last_ = Clock::now();
  std::array<Clock::duration, kNumStages> spent_{};
};

struct PipelineOptions {
  bool check = false; ///< verify the IR after each stage, and run the checkers
  std::bitset<kNumStages> printAfter;
  uint16_t maxVgprs = 0, maxSgprs = 0; ///< a tighter budget than the function's own, unless 0
  explain::Recorder* recorder = nullptr;
};

/// `fn` has just been imported. Dumps go to standard error.
ir::MachineFunction compileFunction(ir::Function& fn, const PipelineOptions& options, StageTimes& times);

} // namespace swell
