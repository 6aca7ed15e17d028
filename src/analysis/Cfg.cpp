#include "analysis/Cfg.h"

#include "analysis/CfgEdit.h"
#include "analysis/Dominators.h"
#include "analysis/Irreducible.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <numeric>

namespace swell {
namespace {

using namespace ir;

template <class Predicate>
void removePredsIf(Block& block, Predicate remove) {
  llvm::SmallVector<uint8_t> keep;
  for (BlockId pred : block.preds)
    keep.push_back(!remove(pred));
  filterPreds(block, keep);
}

void foldConstantBranches(Function& fn) {
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    Block& block = fn.blocks[id];
    if (block.succs.size() != 2 || block.terminator().operand(0).isTemp())
      continue;
    const unsigned taken = block.terminator().operand(0).isConstant(0) ? 1 : 0;
    removePredsIf(fn.blocks[block.succs[1 - taken]], [&](BlockId pred) { return pred == id; });
    block.succs = {block.succs[taken]};
    block.terminator().op = Op::Jump;
    block.terminator().numOperands = 0;
  }
}

/// Also drops the blocks that cannot be reached. A branch's first successor comes first where there is a choice.
void sortInReversePostOrder(Function& fn) {
  std::vector<BlockId> order;
  std::vector<uint8_t> seen(fn.blocks.size());
  std::vector<std::pair<BlockId, unsigned>> path{{0, fn.blocks[0].succs.size()}};
  while (!path.empty()) {
    auto& [id, succsLeft] = path.back();
    if (succsLeft == 0) {
      order.push_back(id);
      path.pop_back();
    } else if (const BlockId succ = fn.blocks[id].succs[--succsLeft]; !std::exchange(seen[succ], true)) {
      path.emplace_back(succ, fn.blocks[succ].succs.size());
    }
  }
  if (order.size() != fn.blocks.size())
    for (BlockId id : order)
      removePredsIf(fn.blocks[id], [&](BlockId pred) { return pred != 0 && !seen[pred]; });
  std::ranges::reverse(order);
  fn.reorderBlocks(order);
}

/// Of the graph without the edges that go backward, which has the same dominators if it is reducible.
void findDominators(Function& fn) {
  llvm::SmallVector<BlockId> preds;
  for (BlockId id = 1; id < fn.blocks.size(); ++id) {
    // Latest first, so that the join of a long chain of tests climbs the tree just once.
    preds.assign(fn.blocks[id].preds);
    std::ranges::sort(preds, std::greater());
    BlockId idom = kNone;
    for (BlockId pred : preds)
      if (pred < id)
        idom = idom == kNone ? pred : commonDominator(fn, idom, pred);
    fn.blocks[id].idom = idom;
  }
}

bool isReducible(const Function& fn, const DominatorTree& tree) {
  for (BlockId id = 0; id < fn.blocks.size(); ++id)
    for (BlockId succ : fn.blocks[id].succs)
      if (succ <= id && !tree.dominates(succ, id))
        return false;
  return true;
}

/// For each block, the header of the innermost loop around it; for a header, that of the loop around its own.
struct LoopNesting {
  std::vector<BlockId> enclosing;
  std::vector<uint8_t> isHeader;

  explicit LoopNesting(const Function& fn) : enclosing(fn.blocks.size(), kNone), isHeader(fn.blocks.size()) {
    // Inner loops first, each collapsed into its header once it is found (Tarjan, 1974).
    std::vector<BlockId> leader(fn.blocks.size()), work;
    std::iota(leader.begin(), leader.end(), 0);
    for (BlockId header = fn.blocks.size(); header-- > 0;) {
      llvm::copy_if(fn.blocks[header].preds, std::back_inserter(work), [&](BlockId pred) { return pred >= header; });
      isHeader[header] = !work.empty();
      while (!work.empty()) {
        BlockId id = work.back();
        work.pop_back();
        while (leader[id] != id)
          id = leader[id] = leader[leader[id]];
        if (id == header)
          continue;
        leader[id] = enclosing[id] = header;
        llvm::append_range(work, fn.blocks[id].preds);
      }
    }
  }
};

/// Walks the dominator tree, but holds back what lies outside a loop until the loop is complete.
void sortByLoopsAndDominance(Function& fn, const DominatorTree& tree) {
  const LoopNesting nesting(fn);
  const size_t count = fn.blocks.size();
  std::vector<BlockId> preorder(count);
  for (BlockId id = 0; id < count; ++id)
    preorder[tree.preorder(id)] = id;

  // Killed lanes wait for ever, so their block comes after all others.
  const auto graveyard =
      std::ranges::find(preorder, Op::Abandon, [&](BlockId id) { return fn.blocks[id].terminator().op; });
  if (graveyard != preorder.end())
    std::rotate(graveyard, graveyard + 1, preorder.end());

  // Each loop's members as a linked list, in which a header stands for its whole loop.
  std::vector<BlockId> firstMember(count, kNone), nextMember(count, kNone);
  BlockId firstOutermost = kNone;
  for (BlockId id : llvm::reverse(preorder)) {
    const BlockId header = nesting.enclosing[id];
    nextMember[id] = std::exchange(header == kNone ? firstOutermost : firstMember[header], id);
  }

  std::vector<BlockId> order;
  fn.loops.clear();
  uint32_t loop = kNone;
  for (BlockId id = firstOutermost; id != kNone || loop != kNone;) {
    if (id == kNone) {
      fn.loops[loop].latch = order.size() - 1;
      id = nextMember[order[fn.loops[loop].header]];
      loop = fn.loops[loop].parent;
      continue;
    }
    if (nesting.isHeader[id]) {
      const auto depth = static_cast<uint16_t>(loop == kNone ? 1 : fn.loops[loop].depth + 1);
      fn.loops.push_back({.header = static_cast<BlockId>(order.size()), .parent = loop, .depth = depth});
      loop = fn.loops.size() - 1;
    }
    order.push_back(id);
    fn.blocks[id].loop = loop;
    id = nesting.isHeader[id] ? firstMember[id] : nextMember[id];
  }
  fn.reorderBlocks(order);
}

void sortBlocks(Function& fn) {
  for (Block& block : fn.blocks)
    block.idom = kNone;
  while (true) {
    sortInReversePostOrder(fn);
    findDominators(fn);
    if (const DominatorTree tree(fn); isReducible(fn, tree))
      return sortByLoopsAndDominance(fn, tree);
    makeReducible(fn);
  }
}

/// The outermost loop that an edge leaves, or kNone.
uint32_t loopLeftBy(const Function& fn, BlockId from, BlockId to) {
  uint32_t left = kNone;
  for (uint32_t loop = fn.blocks[from].loop; loop != kNone && !fn.loops[loop].contains(to);
       loop = fn.loops[loop].parent)
    left = loop;
  return left;
}

void dedicateExits(Function& fn, BlockId id, bool isHeader) {
  llvm::SmallVector<uint32_t> groups;
  for (BlockId pred : fn.blocks[id].preds)
    groups.push_back(loopLeftBy(fn, pred, id));
  if (isHeader || !llvm::all_equal(groups))
    funnelEdges(fn, id, groups);
}

void unifyEntriesAndBackEdges(Function& fn, BlockId header, const llvm::SmallVector<BlockId>& latches) {
  const BlockList& preds = fn.blocks[header].preds;
  const auto isLatch = [&](BlockId pred) { return std::ranges::binary_search(latches, pred); };
  const BlockId firstEntry = *llvm::find_if_not(preds, isLatch);
  const bool hasPreheader = preds.size() == latches.size() + 1 && fn.blocks[firstEntry].succs.size() == 1;
  llvm::SmallVector<uint32_t> groups;
  for (BlockId pred : preds)
    groups.push_back(isLatch(pred) ? (latches.size() == 1 ? kNone : 0) : (hasPreheader ? kNone : 1));
  funnelEdges(fn, header, groups);
}

/// Adds the preheaders, latches and exit blocks that are missing, and says whether there were any.
bool simplifyLoops(Function& fn) {
  const BlockId count = fn.blocks.size();
  for (BlockId id = 1; id < count; ++id) {
    const uint32_t loop = fn.blocks[id].loop;
    const bool isHeader = loop != kNone && fn.loops[loop].header == id;
    dedicateExits(fn, id, isHeader);
    if (!isHeader)
      continue;
    llvm::SmallVector<BlockId> latches;
    for (BlockId pred : fn.blocks[id].preds)
      if (fn.loops[loop].contains(pred < count ? pred : fn.blocks[pred].preds.front()))
        latches.push_back(pred);
    std::ranges::sort(latches);
    unifyEntriesAndBackEdges(fn, id, latches);
  }
  return fn.blocks.size() != count;
}

/// The one value that a phi can have, if it is available without the phi.
std::optional<Value> onlyValue(const Inst& phi, const Replacements& replacements) {
  Value only = Value::undef();
  bool someUndefined = false;
  for (const Value& slot : phi.operands()) {
    const Value operand = replacements.resolve(slot);
    someUndefined |= operand.isUndef();
    if (operand.isUndef() || operand == phi.result() || operand == only)
      continue;
    if (!only.isUndef())
      return std::nullopt;
    only = operand;
  }
  return someUndefined && only.isTemp() ? std::nullopt : std::optional(only);
}

void removeTrivialPhis(Function& fn) {
  Replacements replacements;
  const auto simplify = [&](Block& block) {
    const auto phisEnd = block.insts.begin() + std::ssize(block.phis());
    const auto isTrivial = [&](const Inst* phi) {
      const std::optional<Value> only = onlyValue(*phi, replacements);
      if (only)
        replacements.add(phi->result(), *only);
      return only.has_value();
    };
    block.insts.erase(std::remove_if(block.insts.begin(), phisEnd, isTrivial), phisEnd);
  };
  llvm::for_each(fn.blocks, simplify);
  for (const Loop& loop : llvm::reverse(fn.loops))
    simplify(fn.blocks[loop.header]);
  replacements.applyToAll(fn);
}

} // namespace

void normalizeCfg(Function& fn) {
  if (fn.blocks.size() == 1)
    return;
  foldConstantBranches(fn);
  sortBlocks(fn);
  if (!fn.loops.empty() && simplifyLoops(fn))
    sortBlocks(fn);
  removeTrivialPhis(fn);
}

} // namespace swell
