// What each kind of atomicrmw computes, for when no instruction does it in memory.
#pragma once

#include "import/Context.h"

namespace llvm {
class AtomicRMWInst;
} // namespace llvm

namespace swell::import {

/// The value to write. All three are packed.
Values computeUpdate(Context& cx, const llvm::AtomicRMWInst& inst, const Values& old, const Values& operand);

} // namespace swell::import
