// Checks that code waits for memory before it uses what is in flight.
#pragma once

#include "ir/Module.h"

namespace swell {

/// Calls internalError, naming the block, the instruction and the rule, if a wait is missing on any path. The code is
/// final, but its branches still hold block indices.
void checkWaits(const ir::MachineFunction& function);

} // namespace swell
