// How a value of any LLVM type is held in dwords and booleans.
//
// An i1 is a mask. An integer of up to 32 bits, a half, a bfloat and a 32-bit pointer are one dword, whose upper bits
// are unspecified. Wider scalars are several dwords, low first. A vector or an aggregate is its elements, one after the
// other, so <4 x i8> has four components. A buffer fat pointer is as in memory: its offset, any index, and its
// resource.
#pragma once

#include "ir/Builder.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <span>

namespace llvm {
class DataLayout;
class Type;
} // namespace llvm

namespace swell::import {

using Values = llvm::SmallVector<ir::Value, 8>;

inline Values resultsOf(const ir::Inst& inst) {
  Values results;
  for (const ir::Value& result : inst.results())
    results.push_back(result.plain());
  return results;
}

/// For an operand that must be in an SGPR, and that LLVM takes from the first active lane.
inline ir::Value readFirstLane(ir::Builder& builder, ir::Value value) {
  return value.isTemp() ? builder.emit(ir::Op::ReadFirstLane, ir::Type::I32, 1, {value}).result() : value;
}

/// A value, or its bytes from some byte up. So the elements of a vector of bytes or halves stay in the dwords in which
/// they arrived: nothing is shifted until one is read alone, and nothing is packed while they keep their places.
class Component {
public:
  constexpr Component() = default;
  constexpr Component(ir::Value value, unsigned byte = 0)
      : payload_(value.payload), kind_(value.kind), byte_(static_cast<uint8_t>(byte)) {}

  constexpr ir::Value container() const { return {payload_, 0, kind_}; }
  constexpr unsigned byte() const { return byte_; }
  constexpr bool isUndef() const { return kind_ == ir::Value::Kind::Undef; }
  constexpr bool operator==(const Component&) const = default;

  /// The component in the low bits of a dword.
  ir::Value read(ir::Builder& builder) const {
    return byte_ == 0 || isUndef() ? container() : builder.lshr(container(), ir::Value::constant(8 * byte_));
  }

private:
  uint32_t payload_ = 0;
  ir::Value::Kind kind_ = ir::Value::Kind::Undef;
  uint8_t byte_ = 0;
};

using Components = llvm::SmallVector<Component, 16>;

/// A scalar or a vector.
struct Shape {
  unsigned elements = 1;
  unsigned elementBits = 0;

  /// Fails on a type that the target has no values of, and must not be given an aggregate.
  static Shape of(const llvm::Type* type, const llvm::DataLayout& layout);

  unsigned elementComponents() const { return (elementBits + 31) / 32; }
  unsigned components() const { return elements * elementComponents(); }
  unsigned bits() const { return elements * elementBits; }
  unsigned bytes() const { return (bits() + 7) / 8; }
  unsigned packedDwords() const { return (bits() + 31) / 32; }
  bool isBoolean() const { return elementBits == 1; }
  /// Whether several elements share a dword when packed, each at a whole byte.
  bool isNarrowVector() const { return elements > 1 && (elementBits == 8 || elementBits == 16); }
};

/// Element `index` of a vector, or all of a scalar, which stands for a vector of its copies.
inline Values elementOf(const Values& values, Shape shape, unsigned index) {
  return Values(
      llvm::ArrayRef(values).slice(index % shape.elements * shape.elementComponents(), shape.elementComponents()));
}

/// Of any type, aggregates included.
unsigned countComponents(const llvm::Type* type, const llvm::DataLayout& layout);

/// The bits as a bitcast to an integer has them, in dwords. Those past the last element are unspecified.
Values pack(ir::Builder& builder, std::span<const Component> components, Shape shape);
/// Whether `pack` would emit nothing.
bool isPacked(std::span<const Component> components, Shape shape);
/// The reverse of `pack`. It appends to `components`.
void unpack(ir::Builder& builder, std::span<const ir::Value> dwords, Shape shape, Components& components);

} // namespace swell::import
