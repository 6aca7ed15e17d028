// Direct calls and returns.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

void lowerCall(FunctionState& state, const llvm::CallInst& call);

/// The dwords that go back in registers. A result that is too large for them is stored. Null is an undefined result.
Values prepareResult(FunctionState& state, const llvm::Value* result);
void emitReturn(Context& cx, std::span<const ir::Value> dwords);

} // namespace swell::import
