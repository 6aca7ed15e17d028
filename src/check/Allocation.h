// Proves a register allocation right, in the manner of regalloc2's checker.
//
// It runs the function on symbols: each register and spill slot holds the name of a value, or a constant, or nothing
// known, and where paths meet only what they agree on is kept. Every operand must then find its own name in its
// register. It also checks tuples, alignment, fixed, tied and late operands, the budget and the calling convention.
//
// Needs: `allocateRegisters`, with which it shares no logic.
// Cost:  blocks times locations, and a sweep for each level of loops.
#pragma once

#include "ir/Function.h"

namespace swell {

/// Reports the first fault by `internalError`.
void checkAllocation(const ir::Function& fn);

} // namespace swell
