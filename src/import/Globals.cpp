#include "import/Globals.h"

#include "support/Error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

#include <algorithm>
#include <cstring>

namespace swell {
namespace {

/// Variables are built in memory, and code reaches them with 32-bit distances.
constexpr uint64_t kMostVariableBytes = uint64_t{1} << 31;
/// A loader aligns code to a page at most.
constexpr uint64_t kMostFunctionAlignment = 4096;

std::string quoted(const llvm::GlobalValue& value) { return ("'" + value.getName() + "'").str(); }

/// Intrinsics, and arrays such as llvm.used, which speak to the compiler.
bool isDirective(const llvm::GlobalValue& value) {
  return value.getName().starts_with("llvm.") || value.getSection() == "llvm.metadata";
}

bool isInLds(const llvm::GlobalValue& value) {
  return value.getAddressSpace() == llvm::AMDGPUAS::LOCAL_ADDRESS ||
         value.getAddressSpace() == llvm::AMDGPUAS::REGION_ADDRESS;
}

ir::Symbol makeSymbol(const llvm::GlobalValue& value, size_t id) {
  using ir::Symbol;
  Symbol symbol;
  symbol.name = value.hasName() ? llvm::GlobalValue::dropLLVMManglingEscape(value.getName()).str()
                                : "__unnamed_" + std::to_string(id);
  symbol.kind = value.getValueType()->isFunctionTy() ? Symbol::Kind::Function : Symbol::Kind::Data;
  symbol.defined = !value.isDeclarationForLinker();
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&value))
    symbol.alignment = std::min(function->getAlign().valueOrOne().value(), kMostFunctionAlignment);
  if (!value.hasLocalLinkage())
    symbol.binding = value.isWeakForLinker() ? Symbol::Binding::Weak : Symbol::Binding::Global;
  if (!value.hasDefaultVisibility())
    symbol.visibility = value.hasHiddenVisibility() ? Symbol::Visibility::Hidden : Symbol::Visibility::Protected;
  return symbol;
}

/// The value of a constant that is a pointer or an integer made from one.
struct Address {
  const llvm::GlobalValue* base = nullptr; ///< none if it is a plain number
  int64_t offset = 0;
};

bool isSegment(unsigned space) {
  return space == llvm::AMDGPUAS::LOCAL_ADDRESS || space == llvm::AMDGPUAS::PRIVATE_ADDRESS ||
         space == llvm::AMDGPUAS::REGION_ADDRESS;
}

/// Casts to and from LDS and scratch depend on the apertures, except that null, which is -1 there, stays null.
std::optional<int64_t> castOfNull(const llvm::AddrSpaceCastOperator& cast) {
  if (!llvm::isa<llvm::ConstantPointerNull>(cast.getPointerOperand()) || isSegment(cast.getSrcAddressSpace()))
    return std::nullopt;
  return isSegment(cast.getDestAddressSpace()) ? -1 : 0;
}

/// Steps from an expression to the operand that it offsets or retypes, or returns null if it does something else.
const llvm::Constant* peel(const llvm::ConstantExpr& expression, const llvm::DataLayout& layout, uint64_t& offset) {
  const llvm::Constant* operand = expression.getOperand(0);
  if (const auto* gep = llvm::dyn_cast<llvm::GEPOperator>(&expression)) {
    llvm::APInt step(layout.getIndexTypeSizeInBits(gep->getType()), 0);
    if (gep->getType()->isVectorTy() || !gep->accumulateConstantOffset(layout, step))
      return nullptr;
    offset += step.sextOrTrunc(64).getZExtValue();
    return operand;
  }
  if (expression.isCast()) {
    const bool sameSize =
        layout.getTypeSizeInBits(operand->getType()) == layout.getTypeSizeInBits(expression.getType());
    const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&expression);
    return sameSize && (cast == nullptr || !isSegment(cast->getSrcAddressSpace())) ? operand : nullptr;
  }
  const bool adds = expression.getOpcode() == llvm::Instruction::Add;
  if (!adds && expression.getOpcode() != llvm::Instruction::Sub)
    return nullptr;
  const auto* amount = llvm::dyn_cast<llvm::ConstantInt>(expression.getOperand(1));
  if (amount == nullptr)
    return nullptr;
  offset += (adds ? amount->getValue() : -amount->getValue()).sextOrTrunc(64).getZExtValue();
  return operand;
}

std::optional<Address> evaluate(const llvm::Constant* value, const llvm::DataLayout& layout) {
  uint64_t offset = 0;
  auto result = [&](const llvm::GlobalValue* base, uint64_t number) {
    return Address{base, static_cast<int64_t>(offset + number)};
  };
  while (value != nullptr) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(value))
      return result(global, 0);
    if (value->isNullValue())
      return result(nullptr, 0);
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value))
      return result(nullptr, number->getValue().zextOrTrunc(64).getZExtValue());
    const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value);
    if (expression == nullptr)
      break;
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(expression))
      if (const std::optional<int64_t> null = castOfNull(*cast))
        return result(nullptr, *null);
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(expression->getOperand(0));
    value = number != nullptr && expression->isCast() ? number : peel(*expression, layout, offset);
  }
  return std::nullopt;
}

/// Turns a variable's initializer into bytes and pointers.
class InitializerWriter {
public:
  InitializerWriter(const llvm::GlobalVariable& variable, const GlobalSymbols& symbols, ir::DataObject& object)
      : variable_(variable), layout_(variable.getDataLayout()), symbols_(symbols), object_(object) {}

  void run() {
    pending_.emplace_back(variable_.getInitializer(), 0);
    while (!pending_.empty()) {
      const auto [value, offset] = pending_.pop_back_val();
      write(*value, offset);
    }
    std::ranges::sort(object_.pointers, {}, &ir::DataObject::Pointer::offset);
  }

private:
  void write(const llvm::Constant& value, uint64_t offset) {
    if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value))
      return;
    object_.bytes.resize(object_.size);
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value))
      std::memcpy(&object_.bytes[offset], data->getRawDataValues().data(), data->getRawDataValues().size());
    else if (llvm::isa<llvm::ConstantExpr, llvm::GlobalValue>(value))
      writeAddress(value, offset);
    else if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value.getType()))
      writeVector(value, *vector, offset);
    else if (llvm::isa<llvm::ConstantAggregate>(value))
      queueMembers(value, offset);
    else
      writeBits(bitsOf(value), offset);
  }

  void queueMembers(const llvm::Constant& aggregate, uint64_t offset) {
    auto* structure = llvm::dyn_cast<llvm::StructType>(aggregate.getType());
    const llvm::StructLayout* fields = structure != nullptr ? layout_.getStructLayout(structure) : nullptr;
    const uint64_t stride = layout_.getTypeAllocSize(aggregate.getOperand(0)->getType());
    for (unsigned i = 0; i < aggregate.getNumOperands(); ++i)
      pending_.emplace_back(aggregate.getAggregateElement(i),
                            offset + (fields != nullptr ? fields->getElementOffset(i).getFixedValue() : i * stride));
  }

  /// Unlike an array's, a vector's elements have no padding between them, even if they are not whole bytes.
  void writeVector(const llvm::Constant& value, const llvm::FixedVectorType& type, uint64_t offset) {
    const uint64_t width = layout_.getTypeSizeInBits(type.getElementType());
    if (width % 8 == 0) {
      for (unsigned i = 0; i < type.getNumElements(); ++i)
        pending_.emplace_back(value.getAggregateElement(i), offset + i * width / 8);
      return;
    }
    llvm::APInt bits(width * type.getNumElements(), 0);
    for (unsigned i = 0; i < type.getNumElements(); ++i)
      if (const llvm::Constant* element = value.getAggregateElement(i); !llvm::isa<llvm::UndefValue>(element))
        bits.insertBits(bitsOf(*element), i * width);
    writeBits(bits, offset);
  }

  void writeAddress(const llvm::Constant& value, uint64_t offset) {
    const std::optional<Address> address = evaluate(&value, layout_);
    const uint64_t width = layout_.getTypeSizeInBits(value.getType());
    if (!address || width > 64 || value.getType()->isVectorTy())
      refuse("a constant expression that is not an address plus a number");
    if (address->base == nullptr)
      return writeBits(llvm::APInt(64, address->offset).trunc(width), offset);
    if (isInLds(*address->base) || width != 64)
      refuse("the 32-bit address of " + quoted(*address->base));
    object_.pointers.push_back({offset, symbols_.idOf(*address->base), address->offset});
  }

  llvm::APInt bitsOf(const llvm::Constant& value) const {
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value))
      return integer->getValue();
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value))
      return real->getValueAPF().bitcastToAPInt();
    refuse("a constant that is neither a number nor the address of a function or variable");
  }

  void writeBits(const llvm::APInt& bits, uint64_t offset) {
    llvm::StoreIntToMemory(bits, &object_.bytes[offset], llvm::divideCeil(bits.getBitWidth(), 8));
  }

  [[noreturn]] void refuse(const std::string& construct) const {
    unsupported("in the initializer of " + quoted(variable_) + ", " + construct);
  }

  const llvm::GlobalVariable& variable_;
  const llvm::DataLayout& layout_;
  const GlobalSymbols& symbols_;
  ir::DataObject& object_;
  llvm::SmallVector<std::pair<const llvm::Constant*, uint64_t>, 16> pending_;
};

ir::DataObject makeData(const llvm::GlobalVariable& variable, const GlobalSymbols& symbols) {
  if (variable.isThreadLocal())
    unsupported("the thread-local variable " + quoted(variable));
  if (variable.getAddressSpace() == llvm::AMDGPUAS::PRIVATE_ADDRESS)
    unsupported("the variable " + quoted(variable) + ", which is global but in the private address space,");
  const llvm::DataLayout& layout = variable.getDataLayout();
  const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
  const uint64_t alignment = layout.getPreferredAlign(&variable).value();
  if (size >= kMostVariableBytes || alignment >= kMostVariableBytes)
    unsupported("the variable " + quoted(variable) + ", whose size or alignment is 2 GiB or more,");
  ir::DataObject object{.symbol = symbols.idOf(variable),
                        .size = size,
                        .alignment = static_cast<uint32_t>(alignment),
                        .writable = !variable.isConstant(),
                        .section = variable.getSection().str()};
  InitializerWriter(variable, symbols, object).run();
  return object;
}

/// Mesa links the parts of a shader, which share such a variable by its name. A kernel's LDS is laid out as for HSA.
bool isPlacedByLoader(const llvm::GlobalValue& value, ir::Abi abi) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  if ((abi != ir::Abi::Mesa && abi != ir::Abi::Unknown) || variable == nullptr || !variable->hasExternalLinkage() ||
      variable->getAddressSpace() != llvm::AMDGPUAS::LOCAL_ADDRESS || !variable->getValueType()->isSized() ||
      (variable->hasInitializer() && !llvm::isa<llvm::UndefValue>(variable->getInitializer())))
    return false;
  const auto isKernel = [](const llvm::Function& function) { return function.hasKernelCallingConv(); };
  return variable->getDataLayout().getTypeAllocSize(variable->getValueType()) != 0 &&
         llvm::none_of(*variable->getParent(), isKernel);
}

ir::LdsObject makeLds(const llvm::GlobalVariable& variable, const GlobalSymbols& symbols) {
  const uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  const uint64_t alignment = variable.getAlign().value_or(llvm::Align(4)).value();
  if (size >= kMostVariableBytes || alignment >= kMostVariableBytes)
    fail("the variable " + quoted(variable) + " does not fit in LDS (local memory)");
  return {symbols.idOf(variable), static_cast<uint32_t>(size), static_cast<uint32_t>(alignment)};
}

ir::Alias makeAlias(const llvm::GlobalAlias& alias, const GlobalSymbols& symbols) {
  Address address{&alias};
  // The verifier has ruled out cycles.
  while (const auto* link = llvm::dyn_cast<llvm::GlobalAlias>(address.base)) {
    const std::optional<Address> next = evaluate(link->getAliasee(), alias.getDataLayout());
    if (!next || next->base == nullptr)
      unsupported("the alias " + quoted(alias) + ", which is not an address plus a number,");
    address = {next->base, address.offset + next->offset};
  }
  return {symbols.idOf(alias), symbols.idOf(*address.base), address.offset};
}

std::vector<std::string> printfFormats(const llvm::Module& source) {
  std::vector<std::string> formats;
  if (const llvm::NamedMDNode* list = source.getNamedMetadata("llvm.printf.fmts"))
    for (const llvm::MDNode* node : list->operands())
      if (const auto* text =
              node->getNumOperands() != 0 ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0)) : nullptr)
        formats.push_back(text->getString().str());
  return formats;
}

} // namespace

GlobalSymbols GlobalSymbols::import(const llvm::Module& source, ir::Module& module) {
  if (!source.ifunc_empty())
    unsupported("the ifunc " + quoted(*source.ifunc_begin()));
  GlobalSymbols symbols;
  for (const llvm::GlobalValue& value : source.global_values()) {
    if (isDirective(value) || (isInLds(value) && !isPlacedByLoader(value, module.abi)))
      continue;
    symbols.ids_[&value] = static_cast<ir::SymbolId>(module.symbols.size());
    module.symbols.push_back(makeSymbol(value, module.symbols.size()));
  }
  for (const llvm::GlobalVariable& variable : source.globals())
    if (symbols.has(variable) && isInLds(variable))
      module.lds.push_back(makeLds(variable, symbols));
    else if (symbols.has(variable) && !variable.isDeclarationForLinker())
      module.data.push_back(makeData(variable, symbols));
  for (const llvm::GlobalAlias& alias : source.aliases())
    if (symbols.ids_.contains(&alias))
      module.aliases.push_back(makeAlias(alias, symbols));
  symbols.addRelocations(source, module);
  module.printfFormats = printfFormats(source);
  return symbols;
}

void GlobalSymbols::addRelocations(const llvm::Module& source, ir::Module& module) {
  const llvm::Function* intrinsic = source.getFunction("llvm.amdgcn.reloc.constant");
  if (intrinsic == nullptr)
    return;
  llvm::StringMap<ir::SymbolId> added;
  for (const llvm::User* user : intrinsic->users()) {
    const auto* call = llvm::cast<llvm::CallInst>(user);
    const auto* node =
        llvm::dyn_cast<llvm::MDNode>(llvm::cast<llvm::MetadataAsValue>(call->getArgOperand(0))->getMetadata());
    const auto* name = node != nullptr && node->getNumOperands() != 0
                           ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0))
                           : nullptr;
    if (name == nullptr || name->getString().empty())
      fail("llvm.amdgcn.reloc.constant names no symbol");
    const llvm::GlobalValue* declared = source.getNamedValue(name->getString());
    if (declared == nullptr && added.try_emplace(name->getString(), module.symbols.size()).second)
      module.symbols.push_back(
          {.name = name->getString().str(), .kind = ir::Symbol::Kind::Data, .binding = ir::Symbol::Binding::Global});
    relocations_[call] = declared != nullptr ? idOf(*declared) : added[name->getString()];
  }
}

ir::SymbolId GlobalSymbols::idOf(const llvm::GlobalValue& value) const {
  const auto found = ids_.find(&value);
  if (found == ids_.end())
    unsupported("taking the address of " + quoted(value));
  return found->second;
}

} // namespace swell
