// Casts, and the intrinsics that convert floats to integers.
#include "import/arith/Conversions.h"
#include "import/arith/Lowerings.h"

namespace swell::import {
namespace {

using llvm::Instruction;
namespace id = llvm::Intrinsic;

/// The result of a conversion to an integer, as a value of that width is held.
Words asResult(const IntegerOps& to, const Words& words) { return to.bits() == 1 ? Words{to.toBoolean(words)} : words; }

/// Keeps each element where it is, even in the middle of a dword.
void truncate(Context& cx, const llvm::CastInst& cast, Shape from, Shape to) {
  const std::span<const Component> whole = cx.components(cast.getOperand(0));
  Components kept;
  for (unsigned i = 0; i < from.elements; ++i)
    llvm::append_range(kept, whole.subspan(i * from.elementComponents(), to.elementComponents()));
  cx.defineComponents(cast, kept);
}

void resizeIntegers(Context& cx, const llvm::CastInst& cast) {
  const Shape fromShape = cx.shapeOf(cast.getOperand(0)), toShape = cx.shapeOf(&cast);
  if (toShape.elementBits <= fromShape.elementBits && !toShape.isBoolean())
    return truncate(cx, cast, fromShape, toShape);
  const IntegerOps from(cx.builder, fromShape.elementBits), to(cx.builder, toShape.elementBits);
  const Sign sign = cast.getOpcode() == Instruction::SExt ? Sign::Signed : Sign::Unsigned;
  mapElements(cx, cast, 1, [&](Operands in) {
    return asResult(to, from.resize(from.bits() == 1 ? from.fromBoolean(in[0][0]) : in[0], sign, to.bits()));
  });
}

void convertToFloats(Context& cx, const llvm::CastInst& cast, Sign sign) {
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
  mapElements(cx, inst, 1, [&](Operands in) {
    const Float value = convertFloat(cx.builder, pairOf(in[0]), from, format);
    return asResult(to, convert(round != nullptr ? (FloatOps(cx.builder, computedAs(format)).*round)(value) : value,
                                format, to, sign));
  });
}

void resizeFloats(Context& cx, const llvm::CastInst& cast) {
  const FloatFormat from = formatOf(cast.getSrcTy()), to = formatOf(cast.getDestTy());
  const ir::Op ofTwo = to == FloatFormat::Half ? ir::Op::v_cvt_pk_f16_f32 : ir::Op::v_cvt_pk_bf16_f32;
  if (from == FloatFormat::Single && to != FloatFormat::Double && cx.shapeOf(&cast).elements % 2 == 0 &&
      hasInstruction(cx.fn.target, ir::toOpcode(ofTwo))) {
    const Values singles = cx.elements(cast.getOperand(0));
    Values pairs;
    for (unsigned i = 0; i < singles.size(); i += 2)
      pairs.push_back(cx.builder.machine(ofTwo, {singles[i], singles[i + 1]}).result());
    return cx.definePacked(cast, pairs);
  }
  mapElements(cx, cast, 1, [&](Operands in) { return wordsOf(convertFloat(cx.builder, pairOf(in[0]), from, to)); });
}

} // namespace

void lowerCast(Context& cx, const llvm::CastInst& cast) {
  switch (cast.getOpcode()) {
  case Instruction::FPTrunc:
  case Instruction::FPExt: return resizeFloats(cx, cast);
  case Instruction::UIToFP: return convertToFloats(cx, cast, Sign::Unsigned);
  case Instruction::SIToFP: return convertToFloats(cx, cast, Sign::Signed);
  case Instruction::FPToUI: return convertToIntegers(cx, cast, Sign::Unsigned, floatToInteger);
  case Instruction::FPToSI: return convertToIntegers(cx, cast, Sign::Signed, floatToInteger);
  default: return resizeIntegers(cx, cast);
  }
}

bool lowerConversionIntrinsic(Context& cx, const llvm::CallInst& call) {
  switch (call.getIntrinsicID()) {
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
