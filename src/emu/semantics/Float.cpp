// Vector floating-point arithmetic.

#include "emu/semantics/Division.h"
#include "emu/semantics/SmallFloat.h"
#include "emu/semantics/Valu.h"

#include <numbers>

namespace swell::emu {
namespace {

using enum Opcode;

/// The type in which the host computes.
template <class T>
using Host = std::conditional_t<std::is_same_v<T, Half>, double, T>;

/// Without the IEEE mode bit, a NaN loses to a number, and one that wins is quiet.
template <bool Larger, class T>
T extremeNumber(Lane lane, T a, T b) {
  const T result = extremum<Larger>(a, b, lane.isIeee);
  return isNan(result) && !lane.target->has(Feature::IeeeMode) ? quieted(result) : result;
}

template <class T>
T minimum(Lane lane, T a, T b) {
  return extremeNumber<false>(lane, a, b);
}

template <class T>
T maximum(Lane lane, T a, T b) {
  return extremeNumber<true>(lane, a, b);
}

/// IEEE 754's minimum and maximum, in which a NaN wins.
template <bool Larger, class T>
T nanOrExtremum(T a, T b) {
  const bool firstWins = isSignaling(a) || (isNan(a) && !isSignaling(b));
  return firstWins ? quieted(a) : isNan(b) ? quieted(b) : extremum<Larger>(a, b, false);
}

/// The product is rounded, and there are no denormals at any step.
template <class T>
T unfusedMad(T a, T b, T c) {
  return flushed<T>(flushed<T>(flushed(a) * flushed(b)) + flushed(c));
}

template <class T>
T clampedToFinite(T a) {
  return isInfinite(a) ? fromBits<T>(toBits(a) - 1) : a;
}

float zeroForInfinity(float a) { return isInfinite(a) ? std::copysign(0.0f, a) : a; }

float dotOfBytes(u32 a, MatrixElement first, u32 b, MatrixElement second, float c) {
  double sum = c;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += SmallFloat::of(first, true).decode(a >> shift) * SmallFloat::of(second, true).decode(b >> shift);
  return static_cast<float>(sum);
}

template <class T>
T median(Lane l, T a, T b, T c) {
  if (isNan(a) || isNan(b) || isNan(c))
    return minimum(l, minimum(l, a, b), c);
  const T largest = maximum(l, maximum(l, a, b), c);
  return largest == a ? maximum(l, b, c) : largest == b ? maximum(l, a, c) : maximum(l, a, b);
}

template <class T>
T fraction(T a) {
  const T result = a - std::floor(Host<T>(a));
  return result >= 1 ? fromBits<T>(toBits(T(1)) - 1) : result;
}

template <class T>
T significand(T a) {
  int exponent;
  return isNan(a) ? a : T(std::frexp(Host<T>(a), &exponent));
}

int exponentOf(double a) {
  int exponent = 0;
  std::frexp(a, &exponent);
  return std::isfinite(a) ? exponent : 0;
}

/// The sine of an angle in whole turns, advanced by some quarter turns. Multiples of a quarter give exact results.
double sineOfTurns(double turns, int quartersAhead) {
  if (!std::isfinite(turns))
    return turns * 0; // a NaN, which keeps any payload
  if (turns == 0 && quartersAhead == 0)
    return turns;
  const double quarters = 4 * std::remainder(turns, 1.0);
  const double whole = std::round(quarters);
  const double radians = (quarters - whole) * (std::numbers::pi / 2);
  const int quadrant = (static_cast<int>(whole) + quartersAhead) & 3;
  const double magnitude = quadrant % 2 ? std::cos(radians) : std::sin(radians);
  return magnitude == 0 ? 0 : quadrant < 2 ? magnitude : -magnitude;
}

/// Some processors take angles of at most 256 turns, and treat others as 0.
double inRangeOfSine(Lane lane, double turns) {
  return lane.target->has(Feature::TrigNeedsFract) && std::isfinite(turns) && std::abs(turns) > 256 ? 0 : turns;
}

double logarithm(double a) { return a < 0 ? defaultNan<double>() : std::log2(a); }

/// The double-precision transcendentals are only first approximations. Cutting them to the accuracy that the manual
/// promises exposes a program that does not refine them.
double approximate(double exact) {
  constexpr u64 kUnreliableBits = (u64{1} << 29) - 1;
  return std::isnormal(exact) ? fromBits<double>(toBits(exact) & ~kUnreliableBits) : exact;
}

template <class T>
double dot2(Pair<T> a, Pair<T> b, double c) {
  const auto wide = [](T x) { return static_cast<double>(x); };
  return wide(a.low) * wide(b.low) + wide(a.high) * wide(b.high) + c;
}

Bfloat flushedBfloat(Bfloat x) { return flushed(static_cast<float>(x)); }
Pair<Bfloat> flushedPair(Pair<Bfloat> x) { return {flushedBfloat(x.low), flushedBfloat(x.high)}; }

struct CubeFace {
  float id;
  float s;
  float t;
  float major;
};

CubeFace cubeFace(float x, float y, float z) {
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
    return z < 0 ? CubeFace{5, -x, -y, z} : CubeFace{4, x, -y, z};
  if (std::abs(y) >= std::abs(x))
    return y < 0 ? CubeFace{3, x, -z, y} : CubeFace{2, x, z, y};
  return x < 0 ? CubeFace{1, z, -y, x} : CubeFace{0, -z, -y, x};
}

float legacyProduct(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }

float lightingProduct(float a, float b, float c) {
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  return b > kLowest && c > 0 ? legacyProduct(a, b) : kLowest;
}

// clang-format off
template <class T> constexpr auto kAdd = [](T a, T b) -> T { return a + b; };
template <class T> constexpr auto kSubtract = [](T a, T b) -> T { return a - b; };
template <class T> constexpr auto kSubtractReversed = [](T a, T b) -> T { return b - a; };
template <class T> constexpr auto kMultiply = [](T a, T b) -> T { return a * b; };
template <class T> constexpr auto kFma = [](T a, T b, T c) -> T { return std::fma(Host<T>(a), Host<T>(b), Host<T>(c)); };
template <class T> constexpr auto kMin = [](Lane l, T a, T b) { return minimum(l, a, b); };
template <class T> constexpr auto kMax = [](Lane l, T a, T b) { return maximum(l, a, b); };
template <class T> constexpr auto kMin3 = [](Lane l, T a, T b, T c) { return minimum(l, minimum(l, a, b), c); };
template <class T> constexpr auto kMax3 = [](Lane l, T a, T b, T c) { return maximum(l, maximum(l, a, b), c); };
template <class T> constexpr auto kMinMax = [](Lane l, T a, T b, T c) { return maximum(l, minimum(l, a, b), c); };
template <class T> constexpr auto kMaxMin = [](Lane l, T a, T b, T c) { return minimum(l, maximum(l, a, b), c); };
template <class T> constexpr auto kMedian = [](Lane l, T a, T b, T c) { return median(l, a, b, c); };
template <class T> constexpr auto kTruncate = [](T a) -> T { return std::trunc(Host<T>(a)); };
template <class T> constexpr auto kCeiling = [](T a) -> T { return std::ceil(Host<T>(a)); };
template <class T> constexpr auto kFloor = [](T a) -> T { return std::floor(Host<T>(a)); };
template <class T> constexpr auto kRound = [](T a) -> T { return std::nearbyint(Host<T>(a)); };
template <class T> constexpr auto kFraction = [](T a) { return fraction(a); };
template <class T> constexpr auto kSignificand = [](T a) { return significand(a); };
template <class T, class R> constexpr auto kExponent = [](T a) -> R { return exponentOf(a); };
template <class T, class N> constexpr auto kScale = [](T a, N n) -> T { return std::ldexp(double(a), std::clamp<i32>(n, -4000, 4000)); };
template <class T> constexpr auto kReciprocal = [](T a) -> T { return 1 / a; };
template <class T> constexpr auto kRoot = [](T a) -> T { return std::sqrt(Host<T>(a)); };
template <class T> constexpr auto kReciprocalRoot = [](T a) -> T { return 1 / std::sqrt(double(a)); };
template <class T> constexpr auto kExp2 = [](T a) -> T { return std::exp2(double(a)); };
template <class T> constexpr auto kLog2 = [](T a) -> T { return logarithm(a); };
template <class T> constexpr auto kSine = [](Lane l, T a) -> T { return sineOfTurns(inRangeOfSine(l, a), 0); };
template <class T> constexpr auto kCosine = [](Lane l, T a) -> T { return sineOfTurns(inRangeOfSine(l, a), 1); };
template <class T> constexpr auto kDivScale = [](T a, T b, T c) { return scaleForDivision(a, b, c); };
template <class T> constexpr auto kDivFma = [](T a, T b, T c, bool isScaled) { return unscalingFma(a, b, c, isScaled); };
template <class T> constexpr auto kDivFixup = [](T a, T b, T c) { return fixQuotient(a, b, c); };
template <class T> constexpr auto kDot2 = [](Pair<T> a, Pair<T> b, float c) -> float { return dot2(a, b, c); };
template <bool Larger, class T> constexpr auto kExtreme = [](T a, T b) { return nanOrExtremum<Larger>(a, b); };
template <bool First, bool Second, class T> constexpr auto kExtreme3 = [](T a, T b, T c) { return nanOrExtremum<Second>(nanOrExtremum<First>(a, b), c); };
template <class T> constexpr auto kMad = [](T a, T b, T c) { return unfusedMad(a, b, c); };
template <MatrixElement A, MatrixElement B> constexpr auto kDot4 = [](u32 a, u32 b, float c) { return dotOfBytes(a, A, b, B, c); };
template <class T, auto Function> constexpr auto kFinite = [](T a) { return clampedToFinite<T>(Function(a)); };
template <auto Function> constexpr auto kZeroForInfinity = [](float a) { return zeroForInfinity(Function(a)); };
constexpr auto kRoughReciprocal = [](double a) { return approximate(1 / a); };
constexpr auto kRoughReciprocalRoot = [](double a) { return approximate(1 / std::sqrt(a)); };
constexpr auto kMadToHalf = [](float a, float b, float c) { return Half(unfusedMad(a, b, c)); };
constexpr auto kLegacyMad = [](float a, float b, float c) { return flushed(legacyProduct(a, b)) + c; };
constexpr auto kLegacyFma = [](float a, float b, float c) { return a == 0 || b == 0 ? c : std::fma(a, b, c); };
constexpr auto kFmaToHalf = [](float a, float b, float c) { return Half(std::fma(a, b, c)); };
// clang-format on

constexpr bool kLess = false, kMore = true;
constexpr u32 kSelects = quirk::Selects;
constexpr u32 kTrans = quirk::Transcendental;
constexpr u32 kFlushingTrans = quirk::Transcendental | quirk::FlushesDenormals;
constexpr u32 kIgnoresModes = quirk::RoundsToNearest | quirk::KeepsInputDenormals | quirk::KeepsOutputDenormals;

constexpr Semantics kRows[] = {
    valu(v_add_f16, kAdd<Half>),
    valu(v_add_f32, kAdd<float>),
    valu(v_add_f64, kAdd<double>),
    valu(v_sub_f16, kSubtract<Half>),
    valu(v_sub_f32, kSubtract<float>),
    valu(v_subrev_f16, kSubtractReversed<Half>),
    valu(v_subrev_f32, kSubtractReversed<float>),
    valu(v_mul_f16, kMultiply<Half>),
    valu(v_mul_f32, kMultiply<float>),
    valu(v_mul_f64, kMultiply<double>),
    valu(v_fma_f16, kFma<Half>),
    valu(v_fmac_f16, kFma<Half>),
    valu(v_fmamk_f16, kFma<Half>),
    valu(v_fmaak_f16, kFma<Half>),
    valu(v_fma_f32, kFma<float>),
    valu(v_fmac_f32, kFma<float>),
    valu(v_fmamk_f32, kFma<float>),
    valu(v_fmaak_f32, kFma<float>),
    valu(v_fma_f64, kFma<double>),
    valu(v_fma_mix_f32, kFma<float>, quirk::MixedSources),
    valu(v_fma_mixlo_f16, kFmaToHalf, quirk::MixedSources),
    valu(v_fma_mixhi_f16, kFmaToHalf, quirk::MixedSources | quirk::HighResult),
    valu(v_mul_dx9_zero_f32, [](float a, float b) { return legacyProduct(a, b); }),
    valu(v_fma_dx9_zero_f32, kLegacyFma),
    valu(v_fmac_dx9_zero_f32, kLegacyFma),
    valu(v_mullit_f32, [](float a, float b, float c) { return lightingProduct(a, b, c); }),
    valu(v_fmac_f64, kFma<double>),
    valu(v_fma_legacy_f16, kFma<Half>, quirk::ClearsHighHalf),
    twoPasses(v_pk_add_f32, kAdd<float>),
    twoPasses(v_pk_mul_f32, kMultiply<float>),
    twoPasses(v_pk_fma_f32, kFma<float>),

    valu(v_mad_f32, kMad<float>),
    valu(v_mac_f32, kMad<float>),
    valu(v_madmk_f32, kMad<float>),
    valu(v_madak_f32, kMad<float>),
    valu(v_mad_f16, kMad<Half>, quirk::KeepsHighHalf),
    valu(v_mac_f16, kMad<Half>, quirk::KeepsHighHalf),
    valu(v_madmk_f16, kMad<Half>, quirk::KeepsHighHalf),
    valu(v_madak_f16, kMad<Half>, quirk::KeepsHighHalf),
    valu(v_mad_legacy_f16, kMad<Half>, quirk::ClearsHighHalf),
    valu(v_mad_mix_f32, kMad<float>, quirk::MixedSources),
    valu(v_mad_mixlo_f16, kMadToHalf, quirk::MixedSources),
    valu(v_mad_mixhi_f16, kMadToHalf, quirk::MixedSources | quirk::HighResult),
    valu(v_mad_dx9_zero_f32, kLegacyMad, quirk::FlushesDenormals),
    valu(v_mac_dx9_zero_f32, kLegacyMad, quirk::FlushesDenormals),

    valu(
        v_min_legacy_f32, [](float a, float b) { return a < b ? a : b; }, kSelects),
    valu(
        v_max_legacy_f32, [](float a, float b) { return a > b ? a : b; }, kSelects),
    valu(v_minimum_f16, kExtreme<kLess, Half>, kSelects),
    valu(v_minimum_f32, kExtreme<kLess, float>, kSelects),
    valu(v_minimum_f64, kExtreme<kLess, double>, kSelects),
    valu(v_minimum3_f16, kExtreme3<kLess, kLess, Half>, kSelects),
    valu(v_minimummaximum_f16, kExtreme3<kLess, kMore, Half>, kSelects),
    valu(v_minimum3_f32, kExtreme3<kLess, kLess, float>, kSelects),
    valu(v_minimummaximum_f32, kExtreme3<kLess, kMore, float>, kSelects),
    packed(v_pk_minimum_f16, kExtreme<kLess, Half>, kSelects),
    packed(v_pk_minimum3_f16, kExtreme3<kLess, kLess, Half>, kSelects),
    valu(v_maximum_f16, kExtreme<kMore, Half>, kSelects),
    valu(v_maximum_f32, kExtreme<kMore, float>, kSelects),
    valu(v_maximum_f64, kExtreme<kMore, double>, kSelects),
    valu(v_maximum3_f16, kExtreme3<kMore, kMore, Half>, kSelects),
    valu(v_maximumminimum_f16, kExtreme3<kMore, kLess, Half>, kSelects),
    valu(v_maximum3_f32, kExtreme3<kMore, kMore, float>, kSelects),
    valu(v_maximumminimum_f32, kExtreme3<kMore, kLess, float>, kSelects),
    packed(v_pk_maximum_f16, kExtreme<kMore, Half>, kSelects),
    packed(v_pk_maximum3_f16, kExtreme3<kMore, kMore, Half>, kSelects),
    valu(v_min_f16, kMin<Half>, kSelects),
    valu(v_min_f32, kMin<float>, kSelects),
    valu(v_min_f64, kMin<double>, kSelects),
    valu(v_max_f16, kMax<Half>, kSelects),
    valu(v_max_f32, kMax<float>, kSelects),
    valu(v_max_f64, kMax<double>, kSelects),
    valu(v_min3_f16, kMin3<Half>, kSelects),
    valu(v_min3_f32, kMin3<float>, kSelects),
    valu(v_max3_f16, kMax3<Half>, kSelects),
    valu(v_max3_f32, kMax3<float>, kSelects),
    valu(v_med3_f16, kMedian<Half>, kSelects),
    valu(v_med3_f32, kMedian<float>, kSelects),
    valu(v_minmax_f16, kMinMax<Half>, kSelects),
    valu(v_minmax_f32, kMinMax<float>, kSelects),
    valu(v_maxmin_f16, kMaxMin<Half>, kSelects),
    valu(v_maxmin_f32, kMaxMin<float>, kSelects),

    packed(v_pk_add_f16, kAdd<Half>),
    packed(v_pk_mul_f16, kMultiply<Half>),
    packed(v_pk_fma_f16, kFma<Half>),
    packed(v_pk_fmac_f16, kFma<Half>),
    packed(v_pk_min_f16, kMin<Half>, kSelects),
    packed(v_pk_max_f16, kMax<Half>, kSelects),

    valu(v_trunc_f16, kTruncate<Half>),
    valu(v_trunc_f32, kTruncate<float>),
    valu(v_trunc_f64, kTruncate<double>),
    valu(v_ceil_f16, kCeiling<Half>),
    valu(v_ceil_f32, kCeiling<float>),
    valu(v_ceil_f64, kCeiling<double>),
    valu(v_floor_f16, kFloor<Half>),
    valu(v_floor_f32, kFloor<float>),
    valu(v_floor_f64, kFloor<double>),
    valu(v_rndne_f16, kRound<Half>, quirk::RoundsToNearest),
    valu(v_rndne_f32, kRound<float>, quirk::RoundsToNearest),
    valu(v_rndne_f64, kRound<double>, quirk::RoundsToNearest),
    valu(v_fract_f16, kFraction<Half>),
    valu(v_fract_f32, kFraction<float>),
    valu(v_fract_f64, kFraction<double>),
    valu(v_frexp_mant_f16, kSignificand<Half>),
    valu(v_frexp_mant_f32, kSignificand<float>),
    valu(v_frexp_mant_f64, kSignificand<double>),
    valu(v_frexp_exp_i16_f16, kExponent<Half, i16>),
    valu(v_frexp_exp_i32_f32, kExponent<float, i32>),
    valu(v_frexp_exp_i32_f64, kExponent<double, i32>),
    valu(v_ldexp_f16, kScale<Half, i16>),
    valu(v_ldexp_f32, kScale<float, i32>),
    valu(v_ldexp_f64, kScale<double, i32>),

    valu(v_rcp_f16, kReciprocal<Half>, kTrans),
    valu(v_rcp_f32, kReciprocal<float>, kFlushingTrans),
    valu(v_rcp_iflag_f32, kReciprocal<float>, kFlushingTrans),
    valu(v_rcp_f64, kRoughReciprocal, kTrans),
    valu(v_sqrt_f16, kRoot<Half>, kTrans),
    valu(v_sqrt_f32, kRoot<float>, kFlushingTrans),
    valu(
        v_sqrt_f64, [](double a) { return approximate(std::sqrt(a)); }, kTrans),
    valu(v_rsq_f16, kReciprocalRoot<Half>, kTrans),
    valu(v_rsq_f32, kReciprocalRoot<float>, kFlushingTrans),
    valu(v_rsq_f64, kRoughReciprocalRoot, kTrans),
    valu(v_exp_f16, kExp2<Half>, kTrans),
    valu(v_exp_f32, kExp2<float>, kFlushingTrans),
    valu(v_log_f16, kLog2<Half>, kTrans),
    valu(v_log_f32, kLog2<float>, kFlushingTrans),
    valu(v_sin_f16, kSine<Half>, kTrans),
    valu(v_sin_f32, kSine<float>, kTrans),
    valu(v_cos_f16, kCosine<Half>, kTrans),
    valu(v_cos_f32, kCosine<float>, kTrans),
    valu(v_exp_legacy_f32, kExp2<float>, kFlushingTrans),
    valu(v_log_legacy_f32, kLog2<float>, kFlushingTrans),
    valu(v_log_clamp_f32, kFinite<float, kLog2<float>>, kFlushingTrans),
    valu(v_rcp_clamp_f32, kFinite<float, kReciprocal<float>>, kFlushingTrans),
    valu(v_rsq_clamp_f32, kFinite<float, kReciprocalRoot<float>>, kFlushingTrans),
    valu(v_rcp_clamp_f64, kFinite<double, kRoughReciprocal>, kTrans),
    valu(v_rsq_clamp_f64, kFinite<double, kRoughReciprocalRoot>, kTrans),
    valu(v_rcp_legacy_f32, kZeroForInfinity<kReciprocal<float>>, kFlushingTrans),
    valu(v_rsq_legacy_f32, kZeroForInfinity<kReciprocalRoot<float>>, kFlushingTrans),

    valu(v_div_scale_f32, kDivScale<float>),
    valu(v_div_scale_f64, kDivScale<double>),
    valu(v_div_fmas_f32, kDivFma<float>, quirk::KeepsInputDenormals),
    valu(v_div_fmas_f64, kDivFma<double>, quirk::KeepsInputDenormals),
    valu(v_div_fixup_f16, kDivFixup<Half>),
    valu(v_div_fixup_legacy_f16, kDivFixup<Half>, quirk::ClearsHighHalf),
    valu(v_div_fixup_f32, kDivFixup<float>),
    valu(v_div_fixup_f64, kDivFixup<double>),
    valu(
        v_trig_preop_f64, [](double a, u32 segment) { return twoOverPiSegment(a, segment); }, quirk::RoundsToZero),

    valu(v_dot4_f32_fp8_fp8, kDot4<MatrixElement::Fp8, MatrixElement::Fp8>, kIgnoresModes),
    valu(v_dot4_f32_fp8_bf8, kDot4<MatrixElement::Fp8, MatrixElement::Bf8>, kIgnoresModes),
    valu(v_dot4_f32_bf8_fp8, kDot4<MatrixElement::Bf8, MatrixElement::Fp8>, kIgnoresModes),
    valu(v_dot4_f32_bf8_bf8, kDot4<MatrixElement::Bf8, MatrixElement::Bf8>, kIgnoresModes),
    valu(v_dot2_f32_f16, kDot2<Half>),
    valu(v_dot2acc_f32_f16, kDot2<Half>),
    valu(v_dot2_f32_bf16, kDot2<Bfloat>),
    valu(v_dot2acc_f32_bf16, kDot2<Bfloat>),
    valu(
        v_dot2_f16_f16, [](Pair<Half> a, Pair<Half> b, Half c) { return Half(dot2(a, b, c)); }, kIgnoresModes),
    valu(
        v_dot2_bf16_bf16,
        [](Pair<Bfloat> a, Pair<Bfloat> b,
           Bfloat
               c) { return flushedBfloat(static_cast<float>(dot2(flushedPair(a), flushedPair(b), flushedBfloat(c)))); },
        kIgnoresModes),

    valu(v_cubeid_f32, [](float x, float y, float z) { return cubeFace(x, y, z).id; }),
    valu(v_cubesc_f32, [](float x, float y, float z) { return cubeFace(x, y, z).s; }),
    valu(v_cubetc_f32, [](float x, float y, float z) { return cubeFace(x, y, z).t; }),
    valu(v_cubema_f32, [](float x, float y, float z) { return 2 * cubeFace(x, y, z).major; }),
};

} // namespace

std::optional<Semantics> floatSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
