// Waterfall loops.
//
// Some operands, such as descriptors, must be in SGPRs although their value differs between lanes. Such an instruction
// is put in a loop that takes the first active lane's value, serves all lanes that share it, and retires them. The loop
// is ordinary divergent control flow, so no later stage knows of it.
//
// Needs:      `analyzeDivergence`, which it keeps true.
// Guarantees: no descriptor, sampler, scalar offset or call target is divergent.
// Cost:       one sweep; only a function with such an operand is analyzed again.
#pragma once

#include "ir/Function.h"

namespace swell {

void insertWaterfallLoops(ir::Function& fn);

} // namespace swell
