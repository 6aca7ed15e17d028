// The blocks at which lanes may be waiting, for a sweep that follows the wave through a function.
#pragma once

#include "ir/Function.h"

#include <queue>

namespace swell {

class WaitingBlocks {
public:
  void add(ir::BlockId block) { heap_.push(block); }
  void arriveAt(ir::BlockId block) {
    while (first() <= block)
      heap_.pop();
  }
  /// The block that the wave may not jump over, or kNone.
  ir::BlockId first() const { return heap_.empty() ? ir::kNone : heap_.top(); }

private:
  std::priority_queue<ir::BlockId, std::vector<ir::BlockId>, std::greater<>> heap_;
};

} // namespace swell
