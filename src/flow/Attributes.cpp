#include "flow/Attributes.h"

#include "analysis/CfgEdit.h"
#include "analysis/Dominators.h"
#include "flow/PixelModes.h"
#include "ir/Lanes.h"
#include "ir/ValueTable.h"

#include <algorithm>

namespace swell {
namespace {

using namespace ir;

/// Each attribute that moves costs a VGPR until it is used.
constexpr unsigned kMaxHoisted = 32;
/// The counter of loads in flight has three bits.
constexpr unsigned kMaxBatch = 7;
constexpr std::ptrdiff_t kMaxDistance = 40;

class Hoister {
public:
  explicit Hoister(Function& fn) : fn_(fn), tree_(fn) {}

  void run() {
    const BlockId afterKill = firstBlockAfterKill(fn_);
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      const Block& block = fn_.blocks[id];
      wholeQuads_.push_back((block.lanesWait || id >= afterKill) && id != 0 ? wholeQuads_[block.idom] : id);
      std::erase_if(fn_.blocks[id].insts, [&](Inst* inst) { return !stays(*inst, wholeQuads_[id]); });
    }
    replacements_.applyToPhis(fn_);
  }

private:
  bool isAvailableIn(const Inst& inst, BlockId block) const {
    return std::ranges::all_of(inst.operands(), [&](Value operand) {
      const Inst* def = fn_.defOf(operand);
      return def == nullptr || (tree_.dominates(def->block, block) && fn_.loopContains(def->block, block));
    });
  }

  bool stays(Inst& inst, BlockId target) {
    replacements_.apply(inst);
    const bool loads = inst.op == Op::lds_param_load;
    if (!inst.isMachine() || inst.effects() != effect::Convergent || (!loads && !readsAttribute(fn_, inst)))
      return true;
    Inst*& earlier = table_.findOrInsert(inst);
    if (earlier != nullptr && earlier->block == target) {
      for (unsigned i = 0; i < inst.numResults; ++i)
        replacements_.add(inst.result(i), earlier->result(i));
      return false;
    }
    earlier = &inst;
    if (inst.block == target || !isAvailableIn(inst, target) || (loads && hoisted_++ >= kMaxHoisted))
      return true;
    insertBeforeTerminator(fn_, target, inst);
    return false;
  }

  Function& fn_;
  DominatorTree tree_;
  std::vector<BlockId> wholeQuads_; ///< each block's nearest dominator, or itself, in which quads are whole
  ValueTable table_;
  Replacements replacements_;
  unsigned hoisted_ = 0;
};

void batchLoads(std::vector<Inst*>& insts) {
  auto end = insts.begin(); // of the batch
  unsigned size = 0;
  for (auto at = insts.begin(); at != insts.end(); ++at) {
    if ((*at)->op == Op::ScheduleBarrier || (*at)->op == Op::Call)
      size = 0;
    if ((*at)->op != Op::lds_param_load)
      continue;
    if (size != 0 && size < kMaxBatch && at - end <= kMaxDistance && (*at)->operand(0) == end[-1]->operand(0)) {
      std::rotate(end++, at, at + 1);
      ++size;
    } else {
      end = at + 1;
      size = 1;
    }
  }
}

} // namespace

void placeAttributeLoads(Function& fn) {
  if (!fn.usesWholeWave || !fn.isPixelShader())
    return;
  Hoister(fn).run();
  for (Block& block : fn.blocks)
    batchLoads(block.insts);
}

} // namespace swell
