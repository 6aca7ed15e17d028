// Inline assembly that holds instructions: its constraints become the slots of an Assembly.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

void lowerAssemblyText(Context& cx, const llvm::CallInst& call);

} // namespace swell::import
