#include "analysis/CfgEdit.h"

#include "ir/BlockSplitter.h"

#include <algorithm>
#include <numeric>

namespace swell {

using namespace ir;

Inst& appendPhi(Function& fn, BlockId block, Bank bank, std::span<const Value> operands) {
  return definePhi(fn, block, fn.addValue(bank), operands);
}

void insertBeforeTerminator(Function& fn, BlockId block, Inst& inst) {
  inst.block = block;
  std::vector<Inst*>& insts = fn.blocks[block].insts;
  insts.insert(insts.end() - 1, &inst);
}

void retarget(Block& block, BlockId oldSucc, BlockId newSucc) { *std::ranges::find(block.succs, oldSucc) = newSucc; }

void filterPreds(Block& block, std::span<const uint8_t> keep) {
  const auto compact = [&](auto entries) {
    unsigned kept = 0;
    for (unsigned i = 0; i < keep.size(); ++i)
      if (keep[i] != 0)
        entries[kept++] = entries[i];
    return kept;
  };
  for (Inst* phi : block.phis())
    phi->numOperands = compact(phi->operands());
  block.preds.truncate(compact(std::span(block.preds)));
}

namespace {

/// The new block takes the place of the first of these predecessors.
void funnel(Function& fn, BlockId target, std::span<const unsigned> predIndices) {
  const BlockId id = fn.addBlock();
  Block& to = fn.blocks[target];
  for (unsigned index : predIndices) {
    retarget(fn.blocks[to.preds[index]], target, id);
    fn.blocks[id].preds.push_back(to.preds[index]);
  }
  llvm::SmallVector<Value> incoming;
  for (Inst* phi : to.phis()) {
    incoming.clear();
    for (unsigned index : predIndices)
      incoming.push_back(phi->operand(index));
    if (std::ranges::adjacent_find(incoming, std::not_equal_to()) != incoming.end())
      phi->operands()[predIndices.front()] = appendPhi(fn, id, fn.bankOf(phi->result()), incoming).result();
  }
  fn.append(id, fn.create(Op::Jump, 0, 0));
  fn.blocks[id].succs = {target};
  to.preds[predIndices.front()] = id;
}

} // namespace

void funnelEdges(Function& fn, BlockId target, std::span<const uint32_t> groups) {
  llvm::SmallVector<unsigned> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](unsigned index) { return std::pair(groups[index], index); });

  llvm::SmallVector<uint8_t> keep(groups.size(), 1);
  for (auto* first = order.begin(); first != order.end() && groups[*first] != kNone;) {
    auto* last = std::find_if(first, order.end(), [&](unsigned index) { return groups[index] != groups[*first]; });
    funnel(fn, target, {first, last});
    while (++first != last)
      keep[*first] = 0;
  }
  filterPreds(fn.blocks[target], keep);
}

} // namespace swell
