// The start of a function: its Inputs, and from them its arguments and hidden inputs.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// A kernel loads the arguments that it uses. Any other function follows the calling convention.
void lowerEntry(FunctionState& state);

/// An intrinsic for which `inputReadBy` has an answer.
void lowerHiddenInput(FunctionState& state, const llvm::CallInst& call, ir::HiddenInput input);

} // namespace swell::import
