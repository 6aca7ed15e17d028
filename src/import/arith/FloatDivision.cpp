// Division, remainder and square root of floats, each as cheap as its latitude allows.
//
// The hardware's float reciprocal and roots are good to 1 ulp and flush denormals; those of halves are good to 0.51
// ulp, and those of doubles to about 22 bits. Source: AMD's "RDNA 3 Instruction Set Architecture", chapter 16.
#include "import/arith/FloatOps.h"

#include <llvm/ADT/FloatingPointMode.h>

#include <cmath>

namespace swell::import {

using ir::FloatPredicate;
using ir::Op;
using ir::Type;
using ir::Value;

/// The reciprocal of a power of two is exact; with any other, the product is within 1.5 ulps.
std::optional<Float> FloatOps::divideByConstant(Float a, Float b) const {
  const std::optional<double> divisor = constantValue(b);
  if (!divisor || !std::isnormal(*divisor) || !isCanonical(b))
    return std::nullopt;
  const Float reciprocal = constant(1 / *divisor);
  if (!std::isnormal(*constantValue(reciprocal)) || !isCanonical(reciprocal))
    return std::nullopt;
  if (latitude_.fast.allowReciprocal() || latitude_.fast.approxFunc())
    return multiply(a, reciprocal);
  if (latitude_.ulps >= 1.5F || std::abs(*divisor) == std::exp2(std::ilogb(*divisor)))
    return strict().multiply(a, reciprocal);
  return std::nullopt;
}

/// A product whose first factor is often 1 or -1.
Float FloatOps::times(Float a, Float b) const {
  const std::optional<double> factor = constantValue(a);
  return factor == 1 ? b : factor == -1 ? negate(b) : multiply(a, b);
}

// Newton's steps.

Float FloatOps::refineReciprocal(Float reciprocal, Float b) const {
  return fma(fma(negate(b), reciprocal, constant(1)), reciprocal, reciprocal);
}

Float FloatOps::refineQuotient(Float quotient, Float reciprocal, Float a, Float b) const {
  return fma(fma(negate(b), quotient, a), reciprocal, quotient);
}

Float FloatOps::fixQuotient(Float quotient, Float a, Float b) const {
  const Op ofHalves = has(Op::v_div_fixup_f16) ? Op::v_div_fixup_f16 : Op::v_div_fixup_legacy_f16;
  return machine({ofHalves, Op::v_div_fixup_f32, Op::v_div_fixup_f64}, {quotient, b, a});
}

/// Correctly rounded, by the instructions made for it. Its residuals may be denormal.
Float FloatOps::divideScaled(Float a, Float b) const {
  const auto scaled = [&](Float which) -> const ir::Inst& {
    const auto tuple = [&](Float value) { return type_ == Type::F64 ? ir::Tuple(value) : ir::Tuple(value.lo); };
    return b_.machine(opcodes::kDivisionScale.of(type_), {tuple(which), tuple(b), tuple(a)});
  };
  const auto valueOf = [&](const ir::Inst& inst) {
    return type_ == Type::F64 ? inst.resultPair() : Float{inst.result()};
  };
  const Float divisor = valueOf(scaled(b));
  Float reciprocal = refineReciprocal(hardwareReciprocal(divisor), divisor);
  if (type_ == Type::F64)
    reciprocal = refineReciprocal(reciprocal, divisor);

  const ir::Inst& scaling = scaled(a);
  const Float dividend = valueOf(scaling);
  Float needsRescaling{scaling.result(scaling.numResults - 1)};
  if (type_ == Type::F64 && target().has(Feature::DivScaleConditionBug)) {
    // The quotient is off if just one of the two was scaled.
    const auto isUnscaled = [&](Float before, Float after) {
      return b_.compare(ir::IntPredicate::Eq, before.hi, after.hi);
    };
    needsRescaling.lo = b_.op(Op::Xor, Type::Bool, {isUnscaled(a, dividend), isUnscaled(b, divisor)});
  }
  Float quotient = multiply(dividend, reciprocal);
  if (type_ == Type::F32)
    quotient = refineQuotient(quotient, reciprocal, dividend, divisor);
  const Float residual = fma(negate(divisor), quotient, dividend);
  quotient = machine(opcodes::kDivisionFma, {residual, reciprocal, quotient, needsRescaling});
  return fixQuotient(quotient, a, b);
}

/// Correctly rounded where denormals are flushed. No step on mantissas comes near one, so the mode need not change.
Float FloatOps::divideMantissas(Float a, Float b) const {
  const Float dividend = mantissa(a), divisor = mantissa(b);
  const Float reciprocal = refineReciprocal(hardwareReciprocal(divisor), divisor);
  Float quotient = multiply(dividend, reciprocal);
  for (unsigned step = 0; step < 2; ++step)
    quotient = refineQuotient(quotient, reciprocal, dividend, divisor);
  return fixQuotient(scale(quotient, b_.sub(exponent(a), exponent(b))), a, b);
}

/// The reciprocal of a huge divisor would be flushed, so that is scaled down first.
Float FloatOps::divideFlushed(Float a, Float b) const {
  const FloatOps exact = strict();
  const Value isHuge = exact.compare(FloatPredicate::Ogt, absolute(b), constant(0x1p96));
  const Float factor = select(isHuge, constant(0x1p-32), constant(1));
  return exact.multiply(factor, exact.multiply(a, hardwareReciprocal(exact.multiply(b, factor))));
}

/// A quotient of halves that is no tie is further from one than a refined float is from the truth.
Float FloatOps::divideHalf(Float a, Float b) const {
  const std::optional<double> numerator = constantValue(a);
  if (latitude_.fast.approxFunc() || latitude_.fast.allowReciprocal() || numerator == 1 || numerator == -1)
    return times(a, hardwareReciprocal(b));
  const FloatOps wide = single();
  const Float dividend = toSingle(a), divisor = toSingle(b), reciprocal = wide.hardwareReciprocal(divisor);
  const Float quotient = wide.refineQuotient(wide.multiply(dividend, reciprocal), reciprocal, dividend, divisor);
  return fixQuotient(toHalf(quotient), a, b);
}

Float FloatOps::divideSingle(Float a, Float b) const {
  const std::optional<double> numerator = constantValue(a);
  const bool byReciprocal =
      latitude_.ulps >= 1 && (numerator == 1 || numerator == -1 || latitude_.fast.allowReciprocal());
  if (latitude_.fast.approxFunc() || (byReciprocal && !keepsDenormals())) {
    const ir::Inst* root = b_.function().match(b.lo, Op::v_sqrt_f32, b_.block());
    return times(a, root != nullptr && latitude_.fast.allowContract()
                        ? machine(opcodes::kReciprocalRoot, {{root->operand(0)}})
                        : hardwareReciprocal(b));
  }
  const FloatOps exact = strict();
  if (byReciprocal)
    return times(a, scale(hardwareReciprocal(mantissa(b)), b_.sub(dword(0), exponent(b))));
  if (latitude_.ulps < 2.5F)
    return keepsDenormals() ? exact.divideScaled(a, b) : exact.divideMantissas(a, b);
  if (!keepsDenormals())
    return divideFlushed(a, b);
  return scale(exact.multiply(mantissa(a), hardwareReciprocal(mantissa(b))), b_.sub(exponent(a), exponent(b)));
}

Float FloatOps::divideDouble(Float a, Float b) const {
  const FloatOps exact = strict();
  if (!latitude_.fast.approxFunc())
    return exact.divideScaled(a, b);
  const Float reciprocal = exact.refineReciprocal(exact.refineReciprocal(hardwareReciprocal(b), b), b);
  return exact.refineQuotient(exact.times(a, reciprocal), reciprocal, a, b);
}

Float FloatOps::divide(Float a, Float b) const {
  if (const std::optional<Float> product = divideByConstant(a, b))
    return *product;
  return type_ == Type::F16 ? divideHalf(a, b) : type_ == Type::F32 ? divideSingle(a, b) : divideDouble(a, b);
}

/// Long division of the mantissas, with digits short enough for the hardware's reciprocal to find. Every step is exact,
/// and a zero divisor or an infinite dividend makes a NaN on the way.
Float FloatOps::exactRemainder(Float a, Float b) const {
  constexpr unsigned kDigitBits = 16;
  const Float divisor = mantissa(absolute(b)), reciprocal = hardwareReciprocal(divisor);
  const Value divisorExponent = exponent(b);
  Words state = wordsOf(mantissa(absolute(a)));
  state.push_back(b_.op(Op::SMax, Type::I32, {b_.sub(exponent(a), divisorExponent), dword(0)}));
  state = emitLoop(b_, state, [&](Words& carried) {
    const Value bitsLeft = carried.pop_back_val(), bits = b_.op(Op::UMin, Type::I32, {bitsLeft, dword(kDigitBits)});
    const Float shifted = scale(pairOf(carried), bits);
    const Float rest = fma(negate(roundToEven(multiply(shifted, reciprocal))), divisor, shifted);
    carried = wordsOf(select(compare(FloatPredicate::Olt, rest, constant(0)), add(rest, divisor), rest));
    carried.push_back(b_.sub(bitsLeft, bits));
    return b_.compare(ir::IntPredicate::Ne, carried.back(), dword(0));
  });
  state.pop_back();
  const Value isSmaller = compare(FloatPredicate::Olt, absolute(a), absolute(b));
  return select(isSmaller, a, copySign(scale(pairOf(state), divisorExponent), a));
}

Float FloatOps::remainder(Float a, Float b) const {
  if (latitude_.fast.approxFunc()) {
    // An approximate quotient could fall just short of a whole number, and leave the whole divisor over.
    return fma(negate(truncate(strict().divide(a, b))), b, a);
  }
  return type_ == Type::F16 ? toHalf(single().exactRemainder(toSingle(a), toSingle(b))) : strict().exactRemainder(a, b);
}

/// The hardware's root or a neighbour of it, as the signs of two residuals tell. Scaling keeps those from underflowing.
Float FloatOps::rootOfSingle(Float a) const {
  const Value isSmall = compare(FloatPredicate::Olt, a, constant(0x1p-64));
  const Float square = scale(a, choose(isSmall, 64)), estimate = machine(opcodes::kRoot, {square});
  const Float below{b_.add(estimate.lo, dword(-1))}, above{b_.add(estimate.lo, dword(1))};
  const Value tooLarge = compare(FloatPredicate::Ole, fma(negate(below), estimate, square), constant(0));
  const Value tooSmall = compare(FloatPredicate::Ogt, fma(negate(above), estimate, square), constant(0));
  return scale(select(tooSmall, above, select(tooLarge, below, estimate)), choose(isSmall, -32));
}

/// Goldschmidt's iteration refines the root and half its reciprocal together; two of Newton's steps then round it.
Float FloatOps::rootOfDouble(Float a) const {
  const Value isSmall = compare(FloatPredicate::Olt, a, constant(0x1p-767));
  const Float square = scale(a, choose(isSmall, 256)), estimate = machine(opcodes::kReciprocalRoot, {square});
  Float root = multiply(square, estimate), halfReciprocal = multiply(estimate, constant(0.5));
  const Float error = fma(negate(halfReciprocal), root, constant(0.5));
  root = fma(root, error, root);
  halfReciprocal = fma(halfReciprocal, error, halfReciprocal);
  for (unsigned step = 0; step < 2; ++step)
    root = refineQuotient(root, halfReciprocal, square, root);
  const Value isOwnRoot = isClass(square, dword(llvm::fcZero | llvm::fcPosInf));
  return select(isOwnRoot, square, scale(root, choose(isSmall, -128)));
}

Float FloatOps::squareRoot(Float a) const {
  if (type_ == Type::F64)
    return strict().rootOfDouble(a);
  if (type_ == Type::F16 || latitude_.fast.approxFunc())
    return machine(opcodes::kRoot, {a});
  if (latitude_.ulps < 1)
    return strict().rootOfSingle(a);
  const Value isSmall = isDenormalInput(a);
  return scale(machine(opcodes::kRoot, {scale(a, choose(isSmall, 32))}), choose(isSmall, -16));
}

} // namespace swell::import
