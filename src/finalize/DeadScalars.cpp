// Dead scalar code.
//
// Mostly writes to EXEC that are overwritten, or that only s_endpgm follows, and the masks that fed them. A result
// that only a move reads goes straight to the move's register.
//
// Needs:      SCC is not live around a back edge.
// Guarantees: only SALU instructions without side effects go.
// Cost:       one backward sweep. Every other register is taken to be live around a back edge.
#include "finalize/Effects.h"
#include "finalize/Passes.h"
#include "support/Error.h"

namespace swell::finalizer {
namespace {

bool isPureScalar(const InstructionInfo& info) {
  return info.unit == Unit::Salu && !info.has(trait::SideEffects | trait::Branch);
}

bool mayReadAnyScalar(const Inst& inst, const InstructionInfo& info) {
  // A trap handler and the receiver of a message see the wave's state, EXEC above all.
  return isCall(inst) || isReturn(inst) || inst.opcode == Opcode::s_trap ||
         (info.has(trait::ReadsM0) && !isPerLane(info));
}

/// s_op t, ...; s_mov d, t  ->  s_op d, ...
bool takeOverMove(Inst& producer, const Inst& move, ScalarSet liveAfter) {
  if (move.opcode != Opcode::s_mov_b32 && move.opcode != Opcode::s_mov_b64)
    return false;
  const InstructionInfo& info = producer.info();
  const Operand temporary = move.operands[1];
  if (!isPureScalar(info) || info.has(trait::TiedAccumulator | trait::WritesExec | trait::ReadsM0) ||
      producer.numDefs != 1 || producer.operands[0] != temporary || temporary.code == reg::kNull ||
      (scalarsOf(temporary) & liveAfter) != 0 || producer.mods.symbolRef != mc::SymbolRef::None)
    return false;
  producer.operands[0] = move.operands[0];
  return true;
}

/// Returns what is live before the block.
ScalarSet sweep(const Target& target, std::vector<Inst>& insts, ScalarSet live) {
  constexpr Opcode kRemoved = Opcode::Count;
  size_t firstRemoved = insts.size();
  for (size_t index = insts.size(); index-- != 0;) {
    Inst& inst = insts[index];
    const InstructionInfo& info = inst.info();
    const auto [reads, writes] = scalarEffectsOf(target, inst);
    if (isPureScalar(info) && ((writes & live) == 0 || (index != 0 && takeOverMove(insts[index - 1], inst, live)))) {
      inst.opcode = kRemoved;
      firstRemoved = index;
      continue;
    }
    live = (live & ~writes) | reads;
    if (!isPerLane(info) && mayReadAnyScalar(inst, info))
      live |= kAllScalars & ~kSccBit;
  }
  const auto isRemoved = [](const Inst& inst) { return inst.opcode == kRemoved; };
  insts.erase(std::remove_if(insts.begin() + static_cast<ptrdiff_t>(firstRemoved), insts.end(), isRemoved),
              insts.end());
  return live;
}

} // namespace

bool removeDeadScalarCode(ir::MachineFunction& fn) {
  std::vector<ScalarSet> liveIn(fn.blocks.size(), kAllScalars & ~kSccBit);
  std::vector<bool> isLoopHeader(fn.blocks.size());
  bool emptied = false;
  for (auto index = static_cast<BlockIndex>(fn.blocks.size()); index-- != 0;) {
    ScalarSet live = 0;
    forEachSuccessor(fn, index, [&](BlockIndex successor) {
      live |= liveIn[successor];
      if (successor <= index)
        isLoopHeader[successor] = true;
    });
    ir::MachineBlock& block = fn.blocks[index];
    liveIn[index] = sweep(fn.target, block.insts, live);
    if (isLoopHeader[index] && (liveIn[index] & kSccBit) != 0)
      internalError("SCC is live around a back edge");
    emptied |= block.insts.size() == branchesOf(block).size();
  }
  return emptied;
}

} // namespace swell::finalizer
