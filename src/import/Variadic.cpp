#include "import/Variadic.h"

#include "import/Addresses.h"
#include "import/BlockMemory.h"
#include "import/Frame.h"

namespace swell::import {
namespace {

constexpr unsigned kSlotAlignment = 4;
constexpr unsigned kListBytes = 8;

uint64_t slotBytes(const Context& cx, llvm::Type* type) {
  return llvm::alignTo<kSlotAlignment>(cx.layout.getTypeAllocSize(type).getFixedValue());
}

Address listAt(FunctionState& state, const llvm::Value* pointer) {
  return addressOf(state, pointer, llvm::Align(kSlotAlignment));
}

void storeList(FunctionState& state, const Address& list, ir::Pair next) {
  storeBytes(state, list, std::array{next.lo, next.hi}, kListBytes);
}

} // namespace

ir::Pair storeVariableArguments(FunctionState& state, const llvm::CallInst& call) {
  if (call.isMustTailCall()) // which hands on the caller's own
    return state.variableArguments;
  const auto indices = llvm::seq(call.getFunctionType()->getNumParams(), call.arg_size());
  const auto bytesOf = [&](unsigned index) {
    return slotBytes(state, call.isByValArgument(index) ? call.getParamByValType(index)
                                                        : call.getArgOperand(index)->getType());
  };
  uint64_t bytes = 0;
  for (const unsigned index : indices)
    bytes = llvm::SaturatingAdd(bytes, bytesOf(index));
  const ir::Value first = allocateInFrame(state, bytes, kSlotAlignment);

  Address slot = Address::inScratch(first, kSlotAlignment);
  for (const unsigned index : indices) {
    const llvm::Value* argument = call.getArgOperand(index);
    if (call.isByValArgument(index))
      copyMemory(state, slot, addressOf(state, argument, call.getParamAlign(index).valueOrOne()),
                 state.layout.getTypeAllocSize(call.getParamByValType(index)));
    else
      storeValue(state, slot, argument);
    slot = slot + bytesOf(index);
  }
  return {first, bytes != 0 ? aperture(state, ir::Space::Scratch) : ir::Value::undef()};
}

void lowerListStart(FunctionState& state, const llvm::CallInst& call) {
  if (!state.variableArguments.lo.present())
    fail("llvm.va_start is in a function with no variable arguments");
  storeList(state, listAt(state, call.getArgOperand(0)), state.variableArguments);
}

void lowerListCopy(FunctionState& state, const llvm::CallInst& call) {
  copyMemory(state, listAt(state, call.getArgOperand(0)), listAt(state, call.getArgOperand(1)), kListBytes);
}

void lowerNextArgument(FunctionState& state, const llvm::VAArgInst& inst) {
  const Address list = listAt(state, inst.getPointerOperand());
  const Values halves = loadBytes(state, list, kListBytes);
  const ir::Pair next{halves[0], halves[1]};
  loadValue(state, Address::at(ir::Space::Flat, next, kSlotAlignment), inst);
  storeList(state, list, state.builder.add(next, ir::Pair::constant(slotBytes(state, inst.getType()))));
}

} // namespace swell::import
