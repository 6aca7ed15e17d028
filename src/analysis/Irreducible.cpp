#include "analysis/Irreducible.h"

#include "analysis/CfgEdit.h"

#include <algorithm>
#include <numeric>

namespace swell {
namespace {

using namespace ir;
using Region = std::vector<BlockId>;

/// Tarjan's strongly connected components, of the graph that a region's blocks span.
class CycleFinder {
public:
  explicit CycleFinder(const Function& fn) : fn_(fn) {}

  /// Those of more than one block.
  std::vector<Region> cyclesIn(const Region& region) {
    number_.resize(fn_.blocks.size(), kDone);
    for (BlockId id : region)
      number_[id] = kUnseen;
    std::vector<Region> cycles;
    for (BlockId root : region) {
      if (number_[root] == kUnseen)
        enter(root);
      while (!path_.empty())
        step(cycles);
    }
    return cycles;
  }

private:
  static constexpr uint32_t kDone = kNone, kUnseen = kNone - 1;

  struct Frame {
    BlockId block;
    uint32_t lowest;
    unsigned nextSucc = 0;
  };

  void enter(BlockId id) {
    number_[id] = open_.size();
    path_.push_back({id, number_[id]});
    open_.push_back(id);
  }

  void step(std::vector<Region>& cycles) {
    Frame& top = path_.back();
    const BlockList& succs = fn_.blocks[top.block].succs;
    if (top.nextSucc < succs.size()) {
      const BlockId succ = succs[top.nextSucc++];
      if (number_[succ] == kUnseen)
        enter(succ);
      else
        top.lowest = std::min(top.lowest, number_[succ]);
      return;
    }
    const Frame done = top;
    path_.pop_back();
    if (done.lowest < number_[done.block]) {
      path_.back().lowest = std::min(path_.back().lowest, done.lowest);
      return;
    }
    Region component(open_.begin() + done.lowest, open_.end());
    open_.resize(done.lowest);
    for (BlockId id : component)
      number_[id] = kDone;
    if (component.size() > 1)
      cycles.push_back(std::move(component));
  }

  const Function& fn_;
  std::vector<uint32_t> number_; ///< the place in `open_`
  std::vector<BlockId> open_;
  std::vector<Frame> path_;
};

/// Builds the new header of one cycle.
class Dispatcher {
public:
  Dispatcher(Function& fn, std::span<const BlockId> entries) : fn_(fn), entries_(entries), header_(fn.addBlock()) {}

  void build() {
    std::vector<Value> selectors;
    for (unsigned i = 0; i < entries_.size(); ++i) {
      takeEdges(entries_[i]);
      selectors.resize(fn_.blocks[header_].preds.size(), Value::constant(i));
    }
    const Value selector = appendPhi(fn_, header_, Bank::Unassigned, selectors).result();
    unsigned firstEdge = 0;
    for (BlockId entry : entries_) {
      takePhis(entry, firstEdge);
      firstEdge += fn_.blocks[entry].preds.size();
      fn_.blocks[entry].preds.clear();
    }
    dispatch(selector);
  }

private:
  void takeEdges(BlockId entry) {
    // A block may not have the header as both its successors.
    std::vector<uint32_t> groups;
    for (BlockId pred : fn_.blocks[entry].preds)
      groups.push_back(std::ranges::count(fn_.blocks[pred].succs, header_) != 0 ? pred : kNone);
    funnelEdges(fn_, entry, groups);
    for (BlockId pred : fn_.blocks[entry].preds) {
      retarget(fn_.blocks[pred], entry, header_);
      fn_.blocks[header_].preds.push_back(pred);
    }
  }

  /// A lane is bound for one entry at a time, so the n-th phis of all entries can share one in the header.
  void takePhis(BlockId entry, unsigned firstEdge) {
    std::array<size_t, 2> used{};
    for (Inst* phi : fn_.blocks[entry].phis()) {
      const Bank bank = fn_.bankOf(phi->result());
      std::vector<Inst*>& shared = shared_[bank == Bank::Mask];
      const size_t index = used[bank == Bank::Mask]++;
      if (index == shared.size())
        shared.push_back(
            &appendPhi(fn_, header_, bank, std::vector<Value>(fn_.blocks[header_].preds.size(), Value::undef())));
      std::ranges::copy(phi->operands(), shared[index]->operands().begin() + firstEdge);
      phi->numOperands = 1;
      phi->operands()[0] = shared[index]->result();
    }
  }

  void dispatch(Value selector) {
    BlockId block = header_;
    for (unsigned i = 0; i + 1 < entries_.size(); ++i) {
      Inst& test = fn_.create(Op::ICmp, {fn_.addValue(Bank::Mask)}, {selector, Value::constant(i)});
      test.type = Type::I32;
      test.mods.imm = static_cast<int32_t>(IntPredicate::Eq);
      fn_.append(block, test);
      fn_.append(block, fn_.create(Op::Branch, {}, {test.result()}));
      const BlockId next = i + 2 == entries_.size() ? entries_.back() : fn_.addBlock();
      fn_.addEdge(block, entries_[i]);
      fn_.addEdge(block, next);
      block = next;
    }
  }

  Function& fn_;
  std::span<const BlockId> entries_;
  BlockId header_;
  std::array<std::vector<Inst*>, 2> shared_; ///< the header's phis of dwords, and of booleans
};

} // namespace

void makeReducible(Function& fn) {
  std::vector<Region> work(1, Region(fn.blocks.size()));
  std::iota(work[0].begin(), work[0].end(), 0);
  CycleFinder finder(fn);
  while (!work.empty()) {
    const Region region = std::move(work.back());
    work.pop_back();
    for (Region& cycle : finder.cyclesIn(region)) {
      std::ranges::sort(cycle);
      const auto isOutside = [&](BlockId id) { return !std::ranges::binary_search(cycle, id); };
      Region entries, inner;
      for (BlockId id : cycle)
        (std::ranges::any_of(fn.blocks[id].preds, isOutside) ? entries : inner).push_back(id);
      if (entries.size() > 1)
        Dispatcher(fn, entries).build();
      // Every cycle through an entry now passes the header, so only the other blocks can form inner ones.
      work.push_back(std::move(inner));
    }
  }
}

} // namespace swell
