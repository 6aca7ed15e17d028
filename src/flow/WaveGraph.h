// Builds the per-wave graph: its edges, the blocks that only it has, and the terminators.
#pragma once

#include "ir/Function.h"

namespace swell::flow {

/// The function's own blocks keep their numbers until `finish`, and must be started in order.
class WaveGraph {
public:
  explicit WaveGraph(ir::Function& fn);

  /// A block through which the wave enters `block`, which is the next to be started.
  ir::BlockId addGate(ir::BlockId block);
  void start(ir::BlockId block) { order_.push_back(block); }
  /// A block for code that runs when the wave goes from the current block to `to`. It still needs its `jump`.
  ir::BlockId addEdgeBlock(ir::BlockId to);

  /// These end a block. An edge to one of the function's own blocks leads to its gate, if it has one.
  void jump(ir::BlockId from, ir::BlockId to);
  void branch(ir::BlockId from, ir::Op op, ir::BlockId taken, ir::BlockId notTaken);
  /// Its `imm` holds a block's number, which will change.
  void noteLaneEdge(ir::Inst& edge) { laneEdges_.push_back(&edge); }

  /// Splits critical edges, and gives all blocks their final numbers.
  void finish();

private:
  ir::BlockId addBlock(ir::BlockId origin, uint32_t loop);
  uint32_t loopOfEdge(ir::BlockId from, ir::BlockId to) const;
  void linkPreds();
  void splitCriticalEdges();
  void renumber();

  ir::Function& fn_;
  ir::BlockId ownBlocks_;
  std::vector<ir::BlockId> order_;
  std::vector<ir::Inst*> laneEdges_;
  std::vector<ir::BlockId> entry_;  ///< of each own block: its gate, or itself
  std::vector<ir::BlockId> origin_; ///< of each block: the own block that it belongs to
};

} // namespace swell::flow
