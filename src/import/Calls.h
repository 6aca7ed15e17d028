// Calls and returns.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class BasicBlock;
class CallInst;
} // namespace llvm

namespace swell::import {

void lowerCall(FunctionState& state, const llvm::CallInst& call);

/// The call that ends the function's only exit, if the function can jump to its callee instead of returning.
const llvm::CallInst* findTailCall(const FunctionState& state, const llvm::BasicBlock& block);
/// Stands for the call and the return.
void lowerTailCall(FunctionState& state, const llvm::CallInst& call);

/// The dwords that go back in registers. A result that is too large for them is stored. Null is an undefined result.
Values prepareResult(FunctionState& state, const llvm::Value* result);
void emitReturn(FunctionState& state, std::span<const ir::Value> dwords);

} // namespace swell::import
