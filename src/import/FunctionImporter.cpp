#include "import/FunctionImporter.h"

#include "import/Addresses.h"
#include "import/Atomics.h"
#include "import/Calls.h"
#include "import/ControlFlow.h"
#include "import/CopyScopes.h"
#include "import/DataShare.h"
#include "import/Entry.h"
#include "import/Exits.h"
#include "import/Fences.h"
#include "import/Frame.h"
#include "import/InlineAssembly.h"
#include "import/Intrinsics.h"
#include "import/Memory.h"
#include "import/SourceTracker.h"
#include "import/Variadic.h"
#include "import/Vectors.h"
#include "import/arith/Arithmetic.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/IR/Module.h>

namespace swell::import {
namespace {

using llvm::cast;

ir::FloatMode floatModeOf(const llvm::Function& function, bool isShader) {
  const auto keepsDenormals = [&](const llvm::fltSemantics& type) {
    const llvm::DenormalMode mode = function.getDenormalMode(type);
    return !mode.inputsAreZero() || !mode.outputsAreZero();
  };
  const auto isOn = [&](llvm::StringRef name) { return function.getFnAttribute(name).getValueAsString() != "false"; };
  return {.denormals32 = keepsDenormals(llvm::APFloat::IEEEsingle()),
          .denormals16And64 = keepsDenormals(llvm::APFloat::IEEEdouble()),
          .ieee = isShader && !function.hasFnAttribute("amdgpu-ieee") ? false : isOn("amdgpu-ieee"),
          .dx10Clamp = isOn("amdgpu-dx10-clamp")};
}

void describeFunction(const ModulePlan& module, const FunctionPlan& plan, ir::Function& fn) {
  fn.name = plan.source->getName();
  fn.symbol = module.symbols.idOf(*plan.source);
  fn.symbols = &module.symbolTable;
  fn.target = plan.target;
  fn.floatMode = floatModeOf(*plan.source, plan.stage.has_value());
  fn.hasGraphicsConvention = plan.hasGraphicsConvention();
  fn.runsWholeWave = plan.runsWholeWave();
  if (plan.movesStack)
    fn.callees.push_back(fn.symbol);
  fn.budget = plan.budget;
  fn.ldsBytes = plan.ldsBytes;
  fn.gdsBytes = reservedGdsBytes(*plan.source);
  if (plan.isKernel)
    fn.kernel = describeKernel(*plan.source, plan.target, plan.kernargs, plan.inputs, plan.usesDynamicLds,
                               module.codeObjectVersion);
}

void lowerAnyCall(FunctionState& state, const llvm::CallInst& call) {
  if (const llvm::Function* callee = calleeOf(call);
      callee != nullptr && callee->getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
    if (!lowerIntrinsic(state, call) && !lowerArithmeticIntrinsic(state, call))
      refuseIntrinsic(call);
  } else if (call.isInlineAsm()) {
    lowerInlineAssembly(state, call);
  } else if (call.getCalledOperand()->getName().starts_with("llvm.")) {
    lowerRetiredIntrinsic(state, call);
  } else {
    lowerCall(state, call);
  }
}

void lowerInstruction(FunctionState& state, const llvm::Instruction& inst) {
  using llvm::Instruction;
  switch (inst.getOpcode()) {
  case Instruction::ExtractElement: return lowerExtractElement(state, cast<llvm::ExtractElementInst>(inst));
  case Instruction::InsertElement: return lowerInsertElement(state, cast<llvm::InsertElementInst>(inst));
  case Instruction::ShuffleVector: return lowerShuffle(state, cast<llvm::ShuffleVectorInst>(inst));
  case Instruction::ExtractValue: return lowerExtractValue(state, cast<llvm::ExtractValueInst>(inst));
  case Instruction::InsertValue: return lowerInsertValue(state, cast<llvm::InsertValueInst>(inst));
  case Instruction::BitCast: return lowerBitCast(state, cast<llvm::BitCastInst>(inst));
  case Instruction::Freeze: return lowerFreeze(state, cast<llvm::FreezeInst>(inst));
  case Instruction::GetElementPtr: return lowerGep(state, cast<llvm::GetElementPtrInst>(inst));
  case Instruction::AddrSpaceCast: return state.defineElements(inst, computeSpaceCast(state, inst));
  case Instruction::Alloca: return lowerAlloca(state, cast<llvm::AllocaInst>(inst));
  case Instruction::Load: return lowerLoad(state, cast<llvm::LoadInst>(inst));
  case Instruction::Store: return lowerStore(state, cast<llvm::StoreInst>(inst));
  case Instruction::AtomicRMW: return lowerAtomicUpdate(state, cast<llvm::AtomicRMWInst>(inst));
  case Instruction::AtomicCmpXchg: return lowerCompareExchange(state, cast<llvm::AtomicCmpXchgInst>(inst));
  case Instruction::Fence: return lowerFence(state, cast<llvm::FenceInst>(inst));
  case Instruction::VAArg: return lowerNextArgument(state, cast<llvm::VAArgInst>(inst));
  case Instruction::Call: return lowerAnyCall(state, cast<llvm::CallInst>(inst));
  default: break;
  }
  if (!inst.isBinaryOp() && !inst.isUnaryOp() && !inst.isCast() && !llvm::isa<llvm::CmpInst, llvm::SelectInst>(inst))
    unsupported(std::string("the instruction '") + inst.getOpcodeName() + "'");
  lowerArithmetic(state, inst);
}

void lowerWithScopes(FunctionState& state, CopyScopes& copyScopes, const llvm::Instruction& inst) {
  if (!inst.hasMetadataOtherThanDebugLoc())
    return lowerInstruction(state, inst);
  const ir::BlockId block = state.builder.block();
  const size_t earlier = state.fn.blocks[block].insts.size();
  lowerInstruction(state, inst);
  copyScopes.mark(inst, std::span(state.fn.blocks[block].insts).subspan(earlier));
}

void lowerBlocks(FunctionState& state, ControlFlow& flow, Exits& exits, SourceTracker& source) {
  CopyScopes copyScopes;
  for (const llvm::BasicBlock* block : flow.order()) {
    flow.enter(*block);
    const llvm::Instruction* exit = exits.find(*block);
    const llvm::Instruction* last = exit != nullptr ? exit : block->getTerminator();
    for (auto inst = block->getFirstNonPHIIt(); &*inst != last; ++inst) {
      if (inst->use_empty() && !inst->mayHaveSideEffects())
        continue;
      source.moveTo(*inst);
      lowerWithScopes(state, copyScopes, *inst);
    }
    source.moveTo(*last);
    if (exit != nullptr)
      exits.lower(*exit);
    else
      flow.leave(*block);
  }
}

} // namespace

void importFunction(const ModulePlan& module, const FunctionPlan& plan, ir::Function& fn) {
  describeFunction(module, plan, fn);
  // A DataLayout fills a cache as it is read, so threads cannot share one.
  const llvm::DataLayout layout = module.source.getDataLayout();
  FunctionState state(module, plan, layout, fn);
  ControlFlow flow(state);
  Exits exits(state, flow.order());
  SourceTracker source(state);
  try {
    lowerEntry(state);
    placeStaticAllocas(state);
    exits.start();
    lowerBlocks(state, flow, exits, source);
  } catch (const Error& error) {
    fail(fn.source.cite(source.current(), error.what()));
  }
  exits.finish();
  flow.finish();
  state.arrays.finish();
  if (module.options.keepNames)
    source.nameValues(flow.order());
  std::ranges::sort(fn.callees);
  fn.callees.erase(std::ranges::unique(fn.callees).begin(), fn.callees.end());
}

} // namespace swell::import
