// The intrinsics that read and set the rounding mode, and the rest of the floating-point environment.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is to none of them.
bool lowerFloatEnvironment(Context& cx, const llvm::CallInst& call);

} // namespace swell::import
