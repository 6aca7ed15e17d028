// Register allocation.
//
// One engine runs for SGPRs and masks on the per-wave graph, and then for AGPRs and VGPRs on the per-lane graph. It
// walks the blocks in order. Values keep their names, and may change place along the way: a Move before an instruction
// meets its constraints, and a Move on an edge turns one block's state into the next one's.
//
// Needs:      `lowerControlFlow`.
// Guarantees: every Temp's slot but a phi's operand has its `reg` and `kill`, and so has an undefined slot in a tuple
//             of values. A constant that is fixed or tied has been put in its `reg`. A Move of VGPRs right before a
//             LaneEdge acts on that edge's lanes. Moves save and restore the registers that a caller expects to keep.
//             `Function::allocation` is set, and `Function::budget` is raised if single instructions or the calling
//             convention need more.
// Cost:       liveness and two sweeps for each bank, and the size of the register file for each edge and each spill.
#pragma once

#include "ir/Function.h"

namespace swell {

void allocateRegisters(ir::Function& fn);

} // namespace swell
