// The function's own scratch memory: incoming stack arguments, and then allocas.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace swell::import {

/// The scratch address of an offset in the frame.
ir::Value frameAddress(Context& cx, uint32_t offset);

/// Records what is known of a frame's base or the stack's top, and gives it back.
ir::Value stackAddress(Context& cx, ir::Value address);

/// Sets memory aside for as long as the function runs, and gives its address.
ir::Value allocateInFrame(Context& cx, uint64_t bytes, uint64_t alignment);

/// Puts each in registers or in the frame, where those that are never needed together share memory.
void placeStaticAllocas(FunctionState& state);
/// All that is left to do for a dynamic one.
void lowerAlloca(FunctionState& state, const llvm::AllocaInst& alloca);

} // namespace swell::import
