// If-conversion. The wave runs both sides of a divergent branch anyway, so where they are short and pure, selects are
// cheaper than narrowing and restoring EXEC, and the blocks around them become one.
#include "opt/Passes.h"

#include "analysis/CfgEdit.h"
#include "ir/Builder.h"
#include "target/Costs.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

/// Work that is worth doing for lanes that do not need it, in plain instructions.
constexpr unsigned kMaxSideCost = 8;
/// Wider joins are left alone, which also keeps the pass linear.
constexpr size_t kMaxPreds = 32, kMaxPhis = 16;

unsigned costOf(const Target& target, const Inst& inst) {
  if (!inst.hasEffect(effect::Pure))
    return kMaxSideCost + 1;
  if (inst.isMachine())
    return issueCostOf(target, toOpcode(inst.op)).issue;
  if (inst.op == Op::FNeg || inst.op == Op::FAbs)
    return 0;
  const bool isSlow = inst.op == Op::Mul || inst.op == Op::MulHiU || inst.op == Op::MulHiS || inst.type == Type::F64;
  return (isSlow ? 4 : 1) * slotsOf(inst.type);
}

/// A branch whose two ways meet again, each at once or after one block.
struct Fork {
  BlockId head;
  std::array<BlockId, 2> lasts; ///< the join's predecessor on each way, which may be the head
};

class IfConverter {
public:
  explicit IfConverter(Function& fn) : fn_(fn), builder_(fn) {}

  /// Inner forks join first.
  bool run() {
    bool changed = false;
    for (BlockId join = 1; join < fn_.blocks.size(); ++join) {
      if (const Block& block = fn_.blocks[join];
          !block.masked || block.preds.size() > kMaxPreds || block.phis().size() > kMaxPhis)
        continue;
      for (; convertOneFork(join); changed = true)
        if (fn_.blocks[join].preds.size() == 1)
          mergeIntoPredecessor(join);
    }
    replacements_.applyToAll(fn_);
    return changed;
  }

private:
  bool isCheapSide(BlockId id) const {
    const Block& block = fn_.blocks[id];
    if (block.preds.size() != 1 || block.succs.size() != 1 || block.neverEmpty || block.wholeWave)
      return false;
    unsigned cost = 0;
    return std::all_of(block.insts.begin(), block.insts.end() - 1,
                       [&](const Inst* inst) { return (cost += costOf(fn_.target, *inst)) <= kMaxSideCost; });
  }

  std::optional<Fork> forkThrough(BlockId side, BlockId join) const {
    if (!isCheapSide(side))
      return std::nullopt;
    Fork fork{fn_.blocks[side].preds[0]};
    const Block& head = fn_.blocks[fork.head];
    if (head.succs.size() != 2 || head.deferredEdges == 0 || head.loop != fn_.blocks[join].loop)
      return std::nullopt;
    for (unsigned way = 0; way < 2; ++way) {
      const BlockId next = head.succs[way];
      if (next != join && (!isCheapSide(next) || fn_.blocks[next].succs[0] != join))
        return std::nullopt;
      fork.lasts[way] = next == join ? fork.head : next;
    }
    return fork;
  }

  /// Under EXEC, a side computes a value straight into its phi's register, so only for such values is a select extra.
  /// Each side saves about two instructions on EXEC.
  bool pays(const Fork& fork, const Block& join) const {
    const auto isComputed = [&](const Inst* phi, BlockId last) {
      const Inst* def = fn_.defOf(replacements_.resolve(phi->operand(join.predIndex(last))));
      return last != fork.head && def != nullptr && def->block == last;
    };
    const auto needsSelect = [&](const Inst* phi) {
      return phi->type != Type::Bool && (isComputed(phi, fork.lasts[0]) || isComputed(phi, fork.lasts[1]));
    };
    return std::ranges::count_if(join.phis(), needsSelect) <= 3 - std::ranges::count(fork.lasts, fork.head);
  }

  bool convertOneFork(BlockId join) {
    for (BlockId side : fn_.blocks[join].preds) {
      if (const std::optional<Fork> fork = forkThrough(side, join); fork && pays(*fork, fn_.blocks[join])) {
        convert(*fork, join);
        return true;
      }
    }
    return false;
  }

  /// Leaves the block unreachable.
  void moveInto(BlockId to, BlockId from, std::span<Inst* const> insts) {
    for (Inst* inst : insts)
      fn_.append(to, *inst);
    fn_.blocks[from] = {};
  }

  void convert(const Fork& fork, BlockId joinId) {
    Block &head = fn_.blocks[fork.head], &join = fn_.blocks[joinId];
    Inst& branch = head.terminator();
    head.insts.pop_back();
    for (BlockId last : fork.lasts)
      if (const std::span insts(fn_.blocks[last].insts); last != fork.head)
        moveInto(fork.head, last, insts.first(insts.size() - 1));

    builder_.setBlock(fork.head);
    builder_.setLocation(branch.location);
    const unsigned kept = join.predIndex(fork.lasts[0]), dropped = join.predIndex(fork.lasts[1]);
    replacements_.apply(branch);
    for (Inst* phi : join.phis()) {
      replacements_.apply(*phi);
      const Type type = fn_.bankOf(phi->result()) == Bank::Mask ? Type::Bool : Type::I32;
      phi->operands()[kept].set(
          builder_.op(Op::Select, type, {branch.operand(0), phi->operand(kept), phi->operand(dropped)}));
    }
    branch.op = Op::Jump;
    branch.numOperands = 0;
    builder_.append(branch);
    head.succs = {joinId};

    join.preds[kept] = fork.head;
    llvm::SmallVector<uint8_t, kMaxPreds> keep(join.preds.size(), 1);
    keep[dropped] = 0;
    filterPreds(join, keep);
  }

  void mergeIntoPredecessor(BlockId id) {
    Block& block = fn_.blocks[id];
    const BlockId pred = block.preds[0];
    if (std::ranges::any_of(block.succs, [&](BlockId succ) { return fn_.blocks[succ].preds.size() > kMaxPreds; }))
      return;
    for (const Inst* phi : block.phis())
      replacements_.add(phi->result(), phi->operand(0));
    for (BlockId succ : block.succs)
      std::ranges::replace(fn_.blocks[succ].preds, id, pred);
    fn_.blocks[pred].succs = block.succs;
    fn_.blocks[pred].deferredEdges = block.deferredEdges;
    fn_.blocks[pred].insts.pop_back();
    moveInto(pred, id, std::span(block.insts).subspan(block.phis().size()));
  }

  Function& fn_;
  Builder builder_;
  Replacements replacements_;
};

} // namespace

bool convertBranchesToSelects(Function& fn) { return IfConverter(fn).run(); }

} // namespace swell::opt
