#include "schedule/Lifespans.h"

#include "schedule/Nodes.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::sched {
namespace {

using namespace ir;

constexpr unsigned kMostBlocksPassed = 256;

class Combiner {
public:
  explicit Combiner(Function& fn) : fn_(fn), uses_(fn.values.size()) {
    for (BlockId id = 0; id < fn.blocks.size(); ++id)
      for (const Inst* inst : fn.blocks[id].insts)
        for (unsigned i = 0; i < inst->numOperands; ++i)
          if (const Value operand = inst->operand(i); operand.isTemp())
            uses_[operand.id()].add(inst->op == Op::Phi ? fn.blocks[id].preds[i] : id);
  }

  bool run() {
    bool moved = false;
    for (BlockId id = 1; id < fn_.blocks.size(); ++id) {
      dominators_.clear();
      std::vector<Inst*>& insts = fn_.blocks[id].insts;
      for (size_t index = 0; index + 1 < insts.size(); ++index)
        if (isLoneArithmetic(fn_, insts, index) && tryToMove(*insts[index]))
          insts[index] = nullptr;
      moved |= std::erase(insts, nullptr) != 0;
    }
    return moved;
  }

private:
  /// The blocks of a value's last two uses.
  struct Uses {
    BlockId last = 0, previous = 0;

    void add(BlockId block) {
      previous = std::max(previous, std::min(last, block));
      last = std::max(last, block);
    }
  };

  /// Whether an earlier use would have to wait for memory.
  bool mayBeInFlight(const Inst& def) const {
    const auto isLoaded = [&](Value value) { return value.isTemp() && isSlowLoad(*fn_.defOf(value)); };
    return def.op == Op::Phi ? llvm::any_of(def.operands(), isLoaded) : isSlowLoad(def);
  }

  /// The first block from `earliest` on that dominates `home`, in the same loop.
  BlockId dominatorFrom(BlockId earliest, BlockId home) {
    if (dominators_.empty())
      for (BlockId id = home, steps = 0; steps < kMostBlocksPassed; id = fn_.blocks[id].idom, ++steps) {
        if (fn_.blocks[id].loop == fn_.blocks[home].loop)
          dominators_.push_back(id);
        if (id == 0)
          break;
      }
    return *std::prev(std::ranges::upper_bound(dominators_, earliest, std::greater{}));
  }

  bool tryToMove(Inst& inst) {
    BlockId earliest = 0;
    bool frees = false;
    for (const Value& operand : inst.operands()) {
      if (!operand.isTemp())
        continue;
      const Inst& def = *fn_.defOf(operand);
      if (def.block == inst.block || mayBeInFlight(def) || !fn_.loopContains(def.block, inst.block))
        return false;
      earliest = std::max(earliest, def.block);
      if (const Uses& uses = uses_[operand.id()]; fn_.bankOf(operand) == Bank::Vgpr && uses.last == inst.block &&
                                                  uses.previous != inst.block &&
                                                  fn_.loopContains(inst.block, def.block)) {
        frees = true;
        earliest = std::max(earliest, uses.previous);
      }
    }
    const BlockId target = frees ? dominatorFrom(earliest, inst.block) : inst.block;
    if (target == inst.block)
      return false;
    std::vector<Inst*>& insts = fn_.blocks[target].insts;
    auto ending = std::prev(insts.end());
    while ((*ending)->has(flag::Glued))
      --ending;
    const auto definesOperand = [&](const Inst* other) {
      return llvm::any_of(inst.operands(), [&](Value operand) { return fn_.defOf(operand) == other; });
    };
    if (std::any_of(ending, insts.end(), definesOperand))
      return false;
    inst.block = target;
    insts.insert(ending, &inst);
    return true;
  }

  Function& fn_;
  std::vector<Uses> uses_;
  std::vector<BlockId> dominators_; ///< of the current block, from itself upward
};

} // namespace

bool isLoneArithmetic(const Function& fn, std::span<Inst* const> insts, size_t index) {
  const Inst& inst = *insts[index];
  return inst.numResults == 1 && fn.bankOf(inst.result()) == Bank::Vgpr && (inst.isMachine() || inst.op == Op::Copy) &&
         inst.hasEffect(effect::Pure) && !inst.has(flag::Glued) && !insts[index + 1]->has(flag::Glued) &&
         llvm::none_of(inst.slots(), [](const Value& slot) { return slot.isRegister() || slot.fixed || slot.tied; });
}

bool combineEarly(Function& fn) { return Combiner(fn).run(); }

} // namespace swell::sched
