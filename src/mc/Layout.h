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
  op, dst, carryOut, src0, src1, src2, src3, src4, imm,
  dppSrc,   ///< source 0 of a DPP or SDWA instruction, whose src0 announces the extra dword
  hasVaddr, ///< of a scratch instruction
  nsa,      ///< an image instruction's dwords of further addresses
  moreAddresses,         ///< of gfx12's, a byte each
  hasOffset, hasSoffset, ///< of a scalar memory instruction before gfx10
  hasCarryOut,           ///< an SDWA comparison names its result
  scalarSources,         ///< of an SDWA instruction, a bit each
  agprData,              ///< a memory instruction's data, or an MFMA's C and result, are AGPRs
  agprSources,           ///< likewise an MFMA's A and B, a bit each
  secondTag,             ///< of a scaled MFMA, which is two instructions in one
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

/// Bits `low` to `high` of an instruction, all in one dword, hold a field's bits from `firstBit` up.
struct Placement {
  Field field;
  uint8_t high, low;
  uint8_t firstBit = 0;

  constexpr uint32_t fieldMask() const { return ((1U << (high - low + 1)) - 1) << firstBit; }
};

/// A format, a variant of one or an extra dword.
enum class Shape : uint8_t {
  // clang-format off
  Pseudo, Sop1, Sop2, Sopk, Sopc, Sopp, Smem, Vop1, Vop2, Vopc, Vop3, Vop3p, Vinterp, Vintrp, LdsDir,
  Ds, Mubuf, Mtbuf, Mimg, Flat, Global, Scratch, Exp,
  Sample, Vop3Carry, Vop3Attribute, Vop3Table, Mfma, MfmaScaled, DualX, DualY, Dpp16, Dpp8, Sdwa, SdwaCompare, Count
  // clang-format on
};
static_assert(static_cast<int>(Shape::Exp) == static_cast<int>(Format::Exp), "each format is also a shape");

/// The most that an instruction has.
constexpr unsigned kMaxDwords = 5;

struct Layout {
  uint8_t dwords = 0;
  uint32_t tag = 0, tagMask = 0; ///< the bits of the first dword that identify it
  std::span<const Placement> placements;

  /// Moves bits out of `fields`. Whatever stays behind does not fit.
  void pack(Fields& fields, uint32_t* words) const {
    words[0] |= tag;
    for (const Placement& place : placements) {
      const uint32_t part = fields[place.field] & place.fieldMask();
      fields[place.field] ^= part;
      words[place.low / 32] |= part >> place.firstBit << place.low % 32;
    }
  }

  void unpack(const uint32_t* words, Fields& fields) const {
    for (const Placement& place : placements)
      fields[place.field] |= words[place.low / 32] >> place.low % 32 << place.firstBit & place.fieldMask();
  }
};

/// Between the numbers of scalar registers and a generation's codes for them.
struct RegisterCodes {
  static constexpr uint8_t kNone = 0xff;
  std::array<uint8_t, reg::kExecHi + 1> codeOf, registerOf;
};

/// The layouts of one generation.
struct Layouts {
  std::array<Layout, static_cast<size_t>(Shape::Count)> byShape;
  std::span<const Shape> matchOrder; ///< the first whose tag matches is an instruction's shape
  uint16_t longVop1;                 ///< what the long form adds to a short opcode number
  uint8_t noSaddr;                   ///< the code for no scalar address
  RegisterCodes registers;

  constexpr Layout& operator[](Shape shape) { return byShape[static_cast<size_t>(shape)]; }
  constexpr const Layout& operator[](Shape shape) const { return byShape[static_cast<size_t>(shape)]; }
};

extern const std::array<Layouts, kGenerations> kLayouts;
inline const Layouts& layoutsOf(Generation generation) { return kLayouts[static_cast<size_t>(generation)]; }

/// What the long form adds to a Vop2 number. It adds nothing to a Vopc one.
constexpr unsigned kLongVop2 = 256;

/// The codes in src0 that announce an extra dword.
constexpr uint16_t kDpp8Code = 233, kDpp8FetchInactiveCode = 234, kSdwaCode = 249, kDpp16Code = 250;
/// gfx10.3's code in saddr for a scratch access with no address at all.
constexpr uint16_t kNoScratchAddressCode = 127;
/// The `secondTag` of a scaled MFMA.
constexpr uint32_t kMfmaTag = 0xd3;

/// In a short encoding, the bit of a 16-bit operand's VGPR number that selects the high half.
constexpr unsigned kHighHalfBit = 0x80;
constexpr unsigned kResultOpSel = 8;

} // namespace swell::mc
