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

Address stackAt(Value address) { return Address::inScratch(address, ir::convention::kStackAlignment); }

void passDwords(FunctionState& state, const Values& dwords, const Signature::Argument& place, const Address& stack,
                Values& operands) {
  for (unsigned i = 0; i < place.registers.size(); ++i)
    passIn(operands, place.registers[i], dwords[i], state.builder);
  if (place.stackBytes != 0)
    storeBytes(state, stack + place.stackOffset, std::span(dwords).subspan(place.registers.size()), place.stackBytes);
}

void passArguments(FunctionState& state, const llvm::CallInst& call, const Signature& signature, const Address& stack,
                   Values& operands) {
  const llvm::AttributeList attributes = attributesOf(call);
  for (const auto [index, place] : llvm::enumerate(signature.arguments)) {
    if (index == call.getFunctionType()->getNumParams()) {
      const ir::Pair list = storeVariableArguments(state, call);
      passDwords(state, {list.lo, list.hi}, place, stack, operands);
    } else if (attributes.hasParamAttr(index, llvm::Attribute::ByVal)) {
      const Address from = addressOf(state, call.getArgOperand(index), call.getParamAlign(index).valueOrOne());
      copyMemory(state, stack + place.stackOffset, from, place.stackBytes);
    } else {
      passDwords(state, toPassedDwords(state, call.getArgOperand(index), attributes.getParamAttrs(index)), place, stack,
                 operands);
    }
  }
}

/// An indirect call's is put in `unknown`.
const FunctionPlan& planOf(const FunctionState& state, const llvm::CallInst& call, FunctionPlan& unknown) {
  const llvm::Function* callee = calleeOf(call);
  if (callee == nullptr)
    return unknown = unknownCallee(call.getCallingConv());
  const FunctionPlan& plan = state.module.functions[state.module.indexOf(*callee)];
  if (plan.target.waveSize != 0 && plan.target.waveSize != state.fn.target.waveSize)
    fail("it calls '" + callee->getName().str() + "', whose wave size differs");
  return plan;
}

Signature signatureOf(const Context& cx, const llvm::CallInst& call, const FunctionPlan& callee) {
  return Signature::of(cx.fn.target, callee, *call.getFunctionType(), attributesOf(call), cx.layout);
}

/// Whether what the callee returns is just what the caller's caller expects.
bool returnsItsResult(const FunctionState& state, const llvm::CallInst& call) {
  const auto extendsAlike = [&](llvm::Attribute::AttrKind kind) {
    return !state.source.hasRetAttribute(kind) || attributesOf(call).hasRetAttr(kind);
  };
  const llvm::Value* result = llvm::cast<llvm::ReturnInst>(call.getParent()->getTerminator())->getReturnValue();
  return result == nullptr || ((result == &call || call.isMustTailCall()) && extendsAlike(llvm::Attribute::ZExt) &&
                               extendsAlike(llvm::Attribute::SExt));
}

/// Under amdgpu_gfx, the SGPRs that hold arguments must get back what they came with.
bool leavesPreservedArguments(const FunctionState& state, const llvm::CallInst& call, const Signature& signature) {
  return llvm::all_of(state.source.args(), [&](const llvm::Argument& own) {
    return call.getArgOperand(own.getArgNo()) == &own ||
           llvm::none_of(signature.arguments[own.getArgNo()].registers,
                         [&](Reg where) { return state.fn.mustPreserve(where); });
  });
}

bool takesTargetRegisters(const Signature::Argument& argument) {
  return llvm::any_of(argument.registers, [](Reg where) { return where / 2 == ir::convention::kTailCallee / 2; });
}

/// A pair that holds no operand, and that the function need not restore.
Reg findTargetRegisters(const ir::Function& fn, const Values& operands) {
  for (Reg pair = ir::convention::kTailCallee; pair < reg::sgpr(40); pair += 2)
    if (pair != ir::convention::kReturnAddress && !fn.mustPreserve(pair) &&
        llvm::none_of(operands, [&](const Value& operand) { return operand.reg / 2 == pair / 2; }))
      return pair;
  unsupported("a musttail call whose inreg arguments leave no SGPRs for its target");
}

} // namespace

ir::SymbolId calleeSymbol(const FunctionState& state, const llvm::CallInst& call) {
  const llvm::Function* callee = calleeOf(call);
  return callee != nullptr ? state.module.symbols.idOf(*callee) : ir::kNone;
}

ir::Pair calleeAddress(FunctionState& state, const llvm::CallInst& call) {
  const llvm::Function* callee = calleeOf(call);
  return callee != nullptr ? symbolAddress(state, *callee) : state.zeroExtended(call.getCalledOperand());
}

void lowerCall(FunctionState& state, const llvm::CallInst& call) {
  FunctionPlan unknown;
  const FunctionPlan& plan = planOf(state, call, unknown);
  const Signature signature = signatureOf(state, call, plan);

  Values operands(2); // the target
  Address result;
  if (signature.returnsInMemory) {
    const uint64_t alignment = state.layout.getPrefTypeAlign(call.getType()).value();
    result =
        Address::inScratch(allocateInFrame(state, state.layout.getTypeAllocSize(call.getType()), alignment), alignment);
    passIn(operands, reg::vgpr(0), result.base().lo);
  }
  passArguments(state, call, signature, signature.stackBytes != 0 ? stackAt(stackTop(state)) : Address(), operands);
  passHiddenInputs(state, plan.inputs, operands);
  const ir::Pair target = calleeAddress(state, call);
  operands[0] = target.lo;
  operands[1] = target.hi;
  operands[1].joined = true;

  // A long result overwrites registers that otherwise survive, whether or not it is read.
  Values results;
  for (unsigned i = 0; i < signature.resultDwords; ++i)
    if (!call.use_empty() || ir::convention::survivesCall(reg::vgpr(i)))
      results.push_back(arrivingIn(state.fn, reg::vgpr(i)));
  ir::Inst& inst = state.fn.create(ir::Op::Call, results, operands);
  const ir::SymbolId symbol = calleeSymbol(state, call);
  inst.mods.imm = static_cast<int32_t>(symbol);
  state.builder.place(inst);
  // Its registers and stack must suffice for any function that it might call.
  if (symbol == ir::kNone && !llvm::is_contained(state.fn.callees, symbol))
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

bool canJump(const FunctionState& state, const llvm::CallInst& call) {
  if (state.plan.isEntryPoint() || state.fn.runsWholeWave || !returnsItsResult(state, call))
    return false;
  FunctionPlan unknown;
  const FunctionPlan& plan = planOf(state, call, unknown);
  const Signature signature = signatureOf(state, call, plan);
  if (plan.hasGraphicsConvention() != state.plan.hasGraphicsConvention())
    return false;
  if (call.isMustTailCall()) // whose prototype is the function's own
    return signature.stackBytes <= state.argumentBytes && leavesPreservedArguments(state, call, signature);
  // A private callee keeps no VGPRs, which this function's own callers would expect of it.
  if (state.fn.privateCalleeVgprs != 0 && !state.fn.isPrivate)
    return false;
  return signature.stackBytes == 0 && !signature.returnsInMemory && !call.getFunctionType()->isVarArg() &&
         !plan.hasGraphicsConvention() && llvm::none_of(signature.arguments, takesTargetRegisters);
}

Values passToTailCallee(FunctionState& state, const llvm::CallInst& call) {
  FunctionPlan unknown;
  const FunctionPlan& plan = planOf(state, call, unknown);
  const Signature signature = signatureOf(state, call, plan);
  Values operands;
  if (signature.returnsInMemory)
    passIn(operands, reg::vgpr(0), state.resultAddress);
  const Address own = signature.stackBytes != 0 ? stackAt(frameAddress(state, 0)) : Address();
  if (attributesOf(call).hasAttrSomewhere(llvm::Attribute::ByVal)) {
    // What they are copied from may be among the function's own.
    const Address gathered = stackAt(allocateInFrame(state, signature.stackBytes, ir::convention::kStackAlignment));
    passArguments(state, call, signature, gathered, operands);
    copyMemory(state, own, gathered, signature.stackBytes);
  } else {
    passArguments(state, call, signature, own, operands);
  }
  passHiddenInputs(state, plan.inputs, operands);
  llvm::erase_if(operands, [&](const Value& operand) { return state.fn.mustPreserve(operand.reg); });
  return operands;
}

void emitJump(FunctionState& state, ir::Pair target, const Values& operands) {
  const Reg pair = findTargetRegisters(state.fn, operands);
  Values all;
  for (const Value half : {target.lo, target.hi})
    passIn(all, pair + all.size(), half.isUndef() ? Value::constant(0) : half, state.builder);
  all.append(operands);
  state.builder.place(state.fn.create(ir::Op::Return, {}, all));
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
