// What it costs to run blocks with no lane active, against the branch that would skip them.
#pragma once

#include "ir/Function.h"

namespace swell::flow {

class SkipCosts {
public:
  /// Before any block is lowered.
  explicit SkipCosts(const ir::Function& fn);

  /// Whether the blocks from `first` up to `end` are many instructions, or have one that is slow or has effects.
  bool isWorthSkipping(ir::BlockId first, ir::BlockId end) const { return before_[end] - before_[first] > kBranch; }
  /// Whether the block does little more than test and branch.
  bool isOnlyTest(ir::BlockId block) const { return before_[block + 1] - before_[block] <= kTest; }

private:
  /// In instructions.
  static constexpr unsigned kBranch = 8, kTest = 4;

  static unsigned costOf(const Target& target, const ir::Inst& inst);

  std::vector<uint64_t> before_; ///< by block: the cost of all earlier ones
};

} // namespace swell::flow
