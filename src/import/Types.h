// Walking LLVM's aggregate types.
#pragma once

#include "import/Components.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>

namespace swell::import {

/// Calls `visit(type, offset)` for each scalar and vector in a type, in order, with its offset in memory.
template <class Visit>
void forEachMemberType(llvm::Type* type, const llvm::DataLayout& layout, Visit&& visit, uint64_t offset = 0) {
  if (auto* structure = llvm::dyn_cast<llvm::StructType>(type)) {
    const llvm::StructLayout* fields = layout.getStructLayout(structure);
    for (unsigned i = 0; i < structure->getNumElements(); ++i)
      forEachMemberType(structure->getElementType(i), layout, visit, offset + fields->getElementOffset(i));
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    const uint64_t stride = layout.getTypeAllocSize(array->getElementType());
    const uint64_t elements = countComponents(array, layout) != 0 ? array->getNumElements() : 0;
    for (uint64_t i = 0; i < elements; ++i)
      forEachMemberType(array->getElementType(), layout, visit, offset + i * stride);
  } else if (!type->isVoidTy()) {
    visit(type, offset);
  }
}

/// The same, as `visit(shape, offset)`.
template <class Visit>
void forEachMember(llvm::Type* type, const llvm::DataLayout& layout, Visit&& visit) {
  forEachMemberType(type, layout,
                    [&](llvm::Type* member, uint64_t offset) { visit(Shape::of(member, layout), offset); });
}

/// The same, with each member's share of a value's components: `visit(shape, offset, components)`.
template <class Visit>
void forEachMemberOf(std::span<const Component> components, llvm::Type* type, const llvm::DataLayout& layout,
                     Visit&& visit) {
  forEachMember(type, layout, [&](Shape shape, uint64_t offset) {
    visit(shape, offset, components.first(shape.components()));
    components = components.subspan(shape.components());
  });
}

} // namespace swell::import
