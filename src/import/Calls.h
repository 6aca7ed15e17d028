// Calls and returns.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

void lowerCall(FunctionState& state, const llvm::CallInst& call);

/// `ir::kNone` if the call is indirect.
ir::SymbolId calleeSymbol(const FunctionState& state, const llvm::CallInst& call);
ir::Pair calleeAddress(FunctionState& state, const llvm::CallInst& call);

/// Whether the callee of a tail call, which a return follows, can return in the function's place.
bool canJump(const FunctionState& state, const llvm::CallInst& call);
/// Gives the operands that go in registers. The others overwrite the function's own arguments.
Values passToTailCallee(FunctionState& state, const llvm::CallInst& call);
/// Ends the function with a Return whose first two operands are where it goes.
void emitJump(FunctionState& state, ir::Pair target, const Values& operands);

/// The dwords that go back in registers. A result that is too large for them is stored. Null is an undefined result.
Values prepareResult(FunctionState& state, const llvm::Value* result);
void emitReturn(FunctionState& state, std::span<const ir::Value> dwords);

} // namespace swell::import
