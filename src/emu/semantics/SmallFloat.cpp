#include "emu/semantics/SmallFloat.h"

namespace swell::emu {
namespace {

using enum SmallFloat::Specials;

double powerOfTwo(int exponent) { return fromBits<double>(static_cast<u64>(exponent + 1023) << 52); }

} // namespace

SmallFloat SmallFloat::of(MatrixElement element, bool isOcp) {
  switch (element) {
  case MatrixElement::F16: return {5, 10, 15, Ieee};
  case MatrixElement::Bf16: return {8, 7, 127, Ieee};
  case MatrixElement::Fp8: return isOcp ? SmallFloat{4, 3, 7, LastIsNan} : SmallFloat{4, 3, 8, NegativeZeroIsNan};
  case MatrixElement::Bf8: return isOcp ? SmallFloat{5, 2, 15, Ieee} : SmallFloat{5, 2, 16, NegativeZeroIsNan};
  case MatrixElement::Fp6: return {2, 3, 1, None};
  case MatrixElement::Bf6: return {3, 2, 3, None};
  case MatrixElement::Fp4: return {2, 1, 1, None};
  default: return {8, 23, 127, Ieee};
  }
}

u32 SmallFloat::nan(u32 sign) const {
  if (specials == Ieee)
    return sign | (largest() + 1) | 1 << (mantissaBits - 1);
  return specials == NegativeZeroIsNan ? signBit() : sign | (signBit() - 1);
}

u32 SmallFloat::encode(double value, Rounding rounding) const {
  const u32 sign = std::signbit(value) ? signBit() : 0;
  if (std::isnan(value))
    return nan(sign);
  const int field = std::clamp(exponentField(value) - 1023 + bias, 1, 1 << exponentBits);
  const double places = std::abs(value) * powerOfTwo(bias + mantissaBits - field);
  // The noise has as many bits as a single-precision mantissa loses.
  const double noise = std::ldexp(u64{rounding.noise.value_or(0)} >> (9 + mantissaBits), mantissaBits - 23);
  const double magnitude =
      (rounding.noise ? std::floor(places + noise) : std::nearbyint(places)) + std::ldexp(field - 1, mantissaBits);
  if (magnitude <= largest())
    return magnitude == 0 && specials == NegativeZeroIsNan ? 0 : sign | static_cast<u32>(magnitude);
  if (specials == None || (rounding.saturates && (bits() == 8 || std::isfinite(value))))
    return sign | largest();
  return specials == Ieee ? sign | (largest() + 1) : nan(sign);
}

double blockScale(u8 exponent) { return exponent == 0xff ? NAN : powerOfTwo(exponent - 127); }

} // namespace swell::emu
