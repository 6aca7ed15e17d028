// Moves the accumulators of matrix instructions to AGPRs.
//
// Accumulators that follow one another, through phis and tied operands, move together. Any other instruction that makes
// or reads one gets a copy. Where AGPRs are a choice, those accumulators stay that would be copied inside a loop,
// and those for which no AGPRs are left.
//
// Needs: selection.
// Cost:  a few sweeps.
#pragma once

#include "ir/Function.h"

namespace swell::sched {

/// Returns about how many AGPRs that takes.
int moveAccumulatorsToAgprs(ir::Function& fn);

} // namespace swell::sched
