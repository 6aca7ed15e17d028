#include "import/Constants.h"

#include "import/Addresses.h"
#include "import/Barriers.h"
#include "import/Control.h"
#include "import/DataShare.h"
#include "import/InlineAssembly.h"
#include "import/ModulePlan.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using ir::Value;

void appendBits(const llvm::APInt& bits, Components& components) {
  if (bits.getBitWidth() == 1) {
    components.push_back(Value::boolean(bits.isOne()));
    return;
  }
  for (unsigned bit = 0; bit < bits.getBitWidth(); bit += 32)
    components.push_back(Value::constant(static_cast<uint32_t>(bits.getRawData()[bit / 64] >> bit % 64)));
}

/// A number, or a vector of copies of it.
Components splat(const llvm::APInt& bits, Shape shape) {
  Components components;
  for (unsigned i = 0; i < shape.elements; ++i)
    appendBits(bits, components);
  return components;
}

Components lowerSequence(const llvm::ConstantDataSequential& sequence) {
  Components components;
  const bool isInteger = sequence.getElementType()->isIntegerTy();
  for (uint64_t i = 0; i < sequence.getNumElements(); ++i)
    appendBits(isInteger ? sequence.getElementAsAPInt(i) : sequence.getElementAsAPFloat(i).bitcastToAPInt(),
               components);
  return components;
}

/// One that is aligned to the size of LDS can only be at its start.
Value addressInLds(Context& cx, const llvm::GlobalVariable& variable) {
  const uint64_t alignment = variable.getAlign().value_or(llvm::Align(4)).value();
  if (alignment >= cx.fn.target.processor->ldsBytes)
    return Value::constant(0);
  const Value address = absoluteAddress(cx, cx.module.symbols.idOf(variable), mc::SymbolRef::Abs32Lo);
  cx.fn.info(address).knownZero = (alignment - 1) | -std::bit_ceil(cx.fn.target.processor->ldsBytes);
  return address;
}

Components lowerGlobal(Context& cx, const llvm::GlobalValue& global) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
    if (variable->getAddressSpace() == llvm::AMDGPUAS::REGION_ADDRESS)
      return {Value::constant(addressInGds(cx, *variable))};
    if (isNamedBarrier(*variable))
      return {Value::constant(addressOfNamedBarrier(cx, *variable))};
  }
  if (global.getAddressSpace() != llvm::AMDGPUAS::LOCAL_ADDRESS) {
    const ir::Pair address = symbolAddress(cx, global);
    return cx.shapeOf(&global).elementBits == 32 ? Components{address.lo} : Components{address.lo, address.hi};
  }
  if (const auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(&global))
    return {cx.scalar(alias->getAliasee())};
  if (cx.module.symbols.has(global))
    return {addressInLds(cx, llvm::cast<llvm::GlobalVariable>(global))};
  const auto found = cx.plan.ldsOffsets.find(llvm::dyn_cast<llvm::GlobalVariable>(&global));
  if (found != cx.plan.ldsOffsets.end())
    return {Value::constant(found->second)};
  // No kernel has set memory aside for it, so this code must not run.
  emitTrap(cx);
  return {emitOpaque(cx, ir::Bank::Sgpr, {Value::constant(0)}).front()};
}

std::optional<ir::Pair> integerExpression(Context& cx, const llvm::ConstantExpr& expression) {
  if (expression.getType()->isVectorTy() || cx.shapeOf(&expression).bits() > 64)
    return std::nullopt;
  const ir::Pair first = cx.zeroExtended(expression.getOperand(0));
  switch (expression.getOpcode()) {
  case llvm::Instruction::Add: return cx.builder.add(first, cx.zeroExtended(expression.getOperand(1)));
  case llvm::Instruction::Sub: return cx.builder.sub(first, cx.zeroExtended(expression.getOperand(1)));
  case llvm::Instruction::Xor: return cx.builder.bitXor(first, cx.zeroExtended(expression.getOperand(1)));
  case llvm::Instruction::Trunc:
  case llvm::Instruction::PtrToInt:
  case llvm::Instruction::PtrToAddr:
  case llvm::Instruction::IntToPtr: return first;
  default: return std::nullopt;
  }
}

Components lowerExpression(Context& cx, const llvm::ConstantExpr& expression) {
  if (expression.getOpcode() == llvm::Instruction::ExtractElement) {
    if (const auto* index = llvm::dyn_cast<llvm::ConstantInt>(expression.getOperand(1))) {
      const Shape shape = cx.shapeOf(expression.getOperand(0));
      const std::span<const Component> element =
          cx.components(expression.getOperand(0))
              .subspan(index->getLimitedValue(shape.elements - 1) * shape.elementComponents(),
                       shape.elementComponents());
      return Components(element.begin(), element.end());
    }
  }
  Values dwords;
  if (const auto* gep = llvm::dyn_cast<llvm::GEPOperator>(&expression))
    dwords = computeGep(cx, *gep);
  else if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&expression))
    dwords = computeSpaceCast(cx, *cast);
  else if (expression.getOpcode() == llvm::Instruction::BitCast)
    dwords = cx.packed(expression.getOperand(0));
  else if (const std::optional<ir::Pair> result = integerExpression(cx, expression))
    dwords = {result->lo, result->hi};
  else
    unsupported(std::string("this constant expression (") + expression.getOpcodeName() + ")");
  Components components;
  unpack(cx.builder, dwords, cx.shapeOf(&expression), components);
  return components;
}

} // namespace

Value absoluteAddress(Context& cx, ir::SymbolId symbol, mc::SymbolRef half) {
  const mc::Modifiers mods{.imm = static_cast<int32_t>(symbol), .symbolRef = half};
  return cx.builder.machine(ir::Op::s_mov_b32, {Value::constant(0)}, mods).result();
}

ir::Pair symbolAddress(Context& cx, const llvm::GlobalValue& global) {
  const ir::SymbolId symbol = cx.module.symbols.idOf(global);
  // These loaders patch the code where it lies, and have no global offset table.
  if (cx.module.abi == ir::Abi::Mesa || cx.module.abi == ir::Abi::Pal)
    return {absoluteAddress(cx, symbol, mc::SymbolRef::Abs32Lo), absoluteAddress(cx, symbol, mc::SymbolRef::Abs32Hi)};
  return cx.builder.op64(ir::Op::SymbolAddress, ir::Type::I64, {Value::constant(0)}, 0, static_cast<int32_t>(symbol));
}

Components lowerConstant(Context& cx, const llvm::Constant& constant) {
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return splat(integer->getValue(), cx.shapeOf(integer));
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return splat(real->getValue().bitcastToAPInt(), cx.shapeOf(real));
  if (llvm::isa<llvm::UndefValue>(constant))
    return Components(countComponents(constant.getType(), cx.layout));
  if (llvm::isa<llvm::ConstantAggregateZero, llvm::ConstantPointerNull>(constant))
    return Components(countComponents(constant.getType(), cx.layout), Value::constant(0));
  if (const auto* sequence = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant))
    return lowerSequence(*sequence);
  if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant))
    return lowerGlobal(cx, *global);
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant))
    return lowerExpression(cx, *expression);
  if (!llvm::isa<llvm::ConstantAggregate>(constant))
    unsupported(llvm::isa<llvm::BlockAddress>(constant) ? "the address of a block" : "a constant of this kind");

  Components components;
  for (const llvm::Value* member : constant.operand_values())
    llvm::append_range(components, cx.components(member));
  return components;
}

} // namespace swell::import
