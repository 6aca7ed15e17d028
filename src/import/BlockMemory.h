// Copying and filling memory: straight code for a few bytes, and loops for more or for an unknown number.
#pragma once

#include "import/Memory.h"

namespace swell::import {

/// Between places that do not overlap.
void copyMemory(FunctionState& state, const Address& to, const Address& from, uint64_t bytes);

/// llvm.memcpy, llvm.memmove, llvm.memset and their inline forms.
void lowerBlockMemory(FunctionState& state, const llvm::CallInst& call);
/// llvm.experimental.memset.pattern
void lowerPatternFill(FunctionState& state, const llvm::CallInst& call);

} // namespace swell::import
