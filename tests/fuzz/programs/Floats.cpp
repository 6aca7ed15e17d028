// Floating-point operations whose results IEEE 754 fixes.
#include "Maker.h"

#include <algorithm>
#include <cmath>

namespace swell::fuzz {
namespace {

using D = double;
using N = unsigned;

/// A double has over twice a float's precision, so rounding to it first changes no sum, product, quotient or root.
struct Row {
  const char* text;
  D (*meaning)(N width, D a, D b, D c);
};

D least(D a, D b) { return a == b && std::signbit(a) ? a : a == b ? b : std::fmin(a, b); }
D greatest(D a, D b) { return -least(-a, -b); }
D fused(N width, D a, D b, D c) {
  return width == 32 ? std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c))
                     : std::fma(a, b, c);
}

// clang-format off
constexpr Row kCommon[] = {
    {"$r = fadd #0, $1", [](N, D a, D b, D) { return a + b; }},
    {"$r = fsub #0, $1", [](N, D a, D b, D) { return a - b; }},
    {"$r = fmul #0, $1", [](N, D a, D b, D) { return a * b; }},
    {"$r = fneg #0", [](N, D a, D, D) { return -a; }},
    {"$r = call $T @llvm.fabs(#0)", [](N, D a, D, D) { return std::fabs(a); }},
    {"$r = call $T @llvm.fma(#0, #1, #2)", fused},
};

constexpr Row kRare[] = {
    {"$r = fdiv #0, $1", [](N, D a, D b, D) { return a / b; }},
    {"$a = call $T @llvm.fabs(#0);$r = call $T @llvm.sqrt($T $a)", [](N, D a, D, D) { return std::sqrt(std::fabs(a)); }},
    {"$r = call $T @llvm.minnum(#0, #1)", [](N, D a, D b, D) { return least(a, b); }},
    {"$r = call $T @llvm.maxnum(#0, #1)", [](N, D a, D b, D) { return greatest(a, b); }},
    {"$r = call $T @llvm.minimumnum(#0, #1)", [](N, D a, D b, D) { return least(a, b); }},
    {"$r = call $T @llvm.minimum(#0, #1)", [](N, D a, D b, D) { return std::isunordered(a, b) ? NAN : least(a, b); }},
    {"$r = call $T @llvm.maximum(#0, #1)", [](N, D a, D b, D) { return std::isunordered(a, b) ? NAN : greatest(a, b); }},
    {"$a = call $T @llvm.maxnum(#0, #1);$r = call $T @llvm.minnum($T $a, #2)", [](N, D a, D b, D c) { return least(greatest(a, b), c); }},
    {"$r = call $T @llvm.floor(#0)", [](N, D a, D, D) { return std::floor(a); }},
    {"$r = call $T @llvm.ceil(#0)", [](N, D a, D, D) { return std::ceil(a); }},
    {"$r = call $T @llvm.trunc(#0)", [](N, D a, D, D) { return std::trunc(a); }},
    {"$r = call $T @llvm.round(#0)", [](N, D a, D, D) { return std::round(a); }},
    {"$r = call $T @llvm.roundeven(#0)", [](N, D a, D, D) { return std::nearbyint(a); }},
    {"$r = call $T @llvm.canonicalize(#0)", [](N, D a, D, D) { return a; }},
};

/// A predicate's place here has a bit for each outcome that it accepts: equal, greater, less and unordered.
constexpr const char* kPredicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                       "uno", "ueq", "ugt", "uge", "ult", "ule", "une"};
// clang-format on

Expression apply(const Row& row, std::vector<Expression> operands) {
  const Type type = operands[0].type;
  return elementwise(type, row.text, std::move(operands), [&row](N n, Bits a, Bits b, Bits c) {
    return bitsOf(row.meaning(n, numberOf(a, n), numberOf(b, n), numberOf(c, n)), n);
  });
}

Expression makeFromInteger(Maker& maker, Request request) {
  const Type type = request.type;
  const bool isSigned = maker.random.percent(60);
  const unsigned bits = maker.random.pick({1, 8, 8, 16, 16, 24, 32, 32, 64});
  const Type from = type.integers(bits * type.count > 128 || (bits == 1 && type.count > 1) ? 8 : bits);
  return floatOf(maker.make(request.as(from)), type, isSigned);
}

Expression makeResized(Maker& maker, Request request) {
  const Type type = request.type, from{Kind::Float, maker.random.pick({16U, 32U, 64U}), type.count};
  if (from == type || from.width() > 128)
    return maker.make(request);
  return elementwise(type, from.bits < type.bits ? "$r = fpext #0 to $T" : "$r = fptrunc #0 to $T",
                     {maker.make(request.as(from))},
                     [=](N n, Bits a, Bits, Bits) { return bitsOf(numberOf(a, n), type.bits); });
}

Expression makeScaled(Maker& maker, Request request) {
  const Type type = request.type, exponents = type.integers(32);
  if (exponents.width() > 128)
    return maker.make(request);
  return elementwise(type, join("$e = sext #1 to ", exponents, ";$r = call $T @llvm.ldexp(#0, ", exponents, " $e)"),
                     {maker.make(request), maker.make(request.as(type.integers(5)))}, [](N n, Bits a, Bits b, Bits) {
                       return bitsOf(std::ldexp(numberOf(a, n), static_cast<int>(signedOf(b, 5))), n);
                     });
}

Expression makeCopiedSign(Maker& maker, Request request) {
  const Type type = request.type;
  return elementwise(type, "$s = bitcast #1 to $T;$r = call $T @llvm.copysign(#0, $T $s)",
                     {maker.make(request), maker.make(request.as(type.integers(type.bits)))},
                     [](N n, Bits a, Bits b, Bits) { return a ^ ((a ^ b) & ~lowBits(n - 1)); });
}

/// The product is exact, so fusing changes nothing.
Expression makeContracted(Maker& maker, Request request) {
  const Type type = request.type, factors = type.integers(5);
  const char* sum = maker.random.pick(
      {"$p = fmul contract $T $a, $b;$r = fadd contract $T $p, $0", "$r = call $T @llvm.fmuladd($T $a, $T $b, #0)"});
  return elementwise(type, join("$a = sitofp #1 to $T;$b = uitofp #2 to $T;", sum),
                     {maker.make(request), maker.make(request.as(factors)), maker.make(request.as(factors))},
                     [](N n, Bits a, Bits b, Bits c) {
                       return bitsOf(static_cast<D>(signedOf(b, 5)) * static_cast<D>(c) + numberOf(a, n), n);
                     });
}

Expression makeClamped(Maker& maker, Request request) {
  const Type type = request.type;
  const Row& clamp = *std::ranges::find_if(kRare, [](const Row& row) { return operandsIn(row.text) == 3; });
  return apply(clamp, {maker.make(request), splat(type, 0), splat(type, bitsOf(1, type.bits))});
}

/// The plain conversion, of a number that has been brought into its range.
Expression makeClampedToInteger(Maker& maker, Request request, Type type, bool isSigned) {
  const Type from = request.type;
  const D limit = std::ldexp(
      1, static_cast<int>(maker.random.between(4, from.bits == 16 ? std::min(type.bits - 2, 15U) : type.bits - 2)));
  const D floor = isSigned ? -limit : 0;
  return elementwise(
      type,
      join("$a = call ", from, " @llvm.maxnum(#0, #1);$b = call ", from, " @llvm.minnum(", from, " $a, #2);$r = fpto",
           isSigned ? "s" : "u", "i ", from, " $b to $T"),
      {maker.make(request), splat(from, bitsOf(floor, from.bits)), splat(from, bitsOf(limit, from.bits))},
      [=](N n, Bits a, Bits, Bits) -> Bits {
        return static_cast<SignedBits>(least(greatest(numberOf(a, n), floor), limit));
      });
}

} // namespace

Expression floatNumber(Random& random, Type type) {
  Bits bits = 0;
  for (unsigned i = 0; i < type.count; ++i) {
    const D magnitude = random.percent(5)
                            ? random.pick<D>({INFINITY, NAN, 1e-7, 1e-40, 65504, 0.15915494309189532})
                            : random.pick<D>({0, 0.5, 1, 1, 2, 4, 1.0 * random.below(100), random.below(1000) / 37.0});
    bits |= bitsOf(random.percent(30) ? -magnitude : magnitude, type.bits) << i * type.bits;
  }
  return random.percent(50) ? splat(type, bits) : constant(type, bits);
}

Expression floatOf(Expression integers, Type type, bool isSigned) {
  return elementwise(type, isSigned ? "$r = sitofp #0 to $T" : "$r = uitofp #0 to $T", {std::move(integers)},
                     [=](N n, Bits a, Bits, Bits) {
                       return bitsOf(static_cast<long double>(isSigned ? signedOf(a, n) : static_cast<SignedBits>(a)),
                                     type.bits);
                     });
}

Expression withoutNans(Expression value) {
  const Type type = value.type;
  Expression result = elementwise(type, join("$n = fcmp uno #0, $0;$r = select ", type.integers(1), " $n, #1, #0"),
                                  {std::move(value), splat(type, bitsOf(77, type.bits))},
                                  [](N n, Bits a, Bits b, Bits) { return std::isnan(numberOf(a, n)) ? b : a; });
  result.isEssential = true;
  return result;
}

Expression makeFloat(Maker& maker, Request request) {
  if (maker.random.percent(35))
    return maker.random.pick({makeFromInteger, makeFromInteger, makeFromInteger, makeResized, makeResized, makeScaled,
                              makeCopiedSign, makeContracted, makeClamped})(maker, request);
  const Row& row = maker.random.percent(65) ? maker.random.pick(kCommon) : maker.random.pick(kRare);
  return apply(row, maker.make(request, operandsIn(row.text)));
}

Expression makeFloatToInteger(Maker& maker, Request request) {
  const bool isSigned = maker.random.percent(60);
  const Type type = request.type.integers(maker.random.pick({8, 16, 32, 32, 64}));
  if (maker.random.percent(40))
    return makeClampedToInteger(maker, request, type, isSigned);
  const auto greatest = static_cast<long double>(lowBits(type.bits - (isSigned ? 1 : 0)));
  return elementwise(type, join("$r = call $T @llvm.fpto", isSigned ? "s" : "u", "i.sat(#0)"), {maker.make(request)},
                     [=](N n, Bits a, Bits, Bits) -> Bits {
                       const long double number = numberOf(a, n);
                       return std::isnan(number)
                                  ? 0
                                  : static_cast<SignedBits>(std::clamp(number, isSigned ? -greatest - 1 : 0, greatest));
                     });
}

Expression makeFloatTest(Maker& maker, Request request) {
  const unsigned accepted = maker.random.between(1, std::size(kPredicates) - 1);
  return elementwise(request.type.integers(1), join("$r = fcmp ", kPredicates[accepted], " #0, $1"),
                     maker.make(request, 2), [accepted](N n, Bits a, Bits b, Bits) -> Bits {
                       const D x = numberOf(a, n), y = numberOf(b, n);
                       return accepted >> (x == y ? 0 : x > y ? 1 : x < y ? 2 : 3);
                     });
}

} // namespace swell::fuzz
