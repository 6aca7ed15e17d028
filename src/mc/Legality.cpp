// Source: "RDNA 3 Instruction Set Architecture", chapters 6 and 7, and what llvm-mc refuses. All that the encoder
// accepts must also assemble from its text.
#include "mc/Legality.h"

#include "mc/Codec.h"
#include "mc/Operands.h"

#include <algorithm>
#include <bit>

namespace swell::mc {
namespace {

using Obstacle = std::string_view;

constexpr bool isReadOnlyRegister(uint16_t code) {
  return (code >= reg::kSharedBase && code <= reg::kPrivateLimit) || code == reg::kScc;
}

constexpr bool isSingleWait(Opcode opcode) {
  return opcode >= Opcode::s_waitcnt_vscnt && opcode <= Opcode::s_waitcnt_lgkmcnt;
}

bool isOfClass(Operand operand, OperandClass operandClass) {
  if (operand.isVectorReg())
    return operandClass == OperandClass::Vgpr || operandClass == OperandClass::VectorSource;
  if (operandClass == OperandClass::Literal)
    return operand.isLiteral();
  const bool takesConstants = operandClass == OperandClass::ScalarSource || operandClass == OperandClass::VectorSource;
  if (operand.isScalarReg())
    return takesConstants || operandClass == OperandClass::Sgpr || operandClass == OperandClass::LaneMask;
  return takesConstants && (operand.isLiteral() || operand.isInlineConstant() || isReadOnlyRegister(operand.code));
}

Obstacle checkRegisters(Operand operand, unsigned dwords) {
  if (operand.code == reg::kNull || (!operand.isScalarReg() && !operand.isVectorReg()))
    return {};
  if (operand.dwords != dwords)
    return "an operand has the wrong number of registers";
  const unsigned end = operand.code + dwords;
  if (operand.isVectorReg())
    return end > reg::kAgpr0 ? "an operand reaches past the last VGPR" : Obstacle{};
  if (operand.code % std::min(dwords, 4U) != 0)
    return "scalar registers are misaligned";
  for (Reg boundary : {reg::kVcc, reg::kTtmp0, reg::kNull, Reg{reg::kExecHi + 1}})
    if (operand.code < boundary && end > boundary)
      return "a tuple mixes kinds of scalar register";
  return {};
}

/// An operand that the encoding implies may be left out, but if it is there it must be the implied one.
Obstacle checkImplied(const Inst& inst, const InstructionInfo& info, unsigned slot, Operand operand) {
  const OperandClass operandClass = info.operands[slot].operandClass;
  if (operandClass == OperandClass::Literal)
    return {};
  if (operandClass == OperandClass::LaneMask)
    return operand.code != impliedMask(info) ? "a lane mask is not in the register that is implied" : Obstacle{};
  const Operand tiedTo = slot < info.numDefs ? sourceOf(inst, 0) : inst.operands[0];
  return operand.code != tiedTo.code ? "tied operands are in different registers" : Obstacle{};
}

bool mayBeAbsent(const Inst& inst, const InstructionInfo& info, unsigned slot) {
  if (slot < info.numDefs)
    return info.isAtomic() && info.format != Format::Ds;
  const unsigned index = slot - info.numDefs;
  if (isBuffer(info.format) || info.format == Format::Mimg)
    return index == dataSourceOf(info.format) && !info.has(trait::Stores);
  if (isFlatFamily(info.format))
    return index == kSaddrSource || (index == 0 && info.format == Format::Scratch);
  return info.format == Format::Exp || (info.format == Format::Smem && index == kSoffsetSource) ||
         isSingleWait(inst.opcode);
}

Obstacle checkOperand(const Target& target, const Inst& inst, const InstructionInfo& info, Shape shape, unsigned slot) {
  const Operand operand = operandAt(inst, info, slot);
  const OperandClass operandClass = info.operands[slot].operandClass;
  const Field field = fieldOf(shape, info, slot);
  const Operand saddr = sourceOf(inst, kSaddrSource);
  const unsigned dwords = dwordsOf(target, inst, slot, saddr.present() && saddr.code != reg::kNull);
  if (!operand.present()) {
    const bool optional = dwords == 0 || (field == Field::none && operandClass != OperandClass::Literal);
    return optional || mayBeAbsent(inst, info, slot) ? Obstacle{} : "an operand is missing";
  }
  if (field == Field::dst && slot >= info.numDefs && inst.numDefs != 0) {
    if (operand.code != inst.operands[0].code)
      return "the result is not in the data's registers";
    if (!info.has(trait::Stores))
      return {};
  }
  const bool isMatrixConstant = info.unit == Unit::Matrix && field == Field::src2 && operand.isInlineConstant();
  if (!isOfClass(operand, operandClass) && !isMatrixConstant)
    return "an operand is of the wrong kind";
  if (field == Field::none || (slot == 0 && info.format == Format::Vopc && info.has(trait::WritesExec)))
    if (const Obstacle obstacle = checkImplied(inst, info, slot, operand); !obstacle.empty())
      return obstacle;
  return checkRegisters(operand, dwords);
}

Obstacle checkImageAddresses(const Inst& inst) {
  const unsigned count = inst.sources().size() - std::min<size_t>(inst.sources().size(), kImageAddressSource);
  if (count > kMaxImageAddresses)
    return "there are too many addresses";
  for (unsigned index = kImageAddressSource; const unsigned dwords : imageAddressDwords(inst, count > 1)) {
    const Operand address = sourceOf(inst, index++);
    if (address.dwords != dwords ||
        (address.present() && (!address.isVectorReg() || address.code + dwords > reg::kAgpr0)))
      return "the addresses do not suit the dimension";
  }
  return {};
}

Obstacle checkImage(const Inst& inst, const InstructionInfo& info) {
  constexpr unsigned kFirstMultisampleDim = 6;
  const Modifiers& mods = inst.mods;
  if ((mods.d16 && info.imageTraits & image_trait::NoD16) || (isRay(info) && (mods.glc || mods.slc || mods.dlc)))
    return "it takes no such modifier";
  const bool filters = info.source(kSamplerSource).dwords != 0 || info.imageTraits & image_trait::Lod;
  if (mods.dim >= kFirstMultisampleDim ? filters : inst.opcode == Opcode::image_msaa_load)
    return "it does not suit the dimension";
  const unsigned values = inst.opcode == Opcode::image_atomic_cmpswap ? 2 : 1;
  if (info.isAtomic() && mods.dmask != (1U << values) - 1 && mods.dmask != (1U << 2 * values) - 1)
    return "an atomic's dmask must cover values of 32 or 64 bits";
  if (info.imageTraits & image_trait::Gather && !std::has_single_bit(mods.dmask))
    return "a gather takes one channel";
  return checkImageAddresses(inst);
}

/// The distinct scalar registers and literals among an instruction's sources.
class ConstantBus {
public:
  void addSourcesOf(const Inst& inst, const InstructionInfo& info) {
    for (unsigned index = 0; index < info.numSources; ++index) {
      const Operand source = sourceOf(inst, index);
      // llvm-mc counts a literal once for each width at which it is read.
      if (source.isLiteral())
        add(Operand::of(source.code, is64Bit(info.source(index).type) ? 2 : 1));
      else if (source.present() && !source.isVectorReg() && !source.isInlineConstant() && source.code != reg::kNull)
        add(source);
    }
  }
  unsigned size() const { return size_; }

private:
  void add(Operand value) {
    if (std::find(values_, values_ + size_, value) == values_ + size_)
      values_[size_++] = value;
  }
  Operand values_[8];
  unsigned size_ = 0;
};

constexpr bool isFloat(DataType type) {
  return type != DataType::B16 && type != DataType::B32 && type != DataType::B64 && type != DataType::V2I16;
}

/// The sources that take neg.
unsigned negatableSources(const Inst& inst, const InstructionInfo& info) {
  constexpr unsigned kFirstTwo = 3;
  if (!info.has(trait::SourceModifiers | trait::NegOnly))
    return 0;
  if (inst.opcode == Opcode::v_cndmask_b16 || (info.format == Format::Vop3p && info.has(trait::NegOnly)))
    return kFirstTwo;
  unsigned mask = 0;
  for (unsigned index = 0; index < info.numSources; ++index)
    if ((info.unit == Unit::Matrix || isFloat(info.source(index).type)) && !isAccumulator(info, info.numDefs + index))
      mask |= 1U << index;
  return mask;
}

/// The bits of opSel that have a meaning.
unsigned selectableHalves(const Inst& inst, const InstructionInfo& info) {
  constexpr unsigned kPermlaneControls = 3, kMatrixResultHalf = 4;
  if (inst.opcode == Opcode::v_permlane16_b32 || inst.opcode == Opcode::v_permlanex16_b32)
    return kPermlaneControls;
  if (!info.has(trait::OpSel))
    return 0;
  if (info.format == Format::Vop3p)
    return info.unit == Unit::Matrix ? kMatrixResultHalf : (1U << std::min<unsigned>(info.numSources, 3)) - 1;
  unsigned mask = 0;
  for (unsigned slot = 0; slot < info.numDefs + info.numSources; ++slot) {
    // llvm-mc has no op_sel for v_cndmask_b16, only the suffixes of VGPRs.
    const bool nameable = inst.opcode != Opcode::v_cndmask_b16 || operandAt(inst, info, slot).isVectorReg();
    if (is16Bit(info.operands[slot].type) && nameable)
      mask |= opSelBit(info, slot);
  }
  return mask;
}

Obstacle checkValuModifiers(const Inst& inst, const InstructionInfo& info) {
  const Modifiers& mods = inst.mods;
  if ((mods.neg | mods.abs) != 0 && ((mods.neg | mods.abs) & ~negatableSources(inst, info)) != 0)
    return "a source takes no neg or abs";
  if ((mods.abs && info.has(trait::NegOnly)) || (mods.clamp && !info.has(trait::Clamp)) ||
      (mods.omod && !info.has(trait::OutputModifier)))
    return "it takes no such abs, clamp or omod";
  if (mods.opSel != 0 && (mods.opSel & ~selectableHalves(inst, info)) != 0)
    return "an operand has no high half";
  if (mods.dpp == Dpp::None)
    return {};
  if (!info.has(trait::Dpp))
    return "it has no DPP form";
  if (!sourceOf(inst, 0).isVectorReg() || (info.numSources > 1 && !sourceOf(inst, 1).isVectorReg()) ||
      sourceOf(inst, 2).isLiteral())
    return "DPP needs VGPRs as its first two sources, and no literal";
  return {};
}

Obstacle checkLiteral(const Inst& inst, const InstructionInfo& info, unsigned index) {
  const bool isLaneSelect =
      index == 1 && (inst.opcode == Opcode::v_readlane_b32 || inst.opcode == Opcode::v_writelane_b32);
  if (isLaneSelect || info.unit == Unit::Vmem)
    return "an operand takes no literal";
  // llvm-mc also takes the sources of v_fma_mix*, whatever op_sel_hi says, and v_align*'s amount to have 16 bits.
  const bool isAlignAmount =
      index == 2 && (inst.opcode == Opcode::v_alignbit_b32 || inst.opcode == Opcode::v_alignbyte_b32);
  const DataType type = info.source(index).type;
  if ((is16Bit(type) || isMix(inst.opcode) || isAlignAmount) && inst.literal > UINT16_MAX && !hasNegative16(inst, type))
    return "the literal must fit 16 bits";
  if (inst.opcode == Opcode::v_dot2acc_f32_f16 && inlineConstantCode(inst.literal, type))
    return "the literal must be an inline constant";
  return {};
}

Obstacle checkValu(const Target& target, const Inst& inst, const InstructionInfo& info, Shape shape) {
  if (isShortValu(shape) && !fitsShortEncoding(inst))
    return "its operands or modifiers need the long form";
  if (info.def(0).operandClass == OperandClass::Sgpr && inst.operands[0].code == reg::kM0)
    return "a lane cannot be read into M0";
  // Unlike other packed instructions, it would copy the constant into both halves.
  if (inst.opcode == Opcode::v_pk_fmac_f16 && inline_constant::isFloat(sourceOf(inst, 0).code))
    return "it takes no floating-point inline constant";
  ConstantBus bus;
  bus.addSourcesOf(inst, info);
  if (bus.size() > constantBusLimit(target, inst.opcode))
    return "it reads too many scalar values";
  return checkValuModifiers(inst, info);
}

Obstacle checkEncodingExists(const Target& target, const Inst& inst, const InstructionInfo& info) {
  if (inst.encoding == Encoding::DualX || inst.encoding == Encoding::DualY) {
    if (!target.has(Feature::Vopd) || target.waveSize != 32)
      return "the target has no dual issue";
    const bool exists = inst.encoding == Encoding::DualX ? canBeDualX(inst.opcode) : canBeDualY(inst.opcode);
    return exists && inst.mods.dpp == Dpp::None ? Obstacle{} : "it cannot be this half of a pair";
  }
  if (!hasInstruction(target, inst.opcode))
    return "the processor has no such instruction";
  const bool hasLongForm = info.format >= Format::Vop1 && info.format <= Format::Vop3 && !info.has(trait::ShortOnly);
  return inst.encoding == Encoding::Vop3 && !hasLongForm ? "it has no long form" : Obstacle{};
}

Obstacle checkMemory(const Inst& inst, const InstructionInfo& info) {
  constexpr int32_t kFlatOffsetLimit = 1 << 12;
  const Modifiers& mods = inst.mods;
  if (info.isAtomic() && mods.glc && inst.numDefs == 0)
    return "glc makes an atomic return a value, but it has no result";
  if (info.format == Format::Flat && (mods.imm < 0 || mods.imm >= kFlatOffsetLimit))
    return "the offset is out of range";
  if (info.format == Format::Smem && info.numSources != 0 && info.source(0).dwords == 4 && mods.imm < 0)
    return "a buffer's offset is negative";
  if (info.format == Format::Smem && inst.numDefs != 0 && inst.operands[0].code > reg::kNull)
    return "a scalar load cannot write M0 or EXEC";
  if (isFlatFamily(info.format) &&
      sourceOf(inst, kSaddrSource).code + sourceOf(inst, kSaddrSource).dwords > reg::kExecHi)
    return "EXEC is no address";
  const bool ldsOnly = inst.opcode == Opcode::ds_permute_b32 || inst.opcode == Opcode::ds_bpermute_b32 ||
                       inst.opcode == Opcode::ds_bvh_stack_rtn_b32;
  if (mods.gds ? ldsOnly : info.has(trait::GdsOnly))
    return "it does not work on this data share";
  if ((isBuffer(info.format) && mods.tfe && info.has(trait::Stores)) ||
      (info.format == Format::Smem && inst.numDefs == 0 && (mods.glc || mods.dlc)) ||
      (inst.opcode == Opcode::lds_direct_load && mods.imm != 0) ||
      ((info.numDefs + info.numSources == 0 || inst.opcode == Opcode::ds_nop) && mods != Modifiers{}))
    return "it takes no such modifier";
  return info.format == Format::Mimg ? checkImage(inst, info) : Obstacle{};
}

Obstacle checkScalar(const Inst& inst, const InstructionInfo& info) {
  if (inst.mods.imm != 0 && inst.mods.symbolRef == SymbolRef::None && !info.has(trait::Immediate | trait::Branch))
    return "it takes no immediate";
  if (isSingleWait(inst.opcode) && sourceOf(inst, 0).present() && sourceOf(inst, 0).code != reg::kNull)
    return "its register must be null";
  return {};
}

} // namespace

bool fitsShortEncoding(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  const Modifiers& mods = inst.mods;
  if (info.format < Format::Vop1 || info.format > Format::Vopc || mods.clamp || mods.omod)
    return false;
  if ((mods.neg | mods.abs) != 0 && mods.dpp != Dpp::Row16)
    return false;
  const Shape shape = static_cast<Shape>(info.format);
  for (unsigned slot = 0; slot < info.numDefs + info.numSources; ++slot) {
    const Operand operand = operandAt(inst, info, slot);
    if (info.operands[slot].operandClass == OperandClass::LaneMask) {
      if (operand.present() && operand.code != impliedMask(info))
        return false;
    } else if (operand.isVectorReg()) {
      if (is16Bit(info.operands[slot].type) && (operand.code & kHighHalfBit) != 0)
        return false;
    } else if (fieldOf(shape, info, slot) == Field::src1 || (operand.present() && mods.opSel & opSelBit(info, slot))) {
      return false;
    }
  }
  return true;
}

std::string_view findIllegalUse(const Target& target, const Inst& inst) {
  const InstructionInfo& info = inst.info();
  if (const Obstacle obstacle = checkEncodingExists(target, inst, info); !obstacle.empty())
    return obstacle;
  if (inst.numDefs > info.numDefs)
    return "it has too many results";
  const Shape shape = shapeOf(info, inst.encoding);
  const unsigned slots = info.numDefs + (info.format == Format::Mimg ? kImageAddressSource : info.numSources);
  for (unsigned slot = 0; slot < slots; ++slot) {
    Obstacle obstacle = checkOperand(target, inst, info, shape, slot);
    if (obstacle.empty() && operandAt(inst, info, slot).isLiteral())
      obstacle = checkLiteral(inst, info, slot - info.numDefs);
    if (!obstacle.empty())
      return obstacle;
  }
  if (info.isValu())
    return checkValu(target, inst, info, shape);
  return info.unit == Unit::Control || info.unit == Unit::Salu ? checkScalar(inst, info) : checkMemory(inst, info);
}

std::string_view pairingObstacle(const Target& target, const Inst& x, const Inst& y) {
  constexpr unsigned kBanks = 4;
  if ((x.operands[0].code ^ y.operands[0].code) % 2 == 0)
    return "the results of a pair must be one even and one odd";
  // v_fmamk_f32 reads its addend through the third port, as v_fmac_f32 does, and there only parity counts.
  for (unsigned index = 0; index < 3; ++index) {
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
