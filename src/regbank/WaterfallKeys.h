// What a waterfall loop must make uniform.
#pragma once

#include "ir/Function.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace swell::waterfall {

using Values = llvm::SmallVector<ir::Value, 8>;

/// Visits each slot of a memory instruction or a call that the hardware reads from SGPRs.
void forEachScalarSlot(ir::Inst& inst, llvm::function_ref<void(ir::Value&)> visit);

/// The distinct divergent values in those slots.
Values divergentScalars(const ir::Function& fn, ir::Inst& inst);

/// The values to loop on, and how to compute the scalar operands from them.
struct Keys {
  Values values;
  llvm::SmallVector<const ir::Inst*, 8> recipe; ///< operands first
};

/// A descriptor is mostly a read-only load by some index. Looping on the index compares one dword in place of up to
/// twelve, and lets the scalar unit do the load. `user` is in `block`, or was before that was split.
Keys chooseKeys(const ir::Function& fn, const Values& scalars, const ir::Inst& user, ir::BlockId block);

} // namespace swell::waterfall
