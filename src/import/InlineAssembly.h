// Inline assembly. Where it holds no instruction, programs use it to hide a value from the optimizer, to ask for a
// register bank, or to keep memory accesses in order.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

void lowerInlineAssembly(Context& cx, const llvm::CallInst& call);

/// Copies of the dwords that nothing sees through.
Values emitOpaque(Context& cx, ir::Bank bank, const Values& dwords);

} // namespace swell::import
