// Source: AMDGPUUsage, "amdhsa.printf", and the code that LLVM 22 emits.
//
// A record is the format's number and then the arguments, each in whole dwords. The device library's __printf_alloc
// finds room for it. HIP's printf needs nothing here, since clang has already turned it into calls of that library.
#include "import/prepare/Prepare.h"

#include "support/Error.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using llvm::StringRef;

constexpr unsigned kDwordBytes = 4;

/// The string at a pointer, if it is a constant.
std::optional<StringRef> constantString(const llvm::Value* pointer, const llvm::DataLayout& layout) {
  if (!pointer->getType()->isPointerTy())
    return std::nullopt;
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const auto* variable =
      llvm::dyn_cast<llvm::GlobalVariable>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (variable == nullptr || !variable->isConstant() || !variable->hasDefinitiveInitializer())
    return std::nullopt;
  if (variable->getInitializer()->isNullValue())
    return "";
  const auto* bytes = llvm::dyn_cast<llvm::ConstantDataArray>(variable->getInitializer());
  if (bytes == nullptr || !bytes->isString())
    return std::nullopt;
  return bytes->getAsString().substr(offset.getLimitedValue()).split('\0').first;
}

/// The letter that ends each conversion.
std::string conversionsOf(StringRef format) {
  std::string letters;
  while (!(format = format.split('%').second).empty()) {
    const size_t end = format.find_first_of("%cdieEfFgGaAosuxXp");
    if (end != StringRef::npos && format[end] != '%')
      letters += format[end];
    format = format.substr(end).substr(1);
  }
  return letters;
}

/// A colon separates the fields of the metadata's string.
std::string escaped(StringRef format) {
  constexpr StringRef kControls = "\a\b\f\n\r\v", kLetters = "abfnrv";
  std::string text;
  for (const char letter : format) {
    if (const size_t control = kControls.find(letter); control != StringRef::npos)
      text += {'\\', kLetters[control]};
    else
      text += letter == ':' ? "\\72" : std::string(1, letter);
  }
  return text;
}

/// What the record holds for an argument.
llvm::Value* fieldFor(llvm::IRBuilder<>& builder, llvm::Value* argument, char conversion,
                      const llvm::DataLayout& layout) {
  llvm::Type* type = argument->getType();
  if (!type->isSized() || type->isScalableTy())
    unsupported("an argument of printf that has no fixed size");
  if (conversion == 's' && type->isPointerTy()) {
    std::string text = constantString(argument, layout).value_or("???").str();
    text.resize(llvm::alignTo<kDwordBytes>(text.size() + 1));
    return llvm::ConstantDataArray::getString(builder.getContext(), text, /*AddNull=*/false);
  }
  if (conversion == 'f' && type->isDoubleTy()) {
    if (llvm::isa<llvm::ConstantFP>(argument))
      return builder.CreateFPTrunc(argument, builder.getFloatTy());
    if (auto* widened = llvm::dyn_cast<llvm::FPExtInst>(argument);
        widened != nullptr && widened->getSrcTy()->isFloatTy())
      return widened->getOperand(0);
  }
  if (layout.getTypeAllocSize(type) % kDwordBytes == 0 || type->isAggregateType())
    return argument;
  llvm::Value* bits =
      builder.CreateBitCast(argument, type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits())));
  return builder.CreateIntCast(bits, type->getWithNewType(builder.getInt32Ty()),
                               !StringRef("ouxX").contains(conversion));
}

void expandCall(llvm::CallInst& call, llvm::NamedMDNode& formats) {
  llvm::Module& module = *call.getModule();
  const llvm::DataLayout& layout = module.getDataLayout();
  const std::optional<StringRef> format = constantString(call.getArgOperand(0), layout);
  if (!format)
    unsupported("in function '" + call.getFunction()->getName().str() + "': a printf whose format is no constant");

  llvm::IRBuilder<> builder(&call);
  const unsigned number = formats.getNumOperands() + 1;
  llvm::SmallVector<std::pair<llvm::Value*, uint64_t>> fields = {{builder.getInt32(number), 0}};
  uint64_t bytes = kDwordBytes;
  std::string sizes;
  const std::string conversions = conversionsOf(*format);
  for (const auto [argument, conversion] : llvm::zip(llvm::drop_begin(call.args()), conversions)) {
    llvm::Value* field = fields.emplace_back(fieldFor(builder, argument, conversion, layout), bytes).first;
    const uint64_t size = llvm::alignTo<kDwordBytes>(layout.getTypeAllocSize(field->getType()).getFixedValue());
    sizes += std::to_string(size) + ":";
    bytes += size;
  }
  const std::string entry =
      std::to_string(number) + ":" + std::to_string(fields.size() - 1) + ":" + sizes + escaped(*format);
  formats.addOperand(llvm::MDNode::get(module.getContext(), llvm::MDString::get(module.getContext(), entry)));

  const llvm::FunctionCallee allocate = module.getOrInsertFunction(
      "__printf_alloc", builder.getPtrTy(llvm::AMDGPUAS::GLOBAL_ADDRESS), builder.getInt32Ty());
  llvm::Value* record = builder.CreateCall(allocate, builder.getInt32(bytes));
  llvm::Value* isFull = builder.CreateIsNull(record);
  call.replaceAllUsesWith(builder.CreateSExt(isFull, call.getType()));

  llvm::BasicBlock* before = call.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&call);
  llvm::BasicBlock* writing = llvm::BasicBlock::Create(module.getContext(), "", before->getParent(), after);
  before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(before);
  builder.CreateCondBr(isFull, after, writing);
  builder.SetInsertPoint(writing);
  for (const auto& [field, offset] : fields)
    builder.CreateAlignedStore(field, builder.CreatePtrAdd(record, builder.getInt32(offset)), llvm::Align(kDwordBytes));
  builder.CreateBr(after);
  call.eraseFromParent();
}

} // namespace

void expandPrintf(llvm::Module& module) {
  llvm::Function* printf = module.getFunction("printf");
  if (printf == nullptr || !printf->isDeclaration() || module.getModuleFlag("openmp") != nullptr ||
      !printf->getReturnType()->isIntegerTy(32))
    return;
  for (llvm::User* user : llvm::SmallSetVector<llvm::User*, 8>(printf->user_begin(), printf->user_end()))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user))
      if (call->getCalledFunction() == printf && !call->isNoBuiltin() && !call->arg_empty())
        expandCall(*call, *module.getOrInsertNamedMetadata("llvm.printf.fmts"));
}

} // namespace swell::import
