// Patterns for integers of one dword on the vector unit.
#include "select/Patterns.h"

#include "ir/fold/Simplifier.h"
#include "mc/Immediates.h"

#include <bit>

namespace swell::isel {

using namespace ir;

namespace {

/// Sees the operands of a commutative operation in one order.
using Pattern = Form (*)(const Selection& s, const Inst& inst, Value a, Value b);

Form eitherWay(const Selection& s, const Inst& inst, Pattern pattern) {
  for (unsigned i = 0; i < 2; ++i)
    if (inst.operand(i).isTemp())
      if (const Form form = pattern(s, inst, inst.operand(i), inst.operand(1 - i)); form && isEncodable(s.fn, form))
        return form;
  return {};
}

/// The operand of a commutative operation that is not `known`, if the other is.
Value otherOperand(const Inst& inst, Value known) {
  return inst.operand(0) == known ? inst.operand(1) : inst.operand(1) == known ? inst.operand(0) : Value{};
}

bool fitsUnsigned24(const Function& fn, Value value) { return std::countl_one(fn.knownZero(value)) >= 8; }
bool fitsSigned24(const Function& fn, Value value) { return fn.signBits(value) > 8; }

/// The 24-bit multipliers do their own extension.
Value low24(const Selection& s, Value value) {
  const Inst* def = s.visible(value);
  const std::optional<Field> field = def != nullptr && def->type == Type::I32 ? fieldOf(*def) : std::nullopt;
  return field && field->offset == 0 && field->width >= 24 ? field->source : value;
}

Form multiply24(const Selection& s, const Inst& product, Op ifUnsigned, Op ifSigned) {
  const Value a = product.operand(0), b = product.operand(1);
  if (ifUnsigned != Op::Count && fitsUnsigned24(s.fn, a) && fitsUnsigned24(s.fn, b))
    return {ifUnsigned, {low24(s, a), low24(s, b)}};
  if (ifSigned != Op::Count && fitsSigned24(s.fn, a) && fitsSigned24(s.fn, b))
    return {ifSigned, {low24(s, a), low24(s, b)}};
  return {};
}

Form multiplyForm(const Selection& s, const Inst& inst) {
  const Value a = inst.operand(0), b = inst.operand(1);
  if (const Form form = multiply24(s, inst, Op::v_mul_u32_u24, Op::v_mul_i32_i24))
    return form;
  if (b.isConstant() && std::has_single_bit(b.bits() - 1) && s.has(Op::v_lshl_add_u32))
    return {Op::v_lshl_add_u32, {a, imm(std::countr_zero(b.bits() - 1)), a}};
  return {};
}

Form multiplyAdd(const Selection& s, const Inst&, Value a, Value b) {
  const Inst* product = s.sole(a, Op::Mul);
  if (product == nullptr)
    return {};
  if (Form form = multiply24(s, *product, Op::v_mad_u32_u24, Op::v_mad_i32_i24)) {
    form.add(b);
    return form;
  }
  // The wide one is as fast as v_mul_lo_u32, but slower than whatever else the product could be.
  if (product->has(flag::Scalar) || multiplyForm(s, *product))
    return {};
  const Value high = b.isConstant() ? imm(static_cast<int32_t>(b.bits()) >> 31) : Value::undef();
  return {Op::v_mad_u64_u32, {product->operand(0), product->operand(1), Pair{b, high}}};
}

/// `base` plus or minus a boolean. A sum or difference in `base` comes free.
Form withCarry(const Selection& s, Value base, Value condition, bool subtracts) {
  const Op op = subtracts ? Op::v_sub_co_ci_u32 : Op::v_add_co_ci_u32;
  if (const Inst* inner = s.sole(base, subtracts ? Op::Sub : Op::Add))
    if (const Form form(op, {inner->operand(0), inner->operand(1), condition}); isEncodable(s.fn, form))
      return form;
  return {op, {base, imm(0), condition}};
}

bool isUnit(Value value) { return value.isConstant(1) || value.isConstant(~0U); }

Form addBoolean(const Selection& s, const Inst& inst, Value a, Value b) {
  const Inst* select = s.sole(a, Op::Select);
  if (select == nullptr || select->has(flag::Scalar) || !isUnit(select->operand(1)) ||
      !select->operand(2).isConstant(0))
    return {};
  return withCarry(s, b, select->operand(0), select->operand(1).isConstant(1) == (inst.op == Op::Sub));
}

/// Some instructions add a last operand to what they count.
Form accumulate(const Selection& s, const Inst&, Value a, Value b) {
  const Inst* def = s.sole(a);
  if (def != nullptr && def->op == Op::CountOnes)
    return {Op::v_bcnt_u32_b32, {def->operand(0), b}};
  if (def != nullptr && (def->op == Op::v_mbcnt_lo_u32_b32 || def->op == Op::v_mbcnt_hi_u32_b32) &&
      def->operand(1).isConstant(0))
    return {def->op, {def->operand(0), b}};
  return {};
}

/// (a & m) | (b & ~m)
Form mergeFields(const Selection& s, const Inst&, Value a, Value b) {
  const Inst *kept = s.visible(a, Op::And), *cleared = s.visible(b, Op::And);
  if (kept == nullptr || cleared == nullptr || (!s.sole(a) && !s.sole(b)))
    return {};
  for (unsigned i = 0; i < 2; ++i) {
    const Value inverse = cleared->operand(i);
    const Value mask = inverse.isConstant() ? imm(~inverse.bits()) : s.complementOf(inverse);
    if (const Value inserted = otherOperand(*kept, mask); inserted.present())
      return {Op::v_bfi_b32, {mask, inserted, cleared->operand(1 - i)}};
  }
  return {};
}

/// ((a ^ b) & m) ^ b
Form mergeByDifference(const Selection& s, const Inst&, Value a, Value b) {
  const Inst* masked = s.sole(a, Op::And);
  for (unsigned i = 0; i < 2 && masked != nullptr; ++i)
    if (const Inst* difference = s.visible(masked->operand(i), Op::Xor))
      if (const Value inserted = otherOperand(*difference, b); inserted.present())
        return {Op::v_bfi_b32, {masked->operand(1 - i), inserted, b}};
  return {};
}

/// (a << c) | (b >> (32 - c))
Form funnel(const Selection& s, const Inst&, Value a, Value b) {
  const Inst *up = s.visible(a, Op::Shl), *down = s.visible(b, Op::LShr);
  if (up == nullptr || down == nullptr || up->type != Type::I32 || down->type != Type::I32 || !s.sole(b) ||
      !up->operand(1).isConstant() || !down->operand(1).isConstant(32 - up->operand(1).bits() % 32))
    return {};
  return {Op::v_alignbit_b32, {up->operand(0), down->operand(0), down->operand(1)}};
}

/// ~a & b, ~a | b and ~a ^ b
Form withComplement(const Selection& s, const Inst& inst, Value a, Value b) {
  const Value plain = s.complementOf(a);
  if (!plain.present() || !s.isVgpr(a))
    return {};
  if (inst.op == Op::Xor)
    return {Op::v_xnor_b32, {plain, b}};
  return inst.op == Op::And ? Form(Op::v_bfi_b32, {plain, imm(0), b}) : Form(Op::v_bfi_b32, {plain, b, imm(~0U)});
}

Form complementForm(const Selection& s, Value value) {
  if (const Inst* inner = s.sole(value, Op::Xor); inner != nullptr && s.has(Op::v_xnor_b32))
    return {Op::v_xnor_b32, {inner->operand(0), inner->operand(1)}};
  return {Op::v_not_b32, {value}};
}

struct Order {
  Op op, opposite, median;
};
constexpr Order kOrders[] = {{Op::SMin, Op::SMax, Op::v_med3_i32},
                             {Op::SMax, Op::SMin, Op::v_med3_i32},
                             {Op::UMin, Op::UMax, Op::v_med3_u32},
                             {Op::UMax, Op::UMin, Op::v_med3_u32}};

/// max(min(x, y), min(max(x, y), z)), and its mirror image.
Form median(const Selection& s, const Inst& inst, Value a, Value b) {
  const Order& order = *std::ranges::find(kOrders, inst.op, &Order::op);
  const Inst *least = s.visible(a, order.opposite), *rest = s.visible(b, order.opposite);
  if (least == nullptr || rest == nullptr || least->type != Type::I32 || rest->type != Type::I32)
    return {};
  for (unsigned i = 0; i < 2; ++i) {
    const Inst* most = s.visible(rest->operand(i), order.op);
    if (most != nullptr && most->type == Type::I32 && otherOperand(*most, least->operand(0)) == least->operand(1))
      return {order.median, {least->operand(0), least->operand(1), rest->operand(1 - i)}};
  }
  return {};
}

Form selectForm(const Selection& s, const Inst& inst) {
  Value condition = inst.operand(0), ifTrue = inst.operand(1), ifFalse = inst.operand(2);
  if (const Value inverse = s.complementOf(condition); inverse.present()) {
    condition = inverse;
    std::swap(ifTrue, ifFalse);
  }
  if (const Inst* step = s.sole(ifTrue, Op::Add);
      step != nullptr && step->operand(0) == ifFalse && isUnit(step->operand(1)))
    return {step->operand(1).isConstant(1) ? Op::v_add_co_ci_u32 : Op::v_sub_co_ci_u32, {ifFalse, imm(0), condition}};
  return {Op::v_cndmask_b32, {ifFalse, ifTrue, condition}};
}

/// The truth table of a bitwise operation is that operation on those of its operands.
uint8_t truthTableOf(Op op, uint8_t a, uint8_t b) { return op == Op::And ? a & b : op == Op::Or ? a | b : a ^ b; }
bool isBitwise(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor; }

Form anyTwoBitwise(const Selection& s, const Inst& inst, Value a, Value b) {
  const Inst* inner = s.sole(a);
  if (inner == nullptr || !isBitwise(inner->op) || inner->has(flag::Scalar))
    return {};
  Form form(Op::v_bitop3_b32, {inner->operand(0), inner->operand(1), b});
  std::array<uint8_t, 3> columns = {0xf0, 0xcc, 0xaa};
  for (unsigned i = 0; i < columns.size(); ++i) {
    if (const Value plain = s.complementOf(form.sources[i].lo); plain.present()) {
      form.sources[i] = plain;
      columns[i] = ~columns[i];
    }
  }
  form.mods.imm = truthTableOf(inst.op, truthTableOf(inner->op, columns[0], columns[1]), columns[2]);
  return form;
}

/// A byte or a half that is moved and masked, as the index of a table is, takes one shift with SDWA.
Form shiftedField(const Selection& s, const Inst&, Value a, Value mask) {
  using namespace mc::sdwa;
  const Inst* shift = s.sole(a);
  if (!mask.isConstant() || mask.bits() == 0 || shift == nullptr || shift->type != Type::I32 ||
      (shift->op != Op::Shl && shift->op != Op::LShr) || !shift->operand(1).isConstant() ||
      !s.isVgpr(shift->operand(0)))
    return {};
  const int place = std::countr_zero(mask.bits()), width = std::popcount(mask.bits());
  const int amount = static_cast<int>(shift->operand(1).bits() % 32),
            offset = place + (shift->op == Op::Shl ? -amount : amount);
  Form form(Op::v_lshlrev_b32, {imm(place), shift->operand(0)});
  if ((width != 8 && width != 16) || mask.bits() >> place != lowBits(width) || offset < 0 || offset >= 32 ||
      offset % width != 0 || !takesSdwa(s, form))
    return {};
  form.mods.dpp = mc::Dpp::Sdwa;
  form.mods.imm = static_cast<int32_t>(kSource[1].with(kWhole, (width == 8 ? Byte0 : Word0) + offset / width));
  return form;
}

Form firstOf(const Selection& s, const Inst& inst, std::initializer_list<Pattern> patterns) {
  for (Pattern pattern : patterns)
    if (const Form form = eitherWay(s, inst, pattern))
      return form;
  return {};
}

Form specialForm(const Selection& s, const Inst& inst) {
  switch (inst.op) {
  case Op::Add: return firstOf(s, inst, {multiplyAdd, addBoolean, accumulate});
  case Op::Sub: return addBoolean(s, inst, inst.operand(1), inst.operand(0));
  case Op::Mul: return multiplyForm(s, inst);
  case Op::MulHiU: return multiply24(s, inst, Op::v_mul_hi_u32_u24, Op::Count);
  case Op::MulHiS: return multiply24(s, inst, Op::Count, Op::v_mul_hi_i32_i24);
  case Op::And: return firstOf(s, inst, {withComplement, shiftedField});
  case Op::Or: return firstOf(s, inst, {mergeFields, funnel, withComplement});
  case Op::Xor:
    if (inst.operand(1).isConstant(~0U))
      return complementForm(s, inst.operand(0));
    return firstOf(s, inst, {mergeByDifference, mergeFields, withComplement});
  case Op::SMin:
  case Op::SMax:
  case Op::UMin:
  case Op::UMax: return firstOf(s, inst, {median});
  case Op::Select: return selectForm(s, inst);
  default: return {};
  }
}

} // namespace

Form integerForm(const Selection& s, const Inst& inst) {
  Form form = inst.type == Type::I32 ? specialForm(s, inst) : Form{};
  if (!form)
    form = fusedForm(s, inst);
  if (!form && isBitwise(inst.op) && s.has(Op::v_bitop3_b32))
    form = eitherWay(s, inst, anyTwoBitwise);
  if (!form)
    form = plainForm(inst);
  foldSourceModifiers(s, form);
  return form;
}

void selectAbs(Selection& s, Inst& inst) {
  const Value value = inst.operand(0);
  const Value negated = s.compute({Op::v_sub_nc_u32, {imm(0), value}}, value);
  s.finish(inst, {Op::v_max_i32, {value, negated}});
}

} // namespace swell::isel
