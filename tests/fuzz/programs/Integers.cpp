// Arithmetic on integers of any width, and on vectors of them.
#include "Maker.h"

#include <algorithm>
#include <bit>

namespace swell::fuzz {
namespace {

using B = Bits;
using N = unsigned;

struct Row {
  const char* text;
  B (*meaning)(N width, B a, B b, B c);
};

bool isLess(N n, B a, B b) { return signedOf(a, n) < signedOf(b, n); }
B signOf(N n, B a) { return a >> (n - 1) & 1; }
B addOverflows(N n, B a, B b) { return signOf(n, ~(a ^ b) & (a ^ (a + b))); }
B subtractOverflows(N n, B a, B b) { return signOf(n, (a ^ b) & (a ^ (a - b))); }
B limitBeyond(N n, B a) { return lowBits(n - 1) + signOf(n, a); }

N countBits(N n, auto holds) {
  N count = 0;
  for (N i = 0; i < n; ++i)
    count += holds(i) ? 1 : 0;
  return count;
}

B reverse(N n, B a, N unit) {
  B result = 0;
  for (N i = 0; i < n; i += unit)
    result = result << unit | (a >> i & lowBits(unit));
  return result;
}

/// The high word of `a:b` shifted left by at most `n`.
B funnel(N n, B a, B b, N amount) { return amount == 0 ? a : amount == n ? b : a << amount | b >> (n - amount); }

// clang-format off
constexpr Row kBinary[] = {
    {"add", [](N, B a, B b, B) { return a + b; }},
    {"sub", [](N, B a, B b, B) { return a - b; }},
    {"mul", [](N, B a, B b, B) { return a * b; }},
    {"xor", [](N, B a, B b, B) { return a ^ b; }},
    {"and", [](N, B a, B b, B) { return a & b; }},
    {"or",  [](N, B a, B b, B) { return a | b; }},
    {"umin", [](N, B a, B b, B) { return std::min(a, b); }},
    {"umax", [](N, B a, B b, B) { return std::max(a, b); }},
    {"smin", [](N n, B a, B b, B) { return isLess(n, a, b) ? a : b; }},
    {"smax", [](N n, B a, B b, B) { return isLess(n, a, b) ? b : a; }},
    {"uadd.sat", [](N n, B a, B b, B) { return a > lowBits(n) - b ? lowBits(n) : a + b; }},
    {"usub.sat", [](N, B a, B b, B) { return a < b ? 0 : a - b; }},
    {"sadd.sat", [](N n, B a, B b, B) { return addOverflows(n, a, b) ? limitBeyond(n, a) : a + b; }},
    {"ssub.sat", [](N n, B a, B b, B) { return subtractOverflows(n, a, b) ? limitBeyond(n, a) : a - b; }},
};
constexpr size_t kInstructions = 6; // the others are intrinsics

constexpr Row kShifts[] = {
    {"shl",  [](N, B a, B b, B) { return a << b; }},
    {"lshr", [](N, B a, B b, B) { return a >> b; }},
    {"ashr", [](N n, B a, B b, B) -> B { return signedOf(a, n) >> b; }},
};

/// The divisor is positive.
constexpr Row kDivisions[] = {
    {"udiv", [](N, B a, B b, B) { return a / b; }},
    {"urem", [](N, B a, B b, B) { return a % b; }},
    {"sdiv", [](N n, B a, B b, B) -> B { return signedOf(a, n) / signedOf(b, n); }},
    {"srem", [](N n, B a, B b, B) -> B { return signedOf(a, n) % signedOf(b, n); }},
};

constexpr Row kIdioms[] = {
    {"$r = call $T @llvm.ctpop(#0)", [](N n, B a, B, B) -> B { return countBits(n, [=](N i) { return a >> i & 1; }); }},
    {"$r = call $T @llvm.ctlz(#0, i1 false)", [](N n, B a, B, B) -> B { return countBits(n, [=](N i) { return a >> i == 0; }); }},
    {"$r = call $T @llvm.cttz(#0, i1 false)", [](N n, B a, B, B) -> B { return countBits(n, [=](N i) { return (a & lowBits(i + 1)) == 0; }); }},
    {"$r = call $T @llvm.abs(#0, i1 false)", [](N n, B a, B, B) { return signOf(n, a) ? -a : a; }},
    {"$r = call $T @llvm.bitreverse(#0)", [](N n, B a, B, B) { return reverse(n, a, 1); }},
    {"$r = freeze #0", [](N, B a, B, B) { return a; }},
    {"$r = sub $T zeroinitializer, $0", [](N, B a, B, B) { return -a; }},
    {"$r = call $T @llvm.fshl(#0, #1, #2)", [](N n, B a, B b, B c) { return funnel(n, a, b, c % n); }},
    {"$r = call $T @llvm.fshr(#0, #1, #2)", [](N n, B a, B b, B c) { return funnel(n, a, b, n - c % n); }},
    {"$r = call $T @llvm.fshl(#0, #0, #1)", [](N n, B a, B b, B) { return funnel(n, a, a, b % n); }},
    {"$r = call $T @llvm.scmp(#0, #1)", [](N n, B a, B b, B) { return B{isLess(n, b, a)} - isLess(n, a, b); }},
    {"$a = mul #0, $1;$r = add $T $a, $2", [](N, B a, B b, B c) { return a * b + c; }},
    {"$a = xor #0, $1;$b = and $T $a, $2;$r = xor $T $b, $1", [](N, B a, B b, B c) { return (a & c) | (b & ~c); }},
    {"$a = and #0, $1;$b = xor #0, $1;$c = and $T $b, $2;$r = or disjoint $T $a, $c", [](N, B a, B b, B c) { return (a & b) | ((a ^ b) & c); }},
    {"$a = call $T @llvm.umax(#0, #1);$b = call $T @llvm.umin(#0, #1);$r = sub nuw $T $a, $b", [](N, B a, B b, B) { return a > b ? a - b : b - a; }},
    {"$a = call $T @llvm.smax(#0, #1);$r = call $T @llvm.smin($T $a, #2)",
     [](N n, B a, B b, B c) -> B { return std::min(std::max(signedOf(a, n), signedOf(b, n)), signedOf(c, n)); }},
};

constexpr Row kPredicates[] = {
    {"eq",  [](N, B a, B b, B) -> B { return a == b; }},
    {"ne",  [](N, B a, B b, B) -> B { return a != b; }},
    {"ult", [](N, B a, B b, B) -> B { return a < b; }},
    {"ule", [](N, B a, B b, B) -> B { return a <= b; }},
    {"ugt", [](N, B a, B b, B) -> B { return a > b; }},
    {"uge", [](N, B a, B b, B) -> B { return a >= b; }},
    {"slt", [](N n, B a, B b, B) -> B { return isLess(n, a, b); }},
    {"sle", [](N n, B a, B b, B) -> B { return !isLess(n, b, a); }},
    {"sgt", [](N n, B a, B b, B) -> B { return isLess(n, b, a); }},
    {"sge", [](N n, B a, B b, B) -> B { return !isLess(n, a, b); }},
};

constexpr Row kOverflows[] = {
    {"uadd", [](N n, B a, B b, B) -> B { return a > lowBits(n) - b; }},
    {"usub", [](N, B a, B b, B) -> B { return a < b; }},
    {"sadd", [](N n, B a, B b, B) { return addOverflows(n, a, b); }},
    {"ssub", [](N n, B a, B b, B) { return subtractOverflows(n, a, b); }},
    {"umul", [](N n, B a, B b, B) -> B { return a != 0 && b > lowBits(n) / a; }},
};
// clang-format on

const Row& rowNamed(std::span<const Row> rows, std::string_view name) {
  return *std::ranges::find(rows, name, &Row::text);
}

/// Applies a row to `a` and `b`, of which it gets only the bits of `mask`, and always those of `set`.
Expression guarded(const Row& row, Expression a, Expression b, Bits mask, Bits set) {
  const Type type = a.type;
  std::string text = join("$a = and #1, ", splat(type, mask).text, ";");
  text += set != 0 ? join("$b = or $T $a, ", splat(type, set).text, ";$r = ", row.text, " #0, $b")
                   : join("$r = ", row.text, " #0, $a");
  return elementwise(type, text, {std::move(a), std::move(b)},
                     [=](N n, B x, B y, B) { return row.meaning(n, x, (y & mask) | set, 0); });
}

Expression withConstant(const Row& row, Expression a, Bits b) {
  const Type type = a.type;
  return elementwise(type, join("$r = ", row.text, " #0, $1"), {std::move(a), splat(type, b)}, row.meaning);
}

/// The high half of a product.
Expression makeWideProduct(Maker& maker, Request request) {
  const Type type = request.type, wide = type.integers(2 * type.bits);
  const bool isSigned = maker.random.percent(50);
  const char* extend = isSigned ? "sext" : "zext";
  return elementwise(
      type,
      join("$a = ", extend, " #0 to ", wide, ";$b = ", extend, " #1 to ", wide, ";$c = mul ", wide,
           " $a, $b;$d = lshr ", wide,
           type.count > 1 ? join(" $c, splat (i", wide.bits, " ", type.bits, ")") : join(" $c, ", type.bits),
           ";$r = trunc ", wide, " $d to $T"),
      maker.make(request, 2), [isSigned](N n, B a, B b, B) -> B {
        return (isSigned ? static_cast<B>(signedOf(a, n) * signedOf(b, n)) : a * b) >> n;
      });
}

} // namespace

Expression binary(std::string_view name, Expression a, Expression b) {
  const Row& row = rowNamed(kBinary, name);
  const Type type = a.type;
  return elementwise(type,
                     &row < kBinary + kInstructions ? join("$r = ", row.text, " #0, $1")
                                                    : join("$r = call $T @llvm.", row.text, "(#0, #1)"),
                     {std::move(a), std::move(b)}, row.meaning);
}

Bits applyBinary(std::string_view name, unsigned width, Bits a, Bits b) {
  return rowNamed(kBinary, name).meaning(width, a, b, 0) & lowBits(width);
}

Expression compare(std::string_view predicate, Expression a, Expression b) {
  const Row& row = rowNamed(kPredicates, predicate);
  const Type type = a.type.integers(1);
  return elementwise(type, join("$r = icmp ", row.text, " #0, $1"), {std::move(a), std::move(b)}, row.meaning);
}

Expression reduction(const char* name, Expression value) {
  const Type vector = value.type;
  return {vector.times(1),
          join("$r = call $T @llvm.vector.reduce.", name, "(#0)"),
          {std::move(value)},
          [=](const Lane& lane) {
            Bits result = vector.element(lane[0], 0);
            for (unsigned i = 1; i < vector.count; ++i)
              result = applyBinary(name, vector.bits, result, vector.element(lane[0], i));
            return result;
          }};
}

Expression masked(Expression value, Bits mask) {
  const Type type = value.type;
  return binary("and", std::move(value), splat(type, mask));
}

Expression makeArithmetic(Maker& maker, Request request) {
  const Row& row = kBinary[maker.random.below(maker.random.pick({size_t{4}, kInstructions, std::size(kBinary)}))];
  return binary(row.text, maker.make(request),
                maker.random.percent(15) ? maker.number(request.type) : maker.make(request));
}

Expression makeBitIdiom(Maker& maker, Request request) {
  const Type type = request.type;
  if (type.bits % 16 == 0 && maker.random.percent(8))
    return elementwise(type, "$r = call $T @llvm.bswap(#0)", {maker.make(request)},
                       [](N n, B a, B, B) { return reverse(n, a, 8); });
  if (type.bits <= 64 && maker.random.percent(10))
    return makeWideProduct(maker, request);
  const Row& row = maker.random.pick(kIdioms);
  return elementwise(type, row.text, maker.make(request, operandsIn(row.text)), row.meaning);
}

Expression makeShift(Maker& maker, Request request) {
  const Row& row = maker.random.pick(kShifts);
  const unsigned bits = request.type.bits;
  if (maker.random.percent(35))
    return guarded(row, maker.make(request), maker.make(request), std::bit_floor(bits) - 1, 0);
  return withConstant(row, maker.make(request), maker.random.below(bits) & (maker.random.percent(30) ? ~7U : ~0U));
}

Expression makeDivision(Maker& maker, Request request) {
  const Row& row = maker.random.pick(kDivisions);
  const Bits greatest = lowBits(maker.random.between(1, request.type.bits - 1));
  Expression dividend = maker.make(request);
  if (maker.random.percent(30))
    dividend = masked(std::move(dividend), lowBits(maker.random.between(1, request.type.bits)));
  if (maker.random.percent(40))
    return guarded(row, std::move(dividend), maker.make(request), greatest, 1);
  return withConstant(row, std::move(dividend), 1 + (Bits{maker.random.next()} << 64 | maker.random.next()) % greatest);
}

/// On operands of which some bits are known, with the flags that then hold.
Expression makeNarrowArithmetic(Maker& maker, Request request) {
  const Type type = request.type;
  const Row& row = rowNamed(kBinary, maker.random.pick({"add", "mul", "mul"}));
  const unsigned left = maker.random.between(1, type.bits - 1), right = maker.random.between(1, type.bits - 1);
  if (maker.random.percent(40))
    return binary(row.text,
                  convert(maker.make(request.as(type.integers(std::max(left, 2U)))), type, maker.random.percent(60)),
                  convert(maker.make(request.as(type.integers(std::max(right, 2U)))), type, maker.random.percent(60)));
  const char* flags = left + right < type.bits ? " nuw nsw" : left + right == type.bits ? " nuw" : "";
  return elementwise(type,
                     join("$a = and #0, ", splat(type, lowBits(left)).text, ";$b = and #1, ",
                          splat(type, lowBits(right)).text, ";$r = ", row.text, flags, " $T $a, $b"),
                     maker.make(request, 2),
                     [=](N n, B a, B b, B) { return row.meaning(n, a & lowBits(left), b & lowBits(right), 0); });
}

Expression makeReduction(Maker& maker, Request request) {
  const Type vector =
      request.type.count > 1 ? request.type : maker.random.pick({kI8.times(8), kI16.times(4), kI32.times(3)});
  const char* name = maker.random.pick({"add", "mul", "xor", "and", "or", "umin", "umax", "smin", "smax"});
  return reduction(name, maker.make(request.as(vector)));
}

Expression makeIntegerTest(Maker& maker, Request request) {
  const Type type = request.type;
  if (maker.random.percent(30))
    return compare(maker.random.pick({"eq", "ne"}), masked(maker.make(request), maker.random.pick({1, 3, 4, 7, 16})),
                   constant(type, 0));
  if (maker.random.percent(85))
    return compare(maker.random.pick(kPredicates).text, maker.make(request), maker.make(request));
  const Row& row = maker.random.pick(kOverflows);
  const std::string pair = join("{", type, ", ", type.integers(1), "}");
  return elementwise(
      type.integers(1),
      join("$a = call ", pair, " @llvm.", row.text, ".with.overflow(#0, #1);$r = extractvalue ", pair, " $a, 1"),
      maker.make(request, 2), row.meaning);
}

} // namespace swell::fuzz
