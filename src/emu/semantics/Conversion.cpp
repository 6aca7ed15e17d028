// Vector conversions and packing.

#include "emu/semantics/Valu.h"

namespace swell::emu {
namespace {

using enum Opcode;

template <class R>
R normalize(double value) {
  constexpr double kLeast = std::is_signed_v<R> ? -1 : 0;
  return toInteger<R>(std::nearbyint(std::clamp(value, kLeast, 1.0) * std::numeric_limits<R>::max()));
}

/// Hosts convert unsigned integers with a subtraction, which gives -0 when rounding down.
template <class R>
R fromUnsigned(u32 value) {
  return value == 0 ? R{} : 2 * static_cast<R>(static_cast<i32>(value ^ 0x8000'0000) * 0.5 + 0x1p30);
}

/// A cast would leave it to the host's compiler whether a signalling NaN becomes quiet.
constexpr auto kWidenHalf = [](Half value) {
  constexpr u32 kQuiet = 1 << 22;
  const auto wide = static_cast<float>(value);
  return std::isnan(wide) ? std::bit_cast<float>(std::bit_cast<u32>(wide) | kQuiet) : wide;
};

u32 insertByte(u32 byte, u32 index, u32 into) { return (into & ~(0xffu << 8 * index)) | byte << 8 * index; }

// clang-format off
template <class R, class T> constexpr auto kCast = [](T a) { return static_cast<R>(a); };
template <class R, class T> constexpr auto kTruncate = [](T a) { return toInteger<R>(a); };
template <class R, class T> constexpr auto kNormalize = [](T a) { return normalize<R>(a); };
template <class R, class T> constexpr auto kSaturate = [](T a) { return saturate<R>(a); };
template <unsigned Index> constexpr auto kByteToFloat = [](u32 a) { return static_cast<float>(a >> 8 * Index & 0xff); };
/// It rounds, unlike other conversions to an integer. Source: Mesa's README-ISA.md.
constexpr auto kInsertByte = [](float a, u32 index, u32 into) { return insertByte(toInteger<u8>(std::nearbyint(a)), index % 4, into); };
template <class R> constexpr auto kShiftToBytes = [](i32 a, i32 b, u32 n) -> u16 { return toBits(saturate<R>(a >> n % 32)) | toBits(saturate<R>(b >> n % 32)) << 8; };
/// Converts two sources, and packs the results.
template <class T, auto Convert> constexpr auto kBoth = [](T a, T b) { return Pair{Convert(a), Convert(b)}; };
// clang-format on

constexpr u32 kNearest = quirk::RoundsToNearest;

constexpr Semantics kRows[] = {
    valu(v_cvt_f16_f32, kCast<Half, float>),
    valu(v_cvt_f32_f16, kWidenHalf),
    valu(v_cvt_f32_f64, kCast<float, double>),
    valu(v_cvt_f32_bf16, kCast<float, Bfloat>, quirk::KeepsOutputDenormals),
    valu(v_cvt_f64_f32, kCast<double, float>),
    valu(v_cvt_f16_i16, kCast<Half, i16>),
    valu(v_cvt_f16_u16, kCast<Half, u16>),
    valu(v_cvt_f32_i32, kCast<float, i32>),
    valu(v_cvt_f64_i32, kCast<double, i32>),
    valu(v_cvt_f32_u32, [](u32 a) { return fromUnsigned<float>(a); }),
    valu(v_cvt_f64_u32, [](u32 a) { return fromUnsigned<double>(a); }),
    valu(v_cvt_f32_ubyte0, kByteToFloat<0>),
    valu(v_cvt_f32_ubyte1, kByteToFloat<1>),
    valu(v_cvt_f32_ubyte2, kByteToFloat<2>),
    valu(v_cvt_f32_ubyte3, kByteToFloat<3>),
    valu(v_cvt_off_f32_i4, [](i32 a) { return static_cast<float>(extractField(a, 0, 4)) / 16; }),

    valu(v_cvt_i16_f16, kTruncate<i16, Half>),
    valu(v_cvt_u16_f16, kTruncate<u16, Half>),
    valu(v_cvt_i32_f32, kTruncate<i32, float>),
    valu(v_cvt_u32_f32, kTruncate<u32, float>),
    valu(v_cvt_i32_f64, kTruncate<i32, double>),
    valu(v_cvt_u32_f64, kTruncate<u32, double>),
    valu(v_cvt_floor_i32_f32, [](float a) { return toInteger<i32>(std::floor(a)); }),
    valu(
        v_cvt_nearest_i32_f32, [](float a) { return toInteger<i32>(std::floor(a + 0.5)); }, kNearest),
    valu(v_cvt_norm_i16_f16, kNormalize<i16, Half>, kNearest),
    valu(v_cvt_norm_u16_f16, kNormalize<u16, Half>, kNearest),
    valu(v_cvt_i32_i16, kCast<i32, i16>),
    valu(v_cvt_u32_u16, kCast<u32, u16>),

    valu(v_pack_b32_f16, kBoth<Half, kCast<Half, Half>>),
    valu(v_cvt_pk_rtz_f16_f32, kBoth<float, kCast<Half, float>>, quirk::RoundsToZero),
    valu(v_cvt_pk_f16_f32, kBoth<float, kCast<Half, float>>, kNearest),
    valu(v_cvt_pk_bf16_f32, kBoth<float, kCast<Bfloat, float>>),
    valu(v_cvt_pk_i16_f32, kBoth<float, kTruncate<i16, float>>),
    valu(v_cvt_pk_u16_f32, kBoth<float, kTruncate<u16, float>>),
    valu(v_cvt_pk_i16_i32, kBoth<i32, kSaturate<i16, i32>>),
    valu(v_cvt_pk_u16_u32, kBoth<u32, kSaturate<u16, u32>>),
    valu(v_cvt_pk_norm_i16_f16, kBoth<Half, kNormalize<i16, Half>>, kNearest),
    valu(v_cvt_pk_norm_u16_f16, kBoth<Half, kNormalize<u16, Half>>, kNearest),
    valu(v_cvt_pk_norm_i16_f32, kBoth<float, kNormalize<i16, float>>, kNearest),
    valu(v_cvt_pk_norm_u16_f32, kBoth<float, kNormalize<u16, float>>, kNearest),
    valu(v_cvt_pk_u8_f32, kInsertByte, kNearest),
    valu(v_cvt_pkaccum_u8_f32, kInsertByte, kNearest),
    valu(v_ashr_pk_i8_i32, kShiftToBytes<i8>),
    valu(v_ashr_pk_u8_i32, kShiftToBytes<u8>),
    valu(v_sat_pk_u8_i16, [](u32 a) -> u16 { return saturate<u8>(i16(a)) | saturate<u8>(i16(a >> 16)) << 8; }),
};

} // namespace

std::optional<Semantics> conversionSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
