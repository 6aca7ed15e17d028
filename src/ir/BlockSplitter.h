// Helps a pass to put control flow of its own in the middle of a block.
#pragma once

#include "ir/Builder.h"

namespace swell::ir {

/// Empties a block. The pass hands its instructions back through the builder, across as many new blocks as it likes,
/// and the block at which the builder ends up inherits the successors. `normalizeCfg` must run afterwards.
class BlockSplitter {
public:
  BlockSplitter(Builder& builder, BlockId block);
  BlockSplitter(const BlockSplitter&) = delete;
  BlockSplitter& operator=(const BlockSplitter&) = delete;
  ~BlockSplitter();

  std::span<Inst* const> insts() const { return insts_; }

private:
  Builder& builder_;
  BlockId original_;
  BlockList succs_;
  std::vector<Inst*> insts_;
};

/// A new block in the same loop as the builder's, so that its values are not mistaken for invariant.
BlockId addBlockBeside(Builder& builder);

/// Ends the builder's block with a jump to a new one, and goes on there.
BlockId continueInNewBlock(Builder& builder);

/// Gives a result a new name, and returns the old one for the caller to define by other means. Users need not change.
Value detachResult(Function& fn, Inst& inst, unsigned index);

/// Appends a phi that defines `result`.
Inst& definePhi(Function& fn, BlockId block, Value result, std::span<const Value> operands);

/// Appends a copy of the instruction with fresh results, and with `operands` in its slots.
Inst& cloneInst(Builder& builder, const Inst& inst, std::span<const Value> operands);

} // namespace swell::ir
