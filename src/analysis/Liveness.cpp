// In SSA form, whatever is live into a loop's header is live all through the loop. So one backward sweep that ignores
// back edges, and one forward sweep that spreads the headers' sets, are exact (Brandner et al., "Computing Liveness
// Sets for SSA-Form Programs", 2011).
#include "analysis/Liveness.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell {

using namespace ir;

bool ValueSet::contains(ValueId id) const {
  const auto word = std::ranges::lower_bound(words_, id / 64, {}, &Word::index);
  return word != words_.end() && word->index == id / 64 && (word->bits >> (id % 64) & 1) != 0;
}

class Liveness::Solver {
public:
  Solver(const Function& fn, Bank file, Liveness& result)
      : fn_(fn), file_(file), result_(result), bits_(fn.values.size() / 64 + 1), listed_(bits_.size()),
        phiOperands_(2 * fn.blocks.size()) {
    for (BlockId id = 0; id < fn.blocks.size(); ++id) {
      const BlockList& preds = file == Bank::Sgpr ? fn.blocks[id].wavePreds : fn.blocks[id].preds;
      for (uint32_t index = preds.size(); preds.size() > 1 && index-- > 0;)
        phiOperands_[edgeOf(preds[index], id)] = index;
    }
  }

  void sweepBackward() {
    for (BlockId id = fn_.blocks.size(); id-- > 0;) {
      for (BlockId succ : succsOf(id))
        addLiveOnEdge(id, succ);
      result_.out_[id] = snapshot();
      // Nothing is live into the entry, which is often most of the function.
      if (id == 0)
        break;
      for (const Inst* inst : llvm::reverse(fn_.blocks[id].insts))
        stepBack(*inst);
      result_.in_[id] = snapshot();
      clear();
    }
    clear();
  }

  void spreadOverLoops() {
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      const uint32_t index = fn_.blocks[id].loop;
      if (index == kNone)
        continue;
      const Loop& loop = fn_.loops[index];
      if (const uint32_t around = id == loop.header ? loop.parent : index; around != kNone)
        result_.in_[id] = unite(result_.in_[id], result_.in_[fn_.loops[around].header]);
      result_.out_[id] = unite(result_.out_[id], result_.in_[loop.header]);
    }
  }

private:
  const BlockList& succsOf(BlockId id) const {
    return file_ == Bank::Sgpr ? fn_.blocks[id].waveSuccs : fn_.blocks[id].succs;
  }

  size_t edgeOf(BlockId from, BlockId to) const { return 2 * size_t{from} + (succsOf(from)[0] == to ? 0 : 1); }

  bool isTracked(Value value) const {
    return value.isTemp() && (file_ == Bank::Unassigned || fileOf(fn_.bankOf(value)) == file_);
  }

  void addLiveOnEdge(BlockId from, BlockId to) {
    add(result_.in_[to]);
    const Block& succ = fn_.blocks[to];
    if (succ.insts.front()->op != Op::Phi)
      return;
    const uint32_t index = phiOperands_[edgeOf(from, to)];
    for (const Inst* phi : succ.phis())
      if (isTracked(phi->result()) && isTracked(phi->operand(index)))
        add(phi->operand(index));
  }

  void stepBack(const Inst& inst) {
    for (const Value& result : inst.results())
      if (result.isTemp())
        bits_[result.id() / 64] &= ~(uint64_t{1} << result.id() % 64);
    if (inst.op != Op::Phi)
      for (const Value& operand : inst.operands())
        if (isTracked(operand))
          add(operand);
  }

  void add(ValueSet::Word word) {
    if (!std::exchange(listed_[word.index], true))
      touched_.push_back(word.index);
    bits_[word.index] |= word.bits;
  }
  void add(Value value) { add(ValueSet::Word{value.id() / 64, uint64_t{1} << value.id() % 64}); }
  void add(Range set) {
    for (const ValueSet::Word& word : result_.setOf(set).words())
      add(word);
  }

  Range snapshot() {
    std::vector<ValueSet::Word>& words = result_.words_;
    const auto first = static_cast<uint32_t>(words.size());
    sortTouched();
    for (uint32_t index : touched_)
      if (bits_[index] != 0)
        words.push_back({index, bits_[index]});
    // Where much is live, most sets equal the one before them.
    const Range set{first, static_cast<uint32_t>(words.size()) - first};
    if (std::ranges::equal(result_.setOf(set).words(), result_.setOf(latest_).words()))
      words.resize(first);
    else
      latest_ = set;
    return latest_;
  }

  /// Most of the list has come, in order, from another set.
  void sortTouched() {
    const auto rest = std::ranges::is_sorted_until(touched_);
    if (rest == touched_.end())
      return;
    std::sort(rest, touched_.end());
    merged_.clear();
    std::merge(touched_.begin(), rest, rest, touched_.end(), std::back_inserter(merged_));
    touched_.swap(merged_);
  }

  void clear() {
    for (uint32_t index : touched_) {
      bits_[index] = 0;
      listed_[index] = false;
    }
    touched_.clear();
  }

  Range unite(Range a, Range b) {
    if (a.count == 0 || b.count == 0)
      return a.count == 0 ? b : a;
    add(a);
    add(b);
    const Range both = snapshot();
    clear();
    return both;
  }

  const Function& fn_;
  Bank file_;
  Liveness& result_;
  // The set being worked on: dense, with a list of the words that may be non-zero.
  std::vector<uint64_t> bits_;
  std::vector<uint8_t> listed_;
  std::vector<uint32_t> touched_, merged_;
  Range latest_;
  /// For each edge, which operand of its target's phis it brings.
  std::vector<uint32_t> phiOperands_;
};

Liveness::Liveness(const Function& fn, Bank file) : in_(fn.blocks.size()), out_(fn.blocks.size()) {
  if (fn.blocks.size() == 1)
    return;
  Solver solver(fn, file, *this);
  solver.sweepBackward();
  solver.spreadOverLoops();
}

} // namespace swell
