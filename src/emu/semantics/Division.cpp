// Source: "RDNA 3 Instruction Set Architecture", 16.12. Its pseudocode cannot divide as written, so three points follow
// from what the compilers' sequences need: a huge denominator is always scaled down, v_div_fmas scales by the same
// factor as v_div_scale in whichever direction restores the quotient, and the fix-up for overflow tests the quotient.

#include "emu/semantics/Division.h"

namespace swell::emu {
namespace {

template <class T>
struct Scaling {
  static constexpr bool kIsSingle = std::is_same_v<T, float>;
  static constexpr T kFactor = kIsSingle ? 0x1p64 : 0x1p128;
  static constexpr int kHugeQuotientExponent = kIsSingle ? 96 : 768;
  static constexpr int kTinyNumeratorExponent = kIsSingle ? 23 : 53;
  using Wider = std::conditional_t<kIsSingle, double, long double>;
};

/// The first 1,201 bits after the point.
constexpr u64 kTwoOverPi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
};

} // namespace

template <class T>
Flagged<T> scaleForDivision(T value, T denominator, T numerator) {
  using S = Scaling<T>;
  constexpr T kLeastNormal = std::numeric_limits<T>::min();
  if (numerator == 0 || denominator == 0)
    return {defaultNan<T>(), false};
  if (exponentField(numerator) - exponentField(denominator) >= S::kHugeQuotientExponent)
    return {value == denominator ? value * S::kFactor : value, true};
  if (isDenormal(denominator))
    return {value * S::kFactor, false};

  const bool hasTinyQuotient = std::abs(numerator) < typename S::Wider{kLeastNormal} * std::abs(denominator);
  if (std::abs(denominator) > 1 / kLeastNormal)
    return {!hasTinyQuotient || value == denominator ? value / S::kFactor : value, hasTinyQuotient};
  if (hasTinyQuotient)
    return {value == numerator ? value * S::kFactor : value, true};
  return {exponentField(numerator) <= S::kTinyNumeratorExponent ? value * S::kFactor : value, false};
}

template <class T>
T unscalingFma(T a, T b, T c, bool isScaled) {
  using Wider = typename Scaling<T>::Wider;
  const T sum = std::fma(a, b, c);
  if (!isScaled)
    return sum;
  if (std::abs(c) >= 1)
    return sum * Scaling<T>::kFactor;
  // A denormal result is rounded again. Nudging the sum toward its exact value makes that rounding break ties rightly.
  const T error = std::fma(a, b, c - sum);
  const Wider nudge = error == 0 ? 0 : std::copysign(Wider{sum} * std::numeric_limits<T>::epsilon() / 16, Wider{error});
  return static_cast<T>((sum + nudge) / Scaling<T>::kFactor);
}

template <class T>
T fixQuotient(T quotient, T denominator, T numerator) {
  using Layout = FloatLayout<T>;
  constexpr bool kIsScaled = !std::is_same_v<T, Half>;
  constexpr int kUnderflowExponent = sizeof(T) == 4 ? -150 : -1075;
  const auto withSign = [&](u64 magnitude) {
    return fromBits<T>(magnitude | ((toBits(denominator) ^ toBits(numerator)) & Layout::kSign));
  };
  if (isNan(numerator) || isNan(denominator))
    return quieted(isNan(numerator) ? numerator : denominator);
  if ((denominator == 0 && numerator == 0) || (isInfinite(denominator) && isInfinite(numerator)))
    return defaultNan<T>();
  if (denominator == 0 || isInfinite(numerator))
    return withSign(Layout::kExponent);
  if (isInfinite(denominator) || numerator == 0 ||
      exponentField(numerator) - exponentField(denominator) < kUnderflowExponent)
    return withSign(0);
  return withSign(kIsScaled && isNan(quotient) ? Layout::kExponent : magnitudeBits(quotient));
}

double twoOverPiSegment(double x, u32 segment) {
  const int exponent = exponentField(x);
  const unsigned skipped = 53 * (segment % 32) + std::max(exponent - 1077, 0);
  const auto word = [](size_t index) { return index < std::size(kTwoOverPi) ? kTwoOverPi[index] : 0; };
  const u64 window = word(skipped / 64) << skipped % 64 | word(skipped / 64 + 1) >> 1 >> (63 - skipped % 64);
  return std::ldexp(static_cast<double>(window >> 11), -53 - static_cast<int>(skipped) + (exponent >= 1968 ? 128 : 0));
}

template Flagged<float> scaleForDivision(float, float, float);
template Flagged<double> scaleForDivision(double, double, double);
template float unscalingFma(float, float, float, bool);
template double unscalingFma(double, double, double, bool);
template Half fixQuotient(Half, Half, Half);
template float fixQuotient(float, float, float);
template double fixQuotient(double, double, double);

} // namespace swell::emu
