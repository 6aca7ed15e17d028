// Pointer arithmetic and casts.
//
// An address is built as `base + variable terms + constant`, with constants drawn out of the indices, so that
// neighbouring accesses share one value and differ in their offsets.
#pragma once

#include "import/Context.h"

namespace llvm {
class GEPOperator;
class GetElementPtrInst;
class User;
} // namespace llvm

namespace swell::import {

/// A pointer as a sum. The base of a 32-bit pointer has no high half, and that of a fat pointer is just its offset.
struct SplitPointer {
  ir::Pair base;
  int32_t displacement = 0;
};

/// The components of the result.
Values computeGep(Context& cx, const llvm::GEPOperator& gep);

/// If only loads and stores use the result, its constant is never added: they must read it with `readPointer`.
void lowerGep(Context& cx, const llvm::GetElementPtrInst& gep);

/// The pointer operand of an access. The displacement may go into the instruction's offset field.
SplitPointer readPointer(Context& cx, const llvm::Value* pointer);

/// Converts the first operand of a cast or a call to the type of its result.
Values computeSpaceCast(Context& cx, const llvm::User& cast, bool isNonNull = false);

/// Whether it is a pointer into a buffer, raw or strided, or a vector of such.
bool isFatPointer(const llvm::Type* type);
/// The pointer of so many dwords to the start of a resource.
Values fatPointerTo(const Values& resource, unsigned dwords);

/// The upper half of flat addresses in LDS or in scratch.
ir::Value aperture(Context& cx, ir::Space space);

/// The upper half of addresses in the 32-bit constant address space.
ir::Value constantSpaceHighBits(const Context& cx);

} // namespace swell::import
