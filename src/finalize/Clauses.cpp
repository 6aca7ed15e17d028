// Memory clauses.
//
// s_clause keeps other waves out of a run of like accesses, which tend to share cache lines. Source: "RDNA 3
// Instruction Set Architecture", 5.2.
//
// Needs:      waits and hazard cures planned, as a clause may hold neither.
// Guarantees: a clause holds loads alone or stores alone, of one format.
// Cost:       one sweep.
#include "finalize/Passes.h"
#include "mc/Operands.h"

namespace swell::finalizer {
namespace {

/// The field allows 63, but LLVM finds longer clauses unsafe from gfx11 (FeatureMaxHardClauseLength32).
size_t longestClause(const Target& target) { return target.has(Feature::LongClauses) ? 63 : 32; }

bool mayBeInClause(const Target& target, const Inst& inst) {
  const InstructionInfo& info = inst.info();
  if ((info.unit != Unit::Smem && info.unit != Unit::Vmem && info.unit != Unit::Flat) ||
      info.has(trait::Loads) == info.has(trait::Stores) || info.has(trait::LdsTransfer))
    return false;
  const bool isNonSequential = info.format == Format::Mimg && inst.sources().size() > mc::kImageAddressSource + 1;
  // gfx10 gains nothing from a clause of stores.
  return !(isNonSequential && target.has(Feature::NsaClauseBug)) &&
         !(info.has(trait::Stores) && target.isIn(isa::Gfx10));
}

bool areAlike(const Inst& first, const Inst& second) {
  const InstructionInfo &one = first.info(), &other = second.info();
  // Images have several types of clause, which one opcode is sure to agree on.
  return one.format == other.format && one.has(trait::Loads) == other.has(trait::Loads) &&
         (one.format != Format::Mimg || first.opcode == second.opcode);
}

} // namespace

void planClauses(const ir::MachineFunction& fn, Prefixes& prefixes) {
  if (!hasInstruction(fn.target, Opcode::s_clause))
    return;
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index) {
    const std::vector<Inst>& insts = fn.blocks[index].insts;
    const std::span<Prefix> before = prefixes.of(index);
    for (size_t first = 0, end = 0; first < insts.size(); first = end) {
      end = first + 1;
      if (!mayBeInClause(fn.target, insts[first]))
        continue;
      while (end < insts.size() && end - first < longestClause(fn.target) && mayBeInClause(fn.target, insts[end]) &&
             areAlike(insts[first], insts[end]) && before[end].empty())
        ++end;
      if (end - first > 1)
        before[first].clauseLength = static_cast<uint8_t>(end - first);
    }
  }
}

} // namespace swell::finalizer
