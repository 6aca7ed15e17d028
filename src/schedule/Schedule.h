// Orders each block: first so that it needs few registers, and then so that loads start early and little stalls.
//
// The most VGPRs that any block needs decide the occupancy. Where no order is enough, lifespans between blocks are cut
// short (Lifespans.h). All that the occupancy allows are then spent on latency.
//
// Needs:      selection.
// Guarantees: `RegisterBudget::freeVgprs` is what the chosen occupancy allows. Glued instructions stay together.
// Cost:       a sweep to measure, a few for blocks under pressure, and a bounded search above each load.
#pragma once

#include "ir/Function.h"

namespace swell {

void schedule(ir::Function& fn);

} // namespace swell
