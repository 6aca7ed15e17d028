// Read-modify-write atomics: one instruction where the hardware has one that can be trusted, and otherwise a loop
// around a compare-and-swap. In scratch memory they are plain code.
#pragma once

#include "import/Memory.h"

namespace swell::import {

/// The type with which the generic atomic `op` computes the result of `inst`, or None if the target cannot.
ir::Type atomicType(const Context& cx, ir::Op op, const llvm::Instruction& inst, ir::Space space);

void lowerAtomicUpdate(FunctionState& state, const llvm::AtomicRMWInst& inst);
void lowerCompareExchange(FunctionState& state, const llvm::AtomicCmpXchgInst& inst);

/// An intrinsic that asks for the very instruction. Fails if the target lacks it.
void lowerAsAtomicInstruction(FunctionState& state, const llvm::CallInst& call, ir::Op op, Address address,
                              const Values& data);
/// The same, if its operands are a pointer and the data.
void lowerAtomicIntrinsic(FunctionState& state, const llvm::CallInst& call, ir::Op op);

} // namespace swell::import
