// Exponentials, logarithms, powers and sines of halves and floats, from the hardware's base-two functions. For floats
// those are good to 1 ulp and flush denormals.
#include "import/arith/FloatOps.h"

#include <cmath>
#include <numbers>

namespace swell::import {

using ir::FloatPredicate;
using ir::Op;
using ir::Type;
using ir::Value;

struct FloatOps::Base {
  double log2;    ///< of the base
  float least;    ///< the power of a lower exponent rounds to zero
  float greatest; ///< and that of a higher one to infinity

  static const Base kE, kTen;
};

constexpr FloatOps::Base FloatOps::Base::kE{std::numbers::log2e, -0x1.9d1da0p6F, 0x1.62e430p6F};
constexpr FloatOps::Base FloatOps::Base::kTen{std::numbers::ln10 / std::numbers::ln2, -0x1.66d3e8p5F, 0x1.344136p5F};

namespace {

/// A factor as the sum of two floats, of which the first is rounded towards zero.
struct SplitFactor {
  double head, tail;

  explicit SplitFactor(double factor)
      : head(std::bit_cast<double>(std::bit_cast<uint64_t>(factor) >> 29 << 29)), tail(factor - head) {}
};

} // namespace

Float FloatOps::exp2(Float a) const {
  if (type_ != Type::F32 || !keepsDenormals())
    return machine(opcodes::kExp2, {a});
  const FloatOps exact = strict();
  const Value isTiny = exact.compare(FloatPredicate::Olt, a, constant(-126));
  const Float raised = exact.add(a, select(isTiny, constant(64), constant(0)));
  return scale(machine(opcodes::kExp2, {raised}), choose(isTiny, -64));
}

Float FloatOps::roughExponential(Float a, const Base& base) const {
  const FloatOps exact = strict();
  if (!keepsDenormals())
    return machine(opcodes::kExp2, {exact.multiply(a, constant(base.log2))});
  const Value isTiny = exact.compare(FloatPredicate::Olt, a, constant(-126 / base.log2));
  const Float raised = exact.fma(a, constant(base.log2), select(isTiny, constant(64), constant(0)));
  return scale(machine(opcodes::kExp2, {raised}), choose(isTiny, -64));
}

/// The exponent to base two, in twice the precision, splits into a whole number and a fraction for the hardware.
Float FloatOps::exponential(Float a, const Base& base) const {
  if (type_ == Type::F16)
    return toHalf(single().machine(opcodes::kExp2, {single().multiply(toSingle(a), single().constant(base.log2))}));
  if (latitude_.fast.approxFunc())
    return roughExponential(a, base);
  const FloatOps exact = strict();
  const SplitFactor factor(base.log2);
  const Float head = exact.multiply(a, constant(factor.head)), whole = roundToEven(head);
  const Float tail = exact.fma(a, constant(factor.tail), exact.fma(a, constant(factor.head), negate(head)));
  const Float ofFraction = machine(opcodes::kExp2, {exact.add(exact.subtract(head, whole), tail)});
  Float result = scale(ofFraction, machine(Op::v_cvt_i32_f32, {whole}).lo);
  result = select(exact.compare(FloatPredicate::Uge, a, constant(base.least)), result, constant(0));
  if (latitude_.fast.noInfs())
    return result;
  return select(exact.compare(FloatPredicate::Ule, a, constant(base.greatest)), result, constant(INFINITY));
}

Float FloatOps::exp(Float a) const { return exponential(a, Base::kE); }
Float FloatOps::exp10(Float a) const { return exponential(a, Base::kTen); }

Float FloatOps::log2(Float a) const {
  const Value isSmall = type_ == Type::F32 ? isDenormalInput(a) : Value::boolean(false);
  const Float result = machine(opcodes::kLog2, {scale(a, choose(isSmall, 32))});
  return isSmall.isConstant(0) ? result : strict().subtract(result, select(isSmall, constant(32), constant(0)));
}

Float FloatOps::logarithm(Float a, const Base& base) const {
  const Value isSmall = type_ == Type::F32 ? isDenormalInput(a) : Value::boolean(false);
  const Float binary = machine(opcodes::kLog2, {scale(a, choose(isSmall, 32))});
  const Float excess = select(isSmall, constant(32 / base.log2), constant(0));
  const FloatOps exact = strict();
  if (type_ == Type::F16 || latitude_.fast.approxFunc())
    return isSmall.isConstant(0) ? multiply(binary, constant(1 / base.log2))
                                 : exact.fma(binary, constant(1 / base.log2), negate(excess));

  // Both parts of the factor are positive, so an infinite logarithm stays one.
  const SplitFactor factor(1 / base.log2);
  const Float result = exact.fma(binary, constant(factor.head), exact.multiply(binary, constant(factor.tail)));
  return isSmall.isConstant(0) ? result : exact.subtract(result, excess);
}

Float FloatOps::log(Float a) const { return logarithm(a, Base::kE); }
Float FloatOps::log10(Float a) const { return logarithm(a, Base::kTen); }

/// The multiplication gives zero for zero times anything, so that any number to the power of zero is one.
Float FloatOps::power(Float a, Float b) const {
  if (type_ == Type::F16)
    return toHalf(single().power(toSingle(a), toSingle(b)));
  return exp2(machine(FloatOpcodes{.f32 = Op::v_mul_dx9_zero_f32}, {b, log2(a)}));
}

/// By repeated squaring.
Float FloatOps::integerPower(Float a, Value exponent) const {
  const Value count = b_.op(Op::Abs, Type::I32, {exponent});
  Float result = constant(1);
  if (count.isConstant()) {
    for (uint32_t bits = count.bits(); bits != 0; bits >>= 1, a = multiply(a, a))
      if ((bits & 1) != 0)
        result = times(result, a);
  } else {
    const unsigned size = ir::slotsOf(type_);
    const auto floatAt = [&](const Words& words, unsigned i) {
      return Float{words[i], size == 2 ? words[i + 1] : Value{}};
    };
    Words state = wordsOf(result);
    state.append(wordsOf(a));
    state.push_back(count);
    state = emitLoop(b_, state, [&](Words& carried) {
      const Float product = floatAt(carried, 0), square = floatAt(carried, size);
      const Value bits = carried.back(), isOdd = b_.compare(ir::IntPredicate::Ne, b_.zeroExtend(bits, 1), dword(0));
      carried = wordsOf(select(isOdd, multiply(product, square), product));
      carried.append(wordsOf(multiply(square, square)));
      carried.push_back(b_.lshr(bits, dword(1)));
      return b_.compare(ir::IntPredicate::Ne, carried.back(), dword(0));
    });
    result = floatAt(state, 0);
  }
  return select(b_.compare(ir::IntPredicate::Slt, exponent, dword(0)), divide(constant(1), result), result);
}

/// The hardware takes angles in whole turns.
Float FloatOps::inTurns(Float radians) const {
  const Float turns = strict().multiply(radians, constant(std::numbers::inv_pi / 2));
  return target().has(Feature::TrigNeedsFract) ? machine({Op::v_fract_f16, Op::v_fract_f32}, {turns}) : turns;
}

Float FloatOps::sine(Float a) const { return machine(opcodes::kSine, {inTurns(a)}); }
Float FloatOps::cosine(Float a) const { return machine(opcodes::kCosine, {inTurns(a)}); }

} // namespace swell::import
