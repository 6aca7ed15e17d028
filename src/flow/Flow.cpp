#include "flow/Flow.h"

#include "analysis/WaitingBlocks.h"
#include "flow/Joins.h"
#include "flow/MaskCode.h"
#include "flow/SkipCosts.h"
#include "flow/WaveGraph.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell {
namespace {

using namespace ir;
using namespace flow;

class Lowering {
public:
  explicit Lowering(Function& fn)
      : fn_(fn), costs_(fn), joins_(planJoins(fn)), firstExits_(firstExits(fn)), anchored_(joins_.size()),
        mayBeEmpty_(joins_.size()), predIndices_(joins_.size()), graph_(fn) {
    for (BlockId id = 0; id < joins_.size(); ++id) {
      if (joins_[id].kind != Join::Kind::None)
        anchored_[joins_[id].anchor].push_back(id);
      const BlockList& preds = fn.blocks[id].preds;
      for (unsigned i = 0; i < preds.size(); ++i)
        predIndices_[preds[i]][fn.blocks[preds[i]].succs[0] == id ? 0 : 1] = i;
    }
  }

  void run() {
    lowerLoopValues();
    for (BlockId id = 0; id < joins_.size(); ++id) {
      enter(id);
      leave(id);
    }
    graph_.finish();
  }

private:
  /// A boolean that is used after its loop is a mask in which each round updates only its own lanes.
  void lowerLoopValues() {
    BlockId loweredUpTo = 0;
    for (const Loop& loop : fn_.loops) {
      if (!loop.divergent || loop.header <= loweredUpTo)
        continue;
      for (BlockId id = loop.header; id <= loop.latch; ++id)
        lowerLoopValuesIn(id, loop.preheader());
      loweredUpTo = loop.latch;
    }
  }

  void lowerLoopValuesIn(BlockId id, BlockId preheader) {
    for (Inst* inst : std::exchange(fn_.blocks[id].insts, {})) {
      if (inst->op != Op::LoopValue) {
        fn_.append(id, *inst);
        continue;
      }
      Inst* jump = fn_.blocks[preheader].insts.back();
      fn_.blocks[preheader].insts.pop_back();
      fn_.append(preheader, fn_.create(Op::Undefined, {inst->result()}, {}));
      fn_.append(preheader, *jump);
      MaskCode(fn_, id).merge(inst->result(), inst->operand(0));
    }
  }

  /// Where the wave goes if no lane is active in this block, or kNone if that cannot be.
  BlockId skipTarget(BlockId id) const {
    const BlockId target = waiting_.first();
    const uint32_t loop = fn_.blocks[id].loop;
    const bool allLanesStayInLoop = loop != kNone && (!fn_.loops[loop].divergent || firstExits_[loop] == kNone);
    return allLanesStayInLoop && !fn_.loops[loop].contains(target) ? kNone : target;
  }

  /// Whether a block may run with no lane active, and leaves it to its successors to notice.
  bool canRunEmpty(const Block& block) const {
    return !block.succs.empty() &&
           (block.deferredEdges != 0 || (block.succs.size() == 1 && fn_.blocks[block.succs[0]].masked));
  }

  /// For a block that the wave is about to enter with EXEC perhaps zero: where to skip to, or kNone to enter all the
  /// same. The first of two tests that skip to one place leaves the skipping to the second.
  BlockId decideSkip(BlockId id, bool wasUnchecked) {
    const Block& block = fn_.blocks[id];
    const BlockId target = block.neverEmpty ? kNone : skipTarget(id);
    if (target == kNone || !canRunEmpty(block))
      return target;
    const bool onlyTests = !wasUnchecked && llvm::is_contained(block.succs, target) && costs_.isOnlyTest(id);
    if (!onlyTests && costs_.isWorthSkipping(id, target))
      return target;
    mayBeEmpty_[id] = true;
    return kNone;
  }

  void enter(BlockId id) {
    waiting_.arriveAt(id);
    // From the second round on, lanes wait at the exits of a divergent loop.
    if (const uint32_t loop = fn_.blocks[id].loop;
        loop != kNone && fn_.loops[loop].header == id && fn_.loops[loop].divergent && firstExits_[loop] != kNone)
      waiting_.add(firstExits_[loop]);

    const Join& join = joins_[id];
    if (join.mask.present()) {
      const bool mayBeEmpty = join.kind == Join::Kind::Collect || mayBeEmpty_[join.anchor];
      if (const BlockId skip = mayBeEmpty ? decideSkip(id, mayBeEmpty_[join.anchor]) : kNone; skip != kNone) {
        const BlockId gate = graph_.addGate(id);
        MaskCode(fn_, gate).setExec(join.mask);
        graph_.branch(gate, Op::s_cbranch_execz, skip, id);
      } else {
        const size_t numPhis = fn_.blocks[id].phis().size();
        MaskCode(fn_, id).setExec(join.mask);
        std::vector<Inst*>& insts = fn_.blocks[id].insts;
        std::rotate(insts.begin() + static_cast<ptrdiff_t>(numPhis), insts.end() - 1, insts.end());
      }
    }
    graph_.start(id);
  }

  void leave(BlockId id) {
    Block& block = fn_.blocks[id];
    if (block.succs.empty())
      return;
    const Inst& terminator = block.terminator();
    block.insts.pop_back();
    for (unsigned i = 0; i < block.succs.size(); ++i)
      if ((block.deferredEdges >> i & 1) != 0)
        waiting_.add(block.succs[i]);

    if (block.succs.size() == 1)
      leaveByJump(id);
    else if (block.deferredEdges == 0)
      leaveTogether(id);
    else
      leaveApart(id, terminator.operand(0));
  }

  /// Starts the masks of the joins that are anchored here, but for those that an edge of this block is about to define.
  /// Returns the one that is to hold EXEC, if any. Leaves SCC alone.
  Value startMasks(BlockId id, bool edgesDefine) {
    Value saved;
    MaskCode code(fn_, id);
    for (BlockId joinId : anchored_[id]) {
      const Join& join = joins_[joinId];
      if (join.kind == Join::Kind::Restore)
        saved = join.mask;
      if (edgesDefine && std::ranges::count(fn_.blocks[id].succs, joinId) != 0)
        continue;
      if (join.kind == Join::Kind::Collect)
        code.clear(join.mask);
      for (const Inst* phi : join.maskPhis)
        code.clear(phi->result());
    }
    return saved;
  }

  void saveExec(BlockId id, Value saved) {
    if (saved.present())
      MaskCode(fn_, id).collect(saved, true, {});
  }

  /// Emits into `where` all that `lanes` need to take an edge of `from`.
  void takeEdge(BlockId where, BlockId from, unsigned succIndex, Lanes lanes) {
    const BlockId to = fn_.blocks[from].succs[succIndex];
    if (fn_.blocks[to].preds.size() > 1) {
      Inst& edge = lanes.condition.present() ? fn_.create(Op::LaneEdge, {fn_.addValue(Bank::Mask)}, {lanes.condition})
                                             : fn_.create(Op::LaneEdge, 0, 0);
      edge.mods.imm = static_cast<int32_t>(2 * from + succIndex);
      fn_.append(where, edge);
      graph_.noteLaneEdge(edge);
    }
    const Join& join = joins_[to];
    MaskCode code(fn_, where);
    const bool first = where == join.anchor;
    if (join.kind == Join::Kind::Collect)
      code.collect(join.mask, first, lanes);
    for (const Inst* phi : join.maskPhis)
      code.collect(phi->result(), first, lanes, phi->operand(predIndices_[from][succIndex]));
  }

  void leaveByJump(BlockId id) {
    saveExec(id, startMasks(id, true));
    takeEdge(id, id, 0, {});
    graph_.jump(id, std::min(fn_.blocks[id].succs[0], waiting_.first()));
  }

  void leaveTogether(BlockId id) {
    saveExec(id, startMasks(id, false));
    BlockList targets = fn_.blocks[id].succs;
    // A back edge's block first, so that the loop stays a range.
    const unsigned firstIndex = targets[1] <= id ? 1 : 0;
    for (unsigned i : {firstIndex, 1 - firstIndex}) {
      const BlockId to = targets[i];
      if (fn_.blocks[to].preds.size() == 1)
        continue;
      targets[i] = graph_.addEdgeBlock(to);
      takeEdge(targets[i], id, i, {});
      graph_.jump(targets[i], to);
    }
    graph_.branch(id, Op::s_cbranch_scc1, targets[0], targets[1]);
  }

  void leaveApart(BlockId id, Value condition) {
    const Value saved = startMasks(id, true);
    std::optional<unsigned> followed;
    for (unsigned i = 0; i < 2; ++i) {
      const BlockId to = fn_.blocks[id].succs[i];
      if (fn_.blocks[to].masked)
        takeEdge(id, id, i, {condition, i == 1});
      else
        followed = i;
    }
    if (!followed) {
      saveExec(id, saved);
      graph_.jump(id, std::min(std::ranges::min(fn_.blocks[id].succs), waiting_.first()));
      return;
    }

    MaskCode(fn_, id).narrowExec({condition, *followed == 1}, saved);
    takeEdge(id, id, *followed, {});
    const BlockId to = fn_.blocks[id].succs[*followed];
    if (to <= id)
      graph_.branch(id, Op::s_cbranch_execnz, to, waiting_.first());
    else if (const BlockId skip = decideSkip(to, mayBeEmpty_[id]); skip != kNone)
      graph_.branch(id, Op::s_cbranch_execz, skip, to);
    else
      graph_.jump(id, to);
  }

  Function& fn_;
  SkipCosts costs_;
  std::vector<Join> joins_;
  std::vector<BlockId> firstExits_;
  std::vector<BlockList> anchored_;
  std::vector<uint8_t> mayBeEmpty_;                  ///< blocks that may run with no lane active
  std::vector<std::array<unsigned, 2>> predIndices_; ///< of each edge, among its target's predecessors
  WaitingBlocks waiting_;
  WaveGraph graph_;
};

} // namespace

void lowerControlFlow(Function& fn) {
  if (fn.blocks.size() > 1)
    Lowering(fn).run();
}

} // namespace swell
