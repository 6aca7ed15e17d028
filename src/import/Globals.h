// The symbols of a module, and its variables in global and constant memory.
#pragma once

#include "ir/Module.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class CallInst;
class GlobalValue;
class Module;
} // namespace llvm

namespace swell {

/// Every function but intrinsics, every alias, and every variable outside LDS has a symbol. So has one in LDS that
/// the loader places.
class GlobalSymbols {
public:
  /// Fills in the `symbols`, `data`, `lds`, `aliases` and `printfFormats` of `module`.
  static GlobalSymbols import(const llvm::Module& source, ir::Module& module);

  bool has(const llvm::GlobalValue& value) const { return ids_.contains(&value); }
  /// Fails, naming the value, if it has no symbol.
  ir::SymbolId idOf(const llvm::GlobalValue& value) const;
  /// The symbol that a call to llvm.amdgcn.reloc.constant names.
  ir::SymbolId idOfRelocation(const llvm::CallInst& call) const { return relocations_.at(&call); }

private:
  void addRelocations(const llvm::Module& source, ir::Module& module);

  llvm::DenseMap<const llvm::CallInst*, ir::SymbolId> relocations_;
  llvm::DenseMap<const llvm::GlobalValue*, ir::SymbolId> ids_;
};

} // namespace swell
