// Vector moves, and integer and bitwise arithmetic.

#include "emu/Wave.h"
#include "emu/semantics/Valu.h"

namespace swell::emu {
namespace {

using enum Opcode;

// clang-format off
template <class T> constexpr auto kMove = [](T a) { return a; };
template <class T> constexpr auto kSelect = [](T a, T b, bool second) { return second ? b : a; };
template <class T> constexpr auto kNot = [](T a) -> T { return ~a; };
template <class T> constexpr auto kAnd = [](T a, T b) -> T { return a & b; };
template <class T> constexpr auto kOr = [](T a, T b) -> T { return a | b; };
template <class T> constexpr auto kXor = [](T a, T b) -> T { return a ^ b; };
template <class T> constexpr auto kAdd = [](Lane l, T a, T b) { return l.fit<T>(i64{a} + b); };
template <class T> constexpr auto kSubtract = [](Lane l, T a, T b) { return l.fit<T>(i64{a} - b); };
template <class T, class R = T> constexpr auto kMad = [](Lane l, T a, T b, R c) { return l.fit<R>(i64{a} * b + c); };
template <class T> constexpr auto kMin = [](T a, T b) { return std::min(a, b); };
template <class T> constexpr auto kMax = [](T a, T b) { return std::max(a, b); };
template <class T> constexpr auto kMin3 = [](T a, T b, T c) { return std::min(std::min(a, b), c); };
template <class T> constexpr auto kMax3 = [](T a, T b, T c) { return std::max(std::max(a, b), c); };
template <class T> constexpr auto kMinMax = [](T a, T b, T c) { return std::max(std::min(a, b), c); };
template <class T> constexpr auto kMaxMin = [](T a, T b, T c) { return std::min(std::max(a, b), c); };
template <class T> constexpr auto kMedian = [](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); };
template <class T> using Amount = std::conditional_t<sizeof(T) == 2, u16, u32>;
template <class T> constexpr auto kShiftLeft = [](Amount<T> n, T a) -> T { return a << n % (8 * sizeof(T)); };
template <class T> constexpr auto kShiftRight = [](Amount<T> n, T a) -> T { return a >> n % (8 * sizeof(T)); };
template <class T> constexpr auto kExtract = [](T a, u32 offset, u32 width) { return extractField(a, offset % 32, width % 32); };
constexpr auto kMultiply16 = [](Lane l, u16 a, u16 b) { return l.fit<u16>(i64{a} * b); };
// clang-format on

template <class T>
i64 product24(T a, T b) {
  return i64{extractField(a, 0, 24)} * extractField(b, 0, 24);
}

Flagged<u32> withCarry(Lane lane, i64 exact) { return {lane.fit<u32>(exact), exact >> 32 != 0}; }

Flagged<u64> unsignedWideMad(Lane lane, u32 a, u32 b, u64 c) {
  const u64 sum = u64{a} * b + c;
  return {lane.clamp && sum < c ? ~u64{0} : sum, sum < c};
}

/// The flag is bit 64 of the sum, which is its true sign.
Flagged<i64> signedWideMad(Lane lane, i32 a, i32 b, i64 c) {
  i64 sum;
  const bool overflows = __builtin_add_overflow(i64{a} * b, c, &sum);
  const bool isNegative = (sum < 0) != overflows;
  return {lane.clamp && overflows ? (isNegative ? INT64_MIN : INT64_MAX) : sum, isNegative};
}

u64 join(u32 high, u32 low) { return u64{high} << 32 | low; }

u32 permuteBytes(u64 bytes, u32 selectors) {
  u32 result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const u32 selector = selectors >> shift & 0xff;
    const u64 byte = selector < 8    ? bytes >> 8 * selector
                     : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                                     : -u64{selector > 12};
    result |= static_cast<u32>(byte & 0xff) << shift;
  }
  return result;
}

u32 averageBytes(u32 a, u32 b, u32 roundsUp) {
  u32 result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    result |= ((a >> shift & 0xff) + (b >> shift & 0xff) + (roundsUp >> shift & 1)) / 2 << shift;
  return result;
}

/// The sum of absolute differences of the fields. A masked sum skips the fields where the reference is 0.
template <unsigned Width, bool Masked = false>
i64 sad(u32 a, u32 reference) {
  i64 sum = 0;
  for (unsigned shift = 0; shift < 32; shift += Width) {
    const i64 field = extractField(reference, shift, Width);
    sum += Masked && field == 0 ? 0 : std::abs(extractField(a, shift, Width) - field);
  }
  return sum;
}

template <bool Masked>
constexpr auto kQuadSad = [](Lane lane, u64 a, u32 reference, u64 sums) {
  u64 result = 0;
  for (unsigned i = 0; i < 4; ++i)
    result |= u64{lane.fit<u16>(sad<8, Masked>(a >> 8 * i, reference) + (sums >> 16 * i & 0xffff))} << 16 * i;
  return result;
};

/// Its result is too wide for a lane function.
void maskedQuadSad32(Wave& wave, const Instruction& instruction) {
  const auto read = [&](unsigned index, unsigned dword, unsigned lane) {
    const Source& source = instruction.sources[index];
    return source.kind == Source::Kind::Vgpr ? wave.lanes(source.reg + dword)[lane]
                                             : static_cast<u32>(wave.read(source) >> 32 * (dword % 2));
  };
  const Lane settings{.clamp = instruction.mods().clamp != 0};
  forEachLane(wave.exec(), [&](unsigned lane) {
    const u64 bytes = join(read(0, 1, lane), read(0, 0, lane));
    const u32 reference = read(1, 0, lane);
    for (unsigned i = 0; i < 4; ++i)
      wave.lanes(instruction.def(0).code + i)[lane] =
          settings.fit<u32>(sad<8, true>(bytes >> 8 * i, reference) + read(2, i, lane));
  });
}

/// Bits 0 and 1 of `signs` say whether the fields of a and b are signed.
template <unsigned Width>
i64 dot(u32 a, u32 b, unsigned signs) {
  const auto field = [](u32 bits, unsigned shift, bool isSigned) {
    return isSigned ? extractField(static_cast<i32>(bits), shift, Width)
                    : static_cast<i32>(extractField(bits, shift, Width));
  };
  i32 sum = 0;
  for (unsigned shift = 0; shift < 32; shift += Width)
    sum += field(a, shift, signs & 1) * field(b, shift, signs & 2);
  return sum;
}

i64 dotOfHalves(Pair<i16> a, Pair<i16> b) { return i64{a.low} * b.low + i64{a.high} * b.high; }
i64 dotOfHalves(Pair<u16> a, Pair<u16> b) { return i64{a.low} * b.low + i64{a.high} * b.high; }

u32 byTruthTable(u8 table, u32 a, u32 b, u32 c) {
  u32 result = 0;
  for (unsigned row = 0; row < 8; ++row)
    result |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
  return result;
}

// clang-format off
template <class T, class R> constexpr auto kDot2 = [](Lane l, Pair<T> a, Pair<T> b, R c) { return l.fit<R>(dotOfHalves(a, b) + c); };
template <unsigned Width> constexpr auto kSignedDot = [](Lane l, u32 a, u32 b, i32 c) { return l.fit<i32>(dot<Width>(a, b, 3) + c); };
template <class T> constexpr auto kBitop = [](Lane l, T a, T b, T c) -> T { return byTruthTable(l.truthTable, a, b, c); };
template <class T> constexpr auto kValueShiftLeft = [](T a, u32 n) { return kShiftLeft<T>(n, a); };
template <class T> constexpr auto kValueShiftRight = [](T a, u32 n) { return kShiftRight<T>(n, a); };
// clang-format on

u32 countBelowLane(u64 mask, Lane lane) { return std::popcount(mask & ((u64{1} << lane.index) - 1)); }

void swapRegisters(Wave& wave, const Instruction& instruction) {
  const bool halves = instruction.opcode() == v_swap_b16;
  const u32 field = halves ? 0xffff : ~0u;
  const unsigned firstShift = halves ? 16 * (instruction.mods().opSel >> 3) : 0;
  const unsigned secondShift = halves ? 16 * (instruction.mods().opSel & 1) : 0;
  u32* first = wave.lanes(instruction.def(0).code);
  u32* second = wave.lanes(instruction.source(0).code);
  forEachLane(wave.exec(), [&](unsigned lane) {
    const u32 difference = (first[lane] >> firstShift ^ second[lane] >> secondShift) & field;
    first[lane] ^= difference << firstShift;
    second[lane] ^= difference << secondShift;
  });
}

constexpr u32 kBothRelative = quirk::RelativeSource | quirk::RelativeResult;

constexpr Semantics kRows[] = {
    valu(v_mov_b32, kMove<u32>),
    valu(v_mov_b16, kMove<u16>),
    valu(v_mov_b64, kMove<u64>),
    twoPasses(v_pk_mov_b32, kMove<u32>),
    valu(v_accvgpr_read_b32, kMove<u32>, quirk::OwnModifiers),
    valu(v_accvgpr_write_b32, kMove<u32>, quirk::OwnModifiers),
    valu(v_accvgpr_mov_b32, kMove<u32>),
    valu(v_movrels_b32, kMove<u32>, quirk::RelativeSource),
    valu(v_movreld_b32, kMove<u32>, quirk::RelativeResult),
    valu(v_movrelsd_b32, kMove<u32>, kBothRelative),
    valu(v_movrelsd_2_b32, kMove<u32>, kBothRelative | quirk::SplitIndex),
    {v_swap_b32, swapRegisters},
    {v_swap_b16, swapRegisters},
    {v_swaprel_b32, swapRegisters, kBothRelative | quirk::SplitIndex},
    valu(v_cndmask_b32, kSelect<u32>),
    valu(v_cndmask_b16, kSelect<u16>),

    valu(v_not_b32, kNot<u32>),
    valu(v_not_b16, kNot<u16>),
    valu(v_and_b32, kAnd<u32>),
    valu(v_and_b16, kAnd<u16>),
    valu(v_or_b32, kOr<u32>),
    valu(v_or_b16, kOr<u16>),
    valu(v_xor_b32, kXor<u32>),
    valu(v_xor_b16, kXor<u16>),
    valu(v_xnor_b32, [](u32 a, u32 b) { return ~(a ^ b); }),
    valu(v_or3_b32, [](u32 a, u32 b, u32 c) { return a | b | c; }),
    valu(v_xor3_b32, [](u32 a, u32 b, u32 c) { return a ^ b ^ c; }),
    valu(v_and_or_b32, [](u32 a, u32 b, u32 c) { return (a & b) | c; }),
    valu(v_bitop3_b16, kBitop<u16>),
    valu(v_bitop3_b32, kBitop<u32>),
    valu(v_prng_b32, [](u32 a) { return nextRandom(a); }),
    valu(v_bfi_b32, [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); }),

    valu(v_lshlrev_b16, kShiftLeft<u16>),
    valu(v_lshlrev_b32, kShiftLeft<u32>),
    valu(v_lshlrev_b64, kShiftLeft<u64>),
    valu(v_lshrrev_b16, kShiftRight<u16>),
    valu(v_lshrrev_b32, kShiftRight<u32>),
    valu(v_lshrrev_b64, kShiftRight<u64>),
    valu(v_ashrrev_i16, kShiftRight<i16>),
    valu(v_ashrrev_i32, kShiftRight<i32>),
    valu(v_ashrrev_i64, kShiftRight<i64>),
    valu(v_lshl_b32, kValueShiftLeft<u32>),
    valu(v_lshl_b64, kValueShiftLeft<u64>),
    valu(v_lshr_b32, kValueShiftRight<u32>),
    valu(v_lshr_b64, kValueShiftRight<u64>),
    valu(v_ashr_i32, kValueShiftRight<i32>),
    valu(v_ashr_i64, kValueShiftRight<i64>),
    valu(v_lshl_add_u64, [](u64 a, u32 n, u64 b) { return (a << (n % 8 > 4 ? 0 : n % 8)) + b; }),
    valu(v_lshl_or_b32, [](u32 a, u32 n, u32 b) { return a << n % 32 | b; }),
    valu(v_lshl_add_u32, [](u32 a, u32 n, u32 b) { return (a << n % 32) + b; }),
    valu(v_add_lshl_u32, [](u32 a, u32 b, u32 n) { return (a + b) << n % 32; }),
    valu(v_alignbit_b32, [](u32 high, u32 low, u16 n) -> u32 { return join(high, low) >> n % 32; }),
    valu(v_alignbyte_b32, [](u32 high, u32 low, u16 n) -> u32 { return join(high, low) >> 8 * (n % 4); }),
    valu(v_perm_b32, [](u32 high, u32 low, u32 selectors) { return permuteBytes(join(high, low), selectors); }),
    valu(v_bfe_u32, kExtract<u32>),
    valu(v_bfe_i32, kExtract<i32>),
    valu(v_bfm_b32, [](u32 width, u32 offset) { return ((1u << width % 32) - 1) << offset % 32; }),
    valu(v_bfrev_b32, [](u32 a) { return reverseBits(a); }),
    valu(v_clz_i32_u32, [](u32 a) { return firstOneFromTop(a); }),
    valu(v_ctz_i32_b32, [](u32 a) { return firstOneFromBottom(a); }),
    valu(v_cls_i32, [](i32 a) { return firstUnlikeSign(a); }),
    valu(v_bcnt_u32_b32, [](u32 a, u32 b) { return std::popcount(a) + b; }),
    valu(v_mbcnt_lo_u32_b32, [](Lane l, u32 mask, u32 b) { return countBelowLane(mask, l) + b; }),
    valu(v_mbcnt_hi_u32_b32, [](Lane l, u32 mask, u32 b) { return countBelowLane(u64{mask} << 32, l) + b; }),

    valu(v_add_nc_u16, kAdd<u16>),
    valu(v_add_nc_i16, kAdd<i16>),
    valu(v_add_nc_u32, kAdd<u32>),
    valu(v_add_nc_i32, kAdd<i32>),
    valu(v_sub_nc_u16, kSubtract<u16>),
    valu(v_sub_nc_i16, kSubtract<i16>),
    valu(v_sub_nc_u32, kSubtract<u32>),
    valu(v_sub_nc_i32, kSubtract<i32>),
    valu(v_subrev_nc_u16, [](Lane l, u16 a, u16 b) { return l.fit<u16>(i64{b} - a); }),
    valu(v_subrev_nc_u32, [](Lane l, u32 a, u32 b) { return l.fit<u32>(i64{b} - a); }),
    valu(v_add3_u32, [](u32 a, u32 b, u32 c) { return a + b + c; }),
    valu(v_xad_u32, [](u32 a, u32 b, u32 c) { return (a ^ b) + c; }),
    valu(v_add_co_u32, [](Lane l, u32 a, u32 b) { return withCarry(l, i64{a} + b); }),
    valu(v_sub_co_u32, [](Lane l, u32 a, u32 b) { return withCarry(l, i64{a} - b); }),
    valu(v_subrev_co_u32, [](Lane l, u32 a, u32 b) { return withCarry(l, i64{b} - a); }),
    valu(v_add_co_ci_u32, [](Lane l, u32 a, u32 b, bool carry) { return withCarry(l, i64{a} + b + carry); }),
    valu(v_sub_co_ci_u32, [](Lane l, u32 a, u32 b, bool borrow) { return withCarry(l, i64{a} - b - borrow); }),
    valu(v_subrev_co_ci_u32, [](Lane l, u32 a, u32 b, bool borrow) { return withCarry(l, i64{b} - a - borrow); }),

    valu(v_mul_lo_u16, kMultiply16),
    valu(v_mul_lo_u32, [](u32 a, u32 b) { return a * b; }),
    valu(v_mul_lo_i32, [](u32 a, u32 b) { return a * b; }),
    valu(v_mul_hi_u32, [](u32 a, u32 b) -> u32 { return u64{a} * b >> 32; }),
    valu(v_mul_hi_i32, [](i32 a, i32 b) -> i32 { return i64{a} * b >> 32; }),
    valu(v_mul_u32_u24, [](Lane l, u32 a, u32 b) { return l.fit<u32>(product24(a, b)); }),
    valu(v_mul_i32_i24, [](Lane l, i32 a, i32 b) { return l.fit<i32>(product24(a, b)); }),
    valu(v_mul_hi_u32_u24, [](u32 a, u32 b) -> u32 { return product24(a, b) >> 32; }),
    valu(v_mul_hi_i32_i24, [](i32 a, i32 b) -> i32 { return product24(a, b) >> 32; }),
    valu(v_mad_u32_u24, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(product24(a, b) + c); }),
    valu(v_mad_i32_i24, [](Lane l, i32 a, i32 b, i32 c) { return l.fit<i32>(product24(a, b) + c); }),
    valu(v_mad_u16, kMad<u16>),
    valu(v_mad_i16, kMad<i16>),
    valu(v_mad_legacy_u16, kMad<u16>, quirk::ClearsHighHalf),
    valu(v_mad_legacy_i16, kMad<i16>, quirk::ClearsHighHalf),
    valu(v_mad_u32_u16, kMad<u16, u32>),
    valu(v_mad_i32_i16, kMad<i16, i32>),
    valu(v_mad_u64_u32, [](Lane l, u32 a, u32 b, u64 c) { return unsignedWideMad(l, a, b, c); }),
    valu(v_mad_i64_i32, [](Lane l, i32 a, i32 b, i64 c) { return signedWideMad(l, a, b, c); }),

    valu(v_min_u16, kMin<u16>),
    valu(v_min_i16, kMin<i16>),
    valu(v_min_u32, kMin<u32>),
    valu(v_min_i32, kMin<i32>),
    valu(v_max_u16, kMax<u16>),
    valu(v_max_i16, kMax<i16>),
    valu(v_max_u32, kMax<u32>),
    valu(v_max_i32, kMax<i32>),
    valu(v_min3_u16, kMin3<u16>),
    valu(v_min3_i16, kMin3<i16>),
    valu(v_min3_u32, kMin3<u32>),
    valu(v_min3_i32, kMin3<i32>),
    valu(v_max3_u16, kMax3<u16>),
    valu(v_max3_i16, kMax3<i16>),
    valu(v_max3_u32, kMax3<u32>),
    valu(v_max3_i32, kMax3<i32>),
    valu(v_med3_u16, kMedian<u16>),
    valu(v_med3_i16, kMedian<i16>),
    valu(v_med3_u32, kMedian<u32>),
    valu(v_med3_i32, kMedian<i32>),
    valu(v_minmax_u32, kMinMax<u32>),
    valu(v_minmax_i32, kMinMax<i32>),
    valu(v_maxmin_u32, kMaxMin<u32>),
    valu(v_maxmin_i32, kMaxMin<i32>),

    packed(v_pk_add_u16, kAdd<u16>),
    packed(v_pk_add_i16, kAdd<i16>),
    packed(v_pk_sub_u16, kSubtract<u16>),
    packed(v_pk_sub_i16, kSubtract<i16>),
    packed(v_pk_mul_lo_u16, kMultiply16),
    packed(v_pk_mad_u16, kMad<u16>),
    packed(v_pk_mad_i16, kMad<i16>),
    packed(v_pk_min_u16, kMin<u16>),
    packed(v_pk_min_i16, kMin<i16>),
    packed(v_pk_max_u16, kMax<u16>),
    packed(v_pk_max_i16, kMax<i16>),
    packed(v_pk_lshlrev_b16, kShiftLeft<u16>),
    packed(v_pk_lshrrev_b16, kShiftRight<u16>),
    packed(v_pk_ashrrev_i16, kShiftRight<i16>),

    valu(v_lerp_u8, [](u32 a, u32 b, u32 c) { return averageBytes(a, b, c); }),
    valu(v_sad_u8, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(sad<8>(a, b) + c); }),
    valu(v_sad_hi_u8, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>((sad<8>(a, b) << 16) + c); }),
    valu(v_sad_u16, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(sad<16>(a, b) + c); }),
    valu(v_sad_u32, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(sad<32>(a, b) + c); }),
    valu(v_msad_u8, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(sad<8, true>(a, b) + c); }),
    valu(v_qsad_pk_u16_u8, kQuadSad<false>),
    valu(v_mqsad_pk_u16_u8, kQuadSad<true>),
    {.opcode = v_mqsad_u32_u8, .execute = maskedQuadSad32, .sources = {Type::B64, Type::B32}},

    valu(v_dot2_u32_u16, kDot2<u16, u32>),
    valu(v_dot2_i32_i16, kDot2<i16, i32>),
    valu(v_dot2acc_i32_i16, kDot2<i16, i32>),
    valu(v_dot4_i32_i8, kSignedDot<8>),
    valu(v_dot4acc_i32_i8, kSignedDot<8>),
    valu(v_dot8_i32_i4, kSignedDot<4>),
    valu(v_dot8acc_i32_i4, kSignedDot<4>),
    valu(v_dot4_u32_u8, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(dot<8>(a, b, 0) + c); }),
    valu(v_dot8_u32_u4, [](Lane l, u32 a, u32 b, u32 c) { return l.fit<u32>(dot<4>(a, b, 0) + c); }),
    valu(
        v_dot4_i32_iu8, [](Lane l, u32 a, u32 b, i32 c) { return l.fit<i32>(dot<8>(a, b, l.neg) + c); },
        quirk::OwnModifiers),
    valu(
        v_dot8_i32_iu4, [](Lane l, u32 a, u32 b, i32 c) { return l.fit<i32>(dot<4>(a, b, l.neg) + c); },
        quirk::OwnModifiers),
};

} // namespace

std::optional<Semantics> integerSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
