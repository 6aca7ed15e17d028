// Buffer intrinsics that no generic memory operation stands for, and that so become machine instructions at once: those
// that convert formats, loads with a status word, and the rarer atomics.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is not one of them.
bool lowerFormattedBufferAccess(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
