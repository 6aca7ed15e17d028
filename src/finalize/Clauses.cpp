// Memory clauses.
//
// s_clause keeps other waves out of a run of like accesses, which tend to share cache lines. Source: "RDNA 3
// Instruction Set Architecture", 5.2.
//
// Needs:      waits and hazard cures planned, as a clause may hold neither.
// Guarantees: a clause holds loads alone or stores alone, of one format.
// Cost:       one sweep.
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

/// The field allows 63, but LLVM finds longer clauses unsafe on gfx11 (FeatureMaxHardClauseLength32).
constexpr size_t kMaxClauseLength = 32;

bool mayBeInClause(const InstructionInfo& info) {
  return (info.unit == Unit::Smem || info.unit == Unit::Vmem || info.unit == Unit::Flat) &&
         info.has(trait::Loads) != info.has(trait::Stores);
}

bool areAlike(const Inst& first, const Inst& second) {
  const InstructionInfo &one = first.info(), &other = second.info();
  // Images have several types of clause, which one opcode is sure to agree on.
  return one.format == other.format && mayBeInClause(other) && one.has(trait::Loads) == other.has(trait::Loads) &&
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
      if (!mayBeInClause(insts[first].info()))
        continue;
      while (end < insts.size() && end - first < kMaxClauseLength && areAlike(insts[first], insts[end]) &&
             before[end].empty())
        ++end;
      if (end - first > 1)
        before[first].clauseLength = static_cast<uint8_t>(end - first);
    }
  }
}

} // namespace swell::finalizer
