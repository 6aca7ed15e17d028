// Arithmetic on floats of one type. The basic operations also take V2F16.
#pragma once

#include "import/arith/Elements.h"

#include <llvm/IR/FMF.h>

#include <optional>

namespace swell::import {

/// `hi` is absent unless it is a double.
using Float = ir::Pair;

/// How far from the correctly rounded result an operation may be.
struct FloatLatitude {
  llvm::FastMathFlags fast;
  float ulps = 0;         ///< from !fpmath
  bool inAnyMode = false; ///< a rounding to a whole number cannot count on additions that round to the nearest
};

/// One machine operation, for each type that has it.
struct FloatOpcodes {
  static constexpr ir::Op kMissing = ir::Op::Count;
  ir::Op f16 = kMissing, f32 = kMissing, f64 = kMissing;

  constexpr ir::Op of(ir::Type type) const { return type == ir::Type::F16 ? f16 : type == ir::Type::F32 ? f32 : f64; }
};

namespace opcodes {
using enum ir::Op;
constexpr FloatOpcodes kReciprocal{v_rcp_f16, v_rcp_f32, v_rcp_f64};
constexpr FloatOpcodes kReciprocalRoot{v_rsq_f16, v_rsq_f32, v_rsq_f64};
constexpr FloatOpcodes kRoot{v_sqrt_f16, v_sqrt_f32, v_sqrt_f64};
constexpr FloatOpcodes kExp2{v_exp_f16, v_exp_f32};
constexpr FloatOpcodes kLog2{v_log_f16, v_log_f32};
constexpr FloatOpcodes kSine{v_sin_f16, v_sin_f32};
constexpr FloatOpcodes kCosine{v_cos_f16, v_cos_f32};
constexpr FloatOpcodes kMantissa{v_frexp_mant_f16, v_frexp_mant_f32, v_frexp_mant_f64};
constexpr FloatOpcodes kExponent{v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, v_frexp_exp_i32_f64};
constexpr FloatOpcodes kClass{v_cmp_class_f16, v_cmp_class_f32, v_cmp_class_f64};
constexpr FloatOpcodes kDivisionScale{.f32 = v_div_scale_f32, .f64 = v_div_scale_f64};
constexpr FloatOpcodes kDivisionFma{.f32 = v_div_fmas_f32, .f64 = v_div_fmas_f64};
} // namespace opcodes

class FloatOps {
public:
  FloatOps(ir::Builder& builder, ir::Type type, FloatLatitude latitude = {});

  ir::Builder& builder() const { return b_; }
  ir::Type type() const { return type_; }
  /// For the steps of a lowering, which must round as written.
  FloatOps strict() const { return {b_, type_}; }

  // FloatOps.cpp
  /// Rounded to the type.
  Float constant(double value) const;
  std::optional<double> constantValue(Float a) const;
  Float machine(ir::Op op, std::initializer_list<Float> operands) const;
  Float machine(FloatOpcodes opcodes, std::initializer_list<Float> operands) const;

  Float negate(Float a) const { return generic(ir::Op::FNeg, a); }
  Float absolute(Float a) const { return generic(ir::Op::FAbs, a); }
  Float copySign(Float magnitude, Float sign) const;
  Float add(Float a, Float b) const { return generic(ir::Op::FAdd, a, b); }
  Float subtract(Float a, Float b) const { return add(a, negate(b)); }
  Float multiply(Float a, Float b) const;
  Float fma(Float a, Float b, Float c) const;
  /// Fused or not, whichever is faster.
  Float multiplyAdd(Float a, Float b, Float c) const;
  ir::Value compare(ir::FloatPredicate predicate, Float a, Float b) const;
  /// `classes` is a set of llvm::FPClassTest, whose bits are the hardware's too.
  ir::Value isClass(Float a, ir::Value classes) const { return machine(opcodes::kClass, {a, {classes}}).lo; }
  Float select(ir::Value condition, Float a, Float b) const;

  Float canonicalize(Float a) const;
  /// These ignore a NaN.
  Float minimumNumber(Float a, Float b) const { return generic(ir::Op::FMin, quiet(a), quiet(b)); }
  Float maximumNumber(Float a, Float b) const { return generic(ir::Op::FMax, quiet(a), quiet(b)); }
  /// These give a NaN for one.
  Float minimum(Float a, Float b) const;
  Float maximum(Float a, Float b) const;

  Float truncate(Float a) const;
  Float floor(Float a) const;
  Float ceiling(Float a) const;
  Float roundToEven(Float a) const;
  Float roundAwayFromZero(Float a) const;
  /// Times two to the power of a whole dword.
  Float scale(Float a, ir::Value exponent) const;
  /// As frexp.
  Float mantissa(Float a) const;
  ir::Value exponent(Float a) const;

  // FloatDivision.cpp
  Float hardwareReciprocal(Float a) const { return machine(opcodes::kReciprocal, {a}); }
  Float divide(Float a, Float b) const;
  /// Corrects a quotient of `a` and `b` for zeros, infinities, NaNs and overflow.
  Float fixQuotient(Float quotient, Float a, Float b) const;
  /// Within 2.5 ulps, for floats whose denormals are flushed.
  Float divideFlushed(Float a, Float b) const;
  Float remainder(Float a, Float b) const;
  Float squareRoot(Float a) const;

  // Transcendental.cpp
  Float exp2(Float a) const;
  Float exp(Float a) const;
  Float exp10(Float a) const;
  Float log2(Float a) const;
  Float log(Float a) const;
  Float log10(Float a) const;
  Float power(Float a, Float b) const;
  Float integerPower(Float a, ir::Value exponent) const;
  Float sine(Float a) const;
  Float cosine(Float a) const;

private:
  struct Base;

  FloatOps single() const { return {b_, ir::Type::F32}; }
  Float toSingle(Float half) const { return machine(ir::Op::v_cvt_f32_f16, {half}); }
  Float toHalf(Float single) const { return machine(ir::Op::v_cvt_f16_f32, {single}); }
  const Target& target() const { return b_.function().target; }
  bool has(ir::Op op) const { return op != FloatOpcodes::kMissing && hasInstruction(target(), ir::toOpcode(op)); }
  bool minMaxCanonicalizes() const;
  bool keepsDenormals() const { return b_.function().floatMode.denormals32; }
  ir::Value choose(ir::Value condition, int32_t ifTrue) const { return b_.select(condition, dword(ifTrue), dword(0)); }

  Float generic(ir::Op op, Float a) const;
  Float generic(ir::Op op, Float a, Float b) const;
  const ir::Inst* definition(Float a) const;
  void gatherConstants(Float& a, Float& b) const;
  bool isCanonical(Float a, unsigned depth = 0) const;
  ir::Value isDenormalInput(Float a) const;
  Float quiet(Float a) const;
  Float propagateNaN(ir::Op ignoring, FloatOpcodes propagating, ir::Op ofThree, Float a, Float b) const;
  bool roundsInHardware() const;
  Float truncateByBits(Float a) const;
  Float roundByTruncating(Float a, ir::FloatPredicate fallsShort, double step) const;
  ir::Value suitsFrexp(Float a) const;

  std::optional<Float> divideByConstant(Float a, Float b) const;
  Float times(Float a, Float b) const;
  Float refineReciprocal(Float reciprocal, Float b) const;
  Float refineQuotient(Float quotient, Float reciprocal, Float a, Float b) const;
  Float divideHalf(Float a, Float b) const;
  Float divideSingle(Float a, Float b) const;
  Float divideDouble(Float a, Float b) const;
  Float divideMantissas(Float a, Float b) const;
  Float divideScaled(Float a, Float b) const;
  Float exactRemainder(Float a, Float b) const;
  Float rootOfSingle(Float a) const;
  Float rootOfDouble(Float a) const;

  Float exponential(Float a, const Base& base) const;
  Float roughExponential(Float a, const Base& base) const;
  Float logarithm(Float a, const Base& base) const;
  Float inTurns(Float radians) const;

  ir::Builder& b_;
  ir::Type type_;
  uint8_t flags_;
  FloatLatitude latitude_;
};

} // namespace swell::import
