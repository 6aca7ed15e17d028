#include "import/arith/IntegerOps.h"

#include "ir/fold/Expression.h"

namespace swell::import {

using ir::Builder;
using ir::IntPredicate;
using ir::Op;
using ir::Pair;
using ir::Type;
using ir::Value;

Words IntegerOps::constant(const llvm::APInt& value) const {
  const llvm::APInt whole = value.zextOrTrunc(32 * size_);
  Words words;
  for (unsigned i = 0; i < size_; ++i)
    words.push_back(dword(whole.extractBitsAsZExtValue(32, 32 * i)));
  return words;
}

Words IntegerOps::constant(uint64_t value) const {
  Words words{dword(value), dword(value >> 32)};
  words.resize(size_, dword(0));
  return words;
}

std::optional<llvm::APInt> IntegerOps::constantValue(const Words& a) const {
  if (!std::ranges::all_of(a, [](Value word) { return word.isConstant(); }))
    return std::nullopt;
  llvm::APInt value(32 * size_, 0);
  for (unsigned i = 0; i < size_; ++i)
    value.insertBits(a[i].bits(), 32 * i, 32);
  return value.trunc(bits_);
}

Words IntegerOps::resize(const Words& a, Sign sign, unsigned bits) const {
  const unsigned size = (bits + 31) / 32;
  Words result(a.begin(), a.begin() + std::min(size, size_));
  if (bits < bits_)
    return result;
  if (topBits() != 32)
    result.back() =
        sign == Sign::Signed ? b_.signExtend(result.back(), topBits()) : b_.zeroExtend(result.back(), topBits());
  if (size > size_)
    result.resize(size, sign == Sign::Signed ? b_.ashr(result.back(), dword(31)) : dword(0));
  return result;
}

unsigned IntegerOps::significantBits(const Words& a, Sign sign) const {
  const ir::Function& fn = b_.function();
  const Words words = extend(a, sign);
  unsigned top = size_ - 1;
  if (sign == Sign::Unsigned) {
    while (top > 0 && words[top].isConstant(0))
      --top;
    return 32 * top + std::bit_width(~fn.knownZero(words[top]));
  }
  const auto repeatsSign = [&](unsigned i) { return ir::isSignExtended(fn, {words[i - 1], words[i]}, b_.block()); };
  while (top > 0 && repeatsSign(top))
    --top;
  return 32 * top + 33 - fn.signBits(words[top]);
}

Words IntegerOps::signMask(const Words& a) const {
  return Words(size_, b_.ashr(extend(a, Sign::Signed).back(), dword(31)));
}

/// Only the vector unit's carries are values.
Words IntegerOps::carryChain(Op first, Op next, const Words& a, const Words& b) const {
  const ir::Inst* step = &b_.machine(first, {a[0], b[0]});
  Words result{step->result()};
  for (unsigned i = 1; i < size_; ++i) {
    step = &b_.machine(next, {a[i], b[i], step->result(1)});
    result.push_back(step->result());
  }
  return result;
}

Words IntegerOps::add(const Words& a, const Words& b) const {
  // A small negative constant is an inline one only with its sign extended.
  if (size_ == 1)
    return {b_.add(a[0], b[0].isConstant() ? b_.signExtend(b[0], bits_) : b[0], wrapFlags())};
  if (size_ == 2)
    return wordsOf(b_.add(pairOf(a), pairOf(b), wrapFlags()));
  return carryChain(Op::v_add_co_u32, Op::v_add_co_ci_u32, a, b);
}

Words IntegerOps::subtract(const Words& a, const Words& b) const {
  if (size_ == 1)
    return {b_.sub(a[0], b[0], wrapFlags())};
  if (size_ == 2)
    return wordsOf(b_.sub(pairOf(a), pairOf(b), wrapFlags()));
  return carryChain(Op::v_sub_co_u32, Op::v_sub_co_ci_u32, a, b);
}

/// The low `size` dwords of the unsigned product. Each step is one 64-bit multiply-add, which cannot overflow.
Words IntegerOps::longProduct(const Words& a, const Words& b, unsigned size) const {
  Words sum(size, dword(0));
  for (unsigned i = 0; i < size_; ++i) {
    Value carry = dword(0);
    for (unsigned j = 0; j < size_ && i + j < size; ++j) {
      if (i + j + 1 == size) {
        sum[i + j] = b_.add(b_.add(b_.mul(a[i], b[j]), sum[i + j]), carry);
        continue;
      }
      const Pair product = b_.mul(Builder::zeroExtend64(a[i]), Builder::zeroExtend64(b[j]));
      const Pair step = b_.add(b_.add(product, Builder::zeroExtend64(sum[i + j])), Builder::zeroExtend64(carry));
      sum[i + j] = step.lo;
      carry = step.hi;
    }
    if (i + size_ < size)
      sum[i + size_] = carry;
  }
  return sum;
}

Words IntegerOps::multiply(const Words& a, const Words& b) const {
  if (size_ > 2)
    return longProduct(a, b, size_);
  if (size_ == 2)
    return wordsOf(b_.mul(pairOf(a), pairOf(b), wrapFlags()));
  // Unspecified upper bits would call for the slow multiplication of whole dwords.
  const auto isShort = [&](Value value) { return b_.function().signBits(value) > 8; };
  if (bits_ <= 16 && !(isShort(a[0]) && isShort(b[0])))
    return {b_.mul(b_.zeroExtend(a[0], bits_), b_.zeroExtend(b[0], bits_))};
  return {b_.mul(a[0], b[0], wrapFlags())};
}

Words IntegerOps::multiplyHigh(const Words& a, const Words& b, Sign sign) const {
  if (size_ == 1)
    return {op(sign == Sign::Signed ? Op::MulHiS : Op::MulHiU, {a[0], b[0]})};
  const Words product = longProduct(a, b, 2 * size_);
  const Words high(product.begin() + size_, product.end());
  if (sign == Sign::Unsigned)
    return high;
  return plain().subtract(plain().subtract(high, bitAnd(signMask(a), b)), bitAnd(signMask(b), a));
}

Words IntegerOps::bitwise(Op operation, const Words& a, const Words& b) const {
  Words result;
  for (unsigned i = 0; i < size_; ++i)
    result.push_back(op(operation, {a[i], b[i]}));
  return result;
}

Words IntegerOps::bitOr(const Words& a, const Words& b) const {
  // Where only the promise tells that an Or is a sum, it must become one for its constant to reach an address.
  const ir::Function& fn = b_.function();
  const bool isSum = promises_.disjoint && bits_ >= 32 && (~fn.knownZero(a[0]) & ~fn.knownZero(b[0])) != 0 &&
                     (b[0].isConstant() || fn.match(a[0], Op::Add, b_.block()) || fn.match(b[0], Op::Add, b_.block()));
  if (!isSum)
    return bitwise(Op::Or, a, b);
  Words result{b_.add(a[0], b[0], ir::flag::NoUnsignedWrap | ir::flag::NoSignedWrap)};
  for (unsigned i = 1; i < size_; ++i)
    result.push_back(b_.bitOr(a[i], b[i]));
  return result;
}

/// Moves whole dwords up (1) or down (-1), by the part of a shift amount that counts dwords.
Words IntegerOps::shiftWords(Words a, Value amount, int direction, Value fill) const {
  for (unsigned distance = 1; distance < size_; distance *= 2) {
    Words moved;
    for (unsigned i = 0; i < size_; ++i) {
      const unsigned from = i - direction * distance;
      moved.push_back(from < size_ ? a[from] : fill);
    }
    a = select(b_.compare(IntPredicate::Ne, b_.bitAnd(amount, dword(32 * distance)), dword(0)), moved, a);
  }
  return a;
}

Words IntegerOps::shiftLeft(const Words& a, const Words& amount) const {
  if (size_ == 1)
    return {b_.shl(a[0], bits_ < 5 ? b_.zeroExtend(amount[0], bits_) : amount[0], wrapFlags())};
  if (size_ == 2)
    return wordsOf(b_.op64(Op::Shl, Type::I64, {a[0], a[1], amount[0]}, wrapFlags()));
  const Words moved = shiftWords(a, amount[0], 1, dword(0));
  const Value rest = b_.zeroExtend(amount[0], 5);
  Words result{b_.shl(moved[0], rest)};
  for (unsigned i = 1; i < size_; ++i)
    result.push_back(b_.shl(Pair{moved[i - 1], moved[i]}, rest).hi);
  return result;
}

Words IntegerOps::shiftRight(const Words& a, const Words& amount, Sign sign) const {
  const Op shift = sign == Sign::Signed ? Op::AShr : Op::LShr;
  const Words whole = extend(a, sign);
  if (size_ == 1)
    return {op(shift, {whole[0], bits_ < 5 ? b_.zeroExtend(amount[0], bits_) : amount[0]})};
  if (size_ == 2)
    return wordsOf(b_.op64(shift, Type::I64, {whole[0], whole[1], amount[0]}));
  Words result = shiftWords(whole, amount[0], -1, sign == Sign::Signed ? signMask(a)[0] : dword(0));
  for (unsigned i = 0; i + 1 < size_; ++i)
    result[i] = op(Op::FunnelShr, {result[i + 1], result[i], amount[0]});
  result.back() = op(shift, {result.back(), amount[0]});
  return result;
}

/// Extending the sign keeps the unsigned order too, so it serves where the operands have it already.
Sign IntegerOps::cheapestOrder(const Words& a, const Words& b, Sign sign) const {
  if (sign == Sign::Signed || topBits() == 32)
    return sign;
  int advantage = 0;
  for (Value top : {a.back(), b.back()})
    if (!top.isConstant())
      advantage += (b_.function().signBits(top) > 32 - topBits()) - (~b_.function().knownZero(top) >> topBits() == 0);
  return advantage > 0 ? Sign::Signed : Sign::Unsigned;
}

Value IntegerOps::compare(IntPredicate predicate, const Words& a, const Words& b) const {
  if (bits_ == 32)
    return b_.compare(predicate, a[0], b[0]);
  const Sign sign = cheapestOrder(a, b, ir::isSigned(predicate) ? Sign::Signed : Sign::Unsigned);
  if (size_ == 1)
    return b_.compare(predicate, extend(a, sign)[0], extend(b, sign)[0]);

  const unsigned size = (size_ + 1) / 2 * 2;
  const Words left = resize(a, sign, 32 * size), right = resize(b, sign, 32 * size);
  Value result;
  for (unsigned i = 0; i < size; i += 2) {
    const Pair x{left[i], left[i + 1]}, y{right[i], right[i + 1]};
    const Value here = b_.compare(i + 2 == size ? predicate : ir::toUnsigned(predicate), x, y);
    if (i == 0)
      result = here;
    else if (predicate == IntPredicate::Eq || predicate == IntPredicate::Ne)
      result = predicate == IntPredicate::Eq ? b_.logicAnd(here, result) : b_.logicOr(here, result);
    else
      result = b_.op(Op::Select, Type::Bool, {b_.compare(IntPredicate::Eq, x, y), result, here});
  }
  return result;
}

Words IntegerOps::select(Value condition, const Words& a, const Words& b) const {
  Words result;
  for (unsigned i = 0; i < size_; ++i)
    result.push_back(b_.select(condition, a[i], b[i]));
  return result;
}

Words IntegerOps::extreme(Op operation, IntPredicate keepsFirst, const Words& a, const Words& b, Sign sign) const {
  if (size_ > 1)
    return select(compare(keepsFirst, a, b), a, b);
  sign = cheapestOrder(a, b, sign);
  return {op(operation, {extend(a, sign)[0], extend(b, sign)[0]})};
}

Words IntegerOps::minimum(const Words& a, const Words& b, Sign sign) const {
  return sign == Sign::Signed ? extreme(Op::SMin, IntPredicate::Slt, a, b, sign)
                              : extreme(Op::UMin, IntPredicate::Ult, a, b, sign);
}

Words IntegerOps::maximum(const Words& a, const Words& b, Sign sign) const {
  return sign == Sign::Signed ? extreme(Op::SMax, IntPredicate::Sgt, a, b, sign)
                              : extreme(Op::UMax, IntPredicate::Ugt, a, b, sign);
}

Words IntegerOps::absolute(const Words& a) const {
  return size_ == 1 ? Words{op(Op::Abs, {extend(a, Sign::Signed)[0]})} : negateIf(a, signMask(a));
}

} // namespace swell::import
