#include "import/Vectors.h"

#include <llvm/IR/Constants.h>

namespace swell::import {
namespace {

using ir::Value;

Value readIndex(Context& cx, const llvm::Value* index) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(index))
    return Value::constant(static_cast<uint32_t>(number->getLimitedValue(~0U)));
  return cx.zeroExtended(index).lo;
}

/// The first component of the member that `indices` name.
unsigned firstComponent(const llvm::Type* type, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout) {
  unsigned first = 0;
  for (unsigned index : indices) {
    if (const auto* structure = llvm::dyn_cast<llvm::StructType>(type)) {
      for (const llvm::Type* field : structure->elements().take_front(index))
        first += countComponents(field, layout);
      type = structure->getElementType(index);
    } else {
      type = type->getArrayElementType();
      first += index * countComponents(type, layout);
    }
  }
  return first;
}

Values extractAtVariableIndex(Context& cx, const llvm::Value* vector, Shape shape, Value index) {
  ir::Builder& builder = cx.builder;
  if (shape.isNarrowVector()) {
    const Value dword =
        selectByIndex(builder, ir::Type::I32, cx.packed(vector), index, std::countr_zero(32 / shape.elementBits));
    return {builder.lshr(dword, builder.mul(index, Value::constant(shape.elementBits)))};
  }
  const Values elements = cx.elements(vector);
  Values result;
  for (unsigned part = 0; part < shape.elementComponents(); ++part) {
    Values choices;
    for (unsigned i = part; i < elements.size(); i += shape.elementComponents())
      choices.push_back(elements[i]);
    result.push_back(selectByIndex(builder, typeOfComponents(shape), std::move(choices), index));
  }
  return result;
}

/// Two insertions in a row that fill one dword with halves, as an array of pairs gives once it is a vector.
std::optional<Values> insertPair(Context& cx, const llvm::InsertElementInst& high, Value highIndex) {
  ir::Builder& builder = cx.builder;
  const auto* low = llvm::dyn_cast<llvm::InsertElementInst>(high.getOperand(0));
  if (low == nullptr || !low->hasOneUse())
    return std::nullopt;
  const Value lowIndex = readIndex(cx, low->getOperand(2));
  if (!lowIndex.isTemp() || (cx.fn.knownZero(lowIndex) & 1) == 0 ||
      builder.add(lowIndex, Value::constant(1)) != highIndex)
    return std::nullopt;
  Values dwords = cx.packed(low->getOperand(0));
  const Value lowHalf = cx.scalar(low->getOperand(1));
  replaceByIndex(builder, ir::Type::I32, dwords, {builder.pack(lowHalf, cx.scalar(high.getOperand(1)))},
                 builder.lshr(lowIndex, Value::constant(1)));
  return dwords;
}

Values insertNarrow(Context& cx, const llvm::InsertElementInst& inst, Shape shape, Value index) {
  ir::Builder& builder = cx.builder;
  if (const std::optional<Values> dwords = shape.elementBits == 16 ? insertPair(cx, inst, index) : std::nullopt)
    return *dwords;
  Values dwords = cx.packed(inst.getOperand(0));
  const Value shift = builder.mul(index, Value::constant(shape.elementBits));
  const Value mask = builder.shl(Value::constant((1U << shape.elementBits) - 1), shift);
  const Value field = builder.shl(cx.scalar(inst.getOperand(1)), shift);
  Values masks(dwords.size(), dwords.size() == 1 ? mask : Value::constant(0));
  replaceByIndex(builder, ir::Type::I32, masks, {mask}, builder.lshr(shift, Value::constant(5)));
  for (unsigned i = 0; i < dwords.size(); ++i)
    dwords[i] = builder.bitXor(builder.bitAnd(builder.bitXor(field, dwords[i]), masks[i]), dwords[i]);
  return dwords;
}

void insertAtVariableIndex(Context& cx, const llvm::InsertElementInst& inst, Shape shape, Value index) {
  if (shape.isNarrowVector())
    return cx.definePacked(inst, insertNarrow(cx, inst, shape, index));
  Values elements = cx.elements(inst.getOperand(0));
  replaceByIndex(cx.builder, typeOfComponents(shape), elements, cx.elements(inst.getOperand(1)), index);
  cx.defineElements(inst, elements);
}

} // namespace

Value selectByIndex(ir::Builder& builder, ir::Type type, Values choices, Value index, unsigned firstBit) {
  for (unsigned bit = firstBit; choices.size() > 1; ++bit) {
    const Value isOdd =
        builder.compare(ir::IntPredicate::Ne, builder.bitAnd(index, Value::constant(1U << bit)), Value::constant(0));
    for (size_t i = 0; i < choices.size(); i += 2)
      choices[i / 2] =
          i + 1 < choices.size() ? builder.op(ir::Op::Select, type, {isOdd, choices[i + 1], choices[i]}) : choices[i];
    choices.truncate((choices.size() + 1) / 2);
  }
  return choices.front();
}

void replaceByIndex(ir::Builder& builder, ir::Type type, std::span<Value> values, const Values& element, Value index) {
  for (unsigned i = 0; i < values.size(); ++i) {
    const Value isHere = builder.compare(ir::IntPredicate::Eq, index, Value::constant(i / element.size()));
    values[i] = builder.op(ir::Op::Select, type, {isHere, element[i % element.size()], values[i]});
  }
}

void lowerExtractElement(Context& cx, const llvm::ExtractElementInst& inst) {
  const llvm::Value* vector = inst.getVectorOperand();
  const Shape shape = cx.shapeOf(vector);
  const unsigned width = shape.elementComponents();
  const Value index = readIndex(cx, inst.getIndexOperand());
  if (index.isTemp())
    cx.defineElements(inst, extractAtVariableIndex(cx, vector, shape, index));
  else
    cx.defineAsPartOf(inst, vector, std::min(index.bits(), shape.elements - 1) * width, width);
}

void lowerInsertElement(Context& cx, const llvm::InsertElementInst& inst) {
  const Shape shape = cx.shapeOf(&inst);
  const Value index = readIndex(cx, inst.getOperand(2));
  if (index.isTemp())
    return insertAtVariableIndex(cx, inst, shape, index);
  const std::span<const Component> view = cx.components(inst.getOperand(1));
  const llvm::SmallVector<Component, 4> element(view.begin(), view.end());
  const std::span<Component> vector = cx.defineAsChanged(inst, inst.getOperand(0));
  if (index.bits() < shape.elements)
    std::ranges::copy(element, &vector[index.bits() * element.size()]);
}

void lowerShuffle(Context& cx, const llvm::ShuffleVectorInst& inst) {
  const Shape shape = cx.shapeOf(inst.getOperand(0));
  const unsigned width = shape.elementComponents();
  const llvm::ArrayRef<int> mask = inst.getShuffleMask();
  Components result(mask.size() * width);
  for (unsigned operand = 0; operand < 2; ++operand) {
    if (llvm::isa<llvm::UndefValue>(inst.getOperand(operand)))
      continue;
    const std::span<const Component> source = cx.components(inst.getOperand(operand));
    for (size_t i = 0; i < mask.size(); ++i)
      if (const unsigned element = mask[i] - operand * shape.elements; element < shape.elements)
        for (unsigned part = 0; part < width; ++part)
          result[i * width + part] = source[element * width + part];
  }
  cx.defineComponents(inst, result);
}

void lowerExtractValue(Context& cx, const llvm::ExtractValueInst& inst) {
  const llvm::Value* aggregate = inst.getAggregateOperand();
  cx.defineAsPartOf(inst, aggregate, firstComponent(aggregate->getType(), inst.getIndices(), cx.layout),
                    countComponents(inst.getType(), cx.layout));
}

void lowerInsertValue(Context& cx, const llvm::InsertValueInst& inst) {
  const std::span<const Component> view = cx.components(inst.getInsertedValueOperand());
  const Components member(view.begin(), view.end());
  const std::span<Component> aggregate = cx.defineAsChanged(inst, inst.getAggregateOperand());
  std::ranges::copy(member, aggregate.begin() + firstComponent(inst.getType(), inst.getIndices(), cx.layout));
}

void lowerBitCast(Context& cx, const llvm::BitCastInst& inst) {
  const llvm::Value* operand = inst.getOperand(0);
  const Shape from = cx.shapeOf(operand), to = cx.shapeOf(&inst);
  if (from.elementBits == to.elementBits || (from.elementBits % 32 == 0 && to.elementBits % 32 == 0)) {
    cx.defineAsPartOf(inst, operand);
  } else if (from.elementBits == 16 && to.elementBits == 8) {
    Components bytes;
    for (const Component& half : cx.components(operand))
      bytes.append({half, Component(half.container(), half.byte() + 1)});
    cx.defineComponents(inst, bytes);
  } else {
    cx.definePacked(inst, cx.packed(operand));
  }
}

void lowerFreeze(Context& cx, const llvm::FreezeInst& inst) {
  for (Component& component : cx.defineAsChanged(inst, inst.getOperand(0))) {
    if (component.isUndef())
      component = Value::constant(0);
    // A frozen sum may have wrapped, and its users must not assume otherwise.
    if (ir::Inst* def = cx.fn.defOf(component.container()))
      def->flags &= ~(ir::flag::NoUnsignedWrap | ir::flag::NoSignedWrap);
  }
}

} // namespace swell::import
