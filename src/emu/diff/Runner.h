// Runs one entry point of one side, again and again.
#pragma once

#include "emu/Monitor.h"
#include "emu/Program.h"
#include "emu/diff/Caller.h"
#include "emu/diff/Launches.h"
#include "emu/diff/Side.h"

namespace swell::emu::diff {

struct Run {
  std::string fault; ///< empty if it ended
  Outputs outputs;
  std::vector<uint32_t> reached; ///< positions; a vector instruction counts only with an active lane
  uint64_t instructions = 0;
  uint64_t cycles = 0;
  unsigned waves = 0; ///< that ran
  Oddities oddities;
  Lapses lapses = 0;
  LdsHistory lds;
  std::vector<ExtraRead> extraReads;
  bool readPayload = false;    ///< arithmetic was given a NaN with a payload
  bool hasPartialWave = false; ///< its work-groups do not fill their last wave

  std::string_view rule() const { return std::string_view(fault).substr(0, fault.find(':')); }
  bool overran() const { return rule() == "instruction-limit"; }
};

class Runner final : private Monitor {
public:
  /// A function that is no entry point needs a `signature`.
  Runner(Side& side, Kernel kernel, std::span<const Launch> launches, bool strict, const Signature* signature);

  Run run(Inputs& inputs, const RunOptions& options);
  /// Must be called when the code has been changed.
  void forgetCode() { program_.emplace(side.object, kernel, strict_); }
  std::string describe(uint32_t position) const { return program_->describe(side.addressOf(position)); }

  bool isStrict() const { return strict_; }

  Side& side;
  const Kernel kernel;

private:
  struct LastWrite {
    uint64_t lanes = ~uint64_t{0};
    uint64_t address = 0;
    bool isInLoop = false;
  };
  struct WaveState {
    uint32_t phase = 0;
    const Instruction* previous = nullptr;
    std::vector<LastWrite> writes; ///< by VGPR, in a shader
    std::unique_ptr<Provenance::Origins> origins;
  };

  void startWave(Wave& wave, unsigned index) override;
  void beforeInstruction(Wave& wave, const Instruction& instruction) override;
  void afterReturn(Wave& wave) override;
  void passBarrier(std::span<const uint8_t> lds) override;
  void endGroup(std::span<const uint8_t> lds) override;

  void trackQuads(const Wave& wave, const Instruction& instruction);
  void logResults(Wave& wave, const Instruction& instruction);

  std::span<const Launch> launches_;
  std::vector<std::optional<PreparedLaunch>> prepared_;
  bool strict_;
  std::optional<Program> program_;
  std::vector<uint32_t> lastRun_; ///< that reached each position
  uint32_t runs_ = 0;
  bool exposesLds_;
  std::optional<Caller> caller_;

  Run* run_ = nullptr;
  Inputs* inputs_ = nullptr;
  RunOptions options_;
  const Grid* grid_ = nullptr;
  std::map<const Wave*, WaveState> waves_;
  const Wave* currentWave_ = nullptr;
  WaveState* current_ = nullptr;
  uint32_t phases_ = 0;
  std::vector<uint8_t> initialLds_;
};

} // namespace swell::emu::diff
