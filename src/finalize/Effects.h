// What the passes of `finalize` ask about one instruction or one block.
#pragma once

#include "ir/Module.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace swell::finalizer {

using mc::Encoding;
using mc::Inst;
using mc::Operand;
using BlockIndex = uint32_t;

/// A set of opcodes that is built at compile time.
class OpcodeSet {
public:
  constexpr OpcodeSet(std::initializer_list<Opcode> opcodes) {
    for (Opcode opcode : opcodes)
      members_[static_cast<size_t>(opcode)] = true;
  }
  constexpr bool has(Opcode opcode) const { return members_[static_cast<size_t>(opcode)]; }

private:
  std::array<bool, static_cast<size_t>(Opcode::Count)> members_{};
};

constexpr std::array kPermlanes = {Opcode::v_permlane16_b32, Opcode::v_permlanex16_b32, Opcode::v_permlane64_b32,
                                   Opcode::v_permlane16_var_b32, Opcode::v_permlanex16_var_b32};
inline constexpr OpcodeSet kWriteBacks = {Opcode::buffer_wbl2, Opcode::global_wb, Opcode::global_wbinv};

template <typename Bits, typename Visit>
void forEachBit(Bits bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(static_cast<unsigned>(std::countr_zero(bits)));
}

/// A bit for each scalar register. SCC has the bit of null, which holds nothing.
using ScalarSet = unsigned __int128;
constexpr ScalarSet kAllScalars = ~ScalarSet{0};
constexpr ScalarSet kSccBit = ScalarSet{1} << reg::kNull;
constexpr ScalarSet kM0Bit = ScalarSet{1} << reg::kM0;

constexpr ScalarSet scalarsOf(Operand operand) {
  if (reg::isScalar(operand.code) && operand.code != reg::kNull)
    return ScalarSet{(1U << operand.dwords) - 1} << operand.code;
  return operand.code == reg::kScc ? kSccBit : 0;
}

inline Operand execOf(const Target& target) { return Operand::of(reg::kExec, target.maskDwords()); }
inline Operand vccOf(const Target& target) { return Operand::of(reg::kVcc, target.maskDwords()); }

inline bool isBranch(const Inst& inst) { return inst.info().has(trait::Branch); }
inline bool isCall(const Inst& inst) { return inst.opcode == Opcode::s_swappc_b64; }
inline bool isReturn(const Inst& inst) { return inst.opcode == Opcode::s_setpc_b64; }
/// See Epilog.h.
inline bool isReturnToEpilog(const Inst& inst) { return isReturn(inst) && inst.numOperands == 0; }
inline bool isScalarMove(const Inst& inst) {
  return inst.opcode == Opcode::s_mov_b32 || inst.opcode == Opcode::s_mov_b64;
}
inline bool isAlu(const InstructionInfo& info) { return info.unit == Unit::Salu || info.isValu(); }
inline bool isPerLane(const InstructionInfo& info) { return info.unit >= Unit::Valu; }

/// Whether M0 is added to a register's number, so that the operands do not say which registers it touches.
inline bool indexesRegisters(const InstructionInfo& info) {
  return info.has(trait::ReadsM0) && isAlu(info) && !info.has(trait::Attribute);
}

inline bool hasPlainLiteral(const Inst& inst, Operand source) {
  return source.isLiteral() && inst.mods.symbolRef == mc::SymbolRef::None;
}

struct ScalarEffects {
  ScalarSet reads = 0;
  ScalarSet writes = 0;
};

/// What the instruction certainly reads and writes. A call, a return and indexed code may touch more.
inline ScalarEffects scalarEffectsOf(const Target& target, const Inst& inst) {
  const InstructionInfo& info = inst.info();
  const ScalarSet exec = ScalarSet{target.waveSize == 64 ? 3U : 1U} << reg::kExec;
  ScalarEffects effects{.reads = isPerLane(info) ? exec : 0};
  for (unsigned slot = 0; slot < inst.numOperands; ++slot)
    if (const Operand operand = inst.operands[slot]; !reg::isVector(operand.code)) [[unlikely]]
      (slot < inst.numDefs ? effects.writes : effects.reads) |= scalarsOf(operand);
  using namespace trait;
  if (info.has(ReadsScc | WritesScc | ReadsM0 | ReadsVcc | ReadsExec | WritesExec)) {
    effects.reads |= (info.has(ReadsScc) ? kSccBit : 0) | (info.has(ReadsM0) ? kM0Bit : 0) |
                     (info.has(ReadsExec) ? exec : 0) | (info.has(ReadsVcc) ? scalarsOf(vccOf(target)) : 0);
    effects.writes |= (info.has(WritesScc) ? kSccBit : 0) | (info.has(WritesExec) ? exec : 0);
  }
  return effects;
}

/// Visits the number of each register in these operands, and the code of each constant.
template <typename Visit>
void forEachRegister(std::span<const Operand> operands, Visit visit) {
  for (Operand operand : operands) {
    if (operand.code == reg::kNull)
      continue;
    if (operand.dwords == 1) [[likely]]
      visit(unsigned{operand.code});
    else if (!operand.isLiteral())
      for (unsigned offset = 0; offset < operand.dwords; ++offset)
        visit(operand.code + offset);
  }
}

/// Exchanges the first two sources of an instruction that commutes.
inline void commute(Inst& inst) {
  const auto exchanged = [](unsigned bits) { return (bits & ~3U) | (bits & 1) << 1 | (bits >> 1 & 1); };
  std::swap(inst.sources()[0], inst.sources()[1]);
  inst.opcode = inst.info().swapped;
  inst.mods.neg = exchanged(inst.mods.neg);
  inst.mods.abs = exchanged(inst.mods.abs);
  inst.mods.opSel = exchanged(inst.mods.opSel);
}

inline Inst withImmediate(Opcode opcode, unsigned imm) {
  return {.opcode = opcode, .mods = {.imm = static_cast<int32_t>(imm)}};
}

/// The most wait states that one s_nop gives.
inline unsigned longestNop(const Target& target) { return target.isIn(isa::Gfx67) ? 8 : 16; }

/// Replaces each instruction that `matters` with what `append(rest of the block from it on, out)` gives.
template <typename Matters, typename Append>
void expandInstructions(ir::MachineFunction& fn, Matters matters, Append append) {
  for (ir::MachineBlock& block : fn.blocks) {
    if (std::ranges::none_of(block.insts, matters))
      continue;
    constexpr size_t kUsualGrowth = 8;
    std::vector<Inst> out;
    out.reserve(block.insts.size() + kUsualGrowth);
    for (std::span<const Inst> rest = block.insts; !rest.empty(); rest = rest.subspan(1)) {
      if (matters(rest[0]))
        append(rest, out);
      else
        out.push_back(rest[0]);
    }
    block.insts = std::move(out);
  }
}

inline size_t countInstructions(const ir::MachineFunction& fn) {
  size_t count = 0;
  for (const ir::MachineBlock& block : fn.blocks)
    count += block.insts.size();
  return count;
}

inline bool fallsThrough(const ir::MachineBlock& block) {
  if (block.insts.empty())
    return true;
  const Inst& last = block.insts.back();
  return last.opcode != Opcode::s_branch && last.opcode != Opcode::s_endpgm && !isReturn(last);
}

/// The branches that end a block.
template <typename Block>
auto branchesOf(Block& block) {
  size_t first = block.insts.size();
  while (first != 0 && isBranch(block.insts[first - 1]))
    --first;
  return std::span(block.insts).subspan(first);
}

inline BlockIndex targetOf(const Inst& branch) { return static_cast<BlockIndex>(branch.mods.imm); }
inline void retarget(Inst& branch, BlockIndex target) { branch.mods.imm = static_cast<int32_t>(target); }

template <typename Visit>
void forEachSuccessor(const ir::MachineFunction& fn, BlockIndex index, Visit visit) {
  for (const Inst& branch : branchesOf(fn.blocks[index]))
    visit(targetOf(branch));
  if (fallsThrough(fn.blocks[index]) && index + 1 < fn.blocks.size())
    visit(index + 1);
}

/// Visits the target of each back edge.
template <typename Visit>
void forEachLoopHeader(const ir::MachineFunction& fn, Visit visit) {
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index)
    for (const Inst& branch : branchesOf(fn.blocks[index]))
      if (targetOf(branch) <= index)
        visit(targetOf(branch));
}

} // namespace swell::finalizer
