#include "opt/Passes.h"

#include "analysis/Dominators.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::opt {
namespace {

using namespace ir;

/// Sweeps backward, so that all users of a value have found their place before its definition looks for one.
class Sinker {
public:
  explicit Sinker(Function& fn) : fn_(fn), tree_(fn), neededIn_(fn.values.size(), kNone), arrivals_(fn.blocks.size()) {}

  void run() {
    for (const Loop& loop : fn_.loops)
      for (const Inst* phi : fn_.blocks[loop.header].phis())
        noteUses(*phi);
    for (BlockId id = fn_.blocks.size(); id-- > 0;) {
      std::vector<Inst*>& insts = fn_.blocks[id].insts;
      insts.erase(insts.begin(),
                  std::remove_if(insts.rbegin(), insts.rend(), [&](Inst* inst) { return !stays(*inst); }).base());
    }
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      Block& block = fn_.blocks[id];
      block.insts.insert(block.insts.begin() + std::ssize(block.phis()), arrivals_[id].rbegin(), arrivals_[id].rend());
    }
  }

private:
  /// The nearest block that dominates both, either of which may be kNone.
  BlockId meet(BlockId known, BlockId block) const {
    if (known == kNone || block == kNone || tree_.dominates(block, known))
      return block == kNone ? known : block;
    while (!tree_.dominates(known, block))
      known = fn_.blocks[known].idom;
    return known;
  }

  void noteUses(const Inst& inst) {
    for (unsigned i = 0; i < inst.numOperands; ++i)
      if (const Value operand = inst.operands()[i]; operand.isTemp())
        neededIn_[operand.id()] =
            meet(neededIn_[operand.id()], inst.op == Op::Phi ? fn_.blocks[inst.block].preds[i] : inst.block);
  }

  /// The latest block that dominates `needed` and is in just the loops that `home` is in.
  BlockId clampToLoop(BlockId home, BlockId needed) const {
    if (!fn_.loopContains(home, needed))
      return home;
    while (fn_.blocks[needed].loop != fn_.blocks[home].loop)
      needed = fn_.loops[fn_.blocks[needed].loop].preheader();
    return needed;
  }

  bool raisesPressure(const Inst& inst, BlockId target) const {
    const auto wouldLiveLonger = [&](Value operand) {
      return fn_.isDivergent(operand) == fn_.isDivergent(inst.result()) && operand.isTemp() &&
             (neededIn_[operand.id()] == kNone ||
              (neededIn_[operand.id()] < target && neededIn_[operand.id()] != inst.block));
    };
    return llvm::count_if(inst.operands(), wouldLiveLonger) > inst.numResults;
  }

  bool stays(Inst& inst) {
    BlockId needed = kNone;
    for (const Value& result : inst.results())
      if (result.isTemp())
        needed = meet(needed, neededIn_[result.id()]);
    if (needed == kNone && inst.isRemovable())
      return false;
    const BlockId home = inst.block;
    if (needed != home && needed != kNone && inst.hasEffect(effect::Pure)) {
      if (const BlockId target = clampToLoop(home, needed); target != home && !raisesPressure(inst, target)) {
        inst.block = target;
        arrivals_[target].push_back(&inst);
      }
    }
    noteUses(inst);
    return inst.block == home;
  }

  Function& fn_;
  DominatorTree tree_;
  std::vector<BlockId> neededIn_; ///< of each value: the nearest dominator of the uses seen so far
  std::vector<std::vector<Inst*>> arrivals_;
};

} // namespace

void sinkAndSweep(Function& fn) { Sinker(fn).run(); }

} // namespace swell::opt
