#include "flow/PixelModes.h"

#include "analysis/Cfg.h"
#include "ir/BlockSplitter.h"
#include "ir/Lanes.h"

#include "llvm/ADT/STLExtras.h"

namespace swell {
namespace {

using namespace ir;

constexpr int32_t kColorExportTarget = 0, kDepthExportTarget = 8, kNullExportTarget = 9;

/// A helper lane's own scratch memory is part of its computation.
bool isForLiveLanesOnly(const Inst& inst) {
  return inst.op == Op::exp || (inst.hasEffect(effect::Stores) && inst.access.space != Space::Scratch);
}

/// The first, in order, that may run after this block.
BlockId firstBlockAfter(const Function& fn, BlockId id) {
  BlockId first = id + 1;
  for (uint32_t loop = fn.blocks[id].loop; loop != kNone; loop = fn.loops[loop].parent)
    first = fn.loops[loop].header;
  return first;
}

class Lowering {
public:
  explicit Lowering(Function& fn) : fn_(fn), builder_(fn), liveAtEnd_(fn.blocks.size()) {}

  void run() {
    findEndOfQuads();
    std::vector<BlockList> preds;
    for (const Block& block : fn_.blocks)
      preds.push_back(block.preds);
    std::vector<Inst*> livePhis;
    for (BlockId id = 0; id < preds.size(); ++id) {
      if (inQuads_ && id >= firstAfterDemotion_)
        live_ = livePhis.emplace_back(&builder_.phi(id, Type::Bool, preds[id].size()))->result();
      visitBlock(id);
      liveAtEnd_[id] = live_;
    }
    for (BlockId id = firstAfterDemotion_; Inst* phi : livePhis)
      llvm::transform(preds[id++], phi->operands().begin(), [&](BlockId pred) { return liveAtEnd_[pred]; });
    replacements_.applyToAll(fn_);
    normalizeCfg(fn_);
  }

private:
  bool needsQuads(const Inst& inst) const {
    return inst.op == Op::WholeQuad || (fn_.isPixelShader() && (takesDerivatives(inst) || readsAttribute(fn_, inst)));
  }

  void findEndOfQuads() {
    bool wanted = false;
    BlockId furthestTarget = 0;
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      const Block& block = fn_.blocks[id];
      const bool passedByAll = block.loop == kNone && furthestTarget <= id;
      for (const Inst* inst : block.insts) {
        hasKills_ |= inst->op == Op::Kill || inst->op == Op::Demote;
        if (inst->op == Op::Demote)
          firstAfterDemotion_ = std::min(firstAfterDemotion_, firstBlockAfter(fn_, id));
        if (needsQuads(*inst)) {
          wanted = inQuads_ = true;
          endOfQuads_ = nullptr;
        } else if (wanted && passedByAll && inst->op != Op::Phi) {
          wanted = false;
          endOfQuads_ = inst;
        }
      }
      for (BlockId succ : block.succs)
        furthestTarget = std::max(furthestTarget, succ);
    }
  }

  void visitBlock(BlockId id) {
    const BlockSplitter splitter(builder_, id);
    for (std::span<Inst* const> rest = splitter.insts(); !rest.empty();) {
      Inst& inst = *rest.front();
      builder_.setLocation(inst.location);
      if (inQuads_ && !live_.present() && !setsUpWave(inst))
        enterQuads();
      if (&inst == endOfQuads_)
        leaveQuads();
      size_t count = 1;
      if (inQuads_ && isForLiveLanesOnly(inst)) {
        while (rest[count] != endOfQuads_ && isForLiveLanesOnly(*rest[count]) && rest[count - 1]->numResults == 0)
          ++count;
        restrictToLiveLanes(rest.first(count));
      } else {
        visitInst(inst);
      }
      rest = rest.subspan(count);
    }
  }

  bool setsUpWave(const Inst& inst) const {
    return inst.op == Op::Inputs || (inst.numResults != 0 && inst.result() == fn_.exec());
  }

  void visitInst(Inst& inst) {
    switch (inst.op) {
    case Op::Kill: return kill(inst.operand(0));
    case Op::Demote: return inQuads_ ? demote(inst.operand(0)) : kill(inst.operand(0));
    case Op::IsLive: return replacements_.add(inst.result(), inQuads_ ? live_ : Value::boolean(true));
    case Op::WholeQuad:
      for (unsigned i = 0; i < inst.numResults; ++i)
        replacements_.add(inst.result(i), inst.operand(i));
      return;
    default: return builder_.append(inst);
    }
  }

  void writeExec(Op op32, Op op64, std::initializer_list<Value> operands) {
    builder_.append(fn_.create(fn_.target.waveSize == 32 ? op32 : op64, {fn_.exec()}, operands));
  }

  /// EXEC changes only between blocks, since later stages take it to be the same all through one.
  void enterQuads() {
    live_ = fn_.addValue(Bank::Mask);
    builder_.append(fn_.create(fn_.target.waveSize == 32 ? Op::s_mov_b32 : Op::s_mov_b64, {live_}, {fn_.exec()}));
    writeExec(Op::s_wqm_b32, Op::s_wqm_b64, {fn_.exec()});
    continueInNewBlock(builder_);
  }

  void leaveQuads() {
    inQuads_ = false;
    if (hasKills_)
      return kill(live_);
    continueInNewBlock(builder_);
    writeExec(Op::s_mov_b32, Op::s_mov_b64, {live_});
  }

  void kill(Value survives) {
    const BlockId rest = fn_.addBlock();
    builder_.branch(survives, rest, graveyard());
    builder_.setBlock(rest);
  }

  /// A quad with no live lane left need not go on. Lanes of it that are waiting elsewhere may still be live.
  void demote(Value survives) {
    live_ = builder_.logicAnd(live_, survives);
    const bool wide = fn_.target.waveSize == 64;
    Tuple lanes = ballot(builder_, builder_.logicNot(live_));
    for (Op op : {wide ? Op::s_not_b64 : Op::s_not_b32, wide ? Op::s_wqm_b64 : Op::s_wqm_b32}) {
      const Inst& step = builder_.machine(op, {lanes});
      lanes = wide ? Tuple(step.resultPair()) : Tuple(step.result());
    }
    kill(inverseBallot(builder_, lanes));
  }

  void restrictToLiveLanes(std::span<Inst* const> insts) {
    const BlockId body = fn_.addBlock(), join = fn_.addBlock();
    builder_.branch(live_, body, join);
    builder_.setBlock(body);
    fn_.blocks[body].neverEmpty = llvm::none_of(insts, [](const Inst* inst) { return inst->op == Op::exp; });
    for (Inst* inst : insts) {
      builder_.append(*inst);
      for (unsigned i = 0; i < inst->numResults; ++i) {
        const Value outer = detachResult(fn_, *inst, i);
        definePhi(fn_, join, outer, {{Value::undef(), inst->result(i)}});
      }
    }
    builder_.jump(join);
    builder_.setBlock(join);
  }

  /// The hardware waits for a pixel shader's last export, even from a wave that has no pixel left. From
  /// gfx10, a shader that never exports is excused.
  BlockId graveyard() {
    if (graveyard_ != kNone)
      return graveyard_;
    graveyard_ = fn_.addBlock();
    const bool exports = fn_.isPixelShader() &&
                         (fn_.shader->exportsColor || fn_.shader->exportsDepth || !fn_.target.has(Feature::Wave32));
    if (exports) {
      fn_.append(graveyard_, fn_.create(fn_.target.waveSize == 32 ? Op::s_mov_b32 : Op::s_mov_b64, {fn_.exec()},
                                        {Value::boolean(false)}));
      Inst& last = fn_.create(Op::exp, 0, 4);
      last.mods.imm = fn_.target.has(Feature::NullExport) ? kNullExportTarget
                      : fn_.shader->exportsColor          ? kColorExportTarget
                                                          : kDepthExportTarget;
      last.mods.setValidMask(fn_.target.has(Feature::NullExport));
      last.mods.done = 1;
      fn_.append(graveyard_, last);
    }
    fn_.append(graveyard_, fn_.create(Op::Abandon, 0, 0));
    return graveyard_;
  }

  Function& fn_;
  Builder builder_;
  Replacements replacements_;
  const Inst* endOfQuads_ = nullptr;   ///< the first instruction that runs without helper lanes
  BlockId firstAfterDemotion_ = kNone; ///< until then, the live lanes are those at the start
  bool hasKills_ = false;
  bool inQuads_ = false;
  Value live_;
  std::vector<Value> liveAtEnd_;
  BlockId graveyard_ = kNone;
};

} // namespace

BlockId firstBlockAfterKill(const Function& fn) {
  BlockId first = kNone;
  for (const Block& graveyard : fn.blocks)
    if (graveyard.terminator().op == Op::Abandon && graveyard.masked)
      for (BlockId pred : graveyard.preds)
        first = std::min(first, firstBlockAfter(fn, pred));
  return first;
}

void lowerPixelModes(Function& fn) {
  if (fn.usesQuads)
    Lowering(fn).run();
}

} // namespace swell
