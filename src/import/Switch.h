// A switch becomes a balanced tree of comparisons, whose leaves test a few ranges of cases each.
#pragma once

#include "import/Context.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class ConstantInt;
} // namespace llvm

namespace swell::import {

struct SwitchCase {
  const llvm::ConstantInt* value;
  ir::BlockId target;
};

/// Ends the current block. It must take a constant condition, and equal targets.
using EmitBranch = llvm::function_ref<void(ir::Value condition, ir::BlockId ifTrue, ir::BlockId ifFalse)>;

void emitSwitch(Context& cx, const llvm::Value* selector, std::span<const SwitchCase> cases, ir::BlockId otherwise,
                EmitBranch branch);

} // namespace swell::import
