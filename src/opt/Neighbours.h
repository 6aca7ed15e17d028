// Finds the loads, and the stores, of a block that one wider access can replace.
#pragma once

#include "ir/Function.h"

namespace swell::opt {

/// All its loads may move up to the first of them, or all its stores down to the last.
struct AccessRun {
  llvm::SmallVector<uint32_t, 8> members; ///< indices in the block, by ascending address
  int32_t offset = 0;
  uint8_t bytes = 0;
  uint8_t alignmentLog2 = 0;
};

std::vector<AccessRun> findAccessRuns(const ir::Function& fn, const ir::Block& block);

} // namespace swell::opt
