#include "import/SourceTracker.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace swell::import {
namespace {

/// Tables of lines end their strings with a null, and their lists with an empty string.
ir::SourceFile describeFile(const llvm::DIScope& scope) {
  const llvm::StringRef name = scope.getFilename().split('\0').first;
  return {scope.getDirectory().split('\0').first.str(), name.empty() ? "<unknown>" : name.str()};
}

/// What defines a value, in a word or two.
std::string kindOf(const llvm::Value& value) {
  const auto* inst = llvm::dyn_cast<llvm::Instruction>(&value);
  if (inst == nullptr)
    return "argument";
  const auto* call = llvm::dyn_cast<llvm::CallInst>(inst);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? "call " + callee->getName().str() : inst->getOpcodeName();
}

/// The numbers by which the text of LLVM IR refers to values with no name.
llvm::DenseMap<const llvm::Value*, unsigned> numberUnnamedValues(const llvm::Function& function) {
  llvm::DenseMap<const llvm::Value*, unsigned> numbers;
  const auto add = [&](const llvm::Value& value) {
    if (!value.hasName() && !value.getType()->isVoidTy())
      numbers.try_emplace(&value, numbers.size());
  };
  llvm::for_each(function.args(), add);
  for (const llvm::BasicBlock& block : function) {
    add(block);
    llvm::for_each(block, add);
  }
  return numbers;
}

} // namespace

SourceTracker::SourceTracker(Context& cx) : cx_(cx) {
  const llvm::DISubprogram* program = cx.source.getSubprogram();
  hasLines_ = program != nullptr && program->getUnit() != nullptr &&
              program->getUnit()->getEmissionKind() != llvm::DICompileUnit::NoDebug;
  if (!hasLines_)
    return;
  const unsigned line = program->getScopeLine() != 0 ? program->getScopeLine() : program->getLine();
  current_ = cx.fn.source.add({fileOf(*program), line});
  cx.builder.setLocation(current_);
}

uint32_t SourceTracker::fileOf(const llvm::DIScope& scope) {
  std::vector<ir::SourceFile>& files = cx_.fn.source.files;
  const auto [entry, isNew] = files_.try_emplace(scope.getFile(), files.size());
  if (isNew)
    files.push_back(describeFile(scope));
  return entry->second;
}

void SourceTracker::locate(const llvm::Instruction& inst) {
  const llvm::DILocation* location = inst.getDebugLoc();
  if (location == last_)
    return;
  last_ = location;
  current_ = location == nullptr || location->getLine() == 0
                 ? 0
                 : cx_.fn.source.add({fileOf(*location->getScope()), location->getLine(), location->getColumn()});
  cx_.builder.setLocation(current_);
}

void SourceTracker::nameValues(std::span<const llvm::BasicBlock* const> order) {
  const llvm::DenseMap<const llvm::Value*, unsigned> numbers = numberUnnamedValues(cx_.source);
  std::vector<std::string>& names = cx_.fn.source.valueNames;
  names.resize(cx_.fn.values.size());
  const auto name = [&](const llvm::Value& value) {
    for (const Component& component : cx_.knownComponents(value))
      if (const ir::Value part = component.container(); part.isTemp() && names[part.id()].empty())
        names[part.id()] = "%" + (value.hasName() ? value.getName().str() : std::to_string(numbers.lookup(&value))) +
                           " (" + kindOf(value) + ")";
  };
  llvm::for_each(cx_.source.args(), name);
  for (const llvm::BasicBlock* block : order)
    llvm::for_each(*block, name);
}

ir::SourceFile mainFileOf(const llvm::Module& module) {
  const auto units = module.debug_compile_units();
  return units.empty() ? ir::SourceFile() : describeFile(**units.begin());
}

} // namespace swell::import
