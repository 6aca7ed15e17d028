// What vector ALU instructions may read, and the modifiers that they take.
#include "mc/Codec.h"
#include "mc/Legality.h"
#include "mc/Syntax.h"

#include <algorithm>

namespace swell::mc {
namespace {

/// The distinct scalar registers and literals among an instruction's sources.
class ConstantBus {
public:
  void addSourcesOf(const Inst& inst, const InstructionInfo& info) {
    for (unsigned index = 0; index < info.numSources; ++index) {
      const Operand source = sourceOf(inst, index);
      // llvm-mc counts a literal once for each width at which it is read.
      if (source.isLiteral())
        add(Operand::of(source.code, dwordsOfType(info.source(index).type)));
      else if (source.present() && !source.isVectorReg() && !source.isInlineConstant() && source.code != reg::kNull)
        add(source);
    }
  }
  void add(Operand value) {
    if (std::find(values_, values_ + size_, value) == values_ + size_)
      values_[size_++] = value;
  }
  unsigned size() const { return size_; }

private:
  Operand values_[8];
  unsigned size_ = 0;
};

unsigned scalarValuesRead(const Use& use) {
  ConstantBus bus;
  bus.addSourcesOf(use.inst, use.info);
  if (use.info.has(trait::ReadsM0) && !use.info.has(trait::Attribute))
    bus.add(Operand::of(reg::kM0));
  const unsigned last = use.info.numSources - 1;
  if (use.info.numSources != 0 && use.info.source(last).operandClass == OperandClass::LaneMask &&
      !use.source(last).present())
    bus.add(Operand::of(reg::kVcc, use.target.maskDwords()));
  // As a lane select, M0 takes another way.
  const bool selectsByM0 = use.inst.opcode == Opcode::v_writelane_b32 && use.source(1).code == reg::kM0;
  return bus.size() - selectsByM0;
}

constexpr bool isFloat(DataType type) {
  return type != DataType::B16 && type != DataType::B32 && type != DataType::B64 && type != DataType::V2I16;
}

/// The sources that take neg.
unsigned negatableSources(const Use& use) {
  constexpr unsigned kFirstTwo = 3, kThird = 4;
  const InstructionInfo& info = use.info;
  if (!info.has(trait::SourceModifiers | trait::NegOnly))
    return 0;
  if (info.isMfma())
    return kFirstTwo | kThird;
  if (use.inst.opcode == Opcode::v_cndmask_b16 || (info.format == Format::Vop3p && info.has(trait::NegOnly)) ||
      isSparse(info))
    return kFirstTwo;
  if (info.unit == Unit::Matrix)
    return bitsOf(matrixShapeOf(use.inst.opcode).a) == 16 ? kFirstTwo | kThird : kThird;
  unsigned mask = 0;
  for (unsigned index = 0; index < info.numSources; ++index)
    if (isFloat(info.source(index).type) && !isAccumulator(info, info.numDefs + index))
      mask |= 1U << index;
  return mask;
}

/// The bits of opSel that have a meaning.
unsigned selectableHalves(const Use& use) {
  const InstructionInfo& info = use.info;
  if (isScaled(info))
    return 3;
  if (isSparse(info) && !info.isMfma()) {
    // The choice among the sets of indices in a register. A lane needs one bit for each of its elements of A.
    const MatrixShape& shape = matrixShapeOf(use.inst.opcode);
    const unsigned sets = 32 * use.target.waveSize / (shape.m * shape.k);
    return std::min(sets, shape.a == MatrixElement::I4 ? 2U : 4U) - 1;
  }
  if (info.selectors != 0 || !info.has(trait::OpSel))
    return info.selectors;
  if (info.format == Format::Vop3p)
    return (1U << std::min<unsigned>(info.numSources, 3)) - 1;
  unsigned mask = 0;
  for (unsigned slot = 0; slot < info.numDefs + info.numSources; ++slot) {
    // llvm-mc has no op_sel for v_cndmask_b16, only the suffixes of VGPRs.
    const bool nameable = use.inst.opcode != Opcode::v_cndmask_b16 || use.at(slot).isVectorReg();
    if (is16Bit(info.operands[slot].type) && nameable)
      mask |= opSelBit(info, slot);
  }
  return mask;
}

Obstacle checkModifiers(const Use& use) {
  const Modifiers& mods = use.inst.mods;
  const InstructionInfo& info = use.info;
  if ((mods.neg | mods.abs) != 0 && ((mods.neg | mods.abs) & ~negatableSources(use)) != 0)
    return "a source takes no neg or abs";
  if ((mods.abs && info.has(trait::NegOnly)) || (mods.clamp && !info.has(trait::Clamp) && mods.dpp != Dpp::Sdwa) ||
      (mods.omod && !info.has(trait::OutputModifier)))
    return "it takes no such abs, clamp or omod";
  if (mods.opSel != 0 && (mods.opSel & ~selectableHalves(use)) != 0)
    return "an operand has no high half";
  return {};
}

Obstacle checkDpp(const Use& use) {
  const Modifiers& mods = use.inst.mods;
  const bool takesScalar =
      use.target.has(Feature::DppScalarSource1) && !use.source(1).isLiteral() && use.shape != Shape::Vop3p;
  if (!use.source(0).isVectorReg() || (use.info.numSources > 1 && !use.source(1).isVectorReg() && !takesScalar) ||
      use.source(2).isLiteral() || (use.info.name.starts_with("v_dot4_f32") && !use.source(2).isVectorReg()))
    return "DPP needs VGPRs as its first two sources, and no literal";
  if ((mods.dpp == Dpp::Lanes8 && !use.target.has(Feature::Dpp8)) ||
      (mods.fetchInactive && !use.target.has(Feature::DppRowShare)))
    return "the target has no such DPP control";
  if (mods.dpp == Dpp::Lanes8)
    return {};
  const NamedRange* control = findRange(use.target, kDppControls, mods.imm);
  if (!control && (mods.imm < 0 || mods.imm > kLastQuadPermutation))
    return "the target has no such DPP control";
  const bool isWide = use.at(0).dwords == 2 && use.shape != Shape::Vopc && use.at(0).isVectorReg();
  if ((isWide || use.source(0).dwords == 2) && !(control && control->first == kFirstRowShare))
    return "64-bit operands take only row_newbcast";
  return {};
}

Obstacle checkSdwa(const Use& use) {
  using namespace sdwa;
  const unsigned imm = use.inst.mods.imm, used = imm & sdwaMaskOf(use.info);
  if (imm >> 13 != 0 || kResult.in(used) > Dword || kUnused.in(used) > Preserve)
    return "there is no such SDWA control";
  if ((use.info.has(trait::TiedAccumulator) && kResult.in(imm) != Dword) ||
      (isFp8Source(use.inst.opcode) && (kResult.in(imm) != Dword || kUnused.in(imm) != Pad)))
    return "its result must be whole";
  for (unsigned index = 0; index < (use.shape == Shape::Vop1 ? 1 : 2); ++index) {
    if (use.source(index).isLiteral() || (!use.source(index).isVectorReg() && !use.target.has(Feature::SdwaScalars)))
      return "SDWA takes no such source";
    if (kSource[index].in(imm) > Dword ||
        (kSignExtend[index].in(imm) && (isFloat(use.info.source(index).type) || isFp8Source(use.inst.opcode))))
      return "there is no such SDWA control";
  }
  return {};
}

Obstacle checkMfma(const Use& use) {
  const Operand result = use.at(0), addend = use.source(isSparse(use.info) ? 3 : 2);
  if (addend.isVectorReg() && addend.isAgpr() != result.isAgpr())
    return "C and the result are in different files";
  if (!result.isAgpr() && !use.target.has(Feature::UnifiedVgprFile))
    return "the result must be in AGPRs";
  if (use.info.has(trait::EarlyClobber) && addend.overlaps(result) && addend != result)
    return "C overlaps a part of the result";
  const unsigned imm = use.inst.mods.imm;
  const MatrixElement element = matrixShapeOf(use.inst.opcode).a;
  if (element == MatrixElement::Chosen)
    return chosenElement(mfma::kCbsz.in(imm)) && chosenElement(mfma::kBlgp.in(imm)) && mfma::kAbid.in(imm) == 0
               ? Obstacle{}
               : "there is no such format";
  return mfma::kBlgp.in(imm) != 0 && (isSparse(use.info) || element == MatrixElement::F64) ? "it takes no blgp" : "";
}

Obstacle checkScalarResult(const Use& use) {
  const uint16_t result = use.inst.operands[0].code;
  if (result == reg::kM0 || (use.info.unit == Unit::Trans && result >= reg::kExec))
    return "it cannot write this register";
  return use.info.source(0).type == DataType::F16 && use.source(0).isInlineConstant() ? "it takes no inline constant"
                                                                                      : "";
}

/// The limits of single instructions.
Obstacle checkPeculiarities(const Use& use) {
  using enum Opcode;
  const Operand first = use.source(0);
  const unsigned imm = use.inst.mods.imm;
  if (use.info.def(0).operandClass == OperandClass::Sgpr)
    return checkScalarResult(use);
  if (use.info.has(trait::Attribute) &&
      (attribute::kNumber.in(imm) > attribute::kLast || attribute::kParameter.in(imm) >= std::size(kParameters)))
    return "there is no such attribute or parameter";
  bool isRefused = false;
  switch (use.inst.opcode) {
  case v_pk_fmac_f16: // unlike other packed instructions, it would copy the constant into both halves
    isRefused = inline_constant::isFloat(first.code) || inline_constant::isFloat(use.source(1).code);
    break;
  case v_cvt_f32_f16:
    isRefused = use.target.isIn(isa::Gfx67) && first.isInlineConstant() &&
                (use.shape == Shape::Vop3 || inline_constant::isFloat(first.code));
    break;
  case v_accvgpr_write_b32:
    isRefused = !use.target.has(Feature::UnifiedVgprFile) && !first.isVectorReg() && !first.isInlineConstant();
    break;
  case v_cvt_pk_f32_fp8:
  case v_cvt_pk_f32_bf8:
    isRefused = readsHalfOfFp8s(use) && use.shape == Shape::Vop1 && first.isVectorReg() && first.code & kHighHalfBit;
    break;
  case v_wmma_f16_16x16x16_f16_compact:
  case v_wmma_bf16_16x16x16_bf16_compact: isRefused = use.source(2).code == inline_constant::kLastFloat; break;
  default: break;
  }
  return isRefused ? "it takes no such source" : "";
}

bool fitsShort(const Inst& inst, const InstructionInfo& info, bool true16) {
  const Modifiers& mods = inst.mods;
  const bool isSdwa = mods.dpp == Dpp::Sdwa;
  if (info.format < Format::Vop1 || info.format > Format::Vopc || ((mods.clamp || mods.omod) && !isSdwa))
    return false;
  if (((mods.neg | mods.abs) != 0 && mods.dpp != Dpp::Row16 && !isSdwa) || (mods.opSel != 0 && !info.has(trait::OpSel)))
    return false;
  const Shape shape = static_cast<Shape>(info.format);
  for (unsigned slot = 0; slot < info.numDefs + info.numSources; ++slot) {
    const Operand operand = operandAt(inst, info, slot);
    const OperandClass operandClass = info.operands[slot].operandClass;
    if (operandClass == OperandClass::LaneMask) {
      if (operand.present() && operand.code != impliedMask(info) && !(isSdwa && shape == Shape::Vopc))
        return false;
    } else if (operand.isVectorReg()) {
      if (true16 && is16Bit(info.operands[slot].type) && (operand.code & kHighHalfBit) != 0)
        return false;
    } else if ((fieldOf(shape, info, slot) == Field::src1 && !isSdwa && operandClass != OperandClass::ScalarSource) ||
               (operand.present() && mods.opSel & opSelBit(info, slot))) {
      return false;
    }
  }
  return true;
}

} // namespace

bool fitsShortEncoding(const Inst& inst) { return fitsShort(inst, inst.info(), true); }

bool fitsShortEncoding(const Target& target, const Inst& inst) {
  return fitsShort(inst, infoOf(target, inst.opcode), target.has(Feature::True16));
}

Obstacle checkValu(const Use& use) {
  const Inst& inst = use.inst;
  if (isShortValu(use.shape) && !fitsShort(inst, use.info, use.target.has(Feature::True16)))
    return "its operands or modifiers need the long form";
  if (const Obstacle obstacle = checkPeculiarities(use); !obstacle.empty())
    return obstacle;
  if (scalarValuesRead(use) > constantBusLimit(use.target, inst.opcode))
    return "it reads too many scalar values";
  if (const Obstacle obstacle = checkModifiers(use); !obstacle.empty())
    return obstacle;
  if (inst.mods.dpp != Dpp::None)
    return inst.mods.dpp == Dpp::Sdwa ? checkSdwa(use) : checkDpp(use);
  return use.info.isMfma() ? checkMfma(use) : Obstacle{};
}

std::string_view pairingObstacle(const Target& target, const Inst& x, const Inst& y) {
  constexpr unsigned kBanks = 4;
  if ((x.operands[0].code ^ y.operands[0].code) % 2 == 0)
    return "the results of a pair must be one even and one odd";
  // v_fmamk_f32 reads its addend through the third port, as v_fmac_f32 does, and there only parity counts.
  // On gfx12, the second of two moves reads through the third port as well.
  const bool movesApart = target.isIn(isa::Gfx12) && x.opcode == Opcode::v_mov_b32 && y.opcode == Opcode::v_mov_b32;
  for (unsigned index = 0; index < 3 && !movesApart; ++index) {
    const Operand first = sourceOf(x, index), second = sourceOf(y, index);
    if (first.isVectorReg() && second.isVectorReg() && (first.code ^ second.code) % (index == 2 ? 2 : kBanks) == 0)
      return "sources of a pair are in the same bank";
  }
  const auto hasLiteral = [](const Inst& inst) { return std::ranges::any_of(inst.sources(), &Operand::isLiteral); };
  if (hasLiteral(x) && hasLiteral(y) && (x.literal != y.literal || x.mods.symbolRef != y.mods.symbolRef))
    return "a pair has two literals";
  ConstantBus bus;
  bus.addSourcesOf(x, x.info());
  bus.addSourcesOf(y, y.info());
  return bus.size() > target.constantBusLimit() ? "a pair reads too many scalar values" : Obstacle{};
}

} // namespace swell::mc
