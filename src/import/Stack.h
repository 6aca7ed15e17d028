// The stack beyond a function's frame: allocas of a size or in a number that is known only as it runs.
//
// The wave has one stack pointer, so an alloca takes the most that any lane asks for. Memory is given back when the
// function returns, or by a llvm.stackrestore that all the lanes of its llvm.stacksave reach together. If only some
// do, the others may still be using it.
#pragma once

#include "import/FunctionState.h"

#include <llvm/IR/Instructions.h>

namespace swell::import {

/// Where a callee finds its stack arguments.
ir::Value stackTop(Context& cx);

void lowerDynamicAlloca(FunctionState& state, const llvm::AllocaInst& alloca);
void lowerStackSave(FunctionState& state, const llvm::CallInst& call);
void lowerStackRestore(FunctionState& state, const llvm::CallInst& call);
void lowerFrameAddress(FunctionState& state, const llvm::CallInst& call);
/// Any call overwrites it, so these must come before all in the function.
ir::Pair returnAddress(Context& cx);
void lowerReturnAddress(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
