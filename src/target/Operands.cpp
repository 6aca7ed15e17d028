// What the operands of an instruction may be, where that depends on the processor.
#include "target/Instructions.h"

namespace swell {
namespace {

constexpr ImmediateRange unsignedBits(unsigned bits) { return {0, (1 << bits) - 1}; }
constexpr ImmediateRange signedBits(unsigned bits) { return {-(1 << (bits - 1)), (1 << (bits - 1)) - 1}; }
constexpr ImmediateRange kNoOffset = {0, 0};

struct OffsetRanges {
  ImmediateRange scalar, buffer, flat, global;
};

constexpr OffsetRanges kGfx9Offsets = {signedBits(21), unsignedBits(12), unsignedBits(12), signedBits(13)};

/// Indexed by Generation. On gfx7, a scalar offset beyond gfx6's takes a literal.
constexpr OffsetRanges kOffsets[kGenerations] = {
    {{0, 1020, 4}, unsignedBits(12), kNoOffset, kNoOffset},
    {{0, INT32_MAX - 3, 4}, unsignedBits(12), kNoOffset, kNoOffset},
    {unsignedBits(20), unsignedBits(12), kNoOffset, kNoOffset},
    kGfx9Offsets,
    kGfx9Offsets,
    kGfx9Offsets,
    {signedBits(21), unsignedBits(12), unsignedBits(11), signedBits(12)},
    kGfx9Offsets,
    {signedBits(24), unsignedBits(23), signedBits(24), signedBits(24)},
};

} // namespace

ImmediateRange offsetRangeOf(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  const OffsetRanges& ranges = kOffsets[static_cast<size_t>(target.generation())];
  switch (info.format) {
  case Format::Smem: return {info.source(0).dwords == 4 ? 0 : ranges.scalar.min, ranges.scalar.max, ranges.scalar.step};
  case Format::Mubuf:
  case Format::Mtbuf: return ranges.buffer;
  case Format::Flat: return target.has(Feature::FlatOffsetBug) ? kNoOffset : ranges.flat;
  case Format::Global:
  case Format::Scratch: return ranges.global;
  case Format::Ds: return unsignedBits(16);
  default: return kNoOffset;
  }
}

bool takesAgprs(const Target& target, Opcode opcode, unsigned slot) {
  const InstructionInfo& info = infoOf(opcode);
  if (!target.has(Feature::Agprs) || info.operands[slot].operandClass != OperandClass::Vgpr)
    return false;
  // Neither the indices of a sparse instruction nor the scales of a scaled one.
  if (info.unit == Unit::Matrix)
    return slot < 3 || slot == (info.has(trait::TiedAccumulator) ? 4 : 3);
  if (!target.has(Feature::UnifiedVgprFile) || info.format < Format::Ds || info.format == Format::Exp)
    return false;
  // llvm-mc lacks some forms of these two.
  if (opcode == Opcode::global_atomic_add_f32 || opcode == Opcode::global_atomic_pk_add_f16)
    return false;
  const bool isAddress = info.format == Format::Mimg ? slot > info.numDefs : slot == info.numDefs;
  return !isAddress;
}

} // namespace swell
