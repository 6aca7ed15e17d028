// Made-up launches: the shapes of grids, the arguments that a runtime would set, and a stage's input registers.
#pragma once

#include "emu/Launch.h"
#include "emu/diff/World.h"

namespace swell::emu::diff {

/// Launches that both kernels accept, smallest first, and last one group of the greatest size, which is often the
/// only size that a kernel was written for. `groupLanes` is a shader's work-group size, or 0 for one wave.
/// Matrix instructions read even the lanes that do not exist, so a kernel with any needs `wholeWaves`.
std::vector<Launch> makeLaunches(const Kernel& a, const Kernel& b, uint32_t groupLanes, bool wholeWaves);

/// For an entry point with a signature. Small tests seldom expect a second lane, so some launches have only one.
std::vector<Launch> makeSmallLaunches(const Kernel& a, const Kernel& b, bool wholeWaves);

struct PreparedLaunch {
  Grid grid;
  World::FixedWords fixed;
};

PreparedLaunch prepareLaunch(const Kernel& kernel, const Launch& launch, Memory& memory);

/// Some quads are whole, some have helper lanes and some are absent.
void coverPixels(Wave& wave, uint32_t seed);

/// Gives a wave of a shader stage its inputs. With `provenance`, this fixes them and notes their origins.
void startStage(Wave& wave, unsigned index, const Kernel& kernel, const Grid& grid, Inputs& inputs,
                Provenance* provenance, Provenance::Origins* origins);

} // namespace swell::emu::diff
