// Fills in a function's SourceMap as its instructions are lowered.
#pragma once

#include "import/Context.h"

namespace llvm {
class DIFile;
class DILocation;
class DIScope;
class Instruction;
} // namespace llvm

namespace swell::import {

class SourceTracker {
public:
  /// Leaves the builder at the location where the function opens.
  explicit SourceTracker(Context& cx);

  /// Moves the builder to the instruction's location. Code that was inlined has that of its own source.
  void moveTo(const llvm::Instruction& inst) {
    if (hasLines_)
      locate(inst);
  }
  uint32_t current() const { return current_; }

  /// Once all is lowered. A value of Swell's IR is named after the first of LLVM's that it is part of.
  void nameValues(std::span<const llvm::BasicBlock* const> order);

private:
  void locate(const llvm::Instruction& inst);
  uint32_t fileOf(const llvm::DIScope& scope);

  Context& cx_;
  bool hasLines_ = false;
  uint32_t current_ = 0;
  const llvm::DILocation* last_ = nullptr;
  llvm::SmallDenseMap<const llvm::DIFile*, uint32_t, 8> files_;
};

/// That of the module's first compile unit, if it has one.
ir::SourceFile mainFileOf(const llvm::Module& module);

} // namespace swell::import
