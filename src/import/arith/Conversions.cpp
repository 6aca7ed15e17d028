// Where a conversion takes two steps, the first rounds to odd: it ors all that it drops into its last bit, and so the
// second rounds as if it saw the whole value.
#include "import/arith/Conversions.h"

#include "ir/fold/Expression.h"
#include "support/Error.h"

#include <llvm/IR/Type.h>

#include <cmath>

namespace swell::import {
namespace {

using ir::Builder;
using ir::FloatPredicate;
using ir::Op;
using ir::Type;
using ir::Value;
using llvm::APInt;

/// A conversion, which every FloatOps emits alike.
Float convert(Builder& b, Op op, Float value) { return FloatOps(b, Type::F32).machine(op, {value}); }

Value isNonZero(Builder& b, Value value) { return b.op(Op::UMin, Type::I32, {value, dword(1)}); }

bool computesHalves(const Builder& b) {
  return widenedIfLacking(b.function().target, FloatFormat::Half) == FloatFormat::Half;
}

Float singleToBFloat(Builder& b, Float value) {
  if (hasInstruction(b.function().target, Opcode::v_cvt_pk_bf16_f32))
    return {b.machine(Op::v_cvt_pk_bf16_f32, {value.lo, dword(0)}).result()};
  const Value lastKept = b.zeroExtend(b.lshr(value.lo, dword(16)), 1);
  const Value rounded = b.add(b.add(value.lo, lastKept), dword(0x7fff));
  const FloatOps single(b, Type::F32);
  const Float result =
      single.select(single.compare(FloatPredicate::Ord, value, value), {rounded}, single.constant(NAN));
  return {b.lshr(result.lo, dword(16))};
}

/// To so few bits that the float is exact even among its denormals, where a bfloat still has values.
Float doubleToOddSingle(Builder& b, Float value, FloatFormat goal) {
  const unsigned dropped = goal == FloatFormat::BFloat ? 8 : 0;
  const Value mask = dword((1U << dropped) - 1);
  const Value sticky = isNonZero(b, b.bitOr(b.bitAnd(value.hi, mask), value.lo));
  const Value high = b.bitOr(b.bitAnd(value.hi, dword(~mask.bits())), b.shl(sticky, dword(dropped)));
  return convert(b, Op::v_cvt_f32_f64, {dword(0), high});
}

Float dwordToSingle(Builder& b, Value value, Sign sign) {
  constexpr Op kOfByte[] = {Op::v_cvt_f32_ubyte0, Op::v_cvt_f32_ubyte1, Op::v_cvt_f32_ubyte2, Op::v_cvt_f32_ubyte3};
  const ir::Inst* def = b.function().defOf(value);
  const std::optional<ir::Field> field = def != nullptr && def->type == Type::I32 ? ir::fieldOf(*def) : std::nullopt;
  if (field && !field->isSigned && field->width == 8 && field->offset % 8 == 0)
    return convert(b, kOfByte[field->offset / 8], {field->source});
  return convert(b, sign == Sign::Signed ? Op::v_cvt_f32_i32 : Op::v_cvt_f32_u32, {value});
}

Float dwordToDouble(Builder& b, Value value, Sign sign) {
  return convert(b, sign == Sign::Signed ? Op::v_cvt_f64_i32 : Op::v_cvt_f64_u32, {value});
}

Float pairToDouble(Builder& b, ir::Pair value, Sign sign) {
  const FloatOps ops(b, Type::F64);
  return ops.fma(dwordToDouble(b, value.hi, sign), ops.constant(0x1p32), dwordToDouble(b, value.lo, Sign::Unsigned));
}

Float dwordToFloat(Builder& b, Value value, unsigned bits, Sign sign, FloatFormat to) {
  if (to == FloatFormat::Half && bits <= 16 && computesHalves(b))
    return convert(b, sign == Sign::Signed ? Op::v_cvt_f16_i16 : Op::v_cvt_f16_u16, {value});
  // What a float must round is too large for a half anyway.
  if (to == FloatFormat::Double || (to == FloatFormat::BFloat && bits > 24))
    return convertFloat(b, dwordToDouble(b, value, sign), FloatFormat::Double, to);
  return convertFloat(b, dwordToSingle(b, value, sign), FloatFormat::Single, to);
}

/// Converts the leading dword or two, and scales the result.
Float wideToFloat(const IntegerOps& ops, const Words& value, FloatFormat to) {
  Builder& b = ops.builder();
  const bool viaDouble = to == FloatFormat::Double || to == FloatFormat::BFloat;
  const unsigned dropped = value.size() - (to == FloatFormat::Double ? 2 : 1);
  const Words leading(value.begin() + (value.size() - dropped), value.end());
  Words shift = ops.withBits(32 * dropped).leadingZeros(leading, false);
  shift.resize(value.size(), dword(0));
  Words top = ops.shiftLeft(value, shift);
  Value rest = dword(0);
  for (unsigned i = 0; i < dropped; ++i)
    rest = b.bitOr(rest, top[i]);
  top.erase(top.begin(), top.begin() + dropped);
  top[0] = b.bitOr(top[0], isNonZero(b, rest));

  const FloatFormat format = viaDouble ? FloatFormat::Double : FloatFormat::Single;
  const Float converted = top.size() == 2 ? pairToDouble(b, pairOf(top), Sign::Unsigned)
                                          : dwordToFloat(b, top[0], 32, Sign::Unsigned, format);
  return convertFloat(b, FloatOps(b, computedAs(format)).scale(converted, b.sub(dword(32 * dropped), shift[0])), format,
                      to);
}

Value floatToDword(const FloatOps& ops, Float value, Sign sign) {
  constexpr FloatOpcodes kSigned{Op::v_cvt_i16_f16, Op::v_cvt_i32_f32, Op::v_cvt_i32_f64};
  constexpr FloatOpcodes kUnsigned{Op::v_cvt_u16_f16, Op::v_cvt_u32_f32, Op::v_cvt_u32_f64};
  return ops.machine(sign == Sign::Signed ? kSigned : kUnsigned, {value}).lo;
}

/// Takes off one dword after another, from the top. Each subtraction is exact.
Words floatToWide(const FloatOps& ops, Float value, const IntegerOps& to, Sign sign) {
  const unsigned size = (to.bits() + 31) / 32;
  // A double holds what is left of a negative number too, so that needs no negation.
  const bool keepsSign = sign == Sign::Signed && ops.type() == Type::F64 && size == 2;
  Float rest = keepsSign ? ops.truncate(value) : sign == Sign::Signed ? ops.absolute(value) : value;
  Words result(size, dword(0));
  for (int i = std::min(size, ops.type() == Type::F64 ? 32U : 4U) - 1; i > 0; --i) {
    const Float scaled = ops.multiply(rest, ops.constant(std::ldexp(1, -32 * i)));
    const Float digit = keepsSign ? ops.floor(scaled) : ops.truncate(scaled);
    result[i] = floatToDword(ops, digit, keepsSign ? Sign::Signed : Sign::Unsigned);
    rest = ops.fma(digit, ops.constant(-std::ldexp(1, 32 * i)), rest);
  }
  result[0] = floatToDword(ops, rest, Sign::Unsigned);
  if (sign == Sign::Unsigned || keepsSign)
    return result;
  return to.negateIf(result, Words(size, ops.builder().ashr(wordsOf(value).back(), dword(31))));
}

FloatFormat atLeastSingle(FloatFormat format) { return format == FloatFormat::Double ? format : FloatFormat::Single; }

} // namespace

FloatFormat formatOf(const llvm::Type* type) {
  switch (type->getScalarType()->getTypeID()) {
  case llvm::Type::HalfTyID: return FloatFormat::Half;
  case llvm::Type::BFloatTyID: return FloatFormat::BFloat;
  case llvm::Type::FloatTyID: return FloatFormat::Single;
  case llvm::Type::DoubleTyID: return FloatFormat::Double;
  default: unsupported("arithmetic on a floating-point type wider than double");
  }
}

FloatFormat widenedIfLacking(const Target& target, FloatFormat format) {
  return format == FloatFormat::Half && hasInstruction(target, Opcode::v_add_f16) ? format : atLeastSingle(format);
}

Float convertFloat(Builder& b, Float value, FloatFormat from, FloatFormat to) {
  if (from == to)
    return value;
  if (from == FloatFormat::Half)
    value = convert(b, Op::v_cvt_f32_f16, value);
  else if (from == FloatFormat::BFloat)
    value = {b.shl(value.lo, dword(16))};
  else if (from == FloatFormat::Double)
    value = to == FloatFormat::Single ? convert(b, Op::v_cvt_f32_f64, value) : doubleToOddSingle(b, value, to);

  if (to == FloatFormat::Single)
    return value;
  if (to == FloatFormat::BFloat)
    return singleToBFloat(b, value);
  return convert(b, to == FloatFormat::Half ? Op::v_cvt_f16_f32 : Op::v_cvt_f64_f32, value);
}

Float integerToFloat(const IntegerOps& from, const Words& value, Sign sign, FloatFormat to) {
  Builder& b = from.builder();
  if (sign == Sign::Signed && from.bits() > 32 && from.significantBits(value, Sign::Unsigned) < from.bits())
    sign = Sign::Unsigned;
  const unsigned bits = std::max(1U, from.significantBits(value, sign));
  const IntegerOps ops = from.withBits((bits + 31) / 32 * 32);
  const Words words = from.resize(value, sign, ops.bits());
  if (words.size() == 1)
    return dwordToFloat(b, words[0], bits, sign, to);
  if (words.size() == 2 && to == FloatFormat::Double)
    return pairToDouble(b, pairOf(words), sign);
  if (sign == Sign::Unsigned)
    return wideToFloat(ops, words, to);
  const Value negative = ops.signMask(words)[0];
  const Type type = to == FloatFormat::BFloat ? Type::F16 : computedAs(to);
  return FloatOps(b, type).copySign(wideToFloat(ops, ops.absolute(words), to), {negative, negative});
}

Words floatToInteger(Float value, FloatFormat from, const IntegerOps& to, Sign sign) {
  Builder& b = to.builder();
  const FloatFormat format =
      from == FloatFormat::Half && to.bits() <= 16 && computesHalves(b) ? from : atLeastSingle(from);
  const FloatOps ops(b, computedAs(format));
  value = convertFloat(b, value, from, format);
  if (to.bits() <= 32 || from == FloatFormat::Half)
    return to.withBits(32).resize({floatToDword(ops, value, sign)}, sign, to.bits());
  return floatToWide(ops, value, to, sign);
}

/// The hardware's conversions to a dword saturate already.
Words floatToIntegerSaturating(Float value, FloatFormat from, const IntegerOps& to, Sign sign) {
  const FloatFormat format = atLeastSingle(from);
  const FloatOps ops(to.builder(), computedAs(format));
  value = convertFloat(to.builder(), value, from, format);
  const unsigned bits = to.bits();
  if (bits <= 32)
    return to.withBits(32).clampTo({floatToDword(ops, value, sign)}, sign, bits);

  const bool isSigned = sign == Sign::Signed;
  const double limit = std::ldexp(1, bits - isSigned);
  Words result = floatToWide(ops, value, to, sign);
  result = to.select(ops.compare(FloatPredicate::Oge, value, ops.constant(limit)),
                     to.constant(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), result);
  if (!isSigned)
    return to.select(ops.compare(FloatPredicate::Ogt, value, ops.constant(0)), result, to.constant(0));
  result = to.select(ops.compare(FloatPredicate::Ole, value, ops.constant(-limit)),
                     to.constant(APInt::getSignedMinValue(bits)), result);
  return to.select(ops.compare(FloatPredicate::Ord, value, value), result, to.constant(0));
}

} // namespace swell::import
