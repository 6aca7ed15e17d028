#include "opt/Passes.h"

#include "analysis/CfgEdit.h"
#include "analysis/Dominators.h"
#include "ir/ValueTable.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

/// Each hoisted value may cost a register all through the loop. LLVM has hoisted what it could see, so these are few.
constexpr unsigned kMaxHoistedPerLoop = 24;
/// Likewise from a branch to where its sides need the value.
constexpr unsigned kMaxSharedPerBranch = 16;

class Hoister {
public:
  explicit Hoister(Function& fn) : fn_(fn), tree_(fn), hoisted_(fn.loops.size()), shared_(fn.blocks.size()) {}

  void run() {
    for (Block& block : fn_.blocks)
      std::erase_if(block.insts, [&](Inst* inst) { return !stays(*inst); });
    replacements_.applyToPhis(fn_);
  }

private:
  /// Such an instruction becomes part of its user, so sharing it would only keep another value alive.
  bool foldsIntoUser(const Inst& inst) const {
    if (inst.op == Op::ICmp)
      return !fn_.isDivergent(inst.result());
    return inst.op == Op::FNeg || inst.op == Op::FAbs;
  }

  bool isInvariant(const Inst& inst, const Loop& loop) const {
    return std::ranges::none_of(
        inst.operands(), [&](Value operand) { return operand.isTemp() && loop.contains(fn_.defOf(operand)->block); });
  }

  /// The outermost loop that the instruction may leave, of those that run it in every round.
  uint32_t loopToLeave(const Inst& inst) const {
    uint32_t outermost = kNone;
    BlockId block = inst.block;
    for (uint32_t index = fn_.blocks[block].loop; index != kNone; index = fn_.loops[index].parent) {
      const Loop& loop = fn_.loops[index];
      if (hoisted_[index] >= kMaxHoistedPerLoop || !tree_.dominates(block, loop.latch) || !isInvariant(inst, loop))
        break;
      outermost = index;
      block = loop.preheader();
    }
    return outermost;
  }

  /// Whether an instruction that two blocks repeat, of which neither dominates the other, is better done above both:
  /// if they are the two sides of one branch, or if it is the scalar base of guarded accesses.
  bool isBetterShared(const Inst& earlier, const Inst& inst) const {
    constexpr BlockId kMaxBlocksApart = 4;
    const BlockList& preds = fn_.blocks[inst.block].preds;
    if (preds.size() == 1 && preds == fn_.blocks[earlier.block].preds)
      return true;
    return inst.op == Op::Add && inst.type == Type::I64 && !fn_.isDivergent(inst.resultPair()) &&
           inst.block - earlier.block <= kMaxBlocksApart;
  }

  void share(Inst& earlier, const Inst& inst) {
    const BlockId home = commonDominator(fn_, earlier.block, inst.block);
    const uint32_t loop = fn_.blocks[home].loop;
    if (loop != fn_.blocks[earlier.block].loop || loop != fn_.blocks[inst.block].loop ||
        shared_[home] >= kMaxSharedPerBranch)
      return;
    shared_[home] += inst.numResults;
    std::erase(fn_.blocks[earlier.block].insts, &earlier);
    insertBeforeTerminator(fn_, home, earlier);
  }

  void reuse(Inst& earlier, const Inst& inst) {
    earlier.flags &= inst.flags;
    for (unsigned i = 0; i < inst.numResults; ++i)
      replacements_.add(inst.result(i), earlier.result(i));
  }

  bool stays(Inst& inst) {
    replacements_.apply(inst);
    if (!inst.hasEffect(effect::Pure) || foldsIntoUser(inst))
      return true;

    Inst*& earlier = table_.findOrInsert(inst);
    if (earlier != nullptr && !tree_.dominates(earlier->block, inst.block) && isBetterShared(*earlier, inst))
      share(*earlier, inst);
    if (earlier != nullptr && tree_.dominates(earlier->block, inst.block) &&
        fn_.loopContains(earlier->block, inst.block)) {
      reuse(*earlier, inst);
      return false;
    }
    earlier = &inst;

    const uint32_t loop = loopToLeave(inst);
    if (loop == kNone)
      return true;
    hoisted_[loop] += inst.numResults;
    insertBeforeTerminator(fn_, fn_.loops[loop].preheader(), inst);
    return false;
  }

  Function& fn_;
  DominatorTree tree_;
  ValueTable table_;
  Replacements replacements_;
  std::vector<unsigned> hoisted_; ///< by loop
  std::vector<uint8_t> shared_;   ///< by block
};

} // namespace

void hoistAndReuse(Function& fn) { Hoister(fn).run(); }

} // namespace swell::opt
