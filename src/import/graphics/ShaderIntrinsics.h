// The intrinsics of shaders: exports, interpolation, and control of which lanes run.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is not one of them.
bool lowerShaderIntrinsic(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
