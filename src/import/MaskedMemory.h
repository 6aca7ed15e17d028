// The llvm.masked.* intrinsics. Each element is an access of its own, under a branch unless its condition is known.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is to none of them.
bool lowerMaskedAccess(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
