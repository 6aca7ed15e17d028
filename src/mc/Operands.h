// How an instruction's operands relate to its fields: what the encoder, the decoder and the printer must agree on.
//
// A slot is an index into InstructionInfo::operands. It differs from the index into Inst::operands only for an atomic
// that returns nothing. An `info` here is the target's view of the instruction.
#pragma once

#include "mc/Immediates.h"
#include "mc/Layout.h"
#include "target/Matrices.h"

namespace swell::mc {

constexpr bool isShortValu(Shape shape) {
  return (shape >= Shape::Vop1 && shape <= Shape::Vopc) || shape == Shape::DualX || shape == Shape::DualY;
}
constexpr bool isBuffer(Format format) { return format == Format::Mubuf || format == Format::Mtbuf; }
constexpr bool isFlatFamily(Format format) { return format >= Format::Flat && format <= Format::Scratch; }
constexpr bool isRay(const InstructionInfo& info) { return info.imageTraits & (image_trait::Ray | image_trait::Ray64); }
constexpr bool isMix(Opcode opcode) {
  return (opcode >= Opcode::v_fma_mix_f32 && opcode <= Opcode::v_fma_mixhi_f16) ||
         (opcode >= Opcode::v_mad_mix_f32 && opcode <= Opcode::v_mad_mixhi_f16);
}
constexpr bool isImageCompareSwap(Opcode opcode) {
  return opcode == Opcode::image_atomic_cmpswap || opcode == Opcode::image_atomic_fcmpswap;
}
constexpr bool isPermlaneSwap(Opcode opcode) {
  return opcode == Opcode::v_permlane16_swap_b32 || opcode == Opcode::v_permlane32_swap_b32;
}
/// In SDWA, these select a part of their source only.
constexpr bool isFp8Source(Opcode opcode) {
  return opcode >= Opcode::v_cvt_f32_fp8 && opcode <= Opcode::v_cvt_pk_f32_bf8;
}
/// A v_cmpx_* whose one result is EXEC.
constexpr bool writesOnlyExec(const InstructionInfo& info) {
  return info.format == Format::Vopc && info.has(trait::WritesExec) && (info.sets & isa::Rdna) != 0;
}
/// A probe or a prefetch, which has `Modifiers::format` where others have their data.
constexpr bool hasScalarMode(const InstructionInfo& info) {
  return info.format == Format::Smem && info.numDefs == 0 && info.numSources == 2 && !info.name.starts_with("s_dcache");
}

/// Whether the literal is a 16-bit integer extended with its sign, as LLVM writes those of integer instructions.
inline bool hasNegative16(const Inst& inst, DataType type) {
  return type == DataType::B16 && inst.info().source(0).type == type &&
         inst.literal >= static_cast<uint32_t>(INT16_MIN) && !inlineConstantCode(inst.literal, type);
}

/// Places in the memory formats' lists of sources.
constexpr unsigned kDataSource = 1, kSaddrSource = 2, kSoffsetSource = 1, kScalarDataSource = 2,
                   kBufferSoffsetSource = 3;
constexpr unsigned kImageDataSource = 0, kSamplerSource = 2, kImageAddressSource = 3;
constexpr unsigned kMaxImageAddresses = 13;

constexpr unsigned dataSourceOf(Format format) {
  return format == Format::Mimg ? kImageDataSource : format == Format::Smem ? kScalarDataSource : kDataSource;
}

constexpr Shape longShapeOf(const InstructionInfo& info) {
  if (info.has(trait::Attribute | trait::Immediate))
    return info.has(trait::Attribute) ? Shape::Vop3Attribute : Shape::Vop3Table;
  return info.numDefs == 2 && info.def(1).operandClass == OperandClass::LaneMask ? Shape::Vop3Carry : Shape::Vop3;
}

inline Shape shapeOf(const Target& target, const InstructionInfo& info, const Inst& inst) {
  if (inst.encoding == Encoding::DualX || inst.encoding == Encoding::DualY)
    return inst.encoding == Encoding::DualX ? Shape::DualX : Shape::DualY;
  if (info.format == Format::Vop3 || (inst.encoding == Encoding::Vop3 && info.hasTwoForms() &&
                                      (inst.mods.dpp == Dpp::None || target.isIn(isa::Rdna3Up))))
    return longShapeOf(info);
  if (info.isMfma())
    return isScaled(info) ? Shape::MfmaScaled : Shape::Mfma;
  if (info.format == Format::Mimg &&
      (info.source(kSamplerSource).dwords != 0 || inst.opcode == Opcode::image_msaa_load))
    return Shape::Sample;
  return static_cast<Shape>(info.format);
}

/// The layout of the dword that `Modifiers::dpp` calls for.
constexpr Shape controlShapeOf(const InstructionInfo& info, Dpp dpp) {
  if (dpp == Dpp::Sdwa)
    return info.format == Format::Vopc ? Shape::SdwaCompare : Shape::Sdwa;
  return dpp == Dpp::Row16 ? Shape::Dpp16 : Shape::Dpp8;
}

/// The bits of an SDWA control that the instruction has a use for.
constexpr unsigned sdwaMaskOf(const InstructionInfo& info) {
  using namespace sdwa;
  return (info.format == Format::Vopc ? 0 : kResult.mask() | kUnused.mask()) | kSource[0].mask() |
         kSignExtend[0].mask() | (info.format == Format::Vop1 ? 0 : kSource[1].mask() | kSignExtend[1].mask());
}

/// The source, or an empty operand if the list stops short of it.
inline Operand sourceOf(const Inst& inst, unsigned index) {
  return inst.numDefs + index < inst.numOperands ? inst.operands[inst.numDefs + index] : Operand{};
}

inline Operand operandAt(const Inst& inst, const InstructionInfo& info, unsigned slot) {
  if (slot >= info.numDefs)
    return sourceOf(inst, slot - info.numDefs);
  return slot < inst.numDefs ? inst.operands[slot] : Operand{};
}

/// Whether this is a source that is by definition in the result's register.
constexpr bool isAccumulator(const InstructionInfo& info, unsigned slot) {
  return info.has(trait::TiedAccumulator) && slot + 1 == info.numDefs + info.numSources;
}

/// The operand's bit in `Modifiers::opSel`. A swap's second result is its first source.
constexpr unsigned opSelBit(const InstructionInfo& info, unsigned slot) {
  return slot >= info.numDefs ? 1U << (slot - info.numDefs) : slot == 0 ? kResultOpSel : 1;
}

/// The field that holds the operand, or Field::none if the encoding implies it.
Field fieldOf(Shape shape, const InstructionInfo& info, unsigned slot);

/// Whether the field holds a VGPR's number, rather than an operand code.
inline bool holdsVgprNumber(Shape shape, Field field, const InstructionInfo& info, unsigned slot) {
  const OperandClass operandClass = info.operands[slot].operandClass;
  if (isShortValu(shape) && field == Field::src1)
    return operandClass != OperandClass::ScalarSource;
  return (operandClass == OperandClass::Vgpr || operandClass == OperandClass::Agpr) &&
         (field == Field::dst || !info.isValu() || shape == Shape::Vintrp);
}

/// The register of a lane mask that has no field, and of v_cmpx_*'s result.
constexpr Reg impliedMask(const InstructionInfo& info) { return writesOnlyExec(info) ? reg::kExec : reg::kVcc; }

unsigned variableDwordsOf(const Target& target, const Inst& inst, unsigned slot, bool hasSaddr);

/// The operand's width, given the modifiers and, in a global instruction, whether there is a scalar address.
inline unsigned dwordsOf(const Target& target, const Inst& inst, unsigned slot, bool hasSaddr) {
  const InstructionInfo& info = inst.info();
  const OperandInfo& operand = info.operands[slot];
  if (operand.operandClass == OperandClass::Absent || (operand.dwords != 0 && !isBuffer(info.format)))
    return operand.dwords;
  return variableDwordsOf(target, inst, slot, hasSaddr);
}

/// The most address operands that an image instruction may have. From gfx11, the last takes all that remain.
unsigned maxImageAddresses(const Target& target, Opcode opcode);

/// The width of each address operand of an image instruction, with zeros after the last. gfx12 has only the
/// non-sequential form, and processors before gfx10 only the other.
std::array<uint8_t, kMaxImageAddresses> imageAddressDwords(const Target& target, const Inst& inst, bool nonSequential);

/// Whether a scalar instruction's 16 bits stand for a number with a sign.
inline bool hasSignedImmediate(const InstructionInfo& info) {
  return info.has(trait::Branch) || (info.format == Format::Sopk && info.name.ends_with("_i32"));
}

/// The width of `Modifiers::imm` in its field if it is signed, and otherwise 0.
unsigned signedImmediateBits(const Target& target, Opcode opcode);

} // namespace swell::mc
