// Sums, products, minima and maxima of dwords.
#include "ir/fold/Simplifier.h"

namespace swell::ir {

Addend<Value> Simplifier::splitAddend(Value value) const {
  if (const Inst* sum = matchWithConstant(value, Op::Add))
    if (const int64_t addend = signExtended(sum->operand(1).bits(), 32); isOffset(addend))
      return {sum->operand(0), addend, static_cast<uint8_t>(sum->flags & kNoWrap)};
  return {value};
}

Value Simplifier::keepAdd(Value a, Value b, uint8_t flags) {
  if (uint64_t{possible(a)} + possible(b) <= lowBits(32))
    flags |= flag::NoUnsignedWrap;
  if (fn_.signBits(a) > 1 && fn_.signBits(b) > 1)
    flags |= flag::NoSignedWrap;
  return keep(Op::Add, {a, b}, flags);
}

Value Simplifier::addConstant(Value a, uint32_t addend, uint8_t flags) {
  if (addend == 0)
    return a;
  if (const Inst* sum = matchWithConstant(a, Op::Add)) {
    const int64_t total = signExtended(sum->operand(1).bits(), 32) + signExtended(addend, 32);
    const uint8_t kept = total == signExtended(total, 32) ? kNoWrap : uint8_t{flag::NoUnsignedWrap};
    return b_.add(sum->operand(0), constant(total), flags & sum->flags & kept);
  }
  if (const Inst* difference = match(a, Op::Sub); difference != nullptr && difference->operand(0).isConstant())
    return b_.sub(constant(difference->operand(0).bits() + addend), difference->operand(1));
  return keepAdd(a, constant(addend), flags);
}

Value Simplifier::add(Value a, Value b, uint8_t flags) {
  if (b.isConstant())
    return addConstant(a, b.bits(), flags);
  const Addend<Value> left = splitAddend(a), right = splitAddend(b);
  if (left.constant != 0 || right.constant != 0) {
    // A partial sum is no larger than the whole, but may leave the signed range that the whole is in.
    const uint8_t kept = flags & left.flags & right.flags & flag::NoUnsignedWrap;
    return b_.add(b_.add(left.rest, right.rest, kept), constant(left.constant + right.constant), kept);
  }
  for (const auto& [term, other] : {std::pair{a, b}, {b, a}}) {
    const Inst* difference = match(term, Op::Sub);
    if (difference != nullptr && difference->operand(1) == other)
      return difference->operand(0);
    if (difference != nullptr && difference->operand(0).isConstant(0))
      return b_.sub(other, difference->operand(1));
  }
  return keepAdd(a, b, flags);
}

Value Simplifier::subtract(Value a, Value b, uint8_t flags) {
  if (a == b)
    return constant(0);
  if (b.isConstant())
    return b_.add(a, constant(-b.bits()), b.bits() == 1U << 31 ? 0 : flags & flag::NoSignedWrap);
  if (const Inst* negation = match(b, Op::Sub); negation != nullptr && negation->operand(0).isConstant(0))
    return b_.add(a, negation->operand(1));
  if (const Inst* sum = match(a, Op::Add); sum != nullptr && (sum->operand(0) == b || sum->operand(1) == b))
    return sum->operand(sum->operand(0) == b ? 1 : 0);

  // There is no three-operand subtraction, so addends move only where two of them meet.
  const Addend<Value> left = splitAddend(a), right = splitAddend(b);
  if (right.constant != 0 && (a.isConstant() || left.constant != 0))
    return b_.add(b_.sub(left.rest, right.rest), constant(left.constant - right.constant));
  if (fn_.signBits(a) > 1 && fn_.signBits(b) > 1)
    flags |= flag::NoSignedWrap;
  return keep(Op::Sub, {a, b}, flags);
}

Value Simplifier::multiply(Value a, Value b, uint8_t flags) {
  if (b.isConstant()) {
    const uint32_t factor = b.bits();
    if (factor == ~0U)
      return b_.sub(constant(0), a);
    if (std::has_single_bit(factor))
      return b_.shl(a, constant(std::countr_zero(factor)), factor >> 31 != 0 ? 0 : flags);
    if (const Inst* product = matchWithConstant(a, Op::Mul))
      return b_.mul(product->operand(0), constant(product->operand(1).bits() * factor));
    const Addend<Value> split = splitAddend(a);
    if (const int64_t addend = split.constant * signExtended(factor, 32); addend != 0 && isOffset(addend)) {
      const uint8_t kept = flags & split.flags & flag::NoUnsignedWrap;
      return b_.add(b_.mul(split.rest, b, kept), constant(addend), kept);
    }
  }
  if (uint64_t{possible(a)} * possible(b) <= lowBits(32))
    flags |= flag::NoUnsignedWrap;
  return keep(Op::Mul, {a, b}, flags);
}

Value Simplifier::multiplyHigh(Op op, Value a, Value b) {
  if (op == Op::MulHiS && known(a).isNonNegative() && known(b).isNonNegative())
    op = Op::MulHiU;
  if (op == Op::MulHiU && b.isConstant() && b.bits() > 1 && std::has_single_bit(b.bits()))
    return b_.lshr(a, constant(32 - std::countr_zero(b.bits())));
  return keep(op, {a, b});
}

Value Simplifier::extreme(Op op, Value a, Value b) {
  const bool isSigned = op == Op::SMin || op == Op::SMax, isMinimum = op == Op::SMin || op == Op::UMin;
  const IntPredicate atMost = isSigned ? IntPredicate::Sle : IntPredicate::Ule;
  if (decide(atMost, a, b) == true)
    return isMinimum ? a : b;
  if (decide(atMost, b, a) == true)
    return isMinimum ? b : a;
  // LLVM makes the upper bound of a clamp unsigned, but only two bounds of one kind are a median.
  if (op == Op::UMin && match(a, Op::SMax) != nullptr && known(a).isNonNegative() && known(b).isNonNegative())
    op = Op::SMin;
  return keep(op, {a, b});
}

} // namespace swell::ir
