// Runs a small set of instructions for one lane, to tell whether a function's meaning has changed.
#pragma once

#include "ir/Module.h"

#include <vector>

namespace swell::test {

/// The first values that the function stores, each with EXEC. It stops after `limit`, or if it seems to loop for ever.
std::vector<uint64_t> storesOf(const ir::MachineFunction& fn, size_t limit);

} // namespace swell::test
