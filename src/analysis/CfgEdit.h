// Changes to the per-lane graph that keep phis in step.
#pragma once

#include "ir/Function.h"

namespace swell {

ir::Inst& appendPhi(ir::Function& fn, ir::BlockId block, ir::Bank bank, std::span<const ir::Value> operands);

void insertBeforeTerminator(ir::Function& fn, ir::BlockId block, ir::Inst& inst);

/// Puts `newSucc` in the place of `oldSucc` among the block's successors. The caller mends both blocks' `preds`.
void retarget(ir::Block& block, ir::BlockId oldSucc, ir::BlockId newSucc);

/// Removes the predecessors whose entry in `keep` is false, with their phi operands.
void filterPreds(ir::Block& block, std::span<const uint8_t> keep);

/// Routes edges into `target` through new blocks. `groups` has an entry for each predecessor: kNone to leave its edge
/// alone, or a key; the edges with one key share a block.
void funnelEdges(ir::Function& fn, ir::BlockId target, std::span<const uint32_t> groups);

} // namespace swell
