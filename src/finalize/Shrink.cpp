// Shortest encodings.
//
// Needs:      legal operands.
// Guarantees: the same results, in SCC too, from the same number of instructions.
// Cost:       one sweep, and a glance at each opcode after pairing.
#include "finalize/Effects.h"
#include "finalize/Passes.h"
#include "mc/Codec.h"
#include "mc/Operands.h"

#include <llvm/Support/MathExtras.h>

namespace swell::finalizer {
namespace {

using enum Opcode;

/// A multiply-add's two-source forms.
struct MultiplyAddForms {
  Opcode general, accumulating, literalAddend = Count, literalFactor = Count;
};

constexpr MultiplyAddForms kMultiplyAdds[] = {
    {v_fma_f32, v_fmac_f32, v_fmaak_f32, v_fmamk_f32},
    {v_fma_f16, v_fmac_f16, v_fmaak_f16, v_fmamk_f16},
    {v_fma_f64, v_fmac_f64},
    {v_mad_f32, v_mac_f32, v_madak_f32, v_madmk_f32},
    {v_mad_legacy_f16, v_mac_f16, v_madak_f16, v_madmk_f16},
};

/// A scalar instruction's forms with a 16-bit immediate in place of the second source.
struct ImmediateForms {
  Opcode general;
  Opcode signExtending = Count;
  Opcode zeroExtending = Count;
};

constexpr ImmediateForms kImmediateForms[] = {
    {s_add_i32, s_addk_i32},
    {s_mul_i32, s_mulk_i32},
    {s_cmp_eq_i32, s_cmpk_eq_i32, s_cmpk_eq_u32},
    {s_cmp_eq_u32, s_cmpk_eq_i32, s_cmpk_eq_u32},
    {s_cmp_lg_i32, s_cmpk_lg_i32, s_cmpk_lg_u32},
    {s_cmp_lg_u32, s_cmpk_lg_i32, s_cmpk_lg_u32},
    {s_cmp_gt_i32, s_cmpk_gt_i32},
    {s_cmp_ge_i32, s_cmpk_ge_i32},
    {s_cmp_lt_i32, s_cmpk_lt_i32},
    {s_cmp_le_i32, s_cmpk_le_i32},
    {s_cmp_gt_u32, Count, s_cmpk_gt_u32},
    {s_cmp_ge_u32, Count, s_cmpk_ge_u32},
    {s_cmp_lt_u32, Count, s_cmpk_lt_u32},
    {s_cmp_le_u32, Count, s_cmpk_le_u32},
};

/// Turns a move of a literal into `opcode` of an inline constant, if `bits` is one.
bool computeFromInline(const Target& target, Inst& move, Opcode opcode, uint32_t bits) {
  const std::optional<uint16_t> code = inlineConstantCode(target, bits, DataType::B32);
  if (!code)
    return false;
  move.opcode = opcode;
  move.operands[1] = Operand::of(*code);
  move.literal = 0;
  return true;
}

/// Moves the literal, which is the last operand, into the instruction.
void useImmediate(Inst& inst, Opcode opcode) {
  inst.opcode = opcode;
  inst.mods.imm = static_cast<int32_t>(std::exchange(inst.literal, 0));
  inst.operands[--inst.numOperands] = {};
}

bool fitsSigned16(uint32_t bits) { return llvm::isInt<16>(static_cast<int32_t>(bits)); }

void shrinkScalar(const Target& target, Inst& inst) {
  if (std::ranges::none_of(inst.sources(), [&](Operand source) { return hasPlainLiteral(inst, source); }))
    return;
  if (inst.opcode == s_mov_b32) {
    if (fitsSigned16(inst.literal))
      useImmediate(inst, s_movk_i32);
    else
      computeFromInline(target, inst, s_brev_b32, llvm::reverseBits(inst.literal));
    return;
  }
  if (!inst.info().has(trait::Commutes))
    return;
  Inst shorter = inst;
  if (shorter.sources()[0].isLiteral())
    commute(shorter);
  const ImmediateForms* forms = std::ranges::find(kImmediateForms, shorter.opcode, &ImmediateForms::general);
  const Operand other = shorter.sources()[0];
  if (forms == std::end(kImmediateForms) || !other.isScalarReg() || (inst.numDefs != 0 && inst.operands[0] != other))
    return;
  const Opcode opcode = forms->signExtending != Count && fitsSigned16(inst.literal) ? forms->signExtending
                        : llvm::isUInt<16>(inst.literal)                            ? forms->zeroExtending
                                                                                    : Count;
  if (opcode != Count && hasInstruction(target, opcode)) {
    useImmediate(shorter, opcode);
    inst = shorter;
  }
}

/// Commutes if that helps, and changes nothing on failure.
bool tryShortEncoding(const Target& target, Inst& inst, const InstructionInfo& info) {
  if (mc::isFp8Source(inst.opcode) && target.has(Feature::CvtFp8ShortFormBug))
    return false;
  const bool mustCommute = info.has(trait::Commutes) && inst.mods.dpp == mc::Dpp::None &&
                           !inst.sources()[1].isVectorReg() && inst.sources()[0].isVectorReg() &&
                           hasInstruction(target, info.swapped);
  if (mustCommute)
    commute(inst);
  if (mc::fitsShortEncoding(target, inst)) {
    inst.encoding = Encoding::Native;
    return true;
  }
  if (mustCommute)
    commute(inst);
  return false;
}

void shrinkMultiplyAdd(const Target& target, Inst& inst, const MultiplyAddForms& forms) {
  if (inst.mods != mc::Modifiers{})
    return;
  Inst shorter = inst;
  const std::span<Operand> sources = shorter.sources();
  // An inline constant saves nothing by becoming a literal, but only these forms can be paired.
  const bool mayPair = target.has(Feature::Vopd) && target.waveSize == 32 && forms.literalAddend != Count &&
                       canBeDualX(forms.literalAddend) && std::ranges::none_of(sources, &Operand::isLiteral);
  const auto makeLiteral = [&](Operand& source) {
    if (mayPair && source.isInlineConstant()) {
      shorter.literal = static_cast<uint32_t>(inlineConstantBits(source.code, inst.info().source(0).type));
      source = Operand::of(Operand::kLiteral);
    }
    return source.isLiteral();
  };
  if (!sources[1].isVectorReg())
    std::swap(sources[0], sources[1]);
  if (sources[1].isVectorReg() && sources[2] == inst.operands[0]) {
    shorter.opcode = forms.accumulating;
  } else if (sources[1].isVectorReg() && makeLiteral(sources[2])) {
    shorter.opcode = forms.literalAddend;
  } else if (sources[2].isVectorReg() && (sources[1].isLiteral() || makeLiteral(sources[0]))) {
    if (!sources[1].isLiteral())
      std::swap(sources[0], sources[1]);
    shorter.opcode = forms.literalFactor;
  } else {
    return;
  }
  shorter.encoding = Encoding::Native;
  if (shorter.opcode != Count && hasInstruction(target, shorter.opcode) && mc::fitsShortEncoding(target, shorter))
    inst = shorter;
}

} // namespace

void shrinkEncodings(ir::MachineFunction& fn) {
  for (ir::MachineBlock& block : fn.blocks) {
    for (Inst& inst : block.insts) {
      const InstructionInfo& info = infoOf(fn.target, inst.opcode);
      if (info.format == Format::Vop3) {
        for (const MultiplyAddForms& forms : kMultiplyAdds)
          if (inst.opcode == forms.general)
            shrinkMultiplyAdd(fn.target, inst, forms);
      } else if (inst.encoding == Encoding::Vop3) {
        tryShortEncoding(fn.target, inst, info);
      } else if (info.unit == Unit::Salu) {
        shrinkScalar(fn.target, inst);
      }
    }
  }
}

/// This waits for pairing, which takes a move but neither of its replacements.
void shrinkVectorConstants(ir::MachineFunction& fn) {
  for (ir::MachineBlock& block : fn.blocks)
    for (Inst& inst : block.insts)
      if (inst.opcode == v_mov_b32 && inst.encoding == Encoding::Native && hasPlainLiteral(inst, inst.operands[1]))
        if (!computeFromInline(fn.target, inst, v_bfrev_b32, llvm::reverseBits(inst.literal)))
          computeFromInline(fn.target, inst, v_not_b32, ~inst.literal);
}

} // namespace swell::finalizer
