// 64-bit integers. Most are addresses, and base + index * size is one multiply-add on the vector unit.
#include "select/Patterns.h"

#include "ir/fold/Expression.h"

#include <bit>

namespace swell::isel {

using namespace ir;

namespace {

struct Product {
  Pair a, b;
  bool isSigned = false; ///< of the low halves, which are then all of the factors

  explicit operator bool() const { return a.lo.present(); }
};

bool isZeroExtended(const Selection& s, Pair pair) { return s.fn.knownZero(pair.hi) == ~0U; }
bool isExtended(const Selection& s, Pair pair) {
  return isZeroExtended(s, pair) || isSignExtended(s.fn, pair, s.block);
}

Product productOf(const Selection& s, Pair a, Pair b) {
  if (!(isZeroExtended(s, a) && isZeroExtended(s, b)) && isSignExtended(s.fn, a, s.block) &&
      isSignExtended(s.fn, b, s.block))
    return {{a.lo, imm(0)}, {b.lo, imm(0)}, true};
  return {a, b};
}

/// The extension of a 32-bit product that does not wrap.
Product narrowProductOf(const Selection& s, Pair pair) {
  const Inst* def = s.nearby(pair.lo);
  const bool isSigned = !isZeroExtended(s, pair);
  const auto narrow = [&](Value a, Value b) { return Product{{a, imm(0)}, {b, imm(0)}, isSigned}; };
  if (def != nullptr && def->type == Type::I32 && def->has(isSigned ? flag::NoSignedWrap : flag::NoUnsignedWrap) &&
      s.uses.count(pair.lo) <= 1U + isSigned) {
    if (def->op == Op::Mul)
      return narrow(def->operand(0), def->operand(1));
    if (def->op == Op::Shl && def->operand(1).isConstant() && def->operand(1).bits() < 31)
      return narrow(def->operand(0), imm(1U << def->operand(1).bits()));
  }
  const bool savesExtension =
      s.sole(pair.hi) || (s.isVgpr(pair.hi) && s.nearby(pair.hi) && s.uses.onlyFeedsSums(pair.hi));
  return isSigned && savesExtension ? narrow(pair.lo, imm(1)) : Product{};
}

/// An addend as a product, if absorbing it makes the sum cheaper.
Product absorbedProductOf(const Selection& s, Pair pair) {
  const Inst* def = s.nearby(pair.lo);
  if (def == nullptr || def->type != Type::I64 || def->numResults != 2 || def->resultPair() != pair)
    return pair.lo.isTemp() && isExtended(s, pair) ? narrowProductOf(s, pair) : Product{};
  const bool dies = s.uses.count(pair.lo) == 1 && s.uses.count(pair.hi) == 1;
  if (def->op == Op::Mul) {
    const Pair a = def->operandPair(0), b = def->operandPair(2);
    const Product product = productOf(s, a, b);
    return dies || (isZeroExtended(s, product.a) && isZeroExtended(s, product.b)) ? product : Product{};
  }
  if (def->op != Op::Shl || !def->operand(2).isConstant() || def->operand(2).bits() >= 31)
    return {};
  const Pair index = def->operandPair(0);
  const bool pays = isExtended(s, index) ? dies || !def->has(flag::Scalar) : dies && !def->has(flag::Scalar);
  return pays ? productOf(s, index, Pair::constant(1U << def->operand(2).bits())) : Product{};
}

Form multiplyAddForm(const Product& product, Pair addend) {
  return {product.isSigned ? Op::v_mad_i64_i32 : Op::v_mad_u64_u32, {product.a.lo, product.b.lo, addend}};
}

/// The product of the low halves, and then those that reach only the high half of the result.
void selectMultiplyAdd(Selection& s, Inst& inst, const Product& product, Pair addend) {
  const Pair result = inst.resultPair();
  llvm::SmallVector<Pair, 2> crossed;
  if (!isZeroExtended(s, product.a))
    crossed.push_back({product.a.hi, product.b.lo});
  if (!isZeroExtended(s, product.b))
    crossed.push_back({product.b.hi, product.a.lo});
  if (crossed.empty() || !s.isUsed(result.hi)) {
    s.finish(inst, multiplyAddForm(product, addend));
    return;
  }
  const Value high = s.newValue(Bank::Vgpr, result.hi);
  s.emit(multiplyAddForm(product, addend), {result.lo, high});
  const auto multiply = [&](Pair factors) { return s.compute({Op::v_mul_lo_u32, {factors.lo, factors.hi}}, high); };
  const Value factor = crossed[0].hi;
  if (crossed.size() == 2)
    s.emit({Op::v_add3_u32, {multiply(crossed[0]), multiply(crossed[1]), high}}, {result.hi});
  else if (factor.isConstant() && std::has_single_bit(factor.bits()))
    s.emit({Op::v_lshl_add_u32, {crossed[0].lo, imm(std::countr_zero(factor.bits())), high}}, {result.hi});
  else
    s.emit({Op::v_add_nc_u32, {multiply(crossed[0]), high}}, {result.hi});
  s.drop(inst);
}

/// Absent if nothing wants it.
Value carryOf(const Selection& s, const Inst& sum) {
  const auto found = s.carries.find(sum.result().id());
  return found != s.carries.end() ? found->second : Value{};
}

/// Whether it can be one operand without a copy to make it a pair.
bool isWhole(Pair pair) {
  return pair.isConstant() ? literalFor(pair.bits(), DataType::B64) || inlineConstantCode(pair.bits(), DataType::B64)
                           : pair.lo.isTemp() && pair.hi.isTemp();
}

/// A vector shift that v_lshl_add_u64 can do.
const Inst* smallShiftOf(const Selection& s, Pair pair) {
  constexpr unsigned kMost = 4;
  const Inst* def = s.fn.match(pair, Op::Shl, s.block);
  return def != nullptr && !def->has(flag::Scalar) && def->operand(2).isConstant() && def->operand(2).bits() <= kMost
             ? def
             : nullptr;
}

Form shiftAddForm(const Selection& s, Pair a, Pair b) {
  for (const auto& [term, rest] : {std::pair(b, a), std::pair(a, b)})
    if (const Inst* shift = smallShiftOf(s, term))
      return {Op::v_lshl_add_u64, {shift->operandPair(0), shift->operand(2), rest}};
  return {Op::v_lshl_add_u64, {a, imm(0), b}};
}

void selectSum(Selection& s, Inst& inst) {
  const Pair a = inst.operandPair(0), b = inst.operandPair(2), result = inst.resultPair();
  const bool adds = inst.op == Op::Add;
  if (inst.has(flag::Scalar)) {
    if (s.has(Op::s_add_nc_u64) && isWhole(a) && isWhole(b)) {
      s.finish(inst, plainForm(inst));
      return;
    }
    s.emit({adds ? Op::s_add_u32 : Op::s_sub_u32, {a.lo, b.lo}}, {result.lo});
    s.emit({adds ? Op::s_addc_u32 : Op::s_subb_u32, {a.hi, b.hi}}, {result.hi});
    return s.drop(inst);
  }
  const Value carryOut = carryOf(s, inst);
  for (const auto& [term, rest] : {std::pair(b, a), std::pair(a, b)}) {
    const Product product = adds && s.has(Op::v_mad_u64_u32) ? absorbedProductOf(s, term) : Product{};
    // With one slot on the constant bus, a scalar addend needs a copy either way.
    if (!product || (!isEncodable(s.fn, multiplyAddForm(product, rest)) && s.fn.target.constantBusLimit() > 1))
      continue;
    if (!isZeroExtended(s, product.a) && s.has(Op::v_lshl_add_u64) && smallShiftOf(s, term) != nullptr)
      break;
    if (!carryOut.present())
      return selectMultiplyAdd(s, inst, product, rest);
    if (!product.isSigned && isZeroExtended(s, product.a) && isZeroExtended(s, product.b)) {
      s.emit(multiplyAddForm(product, rest), {result.lo, result.hi, carryOut});
      return s.drop(inst);
    }
  }
  if (adds && !carryOut.present() && s.has(Op::v_lshl_add_u64)) {
    s.finish(inst, shiftAddForm(s, a, b));
    return;
  }
  const Value carry = s.newValue(Bank::Mask, result.lo);
  s.emit({adds ? Op::v_add_co_u32 : Op::v_sub_co_u32, {a.lo, b.lo}}, {result.lo, carry});
  s.emit({adds ? Op::v_add_co_ci_u32 : Op::v_sub_co_ci_u32, {a.hi, b.hi, carry}}, {result.hi, carryOut});
  s.drop(inst);
}

/// A shift by a constant goes by halves if only one is wanted, or if its operand would have to be made a pair first.
bool shiftByHalves(Selection& s, Inst& inst) {
  const Pair source = inst.operandPair(0), result = inst.resultPair();
  const unsigned count = inst.operand(2).bits();
  if (!inst.operand(2).isConstant() || count == 0 || count >= 32)
    return false;
  const bool scalar = inst.has(flag::Scalar), up = inst.op == Op::Shl;
  const auto shift = [&](Op op, Value value, unsigned amount) {
    const unsigned index = op == Op::Shl ? 0 : op == Op::LShr ? 1 : 2;
    constexpr Op kScalar[] = {Op::s_lshl_b32, Op::s_lshr_b32, Op::s_ashr_i32};
    constexpr Op kVector[] = {Op::v_lshlrev_b32, Op::v_lshrrev_b32, Op::v_ashrrev_i32};
    return scalar ? Form(kScalar[index], {value, imm(amount)}) : Form(kVector[index], {imm(amount), value});
  };
  // One half of the result comes from one half of the source, and the other from both.
  const Value simple = up ? result.lo : result.hi, mixed = up ? result.hi : result.lo;
  const bool extended = up && isExtended(s, source) && (scalar || s.uses.count(source.hi) <= 1);
  if (s.isUsed(mixed) && !extended && (scalar || s.isUsed(simple)))
    return false;
  if (s.isUsed(simple))
    s.emit(shift(inst.op, up ? source.lo : source.hi, count), {simple});
  if (s.isUsed(mixed))
    s.emit(extended ? shift(isZeroExtended(s, source) ? Op::LShr : Op::AShr, source.lo, 32 - count)
                    : Form(Op::v_alignbit_b32, {source.hi, source.lo, imm(up ? 32 - count : count)}),
           {mixed});
  s.drop(inst);
  return true;
}

/// With its high half unused, a sum or product is that of the low halves, for which there are more patterns.
void selectLowHalf(Selection& s, Inst& inst) {
  Inst& narrow = s.fn.create(inst.op, {inst.result()}, {inst.operand(0), inst.operand(2)});
  narrow.type = Type::I32;
  narrow.flags = inst.flags & flag::Scalar;
  s.uses.release(inst.operand(1));
  s.uses.release(inst.operand(3));
  if (narrow.has(flag::Scalar))
    selectScalar(s, narrow);
  else
    s.finish(narrow, integerForm(s, narrow));
}

} // namespace

/// a + b < a, or a - b > a.
bool leaveToCarry(Selection& s, Inst& compare) {
  const auto predicate = static_cast<IntPredicate>(compare.mods.imm);
  if (predicate != IntPredicate::Ult && predicate != IntPredicate::Ugt)
    return false;
  for (unsigned i = 0; i < 2; ++i) {
    const Source result = sourceOf(compare, i), other = sourceOf(compare, 1 - i);
    const bool adds = (predicate == IntPredicate::Ult) == (i == 0);
    const Inst* sum = s.visible(result.lo, adds ? Op::Add : Op::Sub);
    if (sum == nullptr || sum->block != s.block || sum->type != compare.type || sum->has(flag::Scalar) ||
        (result.isPair() && sum->resultPair() != Pair{result.lo, result.hi}) ||
        (sourceOf(*sum, 0) != other && !(adds && sourceOf(*sum, 1) == other)) ||
        !s.carries.try_emplace(result.lo.id(), compare.result()).second)
      continue;
    // The comparison's uses of the sum stay counted, so that nothing absorbs or narrows it.
    s.uses.release(other.lo);
    s.uses.release(other.hi);
    return true;
  }
  return false;
}

bool selectWithCarry(Selection& s, Inst& inst) {
  if ((inst.op != Op::Add && inst.op != Op::Sub) || !carryOf(s, inst).present())
    return false;
  s.emit({inst.op == Op::Add ? Op::v_add_co_u32 : Op::v_sub_co_u32, {inst.operand(0), inst.operand(1)}},
         {inst.result(), carryOf(s, inst)});
  s.drop(inst);
  return true;
}

void selectWide(Selection& s, Inst& inst) {
  switch (inst.op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
    if (!s.isUsed(inst.result(1)))
      return selectLowHalf(s, inst);
    if (inst.op != Op::Mul)
      return selectSum(s, inst);
    if (inst.has(flag::Scalar))
      return selectScalar(s, inst);
    return selectMultiplyAdd(s, inst, productOf(s, inst.operandPair(0), inst.operandPair(2)), Pair::constant(0));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (!shiftByHalves(s, inst))
      s.finish(inst, plainForm(inst));
    return;
  default: return selectScalar(s, inst);
  }
}

} // namespace swell::isel
