// What every lowering needs while a function is imported: the builder, and what each LLVM value has become.
#pragma once

#include "import/Components.h"
#include "import/Import.h"

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace llvm {
class Constant;
class Function;
class Value;
} // namespace llvm

namespace swell::import {

struct FunctionPlan;
class ModulePlan;

/// A reader takes any operand, constants included, and may emit shifts or packs into the current block. It costs a hash
/// lookup. Any value that it returns may be a constant or undefined. A value is never a physical register.
class Context {
public:
  Context(const ModulePlan& module, const FunctionPlan& plan, const llvm::DataLayout& layout, ir::Function& fn);

  const ModulePlan& module;
  const FunctionPlan& plan;
  const llvm::Function& source;
  const llvm::DataLayout& layout;
  const ImportOptions& options;
  ir::Function& fn; ///< has the target and the float mode
  /// A lowering may add blocks, and must leave the builder in the one where the code goes on.
  ir::Builder builder;

  /// The hidden inputs that the plan asks for. A work-item id is here only if it has a register of its own.
  std::array<ir::Pair, static_cast<size_t>(ir::HiddenInput::Count)> hiddenInputs{};

  ir::Pair& hidden(ir::HiddenInput input) { return hiddenInputs[static_cast<size_t>(input)]; }
  Shape shapeOf(const llvm::Value* value) const;

  /// Of a value that has one component.
  ir::Value scalar(const llvm::Value* value);
  /// Of a value that has two.
  ir::Pair pair(const llvm::Value* value);
  /// An integer or a pointer, extended with zeros or cut to 64 bits.
  ir::Pair zeroExtended(const llvm::Value* value);
  /// Every component, each in the low bits of its dword.
  Values elements(const llvm::Value* value);
  /// A scalar's or a vector's bits, as `pack` has them: <4 x half> gives two dwords, and <4 x i8> one.
  Values packed(const llvm::Value* value);
  /// Whether `packed` would emit nothing.
  bool isPacked(const llvm::Value* value);
  /// The components as they are. The view lasts until the next call that reads or defines a value.
  std::span<const Component> components(const llvm::Value* value);
  /// The same, or none if the value has not been defined.
  std::span<const Component> knownComponents(const llvm::Value& value) const {
    const Range range = ranges_.lookup(&value);
    return std::span(pool_).subspan(range.first, range.count);
  }

  // Each is the reverse of a reader. Use whichever form is at hand.
  void define(const llvm::Value& value, ir::Value scalar);
  void define(const llvm::Value& value, ir::Pair pair);
  void defineElements(const llvm::Value& value, std::span<const ir::Value> elements);
  void definePacked(const llvm::Value& value, std::span<const ir::Value> dwords);
  /// `components` may not be a view that `components()` gave.
  void defineComponents(const llvm::Value& value, std::span<const Component> components);
  /// Defines `value` as `count` of the components of `whole`, from `first` on; by default all.
  void defineAsPartOf(const llvm::Value& value, const llvm::Value* whole, unsigned first = 0, unsigned count = ~0U);
  /// Defines `value` as a copy of `original`, and gives its components to be changed. The view lasts as the others do.
  std::span<Component> defineAsChanged(const llvm::Value& value, const llvm::Value* original);

private:
  struct Range {
    uint32_t first, count;
  };

  /// A constant that takes instructions to compute is good only in the block that has them.
  struct KnownConstant {
    Range range;
    ir::BlockId block;
  };

  Range rangeOf(const llvm::Value* value);
  Range rangeOfConstant(const llvm::Constant& constant);
  template <class Item>
  Range store(std::span<const Item> items);

  llvm::DenseMap<const llvm::Value*, Range> ranges_;
  llvm::DenseMap<const llvm::Constant*, KnownConstant> constants_;
  unsigned constantDepth_ = 0;
  std::vector<Component> pool_;
};

} // namespace swell::import
