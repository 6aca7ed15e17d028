// Intrinsics other than those that only compute.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the intrinsic is not about memory, pointers, hidden inputs, the wave, or hints to the compiler.
bool lowerIntrinsic(FunctionState& state, const llvm::CallInst& call);

[[noreturn]] void refuseIntrinsic(const llvm::CallInst& call);

/// A call to a name that starts with "llvm.", and that this version of LLVM does not know. Fails on all but a few.
void lowerRetiredIntrinsic(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
