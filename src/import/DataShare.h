// The counters, semaphores and stacks that the data shares keep, and the variables that lie outside LDS's layout.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
class GlobalVariable;
} // namespace llvm

namespace swell::import {

/// False if the call is not to one of these `llvm.amdgcn.ds.*` intrinsics.
bool lowerDataShareIntrinsic(FunctionState& state, const llvm::CallInst& call);

/// As in llc, each entry point lays out GDS for itself, in the order of first use, after its "amdgpu-gds-size" bytes.
uint32_t addressInGds(Context& cx, const llvm::GlobalVariable& variable);
uint32_t reservedGdsBytes(const llvm::Function& function);

} // namespace swell::import
