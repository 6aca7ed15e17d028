#include "import/prepare/Prepare.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

namespace swell::import {
namespace {

void replace(llvm::Instruction& old, llvm::Instruction& replacement) {
  replacement.takeName(&old);
  old.replaceAllUsesWith(&replacement);
  old.eraseFromParent();
}

/// Nothing throws on a GPU.
void turnInvokesIntoCalls(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator());
    if (invoke == nullptr)
      continue;
    llvm::IRBuilder<> builder(invoke);
    llvm::CallInst* call = builder.CreateCall(invoke->getFunctionType(), invoke->getCalledOperand(),
                                              llvm::SmallVector<llvm::Value*>(invoke->args()));
    call->setCallingConv(invoke->getCallingConv());
    call->setAttributes(invoke->getAttributes());
    builder.CreateBr(invoke->getNormalDest());
    replace(*invoke, *call);
  }
}

llvm::SmallVector<llvm::CallInst*> callsOf(llvm::Function& function) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (const llvm::Use& use : function.uses())
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser()); call != nullptr && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

bool isDynamicAlloca(const llvm::Instruction& inst) {
  const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&inst);
  return alloca != nullptr && !alloca->isStaticAlloca();
}

/// Lanes may recurse to different depths, and only a loop lets some leave at no cost in stack while others go on.
void turnTailRecursionIntoLoop(llvm::Function& function) {
  const auto isOther = [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call == nullptr || !call->isMustTailCall() || call->getFunction() != &function ||
           call->getCalledFunction() != &function;
  };
  if (llvm::all_of(function.users(), isOther) || function.isVarArg() ||
      function.getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal) ||
      llvm::any_of(llvm::instructions(function), isDynamicAlloca))
    return;
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::SmallVector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& inst : entry)
    if (auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&inst))
      variables.push_back(alloca);
  llvm::BasicBlock* header = entry.splitBasicBlock(entry.begin());
  for (llvm::AllocaInst* alloca : variables)
    alloca->moveBefore(entry.getTerminator()->getIterator());

  llvm::IRBuilder<> builder(header, header->begin());
  for (llvm::Argument& argument : function.args()) {
    llvm::PHINode* phi = builder.CreatePHI(argument.getType(), 2);
    argument.replaceAllUsesWith(phi);
    phi->addIncoming(&argument, &entry);
  }
  for (llvm::CallInst* call : callsOf(function)) {
    if (isOther(call))
      continue;
    llvm::BasicBlock* block = call->getParent();
    for (auto [phi, argument] : llvm::zip(header->phis(), call->args()))
      phi.addIncoming(argument, block);
    builder.SetInsertPoint(call);
    const llvm::Instruction* jump = builder.CreateBr(header);
    while (&block->back() != jump)
      block->back().eraseFromParent();
  }
}

/// The callee's first argument is EXEC, which nobody passes.
void callWholeWaveDirectly(llvm::CallInst& call) {
  auto* callee = llvm::cast<llvm::Function>(call.getArgOperand(0));
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments(call.args());
  arguments.front() = builder.getTrue();
  llvm::CallInst* direct = builder.CreateCall(callee, arguments);
  direct->setCallingConv(callee->getCallingConv());
  replace(call, *direct);
}

} // namespace

void prepareModule(llvm::Module& module) {
  expandModuleAssembly(module);
  expandPrintf(module);
  expandConstructors(module);
  for (llvm::Function& function : module) {
    if (function.hasPersonalityFn())
      turnInvokesIntoCalls(function);
    if (!function.isDeclaration())
      turnTailRecursionIntoLoop(function);
  }
  for (llvm::Function& function : module) {
    if (function.getIntrinsicID() == llvm::Intrinsic::amdgcn_call_whole_wave)
      for (llvm::CallInst* call : callsOf(function))
        callWholeWaveDirectly(*call);
    // Any call overwrites the registers in which it arrives.
    if (function.getIntrinsicID() == llvm::Intrinsic::returnaddress)
      for (llvm::CallInst* call : callsOf(function))
        call->moveBefore(call->getFunction()->getEntryBlock().begin());
  }
}

} // namespace swell::import
