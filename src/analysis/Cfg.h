// The normal form of control flow, on which all later stages rely.
//
// Needs:      SSA.
// Guarantees: every block is reachable and every cycle is a Loop, with one preheader and one latch; a loop's exits lead
//             to blocks that only it leads to. Blocks are numbered so that all edges but back edges go forward, a loop
//             is a range, and so is what a block dominates within its loop. The Return, if any, is in the last block.
//             `Block::idom`, `Block::loop` and `Function::loops` are set. No phi has just one value.
// Cost:       linear, times the depth to which irreducible cycles nest.
#pragma once

#include "ir/Function.h"

namespace swell {

void normalizeCfg(ir::Function& fn);

} // namespace swell
