// Barriers between the waves of a work-group: the group's own, whole or in halves, and named ones.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class CallInst;
class GlobalVariable;
} // namespace llvm

namespace swell::import {

/// False if the call is not to a barrier's intrinsic.
bool lowerBarrierIntrinsic(FunctionState& state, const llvm::CallInst& call);

/// Such a variable is declared in LDS, but takes none.
bool isNamedBarrier(const llvm::GlobalVariable& variable);
/// The barriers are numbered in the order of the module, and the address holds the number.
uint32_t addressOfNamedBarrier(const Context& cx, const llvm::GlobalVariable& variable);

} // namespace swell::import
