// Floats of any width up to 32 bits, as conversions and matrix instructions see them.
// Source: "CDNA 4 Instruction Set Architecture", 7.3, and RDNA 4's, 7.5.
#pragma once

#include "emu/semantics/Values.h"
#include "target/Matrices.h"

namespace swell::emu {

struct SmallFloat {
  /// What the format has beside numbers.
  enum class Specials : u8 {
    None,
    LastIsNan,         ///< and no infinity
    NegativeZeroIsNan, ///< likewise
    Ieee,
  };

  u8 exponentBits;
  u8 mantissaBits;
  u8 bias;
  Specials specials;

  /// `element` is a float of at most 32 bits. Without OCP's formats, fp8 and bf8 are those with no negative zero.
  static SmallFloat of(MatrixElement element, bool isOcp);

  unsigned bits() const { return 1 + exponentBits + mantissaBits; }
  /// It has no branches, so that a loop over lanes becomes vector code.
  double decode(u32 code) const {
    const u32 magnitude = code & (signBit() - 1), sign = code << (32 - bits()) & FloatLayout<float>::kSign;
    const u32 number = toBits(fromBits<float>(magnitude << (23 - mantissaBits)) * fromBits<float>((254u - bias) << 23));
    const bool isSpecial =
        (magnitude > largest()) | ((specials == Specials::NegativeZeroIsNan) & (magnitude == 0) & (sign != 0));
    const bool isInfinity = (specials == Specials::Ieee) & (magnitude == largest() + 1);
    const u32 special = FloatLayout<float>::kExponent | (isInfinity ? 0 : FloatLayout<float>::kQuiet);
    return fromBits<float>(sign | (isSpecial ? special : number));
  }

  struct Rounding {
    std::optional<u32> noise; ///< its top bits are added below the last place, and the sum truncated; else to nearest
    bool saturates = false;   ///< what is too large becomes the largest number
  };
  u32 encode(double value, Rounding rounding) const;

private:
  u32 signBit() const { return 1u << (bits() - 1); }
  u32 largest() const {
    return signBit() - 1 - (specials == Specials::Ieee ? 1 << mantissaBits : specials == Specials::LastIsNan);
  }
  u32 nan(u32 sign) const;
};

/// 2 to the power of a biased exponent of 8 bits, of which the last is NaN.
double blockScale(u8 exponent);

/// `width` bits, at most 32, from a lane's consecutive registers.
inline u32 bitsInLane(const u32* lane, unsigned waveSize, unsigned offset, unsigned width) {
  const u32* word = lane + offset / 32 * waveSize;
  const u64 bits = offset % 32 + width > 32 ? word[0] | u64{word[waveSize]} << 32 : word[0];
  return static_cast<u32>(bits >> offset % 32 & ((u64{1} << width) - 1));
}

} // namespace swell::emu
