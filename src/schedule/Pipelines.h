// Orders that the program asks for, with llvm.amdgcn.sched.group.barrier and llvm.amdgcn.iglp.opt.
//
// The requests between two barriers spell a pipeline: so many instructions of this kind, then so many of that. Each
// step takes the earliest of its kind that are left, after whatever they depend on.
#pragma once

#include "ir/Function.h"

namespace swell::sched {

/// Carries out and removes all requests. Returns, for each block, whether it had any.
std::vector<bool> buildPipelines(ir::Function& fn);

} // namespace swell::sched
