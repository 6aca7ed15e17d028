// Where an instruction's fields lie in its bits. The encoder and the decoder share these tables, and differ only in
// the direction in which they read them.
#pragma once

#include "mc/Inst.h"

#include <array>
#include <span>

namespace swell::mc {

/// The modifiers that go into a field of the same name unchanged.
// clang-format off
#define SWELL_PLAIN_MODIFIERS(X)                                                                                       \
  X(neg) X(abs) X(opSel) X(opSelHi) X(clamp) X(omod) X(boundCtrl) X(fetchInactive) X(rowMask) X(bankMask) X(gds)       \
  X(glc) X(slc) X(dlc) X(offen) X(idxen) X(tfe) X(format) X(dmask) X(dim) X(unorm) X(r128) X(a16) X(d16) X(lwe)        \
  X(done) X(rowEnable) X(wait)

enum class Field : uint8_t {
  op, dst, carryOut, src0, src1, src2, src3, imm,
  dppSrc,   ///< source 0 of a DPP instruction, whose src0 announces the DPP dword
  hasVaddr, ///< of a scratch instruction
  nsa,      ///< an image instruction has a dword of further addresses
#define SWELL_FIELD(name) name,
  SWELL_PLAIN_MODIFIERS(SWELL_FIELD)
#undef SWELL_FIELD
  none      ///< where an operand goes that the encoding implies
};
// clang-format on

/// The contents of each field.
class Fields {
public:
  uint32_t& operator[](Field field) { return values_[static_cast<size_t>(field)]; }
  uint32_t operator[](Field field) const { return values_[static_cast<size_t>(field)]; }
  bool allZero() const {
    uint32_t any = 0;
    for (uint32_t value : values_)
      any |= value;
    return any == 0;
  }

private:
  uint32_t values_[static_cast<size_t>(Field::none)] = {};
};

/// Bits `low` to `high` of an instruction hold a field's bits from `firstBit` up.
struct Placement {
  Field field;
  uint8_t high, low;
  uint8_t firstBit = 0;

  constexpr uint32_t fieldMask() const { return ((1U << (high - low + 1)) - 1) << firstBit; }
};

/// A format, a variant of one or an extra dword.
enum class Shape : uint8_t {
  // clang-format off
  Pseudo, Sop1, Sop2, Sopk, Sopc, Sopp, Smem, Vop1, Vop2, Vopc, Vop3, Vop3p, Vinterp, LdsDir,
  Ds, Mubuf, Mtbuf, Mimg, Flat, Global, Scratch, Exp,
  Vop3Carry, DualX, DualY, Dpp16, Dpp8, Count
  // clang-format on
};
static_assert(static_cast<int>(Shape::Exp) == static_cast<int>(Format::Exp), "each format is also a shape");

struct Layout {
  Shape shape;
  uint8_t dwords;
  uint32_t tag, tagMask; ///< the bits of the first dword that identify it
  std::span<const Placement> placements;

  /// Moves bits out of `fields`. Whatever stays behind does not fit.
  uint64_t pack(Fields& fields) const {
    uint64_t bits = tag;
    for (const Placement& place : placements) {
      const uint32_t part = fields[place.field] & place.fieldMask();
      fields[place.field] ^= part;
      bits |= uint64_t{part >> place.firstBit} << place.low;
    }
    return bits;
  }

  void unpack(uint64_t bits, Fields& fields) const {
    for (const Placement& place : placements)
      fields[place.field] |= static_cast<uint32_t>(bits >> place.low << place.firstBit) & place.fieldMask();
  }
};

/// The layouts of one generation.
struct Layouts {
  std::array<Layout, static_cast<size_t>(Shape::Count)> byShape;
  std::span<const Shape> matchOrder;     ///< the first whose tag matches is an instruction's shape
  uint16_t longVopc, longVop2, longVop1; ///< what the long form adds to a short opcode number
  uint16_t firstVop3;                    ///< the lowest number of an instruction with only a long form

  const Layout& operator[](Shape shape) const { return byShape[static_cast<size_t>(shape)]; }
};

const Layouts& layoutsOf(Generation generation);

/// The codes in src0 that announce a DPP dword.
constexpr uint16_t kDpp8Code = 233, kDpp8FetchInactiveCode = 234, kDpp16Code = 250;

/// In a short encoding, the bit of a 16-bit operand's VGPR number that selects the high half.
constexpr unsigned kHighHalfBit = 0x80;
constexpr unsigned kResultOpSel = 8;

} // namespace swell::mc
