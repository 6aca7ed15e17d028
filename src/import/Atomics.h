// Read-modify-write atomics: one instruction where the hardware has one that can be trusted, and otherwise a loop
// around a compare-and-swap. In scratch memory they are plain code.
#pragma once

#include "import/Memory.h"

namespace swell::import {

void lowerAtomicUpdate(FunctionState& state, const llvm::AtomicRMWInst& inst);
void lowerCompareExchange(FunctionState& state, const llvm::AtomicCmpXchgInst& inst);

} // namespace swell::import
