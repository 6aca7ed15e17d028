// How each masked block learns which lanes are waiting for it.
#pragma once

#include "ir/Function.h"

namespace swell::flow {

struct Join {
  enum class Kind : uint8_t {
    None,    ///< not masked
    Restore, ///< every lane that leaves the anchor arrives here, so it is enough to save EXEC there
    Collect, ///< each edge adds its lanes to a mask
    End,     ///< nothing runs here but the end of the program, which needs no mask
  };

  Kind kind = Kind::None;
  /// The nearest dominator in the same loop. It runs once before each time that this block does, so masks start there.
  ir::BlockId anchor = ir::kNone;
  ir::Value mask;
  llvm::SmallVector<const ir::Inst*, 1> maskPhis; ///< taken out of the block, to be collected like the mask
};

/// One for each block.
std::vector<Join> planJoins(ir::Function& fn);

/// The first block to which each loop exits, or kNone.
std::vector<ir::BlockId> firstExits(const ir::Function& fn);

} // namespace swell::flow
