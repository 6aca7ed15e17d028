// Control flow to EXEC masks and scalar branches.
//
// The per-lane graph stays as it is, and each of its blocks runs with EXEC set to just the lanes that are in it. So
// VGPRs are allocated as for one thread, whatever the order in which the wave visits blocks. This pass builds the
// per-wave graph, and the scalar code that keeps the masks of waiting lanes.
//
// Needs:      selection; `analyzeDivergence`. A Branch with deferred edges tests a mask; any other tests SCC.
// Guarantees: - Blocks are renumbered, and some are added that are on the per-wave graph alone (no `preds`, no `succs`,
//               no VGPRs). Both graphs go forward but for back edges, and loops are still ranges, though an added block
//               may lie between a loop and its preheader, or be its last. `Block::idom` is no longer valid.
//             - A block ends in Return, in Jump to `waveSuccs[0]`, or in an s_cbranch_* that goes to `waveSuccs[0]` if
//               it is taken and to `waveSuccs[1]` if not. The per-wave graph has no critical edge, so SGPR moves for
//               an edge go before a Jump.
//             - A block with SGPR or mask phis has as many `wavePreds` as `preds`, in the same order.
//             - Each per-lane edge into a block with several `preds` has one LaneEdge, whose `imm` is twice the source
//               block plus the successor's index. No instruction touches a VGPR between the source block's last and it.
//               Without slots, EXEC there is the lanes on the edge. Otherwise those are the active lanes whose bit of
//               operand 0 is set (for successor 0) or clear (for successor 1); the result is a mask to use as scratch,
//               and SCC is free.
//             - No LoopValue is left.
// Cost:       linear in blocks and phis, and a sweep over each divergent loop.
#pragma once

#include "ir/Function.h"

namespace swell {

void lowerControlFlow(ir::Function& fn);

} // namespace swell
