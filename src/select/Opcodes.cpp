// The tables from generic arithmetic to instructions, alone and in pairs.
#include "select/Patterns.h"

#include "support/Error.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

using enum Op;
constexpr Op kNo = Op::Count;

enum class Shape : uint8_t {
  Plain,
  Reversed,  ///< the vector instructions take their two operands the other way round
  Saturated, ///< they need `clamp`
};

struct IntegerRow {
  Op op, scalar, scalar64, vector, vector64, packed;
  Shape shape = Shape::Plain;
};

// clang-format off
constexpr IntegerRow kIntegerRows[] = {
    {Add,           s_add_i32,       s_add_nc_u64, v_add_nc_u32,   kNo,           v_pk_add_u16},
    {Sub,           s_sub_i32,       s_sub_nc_u64, v_sub_nc_u32,   kNo,           v_pk_sub_u16},
    {Mul,           s_mul_i32,       s_mul_u64,  v_mul_lo_u32,   kNo,           v_pk_mul_lo_u16},
    {Shl,           s_lshl_b32,      s_lshl_b64, v_lshlrev_b32,  v_lshlrev_b64, v_pk_lshlrev_b16, Shape::Reversed},
    {LShr,          s_lshr_b32,      s_lshr_b64, v_lshrrev_b32,  v_lshrrev_b64, v_pk_lshrrev_b16, Shape::Reversed},
    {AShr,          s_ashr_i32,      s_ashr_i64, v_ashrrev_i32,  v_ashrrev_i64, v_pk_ashrrev_i16, Shape::Reversed},
    {SMin,          s_min_i32,       kNo,        v_min_i32,      kNo,           v_pk_min_i16},
    {SMax,          s_max_i32,       kNo,        v_max_i32,      kNo,           v_pk_max_i16},
    {UMin,          s_min_u32,       kNo,        v_min_u32,      kNo,           v_pk_min_u16},
    {UMax,          s_max_u32,       kNo,        v_max_u32,      kNo,           v_pk_max_u16},
    {UAddSat,       kNo,             kNo,        v_add_nc_u32,   kNo,           v_pk_add_u16,     Shape::Saturated},
    {SAddSat,       kNo,             kNo,        v_add_nc_i32,   kNo,           v_pk_add_i16,     Shape::Saturated},
    {USubSat,       kNo,             kNo,        v_sub_nc_u32,   kNo,           v_pk_sub_u16,     Shape::Saturated},
    {SSubSat,       kNo,             kNo,        v_sub_nc_i32,   kNo,           v_pk_sub_i16,     Shape::Saturated},
    {And,           s_and_b32,       kNo,        v_and_b32,      kNo,           kNo},
    {Or,            s_or_b32,        kNo,        v_or_b32,       kNo,           kNo},
    {Xor,           s_xor_b32,       kNo,        v_xor_b32,      kNo,           kNo},
    {ExtractU,      s_bfe_u32,       s_bfe_u64,  v_bfe_u32,      kNo,           kNo},
    {ExtractS,      s_bfe_i32,       s_bfe_i64,  v_bfe_i32,      kNo,           kNo},
    {MulHiU,        s_mul_hi_u32,    kNo,        v_mul_hi_u32,   kNo,           kNo},
    {MulHiS,        s_mul_hi_i32,    kNo,        v_mul_hi_i32,   kNo,           kNo},
    {Abs,           s_abs_i32,       kNo,        kNo,            kNo,           kNo},
    {FunnelShr,     kNo,             kNo,        v_alignbit_b32, kNo,           kNo},
    {Permute,       kNo,             kNo,        v_perm_b32,     kNo,           kNo},
    {CountOnes,     s_bcnt1_i32_b32, kNo,        v_bcnt_u32_b32, kNo,           kNo},
    {LeadingZeros,  s_clz_i32_u32,   kNo,        v_clz_i32_u32,  kNo,           kNo},
    {TrailingZeros, s_ctz_i32_b32,   kNo,        v_ctz_i32_b32,  kNo,           kNo},
    {ReverseBits,   s_brev_b32,      kNo,        v_bfrev_b32,    kNo,           kNo},
};

struct FloatRow {
  Op op, f16, f32, f64, packed;
};

constexpr FloatRow kFloatRows[] = {
    {FAdd, v_add_f16, v_add_f32, v_add_f64, v_pk_add_f16},
    {FMul, v_mul_f16, v_mul_f32, v_mul_f64, v_pk_mul_f16},
    {Fma,  v_fma_f16, v_fma_f32, v_fma_f64, v_pk_fma_f16},
    {FMin, v_min_f16, v_min_f32, v_min_f64, v_pk_min_f16},
    {FMax, v_max_f16, v_max_f32, v_max_f64, v_pk_max_f16},
};

/// fused(a, b, c) is outer(inner(a, b), c). The rows of one outer operation are together, the best first.
struct FusedRow {
  Op outer, inner;
  Type type;
  Op fused;
  Op median = kNo; ///< does the same if b and c are bounds that leave something between them
};

constexpr FusedRow kFusedRows[] = {
    {Add,  Shl,  Type::I32,   v_lshl_add_u32},
    {Add,  Add,  Type::I32,   v_add3_u32},
    {Add,  Xor,  Type::I32,   v_xad_u32},
    {Add,  Mul,  Type::V2I16, v_pk_mad_u16},
    {Shl,  Add,  Type::I32,   v_add_lshl_u32},
    {Or,   Shl,  Type::I32,   v_lshl_or_b32},
    {Or,   And,  Type::I32,   v_and_or_b32},
    {Or,   Or,   Type::I32,   v_or3_b32},
    {Xor,  Xor,  Type::I32,   v_xor3_b32},
    {SMin, SMin, Type::I32,   v_min3_i32},
    {SMin, SMax, Type::I32,   v_maxmin_i32, v_med3_i32},
    {SMax, SMax, Type::I32,   v_max3_i32},
    {SMax, SMin, Type::I32,   v_minmax_i32, v_med3_i32},
    {UMin, UMin, Type::I32,   v_min3_u32},
    {UMin, UMax, Type::I32,   v_maxmin_u32, v_med3_u32},
    {UMax, UMax, Type::I32,   v_max3_u32},
    {UMax, UMin, Type::I32,   v_minmax_u32, v_med3_u32},
    {FMin, FMin, Type::F32,   v_min3_f32},
    {FMin, FMax, Type::F32,   v_maxmin_f32, v_med3_f32},
    {FMin, FMin, Type::F16,   v_min3_f16},
    {FMin, FMax, Type::F16,   v_maxmin_f16},
    {FMax, FMax, Type::F32,   v_max3_f32},
    {FMax, FMin, Type::F32,   v_minmax_f32},
    {FMax, FMax, Type::F16,   v_max3_f16},
    {FMax, FMin, Type::F16,   v_minmax_f16},
};
// clang-format on

constexpr size_t indexOf(Op op) { return static_cast<size_t>(op) - static_cast<size_t>(Phi); }

/// For each generic operation, the run of rows whose `key` it is.
template <class Row, size_t Size>
constexpr auto indexRows(const Row (&rows)[Size], Op Row::* key) {
  std::array<std::span<const Row>, indexOf(Count)> index;
  for (const Row& row : rows) {
    std::span<const Row>& run = index[indexOf(row.*key)];
    run = {run.empty() ? &row : run.data(), run.size() + 1};
  }
  return index;
}

constexpr auto kIntegerIndex = indexRows(kIntegerRows, &IntegerRow::op);
constexpr auto kFloatIndex = indexRows(kFloatRows, &FloatRow::op);
constexpr auto kFusedIndex = indexRows(kFusedRows, &FusedRow::outer);

Form integerForm(const IntegerRow& row, const Inst& inst) {
  const bool scalar = inst.has(flag::Scalar), wide = inst.type == Type::I64;
  Form form;
  form.op = inst.type == Type::V2I16 ? row.packed
            : scalar                 ? (wide ? row.scalar64 : row.scalar)
                                     : (wide ? row.vector64 : row.vector);
  form.add(sourceOf(inst, 0));
  if (wide && (inst.op == Add || inst.op == Sub || inst.op == Mul))
    form.add(sourceOf(inst, 1));
  else
    for (unsigned slot = slotsOf(inst.type); slot < inst.numOperands; ++slot)
      form.add(inst.operand(slot));
  if (!scalar && row.shape == Shape::Reversed)
    std::swap(form.sources[0], form.sources[1]);
  if (form.op == v_bcnt_u32_b32)
    form.add(imm(0));
  form.mods.clamp = row.shape == Shape::Saturated;
  return form;
}

Form floatForm(const FloatRow& row, const Inst& inst) {
  Form form;
  form.op = inst.type == Type::F32   ? row.f32
            : inst.type == Type::F64 ? row.f64
            : inst.type == Type::F16 ? row.f16
                                     : row.packed;
  for (unsigned i = 0; i < inst.numOperands / slotsOf(inst.type); ++i)
    form.add(sourceOf(inst, i));
  return form;
}

/// Add and Or are each other where no bit can be set in both operands, and signs do not matter where none is negative.
Op synonymOf(const Function& fn, const Inst& inst) {
  if (inst.type != Type::I32)
    return kNo;
  const uint32_t left = fn.knownZero(inst.operand(0)), right = fn.knownZero(inst.operand(1));
  const bool disjoint = (left | right) == ~0U, natural = (left & right) >> 31 != 0;
  switch (inst.op) {
  case Add: return disjoint ? Or : kNo;
  case Or: return disjoint ? Add : kNo;
  case SMin: return natural ? UMin : kNo;
  case SMax: return natural ? UMax : kNo;
  case UMin: return natural ? SMin : kNo;
  case UMax: return natural ? SMax : kNo;
  default: return kNo;
  }
}

/// A shift by a constant is worth repeating in each of several sums, since that leaves nothing else to read it.
const Inst* absorbable(const Selection& s, Value value) {
  const Inst* def = s.nearby(value);
  if (def == nullptr || def->numOperands != 2 || s.uses.count(value) == 1)
    return def;
  return def->op == Shl && def->operand(1).isConstant() && s.uses.onlyFeedsSums(value) && !def->has(flag::Scalar)
             ? def
             : nullptr;
}

bool areOrdered(const FusedRow& row, Value inner, Value outer) {
  const auto [least, most] = row.outer == SMax || row.outer == UMax ? std::pair(outer.bits(), inner.bits())
                                                                    : std::pair(inner.bits(), outer.bits());
  if (row.type == Type::F32)
    return std::bit_cast<float>(least) < std::bit_cast<float>(most);
  return row.median == v_med3_i32 ? static_cast<int32_t>(least) <= static_cast<int32_t>(most) : least <= most;
}

Form fuse(const Selection& s, const Inst& inst, Op outer, const std::array<const Inst*, 2>& inners) {
  for (const FusedRow& row : kFusedIndex[indexOf(outer)]) {
    for (unsigned i = 0; i < 2 && row.type == inst.type; ++i) {
      const Inst* inner = inners[i];
      if (inner == nullptr || inner->numOperands != 2 || inner->type != row.type ||
          (inner->op != row.inner && synonymOf(s.fn, *inner) != row.inner))
        continue;
      Form form(row.fused, {inner->operand(0), inner->operand(1), inst.operand(1 - i)});
      // Of two bounds one may need a register, but its neighbours tend to have the same.
      const bool bounds = form.sources[1].isConstant() && form.sources[2].isConstant() && outer != Add && outer != Or;
      if (bounds && !s.has(form.op) && row.median != kNo && areOrdered(row, form.sources[1].lo, form.sources[2].lo))
        form.op = row.median;
      if (isEncodable(s.fn, form) || (bounds && s.has(form.op) && s.fn.target.constantBusLimit() > 1))
        return form;
    }
  }
  return {};
}

} // namespace

Form plainForm(const Inst& inst) {
  const std::span<const IntegerRow> integer = kIntegerIndex[indexOf(inst.op)];
  const std::span<const FloatRow> floating = kFloatIndex[indexOf(inst.op)];
  const Form form = !integer.empty()    ? integerForm(integer[0], inst)
                    : !floating.empty() ? floatForm(floating[0], inst)
                                        : Form{};
  if (!form)
    internalError("no instruction for " + std::string(nameOf(inst.op)));
  return form;
}

Form fusedForm(const Selection& s, const Inst& inst) {
  if (kFusedIndex[indexOf(inst.op)].empty() || inst.numOperands != 2)
    return {};
  const std::array inners{absorbable(s, inst.operand(0)), inst.op == Shl ? nullptr : absorbable(s, inst.operand(1))};
  if (inners[0] == nullptr && inners[1] == nullptr)
    return {};
  if (const Form form = fuse(s, inst, inst.op, inners))
    return form;
  const Op synonym = synonymOf(s.fn, inst);
  return synonym != kNo ? fuse(s, inst, synonym, inners) : Form{};
}

} // namespace swell::isel
