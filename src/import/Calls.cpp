#include "import/Calls.h"

#include "import/BlockMemory.h"
#include "import/CallingConvention.h"
#include "import/Constants.h"
#include "import/Frame.h"
#include "import/graphics/Stages.h"
#include "ir/Allocation.h"

namespace swell::import {
namespace {

using ir::Value;

/// A register whose value does not matter is left out.
void passIn(Values& operands, Reg reg, Value value) {
  if (!value.isUndef())
    operands.push_back(value.fixedTo(reg));
}

void passHiddenInputs(FunctionState& state, ir::HiddenInputs inputs, Values& operands) {
  for (const HiddenRegister& hidden : kHiddenRegisters) {
    if (!inputs.has(hidden.input) || isArchitected(state.fn.target, hidden.input))
      continue;
    passIn(operands, hidden.reg, state.hidden(hidden.input).lo);
    if (hidden.dwords == 2)
      passIn(operands, hidden.reg + 1, state.hidden(hidden.input).hi);
  }
  if (readsItemIds(inputs))
    passIn(operands, kItemIdRegister, state.itemIds);
  const Reg descriptor = state.fn.scratchDescriptor();
  for (unsigned i = 0; descriptor != reg::sgpr(0) && i < 4; ++i)
    passIn(operands, reg::sgpr(i),
           state.builder.machine(ir::Op::s_mov_b32, {Value::physical(descriptor + i)}).result());
}

/// A call should repeat those of its callee's attributes that say how values are passed, but not every one does.
llvm::AttributeList attributesOf(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr ? callee->getAttributes() : call.getAttributes();
}

void passArgument(FunctionState& state, const llvm::CallInst& call, unsigned index, const Signature::Argument& place,
                  Values& operands) {
  const llvm::Value* argument = call.getArgOperand(index);
  const auto onStack = [&] {
    return Address::inScratch(stackTop(state), ir::convention::kStackAlignment) + place.stackOffset;
  };
  if (attributesOf(call).hasParamAttr(index, llvm::Attribute::ByVal)) {
    const Address from = addressOf(state, argument, call.getParamAlign(index).valueOrOne());
    return copyMemory(state, onStack(), from, place.stackBytes);
  }

  const Values dwords = toPassedDwords(state, argument, attributesOf(call).getParamAttrs(index));
  for (unsigned i = 0; i < place.registers.size(); ++i) {
    const Reg reg = place.registers[i];
    passIn(operands, reg, reg::isScalar(reg) ? readFirstLane(state.builder, dwords[i]) : dwords[i]);
  }
  if (place.stackBytes != 0)
    storeBytes(state, onStack(), std::span(dwords).subspan(place.registers.size()), place.stackBytes);
}

} // namespace

void lowerCall(FunctionState& state, const llvm::CallInst& call) {
  const llvm::Function* callee = calleeOf(call);
  if (call.isMustTailCall())
    unsupported("a musttail call");
  const FunctionPlan unknown = unknownCallee(call.getCallingConv());
  const FunctionPlan& plan = callee != nullptr ? state.module.functions[state.module.indexOf(*callee)] : unknown;
  if (plan.target.waveSize != 0 && plan.target.waveSize != state.fn.target.waveSize)
    fail("it calls '" + callee->getName().str() + "', whose wave size differs");
  const Signature signature =
      Signature::of(state.fn.target, plan, *call.getFunctionType(), attributesOf(call), state.layout);

  Values operands(2); // the target
  Address result;
  if (signature.returnsInMemory) {
    const uint64_t alignment = state.layout.getPrefTypeAlign(call.getType()).value();
    result =
        Address::inScratch(allocateInFrame(state, state.layout.getTypeAllocSize(call.getType()), alignment), alignment);
    passIn(operands, reg::vgpr(0), result.base().lo);
  }
  for (unsigned i = 0; i < signature.arguments.size(); ++i)
    passArgument(state, call, i, signature.arguments[i], operands);
  passHiddenInputs(state, plan.inputs, operands);
  const ir::Pair target =
      callee != nullptr ? symbolAddress(state, *callee) : state.zeroExtended(call.getCalledOperand());
  operands[0] = target.lo;
  operands[1] = target.hi;
  operands[1].joined = true;

  Values results;
  for (unsigned i = 0; !call.use_empty() && i < signature.resultDwords; ++i)
    results.push_back(arrivingIn(state.fn, reg::vgpr(i)));
  ir::Inst& inst = state.fn.create(ir::Op::Call, results, operands);
  const ir::SymbolId symbol = callee != nullptr ? state.module.symbols.idOf(*callee) : ir::kNone;
  inst.mods.imm = static_cast<int32_t>(symbol);
  state.builder.append(inst);
  // Its registers and stack must suffice for any function that it might call.
  if (callee == nullptr && !llvm::is_contained(state.fn.callees, symbol))
    for (unsigned index : state.plan.callees)
      state.fn.callees.push_back(state.module.symbols.idOf(*state.module.functions[index].source));
  state.fn.callees.push_back(symbol);
  state.fn.callsGraphicsConvention |= plan.hasGraphicsConvention();

  if (call.use_empty())
    return;
  if (signature.returnsInMemory)
    loadValue(state, result, call);
  else
    defineFromPassedDwords(state, call, resultsOf(inst), attributesOf(call).getRetAttrs());
}

Values prepareResult(FunctionState& state, const llvm::Value* result) {
  if (result == nullptr)
    return Values(resultDwordsOf(state.fn.target, state.plan, state.source.getReturnType(), state.layout),
                  Value::undef());
  if (!state.resultAddress.present())
    return toPassedDwords(state, result, state.source.getAttributes().getRetAttrs());
  storeValue(state, Address::inScratch(state.resultAddress, 4), result);
  return {};
}

void emitReturn(Context& cx, std::span<const Value> dwords) {
  const auto ofShader = cx.fn.shader ? shaderResultRegisters(cx) : llvm::SmallVector<Reg, 16>();
  Values operands;
  for (unsigned i = 0; i < dwords.size(); ++i) {
    const Reg reg = cx.fn.shader ? ofShader[i] : reg::vgpr(i);
    passIn(operands, reg, reg::isScalar(reg) ? readFirstLane(cx.builder, dwords[i]) : dwords[i]);
  }
  cx.builder.append(cx.fn.create(ir::Op::Return, {}, operands));
}

} // namespace swell::import
