// Intrinsics that reach memory through a buffer resource.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is not a buffer load, store or atomic.
bool lowerBufferAccess(FunctionState& state, const llvm::CallInst& call);

void lowerScalarBufferLoad(FunctionState& state, const llvm::CallInst& call);
void lowerMakeResource(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
