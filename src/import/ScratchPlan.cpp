// Source: AMDGPUUsage, "Kernel Prolog" and "Global Internal Table", and the code that LLVM 22 emits.
#include "import/ScratchPlan.h"

#include "import/graphics/Chains.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

namespace as = llvm::AMDGPUAS;
namespace id = llvm::Intrinsic;

constexpr id::ID kReadersOfHiddenArguments[] = {id::amdgcn_is_shared, id::amdgcn_is_private,
                                                id::amdgcn_addrspacecast_nonnull, id::trap, id::ubsantrap};

bool castsSegmentToFlat(const llvm::User& user) {
  const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&user);
  return cast != nullptr && cast->getDestAddressSpace() == as::FLAT_ADDRESS &&
         (cast->getSrcAddressSpace() == as::LOCAL_ADDRESS || cast->getSrcAddressSpace() == as::PRIVATE_ADDRESS);
}

/// Such an atomic must first tell whether it is in scratch.
bool isWideFlatAtomic(const llvm::Instruction& inst) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(inst) &&
         inst.getOperand(0)->getType()->getPointerAddressSpace() == as::FLAT_ADDRESS &&
         inst.getDataLayout().getTypeStoreSize(inst.getOperand(1)->getType()) >= 8;
}

bool readsHiddenArguments(const llvm::Instruction& inst) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&inst);
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&inst); call != nullptr && intrinsic == nullptr)
    return call->arg_size() > call->getFunctionType()->getNumParams();
  return intrinsic != nullptr ? llvm::is_contained(kReadersOfHiddenArguments, intrinsic->getIntrinsicID())
                              : castsSegmentToFlat(inst) || isWideFlatAtomic(inst);
}

} // namespace

bool needsHiddenArguments(const FunctionPlan& function) {
  if (function.target.has(Feature::ApertureRegisters))
    return false;
  llvm::SmallPtrSet<const llvm::User*, 16> seen;
  llvm::SmallVector<const llvm::User*> constants;
  const auto addConstants = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values())
      if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand) &&
          seen.insert(llvm::cast<llvm::User>(operand)).second)
        constants.push_back(llvm::cast<llvm::User>(operand));
  };
  for (const llvm::Instruction& inst : llvm::instructions(*function.source)) {
    if (readsHiddenArguments(inst))
      return true;
    addConstants(inst);
  }
  for (size_t i = 0; i < constants.size(); ++i)
    addConstants(*constants[i]);
  return llvm::any_of(constants, [](const llvm::User* constant) { return castsSegmentToFlat(*constant); });
}

ir::HiddenInputs scratchInputs(const FunctionPlan& kernel, ir::Abi abi) {
  ir::HiddenInputs inputs;
  if (kernel.target.has(Feature::ArchitectedScratch) || (abi != ir::Abi::Hsa && abi != ir::Abi::Mesa))
    return inputs;
  inputs.add(ir::HiddenInput::ScratchDescriptor);
  const bool mayHaveVariables =
      !kernel.callees.empty() || llvm::any_of(kernel.source->getEntryBlock(), llvm::IsaPred<llvm::AllocaInst>);
  if (mayHaveVariables && hasInstruction(kernel.target, Opcode::flat_load_b32) &&
      !kernel.source->hasFnAttribute("amdgpu-no-flat-scratch-init"))
    inputs.add(ir::HiddenInput::FlatScratchInit);
  return inputs;
}

bool reachesScratchByFlat(const ModulePlan& module, const FunctionPlan& function) {
  const bool isGivenItsBase =
      (module.abi == ir::Abi::Hsa || module.abi == ir::Abi::Mesa) && function.takesHiddenInputs();
  return function.target.has(Feature::ArchitectedScratch) || isGivenItsBase;
}

ir::ScratchSource scratchSourceOf(const ModulePlan& module, const FunctionPlan& plan, const ir::Function& fn) {
  using enum ir::ScratchSource::Kind;
  using ir::ShaderStage;
  constexpr Reg kMergedWaveOffset = reg::sgpr(5), kMergedTable = reg::sgpr(8);
  constexpr uint32_t kComputeEntry = 16;
  if (fn.target.has(Feature::ArchitectedScratch))
    return {};

  // From gfx9, the hardware runs these two stages together with the one before, and starts them with SGPRs of its own.
  const bool isMerged =
      fn.target.generation() >= Generation::Gfx9 && (plan.stage == ShaderStage::Hs || plan.stage == ShaderStage::Gs);
  ir::ScratchSource source{.waveOffset = fn.kernel  ? fn.kernel->registers(fn.target).scratchWaveOffset
                                         : isMerged ? kMergedWaveOffset
                                                    : reg::sgpr(fn.shader->sgprs)};
  if (fn.shader && fn.shader->isChained) {
    source = {.kind = Passed, .pointer = kChainDescriptor};
  } else if (module.abi == ir::Abi::Pal) {
    source.kind = Table;
    source.pointer = isMerged ? kMergedTable : reg::sgpr(0);
    source.offset = plan.stage == ShaderStage::Cs ? kComputeEntry : 0;
    if (const uint32_t high = plan.source->getFnAttributeAsParsedInteger("amdgpu-git-ptr-high", ~0U); high != ~0U)
      source.tableHigh = high;
  } else if (module.abi == ir::Abi::Unknown) {
    source.kind = Symbols;
    source.symbol = module.scratchSymbol;
  } else if (fn.shader) {
    source.kind = plan.stage == ShaderStage::Cs ? Base : BaseAddress;
  }
  return source;
}

} // namespace swell::import
