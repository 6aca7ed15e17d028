// Checks that code avoids the sequences that the hardware does not interlock.
#pragma once

#include "ir/Module.h"

namespace swell {

/// Calls internalError, naming the block, the instruction and the rule, if a hazard is left on any path. The code is
/// final, but its branches still hold block indices.
void checkHazards(const ir::MachineFunction& function);

} // namespace swell
