// The import of pure computation: operators, casts, comparisons, selects, and the intrinsics that need no memory.
//
// Needs:      the operands defined in the context.
// Guarantees: the result is defined, as accurate as the instruction's flags, its !fpmath and the float mode ask.
//             Remainders of floats, divisions wider than 64 bits and wave reductions add a loop.
// Cost:       linear in the dwords of the operands; quadratic for a wide multiplication.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
class Instruction;
} // namespace llvm

namespace swell::import {

/// A unary or binary operator, a comparison, a select, or a cast other than bitcast and addrspacecast.
void lowerArithmetic(Context& cx, const llvm::Instruction& inst);

/// Returns false, having done nothing, if the intrinsic is not arithmetic, cross-lane or a matrix operation.
bool lowerArithmeticIntrinsic(Context& cx, const llvm::CallInst& call);

} // namespace swell::import
