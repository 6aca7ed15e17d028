// Constants: numbers, aggregates, the addresses of variables and functions, and expressions of them.
#pragma once

#include "import/Context.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace swell::import {

/// It makes no LLVM constant, since threads share LLVM's context.
Components lowerConstant(Context& cx, const llvm::Constant& constant);

/// Of a function, or of a variable outside LDS.
ir::Pair symbolAddress(Context& cx, const llvm::GlobalValue& global);
/// Half of an address that the loader writes into the code.
ir::Value absoluteAddress(Context& cx, ir::SymbolId symbol, mc::SymbolRef half);

} // namespace swell::import
