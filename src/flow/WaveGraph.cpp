#include "flow/WaveGraph.h"

#include <algorithm>
#include <numeric>

namespace swell::flow {

using namespace ir;

WaveGraph::WaveGraph(Function& fn) : fn_(fn), ownBlocks_(fn.blocks.size()), entry_(ownBlocks_) {
  std::iota(entry_.begin(), entry_.end(), 0);
  origin_ = entry_;
}

BlockId WaveGraph::addBlock(BlockId origin, uint32_t loop) {
  const BlockId id = fn_.addBlock();
  fn_.blocks[id].loop = loop;
  origin_.push_back(origin);
  return id;
}

uint32_t WaveGraph::loopOfEdge(BlockId from, BlockId to) const {
  uint32_t loop = fn_.blocks[from].loop;
  while (loop != kNone && !fn_.loops[loop].contains(to))
    loop = fn_.loops[loop].parent;
  return loop;
}

BlockId WaveGraph::addGate(BlockId block) {
  return entry_[block] = order_.emplace_back(addBlock(block, fn_.blocks[block].loop));
}

BlockId WaveGraph::addEdgeBlock(BlockId to) {
  const BlockId from = origin_[order_.back()];
  return order_.emplace_back(addBlock(from, loopOfEdge(from, to)));
}

void WaveGraph::jump(BlockId from, BlockId to) {
  fn_.append(from, fn_.create(Op::Jump, 0, 0));
  fn_.blocks[from].waveSuccs = {to};
}

void WaveGraph::branch(BlockId from, Op op, BlockId taken, BlockId notTaken) {
  fn_.append(from, fn_.create(op, 0, 0));
  fn_.blocks[from].waveSuccs = {taken, notTaken};
}

void WaveGraph::finish() {
  linkPreds();
  splitCriticalEdges();
  renumber();
}

void WaveGraph::linkPreds() {
  for (BlockId id : order_) {
    for (BlockId& succ : fn_.blocks[id].waveSuccs) {
      if (succ < ownBlocks_ && entry_[succ] != id)
        succ = entry_[succ];
      fn_.blocks[succ].wavePreds.push_back(id);
    }
  }
}

void WaveGraph::splitCriticalEdges() {
  const std::vector<BlockId> unsplit = std::exchange(order_, {});
  for (BlockId id : unsplit) {
    order_.push_back(id);
    if (fn_.blocks[id].waveSuccs.size() != 2)
      continue;
    for (unsigned i = 0; i < 2; ++i) {
      const BlockId to = fn_.blocks[id].waveSuccs[i];
      if (fn_.blocks[to].wavePreds.size() == 1)
        continue;
      const BlockId middle = order_.emplace_back(addBlock(origin_[id], loopOfEdge(id, origin_[to])));
      jump(middle, to);
      fn_.blocks[id].waveSuccs[i] = middle;
    }
  }
  for (Block& block : fn_.blocks)
    block.wavePreds.clear();
  for (BlockId id : order_)
    for (BlockId succ : fn_.blocks[id].waveSuccs)
      fn_.blocks[succ].wavePreds.push_back(id);
}

void WaveGraph::renumber() {
  std::vector<BlockId> newId(order_.size());
  for (BlockId id = 0; id < order_.size(); ++id)
    newId[order_[id]] = id;
  for (BlockId id = 0; id < ownBlocks_; ++id) {
    // The wave reaches a block that is not masked by the same edges as its lanes do.
    Block& block = fn_.blocks[id];
    if (!block.masked && block.preds.size() > 1) {
      const BlockList byOrigin = block.wavePreds;
      for (unsigned i = 0; i < block.preds.size(); ++i)
        block.wavePreds[i] =
            *std::ranges::lower_bound(byOrigin, block.preds[i], {}, [&](BlockId b) { return origin_[b]; });
    }
  }
  for (Loop& loop : fn_.loops) {
    const BlockList& preds = fn_.blocks[loop.header].wavePreds;
    loop.latch = std::max(newId[preds[0]], newId[preds[1]]);
    loop.header = newId[loop.header];
  }
  for (Inst* edge : laneEdges_)
    edge->mods.imm = static_cast<int32_t>(2 * newId[edge->mods.imm / 2]) + edge->mods.imm % 2;
  fn_.reorderBlocks(order_);
}

} // namespace swell::flow
