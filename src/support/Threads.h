// Independent tasks on several threads, with the outcome that one thread would give.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace swell {

/// How many cores this process may run on.
unsigned availableCores();

/// Calls `task(index, worker)` for each index below `count`, on at most `workers` threads, of which the caller's is
/// number 0. If tasks throw, it rethrows what the one of lowest index did; later ones may not have run.
void forEachInParallel(unsigned count, unsigned workers, llvm::function_ref<void(unsigned, unsigned)> task);

} // namespace swell
