// Source: AMDGPUUsage, "Named Barriers", and the code that LLVM 22 emits.
#include "import/Barriers.h"

#include "import/Control.h"
#include "import/arith/Lowerings.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Op;
using ir::Value;
using llvm::CallInst;

constexpr int32_t kGroupBarrier = -1;
constexpr uint32_t kNamedBarrierBase = 0x802000, kMostNamedBarriers = 16;
constexpr unsigned kNumberShift = 4, kCountShift = 16, kFieldBits = 6;

/// A work-group of one wave need not meet.
bool isMetAlready(const FunctionState& state, const CallInst& call) {
  const auto* barrier = call.arg_empty() ? nullptr : llvm::cast<llvm::ConstantInt>(call.getArgOperand(0));
  return state.isGroupOneWave() && (barrier == nullptr || barrier->getSExtValue() == kGroupBarrier);
}

void lowerWait(FunctionState& state, const CallInst& call, Op op) {
  if (isMetAlready(state, call))
    return emitScheduleBarrier(state, kArithmeticMayCross);
  state.builder.machine(op, {}, {.imm = static_cast<int32_t>(immediate(call, 0) & 0xffff)});
}

void lowerSignal(FunctionState& state, const CallInst& call, Op op) {
  if (isMetAlready(state, call))
    return emitScheduleBarrier(state, kArithmeticMayCross);
  state.builder.machine(op, {dword(immediate(call, 0))});
}

/// The selector gives the result, from SCC.
void lowerSignalIsFirst(FunctionState& state, const CallInst& call, Op op) {
  if (isMetAlready(state, call)) {
    emitScheduleBarrier(state, kArithmeticMayCross);
    return state.define(call, Value::boolean(true));
  }
  const Value isFirst = state.builder.emit(op, ir::Type::None, 1, {dword(immediate(call, 0))}).result();
  state.define(call, state.builder.compare(ir::IntPredicate::Ne, isFirst, dword(0)));
}

void lowerLeave(FunctionState& state, const CallInst&, Op op) { state.builder.machine(op, {}); }

/// The operands are the barrier, by its number or its address, and any count of members.
void lowerByName(FunctionState& state, const CallInst& call, Op op) {
  ir::Builder& builder = state.builder;
  Value name = state.scalar(call.getArgOperand(0));
  if (call.getArgOperand(0)->getType()->isPointerTy())
    name = builder.zeroExtend(builder.lshr(name, dword(kNumberShift)), kFieldBits);
  if (call.arg_size() == 2) {
    const Value count = builder.zeroExtend(state.scalar(call.getArgOperand(1)), kFieldBits);
    name = builder.bitOr(name, builder.shl(count, dword(kCountShift)));
  }
  name = readFirstLane(builder, name);
  const ir::Inst& inst = infoOf(ir::toOpcode(op)).has(trait::ReadsM0)
                             ? builder.machine(op, {Value::physical(reg::kM0), name})
                             : builder.machine(op, {name});
  if (inst.numResults != 0)
    state.define(call, inst.result());
}

void lowerWholeBarrier(FunctionState& state, const CallInst& call) {
  if (isMetAlready(state, call)) {
    emitScheduleBarrier(state, kArithmeticMayCross);
  } else if (hasInstruction(state.fn.target, Opcode::s_barrier)) {
    state.builder.machine(Op::s_barrier, {});
  } else {
    state.builder.machine(Op::s_barrier_signal, {dword(kGroupBarrier)});
    state.builder.machine(Op::s_barrier_wait, {}, {.imm = kGroupBarrier & 0xffff});
  }
}

struct BarrierRule {
  id::ID key;
  void (*lower)(FunctionState&, const CallInst&, Op);
  Op op;
};

constexpr BarrierRule kRows[] = {
    // clang-format off
    {id::amdgcn_s_barrier_signal,          lowerSignal,        Op::s_barrier_signal},
    {id::amdgcn_s_barrier_signal_isfirst,  lowerSignalIsFirst, Op::s_barrier_signal_isfirst},
    {id::amdgcn_s_barrier_wait,            lowerWait,          Op::s_barrier_wait},
    {id::amdgcn_s_barrier_leave,           lowerLeave,         Op::s_barrier_leave},
    {id::amdgcn_s_barrier_init,            lowerByName,        Op::s_barrier_init},
    {id::amdgcn_s_barrier_join,            lowerByName,        Op::s_barrier_join},
    {id::amdgcn_s_barrier_signal_var,      lowerByName,        Op::s_barrier_signal},
    {id::amdgcn_s_get_barrier_state,       lowerByName,        Op::s_get_barrier_state},
    {id::amdgcn_s_get_named_barrier_state, lowerByName,        Op::s_get_barrier_state},
    // clang-format on
};
constexpr RuleTable kRules(kRows);

} // namespace

bool lowerBarrierIntrinsic(FunctionState& state, const CallInst& call) {
  if (call.getIntrinsicID() == id::amdgcn_s_barrier) {
    lowerWholeBarrier(state, call);
    return true;
  }
  const BarrierRule* rule = kRules.find(call.getIntrinsicID());
  if (rule == nullptr)
    return false;
  requireInstruction(state, call, rule->op);
  rule->lower(state, call, rule->op);
  return true;
}

bool isNamedBarrier(const llvm::GlobalVariable& variable) {
  const llvm::Type* type = variable.getValueType();
  while (type->isAggregateType() && type->getNumContainedTypes() == 1)
    type = type->getContainedType(0);
  return type->isTargetExtTy() && type->getTargetExtName() == "amdgcn.named.barrier";
}

uint32_t addressOfNamedBarrier(const Context& cx, const llvm::GlobalVariable& variable) {
  uint64_t first = 0, count = 0;
  for (const llvm::GlobalVariable& other : cx.module.source.globals()) {
    if (&other == &variable)
      first = count;
    if (isNamedBarrier(other))
      count += cx.layout.getTypeAllocSize(other.getValueType()) >> kNumberShift;
  }
  if (count > kMostNamedBarriers)
    unsupported("a module with more than " + std::to_string(kMostNamedBarriers) + " named barriers");
  return kNamedBarrierBase | static_cast<uint32_t>(first + 1) << kNumberShift;
}

} // namespace swell::import
