#include "import/Import.h"

#include "import/FunctionImporter.h"
#include "import/ModulePlan.h"
#include "import/PrivateCalls.h"
#include "import/SourceTracker.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace swell {
namespace {

unsigned codeObjectVersion(const llvm::Module& input, unsigned fallback) {
  const auto* flag =
      llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(input.getModuleFlag("amdhsa_code_object_version"));
  const uint64_t version = flag != nullptr ? flag->getLimitedValue() / 100 : fallback;
  if (version < 4 || version > 6)
    unsupported("code object version " + std::to_string(version));
  return static_cast<unsigned>(version);
}

/// The module's loader, and what the front end has already told it.
ir::Module& withLoader(const llvm::Module& input, const ImportOptions& options, ir::Module& output) {
  const llvm::Triple::OSType system = input.getTargetTriple().getOS();
  output.abi = system == llvm::Triple::AMDHSA   ? ir::Abi::Hsa
               : system == llvm::Triple::Mesa3D ? ir::Abi::Mesa
               : system == llvm::Triple::AMDPAL ? ir::Abi::Pal
                                                : ir::Abi::Unknown;
  if (output.abi == ir::Abi::Hsa)
    output.codeObjectVersion =
        codeObjectVersion(input, options.codeObjectVersion != 0 ? options.codeObjectVersion : output.codeObjectVersion);
  const auto operandsOf = [&](llvm::StringRef name) {
    const llvm::NamedMDNode* list = input.getNamedMetadata(name);
    return list != nullptr && list->getNumOperands() != 0 ? list->getOperand(0)->operands()
                                                          : llvm::ArrayRef<llvm::MDOperand>();
  };
  for (const llvm::MDOperand& operand : operandsOf("amdgpu.pal.metadata.msgpack"))
    if (const auto* blob = llvm::dyn_cast_or_null<llvm::MDString>(operand))
      output.palMetadata = blob->getString();
  for (const llvm::MDOperand& operand : operandsOf("amdgpu.pal.metadata"))
    if (const auto* word = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
      output.palRegisters.push_back(static_cast<uint32_t>(word->getLimitedValue()));
  return output;
}

} // namespace

struct Importer::Plan {
  Plan(const llvm::Module& input, const ImportOptions& options, ir::Module& output)
      : module(input, options, withLoader(input, options, output)) {}

  import::ModulePlan module;
  std::vector<const import::FunctionPlan*> compiled;
  std::optional<import::PrivateCalls> privateCalls;
};

Importer::Importer(const llvm::Module& input, const ImportOptions& options, ir::Module& output)
    : plan_(std::make_unique<Plan>(input, options, output)) {
  for (const import::FunctionPlan& function : plan_->module.functions)
    if (function.isLive && !function.source->isDeclaration())
      plan_->compiled.push_back(&function);
  plan_->privateCalls.emplace(plan_->module, plan_->compiled);

  output.mainFile = import::mainFileOf(input);
  if (!plan_->compiled.empty())
    output.target = plan_->compiled.front()->target;
  else if (!options.cpu.empty())
    output.target = Target::parse(options.cpu, options.attributes);
  else
    fail("no processor is given by -mcpu, and there is no function to name one");
  if (output.abi == ir::Abi::Hsa && output.target.processor->genericVersion() != 0 && output.codeObjectVersion < 6)
    fail(std::string(output.target.processor->name) + " needs code object version 6");
}

Importer::~Importer() = default;

unsigned Importer::numFunctions() const { return plan_->compiled.size(); }

std::string_view Importer::functionName(unsigned index) const { return plan_->compiled[index]->source->getName(); }

std::span<const std::vector<unsigned>> Importer::rounds() const { return plan_->privateCalls->rounds; }

std::span<const unsigned> Importer::privateCallees(unsigned index) const { return plan_->privateCalls->callees[index]; }

void Importer::importFunction(unsigned index, ir::Function& fn) const {
  const import::FunctionPlan& function = *plan_->compiled[index];
  fn.isPrivate = plan_->privateCalls->isPrivate[index];
  fn.callsOnlyPrivate =
      !function.callees.empty() && !function.callsIndirectly && privateCallees(index).size() == function.callees.size();
  import::importFunction(plan_->module, function, fn);
}

} // namespace swell
