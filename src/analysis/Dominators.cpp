#include "analysis/Dominators.h"

namespace swell {

using namespace ir;

DominatorTree::DominatorTree(const Function& fn) : preorder_(fn.blocks.size()), size_(fn.blocks.size(), 1) {
  // From the last child to the first, so that each can note how much of its parent's range lies from it onward.
  for (BlockId id = fn.blocks.size(); id-- > 1;) {
    const BlockId parent = fn.blocks[id].idom;
    size_[parent] += size_[id];
    preorder_[id] = size_[parent] - 1;
  }
  for (BlockId id = 1; id < fn.blocks.size(); ++id) {
    const BlockId parent = fn.blocks[id].idom;
    preorder_[id] = preorder_[parent] + size_[parent] - preorder_[id];
  }
}

BlockId commonDominator(const Function& fn, BlockId a, BlockId b) {
  while (a != b) {
    BlockId& later = a > b ? a : b;
    later = fn.blocks[later].idom;
  }
  return a;
}

} // namespace swell
