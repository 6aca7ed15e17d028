// Dead scalar code, and the peepholes that need to know what is dead.
//
// What goes is mostly writes to EXEC that are overwritten, or that only s_endpgm follows, and the masks that fed them.
// If t and SCC are dead afterwards:
//
//   s_op t, a, b; s_mov d, t                ->  s_op d, a, b
//   v_cmp t, a, b; s_and exec, exec, t      ->  v_cmpx a, b, and likewise for s_and_not1
//   v_cmp t, a, b; s_and_saveexec d, t      ->  s_mov d, exec; v_cmpx a, b, so that no SALU waits for the VALU
//
// And if d is dead where the branch leads, so that a loop's back edge needs no block of its own:
//
//   s_cbranch exit; s_mov d, a; s_branch loop  ->  s_mov d, a; s_cbranch exit; s_branch loop
//
// v_cmpx pays only from gfx10.3. Before that, what follows it needs wait states or a hazard's cure.
//
// Needs:      nothing.
// Guarantees: only SALU instructions without side effects go. A call or a return reads every SGPR.
// Cost:       one backward sweep, and a look at the start of each block in a loop.
#include "finalize/Compares.h"
#include "finalize/Dataflow.h"
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

using enum Opcode;

constexpr Opcode kRemoved = Opcode::Count;
/// Around a loop, a register that a block has not written after this many instructions is taken to be live.
constexpr size_t kMaxLookAhead = 64;

bool isPureScalar(const InstructionInfo& info) {
  return info.unit == Unit::Salu && !info.has(trait::SideEffects | trait::Branch);
}

/// With all that it may read.
ScalarEffects effectsForLiveness(const Target& target, const Inst& inst, const InstructionInfo& info) {
  ScalarEffects effects = scalarEffectsOf(target, inst);
  // A trap handler and the receiver of a message see the wave's state, EXEC above all.
  if (!isPerLane(info) && (isCall(inst) || isReturn(inst) || inst.opcode == s_trap || info.has(trait::ReadsM0)))
    effects.reads |= kAllScalars & ~kSccBit;
  if (info.unit >= Unit::Lds) {
    if (inst.mods.gds || (target.has(Feature::LdsNeedsM0) && (info.unit == Unit::Lds || info.unit == Unit::Flat)))
      effects.reads |= kM0Bit;
    if (target.isIn(isa::Gcn) && (info.format == Format::Flat || info.format == Format::Scratch))
      effects.reads |= scalarsOf(Operand::of(reg::kFlatScratch, 2));
  }
  return effects;
}

class DeadScalarRemover {
public:
  explicit DeadScalarRemover(ir::MachineFunction& fn)
      : fn_(fn), exec_(execOf(fn.target)), liveIn_(fn.blocks.size()), isTarget_(findBranchTargets(fn)) {}

  bool run() {
    BlockIndex firstHeader = UINT32_MAX;
    forEachLoopHeader(fn_, [&](BlockIndex header) { firstHeader = std::min(firstHeader, header); });
    bool emptied = false;
    for (auto index = static_cast<BlockIndex>(fn_.blocks.size()); index-- != 0;) {
      ir::MachineBlock& block = fn_.blocks[index];
      if (firstHeader <= index &&
          std::ranges::any_of(branchesOf(block), [&](const Inst& branch) { return targetOf(branch) <= index; }))
        solveLoops(std::exchange(firstHeader, UINT32_MAX), index);
      emptied |= liftBackEdgeMoves(index);
      liveIn_[index] = sweep(block.insts, liveOut(index));
      emptied |= block.insts.size() == branchesOf(block).size();
    }
    return emptied;
  }

private:
  ScalarSet liveOut(BlockIndex index) const {
    ScalarSet live = 0;
    forEachSuccessor(fn_, index, [&](BlockIndex successor) { live |= liveIn_[successor]; });
    return live;
  }

  /// Out of the next block, if only this one leads there.
  bool liftBackEdgeMoves(BlockIndex index) {
    ir::MachineBlock& block = fn_.blocks[index];
    const std::span<const Inst> exits = branchesOf(block);
    if (exits.size() != 1 || !fallsThrough(block) || targetOf(exits[0]) <= index + 1 || isTarget_[index + 1])
      return false;
    std::vector<Inst>& edge = fn_.blocks[index + 1].insts;
    const auto canLift = [&](const Inst& move) {
      return isScalarMove(move) && move.operands[0].code < reg::kVcc &&
             (scalarsOf(move.operands[0]) & liveIn_[targetOf(exits[0])]) == 0;
    };
    if (edge.size() < 2 || edge.back().opcode != s_branch || targetOf(edge.back()) > index ||
        !std::all_of(edge.begin(), edge.end() - 1, canLift))
      return false;
    block.insts.insert(block.insts.end() - 1, edge.begin(), edge.end() - 1);
    edge.erase(edge.begin(), edge.end() - 1);
    liveIn_[index + 1] = liveOut(index + 1);
    return true;
  }

  /// Finds what is live into the blocks that span all loops. Later blocks have been swept.
  void solveLoops(BlockIndex first, BlockIndex last) {
    std::vector<ScalarSet> written(last + 1 - first);
    for (BlockIndex index = first; index <= last; ++index) {
      const std::span<const Inst> insts = fn_.blocks[index].insts;
      for (const Inst& inst : insts.first(std::min(insts.size(), kMaxLookAhead))) {
        const auto [reads, writes] = effectsForLiveness(fn_.target, inst, inst.info());
        liveIn_[index] |= reads & ~written[index - first];
        written[index - first] |= writes;
      }
      if (insts.size() > kMaxLookAhead)
        liveIn_[index] |= ~written[index - first];
    }
    for (unsigned round = 0; round < kMaxRounds; ++round) {
      bool grew = false;
      for (BlockIndex index = last + 1; index-- != first;) {
        const ScalarSet live = liveIn_[index] | (liveOut(index) & ~written[index - first]);
        grew |= std::exchange(liveIn_[index], live) != live;
      }
      if (!grew)
        return;
    }
    std::fill(liveIn_.begin() + first, liveIn_.begin() + last + 1, kAllScalars);
  }

  /// Returns what is live before the block.
  ScalarSet sweep(std::vector<Inst>& insts, ScalarSet live) const {
    auto firstRemoved = insts.end();
    for (auto inst = insts.end(); inst != insts.begin();) {
      --inst;
      if (isPureScalar(inst->info())) {
        simplify(inst != insts.begin() ? &inst[-1] : nullptr, *inst, live);
        if (inst->opcode == kRemoved) {
          firstRemoved = inst;
          continue;
        }
      } else if (inst->opcode == v_add_co_ci_u32 || inst->opcode == v_sub_co_ci_u32) {
        discardCarryInVcc(*inst, live);
      }
      const auto [reads, writes] = effectsForLiveness(fn_.target, *inst, inst->info());
      live = (live & ~writes) | reads;
    }
    insts.erase(std::remove_if(firstRemoved, insts.end(), [](const Inst& inst) { return inst.opcode == kRemoved; }),
                insts.end());
    return live;
  }

  /// Only a carry into VCC has a short encoding. In wave64 the write would be a hazard.
  void discardCarryInVcc(Inst& inst, ScalarSet live) const {
    const Operand vcc = vccOf(fn_.target);
    if (fn_.target.waveSize == 32 && inst.operands[1].code == reg::kNull && inst.sources().back() == vcc &&
        (live & scalarsOf(vcc)) == 0)
      inst.operands[1] = vcc;
  }

  void simplify(Inst* previous, Inst& inst, ScalarSet live) const {
    const ScalarSet needed = scalarEffectsOf(fn_.target, inst).writes & live;
    if (needed == 0) {
      inst.opcode = kRemoved;
      return;
    }
    if ((needed & kSccBit) != 0)
      return;
    if ((inst.opcode == s_and_b32 || inst.opcode == s_and_b64) && inst.operands[1] == inst.operands[2]) {
      inst.opcode = inst.opcode == s_and_b32 ? s_mov_b32 : s_mov_b64;
      inst.operands[--inst.numOperands] = {};
    }
    if (isScalarMove(inst) && inst.operands[0] == inst.operands[1]) {
      inst.opcode = kRemoved;
    } else if (previous != nullptr && feedsOnly(*previous, inst, live)) {
      if (previous->info().format == Format::Vopc)
        compareIntoExec(*previous, inst);
      else
        takeOverMove(*previous, inst);
    }
  }

  /// Whether the result of `producer` is the last source of `user`, and of no use after that.
  static bool feedsOnly(const Inst& producer, const Inst& user, ScalarSet liveAfter) {
    const Operand temporary = producer.operands[0];
    return producer.numDefs == 1 && user.numDefs == 1 && user.numOperands > 1 && temporary == user.sources().back() &&
           temporary.code < reg::kNull && (scalarsOf(temporary) & liveAfter & ~scalarsOf(user.operands[0])) == 0;
  }

  static void takeOverMove(Inst& producer, Inst& move) {
    const InstructionInfo& info = producer.info();
    if (isScalarMove(move) && isPureScalar(info) && producer.mods.symbolRef == mc::SymbolRef::None &&
        !info.has(trait::TiedAccumulator | trait::WritesExec | trait::ReadsM0)) {
      producer.operands[0] = move.operands[0];
      move.opcode = kRemoved;
    }
  }

  void compareIntoExec(Inst& compare, Inst& user) const {
    static constexpr OpcodeSet kKeep = {s_and_b32, s_and_b64,          s_mov_b32,
                                        s_mov_b64, s_and_saveexec_b32, s_and_saveexec_b64};
    static constexpr OpcodeSet kDrop = {s_and_not1_b32, s_and_not1_b64, s_and_not0_saveexec_b32,
                                        s_and_not0_saveexec_b64};
    if (!fn_.target.isIn(isa::Rdna) || fn_.target.has(Feature::VcmpxExecWarHazard))
      return;
    const std::optional<Opcode> opcode = kKeep.has(user.opcode)   ? compare.opcode
                                         : kDrop.has(user.opcode) ? negationOf(compare.opcode)
                                                                  : std::nullopt;
    if (!opcode || compare.mods.dpp != mc::Dpp::None || !hasInstruction(fn_.target, writingExec(*opcode)))
      return;
    const Operand result = user.operands[0];
    const bool saves = user.info().has(trait::WritesExec);
    if (saves ? result.overlaps(exec_) || (scalarEffectsOf(fn_.target, compare).reads & scalarsOf(result)) != 0
              : result != exec_ || (!isScalarMove(user) && user.operands[1] != exec_))
      return;
    compare.opcode = writingExec(*opcode);
    compare.operands[0] = exec_;
    if (saves) {
      Inst save = Inst::make(exec_.dwords == 2 ? s_mov_b64 : s_mov_b32, {result}, {exec_});
      save.location = user.location;
      user = std::exchange(compare, save);
    } else {
      user.opcode = kRemoved;
    }
  }

  ir::MachineFunction& fn_;
  Operand exec_;
  std::vector<ScalarSet> liveIn_;
  std::vector<bool> isTarget_;
};

} // namespace

bool removeDeadScalarCode(ir::MachineFunction& fn) { return DeadScalarRemover(fn).run(); }

} // namespace swell::finalizer
