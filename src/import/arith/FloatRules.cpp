// Which of FloatOps' operations each LLVM instruction and intrinsic is, and how vectors and bfloats get to them.
#include "import/arith/Conversions.h"
#include "import/arith/Lowerings.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace swell::import {
namespace {

using ir::Type;
using ir::Value;
using llvm::Instruction;
namespace id = llvm::Intrinsic;

struct Lowering {
  unsigned numOperands;
  Float (FloatOps::*unary)(Float) const = nullptr;
  Float (FloatOps::*binary)(Float, Float) const = nullptr;
  Float (FloatOps::*ternary)(Float, Float, Float) const = nullptr;

  constexpr Lowering(decltype(unary) member) : numOperands(1), unary(member) {}
  constexpr Lowering(decltype(binary) member) : numOperands(2), binary(member) {}
  constexpr Lowering(decltype(ternary) member) : numOperands(3), ternary(member) {}

  Float apply(const FloatOps& ops, const std::array<Float, 3>& in) const {
    return numOperands == 1   ? (ops.*unary)(in[0])
           : numOperands == 2 ? (ops.*binary)(in[0], in[1])
                              : (ops.*ternary)(in[0], in[1], in[2]);
  }
};

enum class Reach : uint8_t {
  Element,
  TwoHalves, ///< it takes V2F16
  SignOnly,  ///< that too, and to it a bfloat is as good as a half
};

struct FloatRule {
  unsigned key;
  Lowering lowering;
  Reach reach = Reach::Element;
};

// clang-format off
constexpr FloatRule kRuleRows[] = {
    {instructionKey(Instruction::FNeg), &FloatOps::negate,   Reach::SignOnly},
    {instructionKey(Instruction::FAdd), &FloatOps::add,      Reach::TwoHalves},
    {instructionKey(Instruction::FSub), &FloatOps::subtract, Reach::TwoHalves},
    {instructionKey(Instruction::FMul), &FloatOps::multiply, Reach::TwoHalves},
    {instructionKey(Instruction::FDiv), &FloatOps::divide},
    {instructionKey(Instruction::FRem), &FloatOps::remainder},

    {id::fabs,         &FloatOps::absolute,      Reach::SignOnly},
    {id::copysign,     &FloatOps::copySign,      Reach::SignOnly},
    {id::fma,          &FloatOps::fma,           Reach::TwoHalves},
    {id::fmuladd,      &FloatOps::multiplyAdd,   Reach::TwoHalves},
    {id::canonicalize, &FloatOps::canonicalize,  Reach::TwoHalves},
    {id::minnum,       &FloatOps::minimumNumber, Reach::TwoHalves},
    {id::maxnum,       &FloatOps::maximumNumber, Reach::TwoHalves},
    {id::minimumnum,   &FloatOps::minimumNumber, Reach::TwoHalves},
    {id::maximumnum,   &FloatOps::maximumNumber, Reach::TwoHalves},
    {id::minimum,      &FloatOps::minimum},
    {id::maximum,      &FloatOps::maximum},
    {id::trunc,        &FloatOps::truncate},
    {id::floor,        &FloatOps::floor},
    {id::ceil,         &FloatOps::ceiling},
    {id::rint,         &FloatOps::roundToEven},
    {id::nearbyint,    &FloatOps::roundToEven},
    {id::roundeven,    &FloatOps::roundToEven},
    {id::round,        &FloatOps::roundAwayFromZero},
    {id::sqrt,         &FloatOps::squareRoot},
    {id::exp,          &FloatOps::exp},
    {id::exp2,         &FloatOps::exp2},
    {id::exp10,        &FloatOps::exp10},
    {id::log,          &FloatOps::log},
    {id::log2,         &FloatOps::log2},
    {id::log10,        &FloatOps::log10},
    {id::pow,          &FloatOps::power},
    {id::sin,          &FloatOps::sine},
    {id::cos,          &FloatOps::cosine},
};
// clang-format on

constexpr RuleTable kRules{kRuleRows};

/// Floats of one format, which is widened for each operation and rounded after it if the target has no arithmetic
/// for it.
class Floats {
public:
  Floats(ir::Builder& builder, FloatFormat format, FloatLatitude latitude)
      : Floats(builder, format, widenedIfLacking(builder.function().target, format), latitude) {}
  Floats(ir::Builder& builder, FloatFormat format, FloatFormat computed, FloatLatitude latitude)
      : ops(builder, computedAs(computed), latitude), format_(format), computed_(computed) {}
  /// Those of the instruction's first operand.
  Floats(Context& cx, const Instruction& inst)
      : Floats(cx.builder, formatOf(inst.getOperand(0)->getType()), latitudeOf(cx, inst)) {}

  Float read(const Words& words) const { return convertFloat(ops.builder(), pairOf(words), format_, computed_); }
  Words write(Float value) const { return wordsOf(convertFloat(ops.builder(), value, computed_, format_)); }

  Words apply(const Lowering& lowering, Operands operands) const {
    std::array<Float, 3> in;
    std::ranges::transform(operands, in.begin(), [&](const Words& words) { return read(words); });
    return write(lowering.apply(ops, in));
  }

  const FloatOps ops;

private:
  FloatFormat format_, computed_;
};

/// A wider float has its sign where a float has, in its last dword.
void changeSignOfQuad(Context& cx, const Instruction& inst, const Lowering& lowering) {
  const FloatOps ops(cx.builder, Type::F32);
  mapElements(cx, inst, lowering.numOperands, [&](Operands in) {
    Words result = in[0];
    result.back() = lowering.apply(ops, {Float{in.front().back()}, Float{in.back().back()}}).lo;
    return result;
  });
}

void lowerByRule(Context& cx, const Instruction& inst, const FloatRule& rule) {
  if (rule.reach == Reach::SignOnly && inst.getType()->getScalarType()->isFP128Ty())
    return changeSignOfQuad(cx, inst, rule.lowering);
  FloatFormat format = formatOf(inst.getType());
  if (format == FloatFormat::BFloat && rule.reach == Reach::SignOnly)
    format = FloatFormat::Half;
  const FloatLatitude latitude = latitudeOf(cx, inst);
  if (format == FloatFormat::Half && rule.reach != Reach::Element && isPairwise(cx, cx.shapeOf(&inst))) {
    const FloatOps ops(cx.builder, Type::V2F16, latitude);
    return mapDwords(cx, inst, rule.lowering.numOperands, [&](Operands operands) {
      std::array<Float, 3> in;
      std::ranges::transform(operands, in.begin(), pairOf);
      return wordsOf(rule.lowering.apply(ops, in));
    });
  }
  const Floats floats(cx.builder, format,
                      rule.reach == Reach::SignOnly ? format : widenedIfLacking(cx.fn.target, format), latitude);
  mapElements(cx, inst, rule.lowering.numOperands, [&](Operands in) { return floats.apply(rule.lowering, in); });
}

/// ldexp and powi. An exponent that needs more than a dword has the effect of the largest that does not.
void lowerWithExponent(Context& cx, const Instruction& call, Float (FloatOps::*member)(Float, Value) const) {
  const Floats floats(cx, call);
  const IntegerOps integers(cx.builder, cx.shapeOf(call.getOperand(1)).elementBits);
  mapElements(cx, call, 2, [&](Operands in) {
    const Words exponent = integers.bits() == 1 ? integers.fromBoolean(in[1][0]) : in[1];
    const Value narrowed = integers.resize(integers.clampTo(exponent, Sign::Signed, 32), Sign::Signed, 32)[0];
    return floats.write((floats.ops.*member)(floats.read(in[0]), narrowed));
  });
}

void lowerFrexp(Context& cx, const Instruction& call) {
  const Floats floats(cx, call);
  const unsigned exponentBits = call.getType()->getStructElementType(1)->getScalarSizeInBits();
  mapElements(cx, call, 1, [&](Operands in) {
    const Float value = floats.read(in[0]);
    Words result = floats.write(floats.ops.mantissa(value));
    result.append(IntegerOps(cx.builder, 32).resize({floats.ops.exponent(value)}, Sign::Signed, exponentBits));
    return result;
  });
}

/// modf and sincos.
void lowerWithTwoResults(Context& cx, const Instruction& call,
                         std::pair<Float, Float> (*compute)(const FloatOps&, Float)) {
  const Floats floats(cx, call);
  mapElements(cx, call, 1, [&](Operands in) {
    const auto [first, second] = compute(floats.ops, floats.read(in[0]));
    Words result = floats.write(first);
    result.append(floats.write(second));
    return result;
  });
}

std::pair<Float, Float> fractionAndWhole(const FloatOps& ops, Float value) {
  const Float whole = ops.truncate(value), difference = ops.strict().subtract(value, whole);
  const Float fraction = ops.select(ops.isClass(value, dword(llvm::fcInf)), ops.constant(0), difference);
  return {ops.copySign(fraction, value), whole};
}

std::pair<Float, Float> sineAndCosine(const FloatOps& ops, Float value) { return {ops.sine(value), ops.cosine(value)}; }

/// A float of the same class as a half, where a conversion would make denormals normal and NaNs quiet.
Float singleOfSameClass(ir::Builder& b, Value half) {
  constexpr uint32_t kSign = 0x8000, kExponent = 0x7c00, kFurtherExponentBits = 0x70000000;
  const Value sign = b.shl(b.bitAnd(half, dword(kSign)), dword(16)), rest = b.shl(b.zeroExtend(half, 15), dword(13));
  const Value isSpecial = b.compare(ir::IntPredicate::Eq, b.bitAnd(half, dword(kExponent)), dword(kExponent));
  return {b.bitOr(b.bitOr(sign, rest), b.select(isSpecial, dword(kFurtherExponentBits), dword(0)))};
}

void lowerClassTest(Context& cx, const Instruction& call) {
  const Floats floats(cx, call);
  const bool isWidenedHalf =
      call.getOperand(0)->getType()->getScalarType()->isHalfTy() && floats.ops.type() == Type::F32;
  mapElements(cx, call, 2, [&](Operands in) {
    const Float value = isWidenedHalf ? singleOfSameClass(cx.builder, in[0][0]) : floats.read(in[0]);
    return Words{floats.ops.isClass(value, in[1][0])};
  });
}

} // namespace

FloatLatitude latitudeOf(const Context& cx, const Instruction& inst) {
  FloatLatitude latitude;
  if (const auto* operation = llvm::dyn_cast<llvm::FPMathOperator>(&inst))
    latitude = {operation->getFastMathFlags(), inst.hasMetadataOtherThanDebugLoc() ? operation->getFPAccuracy() : 0};
  if (cx.options.contractAll)
    latitude.fast.setAllowContract();
  latitude.inAnyMode = llvm::isa<llvm::ConstrainedFPIntrinsic>(inst);
  return latitude;
}

bool lowerFloat(Context& cx, const Instruction& inst, unsigned key) {
  if (const FloatRule* rule = kRules.find(key))
    lowerByRule(cx, inst, *rule);
  else if (key == id::ldexp || key == id::powi)
    lowerWithExponent(cx, inst, key == id::ldexp ? &FloatOps::scale : &FloatOps::integerPower);
  else if (key == id::frexp)
    lowerFrexp(cx, inst);
  else if (key == id::modf || key == id::sincos)
    lowerWithTwoResults(cx, inst, key == id::modf ? fractionAndWhole : sineAndCosine);
  else if (key == id::is_fpclass)
    lowerClassTest(cx, inst);
  else
    return false;
  return true;
}

/// In order, from the starting value if the call has one.
void reduceFloats(Context& cx, const llvm::CallInst& call, unsigned key) {
  const Floats floats(cx, call);
  Values words;
  for (const llvm::Value* argument : call.args())
    words.append(cx.elements(argument));
  const unsigned size = cx.shapeOf(&call).components();
  Words total(words.begin(), words.begin() + size);
  for (const Value* next = words.begin() + size; next != words.end(); next += size)
    total = floats.apply(kRules.find(key)->lowering, std::array{total, Words(next, next + size)});
  cx.defineElements(call, total);
}

Value compareFloats(Context& cx, const Instruction& inst, llvm::CmpInst::Predicate predicate, Operands in) {
  if (predicate == llvm::CmpInst::FCMP_FALSE || predicate == llvm::CmpInst::FCMP_TRUE)
    return Value::boolean(predicate == llvm::CmpInst::FCMP_TRUE);
  // LLVM's bits are "equal", "greater", "less" and "unordered".
  const auto test = static_cast<ir::FloatPredicate>((predicate & 8) | (predicate & 3) << 1 | (predicate >> 2 & 1));
  const Floats floats(cx, inst);
  return floats.ops.compare(test, floats.read(in[0]), floats.read(in[1]));
}

void lowerFloatCompare(Context& cx, const Instruction& compare, llvm::CmpInst::Predicate predicate) {
  mapElements(cx, compare, 2, [&](Operands in) { return Words{compareFloats(cx, compare, predicate, in)}; });
}

} // namespace swell::import
