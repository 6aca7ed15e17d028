// What an entry point does before its own code, where the hardware leaves it something to do.
//
// Needs:      `code` has just been expanded from `fn`, so that it is known whether it uses scratch.
// Guarantees: if it or a callee may use scratch, the descriptor and FLAT_SCRATCH are this wave's. Preloaded arguments
//             arrive whatever the firmware. The resources count the SGPRs that this takes.
// Cost:       one insertion into the first block, and one sweep of a shader that uses scratch.
#pragma once

#include "ir/Function.h"

namespace swell {

void addPrologue(const ir::Function& fn, ir::MachineFunction& code);

} // namespace swell
