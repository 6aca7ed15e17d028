// Source: LLVM's IntrinsicsAMDGPU.td, and "CDNA 4 Instruction Set Architecture", 9.1.9, 10.3 and 11.4.
#include "import/Transfers.h"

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

/// Leaves in the instruction only an offset that it can hold.
Address withLegalOffset(FunctionState& state, Address address, Op op) {
  if (offsetRangeOf(state.fn.target, ir::toOpcode(op)).has(address.mods.imm))
    return address;
  const int64_t offset = std::exchange(address.mods.imm, 0);
  return address.advanced(state.builder, ir::Pair::constant(offset), address.access.alignment());
}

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

void lowerGlobalToLds(FunctionState& state, const llvm::CallInst& call, Op) {
  if (call.getArgOperand(0)->getType()->getPointerAddressSpace() != llvm::AMDGPUAS::GLOBAL_ADDRESS)
    unsupported("a load into LDS from a pointer that is not global");
  const LoadIntoLds load(state, call, &LdsLoad::global);
  const ir::Pair source = state.builder.add(state.pair(call.getArgOperand(0)), ir::Pair::constant(load.excess));
  load.emit(ir::Space::Global, {source, {}, {}, load.destination});
}

template <bool kHasIndex>
void lowerBufferToLds(FunctionState& state, const llvm::CallInst& call, Op) {
  LoadIntoLds load(state, call, &LdsLoad::buffer);
  unsigned next = 3;
  ir::Tuple address;
  if (kHasIndex)
    address.push_back(state.scalar(call.getArgOperand(next++)));
  const Value offset = state.builder.add(state.scalar(call.getArgOperand(next++)), dword(load.excess));
  if (!offset.isConstant(0))
    address.push_back(offset);
  load.policy.mods.idxen = kHasIndex;
  load.policy.mods.offen = !offset.isConstant(0);
  load.emit(ir::Space::Buffer, {address,
                                {},
                                ir::Tuple(state.packed(call.getArgOperand(0))),
                                state.scalar(call.getArgOperand(next)),
                                load.destination});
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
    {id::amdgcn_global_load_lds,            lowerGlobalToLds},
    {id::amdgcn_load_to_lds,                lowerGlobalToLds},
    {id::amdgcn_raw_buffer_load_lds,        lowerBufferToLds<false>},
    {id::amdgcn_raw_ptr_buffer_load_lds,    lowerBufferToLds<false>},
    {id::amdgcn_struct_buffer_load_lds,     lowerBufferToLds<true>},
    {id::amdgcn_struct_ptr_buffer_load_lds, lowerBufferToLds<true>},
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
