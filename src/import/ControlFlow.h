// Blocks, phis and terminators.
//
// A phi's results exist from when its block is entered. Each edge reads what it gives them before the branch, and the
// instructions are made at the end, when every block's predecessors are known.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class BasicBlock;
class PHINode;
class SwitchInst;
} // namespace llvm

namespace swell::import {

class ControlFlow {
public:
  /// Makes a block for each that can be reached.
  explicit ControlFlow(FunctionState& state);

  /// Reverse post-order.
  std::span<const llvm::BasicBlock* const> order() const { return order_; }

  /// Starts on a block, and defines its phis.
  void enter(const llvm::BasicBlock& block);
  /// Lowers its terminator, which is none of `Exits`.
  void leave(const llvm::BasicBlock& block);
  void finish();

private:
  /// What becomes of a block of LLVM's.
  struct Join {
    std::vector<ir::Value> results;  ///< of its phis
    std::vector<ir::Value> incoming; ///< a row for each edge
  };

  ir::BlockId blockOf(const llvm::BasicBlock* block) const;
  unsigned incomingIndex(const llvm::PHINode& phi);
  /// Records what the phis of `target` get along a new edge from the current block, if it has any.
  void readIncoming(ir::BlockId target);
  void jump(ir::BlockId target);
  void branch(ir::Value condition, ir::BlockId ifTrue, ir::BlockId ifFalse);
  void lowerSwitch(const llvm::SwitchInst& inst);

  FunctionState& state_;
  std::vector<const llvm::BasicBlock*> order_;
  std::vector<ir::BlockId> blocks_; ///< by LLVM's block number
  std::vector<Join> joins_;         ///< by block
  const llvm::BasicBlock* current_ = nullptr;
  /// For phis with many operands: which one comes from each block.
  llvm::DenseMap<std::pair<const llvm::PHINode*, const llvm::BasicBlock*>, unsigned> incomingIndices_;
};

/// `incoming` has a row for each of the block's predecessors, with an operand for each result.
void insertPhis(ir::Function& fn, ir::BlockId block, std::span<const ir::Value> results,
                std::span<const ir::Value> incoming);

} // namespace swell::import
