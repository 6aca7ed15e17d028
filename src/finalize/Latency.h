// How long results take, for ordering and hints. No result depends on these. Source: LLVM's SISchedule.td, and for
// memory a guess that need only be much longer than ALU work.
#pragma once

#include "target/Instructions.h"

namespace swell::finalizer {

struct Timing {
  uint8_t issue;    ///< cycles until the next instruction
  uint16_t latency; ///< cycles until its result
};

constexpr Timing kTimings[] = {
    {1, 1},   // Control
    {1, 2},   // Salu
    {1, 40},  // Smem
    {1, 5},   // Valu
    {1, 10},  // Trans
    {16, 38}, // Double
    {32, 36}, // Matrix
    {1, 40},  // Lds
    {1, 320}, // Vmem
    {1, 320}, // Flat
    {1, 1},   // Export
};
static_assert(std::size(kTimings) == static_cast<size_t>(Unit::Export) + 1);

constexpr Timing timingOf(Unit unit) { return kTimings[static_cast<size_t>(unit)]; }

} // namespace swell::finalizer
