#include "import/Calls.h"

#include "import/BlockMemory.h"
#include "import/CallingConvention.h"
#include "import/Constants.h"
#include "import/Frame.h"
#include "import/Stack.h"
#include "import/Variadic.h"
#include "import/graphics/Chains.h"
#include "import/graphics/Stages.h"
#include "ir/Allocation.h"

namespace swell::import {
namespace {

using ir::Value;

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
  passScratchDescriptor(state, reg::sgpr(0), operands);
}

/// A call should repeat those of its callee's attributes that say how values are passed, but not every one does.
llvm::AttributeList attributesOf(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr ? callee->getAttributes() : call.getAttributes();
}

Address stackArgument(FunctionState& state, const Signature::Argument& place) {
  return Address::inScratch(stackTop(state), ir::convention::kStackAlignment) + place.stackOffset;
}

void passDwords(FunctionState& state, const Values& dwords, const Signature::Argument& place, Values& operands) {
  for (unsigned i = 0; i < place.registers.size(); ++i)
    passIn(operands, place.registers[i], dwords[i], state.builder);
  if (place.stackBytes != 0)
    storeBytes(state, stackArgument(state, place), std::span(dwords).subspan(place.registers.size()), place.stackBytes);
}

void passArguments(FunctionState& state, const llvm::CallInst& call, const Signature& signature, Values& operands) {
  const llvm::AttributeList attributes = attributesOf(call);
  for (const auto [index, place] : llvm::enumerate(signature.arguments)) {
    if (index == call.getFunctionType()->getNumParams()) {
      const ir::Pair list = storeVariableArguments(state, call);
      passDwords(state, {list.lo, list.hi}, place, operands);
    } else if (attributes.hasParamAttr(index, llvm::Attribute::ByVal)) {
      const Address from = addressOf(state, call.getArgOperand(index), call.getParamAlign(index).valueOrOne());
      copyMemory(state, stackArgument(state, place), from, place.stackBytes);
    } else {
      passDwords(state, toPassedDwords(state, call.getArgOperand(index), attributes.getParamAttrs(index)), place,
                 operands);
    }
  }
}

const FunctionPlan& planOf(const FunctionState& state, const llvm::Function& callee) {
  const FunctionPlan& plan = state.module.functions[state.module.indexOf(callee)];
  if (plan.target.waveSize != 0 && plan.target.waveSize != state.fn.target.waveSize)
    fail("it calls '" + callee.getName().str() + "', whose wave size differs");
  return plan;
}

Signature signatureOf(const Context& cx, const llvm::CallInst& call, const FunctionPlan& callee) {
  return Signature::of(cx.fn.target, callee, *call.getFunctionType(), attributesOf(call), cx.layout);
}

/// Whether what the callee returns is just what the caller's caller expects.
bool returnsItsResult(const FunctionState& state, const llvm::ReturnInst& ret, const llvm::CallInst& call) {
  const auto extendsAlike = [&](llvm::Attribute::AttrKind kind) {
    return !state.source.hasRetAttribute(kind) || attributesOf(call).hasRetAttr(kind);
  };
  return ret.getReturnValue() == nullptr ||
         (ret.getReturnValue() == &call && extendsAlike(llvm::Attribute::ZExt) && extendsAlike(llvm::Attribute::SExt));
}

/// The frame is gone by the time that the callee starts, and its address takes two SGPRs.
bool suitsTailCall(const Signature& signature) {
  const auto takesAddressRegisters = [](const Signature::Argument& argument) {
    return llvm::any_of(argument.registers, [](Reg where) { return where / 2 == ir::convention::kTailCallee / 2; });
  };
  return signature.stackBytes == 0 && !signature.returnsInMemory &&
         llvm::none_of(signature.arguments, takesAddressRegisters);
}

} // namespace

void lowerCall(FunctionState& state, const llvm::CallInst& call) {
  const llvm::Function* callee = calleeOf(call);
  const FunctionPlan unknown = unknownCallee(call.getCallingConv());
  const FunctionPlan& plan = callee != nullptr ? planOf(state, *callee) : unknown;
  const Signature signature = signatureOf(state, call, plan);

  Values operands(2); // the target
  Address result;
  if (signature.returnsInMemory) {
    const uint64_t alignment = state.layout.getPrefTypeAlign(call.getType()).value();
    result =
        Address::inScratch(allocateInFrame(state, state.layout.getTypeAllocSize(call.getType()), alignment), alignment);
    passIn(operands, reg::vgpr(0), result.base().lo);
  }
  passArguments(state, call, signature, operands);
  passHiddenInputs(state, plan.inputs, operands);
  const ir::Pair target =
      callee != nullptr ? symbolAddress(state, *callee) : state.zeroExtended(call.getCalledOperand());
  operands[0] = target.lo;
  operands[1] = target.hi;
  operands[1].joined = true;

  // A long result overwrites registers that otherwise survive, whether or not it is read.
  Values results;
  for (unsigned i = 0; i < signature.resultDwords; ++i)
    if (!call.use_empty() || ir::convention::survivesCall(reg::vgpr(i)))
      results.push_back(arrivingIn(state.fn, reg::vgpr(i)));
  ir::Inst& inst = state.fn.create(ir::Op::Call, results, operands);
  const ir::SymbolId symbol = callee != nullptr ? state.module.symbols.idOf(*callee) : ir::kNone;
  inst.mods.imm = static_cast<int32_t>(symbol);
  state.builder.place(inst);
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

const llvm::CallInst* findTailCall(const FunctionState& state, const llvm::BasicBlock& block) {
  const auto* ret = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
  const auto* call = ret != nullptr ? llvm::dyn_cast_or_null<llvm::CallInst>(ret->getPrevNode()) : nullptr;
  if (call == nullptr || !call->isTailCall() || state.plan.isEntryPoint() || state.plan.hasGraphicsConvention())
    return nullptr;
  const llvm::Function* callee = calleeOf(*call);
  if (callee == nullptr || callee->isIntrinsic() || (call->getFunctionType()->isVarArg() && !call->isMustTailCall()) ||
      !returnsItsResult(state, *ret, *call))
    return nullptr;
  // A private callee keeps no VGPRs, which this function's own callers would expect of it.
  if (state.fn.privateCalleeVgprs != 0 && !state.fn.isPrivate && !call->isMustTailCall())
    return nullptr;
  const FunctionPlan& plan = planOf(state, *callee);
  return !plan.hasGraphicsConvention() && suitsTailCall(signatureOf(state, *call, plan)) ? call : nullptr;
}

void lowerTailCall(FunctionState& state, const llvm::CallInst& call) {
  const llvm::Function& callee = *calleeOf(call);
  const FunctionPlan& plan = planOf(state, callee);
  Values operands;
  passArguments(state, call, signatureOf(state, call, plan), operands);
  passHiddenInputs(state, plan.inputs, operands);
  const ir::Pair target = symbolAddress(state, callee);
  passIn(operands, ir::convention::kTailCallee, target.lo, state.builder);
  passIn(operands, ir::convention::kTailCallee + 1, target.hi, state.builder);
  state.builder.place(state.fn.create(ir::Op::Return, {}, operands));
  state.fn.tailCallee = state.module.symbols.idOf(callee);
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

void emitReturn(FunctionState& state, std::span<const Value> dwords) {
  if (state.fn.runsWholeWave)
    restoreLanes(state, state.entryLanes);
  const auto ofShader = state.fn.shader ? shaderResultRegisters(state) : llvm::SmallVector<Reg, 16>();
  Values operands;
  for (unsigned i = 0; i < dwords.size(); ++i)
    passIn(operands, state.fn.shader ? ofShader[i] : reg::vgpr(i), dwords[i], state.builder);
  state.builder.place(state.fn.create(ir::Op::Return, {}, operands));
}

} // namespace swell::import
