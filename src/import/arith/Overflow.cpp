// Integer operations that report overflow, or saturate.
#include "import/arith/IntegerOps.h"

namespace swell::import {

using ir::IntPredicate;
using ir::Op;
using ir::Value;
using llvm::APInt;

Words IntegerOps::addChecked(const Words& a, const Words& b, Sign sign) const {
  Words result = add(a, b);
  result.push_back(sign == Sign::Unsigned
                       ? compare(IntPredicate::Ult, result, a)
                       : b_.op(Op::Xor, ir::Type::Bool,
                               {compare(IntPredicate::Slt, result, a), compare(IntPredicate::Slt, b, constant(0))}));
  return result;
}

Words IntegerOps::subtractChecked(const Words& a, const Words& b, Sign sign) const {
  Words result = subtract(a, b);
  result.push_back(sign == Sign::Unsigned
                       ? compare(IntPredicate::Ult, a, b)
                       : b_.op(Op::Xor, ir::Type::Bool,
                               {compare(IntPredicate::Sgt, result, a), compare(IntPredicate::Slt, b, constant(0))}));
  return result;
}

Words IntegerOps::multiplyChecked(const Words& a, const Words& b, Sign sign) const {
  const IntegerOps wide = withBits((2 * bits_ + 31) / 32 * 32);
  const Words product = wide.multiply(resize(a, sign, wide.bits_), resize(b, sign, wide.bits_));
  Words result(product.begin(), product.begin() + size_);
  result.push_back(wide.compare(IntPredicate::Ne, product, resize(result, sign, wide.bits_)));
  return result;
}

Words IntegerOps::clampTo(const Words& a, Sign sign, unsigned bits) const {
  if (bits >= bits_)
    return a;
  if (sign == Sign::Unsigned)
    return minimum(a, constant(APInt::getMaxValue(bits)), sign);
  return maximum(minimum(a, constant(APInt::getSignedMaxValue(bits)), sign),
                 constant(APInt::getSignedMinValue(bits).sext(bits_)), sign);
}

/// A signed sum or difference that overflows has the wrong sign, which tells the limit that it passed.
Words IntegerOps::saturated(Words checked, Sign sign, uint64_t unsignedLimit) const {
  const Value overflowed = checked.pop_back_val();
  const Words limit = sign == Sign::Signed ? bitXor(signMask(checked), constant(APInt::getSignedMinValue(bits_)))
                                           : Words(size_, dword(unsignedLimit));
  return select(overflowed, limit, checked);
}

Words IntegerOps::addSaturating(const Words& a, const Words& b, Sign sign) const {
  if (bits_ == 32)
    return {op(sign == Sign::Signed ? Op::SAddSat : Op::UAddSat, {a[0], b[0]})};
  if (bits_ < 32)
    return padded().clampTo(padded().add(extend(a, sign), extend(b, sign)), sign, bits_);
  return saturated(addChecked(a, b, sign), sign, ~0U);
}

Words IntegerOps::subtractSaturating(const Words& a, const Words& b, Sign sign) const {
  if (bits_ == 32 || (bits_ < 32 && sign == Sign::Unsigned))
    return {op(sign == Sign::Signed ? Op::SSubSat : Op::USubSat, {extend(a, sign)[0], extend(b, sign)[0]})};
  if (bits_ < 32)
    return padded().clampTo(padded().subtract(extend(a, sign), extend(b, sign)), sign, bits_);
  return saturated(subtractChecked(a, b, sign), sign, 0);
}

Words IntegerOps::shiftLeftSaturating(const Words& a, const Words& amount, Sign sign) const {
  const Words shifted = shiftLeft(a, amount);
  const Words limit =
      sign == Sign::Signed ? bitXor(signMask(a), constant(APInt::getSignedMaxValue(bits_))) : Words(size_, dword(~0U));
  return select(compare(IntPredicate::Eq, shiftRight(shifted, amount, sign), a), shifted, limit);
}

Words IntegerOps::multiplyFixed(const Words& a, const Words& b, unsigned scale, Sign sign, bool saturates) const {
  const IntegerOps wide = withBits(2 * bits_);
  const Words product = wide.multiply(resize(a, sign, wide.bits_), resize(b, sign, wide.bits_));
  const Words scaled = wide.shiftRight(product, wide.constant(scale), sign);
  return wide.resize(saturates ? wide.clampTo(scaled, sign, bits_) : scaled, sign, bits_);
}

Words IntegerOps::divideFixed(const Words& a, const Words& b, unsigned scale, Sign sign, bool saturates) const {
  const IntegerOps wide = withBits(2 * bits_);
  const Words dividend = wide.shiftLeft(resize(a, sign, wide.bits_), wide.constant(scale));
  const Words divisor = resize(b, sign, wide.bits_);
  Words quotient = wide.divide(dividend, divisor, sign);
  if (sign == Sign::Signed) {
    const ir::Value isExact = wide.compare(ir::IntPredicate::Eq, wide.multiply(quotient, divisor), dividend);
    quotient = wide.select(isExact, quotient, wide.add(quotient, wide.signMask(wide.bitXor(dividend, divisor))));
  }
  return wide.resize(saturates ? wide.clampTo(quotient, sign, bits_) : quotient, sign, bits_);
}

} // namespace swell::import
