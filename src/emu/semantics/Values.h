// The C++ types in which rows are written, and their bits.
#pragma once

#include "emu/semantics/Semantics.h"

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

namespace swell::emu {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;

/// A 16-bit float. Arithmetic on it is done as double, which is wide enough for one rounding to give the right answer.
struct Half {
  Half() = default;

  /// Rounds in the host's current direction.
  Half(double value) {
    const u64 wide = std::bit_cast<u64>(value);
    // Adding this much leaves the sum with the precision that a half has at this exponent.
    const u64 exponent = std::clamp<u64>(wide >> 52 & 0x7ff, 1023 - 14, 1023 + 15);
    const double shifter = std::copysign(std::bit_cast<double>((exponent + 42) << 52), value);
    const double rounded = value + shifter - shifter;
    // Scaled to the top of the range of float, a value overflows just as a half would.
    const u16 overflow = std::isinf(static_cast<float>(rounded * 0x1p112)) ? 0x7c00 : 0x7bff;
    const u32 magnitude = std::isnan(value) ? 0x7e00 | (wide >> 42 & 0x3ff)
                          : std::abs(rounded) > 65504
                              ? overflow
                              : std::bit_cast<u32>(static_cast<float>(std::abs(rounded) * 0x1p-112)) >> 13;
    bits = static_cast<u16>((wide >> 48 & 0x8000) | magnitude);
  }

  operator double() const {
    const u32 shifted = (bits & 0x7fffu) << 13;
    const u32 magnitude = (bits & 0x7c00) == 0x7c00 ? shifted | 0x7f80'0000
                                                    : std::bit_cast<u32>(std::bit_cast<float>(shifted) * 0x1p112f);
    return std::bit_cast<float>(magnitude | (bits & 0x8000u) << 16);
  }

  u16 bits;
};

struct Bfloat {
  Bfloat() = default;

  /// Rounds to nearest even.
  Bfloat(float value) {
    const u32 wide = std::bit_cast<u32>(value);
    bits = static_cast<u16>(std::isnan(value) ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16);
  }

  operator float() const { return std::bit_cast<float>(u32{bits} << 16); }

  u16 bits;
};

template <class T>
struct Pair {
  T low;
  T high;
};

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, u64,
                                std::conditional_t<sizeof(T) == 4, u32, std::conditional_t<sizeof(T) == 2, u16, u8>>>;

template <class T>
constexpr Bits<T> toBits(T value) {
  return std::bit_cast<Bits<T>>(value);
}

template <class T>
constexpr T fromBits(u64 bits) {
  return std::bit_cast<T>(static_cast<Bits<T>>(bits));
}

// clang-format off
template <class T> inline constexpr Type kTypeOf = sizeof(T) == 2 ? Type::B16 : sizeof(T) == 4 ? Type::B32 : Type::B64;
template <> inline constexpr Type kTypeOf<void> = Type::None;
template <> inline constexpr Type kTypeOf<bool> = Type::Mask;
template <> inline constexpr Type kTypeOf<i64> = Type::I64;
template <> inline constexpr Type kTypeOf<Half> = Type::F16;
template <> inline constexpr Type kTypeOf<Bfloat> = Type::Bf16;
template <> inline constexpr Type kTypeOf<float> = Type::F32;
template <> inline constexpr Type kTypeOf<double> = Type::F64;
template <class T> inline constexpr Type kTypeOf<Pair<T>> = Type::PairB16;
template <> inline constexpr Type kTypeOf<Pair<Half>> = Type::PairF16;
template <> inline constexpr Type kTypeOf<Pair<Bfloat>> = Type::PairBf16;
// clang-format on

/// The fields of Half, float or double.
template <class T>
struct FloatLayout {
  static constexpr int kMantissaBits = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
  static constexpr Bits<T> kSign = Bits<T>{1} << (8 * sizeof(T) - 1);
  static constexpr Bits<T> kMantissa = (Bits<T>{1} << kMantissaBits) - 1;
  static constexpr Bits<T> kExponent = kSign - 1 - kMantissa;
  static constexpr Bits<T> kQuiet = Bits<T>{1} << (kMantissaBits - 1);
};

// clang-format off
template <class T> bool isNegative(T x) { return (toBits(x) & FloatLayout<T>::kSign) != 0; }
template <class T> Bits<T> magnitudeBits(T x) { return toBits(x) & ~FloatLayout<T>::kSign; }
template <class T> bool isNan(T x) { return magnitudeBits(x) > FloatLayout<T>::kExponent; }
template <class T> bool isInfinite(T x) { return magnitudeBits(x) == FloatLayout<T>::kExponent; }
template <class T> bool isSignaling(T x) { return isNan(x) && (toBits(x) & FloatLayout<T>::kQuiet) == 0; }
template <class T> int exponentField(T x) { return static_cast<int>(magnitudeBits(x) >> FloatLayout<T>::kMantissaBits); }
template <class T> bool isDenormal(T x) { return exponentField(x) == 0 && magnitudeBits(x) != 0; }
template <class T> T quieted(T x) { return fromBits<T>(toBits(x) | FloatLayout<T>::kQuiet); }
template <class T> T flushed(T x) { return exponentField(x) == 0 ? fromBits<T>(toBits(x) & FloatLayout<T>::kSign) : x; }
/// What an invalid operation gives.
template <class T> T defaultNan() { return quieted(fromBits<T>(FloatLayout<T>::kSign | FloatLayout<T>::kExponent)); }
// clang-format on

/// The smaller or larger, with -0 below +0. A NaN loses to a number, except that IEEE mode passes on a signaling one.
template <bool Larger, class T>
T extremum(T a, T b, bool isIeee) {
  if (isIeee && (isSignaling(a) || isSignaling(b)))
    return quieted(isSignaling(a) ? a : b);
  if (isNan(a) || isNan(b))
    return isNan(b) ? a : b;
  const bool isBelow = a < b || (a == b && isNegative(a));
  return isBelow != Larger ? a : b;
}

struct SdwaField {
  unsigned offset;
  unsigned width;
};

/// The selections are the four bytes, the two words and the whole.
constexpr SdwaField sdwaField(unsigned selection) {
  return selection < 4   ? SdwaField{8 * selection, 8}
         : selection < 6 ? SdwaField{16 * (selection - 4), 16}
                         : SdwaField{0, 32};
}

/// The generator of v_prng_b32 and of stochastic rounding.
constexpr u32 nextRandom(u32 state) { return state << 1 ^ (state >> 31 ? 197 : 0); }

template <class T>
constexpr T saturate(i64 value) {
  return static_cast<T>(std::clamp<i64>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

/// Toward zero, saturating. NaN becomes 0.
template <class T>
T toInteger(double value) {
  constexpr double kLeast = std::numeric_limits<T>::min(), kGreatest = std::numeric_limits<T>::max();
  return static_cast<T>(std::isnan(value) ? 0 : std::clamp(value, kLeast, kGreatest));
}

/// `width` bits from `offset` on, extended as T is. The field stops at the top of the value.
template <class T>
constexpr T extractField(T value, unsigned offset, unsigned width) {
  constexpr unsigned kWidth = 8 * sizeof(T);
  const unsigned unused = kWidth - std::clamp(width, 1u, kWidth);
  return width == 0 ? 0 : static_cast<T>(static_cast<Bits<T>>(value >> offset) << unused) >> unused;
}

// Searches give -1 if they find nothing.
// clang-format off
template <class T> constexpr i32 firstOneFromTop(T x) { return x == 0 ? -1 : std::countl_zero(x); }
template <class T> constexpr i32 firstOneFromBottom(T x) { return x == 0 ? -1 : std::countr_zero(x); }
template <class T> constexpr i32 firstUnlikeSign(T x) { return firstOneFromTop(toBits(x < 0 ? ~x : x)); }
// clang-format on

template <class T>
constexpr T reverseBits(T x) {
  T reversed = 0;
  for (unsigned i = 0; i < 8 * sizeof(T); ++i)
    reversed |= (x >> i & 1) << (8 * sizeof(T) - 1 - i);
  return reversed;
}

} // namespace swell::emu
