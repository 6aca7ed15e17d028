// From allocated IR to machine instructions: moves, spills, frames, calls and branches.
//
// Needs:      `allocateRegisters`.
// Guarantees: each block ends in its branches. `fence` is the only pseudo-instruction left.
//             The resources are the function's own, without its callees'.
// Cost:       one sweep.
#pragma once

#include "ir/Function.h"

namespace swell {

ir::MachineFunction expand(const ir::Function& fn);

} // namespace swell
