#include "analysis/Divergence.h"

#include "analysis/CfgEdit.h"
#include "analysis/WaitingBlocks.h"

#include <algorithm>

namespace swell {
namespace {

using namespace ir;

enum class Origin : uint8_t { Operands, Uniform, Divergent };

Origin machineOrigin(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  if (info.numDefs != 0 && info.def(0).operandClass == OperandClass::Sgpr)
    return Origin::Uniform;
  const bool usesLaneNumber = inst.op == Op::v_mbcnt_lo_u32_b32 || inst.op == Op::v_mbcnt_hi_u32_b32 ||
                              info.format == Format::LdsDir || info.format == Format::Vinterp;
  if (info.format == Format::Mimg && !info.has(trait::Stores))
    return Origin::Operands;
  const bool perLane = info.has(trait::CrossLane | trait::IgnoresExec | trait::Stores | trait::ReadsM0) ||
                       inst.mods.dpp != mc::Dpp::None || info.unit == Unit::Matrix;
  return usesLaneNumber || perLane ? Origin::Divergent : Origin::Operands;
}

Origin originOf(const Inst& inst) {
  if (inst.isMachine())
    return machineOrigin(inst);
  switch (inst.op) {
  case Op::Ballot:
  case Op::ReadFirstLane: return Origin::Uniform;
  case Op::Call:
  case Op::InverseBallot:
  case Op::SetInactive:
  case Op::LoopValue: return Origin::Divergent;
  case Op::Opaque: return static_cast<Bank>(inst.mods.imm) == Bank::Sgpr ? Origin::Uniform : Origin::Divergent;
  case Op::Load:
    // One scratch address means another place in each lane, and a flat address may be one.
    return inst.access.space == Space::Scratch || inst.access.space == Space::Flat ? Origin::Divergent
                                                                                   : Origin::Operands;
  default: return isAtomic(inst.op) ? Origin::Divergent : Origin::Operands;
  }
}

class Analysis {
public:
  explicit Analysis(Function& fn) : fn_(fn), divergentLoopAround_(fn.loops.size(), kNone) {}

  void run() {
    reset();
    removeLoopValues();
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      if (const uint32_t loop = fn_.blocks[id].loop; loop == kNone) {
        visitBlock(id);
      } else {
        visitLoopNest(loop);
        id = fn_.loops[loop].latch;
      }
    }
    if (anyDivergentLoop_)
      insertLoopValues();
  }

private:
  /// Divergence can take a round for each phi that it passes through. Real loops need two or three.
  static constexpr unsigned kMaxRounds = 12;

  void reset() {
    for (ValueInfo& value : fn_.values)
      value.divergent = false;
    for (Block& block : fn_.blocks) {
      block.deferredEdges = 0;
      block.masked = false;
    }
    for (Loop& loop : fn_.loops)
      loop.divergent = false;
  }

  /// Those of an earlier analysis may be in a loop that has since become uniform.
  void removeLoopValues() {
    Replacements replacements;
    size_t removed = 0;
    for (Block& block : fn_.blocks)
      removed += std::erase_if(block.insts, [&](const Inst* inst) {
        if (inst->op == Op::LoopValue)
          replacements.add(inst->result(), inst->operand(0).plain());
        return inst->op == Op::LoopValue;
      });
    if (removed != 0)
      replacements.applyToAll(fn_);
  }

  void visitLoopNest(uint32_t outermost) {
    const Loop& nest = fn_.loops[outermost];
    unsigned round = 0;
    do {
      if (++round == kMaxRounds)
        assumeDivergent(outermost);
      changed_ = false;
      for (BlockId id = nest.header; id <= nest.latch; ++id)
        visitBlock(id);
    } while (changed_);
  }

  void assumeDivergent(uint32_t outermost) {
    for (uint32_t loop = outermost; loop < fn_.loops.size() && fn_.loops[outermost].contains(fn_.loops[loop].header);
         ++loop) {
      fn_.loops[loop].divergent = anyDivergentLoop_ = true;
      for (const Inst* phi : fn_.blocks[fn_.loops[loop].header].phis())
        fn_.info(phi->result()).divergent = true;
    }
  }

  /// Whether going from one block to the other leaves a divergent loop.
  bool leavesDivergentLoop(BlockId from, BlockId to) const {
    const uint32_t loop = fn_.blocks[from].loop;
    return loop != kNone && divergentLoopAround_[loop] != kNone && !fn_.loops[divergentLoopAround_[loop]].contains(to);
  }

  bool isDivergentIn(BlockId block, Value value) const {
    if (!value.isTemp())
      return false;
    const ValueInfo& info = fn_.info(value);
    return info.divergent || (anyDivergentLoop_ && leavesDivergentLoop(info.def->block, block));
  }

  void visitBlock(BlockId id) {
    Block& block = fn_.blocks[id];
    waiting_.arriveAt(id);
    if (block.loop != kNone && fn_.loops[block.loop].header == id) {
      const Loop& loop = fn_.loops[block.loop];
      const uint32_t outer = loop.parent == kNone ? kNone : divergentLoopAround_[loop.parent];
      divergentLoopAround_[block.loop] = loop.divergent ? block.loop : outer;
    }
    const BlockId waiting = waiting_.first();
    block.lanesWait = (waiting != kNone && fn_.blocks[waiting].terminator().op != Op::Abandon) ||
                      (block.loop != kNone && divergentLoopAround_[block.loop] != kNone);
    for (const Inst* inst : block.insts) {
      if (inst->op == Op::Phi)
        visitPhi(*inst);
      else if (inst->numResults != 0)
        visitInst(*inst);
    }
    visitEdges(id);
  }

  /// Says whether the phi has just become divergent.
  bool visitPhi(const Inst& phi) {
    bool& divergent = fn_.info(phi.result()).divergent;
    if (divergent)
      return false;
    const Block& block = fn_.blocks[phi.block];
    divergent = block.masked;
    for (unsigned i = 0; i < phi.numOperands && !divergent; ++i)
      divergent = isDivergentIn(block.preds[i], phi.operand(i));
    return divergent;
  }

  void visitInst(const Inst& inst) {
    if (inst.op == Op::Inputs || isAssembly(inst.op)) {
      for (const Value& result : inst.results())
        fn_.info(result).divergent =
            inst.op == Op::Inputs ? reg::isVector(result.reg) : fn_.bankOf(result) != Bank::Sgpr;
      return;
    }
    // A mask that the scalar unit makes is a set of lanes, such as a saved EXEC.
    const bool isLaneSet = inst.isMachine() && !inst.info().isValu() && fn_.bankOf(inst.result()) == Bank::Mask;
    const Origin origin = isLaneSet ? Origin::Divergent : originOf(inst);
    const auto isDivergent = [&](Value operand) { return isDivergentIn(inst.block, operand); };
    if (origin == Origin::Divergent ||
        (origin == Origin::Operands && std::ranges::any_of(inst.operands(), isDivergent)))
      for (const Value& result : inst.results())
        if (result.isTemp())
          fn_.info(result).divergent = true;
  }

  void visitEdges(BlockId id) {
    Block& block = fn_.blocks[id];
    const auto cannotFollow = [&](BlockId succ) {
      return succ > id && (succ > waiting_.first() || leavesDivergentLoop(id, succ));
    };
    const bool divergentBranch = block.succs.size() == 2 && isDivergentIn(id, block.terminator().operand(0));
    const bool splits = divergentBranch || std::ranges::any_of(block.succs, cannotFollow);
    for (unsigned i = 0; i < block.succs.size(); ++i) {
      const BlockId succ = block.succs[i];
      if (succ <= id) {
        for (const Inst* phi : fn_.blocks[succ].phis())
          changed_ |= visitPhi(*phi);
      } else if (splits && (succ != id + 1 || !fn_.loopContains(id, succ))) {
        // The wave itself goes on to the next block, or round the loop, with the lanes that are bound there.
        defer(id, i);
      }
    }
  }

  void defer(BlockId from, unsigned succIndex) {
    const BlockId to = fn_.blocks[from].succs[succIndex];
    fn_.blocks[from].deferredEdges |= 1U << succIndex;
    fn_.blocks[to].masked = true;
    waiting_.add(to);
    for (uint32_t loop = fn_.blocks[from].loop; loop != kNone && !fn_.loops[loop].contains(to);
         loop = fn_.loops[loop].parent)
      if (!std::exchange(fn_.loops[loop].divergent, true))
        changed_ = anyDivergentLoop_ = true;
  }

  void insertLoopValues() {
    std::vector<Value> loopValues(fn_.values.size());
    std::vector<Inst*> added;
    for (const Block& block : fn_.blocks) {
      for (Inst* inst : block.insts) {
        for (unsigned i = 0; i < inst->numOperands; ++i) {
          Value& operand = inst->operands()[i];
          if (!needsLoopValue(operand, inst->op == Op::Phi ? block.preds[i] : inst->block))
            continue;
          if (!loopValues[operand.id()].present())
            loopValues[operand.id()] = added.emplace_back(&makeLoopValue(operand.plain()))->result();
          operand.set(loopValues[operand.id()]);
        }
      }
    }
    for (Inst* inst : added)
      insertBeforeTerminator(fn_, inst->block, *inst);
  }

  /// A VGPR keeps what each lane last wrote to it, but an SGPR moves on with the lanes that remain.
  bool needsLoopValue(Value value, BlockId user) const {
    if (!value.isTemp())
      return false;
    const ValueInfo& info = fn_.info(value);
    return (!info.divergent || info.bank == Bank::Mask) && info.def->op != Op::LoopValue &&
           leavesDivergentLoop(info.def->block, user);
  }

  Inst& makeLoopValue(Value value) {
    const Value result = fn_.addValue();
    fn_.info(result) = fn_.info(value);
    fn_.info(result).divergent = true;
    Inst& inst = fn_.create(Op::LoopValue, {result}, {value});
    inst.type = fn_.bankOf(value) == Bank::Mask ? Type::Bool : Type::I32;
    inst.block = fn_.defOf(value)->block;
    return inst;
  }

  Function& fn_;
  WaitingBlocks waiting_;
  std::vector<uint32_t> divergentLoopAround_; ///< for each loop, itself or the nearest divergent one around it
  bool anyDivergentLoop_ = false;
  bool changed_ = false; ///< something that this round has already relied on
};

} // namespace

void analyzeDivergence(Function& fn) { Analysis(fn).run(); }

} // namespace swell
