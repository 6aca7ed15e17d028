// Loads that move data between lanes: those that transpose a tile, and those that go straight into LDS.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is not one of them.
bool lowerTransfer(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
