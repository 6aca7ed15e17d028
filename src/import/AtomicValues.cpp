#include "import/AtomicValues.h"

#include "import/arith/Conversions.h"
#include "support/Error.h"

#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

using ir::IntPredicate;
using ir::Pair;
using ir::Value;
using Rmw = llvm::AtomicRMWInst;

/// `Word` is a Value or a Pair, and its operands are extended as the operation reads them.
template <class Word>
Word updateInteger(ir::Builder& builder, Rmw::BinOp update, Word old, Word operand) {
  const auto constant = [](int64_t number) {
    if constexpr (std::is_same_v<Word, Pair>)
      return Pair::constant(number);
    else
      return Value::constant(static_cast<uint32_t>(number));
  };
  const auto holds = [&](IntPredicate predicate) { return builder.compare(predicate, old, operand); };
  switch (update) {
  case Rmw::Add: return builder.add(old, operand);
  case Rmw::Sub: return builder.sub(old, operand);
  case Rmw::And: return builder.bitAnd(old, operand);
  case Rmw::Nand: return builder.bitXor(builder.bitAnd(old, operand), constant(-1));
  case Rmw::Or: return builder.bitOr(old, operand);
  case Rmw::Xor: return builder.bitXor(old, operand);
  case Rmw::Max: return builder.select(holds(IntPredicate::Sgt), old, operand);
  case Rmw::Min: return builder.select(holds(IntPredicate::Slt), old, operand);
  case Rmw::UMax: return builder.select(holds(IntPredicate::Ugt), old, operand);
  case Rmw::UMin: return builder.select(holds(IntPredicate::Ult), old, operand);
  case Rmw::UIncWrap: return builder.select(holds(IntPredicate::Uge), constant(0), builder.add(old, constant(1)));
  case Rmw::UDecWrap: {
    const Value isZero = builder.compare(IntPredicate::Eq, old, constant(0));
    return builder.select(builder.logicOr(isZero, holds(IntPredicate::Ugt)), operand, builder.sub(old, constant(1)));
  }
  case Rmw::USubCond: return builder.select(holds(IntPredicate::Uge), builder.sub(old, operand), old);
  case Rmw::USubSat: return builder.select(holds(IntPredicate::Uge), builder.sub(old, operand), constant(0));
  default: unsupported("atomicrmw " + Rmw::getOperationName(update).str());
  }
}

Float updateFloat(const FloatOps& floats, Rmw::BinOp update, Float old, Float operand) {
  switch (update) {
  case Rmw::FAdd: return floats.add(old, operand);
  case Rmw::FSub: return floats.subtract(old, operand);
  case Rmw::FMax: return floats.maximumNumber(old, operand);
  case Rmw::FMin: return floats.minimumNumber(old, operand);
  case Rmw::FMaximum: return floats.maximum(old, operand);
  case Rmw::FMinimum: return floats.minimum(old, operand);
  default: unsupported("atomicrmw " + Rmw::getOperationName(update).str());
  }
}

Values updateFloats(Context& cx, const Rmw& inst, const Values& old, const Values& operand) {
  ir::Builder& builder = cx.builder;
  const Shape shape = cx.shapeOf(&inst);
  const FloatFormat format = formatOf(inst.getType());
  const Rmw::BinOp update = inst.getOperation();
  if (format == FloatFormat::Half && shape.elements == 2 && isPairwise(cx, shape) && update != Rmw::FMaximum &&
      update != Rmw::FMinimum)
    return wordsOf(updateFloat({builder, ir::Type::V2F16}, update, pairOf(old), pairOf(operand)));

  Components olds, operands, results;
  unpack(builder, old, shape, olds);
  unpack(builder, operand, shape, operands);
  const FloatFormat computed = widenedIfLacking(cx.fn.target, format);
  for (unsigned i = 0; i < olds.size(); i += shape.elementComponents()) {
    const auto read = [&](const Components& from) {
      const Float element{from[i].read(builder), format == FloatFormat::Double ? from[i + 1].read(builder) : Value()};
      return convertFloat(builder, element, format, computed);
    };
    const Float left = read(olds), right = read(operands);
    const Float result = updateFloat({builder, computedAs(computed)}, update, left, right);
    llvm::append_range(results, wordsOf(convertFloat(builder, result, computed, format)));
  }
  return pack(builder, results, shape);
}

} // namespace

Values computeUpdate(Context& cx, const Rmw& inst, const Values& old, const Values& operand) {
  const Rmw::BinOp update = inst.getOperation();
  if (update == Rmw::Xchg)
    return operand;
  if (inst.isFloatingPointOperation())
    return updateFloats(cx, inst, old, operand);
  if (old.size() == 2)
    return wordsOf(updateInteger(cx.builder, update, pairOf(old), pairOf(operand)));
  const unsigned bits = cx.shapeOf(&inst).bits();
  const auto extend = [&](Value value) {
    return update == Rmw::Max || update == Rmw::Min ? cx.builder.signExtend(value, bits)
                                                    : cx.builder.zeroExtend(value, bits);
  };
  return {updateInteger(cx.builder, update, extend(old[0]), extend(operand[0]))};
}

} // namespace swell::import
