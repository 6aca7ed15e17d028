// Integer division, which the hardware lacks. Each method gives the quotient and the remainder, so the builder shares
// the work between a division and its remainder, and whichever is not asked for is dead code.
#include "import/arith/FloatOps.h"
#include "import/arith/IntegerOps.h"

#include <llvm/Support/DivisionByConstantInfo.h>

namespace swell::import {
namespace {

using ir::IntPredicate;
using ir::Op;
using ir::Type;
using ir::Value;
using llvm::APInt;

/// Up to here, a float's error cannot carry a dividend plus one half across a multiple of the divisor.
constexpr unsigned kMaxFloatDividendBits = 21;

struct Division {
  Words quotient, remainder;
};

/// Works on whole dwords, and on no more than the operands need.
class Divider {
public:
  Divider(IntegerOps ops, bool exact) : ops_(ops), b_(ops.builder()), single_(b_, Type::F32), exact_(exact) {}

  Division divide(const Words& a, const Words& b, Sign sign) const {
    const Division result = chooseMethod(a, b, sign);
    if (exact_)
      return result;
    return {bounded(result.quotient, a, sign), bounded(bounded(result.remainder, a, sign), b, sign)};
  }

private:
  /// Records that a value is no further from zero than `limit`, which no known bits of the steps to it would tell.
  Words bounded(const Words& value, const Words& limit, Sign sign) const {
    const unsigned bits = ops_.significantBits(limit, sign);
    if (ops_.bits() != 32 || bits >= 32 || !value[0].isTemp())
      return value;
    ir::ValueInfo& info = b_.function().info(value[0]);
    if (sign == Sign::Signed)
      info.signBits = std::max<unsigned>(info.signBits, 32 - bits);
    else
      info.knownZero |= ~0U << bits;
    return value;
  }

  Division chooseMethod(const Words& a, const Words& b, Sign sign) const {
    if (const std::optional<APInt> divisor = ops_.constantValue(b); divisor && !divisor->isZero())
      return sign == Sign::Signed ? withRemainder(signedByConstant(a, *divisor), a, b) : byConstant(a, *divisor);
    if (ops_.bits() == 32 && ops_.significantBits(a, sign) <= kMaxFloatDividendBits)
      return withRemainder(bounded({inFloats(a[0], b[0], sign)}, a, sign), a, b);
    if (sign == Sign::Unsigned)
      return ops_.bits() <= 64 ? byReciprocal(a, b) : bitByBit(a, b);
    const Division result = divide(ops_.absolute(a), ops_.absolute(b), Sign::Unsigned);
    return {ops_.negateIf(result.quotient, ops_.signMask(ops_.bitXor(a, b))),
            ops_.negateIf(result.remainder, ops_.signMask(a))};
  }

  Division withRemainder(const Words& quotient, const Words& a, const Words& b) const {
    return {quotient, ops_.subtract(a, ops_.multiply(quotient, b))};
  }
  Words shifted(const Words& a, unsigned count, Sign sign = Sign::Unsigned) const {
    return ops_.shiftRight(a, ops_.constant(count), sign);
  }

  /// An odd number has an inverse modulo a power of two.
  Words exactlyByConstant(const Words& a, const APInt& divisor, Sign sign) const {
    const unsigned zeros = divisor.countr_zero();
    const APInt odd = sign == Sign::Signed ? divisor.ashr(zeros) : divisor.lshr(zeros);
    return ops_.multiply(shifted(a, zeros, sign), ops_.constant(odd.multiplicativeInverse()));
  }

  /// A short dividend's product with a scaled reciprocal may fit in the low dword, which is much cheaper to compute.
  std::optional<Words> byShortProduct(const Words& a, uint64_t divisor, unsigned dividendBits) const {
    const uint64_t largest = (uint64_t{1} << dividendBits) - 1;
    for (unsigned shift = std::bit_width(divisor); shift < 32; ++shift) {
      const uint64_t scale = uint64_t{1} << shift, factor = scale / divisor + 1;
      if (factor * largest > ~0U)
        break;
      if ((factor * divisor - scale) * largest < scale)
        return shifted(ops_.multiply(a, ops_.constant(factor)), shift);
    }
    return std::nullopt;
  }

  /// Granlund and Montgomery, "Division by Invariant Integers using Multiplication", 1994.
  Words unsignedByConstant(const Words& a, const APInt& divisor) const {
    const unsigned dividendBits = ops_.significantBits(a, Sign::Unsigned);
    if (dividendBits < divisor.getActiveBits())
      return ops_.constant(0);
    if (exact_)
      return exactlyByConstant(a, divisor, Sign::Unsigned);
    if (ops_.bits() == 32)
      if (const std::optional<Words> quotient = byShortProduct(a, divisor.getZExtValue(), dividendBits))
        return *quotient;
    const auto magic = llvm::UnsignedDivisionByConstantInfo::get(divisor, ops_.bits() - dividendBits);
    Words quotient = ops_.multiplyHigh(shifted(a, magic.PreShift), ops_.constant(magic.Magic), Sign::Unsigned);
    if (magic.IsAdd)
      quotient = ops_.add(shifted(ops_.subtract(a, quotient), 1), quotient);
    return shifted(quotient, magic.PostShift);
  }

  Division byConstant(const Words& a, const APInt& divisor) const {
    if (divisor.isPowerOf2())
      return {shifted(a, divisor.logBase2()), ops_.bitAnd(a, ops_.constant(divisor - 1))};
    return withRemainder(unsignedByConstant(a, divisor), a, ops_.constant(divisor));
  }

  Words signedByConstant(const Words& a, const APInt& divisor) const {
    if (exact_)
      return exactlyByConstant(a, divisor, Sign::Signed);
    if (divisor.abs().isPowerOf2()) {
      const unsigned count = divisor.abs().logBase2();
      const Words bias =
          count == 0 ? ops_.constant(0) : shifted(count == 1 ? a : ops_.signMask(a), ops_.bits() - count);
      const Words quotient = shifted(ops_.add(a, bias), count, Sign::Signed);
      return divisor.isNegative() ? ops_.subtract(ops_.constant(0), quotient) : quotient;
    }
    const auto magic = llvm::SignedDivisionByConstantInfo::get(divisor);
    Words quotient = ops_.multiplyHigh(a, ops_.constant(magic.Magic), Sign::Signed);
    if (divisor.isNegative() != magic.Magic.isNegative())
      quotient = divisor.isNegative() ? ops_.subtract(quotient, a) : ops_.add(quotient, a);
    return ops_.add(shifted(quotient, magic.ShiftAmount, Sign::Signed), shifted(quotient, ops_.bits() - 1));
  }

  Float toFloat(Value value, Sign sign = Sign::Unsigned) const {
    return single_.machine(sign == Sign::Signed ? Op::v_cvt_f32_i32 : Op::v_cvt_f32_u32, {{value}});
  }
  Value toInteger(Float value, Sign sign = Sign::Unsigned) const {
    return single_.machine(sign == Sign::Signed ? Op::v_cvt_i32_f32 : Op::v_cvt_u32_f32, {value}).lo;
  }

  Value inFloats(Value a, Value b, Sign sign) const {
    const Float dividend = toFloat(a, sign), half = single_.constant(0.5);
    const Float centred = single_.add(dividend, sign == Sign::Signed ? single_.copySign(half, dividend) : half);
    return toInteger(single_.multiply(centred, single_.hardwareReciprocal(toFloat(b, sign))), sign);
  }

  /// A little less than 2^bits / b, good to about 22 bits.
  Words estimateReciprocal(const Words& b) const {
    if (ops_.bits() == 32)
      return {toInteger(single_.multiply(single_.hardwareReciprocal(toFloat(b[0])), single_.constant(0x1.fffffcp31)))};
    const Float divisor =
        b[1].isConstant(0) ? toFloat(b[0]) : single_.fma(toFloat(b[1]), single_.constant(0x1p32), toFloat(b[0]));
    const Float scaled = single_.multiply(single_.hardwareReciprocal(divisor), single_.constant(0x1.fffff8p63));
    const Float high = single_.truncate(single_.multiply(scaled, single_.constant(0x1p-32)));
    return {toInteger(single_.fma(high, single_.constant(-0x1p32), scaled)), toInteger(high)};
  }

  /// Uniform products of dwords go to the scalar unit, so this one brings all that follows the estimate back to it.
  Words multiplyByDwords(const Words& a, const Words& b) const {
    Words product{b_.mul(a[0], b[0])};
    if (a.size() == 2)
      product.push_back(
          b_.add(b_.add(b_.op(Op::MulHiU, Type::I32, {a[0], b[0]}), b_.mul(a[0], b[1])), b_.mul(a[1], b[0])));
    return product;
  }

  /// Rodeheffer, "Software Integer Division", 2008. After Newton's steps, the quotient is at most two too small.
  Division byReciprocal(const Words& a, const Words& b) const {
    const Words negated = ops_.subtract(ops_.constant(0), b);
    Words reciprocal = estimateReciprocal(b);
    for (unsigned step = 0; step < b.size(); ++step)
      reciprocal =
          ops_.add(reciprocal, ops_.multiplyHigh(reciprocal, multiplyByDwords(negated, reciprocal), Sign::Unsigned));
    Division result = withRemainder(ops_.multiplyHigh(a, reciprocal, Sign::Unsigned), a, b);
    for (unsigned step = 0; step < 2; ++step) {
      const Value tooSmall = ops_.compare(IntPredicate::Uge, result.remainder, b);
      result.quotient = ops_.add(result.quotient, ops_.select(tooSmall, ops_.constant(1), ops_.constant(0)));
      result.remainder = ops_.select(tooSmall, ops_.subtract(result.remainder, b), result.remainder);
    }
    return result;
  }

  /// The dividend moves up into the remainder, and the quotient follows it in from below.
  Division bitByBit(const Words& a, const Words& b) const {
    const unsigned size = a.size();
    const IntegerOps both = ops_.withBits(2 * ops_.bits());
    Words state = ops_.resize(a, Sign::Unsigned, both.bits());
    state.push_back(dword(ops_.bits()));
    state = emitLoop(b_, state, [&](Words& carried) {
      const Value rounds = b_.sub(carried.pop_back_val(), dword(1));
      carried = both.add(carried, carried);
      const Words partial(carried.begin() + size, carried.end());
      const Value fits = ops_.compare(IntPredicate::Uge, partial, b);
      carried[0] = b_.bitOr(carried[0], b_.select(fits, dword(1), dword(0)));
      carried.truncate(size);
      carried.append(ops_.select(fits, ops_.subtract(partial, b), partial));
      carried.push_back(rounds);
      return b_.compare(IntPredicate::Ne, rounds, dword(0));
    });
    return {Words(state.begin(), state.begin() + size), Words(state.begin() + size, state.end() - 1)};
  }

  IntegerOps ops_;
  ir::Builder& b_;
  FloatOps single_;
  bool exact_;
};

/// Divides at the narrowest width that known bits allow, and gives the part asked for at the full one.
Words divideNarrowed(const IntegerOps& ops, const Words& a, const Words& b, Sign sign, bool exact,
                     Words Division::* part) {
  const auto widest = [&](Sign as) { return std::max(ops.significantBits(a, as), ops.significantBits(b, as)); };
  if (sign == Sign::Signed && widest(Sign::Unsigned) < ops.bits())
    sign = Sign::Unsigned;
  // The least number divided by -1 needs one bit more than its operands.
  const unsigned needed = std::clamp(widest(sign) + (sign == Sign::Signed), 1U, ops.bits());
  const IntegerOps narrow = ops.withBits((needed + 31) / 32 * 32);
  const Division result =
      Divider(narrow, exact).divide(ops.resize(a, sign, narrow.bits()), ops.resize(b, sign, narrow.bits()), sign);
  return narrow.resize(result.*part, sign, ops.bits());
}

} // namespace

Words IntegerOps::divide(const Words& a, const Words& b, Sign sign) const {
  return divideNarrowed(*this, a, b, sign, promises_.exact, &Division::quotient);
}

Words IntegerOps::remainder(const Words& a, const Words& b, Sign sign) const {
  return divideNarrowed(*this, a, b, sign, false, &Division::remainder);
}

} // namespace swell::import
