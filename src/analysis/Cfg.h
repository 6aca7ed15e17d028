// The normal form of control flow, on which all later stages rely.
//
// Needs:      SSA.
// Guarantees: every block is reachable and every cycle is a Loop, with one preheader and one latch; a loop's exits lead
//             to blocks that only it leads to. Blocks are numbered so that all edges but back edges go forward, a loop
//             is a range, and so is what a block dominates within its loop. `Block::idom`, `Block::loop` and
//             `Function::loops` are set. No phi has just one predecessor.
// Cost:       linear, times the depth to which cycles nest if any is irreducible.
#pragma once

#include "ir/Function.h"

namespace swell {

void normalizeCfg(ir::Function& fn);

} // namespace swell
