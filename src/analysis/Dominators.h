// Constant-time questions about dominance on the per-lane graph.
#pragma once

#include "ir/Function.h"

namespace swell {

/// Needs `Block::idom`, and blocks numbered so that each comes after its dominator.
class DominatorTree {
public:
  explicit DominatorTree(const ir::Function& fn);

  /// A block dominates itself.
  bool dominates(ir::BlockId a, ir::BlockId b) const { return preorder_[b] - preorder_[a] < size_[a]; }
  /// In a walk of the tree that takes children in the order of their numbers.
  uint32_t preorder(ir::BlockId block) const { return preorder_[block]; }

private:
  std::vector<uint32_t> preorder_, size_;
};

/// The nearest block that dominates both.
ir::BlockId commonDominator(const ir::Function& fn, ir::BlockId a, ir::BlockId b);

} // namespace swell
