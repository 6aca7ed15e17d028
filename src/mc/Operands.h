// How an instruction's operands relate to its fields: what the encoder, the decoder and the printer must agree on.
//
// A slot is an index into InstructionInfo::operands. It differs from the index into Inst::operands only for an atomic
// that returns nothing.
#pragma once

#include "mc/Layout.h"

namespace swell::mc {

constexpr bool isShortValu(Shape shape) {
  return (shape >= Shape::Vop1 && shape <= Shape::Vopc) || shape == Shape::DualX || shape == Shape::DualY;
}
constexpr bool isBuffer(Format format) { return format == Format::Mubuf || format == Format::Mtbuf; }
constexpr bool isFlatFamily(Format format) { return format >= Format::Flat && format <= Format::Scratch; }
constexpr bool isRay(const InstructionInfo& info) { return info.imageTraits & (image_trait::Ray | image_trait::Ray64); }
constexpr bool isMix(Opcode opcode) { return opcode >= Opcode::v_fma_mix_f32 && opcode <= Opcode::v_fma_mixhi_f16; }

/// Whether the literal is a 16-bit integer extended with its sign, as LLVM writes those of integer instructions.
inline bool hasNegative16(const Inst& inst, DataType type) {
  return type == DataType::B16 && inst.info().source(0).type == type &&
         inst.literal >= static_cast<uint32_t>(INT16_MIN) && !inlineConstantCode(inst.literal, type);
}

/// Places in the memory formats' lists of sources.
constexpr unsigned kDataSource = 1, kSaddrSource = 2, kSoffsetSource = 1;
constexpr unsigned kImageDataSource = 0, kSamplerSource = 2, kImageAddressSource = 3;
constexpr unsigned kMaxImageAddresses = 5;

constexpr unsigned dataSourceOf(Format format) { return format == Format::Mimg ? kImageDataSource : kDataSource; }

inline Shape shapeOf(const InstructionInfo& info, Encoding encoding) {
  if (encoding == Encoding::DualX || encoding == Encoding::DualY)
    return encoding == Encoding::DualX ? Shape::DualX : Shape::DualY;
  if (encoding == Encoding::Vop3 || info.format == Format::Vop3)
    return info.numDefs == 2 ? Shape::Vop3Carry : Shape::Vop3;
  return static_cast<Shape>(info.format);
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
  if (isShortValu(shape) && field == Field::src1)
    return true;
  return info.operands[slot].operandClass == OperandClass::Vgpr && (field == Field::dst || !info.isValu());
}

/// The register of a lane mask that has no field, and of v_cmpx_*'s result.
constexpr Reg impliedMask(const InstructionInfo& info) { return info.has(trait::WritesExec) ? reg::kExec : reg::kVcc; }

/// The operand's width, given the modifiers and, in a global instruction, whether there is a scalar address.
unsigned dwordsOf(const Target& target, const Inst& inst, unsigned slot, bool hasSaddr);

/// The width of each address operand of an image instruction, with zeros after the last.
std::array<uint8_t, kMaxImageAddresses> imageAddressDwords(const Inst& inst, bool nonSequential);

/// The width of `Modifiers::imm` in its field if it is signed, and otherwise 0.
unsigned signedImmediateBits(const InstructionInfo& info);

} // namespace swell::mc
