// Turns prefixes into instructions.
//
// Needs:      the blocks as they were when `prefixes` was made.
// Guarantees: no `fence` is left. Addresses relative to s_getpc_b64 allow for what was put after it.
// Cost:       one copy of each block that changes.
#include "finalize/Prefixes.h"

#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

/// `next` is null at the end of a block.
void append(const Target& target, std::vector<Inst>& out, const Prefix& prefix, const Inst* next) {
  const size_t first = out.size();
  const auto add = [&](Opcode opcode, unsigned imm = 0) { out.push_back(withImmediate(opcode, imm)); };
  if (prefix.wait.any())
    appendWait(target, prefix.wait, out);
  if (prefix.depctrZeros != 0)
    add(Opcode::s_waitcnt_depctr, mc::depctr::kNoWait & ~unsigned{prefix.depctrZeros});
  if (prefix.filler != Filler::None)
    out.push_back(fillerBefore(*next, prefix.filler));
  for (unsigned left = prefix.idleStates; left != 0;) {
    const unsigned states = std::min(left, longestNop(target));
    add(Opcode::s_nop, states - 1);
    left -= states;
  }
  if (prefix.releaseVgprs) {
    add(Opcode::s_nop);
    add(Opcode::s_sendmsg, mc::message::kDeallocVgprs);
  }
  if (prefix.delay != 0)
    add(Opcode::s_delay_alu, prefix.delay);
  if (prefix.clauseLength != 0)
    add(Opcode::s_clause, prefix.clauseLength - 1);
  for (Inst& added : std::span(out).subspan(first))
    added.location = next != nullptr ? next->location : 0;
}

bool isPcRelative(mc::SymbolRef ref) {
  using enum mc::SymbolRef;
  return ref == Rel32Lo || ref == Rel32Hi || ref == GotRel32Lo || ref == GotRel32Hi;
}

void rebuild(const Target& target, ir::MachineBlock& block, std::span<const Prefix> prefixes, size_t added) {
  std::vector<Inst> out;
  out.reserve(block.insts.size() + added);
  // Only scalar prefixes, of one dword each, can come between s_getpc_b64 and the additions to it.
  size_t addedSincePc = 0;
  for (size_t index = 0; index < block.insts.size(); ++index) {
    Inst& inst = block.insts[index];
    if (const Prefix& prefix = prefixes[index]; !prefix.empty()) {
      const size_t before = out.size();
      append(target, out, prefix, &inst);
      addedSincePc += out.size() - before;
      if (prefix.awaitEveryValu)
        inst.mods.wait = 0;
      inst.mods.wait = std::min<unsigned>(inst.mods.wait, prefix.ownExportWait);
      if (prefix.dropsInstruction)
        continue;
    }
    if (inst.opcode == Opcode::s_getpc_b64)
      addedSincePc = 0;
    else if (isPcRelative(inst.mods.symbolRef))
      inst.literal += addedSincePc * sizeof(uint32_t);
    out.push_back(inst);
  }
  append(target, out, prefixes.back(), nullptr);
  block.insts = std::move(out);
}

} // namespace

Prefixes::Prefixes(const ir::MachineFunction& fn) : starts_(fn.blocks.size() + 1) {
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index)
    starts_[index + 1] = starts_[index] + fn.blocks[index].insts.size() + 1;
  all_.resize(starts_.back());
}

Inst fillerBefore(const Inst& inst, Filler filler) {
  if (filler == Filler::ScalarMove)
    return Inst::make(Opcode::s_mov_b32, {Operand::of(reg::kNull)}, {Operand::of(inline_constant::kZero)});
  Inst made{.opcode = Opcode::v_nop, .location = inst.location};
  if (filler == Filler::SelfMove) {
    made.opcode = Opcode::v_mov_b32;
    made.numDefs = 1;
    made.numOperands = 2;
    made.operands[0] = made.operands[1] = inst.sources()[0];
  }
  return made;
}

void insertPrefixes(ir::MachineFunction& fn, const Prefixes& prefixes) {
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index) {
    ir::MachineBlock& block = fn.blocks[index];
    size_t added = 0;
    bool changes = false;
    for (const Prefix& prefix : prefixes.of(index)) {
      added += prefix.instructions(fn.target);
      changes |= !prefix.empty();
    }
    if (changes)
      rebuild(fn.target, block, prefixes.of(index), added);
  }
}

} // namespace swell::finalizer
