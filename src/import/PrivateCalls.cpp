#include "import/PrivateCalls.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace swell::import {
namespace {

/// A tail call returns to its caller's caller, which expects the convention.
bool isPlainCall(const llvm::Use& use) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
  return call != nullptr && call->isCallee(&use) && !call->isMustTailCall();
}

bool hasKnownCallers(const FunctionPlan& function) {
  const bool isOrdinary = function.convention == llvm::CallingConv::C || function.convention == llvm::CallingConv::Fast;
  return isOrdinary && function.source->hasLocalLinkage() && !function.callsIndirectly &&
         llvm::all_of(function.source->uses(), isPlainCall);
}

} // namespace

PrivateCalls::PrivateCalls(const ModulePlan& module, std::span<const FunctionPlan* const> compiled)
    : isPrivate(compiled.size()), callees(compiled.size()) {
  std::vector<unsigned> indexOf(module.functions.size(), ir::kNone), roundOf(compiled.size()), found;
  const auto consider = [&](unsigned index) {
    if (callees[index].size() == compiled[index]->callees.size() && hasKnownCallers(*compiled[index]))
      found.push_back(index);
  };
  for (unsigned index = 0; index < compiled.size(); ++index) {
    indexOf[compiled[index] - module.functions.data()] = index;
    consider(index);
  }
  while (!found.empty()) {
    const unsigned callee = found.back();
    found.pop_back();
    isPrivate[callee] = true;
    for (unsigned planned : compiled[callee]->callers) {
      if (const unsigned caller = indexOf[planned]; caller != ir::kNone) {
        callees[caller].push_back(callee);
        roundOf[caller] = std::max(roundOf[caller], roundOf[callee] + 1);
        consider(caller);
      }
    }
  }
  for (unsigned index = 0; index < compiled.size(); ++index) {
    rounds.resize(std::max<size_t>(rounds.size(), roundOf[index] + 1));
    rounds[roundOf[index]].push_back(index);
  }
}

} // namespace swell::import
