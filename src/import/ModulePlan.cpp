#include "import/ModulePlan.h"

#include "import/LdsLayout.h"
#include "import/ScratchPlan.h"
#include "import/graphics/Stages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <numeric>

namespace swell::import {
namespace {

using ir::HiddenInput;

struct InputRule {
  HiddenInput input;
  llvm::Intrinsic::ID intrinsic;
  /// A function with all these attributes does not take the input.
  std::array<llvm::StringRef, 2> disclaimers;
};

// Source: AMDGPUUsage, "LLVM IR Attributes". Only kernels have a kernarg pointer.
constexpr InputRule kInputRules[] = {
    // clang-format off
    {HiddenInput::DispatchPtr,    llvm::Intrinsic::amdgcn_dispatch_ptr,        {"amdgpu-no-dispatch-ptr"}},
    {HiddenInput::QueuePtr,       llvm::Intrinsic::amdgcn_queue_ptr,           {"amdgpu-no-queue-ptr"}},
    {HiddenInput::KernargPtr,     llvm::Intrinsic::amdgcn_kernarg_segment_ptr, {}},
    {HiddenInput::DispatchId,     llvm::Intrinsic::amdgcn_dispatch_id,         {"amdgpu-no-dispatch-id"}},
    {HiddenInput::GroupIdX,       llvm::Intrinsic::amdgcn_workgroup_id_x,      {"amdgpu-no-workgroup-id-x", "amdgpu-no-cluster-id-x"}},
    {HiddenInput::GroupIdY,       llvm::Intrinsic::amdgcn_workgroup_id_y,      {"amdgpu-no-workgroup-id-y", "amdgpu-no-cluster-id-y"}},
    {HiddenInput::GroupIdZ,       llvm::Intrinsic::amdgcn_workgroup_id_z,      {"amdgpu-no-workgroup-id-z", "amdgpu-no-cluster-id-z"}},
    {HiddenInput::ItemIdX,        llvm::Intrinsic::amdgcn_workitem_id_x,       {"amdgpu-no-workitem-id-x"}},
    {HiddenInput::ItemIdY,        llvm::Intrinsic::amdgcn_workitem_id_y,       {"amdgpu-no-workitem-id-y"}},
    {HiddenInput::ItemIdZ,        llvm::Intrinsic::amdgcn_workitem_id_z,       {"amdgpu-no-workitem-id-z"}},
    {HiddenInput::ImplicitArgPtr, llvm::Intrinsic::amdgcn_implicitarg_ptr,     {"amdgpu-no-implicitarg-ptr"}},
    {HiddenInput::LdsKernelId,    llvm::Intrinsic::amdgcn_lds_kernel_id,       {"amdgpu-no-lds-kernel-id"}},
    // clang-format on
};

/// The calling convention passes arguments in 32 VGPRs, and keeps values across a call from v40 on.
constexpr unsigned kFewestVgprsWithCalls = 64;
constexpr unsigned kFewestSgprsWithCalls = 48;
constexpr unsigned kAddressableVgprs = 256;
constexpr unsigned kFewestVgprs = 24;
constexpr unsigned kFewestSgprs = 24;

/// Carries a fact along `edges` of the call graph until nothing changes. `merge(from, to)` says if it changed `to`.
template <class Merge>
void propagate(std::vector<FunctionPlan>& functions, std::vector<unsigned> FunctionPlan::* edges, Merge merge) {
  std::vector<unsigned> work(functions.size());
  std::iota(work.begin(), work.end(), 0);
  while (!work.empty()) {
    const FunctionPlan& from = functions[work.back()];
    work.pop_back();
    for (unsigned to : from.*edges)
      if (merge(from, functions[to]))
        work.push_back(to);
  }
}

bool isCompiled(const FunctionPlan& function) { return function.isLive && !function.source->isDeclaration(); }

/// The xnack and sramecc settings hold for a whole file, so a function that takes any gets what another asks for.
std::string modesOfModule(std::span<const FunctionPlan> functions) {
  std::string modes;
  llvm::Attribute previous;
  for (const FunctionPlan& function : functions) {
    const llvm::Attribute features = function.source->getFnAttribute("target-features");
    if (!isCompiled(function) || std::exchange(previous, features) == features)
      continue;
    for (const llvm::StringRef mode : {"+xnack", "-xnack", "+sramecc", "-sramecc"})
      if (features.getValueAsString().contains(mode) && !llvm::StringRef(modes).contains(mode.drop_front()) &&
          llvm::is_contained(llvm::split(features.getValueAsString(), ','), mode))
        modes += mode.str() + ",";
  }
  return modes;
}

/// A kernel needs no id that can only be 0, and finds its arguments, hidden or not, through one pointer.
ir::HiddenInputs inputsOfKernel(const FunctionPlan& kernel, ir::Abi abi) {
  ir::HiddenInputs inputs = isCompiled(kernel) ? scratchInputs(kernel, abi) : ir::HiddenInputs();
  for (const InputRule& rule : kInputRules) {
    const bool isZero = (rule.input == HiddenInput::ItemIdY && kernel.bounds.maxItemId(1) == 0) ||
                        (rule.input == HiddenInput::ItemIdZ && kernel.bounds.maxItemId(2) == 0);
    if (kernel.inputs.has(rule.input) && !isZero)
      inputs.add(rule.input);
  }
  if (!kernel.source->arg_empty() || inputs.has(HiddenInput::ImplicitArgPtr))
    inputs.add(HiddenInput::KernargPtr);
  return inputs;
}

/// A kernel is given the most VGPRs of any function that it reaches and the most AGPRs of any, so in a unified file
/// those functions must all divide it at one place.
unsigned agprBudget(const Target& target, unsigned vgprs, bool followsConvention) {
  if (!target.has(Feature::Agprs))
    return 0;
  const unsigned most = std::min(vgprs, kAddressableVgprs);
  return target.has(Feature::UnifiedVgprFile) && followsConvention ? vgprs - most : most;
}

ir::RegisterBudget ownBudget(const FunctionPlan& function) {
  const Target& target = function.target;
  const LaunchBounds& bounds = function.bounds;
  const unsigned possibleWaves = target.wavesWithLds(function.ldsBytes, bounds.maxGroupLanes);
  const unsigned fewestWaves =
      std::max(target.wavesToLaunch(bounds.maxGroupLanes), std::min(bounds.minWaves, possibleWaves));
  const unsigned mostWaves = bounds.maxWaves != 0 ? std::min(bounds.maxWaves, possibleWaves) : possibleWaves;

  unsigned vgprs = target.vgprsForWaves(fewestWaves);
  const unsigned extraSgprs = target.extraSgprs(true, hasInstruction(target, Opcode::flat_load_b32));
  unsigned sgprs = target.sgprsForWaves(fewestWaves, extraSgprs);
  if (bounds.maxVgprs != 0) // the attribute counts one half of a unified file
    vgprs =
        std::min(vgprs, std::min(bounds.maxVgprs, kAddressableVgprs) * (target.has(Feature::UnifiedVgprFile) ? 2 : 1));
  if (bounds.maxSgprs != 0)
    sgprs = std::min(sgprs, bounds.maxSgprs - std::min(bounds.maxSgprs, extraSgprs));
  const bool followsConvention = !function.isEntryPoint() || !function.callees.empty() || function.callsIndirectly;
  vgprs = std::max(vgprs, followsConvention ? kFewestVgprsWithCalls : kFewestVgprs);
  sgprs = std::max(sgprs, followsConvention ? kFewestSgprsWithCalls : kFewestSgprs);
  return {.vgprs = static_cast<uint16_t>(vgprs),
          .sgprs = static_cast<uint16_t>(sgprs),
          .freeVgprs = static_cast<uint16_t>(std::min(vgprs, target.vgprsForWaves(mostWaves))),
          .agprs = static_cast<uint16_t>(agprBudget(target, vgprs, followsConvention))};
}

} // namespace

const llvm::Function* calleeOf(const llvm::CallBase& call) {
  return llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

ir::HiddenInputs declaredInputs(const llvm::Function& function) {
  ir::HiddenInputs inputs;
  const auto holds = [&](llvm::StringRef name) { return name.empty() || function.hasFnAttribute(name); };
  for (const InputRule& rule : kInputRules)
    if (!std::ranges::all_of(rule.disclaimers, holds))
      inputs.add(rule.input);
  return inputs;
}

FunctionPlan unknownCallee(llvm::CallingConv::ID convention) {
  FunctionPlan callee;
  callee.convention = convention;
  for (const InputRule& rule : kInputRules)
    if (callee.takesHiddenInputs() && !rule.disclaimers[0].empty())
      callee.inputs.add(rule.input);
  return callee;
}

std::optional<HiddenInput> inputReadBy(llvm::Intrinsic::ID intrinsic) {
  const InputRule* rule = std::ranges::find(kInputRules, intrinsic, &InputRule::intrinsic);
  return rule != std::end(kInputRules) ? std::optional(rule->input) : std::nullopt;
}

void failIn(const FunctionPlan& function, const std::string& message) {
  fail("in function '" + function.source->getName().str() + "': " + message);
}

ModulePlan::ModulePlan(const llvm::Module& source, const ImportOptions& options, ir::Module& output)
    : source(source), options(options), abi(output.abi), codeObjectVersion(output.codeObjectVersion),
      symbols(GlobalSymbols::import(source, output)), symbolTable(output.symbols) {
  metadataKinds = {source.getMDKindID("amdgpu.no.fine.grained.memory"), source.getMDKindID("amdgpu.no.remote.memory"),
                   source.getMDKindID("amdgpu.ignore.denormal.mode"), source.getMDKindID("amdgpu.noclobber"),
                   source.getMDKindID("llvm.amdgcn.lds.kernel.id")};
  registerKernelMetadataKinds(source);
  if (abi == ir::Abi::Unknown) {
    scratchSymbol = output.symbols.size();
    for (const char* name : {"SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"})
      output.symbols.push_back({.name = name, .kind = ir::Symbol::Kind::Data, .binding = ir::Symbol::Binding::Global});
  }
  functions.reserve(source.size());
  for (const llvm::Function& function : source) {
    if (function.isIntrinsic())
      continue;
    const llvm::CallingConv::ID convention = function.getCallingConv();
    indices_[&function] = functions.size();
    FunctionPlan& plan = functions.emplace_back();
    plan.source = &function;
    plan.convention = convention;
    plan.isKernel = convention == llvm::CallingConv::AMDGPU_KERNEL || convention == llvm::CallingConv::SPIR_KERNEL;
    plan.stage = stageOf(function);
    if (plan.stage && abi == ir::Abi::Hsa && !function.isDeclaration())
      failIn(plan, "a shader needs a triple for Mesa or PAL, such as amdgcn-mesa-mesa3d, and not one for HSA");
  }
  findCalls();
  findWholeWaveCode();
  markLive();
  chooseTargets();
  findHiddenInputs();
  layOutLds(*this);
  setBudgets();
}

void ModulePlan::findCalls() {
  const auto addUses = [&](const llvm::GlobalValue& name, unsigned callee) {
    for (const llvm::Use& use : name.uses()) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use))
        functions[callee].callers.push_back(indexOf(*call->getFunction()));
      else
        functions[callee].isLive = functions[callee].isAddressTaken = true;
    }
  };
  for (unsigned i = 0; i < functions.size(); ++i)
    addUses(*functions[i].source, i);
  for (const llvm::GlobalAlias& alias : source.aliases())
    if (const auto* function = llvm::dyn_cast<llvm::Function>(alias.stripPointerCastsAndAliases()))
      if (!function->isIntrinsic())
        addUses(alias, indexOf(*function));
  findIndirectCalls();

  for (unsigned i = 0; i < functions.size(); ++i) {
    std::vector<unsigned>& callers = functions[i].callers;
    std::ranges::sort(callers);
    callers.erase(std::ranges::unique(callers).begin(), callers.end());
    for (unsigned caller : callers)
      functions[caller].callees.push_back(i);
  }
}

void ModulePlan::findIndirectCalls() {
  const auto isIndirect = [](const llvm::Instruction& inst) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&inst);
    return call != nullptr && !llvm::isa<llvm::Function>(call->getCalledOperand()) && !call->isInlineAsm() &&
           calleeOf(*call) == nullptr;
  };
  std::vector<unsigned> callers;
  for (unsigned i = 0; i < functions.size(); ++i) {
    FunctionPlan& function = functions[i];
    for (const llvm::Instruction& inst : llvm::instructions(*function.source)) {
      const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&inst);
      function.movesStack |= alloca != nullptr && !alloca->isStaticAlloca();
      function.callsIndirectly |= isIndirect(inst);
    }
    if (function.callsIndirectly)
      callers.push_back(i);
    if (function.movesStack)
      function.callers.push_back(i);
  }
  for (FunctionPlan& function : functions)
    if (function.isAddressTaken && !function.isEntryPoint())
      llvm::append_range(function.callers, callers);
}

void ModulePlan::findWholeWaveCode() {
  for (const llvm::Function& intrinsic : source)
    if (const llvm::Intrinsic::ID id = intrinsic.getIntrinsicID();
        id == llvm::Intrinsic::amdgcn_strict_wwm || id == llvm::Intrinsic::amdgcn_wwm)
      for (const llvm::User* call : intrinsic.users())
        functions[indexOf(*llvm::cast<llvm::Instruction>(call)->getFunction())].hasWholeWaveCode = true;
}

void ModulePlan::markLive() {
  // A naked function is assembly, which other assembly may name.
  for (FunctionPlan& function : functions)
    function.isLive |= function.isEntryPoint() || !function.source->hasLocalLinkage() ||
                       function.source->hasFnAttribute(llvm::Attribute::Naked);
  propagate(functions, &FunctionPlan::callees,
            [](const FunctionPlan& from, FunctionPlan& to) { return from.isLive && !std::exchange(to.isLive, true); });
  for (FunctionPlan& function : functions)
    if (function.source->hasAvailableExternallyLinkage())
      function.isLive = false;
}

void ModulePlan::chooseTargets() {
  // Only HSA's runtime promises to put the hardware in that mode.
  const std::string defaults = (abi == ir::Abi::Hsa ? "" : "-unaligned-access-mode,") + modesOfModule(functions);
  const FunctionPlan* previous = nullptr;
  for (FunctionPlan& function : functions) {
    if (!isCompiled(function))
      continue;
    const llvm::Attribute cpu = function.source->getFnAttribute("target-cpu");
    const llvm::Attribute features = function.source->getFnAttribute("target-features");
    try {
      if (previous != nullptr && previous->source->getFnAttribute("target-cpu") == cpu &&
          previous->source->getFnAttribute("target-features") == features)
        function.target = previous->target;
      else if (options.cpu.empty() && cpu.getValueAsString().empty())
        fail("no processor is given, by -mcpu or by the attribute \"target-cpu\"");
      else
        function.target = Target::parse(options.cpu.empty() ? cpu.getValueAsString() : llvm::StringRef(options.cpu),
                                        defaults + features.getValueAsString().str() + "," + options.attributes);
      if (previous != nullptr && previous->target.elfFlags() != function.target.elfFlags())
        fail("its processor, or its xnack or sramecc setting, differs from that of '" +
             previous->source->getName().str() + "'");
      function.bounds = LaunchBounds::of(*function.source, function.target);
      if (function.isKernel)
        function.kernargs = KernargLayout::of(*function.source, abi);
    } catch (const Error& error) {
      failIn(function, error.what());
    }
    previous = &function;
  }
}

void ModulePlan::findHiddenInputs() {
  for (const llvm::Function& intrinsic : source) {
    const std::optional<HiddenInput> input = inputReadBy(intrinsic.getIntrinsicID());
    if (!input)
      continue;
    for (const llvm::User* call : intrinsic.users()) {
      FunctionPlan& reader = functions[indexOf(*llvm::cast<llvm::Instruction>(call)->getFunction())];
      if (!call->use_empty() && reader.takesHiddenInputs() && (reader.isKernel || input != HiddenInput::KernargPtr))
        reader.inputs.add(*input);
    }
  }
  for (FunctionPlan& function : functions)
    if (abi == ir::Abi::Hsa && isCompiled(function) && function.takesHiddenInputs() && needsHiddenArguments(function))
      function.inputs.add(codeObjectVersion == 4 ? HiddenInput::QueuePtr : HiddenInput::ImplicitArgPtr);
  // Of assembly, and of code that another module may supply, the attributes are all that is known.
  for (FunctionPlan& function : functions)
    if (!function.isKernel && function.takesHiddenInputs() &&
        (function.source->isDeclarationForLinker() || function.source->isInterposable() ||
         function.source->hasFnAttribute(llvm::Attribute::Naked)))
      function.inputs.add(declaredInputs(*function.source));
  for (FunctionPlan& function : functions)
    if (function.callsIndirectly && function.takesHiddenInputs())
      function.inputs.add(unknownCallee(llvm::CallingConv::C).inputs);

  propagate(functions, &FunctionPlan::callers, [](const FunctionPlan& from, FunctionPlan& to) {
    const ir::HiddenInputs before = to.inputs;
    if (!from.isKernel && to.takesHiddenInputs())
      to.inputs.add(from.inputs);
    return to.inputs != before;
  });
  for (FunctionPlan& function : functions)
    if (function.isKernel)
      function.inputs = inputsOfKernel(function, abi);
}

void ModulePlan::setBudgets() {
  for (FunctionPlan& function : functions)
    if (isCompiled(function))
      function.budget = ownBudget(function);
  propagate(functions, &FunctionPlan::callees, [](const FunctionPlan& from, FunctionPlan& to) {
    if (!isCompiled(from) || (to.budget.vgprs <= from.budget.vgprs && to.budget.sgprs <= from.budget.sgprs))
      return false;
    to.budget.vgprs = std::min(to.budget.vgprs, from.budget.vgprs);
    to.budget.sgprs = std::min(to.budget.sgprs, from.budget.sgprs);
    to.budget.agprs = std::min(to.budget.agprs, from.budget.agprs);
    to.budget.freeVgprs = std::min(to.budget.freeVgprs, to.budget.vgprs);
    return true;
  });
}

} // namespace swell::import
