// Many files in one command.
//
// Each gets a process of its own, so that a file which crashes LLVM's reader or exhausts memory stops no other, and no
// module has to be taken apart.
#pragma once

#include "CommandLine.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <span>

namespace swell {

/// Calls `compile` in a child process for each job, `processes` at a time; it must exit. What a child writes to
/// standard error is shown in one piece when it ends. Returns whether all succeeded.
bool runBatch(std::span<const Job> jobs, unsigned processes, llvm::function_ref<void(const Job&)> compile);

} // namespace swell
