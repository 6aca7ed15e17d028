#include "flow/Joins.h"

#include <algorithm>

namespace swell::flow {
namespace {

using namespace ir;

BlockId anchorOf(const Function& fn, BlockId id) {
  BlockId anchor = fn.blocks[id].idom;
  while (!fn.loopContains(anchor, id))
    anchor = fn.loops[fn.blocks[anchor].loop].preheader();
  return anchor;
}

void takeMaskPhis(const Function& fn, Block& block, Join& join) {
  const auto phisEnd = block.insts.begin() + std::ssize(block.phis());
  const auto take = [&](const Inst* phi) {
    if (fn.bankOf(phi->result()) != Bank::Mask)
      return false;
    join.maskPhis.push_back(phi);
    return true;
  };
  block.insts.erase(std::remove_if(block.insts.begin(), phisEnd, take), phisEnd);
}

} // namespace

std::vector<Join> planJoins(Function& fn) {
  std::vector<Join> joins(fn.blocks.size());
  // Blocks with an edge that jumps over the current one. All between a block and its anchor are dominated by the
  // anchor, so a lane can miss the block only by such an edge.
  std::vector<BlockId> jumpers;
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    Block& block = fn.blocks[id];
    while (!jumpers.empty() && std::ranges::max(fn.blocks[jumpers.back()].succs) <= id)
      jumpers.pop_back();
    if (block.masked) {
      Join& join = joins[id];
      join.anchor = anchorOf(fn, id);
      if (block.terminator().op == Op::Abandon || (fn.endsWave() && block.insts.front()->op == Op::Return)) {
        join.kind = Join::Kind::End;
      } else {
        join.kind = jumpers.empty() || jumpers.back() < join.anchor ? Join::Kind::Restore : Join::Kind::Collect;
        join.mask = fn.addValue(Bank::Mask);
      }
      takeMaskPhis(fn, block, join);
    }
    if (!block.succs.empty())
      jumpers.push_back(id);
  }
  return joins;
}

std::vector<BlockId> firstExits(const Function& fn) {
  std::vector<BlockId> exits(fn.loops.size(), kNone);
  for (const Block& block : fn.blocks)
    for (BlockId succ : block.succs)
      for (uint32_t loop = block.loop; loop != kNone && !fn.loops[loop].contains(succ); loop = fn.loops[loop].parent)
        exits[loop] = std::min(exits[loop], succ);
  return exits;
}

} // namespace swell::flow
