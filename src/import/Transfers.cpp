// Source: LLVM's IntrinsicsAMDGPU.td, and "CDNA 4 Instruction Set Architecture", 9.1.9, 10.3 and 11.4.
#include "import/Transfers.h"

#include "import/Atomics.h"
#include "import/CachePolicy.h"
#include "import/Memory.h"
#include "import/arith/Lowerings.h"
#include "mc/Operands.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Op;
using ir::Value;

void lowerTransposedLoad(FunctionState& state, const llvm::CallInst& call, Op op) {
  requireInstruction(state, call, op);
  const unsigned dwords = mc::dwordsOf(state.fn.target, {.opcode = ir::toOpcode(op)}, 0, false);
  if (state.shapeOf(&call).bits() != 32 * dwords)
    refuseOnTarget(state, call);
  const Address address = withLegalOffset(state, addressOf(state, call.getArgOperand(0), llvm::Align(1)), op);
  const ir::Pair base = address.base();
  ir::Inst& load = state.builder.machine(op, {base.hi.present() ? ir::Tuple(base) : ir::Tuple(base.lo), {}, {}},
                                         address.mods, dwords);
  load.access = address.access;
  load.access.bytes = 4 * dwords;
  state.definePacked(call, resultsOf(load));
}

struct LdsLoad {
  unsigned bytes;
  Op global, buffer;
};

constexpr LdsLoad kLdsLoads[] = {
    {1, Op::global_load_lds_u8, Op::buffer_load_lds_u8},      {2, Op::global_load_lds_u16, Op::buffer_load_lds_u16},
    {4, Op::global_load_lds_b32, Op::buffer_load_lds_b32},    {12, Op::global_load_lds_b96, Op::buffer_load_lds_b96},
    {16, Op::global_load_lds_b128, Op::buffer_load_lds_b128},
};

/// What the loads into LDS share. Their arguments start with the source, the LDS address and the size, and end with
/// an offset, which is added to both addresses, and the cache policy.
struct LoadIntoLds {
  LoadIntoLds(FunctionState& state, const llvm::CallInst& call, Op LdsLoad::* kind) : state(state) {
    const LdsLoad* row = std::ranges::find(kLdsLoads, immediate(call, 2), &LdsLoad::bytes);
    if (row == std::end(kLdsLoads))
      refuseOnTarget(state, call);
    op = row->*kind;
    requireInstruction(state, call, op);
    bytes = row->bytes;
    policy = CachePolicy::of(state.fn.target, call);
    policy.mods.imm = static_cast<int32_t>(immediate(call, call.arg_size() - 2));
    if (!offsetRangeOf(state.fn.target, ir::toOpcode(op)).has(policy.mods.imm))
      excess = std::exchange(policy.mods.imm, 0);
    destination = readFirstLane(state.builder, state.builder.add(state.scalar(call.getArgOperand(1)), dword(excess)));
  }

  void emit(ir::Space space, std::initializer_list<ir::Tuple> operands) const {
    state.builder.machine(op, operands, policy.mods).access = {
        .bytes = static_cast<uint8_t>(bytes), .space = space, .isVolatile = policy.isVolatile};
  }

  FunctionState& state;
  Op op;
  unsigned bytes;
  CachePolicy policy;
  int32_t excess = 0; ///< the offset, if the instruction cannot hold it
  Value destination;
};

/// `index` is absent in a raw buffer.
void emitBufferToLds(LoadIntoLds load, std::span<const Value> resource, Value index, Value offset, Value scalarOffset) {
  ir::Tuple address;
  if (index.present())
    address.push_back(index);
  offset = load.state.builder.add(offset, dword(load.excess));
  if (!offset.isConstant(0))
    address.push_back(offset);
  load.policy.mods.idxen = index.present();
  load.policy.mods.offen = !offset.isConstant(0);
  load.emit(ir::Space::Buffer, {address, {}, resource, scalarOffset, load.destination});
}

void lowerPointerToLds(FunctionState& state, const llvm::CallInst& call, Op) {
  const Values pointer = state.elements(call.getArgOperand(0));
  const unsigned space = call.getArgOperand(0)->getType()->getPointerAddressSpace();
  if (space == llvm::AMDGPUAS::BUFFER_FAT_POINTER)
    return emitBufferToLds({state, call, &LdsLoad::buffer}, std::span(pointer).subspan(1), {}, pointer[0], dword(0));
  if (space != llvm::AMDGPUAS::GLOBAL_ADDRESS)
    unsupported("a load into LDS from a pointer that is neither global nor into a buffer");
  const LoadIntoLds load(state, call, &LdsLoad::global);
  const ir::Pair source = state.builder.add(pairOf(pointer), ir::Pair::constant(load.excess));
  load.emit(ir::Space::Global, {source, {}, {}, load.destination});
}

template <bool kHasIndex>
void lowerBufferToLds(FunctionState& state, const llvm::CallInst& call, Op) {
  const LoadIntoLds load(state, call, &LdsLoad::buffer);
  const Value index = kHasIndex ? state.scalar(call.getArgOperand(3)) : Value();
  const Value offset = state.scalar(call.getArgOperand(3 + kHasIndex));
  const Value scalarOffset = state.scalar(call.getArgOperand(4 + kHasIndex));
  emitBufferToLds(load, state.packed(call.getArgOperand(0)), index, offset, scalarOffset);
}

void lowerOrderedAdd(FunctionState& state, const llvm::CallInst& call, Op op) {
  requireInstruction(state, call, op);
  const Address address = withLegalOffset(state, addressOf(state, call.getArgOperand(0), llvm::Align(8)), op);
  ir::Inst& atomic = state.builder.machine(op, {address.base(), state.pair(call.getArgOperand(1)), {}}, address.mods);
  atomic.access = {.bytes = 8, .space = ir::Space::Global, .scope = ir::Scope::Wave};
  state.define(call, atomic.resultPair());
}

struct TransferRule {
  id::ID key;
  void (*lower)(FunctionState&, const llvm::CallInst&, Op);
  Op op = {};
};

constexpr TransferRule kRows[] = {
    // clang-format off
    {id::amdgcn_ds_read_tr4_b64,            lowerTransposedLoad, Op::ds_load_b64_tr_b4},
    {id::amdgcn_ds_read_tr6_b96,            lowerTransposedLoad, Op::ds_load_b96_tr_b6},
    {id::amdgcn_ds_read_tr8_b64,            lowerTransposedLoad, Op::ds_load_b64_tr_b8},
    {id::amdgcn_ds_read_tr16_b64,           lowerTransposedLoad, Op::ds_load_b64_tr_b16},
    {id::amdgcn_global_load_tr_b64,         lowerTransposedLoad, Op::global_load_tr_b64},
    {id::amdgcn_global_load_tr_b128,        lowerTransposedLoad, Op::global_load_tr_b128},
    {id::amdgcn_global_load_lds,            lowerPointerToLds},
    {id::amdgcn_load_to_lds,                lowerPointerToLds},
    {id::amdgcn_raw_buffer_load_lds,        lowerBufferToLds<false>},
    {id::amdgcn_raw_ptr_buffer_load_lds,    lowerBufferToLds<false>},
    {id::amdgcn_struct_buffer_load_lds,     lowerBufferToLds<true>},
    {id::amdgcn_struct_ptr_buffer_load_lds, lowerBufferToLds<true>},

    {id::amdgcn_global_atomic_ordered_add_b64, lowerOrderedAdd,      Op::global_atomic_ordered_add_b64},
    {id::amdgcn_global_atomic_fmin_num,        lowerAtomicIntrinsic, Op::AtomicFMin},
    {id::amdgcn_global_atomic_fmax_num,        lowerAtomicIntrinsic, Op::AtomicFMax},
    {id::amdgcn_flat_atomic_fmin_num,          lowerAtomicIntrinsic, Op::AtomicFMin},
    {id::amdgcn_flat_atomic_fmax_num,          lowerAtomicIntrinsic, Op::AtomicFMax},
    // clang-format on
};
constexpr RuleTable kRules(kRows);

} // namespace

bool lowerTransfer(FunctionState& state, const llvm::CallInst& call) {
  const TransferRule* rule = kRules.find(call.getIntrinsicID());
  if (rule != nullptr)
    rule->lower(state, call, rule->op);
  return rule != nullptr;
}

} // namespace swell::import
