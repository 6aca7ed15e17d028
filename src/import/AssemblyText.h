// Inline assembly that holds instructions: its constraints become the slots of an Assembly.
#pragma once

#include "import/Context.h"

#include <llvm/IR/InlineAsm.h>

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// Of a constraint with alternatives, the first.
llvm::InlineAsm::ConstraintInfoVector constraintsOf(const llvm::InlineAsm& assembly);

void lowerAssemblyText(Context& cx, const llvm::CallInst& call);

/// Instructions of Swell's own that name reserved registers, and so keep their order. Their result is a tuple of so
/// many SGPRs, and an operand is in an SGPR unless it is fixed. In the text, `$n` is the tuple at the n-th slot.
Values emitAssembly(Context& cx, llvm::StringRef text, unsigned resultDwords, const Values& operands);

} // namespace swell::import
