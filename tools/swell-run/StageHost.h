// The pipeline around a shader that swell-run runs: inputs come from files, and exports become lines of text.
#pragma once

#include "emu/Launch.h"
#include "emu/Monitor.h"

namespace swell::run {

struct StageOptions {
  uint32_t waveSize = 64;
  uint64_t exec = UINT64_MAX;
  std::optional<uint32_t> addressHigh; ///< makes pointers 32 bits wide
  std::string vgprs;
  std::string attributes;
  std::string exports;
};

class StageHost final : public emu::Monitor, private emu::Pipeline {
public:
  /// The arguments fill the SGPRs from s0 on.
  StageHost(const emu::Kernel& kernel, const emu::Launch& launch, const StageOptions& options);

  const std::string& log() const { return log_; }

private:
  void startWave(emu::Wave& wave, unsigned index) override;
  uint32_t attribute(const emu::AttributeWord& word) override;
  void receiveExport(unsigned wave, unsigned lane, const emu::Export& data) override;
  void receivePixelMask(unsigned wave, uint64_t alive) override;
  void receiveMessage(unsigned wave, uint32_t message, uint32_t m0) override;

  const emu::Kernel& kernel_;
  uint32_t groupLanes_;
  uint64_t exec_;
  std::vector<uint32_t> sgprs_;
  std::vector<uint32_t> vgprs_;
  std::vector<uint32_t> attributes_;
  unsigned waves_ = 0;
  std::string log_;
};

} // namespace swell::run
