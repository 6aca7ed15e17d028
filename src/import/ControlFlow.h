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
  bool hasOneExit() const { return exit_ == ir::kNone; }

  /// Starts on a block, and defines its phis.
  void enter(const llvm::BasicBlock& block);
  /// Lowers its terminator.
  void leave(const llvm::BasicBlock& block);
  void finish();

private:
  /// What becomes of a block of LLVM's, or the one block that returns.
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
  void lowerExit(const llvm::Value* result);

  FunctionState& state_;
  std::vector<const llvm::BasicBlock*> order_;
  std::vector<ir::BlockId> blocks_; ///< by LLVM's block number
  std::vector<Join> joins_;         ///< by block
  const llvm::BasicBlock* current_ = nullptr;
  ir::BlockId exit_ = ir::kNone; ///< if several blocks return
  /// For phis with many operands: which one comes from each block.
  llvm::DenseMap<std::pair<const llvm::PHINode*, const llvm::BasicBlock*>, unsigned> incomingIndices_;
};

} // namespace swell::import
