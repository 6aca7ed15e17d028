// Comparisons, and what reads booleans.
//
// A boolean is a lane mask whose inactive bits are unspecified. SCC is never kept: each reader gets its own test.
#include "select/Patterns.h"

#include "ir/fold/Simplifier.h"

#include <bit>

namespace swell::isel {

using namespace ir;

namespace {

using enum Op;

// clang-format off
/// By the low three bits of an IntPredicate, less one; then by its sign.
using IntegerCompares = std::array<std::array<Op, 2>, 6>;
constexpr IntegerCompares kScalarCompares = {{
    {s_cmp_lt_u32, s_cmp_lt_i32}, {s_cmp_eq_u32, s_cmp_eq_u32}, {s_cmp_le_u32, s_cmp_le_i32},
    {s_cmp_gt_u32, s_cmp_gt_i32}, {s_cmp_lg_u32, s_cmp_lg_u32}, {s_cmp_ge_u32, s_cmp_ge_i32}}};
#define COMPARES(n) {{ \
    {v_cmp_lt_u##n, v_cmp_lt_i##n}, {v_cmp_eq_u##n, v_cmp_eq_u##n}, {v_cmp_le_u##n, v_cmp_le_i##n}, \
    {v_cmp_gt_u##n, v_cmp_gt_i##n}, {v_cmp_ne_u##n, v_cmp_ne_u##n}, {v_cmp_ge_u##n, v_cmp_ge_i##n}}}
constexpr IntegerCompares kCompares16 = COMPARES(16), kCompares32 = COMPARES(32), kCompares64 = COMPARES(64);
#undef COMPARES

/// By FloatPredicate, less one.
using FloatCompares = std::array<Op, 14>;
#define COMPARES(u, n) { \
    u##_cmp_lt_f##n, u##_cmp_eq_f##n, u##_cmp_le_f##n, u##_cmp_gt_f##n, u##_cmp_lg_f##n, u##_cmp_ge_f##n, \
    u##_cmp_o_f##n, u##_cmp_u_f##n, u##_cmp_nge_f##n, u##_cmp_nlg_f##n, u##_cmp_ngt_f##n, u##_cmp_nle_f##n, \
    u##_cmp_neq_f##n, u##_cmp_nlt_f##n}
constexpr FloatCompares kComparesF16 = COMPARES(v, 16), kComparesF32 = COMPARES(v, 32), kComparesF64 = COMPARES(v, 64);
constexpr FloatCompares kScalarComparesF16 = COMPARES(s, 16), kScalarComparesF32 = COMPARES(s, 32);
#undef COMPARES
// clang-format on

constexpr unsigned kSigned = 8;

Op lookUp(const IntegerCompares& table, unsigned predicate) {
  return table[predicate % kSigned - 1][predicate / kSigned];
}
IntPredicate predicateOf(const Inst& compare) { return static_cast<IntPredicate>(compare.mods.imm); }
bool isEquality(const Inst& compare) {
  return predicateOf(compare) == IntPredicate::Eq || predicateOf(compare) == IntPredicate::Ne;
}

/// Operands that are both extended from 16 bits compare as they did before, if that saves an extension.
Form narrowCompareForm(const Selection& s, const Inst& inst) {
  const Value a = inst.operand(0), b = inst.operand(1);
  const auto isWasted = [&](Value value) {
    const Half half = halfOf(s, value);
    return half.dword != value && s.isVgpr(half.dword) && s.uses.count(value) == 1;
  };
  const bool zeroExtended = (s.fn.knownZero(a) & s.fn.knownZero(b)) >> 16 == 0xffff;
  if (!s.has(v_cmp_eq_u16) || (!zeroExtended && std::min(s.fn.signBits(a), s.fn.signBits(b)) <= 16) ||
      (!isWasted(a) && !isWasted(b)))
    return {};
  return {lookUp(kCompares16, zeroExtended ? inst.mods.imm % kSigned : inst.mods.imm), {a, b}};
}

Form vectorCompareForm(const Selection& s, const Inst& inst) {
  Form form(Count, {sourceOf(inst, 0), sourceOf(inst, 1)});
  if (inst.op == FCmp)
    form.op = (inst.type == Type::F32   ? kComparesF32
               : inst.type == Type::F64 ? kComparesF64
                                        : kComparesF16)[inst.mods.imm - 1];
  else if (inst.type == Type::I64)
    form.op = lookUp(kCompares64, inst.mods.imm);
  else if (const Form narrow = narrowCompareForm(s, inst))
    form = narrow;
  else
    form.op = lookUp(kCompares32, inst.mods.imm);
  foldSourceModifiers(s, form);
  return form;
}

struct SccTest {
  Form form;
  bool inverted = false;
};

/// Tests of masked bits, with no register for the masked value.
SccTest bitTest(const Selection& s, const Inst& compare) {
  const Inst* def = s.visible(compare.operand(0));
  const Value against = compare.operand(1);
  if (def == nullptr || def->type != Type::I32 || !isEquality(compare) || !against.isConstant())
    return {};
  const bool differs = predicateOf(compare) == IntPredicate::Ne;
  const auto testBit = [&](Value value, unsigned index, uint32_t whenSet) -> SccTest {
    if (against.bits() != 0 && against.bits() != whenSet)
      return {};
    return {{differs == (against.bits() == 0) ? s_bitcmp1_b32 : s_bitcmp0_b32, {value, imm(index)}}};
  };
  if (def->op == And && def->operand(1).isConstant() && std::has_single_bit(def->operand(1).bits()))
    return testBit(def->operand(0), std::countr_zero(def->operand(1).bits()), def->operand(1).bits());
  if (const std::optional<Field> field = fieldOf(*def); field && field->width == 1)
    return testBit(field->source, field->offset, field->isSigned ? ~0U : 1);
  if ((def->op == And || def->op == Or) && against.bits() == 0 && s.sole(compare.operand(0)))
    return {scalarLogicForm(s, *def), !differs};
  return {};
}

const Inst* scalarCompareOf(const Selection& s, Value condition) {
  const Inst* def = s.visible(condition);
  if (def == nullptr || (def->op != ICmp && def->op != FCmp) || !def->has(flag::Scalar))
    return nullptr;
  return def->type != Type::I64 || isEquality(*def) ? def : nullptr;
}

SccTest scalarCompareTest(const Selection& s, const Inst& compare) {
  Op op = predicateOf(compare) == IntPredicate::Eq ? s_cmp_eq_u64 : s_cmp_lg_u64;
  if (compare.op == FCmp) {
    op = (compare.type == Type::F32 ? kScalarComparesF32 : kScalarComparesF16)[compare.mods.imm - 1];
  } else if (compare.type == Type::I32) {
    if (const SccTest test = bitTest(s, compare); test.form)
      return test;
    op = lookUp(kScalarCompares, compare.mods.imm);
  } else if (!s.has(op)) {
    return {{s_xor_b64, {sourceOf(compare, 0), sourceOf(compare, 1)}}, op == s_cmp_eq_u64};
  }
  return {{op, {sourceOf(compare, 0), sourceOf(compare, 1)}}};
}

/// Whether a uniform mask will have no bit set for an inactive lane.
bool isExact(const Selection& s, Value mask, unsigned depth = 2) {
  const Inst* def = s.fn.defOf(mask);
  if (def == nullptr || def->block != s.block || s.fn.isDivergent(mask))
    return false;
  if (def->op == ICmp || def->op == FCmp)
    return true;
  if (depth == 0 || (def->op != And && def->op != Or))
    return false;
  const bool first = isExact(s, def->operand(0), depth - 1), second = isExact(s, def->operand(1), depth - 1);
  return def->op == And ? first || second : first && second;
}

SccTest sccTest(const Selection& s, Value condition) {
  if (const Inst* compare = scalarCompareOf(s, condition))
    return scalarCompareTest(s, *compare);
  if (const Inst* def = s.sole(condition); def != nullptr && (def->op == And || def->op == Or) && isExact(s, condition))
    return {scalarLogicForm(s, *def)};
  return {{s.forMask(s_and_b32, s_and_b64), {condition, s.fn.exec()}}};
}

void finishSelect(Selection& s, Inst& inst, Op op, bool inverted, Value ifTrue, Value ifFalse) {
  s.finish(inst, inverted ? Form(op, {ifFalse, ifTrue}) : Form(op, {ifTrue, ifFalse}));
}

void swapSuccessors(Block& block) {
  std::swap(block.succs[0], block.succs[1]);
  block.deferredEdges = (block.deferredEdges & 1) << 1 | block.deferredEdges >> 1;
}

void replaceOperand(Selection& s, Inst& inst, Value with) {
  s.uses.retain(with);
  s.uses.release(std::exchange(inst.operands()[0], with));
}

} // namespace

bool emitSccTest(Selection& s, Value condition) {
  const Value inverse = s.complementOf(condition);
  const SccTest test = sccTest(s, inverse.present() ? inverse : condition);
  s.emit(test.form);
  return test.inverted != inverse.present();
}

/// Even of scalars, one vector comparison is shorter than a scalar one and a select.
void selectCompare(Selection& s, Inst& inst) {
  if (inst.op == ICmp && leaveToCarry(s, inst))
    return;
  Form form = vectorCompareForm(s, inst);
  if (scalarCompareOf(s, inst.result()) != nullptr && !isEncodable(s.fn, form)) {
    const bool inverted = emitSccTest(s, inst.result());
    return finishSelect(s, inst, s.forMask(s_cselect_b32, s_cselect_b64), inverted, s.fn.exec(), imm(0));
  }
  foldDpp(s, form);
  foldFields(s, form);
  s.finish(inst, form);
}

/// A scalar comparison joins a divergent mask by a select, and so stays off the vector unit at no cost.
void selectMaskLogic(Selection& s, Inst& inst) {
  for (unsigned i = 0; i < 2 && inst.op != Xor && s.fn.isDivergent(inst.result()); ++i) {
    const Value condition = inst.operand(i), other = inst.operand(1 - i);
    if (s.sole(condition) != nullptr && scalarCompareOf(s, condition) != nullptr && !s.complementOf(other).present()) {
      const bool inverted = emitSccTest(s, condition);
      return finishSelect(s, inst, s.forMask(s_cselect_b32, s_cselect_b64), inverted,
                          inst.op == And ? other : Value::boolean(true),
                          inst.op == And ? Value::boolean(false) : other);
    }
  }
  s.finish(inst, scalarLogicForm(s, inst));
}

void selectScalarSelect(Selection& s, Inst& inst) {
  const Value ifTrue = inst.operand(1), ifFalse = inst.operand(2);
  const bool inverted = emitSccTest(s, inst.operand(0));
  const Inst* step = s.sole(ifTrue, Add);
  if (step != nullptr && step->operand(0) == ifFalse && step->operand(1).isConstant(1) && !inverted)
    s.finish(inst, {s_addc_u32, {ifFalse, imm(0)}});
  else
    finishSelect(s, inst, inst.type == Type::Bool ? s.forMask(s_cselect_b32, s_cselect_b64) : s_cselect_b32, inverted,
                 ifTrue, ifFalse);
}

void selectBallot(Selection& s, Inst& inst) {
  const Value mask = inst.operand(0), exec = s.fn.exec();
  const Inst* def = s.sole(mask);
  if (def != nullptr && def->block == s.block && (def->op == ICmp || def->op == FCmp))
    s.finish(inst, vectorCompareForm(s, *def));
  else if (const Value inverse = s.complementOf(mask); inverse.present())
    s.finish(inst, {s.forMask(s_and_not1_b32, s_and_not1_b64), {exec, inverse}});
  else
    s.finish(inst, {s.forMask(s_and_b32, s_and_b64), {mask, exec}});
}

void selectBranch(Selection& s, Inst& inst) {
  Block& block = s.fn.blocks[s.block];
  const Value condition = inst.operand(0);
  if (block.deferredEdges == 0) {
    if (emitSccTest(s, condition))
      swapSuccessors(block);
    replaceOperand(s, inst, Value::physical(reg::kScc));
    inst.flags |= flag::Glued;
  } else if (const Value inverse = s.complementOf(condition); inverse.present()) {
    swapSuccessors(block);
    replaceOperand(s, inst, inverse);
  } else if (const Inst* def = s.sole(condition);
             def != nullptr && def->block != s.block && (def->op == ICmp || def->op == FCmp)) {
    replaceOperand(s, inst, s.compute(vectorCompareForm(s, *def), condition));
  }
  s.keep(inst);
}

} // namespace swell::isel
