// The memory model: orderings and scopes become `fence` pseudo-instructions around relaxed accesses.
// Source: AMDGPUUsage, "Memory Model" and "Memory Scopes".
#pragma once

#include "import/Memory.h"

namespace swell::import {

void lowerFence(FunctionState& state, const llvm::FenceInst& fence);

/// A volatile access to global memory completes before the program goes on.
void completeIfVolatile(Context& cx, const Address& address);

/// Brackets the code for a load, a store or an atomic with the fences that it asks for.
class OrderedAccess {
public:
  /// Emits what comes before, and gives `address` its scope.
  OrderedAccess(FunctionState& state, const llvm::Instruction& inst, Address& address)
      : state_(state), address_(address) {
    if (inst.isAtomic())
      begin(inst, address);
  }
  /// Emits what comes after.
  void finish() const;

private:
  void begin(const llvm::Instruction& inst, Address& address);

  FunctionState& state_;
  const Address& address_;
  ir::Fence after_;
};

} // namespace swell::import
