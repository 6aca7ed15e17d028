// What the hardware puts in a wave's registers before its first instruction.
#pragma once

#include "emu/Launch.h"

namespace swell::emu {

struct Wave;

struct WavePlace {
  Extent group;
  unsigned index; ///< within the group
  unsigned wavesInGroup;
  /// Firmware that preloads kernel arguments enters 256 bytes past the entry point. Older firmware does neither.
  bool preloadsKernargs;
};

/// Leaves alone the registers that the hardware does.
void setInitialState(Wave& wave, const Kernel& kernel, const Grid& grid, const WavePlace& place);

} // namespace swell::emu
