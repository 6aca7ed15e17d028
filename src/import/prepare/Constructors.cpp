// Source: AMDGPUUsage, "Code Object V3 Kernel Metadata Map" (.kind), and the code that LLVM 22 emits.
#include "import/prepare/Prepare.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using llvm::GlobalValue;
using llvm::AMDGPUAS::GLOBAL_ADDRESS;

constexpr uint64_t kDefaultPriority = 65535;

struct Phase {
  const char* list;
  const char* name; ///< in those of the section, its bounds and the kernel
  bool runsBackward;
};

constexpr Phase kPhases[] = {{"llvm.global_ctors", "init", false}, {"llvm.global_dtors", "fini", true}};

/// The linker defines it.
llvm::Constant* boundOf(llvm::Module& module, const Phase& phase, const char* which) {
  const std::string name = std::string("__") + phase.name + "_array_" + which;
  if (llvm::GlobalValue* declared = module.getNamedValue(name))
    return llvm::ConstantExpr::getPointerCast(declared, llvm::PointerType::get(module.getContext(), GLOBAL_ADDRESS));
  return new llvm::GlobalVariable(module, llvm::Type::getInt8Ty(module.getContext()), true,
                                  GlobalValue::ExternalLinkage, nullptr, name, nullptr, GlobalValue::NotThreadLocal,
                                  GLOBAL_ADDRESS);
}

/// Every module has the same kernel, which runs the functions of all that are linked together.
void addKernel(llvm::Module& module, const Phase& phase, const llvm::Function* model) {
  const std::string name = std::string("amdgcn.device.") + phase.name;
  if (module.getNamedValue(name) != nullptr)
    return;
  llvm::LLVMContext& context = module.getContext();
  llvm::FunctionType* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
  llvm::Function* kernel = llvm::Function::Create(type, GlobalValue::WeakODRLinkage, name, module);
  kernel->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  kernel->addFnAttr("amdgpu-flat-work-group-size", "1,1");
  kernel->addFnAttr(std::string("device-") + phase.name);
  for (const char* attribute : {"target-cpu", "target-features"})
    if (model != nullptr && model->hasFnAttribute(attribute))
      kernel->addFnAttr(model->getFnAttribute(attribute));

  llvm::Constant *first = boundOf(module, phase, "start"), *last = boundOf(module, phase, "end");
  if (phase.runsBackward)
    std::swap(first, last);
  const auto addBlock = [&] { return llvm::BasicBlock::Create(context, "", kernel); };
  llvm::BasicBlock *entry = addBlock(), *test = addBlock(), *body = addBlock(), *exit = addBlock();
  llvm::IRBuilder<> builder(entry);
  builder.CreateBr(test);
  builder.SetInsertPoint(test);
  llvm::PHINode* cursor = builder.CreatePHI(first->getType(), 2);
  builder.CreateCondBr(builder.CreateICmpEQ(cursor, last), exit, body);
  builder.SetInsertPoint(body);
  llvm::Value* next = builder.CreateConstGEP1_64(builder.getPtrTy(), cursor, phase.runsBackward ? -1 : 1);
  builder.CreateCall(type, builder.CreateLoad(builder.getPtrTy(), phase.runsBackward ? next : cursor));
  builder.CreateBr(test);
  cursor->addIncoming(first, entry);
  cursor->addIncoming(next, body);
  builder.SetInsertPoint(exit);
  builder.CreateRetVoid();
}

void expandList(llvm::Module& module, const Phase& phase, llvm::GlobalVariable& list) {
  const auto* entries = llvm::dyn_cast<llvm::ConstantArray>(list.getInitializer());
  if (entries == nullptr)
    return;
  for (const llvm::Value* operand : entries->operand_values()) {
    const auto* entry = llvm::cast<llvm::Constant>(operand);
    const auto* priority = llvm::dyn_cast<llvm::ConstantInt>(entry->getAggregateElement(0U));
    llvm::Constant* function = entry->getAggregateElement(1);
    if (priority == nullptr || function->isNullValue())
      continue;
    auto* slot = new llvm::GlobalVariable(module, function->getType(), false, GlobalValue::InternalLinkage, function,
                                          llvm::Twine("__") + phase.name + "_array_entry", nullptr,
                                          GlobalValue::NotThreadLocal, GLOBAL_ADDRESS);
    const uint64_t rank = priority->getLimitedValue(kDefaultPriority);
    slot->setSection(std::string(".") + phase.name + "_array" +
                     (rank != kDefaultPriority ? "." + std::to_string(rank) : ""));
  }
  const auto model = llvm::find_if(module, [](const llvm::Function& function) { return !function.isDeclaration(); });
  addKernel(module, phase, model != module.end() ? &*model : nullptr);
}

} // namespace

void expandConstructors(llvm::Module& module) {
  for (const Phase& phase : kPhases)
    if (llvm::GlobalVariable* list = module.getNamedGlobal(phase.list); list != nullptr && list->hasInitializer())
      expandList(module, phase, *list);
}

} // namespace swell::import
