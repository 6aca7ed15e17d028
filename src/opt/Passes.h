// The passes of `optimize`. Each is one sweep, needs divergence and keeps it true.
#pragma once

#include "ir/Function.h"

namespace swell::opt {

/// Lets one lane do an atomic addition for its wave. If it says that it did, control flow must be analyzed again.
bool combineAtomics(ir::Function& fn);

/// Splits addresses into the uniform base, the lane offset and the constant that the hardware adds for nothing.
void splitAddresses(ir::Function& fn);

/// Derives each of a series of products from the one before it.
void reduceStrides(ir::Function& fn);

/// Has loops test their counters' new values, and count where they multiplied.
void simplifyCounters(ir::Function& fn);

/// Replaces short divergent branches by selects. If it says that it did, control flow must be analyzed again.
bool convertBranchesToSelects(ir::Function& fn);

/// Deletes dead code, and moves computations into the branch that needs them.
void sinkAndSweep(ir::Function& fn);

/// Numbers values across blocks, and moves invariant ones out of loops.
void hoistAndReuse(ir::Function& fn);

/// Sets `unclobbered` on the global and image loads of a kernel that no store can precede.
void findUnclobberedLoads(ir::Function& fn);

/// Merges loads, and stores, of neighbouring addresses.
void mergeAccesses(ir::Function& fn);

} // namespace swell::opt
