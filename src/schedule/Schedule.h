// Orders each block: first so that it needs few registers, and then so that loads start early and little stalls.
//
// The most VGPRs that any block needs decide the occupancy. All that this occupancy allows are then spent on latency.
//
// Needs:      selection.
// Guarantees: `RegisterBudget::freeVgprs` is what the chosen occupancy allows. Glued instructions stay together.
// Cost:       a sweep to measure, another for blocks under pressure, and a bounded search above each load.
#pragma once

#include "ir/Function.h"

namespace swell {

void schedule(ir::Function& fn);

} // namespace swell
