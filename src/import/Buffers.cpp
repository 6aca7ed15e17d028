#include "import/Buffers.h"

#include "import/Addresses.h"
#include "import/Atomics.h"
#include "import/CachePolicy.h"
#include "import/Fences.h"
#include "import/arith/Elements.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

using ir::Op;
using ir::Value;

struct BufferRule {
  llvm::Intrinsic::ID key;
  Op op;
  bool hasIndex;
  bool isRepeated = false; ///< a load that must be made each time
};

// clang-format off
#define BUFFER_RULES(name, op)                                       \
  {llvm::Intrinsic::amdgcn_raw_buffer_##name, Op::op, false},        \
  {llvm::Intrinsic::amdgcn_raw_ptr_buffer_##name, Op::op, false},    \
  {llvm::Intrinsic::amdgcn_struct_buffer_##name, Op::op, true},      \
  {llvm::Intrinsic::amdgcn_struct_ptr_buffer_##name, Op::op, true}

constexpr BufferRule kBufferRules[] = {
    BUFFER_RULES(load, Load),
    BUFFER_RULES(store, Store),
    BUFFER_RULES(atomic_swap, AtomicSwap),
    BUFFER_RULES(atomic_cmpswap, AtomicCompareSwap),
    BUFFER_RULES(atomic_add, AtomicAdd),
    BUFFER_RULES(atomic_sub, AtomicSub),
    BUFFER_RULES(atomic_smin, AtomicSMin),
    BUFFER_RULES(atomic_smax, AtomicSMax),
    BUFFER_RULES(atomic_umin, AtomicUMin),
    BUFFER_RULES(atomic_umax, AtomicUMax),
    BUFFER_RULES(atomic_and, AtomicAnd),
    BUFFER_RULES(atomic_or, AtomicOr),
    BUFFER_RULES(atomic_xor, AtomicXor),
    BUFFER_RULES(atomic_inc, AtomicInc),
    BUFFER_RULES(atomic_dec, AtomicDec),
    BUFFER_RULES(atomic_sub_clamp_u32, AtomicSubSat),
    BUFFER_RULES(atomic_cond_sub_u32, AtomicSubCond),
    BUFFER_RULES(atomic_fadd, AtomicFAdd),
    BUFFER_RULES(atomic_fmin, AtomicFMin),
    BUFFER_RULES(atomic_fmax, AtomicFMax),
    {llvm::Intrinsic::amdgcn_raw_atomic_buffer_load, Op::Load, false, true},
    {llvm::Intrinsic::amdgcn_raw_ptr_atomic_buffer_load, Op::Load, false, true},
    {llvm::Intrinsic::amdgcn_struct_atomic_buffer_load, Op::Load, true, true},
    {llvm::Intrinsic::amdgcn_struct_ptr_atomic_buffer_load, Op::Load, true, true},
};
constexpr RuleTable kBufferRulesByIntrinsic(kBufferRules);
#undef BUFFER_RULES
// clang-format on

/// All but the index and the offsets. The intrinsics assume natural alignment, up to that of a dword.
Address bufferAddress(FunctionState& state, const llvm::CallInst& call, const llvm::Value* resource, llvm::Type* type) {
  const uint64_t bytes = state.layout.getTypeStoreSize(type);
  Address address{.access = {.space = ir::Space::Buffer,
                             .alignmentLog2 = static_cast<uint8_t>(std::countr_zero(std::bit_floor(bytes) | 4))},
                  .mods = CachePolicy::of(state.fn.target, call).mods};
  address.slots.append(state.packed(resource));
  if (resource->getType()->isPointerTy())
    address.access.object = state.origins.of(resource).object;
  return address;
}

} // namespace

bool lowerBufferAccess(FunctionState& state, const llvm::CallInst& call) {
  const BufferRule* rule = kBufferRulesByIntrinsic.find(call.getIntrinsicID());
  if (rule == nullptr)
    return false;
  if (call.getType()->isAggregateType())
    unsupported("the intrinsic " + call.getCalledOperand()->getName().str());

  // The operands are any data, the resource, any index, the two offsets, and the auxiliary bits.
  unsigned next = call.arg_size() - 4 - rule->hasIndex;
  llvm::Type* type = rule->op == Op::Store ? call.getArgOperand(0)->getType() : call.getType();
  Address address = bufferAddress(state, call, call.getArgOperand(next++), type);
  address.slots.push_back(rule->hasIndex ? state.scalar(call.getArgOperand(next++)) : Value());
  address.slots.push_back(state.scalar(call.getArgOperand(next++)));
  address.slots.push_back(state.scalar(call.getArgOperand(next++)));
  if (ir::isAtomic(rule->op)) {
    Values data = state.packed(call.getArgOperand(0));
    if (rule->op == Op::AtomicCompareSwap)
      data.append(state.packed(call.getArgOperand(1)));
    lowerAsAtomicInstruction(state, call, rule->op, address, data);
    return true;
  }

  // Neighbours in a swizzled buffer must not be merged, and atomic accesses are not.
  const CachePolicy policy = CachePolicy::of(state.fn.target, call);
  address.access.isVolatile = policy.isVolatile;
  if (!address.access.isVolatile && (rule->isRepeated || policy.isSwizzled))
    address.access.scope = ir::Scope::Wave;
  if (rule->op == Op::Load)
    loadValue(state, address, call);
  else
    storeValue(state, address, call.getArgOperand(0));
  completeIfVolatile(state, address);
  return true;
}

void lowerScalarBufferLoad(FunctionState& state, const llvm::CallInst& call) {
  Address address = bufferAddress(state, call, call.getArgOperand(0), call.getType());
  address.slots.append({Value(), state.scalar(call.getArgOperand(1)), Value::constant(0)});
  address.access.invariant = true;
  loadValue(state, address, call);
}

void lowerMakeResource(FunctionState& state, const llvm::CallInst& call) {
  if ((state.shapeOf(&call).bits() != 128 && !isFatPointer(call.getType())) || call.getType()->isVectorTy() ||
      state.shapeOf(call.getArgOperand(0)).bits() != 64)
    unsupported("the intrinsic " + call.getCalledOperand()->getName().str());
  const ir::Pair base = state.pair(call.getArgOperand(0));
  const Value highAndStride = state.builder.pack(base.hi, state.scalar(call.getArgOperand(1)));
  const Value records = state.elements(call.getArgOperand(2)).front();
  const Value flags = state.scalar(call.getArgOperand(3));
  // The copy makes the four one tuple, which all accesses share.
  ir::Inst& copy = state.builder.emit(Op::Copy, ir::Type::None, 4, {base.lo, highAndStride, records, flags});
  for (Value& result : copy.results().subspan(1))
    result.joined = true;
  state.defineElements(call, fatPointerTo(resultsOf(copy), state.shapeOf(&call).components()));
}

} // namespace swell::import
