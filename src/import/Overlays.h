// Which allocas are never needed at the same time, by their lifetime markers, and so may share memory.
//
// Cost: a few sweeps over the blocks, in a function that has two such allocas or more.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace llvm {
class AllocaInst;
}

namespace swell::import {

/// Partitions the static allocas of one function. Each set keeps their order.
std::vector<std::vector<const llvm::AllocaInst*>> findOverlays(std::span<const llvm::AllocaInst* const> allocas);

} // namespace swell::import
