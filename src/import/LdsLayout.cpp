#include "import/LdsLayout.h"

#include "import/Barriers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/OptimizedStructLayout.h>

#include <algorithm>

namespace swell::import {
namespace {

struct Variable {
  const llvm::GlobalVariable* source;
  uint64_t size;
  llvm::Align alignment, typeAlignment;
  std::vector<unsigned> users;   ///< the functions that name it
  std::vector<unsigned> kernels; ///< those that can reach one of them
  unsigned number = 0;           ///< in the order of the module
  bool isShared = false;         ///< some user is not a kernel
};

std::vector<unsigned> findUsers(const ModulePlan& module, const llvm::GlobalVariable& variable) {
  llvm::SmallSetVector<unsigned, 8> users;
  llvm::SmallSetVector<const llvm::Value*, 8> names;
  names.insert(&variable);
  for (size_t i = 0; i < names.size(); ++i) {
    for (const llvm::User* user : names[i]->users()) {
      if (const auto* inst = llvm::dyn_cast<llvm::Instruction>(user)) {
        const unsigned index = module.indexOf(*inst->getFunction());
        if (module.functions[index].isLive)
          users.insert(index);
      } else if (!llvm::isa<llvm::GlobalObject>(user)) {
        names.insert(user);
      }
    }
  }
  return {users.begin(), users.end()};
}

std::vector<unsigned> findKernels(const ModulePlan& module, const std::vector<unsigned>& users) {
  llvm::SmallSetVector<unsigned, 8> reached(users.begin(), users.end());
  std::vector<unsigned> kernels;
  for (size_t i = 0; i < reached.size(); ++i) {
    const FunctionPlan& function = module.functions[reached[i]];
    if (function.isEntryPoint())
      kernels.push_back(reached[i]);
    else
      reached.insert_range(function.callers);
  }
  return kernels;
}

Variable describe(const ModulePlan& module, const llvm::GlobalVariable& source) {
  const llvm::DataLayout& layout = module.source.getDataLayout();
  Variable variable{.source = &source, .size = 0, .users = findUsers(module, source)};
  if (variable.users.empty())
    return variable;
  const FunctionPlan& user = module.functions[variable.users.front()];
  const std::string name = "the LDS variable '" + source.getName().str() + "'";
  if (source.hasInitializer() && !llvm::isa<llvm::UndefValue>(source.getInitializer()))
    failIn(user, name + " has an initial value, which LDS cannot have");
  if (!source.getValueType()->isSized())
    failIn(user, name + " has no size");

  // Aligning a variable to its size, up to that of the widest access, lets its accesses be wide.
  constexpr uint64_t kWidestAccess = 16;
  variable.size = layout.getTypeAllocSize(source.getValueType());
  variable.alignment = std::max(layout.getValueOrABITypeAlignment(source.getAlign(), source.getValueType()),
                                llvm::Align(std::bit_ceil(std::clamp<uint64_t>(variable.size, 1, kWidestAccess))));
  variable.typeAlignment = layout.getABITypeAlign(source.getValueType());
  variable.kernels = findKernels(module, variable.users);
  variable.isShared =
      std::ranges::any_of(variable.users, [&](unsigned i) { return !module.functions[i].isEntryPoint(); });
  return variable;
}

class Layout {
public:
  explicit Layout(ModulePlan& module) : functions_(module.functions), ends_(functions_.size()) {}

  /// Those that most kernels share go first, to leave few gaps.
  void placeShared(std::vector<Variable>& variables) {
    std::ranges::sort(variables, std::greater(), [](const Variable& variable) {
      return std::tuple(variable.kernels.size(), variable.alignment.value(), ~variable.number);
    });
    for (const Variable& variable : variables) {
      const uint64_t offset = alignTogether(variable.kernels, variable.alignment);
      for (unsigned kernel : variable.kernels)
        ends_[kernel] += variable.size;
      for (unsigned user : variable.users)
        record(variable, user, offset);
    }
  }

  /// Each kernel packs those that only kernels name, into a structure of the size that llc gives it.
  void placeOwn(std::span<const Variable> variables) {
    std::vector<std::vector<llvm::OptimizedStructLayoutField>> fields(functions_.size());
    for (unsigned kernel = 0; kernel < fields.size(); ++kernel)
      if (ends_[kernel] != 0)
        fields[kernel].emplace_back(nullptr, ends_[kernel], llvm::Align(), 0);
    for (const Variable& variable : variables)
      for (unsigned kernel : variable.kernels)
        fields[kernel].emplace_back(&variable, variable.size, variable.alignment);
    for (unsigned kernel = 0; kernel < fields.size(); ++kernel) {
      ends_[kernel] = llvm::performOptimizedStructLayout(fields[kernel]).first;
      for (const llvm::OptimizedStructLayoutField& field : fields[kernel]) {
        if (const auto* variable = static_cast<const Variable*>(field.Id)) {
          record(*variable, kernel, field.Offset);
          alignTogether({&kernel, 1}, variable->typeAlignment);
        }
      }
    }
  }

  void placeDynamic(std::span<const Variable> variables) {
    std::vector<unsigned> sharers;
    llvm::Align alignment;
    for (const Variable& variable : variables) {
      alignment = std::max(alignment, variable.alignment);
      for (unsigned kernel : variable.kernels) {
        functions_[kernel].usesDynamicLds = true;
        alignTogether({&kernel, 1}, variable.alignment);
        if (variable.isShared)
          sharers.push_back(kernel);
      }
    }
    const uint64_t sharedOffset = alignTogether(sharers, alignment);
    for (const Variable& variable : variables)
      for (unsigned user : variable.users)
        record(variable, user, functions_[user].isEntryPoint() ? ends_[user] : sharedOffset);
  }

  void finish() {
    for (unsigned i = 0; i < functions_.size(); ++i) {
      FunctionPlan& function = functions_[i];
      if (ends_[i] != 0 && ends_[i] > function.target.processor->ldsBytes)
        failIn(function, "it needs " + std::to_string(ends_[i]) + " bytes of LDS (local memory), and the limit is " +
                             std::to_string(function.target.processor->ldsBytes));
      function.ldsBytes = static_cast<uint32_t>(ends_[i]);
    }
  }

private:
  /// Pads the kernels to the first aligned offset that is free in all, and gives it.
  uint64_t alignTogether(std::span<const unsigned> kernels, llvm::Align alignment) {
    uint64_t offset = 0;
    for (unsigned kernel : kernels)
      offset = std::max(offset, llvm::alignTo(ends_[kernel], alignment));
    for (unsigned kernel : kernels)
      ends_[kernel] = offset;
    return offset;
  }

  void record(const Variable& variable, unsigned user, uint64_t offset) {
    if (!variable.kernels.empty())
      functions_[user].ldsOffsets[variable.source] = static_cast<uint32_t>(offset);
  }

  std::vector<FunctionPlan>& functions_;
  std::vector<uint64_t> ends_; ///< by function
};

} // namespace

void layOutLds(ModulePlan& module) {
  std::vector<Variable> shared, own, dynamic;
  for (const llvm::GlobalVariable& source : module.source.globals()) {
    if (source.getAddressSpace() != llvm::AMDGPUAS::LOCAL_ADDRESS || module.symbols.has(source) ||
        isNamedBarrier(source))
      continue;
    Variable variable = describe(module, source);
    variable.number = shared.size();
    if (!variable.users.empty())
      (variable.size == 0 ? dynamic : variable.isShared ? shared : own).push_back(std::move(variable));
  }

  Layout layout(module);
  layout.placeShared(shared);
  layout.placeOwn(own);
  layout.placeDynamic(dynamic);
  layout.finish();
}

} // namespace swell::import
