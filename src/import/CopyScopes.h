// Alias scopes of loads into LDS.
//
// A program that fills one buffer while it reads another waits for its copies itself, and says by !noalias that its
// reads do not meet them. Without that, each read would wait for the latest copy.
#pragma once

#include "ir/Inst.h"

#include <optional>
#include <span>
#include <vector>

namespace llvm {
class Instruction;
class Metadata;
} // namespace llvm

namespace swell::import {

/// For one function.
class CopyScopes {
public:
  /// Marks the LDS accesses that `source` has become, if its metadata sets it apart from every copy.
  void mark(const llvm::Instruction& source, std::span<ir::Inst* const> lowered);

private:
  /// Those of all copies, found when they are first needed. Null stands for a copy that may be anywhere.
  std::optional<std::vector<const llvm::Metadata*>> scopes_;
};

} // namespace swell::import
