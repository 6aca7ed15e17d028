// Casts, and the intrinsics that convert floats.
#include "import/arith/Conversions.h"
#include "import/arith/Lowerings.h"

#include <llvm/IR/FPEnv.h>

namespace swell::import {
namespace {

using llvm::Instruction;
namespace id = llvm::Intrinsic;

/// The result of a conversion to an integer, as a value of that width is held.
Words asResult(const IntegerOps& to, const Words& words) { return to.bits() == 1 ? Words{to.toBoolean(words)} : words; }

/// Keeps each element where it is, even in the middle of a dword.
void truncate(Context& cx, const Instruction& cast, Shape from, Shape to) {
  const std::span<const Component> whole = cx.components(cast.getOperand(0));
  Components kept;
  for (unsigned i = 0; i < from.elements; ++i)
    llvm::append_range(kept, whole.subspan(i * from.elementComponents(), to.elementComponents()));
  cx.defineComponents(cast, kept);
}

void resizeIntegers(Context& cx, const Instruction& cast) {
  const Shape fromShape = cx.shapeOf(cast.getOperand(0)), toShape = cx.shapeOf(&cast);
  if (toShape.elementBits <= fromShape.elementBits && !toShape.isBoolean())
    return truncate(cx, cast, fromShape, toShape);
  const IntegerOps from(cx.builder, fromShape.elementBits), to(cx.builder, toShape.elementBits);
  const Sign sign = cast.getOpcode() == Instruction::SExt ? Sign::Signed : Sign::Unsigned;
  mapElements(cx, cast, 1, [&](Operands in) {
    return asResult(to, from.resize(from.bits() == 1 ? from.fromBoolean(in[0][0]) : in[0], sign, to.bits()));
  });
}

void convertToFloats(Context& cx, const Instruction& cast, Sign sign) {
  const IntegerOps from(cx.builder, cx.shapeOf(cast.getOperand(0)).elementBits);
  const FloatFormat format = formatOf(cast.getType());
  mapElements(cx, cast, 1, [&](Operands in) {
    if (from.bits() != 1)
      return wordsOf(integerToFloat(from, in[0], sign, format));
    const IntegerOps to(cx.builder, cx.shapeOf(&cast).elementBits);
    const llvm::APFloat one =
        llvm::APFloat::getOne(cast.getType()->getScalarType()->getFltSemantics(), sign == Sign::Signed);
    return to.select(in[0][0], to.constant(one.bitcastToAPInt()), to.constant(0));
  });
}

void convertToIntegers(Context& cx, const Instruction& inst, Sign sign, decltype(floatToInteger) convert,
                       Float (FloatOps::*round)(Float) const = nullptr) {
  const IntegerOps to(cx.builder, cx.shapeOf(&inst).elementBits);
  const FloatFormat from = formatOf(inst.getOperand(0)->getType());
  const FloatFormat format = widenedIfLacking(cx.fn.target, from);
  const FloatOps ops(cx.builder, computedAs(format), latitudeOf(cx, inst));
  mapElements(cx, inst, 1, [&](Operands in) {
    const Float value = convertFloat(cx.builder, pairOf(in[0]), from, format);
    return asResult(to, convert(round != nullptr ? (ops.*round)(value) : value, format, to, sign));
  });
}

void convertFloats(Context& cx, const Instruction& inst, FloatFormat from, FloatFormat to) {
  mapElements(cx, inst, 1, [&](Operands in) { return wordsOf(convertFloat(cx.builder, pairOf(in[0]), from, to)); });
}

/// Steps from the nearest value to its neighbour, if it lies on the wrong side. So the mode need not change.
Words truncateInDirection(ir::Builder& b, Float value, FloatFormat from, FloatFormat to, llvm::RoundingMode direction) {
  using enum ir::FloatPredicate;
  const FloatFormat wide = widenedIfLacking(b.function().target, from);
  const FloatOps ops(b, computedAs(wide));
  const Float nearest = convertFloat(b, value, from, to), exact = convertFloat(b, value, from, wide);
  const Float found = convertFloat(b, nearest, to, wide);
  const ir::Value isTooLarge = ops.compare(Ogt, ops.absolute(found), ops.absolute(exact));
  const ir::Value isWrong =
      direction == llvm::RoundingMode::TowardZero
          ? isTooLarge
          : ops.compare(direction == llvm::RoundingMode::TowardPositive ? Olt : Ogt, found, exact);
  return {b.add(nearest.lo, b.select(isWrong, b.select(isTooLarge, dword(~0U), dword(1)), dword(0)))};
}

void lowerRoundedTruncation(Context& cx, const llvm::CallInst& call) {
  const auto* name =
      llvm::cast<llvm::MDString>(llvm::cast<llvm::MetadataAsValue>(call.getArgOperand(1))->getMetadata());
  const llvm::RoundingMode direction = *llvm::convertStrToRoundingMode(name->getString());
  const FloatFormat from = formatOf(call.getArgOperand(0)->getType()), to = formatOf(call.getType());
  if (direction == llvm::RoundingMode::NearestTiesToEven)
    return convertFloats(cx, call, from, to);
  if (direction == llvm::RoundingMode::NearestTiesToAway ||
      call.getType()->getScalarSizeInBits() >= call.getArgOperand(0)->getType()->getScalarSizeInBits())
    refuseOnTarget(cx, call);
  mapElements(cx, call, 1, [&](Operands in) {
    if (direction == llvm::RoundingMode::TowardZero && from == FloatFormat::Single && to == FloatFormat::Half)
      return Words{cx.builder.machine(ir::Op::v_cvt_pk_rtz_f16_f32, {in[0][0], dword(0)}).result()};
    return truncateInDirection(cx.builder, pairOf(in[0]), from, to, direction);
  });
}

void resizeFloats(Context& cx, const Instruction& cast) {
  const FloatFormat from = formatOf(cast.getOperand(0)->getType()), to = formatOf(cast.getType());
  const ir::Op ofTwo = to == FloatFormat::Half ? ir::Op::v_cvt_pk_f16_f32 : ir::Op::v_cvt_pk_bf16_f32;
  if (cast.isCast() && from == FloatFormat::Single && to != FloatFormat::Double &&
      cx.shapeOf(&cast).elements % 2 == 0 && hasInstruction(cx.fn.target, ir::toOpcode(ofTwo))) {
    const Values singles = cx.elements(cast.getOperand(0));
    Values pairs;
    for (unsigned i = 0; i < singles.size(); i += 2)
      pairs.push_back(cx.builder.machine(ofTwo, {singles[i], singles[i + 1]}).result());
    return cx.definePacked(cast, pairs);
  }
  convertFloats(cx, cast, from, to);
}

} // namespace

void lowerCast(Context& cx, const Instruction& cast, unsigned opcode) {
  switch (opcode) {
  case Instruction::FPTrunc:
  case Instruction::FPExt: return resizeFloats(cx, cast);
  case Instruction::UIToFP: return convertToFloats(cx, cast, Sign::Unsigned);
  case Instruction::SIToFP: return convertToFloats(cx, cast, Sign::Signed);
  case Instruction::FPToUI: return convertToIntegers(cx, cast, Sign::Unsigned, floatToInteger);
  case Instruction::FPToSI: return convertToIntegers(cx, cast, Sign::Signed, floatToInteger);
  default: return resizeIntegers(cx, cast);
  }
}

bool lowerConversionIntrinsic(Context& cx, const llvm::CallInst& call, unsigned key) {
  switch (key) {
  case id::fptrunc_round: lowerRoundedTruncation(cx, call); return true;
  case id::convert_from_fp16: convertFloats(cx, call, FloatFormat::Half, formatOf(call.getType())); return true;
  case id::convert_to_fp16:
    convertFloats(cx, call, formatOf(call.getArgOperand(0)->getType()), FloatFormat::Half);
    return true;
  case id::fptoui_sat: convertToIntegers(cx, call, Sign::Unsigned, floatToIntegerSaturating); return true;
  case id::fptosi_sat: convertToIntegers(cx, call, Sign::Signed, floatToIntegerSaturating); return true;
  case id::lrint:
  case id::llrint: convertToIntegers(cx, call, Sign::Signed, floatToInteger, &FloatOps::roundToEven); return true;
  case id::lround:
  case id::llround:
    convertToIntegers(cx, call, Sign::Signed, floatToInteger, &FloatOps::roundAwayFromZero);
    return true;
  default: return false;
  }
}

} // namespace swell::import
