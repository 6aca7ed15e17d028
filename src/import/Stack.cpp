#include "import/Stack.h"

#include "import/AssemblyText.h"
#include "import/Frame.h"
#include "import/arith/Elements.h"
#include "ir/Lanes.h"

#include <llvm/IR/Constants.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using ir::IntPredicate;
using ir::Value;
using ir::convention::kStackAlignment;

/// What llvm.stacksave gives has the number of active lanes above the address.
constexpr unsigned kSavedAddressBits = 24;

/// As a buffer's scalar offset, the stack pointer counts the bytes of all lanes.
Value scaleOf(const Target& target) {
  return Value::constant(target.has(Feature::ArchitectedScratch) ? 0 : std::countr_zero(target.waveSize));
}

void setStackTop(Context& cx, Value top) {
  emitAssembly(cx, "s_mov_b32 s32, $0", 0, {readFirstLane(cx.builder, cx.builder.shl(top, scaleOf(cx.fn.target)))});
}

Value alignUp(ir::Builder& builder, Value value, uint32_t alignment) {
  return builder.bitAnd(builder.add(value, Value::constant(alignment - 1)), Value::constant(-alignment));
}

Value countLanes(ir::Builder& builder, Value condition) {
  Value count = Value::constant(0);
  for (const Value lanes : ir::ballot(builder, condition))
    count = builder.add(count, builder.op(ir::Op::CountOnes, ir::Type::I32, {lanes}));
  return count;
}

/// Each round takes the value of a lane that exceeds the last, so a uniform value needs one.
Value greatestInWave(ir::Builder& builder, Value value) {
  if (!value.isTemp())
    return value;
  const auto raise = [&](Words& greatest) {
    const Value exceeds = builder.compare(IntPredicate::Ugt, value, greatest[0]);
    const Value next = builder.machine(ir::Op::v_readlane_b32, {value, ir::firstLaneWhere(builder, exceeds)}).result();
    const Value found = builder.compare(IntPredicate::Ne, countLanes(builder, exceeds), Value::constant(0));
    greatest[0] = builder.select(found, next, greatest[0]);
    return found;
  };
  return emitLoop(builder, {readFirstLane(builder, value)}, raise)[0];
}

/// Only the lanes of a llvm.stacksave run the blocks that it dominates. Past a phi, others may have joined them, shared
/// an alloca, and gone another way.
bool mayFreeForOthers(const llvm::CallInst& restore) {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(restore.getArgOperand(0));
  return phi != nullptr && phi->getNumIncomingValues() > 1 && phi->getParent() != restore.getParent();
}

/// As in llc, nothing is known of the callers'.
bool asksForOwnFrame(const llvm::CallInst& call) {
  return llvm::cast<llvm::Constant>(call.getArgOperand(0))->isNullValue();
}

} // namespace

Value stackTop(Context& cx) {
  if (!cx.plan.movesStack)
    return stackAddress(cx, cx.builder.op(ir::Op::StackTop, ir::Type::I32, {}));
  return stackAddress(cx, cx.builder.lshr(emitAssembly(cx, "s_mov_b32 $0, s32", 1, {})[0], scaleOf(cx.fn.target)));
}

void lowerDynamicAlloca(FunctionState& state, const llvm::AllocaInst& alloca) {
  ir::Builder& builder = state.builder;
  const uint64_t elementBytes = state.layout.getTypeAllocSize(alloca.getAllocatedType());
  const uint64_t alignment = std::max<uint64_t>(alloca.getAlign().value(), kStackAlignment);
  if (std::max(elementBytes, alignment) > state.fn.target.maxScratchBytes())
    fail("the elements of a dynamic alloca do not fit in scratch memory");
  const Value own = builder.mul(state.zeroExtended(alloca.getArraySize()).lo, Value::constant(elementBytes));
  const Value bytes = alignUp(builder, greatestInWave(builder, own), kStackAlignment);
  const Value address = alignUp(builder, stackTop(state), alignment);
  setStackTop(state, builder.add(address, bytes));
  state.define(alloca, address);
}

void lowerStackSave(FunctionState& state, const llvm::CallInst& call) {
  ir::Builder& builder = state.builder;
  const Value lanes = state.plan.movesStack ? countLanes(builder, Value::boolean(true)) : Value::constant(0);
  const Value saved = builder.bitOr(stackTop(state), builder.shl(lanes, Value::constant(kSavedAddressBits)));
  state.definePacked(call, std::array{saved, Value::constant(0)});
}

void lowerStackRestore(FunctionState& state, const llvm::CallInst& call) {
  if (!state.plan.movesStack || mayFreeForOthers(call))
    return;
  ir::Builder& builder = state.builder;
  const Value own = state.zeroExtended(call.getArgOperand(0)).lo, saved = readFirstLane(builder, own);
  const Value present = countLanes(builder, builder.compare(IntPredicate::Eq, own, saved));
  const Value allPresent =
      builder.compare(IntPredicate::Eq, present, builder.lshr(saved, Value::constant(kSavedAddressBits)));
  setStackTop(state, builder.select(allPresent, builder.zeroExtend(saved, kSavedAddressBits), stackTop(state)));
}

void lowerFrameAddress(FunctionState& state, const llvm::CallInst& call) {
  if (call.getType()->getPointerAddressSpace() != llvm::AMDGPUAS::PRIVATE_ADDRESS)
    unsupported("llvm.frameaddress outside address space 5");
  state.define(call, asksForOwnFrame(call) ? frameAddress(state, 0) : Value::constant(0));
}

ir::Pair returnAddress(Context& cx) { return pairOf(emitAssembly(cx, "s_mov_b64 $0, s[30:31]", 2, {})); }

void lowerReturnAddress(FunctionState& state, const llvm::CallInst& call) {
  const bool isKnown = !state.plan.isEntryPoint() && asksForOwnFrame(call);
  state.define(call, isKnown ? returnAddress(state) : ir::Pair::constant(0));
}

} // namespace swell::import
