// Divergence: which values may differ between lanes, and which edges the wave cannot simply follow.
//
// The wave runs through the blocks in order. An edge is *deferred* if the lanes that take it must wait at its target
// while others run: because its branch is divergent, or because following it would jump over lanes that already wait
// (Moll and Hack, "Partial Control-Flow Linearization", 2018). That one notion gives both the joins whose phis diverge
// and the plan that `flow` carries out. A loop with a deferred exit is divergent, and all its exits are then deferred.
//
// Needs:      `normalizeCfg`.
// Guarantees: `ValueInfo::divergent`, `Block::deferredEdges`, `masked`, `lanesWait` and `Loop::divergent` are set.
//             A use after a divergent loop of a boolean or a uniform value from inside it goes through a LoopValue.
//             (A phi uses its operand at the end of the predecessor.) A loop header is never masked.
// Cost:       one sweep, and a few more over loops.
#pragma once

#include "ir/Function.h"

namespace swell {

void analyzeDivergence(ir::Function& fn);

} // namespace swell
