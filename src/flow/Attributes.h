// Where a pixel shader loads its attributes from LDS.
//
// A load spreads an attribute over the four lanes of a quad, and interpolation reads them all. That is free only where
// quads are whole, so both move up out of divergent code, and above kills, if their operands allow. Neighbouring loads
// are then issued together, so that their latencies overlap.
//
// Needs:      `analyzeDivergence`, which it keeps true; `lowerPixelModes`.
// Guarantees: nothing; `isolateWholeWaveCode` deals with what stays behind.
// Cost:       nothing but in a pixel shader with `Function::usesWholeWave`; then two sweeps.
#pragma once

#include "ir/Function.h"

namespace swell {

void placeAttributeLoads(ir::Function& fn);

} // namespace swell
