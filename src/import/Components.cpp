#include "import/Components.h"

#include "support/Error.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace swell::import {
namespace {

using ir::Value;

// Far above real use, and low enough that no one instruction takes seconds to compile.
constexpr uint64_t kMostComponents = 1 << 16;
constexpr unsigned kWidestInteger = 8192;
constexpr unsigned kDeepestType = 200;

[[noreturn]] void refuse(const llvm::Type* type, const char* what) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  type->print(stream, false, true);
  unsupported(what + (" (" + name + ")"));
}

unsigned scalarBits(const llvm::Type* type, const llvm::DataLayout& layout) {
  switch (type->getTypeID()) {
  case llvm::Type::IntegerTyID:
    if (type->getIntegerBitWidth() > kWidestInteger)
      refuse(type, "an integer of this width");
    return type->getIntegerBitWidth();
  case llvm::Type::HalfTyID:
  case llvm::Type::BFloatTyID: return 16;
  case llvm::Type::FloatTyID: return 32;
  case llvm::Type::DoubleTyID: return 64;
  case llvm::Type::FP128TyID: return 128;
  case llvm::Type::PointerTyID: break;
  default: refuse(type, "a value of this type");
  }
  return layout.getPointerSizeInBits(type->getPointerAddressSpace());
}

/// The bytes as one component, if they are consecutive in one dword. Undefined bytes fit anywhere.
std::optional<Component> asRun(std::span<const Component> parts, unsigned partBytes) {
  Component run;
  for (unsigned i = 0; i < parts.size(); ++i) {
    if (parts[i].isUndef())
      continue;
    if (parts[i].byte() < i * partBytes)
      return std::nullopt;
    const Component start(parts[i].container(), parts[i].byte() - i * partBytes);
    if (!run.isUndef() && run != start)
      return std::nullopt;
    run = start;
  }
  return run;
}

/// One v_perm_b32, if the bytes come from no more than two dwords.
std::optional<Value> asPermutation(ir::Builder& builder, std::span<const Component> bytes) {
  constexpr uint32_t kZeroSelector = 0x0c;
  std::array<Value, 2> sources;
  uint32_t selectors = 0;
  for (unsigned i = 0; i < 4; ++i) {
    uint32_t selector = kZeroSelector;
    if (i < bytes.size() && !bytes[i].isUndef() && !bytes[i].container().isConstant(0)) {
      const unsigned source = sources[0].present() && sources[0] != bytes[i].container() ? 1 : 0;
      if (sources[source].present() && sources[source] != bytes[i].container())
        return std::nullopt;
      sources[source] = bytes[i].container();
      selector = 4 * source + bytes[i].byte();
    }
    selectors |= selector << 8 * i;
  }
  if (!sources[0].present())
    return Value::constant(0);
  const Value high = sources[1].present() ? sources[1] : sources[0];
  return builder.op(ir::Op::Permute, ir::Type::I32, {high, sources[0], Value::constant(selectors)});
}

/// Up to a dword of bytes or halves.
Value packDword(ir::Builder& builder, std::span<const Component> parts, unsigned partBytes) {
  if (const std::optional<Component> run = asRun(parts, partBytes))
    return run->read(builder);
  if (partBytes == 2)
    return builder.pack(parts[0].read(builder), parts[1].read(builder));
  if (const std::optional<Value> permutation = asPermutation(builder, parts))
    return *permutation;
  const Value low = packDword(builder, parts.first(2), 1);
  return builder.pack(low, packDword(builder, parts.subspan(2), 1));
}

/// How many bits of a value are in its component number `index`.
unsigned bitsInComponent(Shape shape, unsigned index) {
  return std::min(32U, shape.elementBits - 32 * (index % shape.elementComponents()));
}

bool fillsItsDwords(Shape shape) { return shape.elementBits % 32 == 0 || (shape.elements == 1 && !shape.isBoolean()); }

Values packBitFields(ir::Builder& builder, std::span<const Component> components, Shape shape) {
  Values dwords(shape.packedDwords(), Value::constant(0));
  unsigned position = 0;
  for (unsigned i = 0; i < components.size(); position += bitsInComponent(shape, i++)) {
    if (components[i].isUndef())
      continue;
    const unsigned width = bitsInComponent(shape, i), shift = position % 32;
    const Value value = components[i].read(builder);
    Value& dword = dwords[position / 32];
    if (shape.isBoolean()) {
      dword = builder.bitOr(dword, builder.select(value, Value::constant(1U << shift), Value::constant(0)));
      continue;
    }
    const Value field = builder.zeroExtend(value, width);
    dword = builder.bitOr(dword, builder.shl(field, Value::constant(shift)));
    if (shift + width > 32)
      dwords[position / 32 + 1] = builder.lshr(field, Value::constant(32 - shift));
  }
  return dwords;
}

void unpackBitFields(ir::Builder& builder, std::span<const Value> dwords, Shape shape, Components& components) {
  unsigned position = 0;
  for (unsigned i = 0; i < shape.components(); position += bitsInComponent(shape, i++)) {
    const Value dword = dwords[position / 32], shift = Value::constant(position % 32);
    if (shape.isBoolean()) {
      const Value bit = builder.bitAnd(dword, Value::constant(1U << shift.bits()));
      components.push_back(builder.compare(ir::IntPredicate::Ne, bit, Value::constant(0)));
    } else if (shift.bits() + bitsInComponent(shape, i) > 32) {
      components.push_back(builder.op(ir::Op::FunnelShr, ir::Type::I32, {dwords[position / 32 + 1], dword, shift}));
    } else {
      components.push_back(builder.lshr(dword, shift));
    }
  }
}

/// Empty structures have no components, so the `members` that have been visited need a bound of their own.
unsigned countComponents(const llvm::Type* type, const llvm::DataLayout& layout, unsigned depth, uint64_t& members) {
  if (depth > kDeepestType || ++members > 2 * kMostComponents)
    unsupported("a value whose type has this many levels or members");
  uint64_t count = 0;
  if (const auto* structure = llvm::dyn_cast<llvm::StructType>(type)) {
    for (const llvm::Type* field : structure->elements())
      count += countComponents(field, layout, depth + 1, members);
  } else if (const auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    count = std::min(array->getNumElements(), kMostComponents + 1) *
            countComponents(array->getElementType(), layout, depth + 1, members);
  } else if (!type->isVoidTy()) {
    count = Shape::of(type, layout).components();
  }
  if (count > kMostComponents)
    refuse(type, "a value of this size");
  return static_cast<unsigned>(count);
}

} // namespace

Shape Shape::of(const llvm::Type* type, const llvm::DataLayout& layout) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  if (vector == nullptr)
    return {1, scalarBits(type, layout)};
  const Shape shape{vector->getNumElements(), scalarBits(vector->getElementType(), layout)};
  if (uint64_t{shape.elements} * shape.elementComponents() > kMostComponents)
    refuse(type, "a value of this size");
  return shape;
}

unsigned countComponents(const llvm::Type* type, const llvm::DataLayout& layout) {
  uint64_t members = 0;
  return countComponents(type, layout, 0, members);
}

Values pack(ir::Builder& builder, std::span<const Component> components, Shape shape) {
  Values dwords;
  if (shape.isNarrowVector()) {
    const size_t perDword = 32 / shape.elementBits;
    for (size_t i = 0; i < components.size(); i += perDword)
      dwords.push_back(
          packDword(builder, components.subspan(i, std::min(perDword, components.size() - i)), shape.elementBits / 8));
  } else if (fillsItsDwords(shape)) {
    for (const Component& component : components)
      dwords.push_back(component.read(builder));
  } else {
    dwords = packBitFields(builder, components, shape);
  }
  return dwords;
}

bool isPacked(std::span<const Component> components, Shape shape) {
  if (!shape.isNarrowVector())
    return fillsItsDwords(shape) && components.front().byte() == 0;
  const size_t perDword = 32 / shape.elementBits;
  for (size_t i = 0; i < components.size(); i += perDword) {
    const auto parts = components.subspan(i, std::min(perDword, components.size() - i));
    const std::optional<Component> run = asRun(parts, shape.elementBits / 8);
    const auto isKnown = [](Component part) { return !part.container().isTemp(); };
    if ((!run || run->byte() != 0) && !std::ranges::all_of(parts, isKnown))
      return false;
  }
  return true;
}

void unpack(ir::Builder& builder, std::span<const Value> dwords, Shape shape, Components& components) {
  if (shape.isNarrowVector()) {
    const unsigned bytes = shape.elementBits / 8;
    for (unsigned byte = 0; byte < shape.elements * bytes; byte += bytes)
      components.emplace_back(dwords[byte / 4], byte % 4);
  } else if (fillsItsDwords(shape)) {
    components.append(dwords.begin(), dwords.begin() + shape.components());
  } else {
    unpackBitFields(builder, dwords, shape, components);
  }
}

} // namespace swell::import
