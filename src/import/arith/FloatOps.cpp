#include "import/arith/FloatOps.h"

#include "support/Error.h"

#include <llvm/ADT/APFloat.h>

#include <cmath>

namespace swell::import {
namespace {

using ir::FloatPredicate;
using ir::Op;
using ir::Type;
using ir::Value;

/// How far `isCanonical` looks through selects, minima, maxima and changes of sign.
constexpr unsigned kMaxDepth = 6;

uint8_t flagsOf(llvm::FastMathFlags fast) {
  return (fast.allowContract() ? ir::flag::Contract : 0) | (fast.noNaNs() ? ir::flag::NoNaNs : 0) |
         (fast.noSignedZeros() ? ir::flag::NoSignedZeros : 0) | (fast.allowReassoc() ? ir::flag::Reassociate : 0);
}

/// In the dword that holds them.
uint32_t signBitsOf(Type type) { return type == Type::F16 ? 0x8000 : type == Type::V2F16 ? 0x80008000 : 0x80000000; }

/// Whether the instruction rounds a result of this type, which is then no signalling NaN and obeys the denormal mode.
bool computes(const ir::Inst& inst, Type type) {
  if (!inst.isMachine())
    return inst.op >= Op::FAdd && inst.op <= Op::FMax &&
           (inst.type == type || (inst.type == Type::V2F16 && type == Type::F16));
  const DataType wanted = type == Type::F16   ? DataType::F16
                          : type == Type::F32 ? DataType::F32
                          : type == Type::F64 ? DataType::F64
                                              : DataType::V2F16;
  return inst.info().isValu() && inst.info().def(0).type == wanted;
}

} // namespace

FloatOps::FloatOps(ir::Builder& builder, Type type, FloatLatitude latitude)
    : b_(builder), type_(type), flags_(flagsOf(latitude.fast)), latitude_(latitude) {}

Float FloatOps::constant(double value) const {
  if (type_ == Type::F64)
    return ir::Pair::constant(std::bit_cast<uint64_t>(value));
  if (type_ == Type::F32)
    return {dword(std::bit_cast<uint32_t>(static_cast<float>(value)))};
  llvm::APFloat half(value);
  bool inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return {dword(half.bitcastToAPInt().getZExtValue() * (type_ == Type::V2F16 ? 0x10001 : 1))};
}

std::optional<double> FloatOps::constantValue(Float a) const {
  if (!a.lo.isConstant() || type_ == Type::V2F16)
    return std::nullopt;
  if (type_ == Type::F64)
    return a.isConstant() ? std::optional{std::bit_cast<double>(a.bits())} : std::nullopt;
  if (type_ == Type::F32)
    return std::bit_cast<float>(a.lo.bits());
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, a.lo.bits() & 0xffff)).convertToDouble();
}

Float FloatOps::machine(Op op, std::initializer_list<Float> operands) const {
  const InstructionInfo& info = infoOf(ir::toOpcode(op));
  llvm::SmallVector<ir::Tuple, 4> tuples;
  for (Float operand : operands) {
    if (is16Bit(info.source(tuples.size()).type))
      operand.lo = operand.lo.isConstant() ? b_.zeroExtend(operand.lo, 16) : b_.demand(operand.lo, 0xffff);
    tuples.push_back(operand.hi.present() ? ir::Tuple(operand) : ir::Tuple(operand.lo));
  }
  const ir::Inst& inst = b_.machine(op, tuples);
  return info.def(0).dwords == 2 ? inst.resultPair() : Float{inst.result()};
}

Float FloatOps::machine(FloatOpcodes opcodes, std::initializer_list<Float> operands) const {
  if (opcodes.of(type_) == FloatOpcodes::kMissing)
    unsupported("a transcendental function of a double");
  return machine(opcodes.of(type_), operands);
}

Float FloatOps::generic(Op op, Float a) const {
  return type_ == Type::F64 ? b_.op64(op, type_, {a.lo, a.hi}) : Float{b_.op(op, type_, {a.lo})};
}

Float FloatOps::generic(Op op, Float a, Float b) const {
  return type_ == Type::F64 ? b_.op64(op, type_, {a.lo, a.hi, b.lo, b.hi}, flags_)
                            : Float{b_.op(op, type_, {a.lo, b.lo}, flags_)};
}

/// (x * c) * d becomes x * (c * d), where both products allow that and the new constant is a normal number.
void FloatOps::gatherConstants(Float& a, Float& b) const {
  const ir::Inst* inner = type_ == Type::F32 && latitude_.fast.allowReassoc() && b.lo.isConstant()
                              ? b_.function().match(a.lo, Op::FMul, b_.block())
                              : nullptr;
  if (inner == nullptr || inner->type != type_ || !inner->has(ir::flag::Reassociate) || !inner->operand(1).isConstant())
    return;
  const auto factor = static_cast<float>(*constantValue({inner->operand(1)}) * *constantValue(b));
  if (std::isnormal(factor))
    std::tie(a, b) = std::pair(Float{inner->operand(0)}, constant(factor));
}

Float FloatOps::multiply(Float a, Float b) const {
  gatherConstants(a, b);
  return generic(Op::FMul, a, b);
}

Float FloatOps::fma(Float a, Float b, Float c) const {
  gatherConstants(a, b);
  return type_ == Type::F64 ? b_.op64(Op::Fma, type_, {a.lo, a.hi, b.lo, b.hi, c.lo, c.hi}, flags_)
                            : Float{b_.op(Op::Fma, type_, {a.lo, b.lo, c.lo}, flags_)};
}

Float FloatOps::multiplyAdd(Float a, Float b, Float c) const {
  if (type_ != Type::F32 || target().has(Feature::FastFma))
    return fma(a, b, c);
  FloatLatitude contracting = latitude_;
  contracting.fast.setAllowContract();
  const FloatOps ops(b_, type_, contracting);
  return ops.add(ops.multiply(a, b), c);
}

Value FloatOps::compare(FloatPredicate predicate, Float a, Float b) const {
  const auto imm = static_cast<int32_t>(predicate);
  return type_ == Type::F64 ? b_.op(Op::FCmp, type_, {a.lo, a.hi, b.lo, b.hi}, flags_, imm)
                            : b_.op(Op::FCmp, type_, {a.lo, b.lo}, flags_, imm);
}

Float FloatOps::select(Value condition, Float a, Float b) const {
  return type_ == Type::F64 ? b_.select(condition, a, b) : Float{b_.select(condition, a.lo, b.lo)};
}

const ir::Inst* FloatOps::definition(Float a) const {
  const ir::Inst* def = b_.function().defOf(a.lo);
  return def == nullptr || type_ != Type::F64 ? def : b_.function().match(a, def->op, b_.block());
}

Float FloatOps::copySign(Float magnitude, Float sign) const {
  if (const ir::Inst* def = definition(magnitude);
      def && (def->op == Op::FAbs || def->op == Op::FNeg) && def->type == type_)
    magnitude = type_ == Type::F64 ? def->operandPair(0) : Float{def->operand(0)};
  const Value source = type_ == Type::F64 ? sign.hi : sign.lo, mask = dword(signBitsOf(type_));
  if (const Value bits = b_.bitAnd(source, mask); bits.isConstant(0) || bits == mask)
    return bits == mask ? negate(absolute(magnitude)) : absolute(magnitude);
  Value& top = type_ == Type::F64 ? magnitude.hi : magnitude.lo;
  top = b_.machine(Op::v_bfi_b32, {dword(~mask.bits()), top, source}).result();
  return magnitude;
}

bool FloatOps::isCanonical(Float a, unsigned depth) const {
  if (type_ == Type::V2F16 && a.lo.isConstant()) {
    const FloatOps half(b_, Type::F16);
    return half.isCanonical(a) && half.isCanonical({dword(a.lo.bits() >> 16)});
  }
  if (const std::optional<double> value = constantValue(a)) {
    const double leastNormal = type_ == Type::F16 ? 0x1p-14 : type_ == Type::F32 ? 0x1p-126 : 0x1p-1022;
    return *value == 0 || std::abs(*value) >= leastNormal;
  }
  const ir::Inst* def = definition(a);
  if (def == nullptr || depth == kMaxDepth)
    return false;
  const auto operand = [&](unsigned i) { return type_ == Type::F64 ? def->operandPair(i) : Float{def->operand(i)}; };
  if ((def->op == Op::FNeg || def->op == Op::FAbs) && def->type == type_)
    return isCanonical(operand(0), depth + 1);
  if (def->op == Op::Select)
    return isCanonical(operand(1), depth + 1) && isCanonical(operand(2), depth + 1);
  if (def->op == Op::Pack && type_ == Type::V2F16) {
    const FloatOps half(b_, Type::F16);
    return half.isCanonical(operand(0), depth + 1) && half.isCanonical(operand(1), depth + 1);
  }
  if ((def->op == Op::FMin || def->op == Op::FMax) && !minMaxCanonicalizes())
    return def->type == type_ && isCanonical(operand(0), depth + 1) &&
           isCanonical(operand(ir::slotsOf(type_)), depth + 1);
  return computes(*def, type_);
}

bool FloatOps::minMaxCanonicalizes() const {
  const ir::FloatMode mode = b_.function().floatMode;
  return !target().has(Feature::MinMaxKeepsDenormals) ||
         (type_ == Type::F32 ? mode.denormals32 : mode.denormals16And64);
}

Float FloatOps::canonicalize(Float a) const {
  if (isCanonical(a))
    return a;
  return minMaxCanonicalizes() ? strict().generic(Op::FMax, a, a) : strict().multiply(a, constant(1));
}

/// In IEEE mode the hardware's minimum of a signalling NaN is a NaN, and not the other operand.
Float FloatOps::quiet(Float a) const {
  return target().has(Feature::IeeeMode) && b_.function().floatMode.ieee && !latitude_.fast.noNaNs() ? canonicalize(a)
                                                                                                     : a;
}

Float FloatOps::propagateNaN(Op ignoring, FloatOpcodes propagating, Op ofThree, Float a, Float b) const {
  if (latitude_.fast.noNaNs())
    return generic(ignoring, a, b);
  if (has(propagating.of(type_)))
    return machine(propagating, {a, b});
  if (type_ == Type::F32 && has(ofThree))
    return machine(ofThree, {a, b, b});
  return select(compare(FloatPredicate::Ord, a, b), generic(ignoring, a, b), constant(NAN));
}

Float FloatOps::minimum(Float a, Float b) const {
  return propagateNaN(Op::FMin, {Op::v_minimum_f16, Op::v_minimum_f32, Op::v_minimum_f64}, Op::v_minimum3_f32, a, b);
}

Float FloatOps::maximum(Float a, Float b) const {
  return propagateNaN(Op::FMax, {Op::v_maximum_f16, Op::v_maximum_f32, Op::v_maximum_f64}, Op::v_maximum3_f32, a, b);
}

/// Whether a float must be scaled up before the transcendental unit, which flushes denormals, sees it.
Value FloatOps::isDenormalInput(Float a) const {
  constexpr Op kNeverDenormal[] = {Op::v_cvt_f32_f16,    Op::v_cvt_f32_i32,    Op::v_cvt_f32_u32,
                                   Op::v_cvt_f32_ubyte0, Op::v_frexp_mant_f32, Op::v_sqrt_f32};
  const ir::Inst* def = definition(a);
  if (!keepsDenormals() || (def != nullptr && std::ranges::count(kNeverDenormal, def->op) != 0))
    return Value::boolean(false);
  return strict().compare(FloatPredicate::Olt, a, constant(0x1p-126));
}

bool FloatOps::roundsInHardware() const { return type_ != Type::F64 || has(Op::v_trunc_f64); }

/// Clears the bits of a double's fraction that are worth less than one.
Float FloatOps::truncateByBits(Float a) const {
  constexpr uint32_t kFractionBits = 52, kBias = 1023;
  const Value exponent = b_.sub(b_.zeroExtend(b_.lshr(a.hi, dword(kFractionBits - 32)), 11), dword(kBias));
  const Value kept = b_.op(Op::UMin, Type::I32, {exponent, dword(kFractionBits)});
  const Float whole = b_.bitAnd(a, b_.ashr(ir::Pair::constant(~uint64_t{0} << kFractionBits), kept));
  const Float zero{dword(0), b_.bitAnd(a.hi, dword(signBitsOf(type_)))};
  return select(b_.compare(ir::IntPredicate::Slt, exponent, dword(0)), zero, whole);
}

/// Adding a negative zero keeps the sign of either zero, unless the mode rounds down.
Float FloatOps::roundByTruncating(Float a, FloatPredicate fallsShort, double step) const {
  const Float whole = truncateByBits(a);
  const Float sum = strict().add(whole, select(strict().compare(fallsShort, a, whole), constant(step), constant(-0.0)));
  return latitude_.inAnyMode ? copySign(sum, a) : sum;
}

Float FloatOps::truncate(Float a) const {
  return roundsInHardware() ? machine({Op::v_trunc_f16, Op::v_trunc_f32, Op::v_trunc_f64}, {a}) : truncateByBits(a);
}

Float FloatOps::floor(Float a) const {
  return roundsInHardware() ? machine({Op::v_floor_f16, Op::v_floor_f32, Op::v_floor_f64}, {a})
                            : roundByTruncating(a, FloatPredicate::Olt, -1);
}

Float FloatOps::ceiling(Float a) const {
  return roundsInHardware() ? machine({Op::v_ceil_f16, Op::v_ceil_f32, Op::v_ceil_f64}, {a})
                            : roundByTruncating(a, FloatPredicate::Ogt, 1);
}

Float FloatOps::roundToEven(Float a) const {
  if (roundsInHardware())
    return machine({Op::v_rndne_f16, Op::v_rndne_f32, Op::v_rndne_f64}, {a});
  const FloatOps exact = strict();
  if (latitude_.inAnyMode) {
    const Value isTie = exact.compare(FloatPredicate::Oeq, absolute(exact.subtract(a, truncate(a))), constant(0.5));
    const Float scale = select(isTie, constant(2), constant(1)), inverse = select(isTie, constant(0.5), constant(1));
    return exact.multiply(roundAwayFromZero(exact.multiply(a, inverse)), scale);
  }
  // From 2^52 on, doubles are whole, so an addition that takes one there rounds it.
  const Float limit = constant(0x1p52), magnitude = absolute(a);
  const Float rounded = copySign(exact.subtract(exact.add(magnitude, limit), limit), a);
  return select(exact.compare(FloatPredicate::Oge, magnitude, limit), a, rounded);
}

Float FloatOps::roundAwayFromZero(Float a) const {
  if (latitude_.inAnyMode) {
    const FloatOps exact = strict();
    const Float whole = truncate(a);
    const Value carries = exact.compare(FloatPredicate::Oge, absolute(exact.subtract(a, whole)), constant(0.5));
    return exact.add(whole, copySign(select(carries, constant(1), constant(0)), a));
  }
  // Adding just under a half carries over exactly those that are at least halfway.
  const double underHalf = type_ == Type::F16 ? 0x1.ffcp-2 : type_ == Type::F32 ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2;
  return truncate(strict().add(a, copySign(constant(underHalf), a)));
}

Float FloatOps::scale(Float a, Value exponent) const {
  if (exponent.isConstant(0))
    return a;
  if (type_ == Type::F16)
    exponent = b_.op(Op::SMax, Type::I32, {b_.op(Op::SMin, Type::I32, {exponent, dword(0x7fff)}), dword(-0x8000)});
  return machine({Op::v_ldexp_f16, Op::v_ldexp_f32, Op::v_ldexp_f64}, {a, {exponent}});
}

Value FloatOps::suitsFrexp(Float a) const {
  return target().has(Feature::FrexpBug) ? strict().compare(FloatPredicate::Olt, absolute(a), constant(INFINITY))
                                         : Value::boolean(true);
}

Float FloatOps::mantissa(Float a) const {
  int exponent = 0;
  if (const std::optional<double> value = constantValue(a); value && isCanonical(a))
    return constant(std::frexp(*value, &exponent));
  return select(suitsFrexp(a), machine(opcodes::kMantissa, {a}), a);
}

Value FloatOps::exponent(Float a) const {
  if (const std::optional<double> value = constantValue(a); value && isCanonical(a))
    return dword(std::isnormal(*value) ? std::ilogb(*value) + 1 : 0);
  const Value result = b_.select(suitsFrexp(a), machine(opcodes::kExponent, {a}).lo, dword(0));
  return type_ == Type::F16 ? b_.signExtend(result, 16) : result;
}

} // namespace swell::import
