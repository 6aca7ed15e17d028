// Arguments that have no names. Source: the code that clang and LLVM 22 emit.
//
// The caller puts them one after another in its frame, each at a multiple of four bytes, and passes a flat pointer to
// them after the named ones. A va_list is such a pointer.
#pragma once

#include "import/FunctionState.h"

#include <llvm/IR/Instructions.h>

namespace swell::import {

/// Gives the pointer to pass.
ir::Pair storeVariableArguments(FunctionState& state, const llvm::CallInst& call);

void lowerListStart(FunctionState& state, const llvm::CallInst& call);
void lowerListCopy(FunctionState& state, const llvm::CallInst& call);
void lowerNextArgument(FunctionState& state, const llvm::VAArgInst& inst);

} // namespace swell::import
