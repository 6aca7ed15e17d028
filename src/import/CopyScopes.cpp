#include "import/CopyScopes.h"

#include "ir/LdsCopies.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

/// A function with more than this gets no marks, which keeps each test short.
constexpr size_t kMaxScopes = 16;

bool mayCopyIntoLds(const llvm::Instruction& inst) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&inst);
  const llvm::StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
  return name.starts_with("llvm.amdgcn.") && (name.contains(".load.lds") || name.contains(".load.to.lds"));
}

std::vector<const llvm::Metadata*> scopesOfCopies(const llvm::Function& function) {
  std::vector<const llvm::Metadata*> scopes;
  for (const llvm::Instruction& inst : llvm::instructions(function)) {
    if (!mayCopyIntoLds(inst))
      continue;
    const llvm::MDNode* list = inst.getMetadata(llvm::LLVMContext::MD_alias_scope);
    if (list == nullptr || list->getNumOperands() == 0 || scopes.size() + list->getNumOperands() > kMaxScopes)
      return {nullptr};
    for (const llvm::Metadata* scope : list->operands())
      if (!llvm::is_contained(scopes, scope))
        scopes.push_back(scope);
  }
  return scopes;
}

} // namespace

void CopyScopes::mark(const llvm::Instruction& source, std::span<ir::Inst* const> lowered) {
  const llvm::MDNode* excluded = source.getMetadata(llvm::LLVMContext::MD_noalias);
  if (excluded == nullptr)
    return;
  const auto isExcluded = [&](const llvm::Metadata* scope) {
    return llvm::any_of(excluded->operands(), [&](const llvm::MDOperand& other) { return other.get() == scope; });
  };
  for (ir::Inst* inst : lowered) {
    if (inst->access.space != ir::Space::Lds)
      continue;
    if (!scopes_)
      scopes_ = scopesOfCopies(*source.getFunction());
    ir::setApartFromCopies(inst->access, !scopes_->empty() && llvm::all_of(*scopes_, isExcluded));
  }
}

} // namespace swell::import
