#include "import/Context.h"

#include "import/Constants.h"
#include "import/ModulePlan.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

constexpr unsigned kDeepestConstant = 200;

} // namespace

Context::Context(const ModulePlan& module, const FunctionPlan& plan, const llvm::DataLayout& layout, ir::Function& fn)
    : module(module), plan(plan), source(*plan.source), layout(layout), options(module.options), fn(fn), builder(fn) {
  size_t values = source.arg_size();
  for (const llvm::BasicBlock& block : source)
    values += block.size();
  ranges_.reserve(values);
  pool_.reserve(3 * values);
  fn.values.reserve(2 * values);
}

Shape Context::shapeOf(const llvm::Value* value) const { return Shape::of(value->getType(), layout); }

template <class Item>
Context::Range Context::store(std::span<const Item> items) {
  const Range range{static_cast<uint32_t>(pool_.size()), static_cast<uint32_t>(items.size())};
  for (const Item& item : items)
    pool_.emplace_back(item);
  return range;
}

Context::Range Context::rangeOf(const llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value))
    return rangeOfConstant(*constant);
  const auto found = ranges_.find(value);
  if (found == ranges_.end())
    internalError("import read a value that it has not defined");
  return found->second;
}

Context::Range Context::rangeOfConstant(const llvm::Constant& constant) {
  const auto found = constants_.find(&constant);
  if (found != constants_.end() && (found->second.block == ir::kNone || found->second.block == builder.block()))
    return found->second.range;

  if (++constantDepth_ > kDeepestConstant)
    unsupported("a constant nested more than " + std::to_string(kDeepestConstant) + " deep");
  const Components components = lowerConstant(*this, constant);
  --constantDepth_;
  const bool isComputed = llvm::any_of(components, [](Component part) { return part.container().isTemp(); });
  const Range range = store<Component>(components);
  constants_[&constant] = {range, isComputed ? builder.block() : ir::kNone};
  return range;
}

std::span<const Component> Context::components(const llvm::Value* value) {
  const Range range = rangeOf(value);
  return {pool_.data() + range.first, range.count};
}

ir::Value Context::scalar(const llvm::Value* value) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value))
    return number->getBitWidth() == 1 ? ir::Value::boolean(number->isOne())
                                      : ir::Value::constant(static_cast<uint32_t>(*number->getValue().getRawData()));
  return components(value).front().read(builder);
}

ir::Pair Context::pair(const llvm::Value* value) {
  const std::span<const Component> halves = components(value);
  return {halves[0].read(builder), halves[1].read(builder)};
}

ir::Pair Context::zeroExtended(const llvm::Value* value) {
  const unsigned bits = shapeOf(value).bits();
  const Values dwords = packed(value);
  if (bits <= 32)
    return ir::Builder::zeroExtend64(builder.zeroExtend(dwords[0], bits));
  return {dwords[0], builder.zeroExtend(dwords[1], std::min(bits - 32, 32U))};
}

Values Context::elements(const llvm::Value* value) {
  Values values;
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value); number && number->getType()->isIntegerTy(32))
    values.push_back(scalar(number));
  else
    for (const Component& component : components(value))
      values.push_back(component.read(builder));
  return values;
}

Values Context::packed(const llvm::Value* value) { return pack(builder, components(value), shapeOf(value)); }

bool Context::isPacked(const llvm::Value* value) { return import::isPacked(components(value), shapeOf(value)); }

void Context::define(const llvm::Value& value, ir::Value scalar) {
  ranges_[&value] = {static_cast<uint32_t>(pool_.size()), 1};
  pool_.emplace_back(scalar);
}

void Context::define(const llvm::Value& value, ir::Pair pair) { defineElements(value, std::array{pair.lo, pair.hi}); }

void Context::defineElements(const llvm::Value& value, std::span<const ir::Value> elements) {
  ranges_[&value] = store(elements);
}

void Context::definePacked(const llvm::Value& value, std::span<const ir::Value> dwords) {
  Components components;
  unpack(builder, dwords, shapeOf(&value), components);
  defineComponents(value, components);
}

void Context::defineComponents(const llvm::Value& value, std::span<const Component> components) {
  ranges_[&value] = store(components);
}

void Context::defineAsPartOf(const llvm::Value& value, const llvm::Value* whole, unsigned first, unsigned count) {
  const Range range = rangeOf(whole);
  ranges_[&value] = {range.first + first, std::min(count, range.count - first)};
}

std::span<Component> Context::defineAsChanged(const llvm::Value& value, const llvm::Value* original) {
  Range range = rangeOf(original);
  // The links of a chain of insertions share one copy.
  if (!llvm::isa<llvm::InsertElementInst, llvm::InsertValueInst>(original) || !original->hasOneUse()) {
    const auto copy = static_cast<uint32_t>(pool_.size());
    pool_.resize(copy + range.count);
    std::copy_n(pool_.begin() + range.first, range.count, pool_.begin() + copy);
    range.first = copy;
  }
  ranges_[&value] = range;
  return {pool_.data() + range.first, range.count};
}

} // namespace swell::import
