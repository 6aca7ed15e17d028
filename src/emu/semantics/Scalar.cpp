// Scalar arithmetic. A row's function takes SCC first if it reads or writes it, and then the instruction's sources.

#include "emu/Wave.h"
#include "emu/semantics/Values.h"

#include <functional>

namespace swell::emu {
namespace {

using enum Opcode;

void executeSalu(Wave& wave, const Instruction& instruction) {
  const u64 a = wave.read(instruction.sources[0]), b = wave.read(instruction.sources[1]);
  wave.write(instruction.def(0), instruction.semantics->scalar(wave.scc, a, b));
}

/// Combines the source with EXEC, into EXEC. The result is the old EXEC if `Saves`, and otherwise the new.
template <bool Saves>
void executeOnExec(Wave& wave, const Instruction& instruction) {
  const u64 old = wave.pair(reg::kExec);
  const u64 combined = instruction.semantics->scalar(wave.scc, wave.read(instruction.sources[0]), old);
  wave.write(mc::Operand::of(reg::kExec, isWide(instruction.semantics->result) ? 2 : 1), combined);
  wave.write(instruction.def(0), Saves ? old : combined);
}

template <class F, class R, class... Sources>
struct ScalarRow {
  static R call(bool& scc, Sources... sources) {
    if constexpr (std::is_invocable_v<F, bool&, Sources...>)
      return F{}(scc, sources...);
    else
      return F{}(sources...);
  }

  /// A function that returns a bool sets SCC to it.
  static u64 compute(bool& scc, u64 a, u64 b) {
    const auto result = [&]<size_t... Index>(std::index_sequence<Index...>) {
      return call(scc, static_cast<Sources>(Index == 0 ? a : b)...);
    }(std::index_sequence_for<Sources...>{});
    if constexpr (std::is_same_v<R, bool>)
      scc = result;
    return static_cast<u64>(result);
  }

  static u64 computeAndTest(bool& scc, u64 a, u64 b) {
    const u64 result = compute(scc, a, b);
    scc = result != 0;
    return result;
  }

  static constexpr Semantics row(Opcode opcode, ScalarFunction function, u32 quirks) {
    return {.opcode = opcode,
            .execute = executeSalu,
            .quirks = quirks,
            .result = kTypeOf<R>,
            .sources = {kTypeOf<Sources>...},
            .scalar = function};
  }
};

template <class F, class R, class... Sources>
ScalarRow<F, R, Sources...> deduce(R (F::*)(Sources...) const);
template <class F, class R, class... Sources>
ScalarRow<F, R, Sources...> deduce(R (F::*)(bool&, Sources...) const);

template <class F>
constexpr Semantics salu(Opcode opcode, F, u32 quirks = 0) {
  using Row = decltype(deduce(&F::operator()));
  return Row::row(opcode, Row::compute, quirks);
}

/// SCC says whether the result is not zero.
template <class F>
constexpr Semantics tested(Opcode opcode, F) {
  using Row = decltype(deduce(&F::operator()));
  return Row::row(opcode, Row::computeAndTest, 0);
}

template <bool Saves = true, class F>
constexpr Semantics onExec(Opcode opcode, F function) {
  Semantics semantics = tested(opcode, function);
  semantics.execute = executeOnExec<Saves>;
  return semantics;
}

/// SCC says whether the exact result does not fit.
template <class T>
T checked(bool& scc, i64 exact) {
  scc = static_cast<T>(exact) != exact;
  return static_cast<T>(exact);
}

/// Sets bit `i * Spacing` and the `Width` - 1 above it for each run i of `Run` bits that is not zero.
template <class R, unsigned Run, unsigned Spacing, unsigned Width, class T>
R spread(T bits) {
  R result = 0;
  for (unsigned i = 0; i < 8 * sizeof(T) / Run; ++i)
    if (extractField(bits, Run * i, Run) != 0)
      result |= R{(1 << Width) - 1} << Spacing * i;
  return result;
}

u32 absolute(u32 a) { return static_cast<i32>(a) < 0 ? -a : a; }

// clang-format off
template <class T> constexpr unsigned kWidth = 8 * sizeof(T);
template <class T> constexpr auto kMove = [](T a) { return a; };
template <class T> constexpr auto kSelect = [](bool& scc, T a, T b) { return scc ? a : b; };
template <class T> constexpr auto kNot = [](T a) { return ~a; };
template <class T> constexpr auto kAnd = [](T a, T b) { return a & b; };
template <class T> constexpr auto kOr = [](T a, T b) { return a | b; };
template <class T> constexpr auto kXor = [](T a, T b) { return a ^ b; };
template <class T> constexpr auto kNand = [](T a, T b) { return ~(a & b); };
template <class T> constexpr auto kNor = [](T a, T b) { return ~(a | b); };
template <class T> constexpr auto kXnor = [](T a, T b) { return ~(a ^ b); };
template <class T> constexpr auto kAndNot0 = [](T a, T b) { return ~a & b; };
template <class T> constexpr auto kAndNot1 = [](T a, T b) { return a & ~b; };
template <class T> constexpr auto kOrNot0 = [](T a, T b) { return ~a | b; };
template <class T> constexpr auto kOrNot1 = [](T a, T b) { return a | ~b; };
template <class T> constexpr auto kShiftLeft = [](T a, u32 n) { return a << n % kWidth<T>; };
template <class T> constexpr auto kShiftRight = [](T a, u32 n) { return a >> n % kWidth<T>; };
template <class T> constexpr auto kExtract = [](T a, u32 field) { return extractField(a, field % kWidth<T>, field >> 16 & 127); };
template <class T> constexpr auto kFieldMask = [](u32 width, u32 offset) { return ((T{1} << width % kWidth<T>) - 1) << offset % kWidth<T>; };
template <class T> constexpr auto kReverse = [](T a) { return reverseBits(a); };
template <class T> constexpr auto kClearBit = [](u32 n, T a) { return a & ~(T{1} << n % kWidth<T>); };
template <class T> constexpr auto kSetBit = [](u32 n, T a) { return a | T{1} << n % kWidth<T>; };
template <class T, T Value> constexpr auto kTestBit = [](T a, u32 n) { return (a >> n % kWidth<T> & 1) == Value; };
template <class T> constexpr auto kCountOnes = [](T a) { return std::popcount(a); };
template <class T> constexpr auto kCountZeros = [](T a) { return std::popcount(~a); };
template <class T> constexpr auto kLeadingZeros = [](T a) { return firstOneFromTop(a); };
template <class T> constexpr auto kTrailingZeros = [](T a) { return firstOneFromBottom(a); };
template <class T> constexpr auto kTrailingOnes = [](T a) { return firstOneFromBottom(~a); };
template <class T> constexpr auto kLeadingSigns = [](T a) { return firstUnlikeSign(a); };
template <class T> constexpr auto kQuadMask = [](T a) { return spread<T, 4, 1, 1>(a); };
template <class T> constexpr auto kWholeQuads = [](T a) { return spread<T, 4, 4, 4>(a); };
template <class T> constexpr auto kAdd = [](bool& scc, T a, T b) { return checked<T>(scc, i64{a} + b); };
template <class T> constexpr auto kSubtract = [](bool& scc, T a, T b) { return checked<T>(scc, i64{a} - b); };
template <int N> constexpr auto kShiftAdd = [](bool& scc, u32 a, u32 b) { return checked<u32>(scc, (i64{a} << N) + b); };
template <class T> constexpr auto kMin = [](bool& scc, T a, T b) { return (scc = a < b) ? a : b; };
template <class T> constexpr auto kMax = [](bool& scc, T a, T b) { return (scc = a > b) ? a : b; };
template <class T, class Relation> constexpr auto kCompare = [](T a, T b) { return Relation{}(a, b); };
template <int Low, int High> constexpr auto kPack = [](u32 a, u32 b) { return (a >> Low & 0xffff) | b >> High << 16; };
constexpr auto kMultiply = [](u32 a, u32 b) { return a * b; };
// clang-format on

using Eq = std::equal_to<>;
using Ne = std::not_equal_to<>;
using Lt = std::less<>;
using Le = std::less_equal<>;
using Gt = std::greater<>;
using Ge = std::greater_equal<>;

constexpr Semantics kRows[] = {
    salu(s_mov_b32, kMove<u32>),
    salu(s_mov_b64, kMove<u64>),
    salu(s_movk_i32, kMove<u32>, quirk::SignedImmediate),
    salu(s_movrels_b32, kMove<u32>, quirk::RelativeSource),
    salu(s_movrels_b64, kMove<u64>, quirk::RelativeSource),
    salu(s_movreld_b32, kMove<u32>, quirk::RelativeResult),
    salu(s_movreld_b64, kMove<u64>, quirk::RelativeResult),
    salu(s_movrelsd_2_b32, kMove<u32>, quirk::RelativeSource | quirk::RelativeResult | quirk::SplitIndex),
    salu(s_cselect_b32, kSelect<u32>),
    salu(s_cselect_b64, kSelect<u64>),
    salu(s_cmov_b32, kSelect<u32>),
    salu(s_cmov_b64, kSelect<u64>),
    salu(
        s_cmovk_i32, [](bool& scc, u32 old, u32 k) { return scc ? k : old; }, quirk::SignedImmediate),

    salu(s_add_u32, kAdd<u32>),
    salu(s_add_i32, kAdd<i32>),
    salu(s_addk_i32, kAdd<i32>, quirk::SignedImmediate),
    salu(s_sub_u32, kSubtract<u32>),
    salu(s_sub_i32, kSubtract<i32>),
    salu(s_addc_u32, [](bool& scc, u32 a, u32 b) { return checked<u32>(scc, i64{a} + b + scc); }),
    salu(s_subb_u32, [](bool& scc, u32 a, u32 b) { return checked<u32>(scc, i64{a} - b - scc); }),
    salu(s_lshl1_add_u32, kShiftAdd<1>),
    salu(s_lshl2_add_u32, kShiftAdd<2>),
    salu(s_lshl3_add_u32, kShiftAdd<3>),
    salu(s_lshl4_add_u32, kShiftAdd<4>),
    salu(s_add_nc_u64, [](u64 a, u64 b) { return a + b; }),
    salu(s_sub_nc_u64, [](u64 a, u64 b) { return a - b; }),
    salu(s_mul_u64, [](u64 a, u64 b) { return a * b; }),
    salu(s_mul_i32, kMultiply),
    salu(s_mulk_i32, kMultiply, quirk::SignedImmediate),
    salu(s_mul_hi_u32, [](u32 a, u32 b) -> u32 { return u64{a} * b >> 32; }),
    salu(s_mul_hi_i32, [](i32 a, i32 b) -> i32 { return i64{a} * b >> 32; }),
    salu(s_min_u32, kMin<u32>),
    salu(s_min_i32, kMin<i32>),
    salu(s_max_u32, kMax<u32>),
    salu(s_max_i32, kMax<i32>),
    tested(s_abs_i32, [](u32 a) { return absolute(a); }),
    tested(s_absdiff_i32, [](u32 a, u32 b) { return absolute(a - b); }),

    tested(s_not_b32, kNot<u32>),
    tested(s_not_b64, kNot<u64>),
    tested(s_and_b32, kAnd<u32>),
    tested(s_and_b64, kAnd<u64>),
    tested(s_or_b32, kOr<u32>),
    tested(s_or_b64, kOr<u64>),
    tested(s_xor_b32, kXor<u32>),
    tested(s_xor_b64, kXor<u64>),
    tested(s_nand_b32, kNand<u32>),
    tested(s_nand_b64, kNand<u64>),
    tested(s_nor_b32, kNor<u32>),
    tested(s_nor_b64, kNor<u64>),
    tested(s_xnor_b32, kXnor<u32>),
    tested(s_xnor_b64, kXnor<u64>),
    tested(s_and_not1_b32, kAndNot1<u32>),
    tested(s_and_not1_b64, kAndNot1<u64>),
    tested(s_or_not1_b32, kOrNot1<u32>),
    tested(s_or_not1_b64, kOrNot1<u64>),

    onExec(s_and_saveexec_b32, kAnd<u32>),
    onExec(s_and_saveexec_b64, kAnd<u64>),
    onExec(s_or_saveexec_b32, kOr<u32>),
    onExec(s_or_saveexec_b64, kOr<u64>),
    onExec(s_xor_saveexec_b32, kXor<u32>),
    onExec(s_xor_saveexec_b64, kXor<u64>),
    onExec(s_nand_saveexec_b32, kNand<u32>),
    onExec(s_nand_saveexec_b64, kNand<u64>),
    onExec(s_nor_saveexec_b32, kNor<u32>),
    onExec(s_nor_saveexec_b64, kNor<u64>),
    onExec(s_xnor_saveexec_b32, kXnor<u32>),
    onExec(s_xnor_saveexec_b64, kXnor<u64>),
    onExec(s_and_not1_saveexec_b32, kAndNot1<u32>),
    onExec(s_and_not1_saveexec_b64, kAndNot1<u64>),
    onExec(s_or_not1_saveexec_b32, kOrNot1<u32>),
    onExec(s_or_not1_saveexec_b64, kOrNot1<u64>),
    onExec(s_and_not0_saveexec_b32, kAndNot0<u32>),
    onExec(s_and_not0_saveexec_b64, kAndNot0<u64>),
    onExec(s_or_not0_saveexec_b32, kOrNot0<u32>),
    onExec(s_or_not0_saveexec_b64, kOrNot0<u64>),
    onExec<false>(s_and_not0_wrexec_b32, kAndNot0<u32>),
    onExec<false>(s_and_not0_wrexec_b64, kAndNot0<u64>),
    onExec<false>(s_and_not1_wrexec_b32, kAndNot1<u32>),
    onExec<false>(s_and_not1_wrexec_b64, kAndNot1<u64>),

    tested(s_lshl_b32, kShiftLeft<u32>),
    tested(s_lshl_b64, kShiftLeft<u64>),
    tested(s_lshr_b32, kShiftRight<u32>),
    tested(s_lshr_b64, kShiftRight<u64>),
    tested(s_ashr_i32, kShiftRight<i32>),
    tested(s_ashr_i64, kShiftRight<i64>),
    tested(s_bfe_u32, kExtract<u32>),
    tested(s_bfe_i32, kExtract<i32>),
    tested(s_bfe_u64, kExtract<u64>),
    tested(s_bfe_i64, kExtract<i64>),
    salu(s_bfm_b32, kFieldMask<u32>),
    salu(s_bfm_b64, kFieldMask<u64>),
    salu(s_sext_i32_i8, [](i32 a) { return extractField(a, 0, 8); }),
    salu(s_sext_i32_i16, [](i32 a) { return extractField(a, 0, 16); }),
    salu(s_pack_ll_b32_b16, kPack<0, 0>),
    salu(s_pack_lh_b32_b16, kPack<0, 16>),
    salu(s_pack_hl_b32_b16, kPack<16, 0>),
    salu(s_pack_hh_b32_b16, kPack<16, 16>),
    salu(s_brev_b32, kReverse<u32>),
    salu(s_brev_b64, kReverse<u64>),
    salu(s_bitset0_b32, kClearBit<u32>),
    salu(s_bitset0_b64, kClearBit<u64>),
    salu(s_bitset1_b32, kSetBit<u32>),
    salu(s_bitset1_b64, kSetBit<u64>),
    tested(s_bcnt0_i32_b32, kCountZeros<u32>),
    tested(s_bcnt0_i32_b64, kCountZeros<u64>),
    tested(s_bcnt1_i32_b32, kCountOnes<u32>),
    tested(s_bcnt1_i32_b64, kCountOnes<u64>),
    salu(s_clz_i32_u32, kLeadingZeros<u32>),
    salu(s_clz_i32_u64, kLeadingZeros<u64>),
    salu(s_ctz_i32_b32, kTrailingZeros<u32>),
    salu(s_ctz_i32_b64, kTrailingZeros<u64>),
    salu(s_ff0_i32_b32, kTrailingOnes<u32>),
    salu(s_ff0_i32_b64, kTrailingOnes<u64>),
    salu(s_cls_i32, kLeadingSigns<i32>),
    salu(s_cls_i32_i64, kLeadingSigns<i64>),
    tested(s_quadmask_b32, kQuadMask<u32>),
    tested(s_quadmask_b64, kQuadMask<u64>),
    tested(s_wqm_b32, kWholeQuads<u32>),
    tested(s_wqm_b64, kWholeQuads<u64>),
    salu(s_bitreplicate_b64_b32, [](u32 a) { return spread<u64, 1, 2, 2>(a); }),

    salu(s_cmp_eq_i32, kCompare<i32, Eq>),
    salu(s_cmp_lg_i32, kCompare<i32, Ne>),
    salu(s_cmp_lt_i32, kCompare<i32, Lt>),
    salu(s_cmp_le_i32, kCompare<i32, Le>),
    salu(s_cmp_gt_i32, kCompare<i32, Gt>),
    salu(s_cmp_ge_i32, kCompare<i32, Ge>),
    salu(s_cmp_eq_u32, kCompare<u32, Eq>),
    salu(s_cmp_lg_u32, kCompare<u32, Ne>),
    salu(s_cmp_lt_u32, kCompare<u32, Lt>),
    salu(s_cmp_le_u32, kCompare<u32, Le>),
    salu(s_cmp_gt_u32, kCompare<u32, Gt>),
    salu(s_cmp_ge_u32, kCompare<u32, Ge>),
    salu(s_cmpk_eq_i32, kCompare<i32, Eq>, quirk::SignedImmediate),
    salu(s_cmpk_lg_i32, kCompare<i32, Ne>, quirk::SignedImmediate),
    salu(s_cmpk_lt_i32, kCompare<i32, Lt>, quirk::SignedImmediate),
    salu(s_cmpk_le_i32, kCompare<i32, Le>, quirk::SignedImmediate),
    salu(s_cmpk_gt_i32, kCompare<i32, Gt>, quirk::SignedImmediate),
    salu(s_cmpk_ge_i32, kCompare<i32, Ge>, quirk::SignedImmediate),
    salu(s_cmpk_eq_u32, kCompare<u32, Eq>, quirk::UnsignedImmediate),
    salu(s_cmpk_lg_u32, kCompare<u32, Ne>, quirk::UnsignedImmediate),
    salu(s_cmpk_lt_u32, kCompare<u32, Lt>, quirk::UnsignedImmediate),
    salu(s_cmpk_le_u32, kCompare<u32, Le>, quirk::UnsignedImmediate),
    salu(s_cmpk_gt_u32, kCompare<u32, Gt>, quirk::UnsignedImmediate),
    salu(s_cmpk_ge_u32, kCompare<u32, Ge>, quirk::UnsignedImmediate),
    salu(s_cmp_eq_u64, kCompare<u64, Eq>),
    salu(s_cmp_lg_u64, kCompare<u64, Ne>),
    salu(s_bitcmp0_b32, kTestBit<u32, 0>),
    salu(s_bitcmp0_b64, kTestBit<u64, 0>),
    salu(s_bitcmp1_b32, kTestBit<u32, 1>),
    salu(s_bitcmp1_b64, kTestBit<u64, 1>),
};

} // namespace

std::optional<Semantics> scalarSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
