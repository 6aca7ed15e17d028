// What a pointer points into, as far as following it through offsets, casts, selects and phis can tell.
#pragma once

#include "import/ModulePlan.h"

namespace llvm {
class Value;
} // namespace llvm

namespace swell::import {

struct Origin {
  ir::Space space = ir::Space::Flat; ///< Flat if it is not known
  uint8_t object = 0;                ///< as MemoryAccess::object
  bool isInvariant = false;
  uint32_t array = ir::kNone; ///< among the RegisterArrays, if it is one
};

/// Fails on an address space that has no loads and stores.
ir::Space spaceOf(unsigned addressSpace);

/// Answers on demand and remembers, so that all questions together cost time linear in the function.
class Origins {
public:
  explicit Origins(const FunctionPlan& plan) : plan_(plan) {}

  Origin of(const llvm::Value* pointer);
  void setArray(const llvm::Value& alloca, uint32_t array) {
    known_[&alloca] = {.space = ir::Space::Scratch, .array = array};
  }
  void setSameObject(const llvm::Value& alloca, const llvm::Value& other) {
    const Origin origin = of(&other);
    known_[&alloca] = origin;
  }

private:
  Origin search(const llvm::Value* pointer);
  Origin ofRoot(const llvm::Value& root);
  uint8_t newObject();

  const FunctionPlan& plan_;
  llvm::DenseMap<const llvm::Value*, Origin> known_;
  uint8_t lastObject_ = 1;
};

} // namespace swell::import
