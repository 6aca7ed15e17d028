#include "import/Atomics.h"

#include "import/Addresses.h"
#include "import/AtomicValues.h"
#include "import/Fences.h"
#include "import/arith/Elements.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using ir::Op;
using ir::Space;
using ir::Type;
using ir::Value;
using Rmw = llvm::AtomicRMWInst;

/// The dwords to write, from those that were read.
using Update = llvm::function_ref<Values(const Values&)>;

/// What must be promised of global memory before the instruction may be used on it. PCIe carries only additions and
/// swaps, and floating-point atomics do nothing in fine-grained memory. Source: AMDGPUUsage, "LLVM IR Metadata".
enum class Needs : uint8_t { Nothing, CoarseOrLocalMemory, CoarseMemory };

struct AtomicRule {
  Rmw::BinOp update;
  Op op;
  Needs needs;
};

constexpr AtomicRule kAtomicRules[] = {
    // clang-format off
    {Rmw::Xchg,     Op::AtomicSwap, Needs::Nothing},
    {Rmw::Add,      Op::AtomicAdd,  Needs::Nothing},
    {Rmw::Sub,      Op::AtomicSub,  Needs::CoarseOrLocalMemory},
    {Rmw::And,      Op::AtomicAnd,  Needs::CoarseOrLocalMemory},
    {Rmw::Or,       Op::AtomicOr,   Needs::CoarseOrLocalMemory},
    {Rmw::Xor,      Op::AtomicXor,  Needs::CoarseOrLocalMemory},
    {Rmw::Max,      Op::AtomicSMax, Needs::CoarseOrLocalMemory},
    {Rmw::Min,      Op::AtomicSMin, Needs::CoarseOrLocalMemory},
    {Rmw::UMax,     Op::AtomicUMax, Needs::CoarseOrLocalMemory},
    {Rmw::UMin,     Op::AtomicUMin, Needs::CoarseOrLocalMemory},
    {Rmw::UIncWrap, Op::AtomicInc,  Needs::CoarseOrLocalMemory},
    {Rmw::UDecWrap, Op::AtomicDec,  Needs::CoarseOrLocalMemory},
    {Rmw::USubSat,  Op::AtomicSubSat, Needs::CoarseOrLocalMemory},
    {Rmw::USubCond, Op::AtomicSubCond, Needs::CoarseOrLocalMemory},
    {Rmw::FAdd,     Op::AtomicFAdd, Needs::CoarseMemory},
    {Rmw::FMin,     Op::AtomicFMin, Needs::CoarseMemory},
    {Rmw::FMax,     Op::AtomicFMax, Needs::CoarseMemory},
    // clang-format on
};

/// Those that not every target has.
struct OptionalAtomic {
  Op op;
  Type type;
  Opcode lds, global, flat, buffer;
};

// clang-format off
#define ROW(op, type, lds, name) \
  {Op::op, Type::type, Opcode::ds_##lds, Opcode::global_atomic_##name, Opcode::flat_atomic_##name, \
   Opcode::buffer_atomic_##name}
#define LIKE(op, type, name) ROW(op, type, name, name)
constexpr OptionalAtomic kOptionalAtomics[] = {
    ROW(AtomicSubSat, I32, sub_clamp_u32, csub_u32), LIKE(AtomicSubCond, I32, cond_sub_u32),
    LIKE(AtomicFAdd, F32, add_f32),      LIKE(AtomicFAdd, F64, add_f64),
    LIKE(AtomicFAdd, V2F16, pk_add_f16), LIKE(AtomicFAdd, V2I16, pk_add_bf16),
    LIKE(AtomicFMin, F32, min_f32),      LIKE(AtomicFMin, F64, min_f64),
    LIKE(AtomicFMax, F32, max_f32),      LIKE(AtomicFMax, F64, max_f64),
};
#undef LIKE
#undef ROW
// clang-format on

/// Without instructions of its own, global memory is reached by flat ones, or else as a buffer.
Opcode opcodeIn(const Target& target, const OptionalAtomic& atomic, Space space) {
  if (space == Space::Lds || space == Space::Buffer)
    return space == Space::Lds ? atomic.lds : atomic.buffer;
  if (space != Space::Flat && hasInstruction(target, Opcode::global_load_b32))
    return atomic.global;
  return hasInstruction(target, Opcode::flat_load_b32) ? atomic.flat : atomic.buffer;
}

Type optionalType(const llvm::Type* type) {
  if (type->isIntegerTy(32))
    return Type::I32;
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  if (vector != nullptr && vector->getNumElements() == 2 && vector->getElementType()->is16bitFPTy())
    return vector->getElementType()->isHalfTy() ? Type::V2F16 : Type::V2I16;
  return type->isFloatTy() ? Type::F32 : type->isDoubleTy() ? Type::F64 : Type::None;
}

Type integerType(size_t dwords) { return dwords == 2 ? Type::I64 : Type::I32; }

Value areEqual(ir::Builder& builder, const Values& a, const Values& b) {
  return a.size() == 2 ? builder.compare(ir::IntPredicate::Eq, pairOf(a), pairOf(b))
                       : builder.compare(ir::IntPredicate::Eq, a[0], b[0]);
}

Values compareAndSwap(Context& cx, const Address& address, Values desired, const Values& expected) {
  desired.append(expected);
  return resultsOf(
      emitAccess(cx, Op::AtomicCompareSwap, integerType(expected.size()), address, 4 * expected.size(), desired));
}

/// Retries until no other lane came between the read and the write. Gives what was read last.
Values updateDwordsInLoop(FunctionState& state, const Address& address, unsigned dwords, Update update) {
  ir::Builder& builder = state.builder;
  Address guess = address;
  guess.access.scope = ir::Scope::None;
  guess.access.isVolatile = guess.access.invariant = false;
  return emitLoop(builder, loadBytes(state, guess, 4 * dwords), [&](Values& found) {
    const Values expected = found;
    found = compareAndSwap(state, address, update(expected), expected);
    return builder.logicNot(areEqual(builder, found, expected));
  });
}

/// A byte or a half is updated within the dword around it.
Values updateInLoop(FunctionState& state, Address address, unsigned bytes, Update update) {
  if (bytes >= 4)
    return updateDwordsInLoop(state, address, bytes / 4, update);
  ir::Builder& builder = state.builder;
  Value shift = Value::constant(0);
  if (address.access.alignment() < 4) {
    address = address.advanced(builder, ir::Pair::constant(std::exchange(address.mods.imm, 0)), 1);
    const auto [low, high] = address.base();
    shift = builder.shl(builder.bitAnd(low, Value::constant(3)), Value::constant(3));
    address.setBase({builder.bitAnd(low, Value::constant(~3U)), high});
    address.access.alignmentLog2 = 2;
  }
  const Value mask = builder.shl(Value::constant((1U << 8 * bytes) - 1), shift);
  const Values dword = updateDwordsInLoop(state, address, 1, [&](const Values& old) {
    const Value field = builder.shl(update({builder.lshr(old[0], shift)}).front(), shift);
    return Values{builder.bitXor(builder.bitAnd(builder.bitXor(field, old[0]), mask), old[0])};
  });
  return {builder.lshr(dword[0], shift)};
}

/// A flat address that is known to be in `space`.
Address narrowedTo(Space space, Address address) {
  address.access.space = space;
  if (space != Space::Global)
    address.slots[ir::address::kBaseHi] = {};
  return address;
}

Values updatePlainly(FunctionState& state, Address address, unsigned bytes, Update update) {
  address = narrowedTo(Space::Scratch, address);
  address.access.scope = ir::Scope::None;
  const Values old = loadBytes(state, address, bytes);
  storeBytes(state, address, update(old), bytes);
  return old;
}

bool excludesScratch(const llvm::Instruction& inst) {
  const llvm::MDNode* spaces = inst.getMetadata(llvm::LLVMContext::MD_noalias_addrspace);
  return spaces != nullptr &&
         llvm::getConstantRangeFromMetadata(*spaces).contains(llvm::APInt(32, llvm::AMDGPUAS::PRIVATE_ADDRESS)) &&
         spaces->getNumOperands() == 2;
}

using Access = llvm::function_ref<Values()>;

/// Branches on whether a flat address is in the aperture of `space`.
Values byAperture(FunctionState& state, const Address& address, Space space, Access inside, Access outside) {
  ir::Builder& builder = state.builder;
  return emitChoice(builder, builder.compare(ir::IntPredicate::Eq, address.base().hi, aperture(state, space)), inside,
                    outside);
}

/// Runs `atomically`, except in scratch memory. A flat address is tested for that if `missesScratch`.
Values updateAnywhere(FunctionState& state, const llvm::Instruction& inst, const Address& address, unsigned bytes,
                      bool missesScratch, Update update, Access atomically) {
  const auto plainly = [&] { return updatePlainly(state, address, bytes, update); };
  if (address.access.space == Space::Scratch)
    return plainly();
  if (address.access.space != Space::Flat || !missesScratch || excludesScratch(inst))
    return atomically();
  return byAperture(state, address, Space::Scratch, plainly, atomically);
}

bool isTrusted(const FunctionState& state, const Rmw& inst, Needs needs, ir::Scope scope) {
  const auto& kinds = state.module.metadataKinds;
  if (needs == Needs::Nothing || inst.hasMetadata(kinds.noFineGrainedMemory))
    return true;
  if (state.fn.target.has(Feature::FineGrainedAtomics))
    return scope != ir::Scope::System || inst.hasMetadata(kinds.noRemoteMemory);
  return needs == Needs::CoarseOrLocalMemory && inst.hasMetadata(kinds.noRemoteMemory);
}

bool flushesWantedDenormals(const FunctionState& state, const Rmw& inst) {
  return inst.getOperation() == Rmw::FAdd && inst.getType()->isFloatTy() && state.fn.floatMode.denormals32 &&
         !state.fn.target.has(Feature::AtomicAddDenormals) &&
         !inst.hasMetadata(state.module.metadataKinds.ignoreDenormalMode);
}

std::optional<Values> updateByInstruction(FunctionState& state, const Rmw& inst, const Address& address, Values data) {
  const AtomicRule* rule = std::ranges::find(kAtomicRules, inst.getOperation(), &AtomicRule::update);
  const Space space = address.access.space;
  if (rule == std::end(kAtomicRules))
    return std::nullopt;
  Op op = rule->op;
  const Type type = atomicType(state, op, inst, space);
  if (type == Type::None || (space != Space::Lds && flushesWantedDenormals(state, inst)))
    return std::nullopt;

  if (space != Space::Lds && !isTrusted(state, inst, rule->needs, address.access.scope)) {
    if (op != Op::AtomicSub)
      return std::nullopt;
    op = Op::AtomicAdd;
    data = data.size() == 2 ? wordsOf(state.builder.sub(ir::Pair::constant(0), pairOf(data)))
                            : Values{state.builder.sub(Value::constant(0), data[0])};
  }
  return resultsOf(emitAccess(state, op, type, address, 4 * data.size(), data));
}

/// Whether a flat addition has no instruction, though LDS and global memory each have one that may be used.
bool addsBySpace(const FunctionState& state, const Rmw& inst, const Address& address) {
  const auto isIn = [&](Space space) { return atomicType(state, Op::AtomicFAdd, inst, space) != Type::None; };
  return address.access.space == Space::Flat && inst.getOperation() == Rmw::FAdd && !isIn(Space::Flat) &&
         isIn(Space::Lds) && isIn(Space::Global) && !flushesWantedDenormals(state, inst) &&
         isTrusted(state, inst, Needs::CoarseMemory, address.access.scope);
}

/// Programs spell an atomic load so. One that releases must stay a write, for others to synchronize with.
bool onlyReads(const Rmw& inst, const Values& operand) {
  constexpr Rmw::BinOp kZeroIsNeutral[] = {Rmw::Add, Rmw::Sub, Rmw::Or, Rmw::Xor};
  return !inst.isVolatile() && !llvm::isReleaseOrStronger(inst.getOrdering()) &&
         llvm::is_contained(kZeroIsNeutral, inst.getOperation()) &&
         llvm::all_of(operand, [](Value dword) { return dword.isConstant(0); });
}

/// The hardware drops a flat atomic of this size in scratch memory.
constexpr unsigned kBytesThatMissScratch = 8;

} // namespace

Type atomicType(const Context& cx, Op op, const llvm::Instruction& inst, Space space) {
  if (op < Op::AtomicSubSat) {
    const Shape shape = cx.shapeOf(&inst);
    return shape.elements == 1 && (shape.bits() == 32 || shape.bits() == 64) ? integerType(shape.components())
                                                                             : Type::None;
  }
  const Target& target = cx.fn.target;
  const Type type = optionalType(inst.getType());
  for (const OptionalAtomic& atomic : kOptionalAtomics) {
    const Opcode opcode = opcodeIn(target, atomic, space);
    if (atomic.op == op && atomic.type == type && hasInstruction(target, opcode) &&
        (inst.use_empty() || !infoOf(target, opcode).has(trait::NeverReturns)))
      return type;
  }
  return Type::None;
}

void lowerAsAtomicInstruction(FunctionState& state, const llvm::CallInst& call, Op op, Address address,
                              const Values& data) {
  const Type type = atomicType(state, op, call, address.access.space);
  if (type == Type::None || address.access.space == Space::Scratch)
    refuseOnTarget(state, call);
  const unsigned bytes = state.shapeOf(&call).bytes();
  address.mods.glc = 0;                   // in an atomic it asks for the result
  address.access.scope = ir::Scope::Wave; // how far it must reach is in the modifiers already
  address.access.alignmentLog2 = std::countr_zero(bytes);
  state.definePacked(call, resultsOf(emitAccess(state, op, type, address, bytes, data)));
}

void lowerAtomicIntrinsic(FunctionState& state, const llvm::CallInst& call, Op op) {
  lowerAsAtomicInstruction(state, call, op, addressOf(state, call.getArgOperand(0), llvm::Align(4)),
                           state.packed(call.getArgOperand(1)));
}

void lowerAtomicUpdate(FunctionState& state, const Rmw& inst) {
  Address address = addressOf(state, inst.getPointerOperand(), inst.getAlign());
  const Values operand = state.packed(inst.getValOperand());
  const unsigned bytes = state.shapeOf(&inst).bytes();
  const auto update = [&](const Values& old) { return computeUpdate(state, inst, old, operand); };

  const OrderedAccess ordered(state, inst, address);
  const bool bySpace = addsBySpace(state, inst, address);
  const auto in = [&](Space space) { return *updateByInstruction(state, inst, narrowedTo(space, address), operand); };
  const auto atomically = [&] {
    if (bySpace)
      return byAperture(state, address, Space::Lds, [&] { return in(Space::Lds); }, [&] { return in(Space::Global); });
    const std::optional<Values> result = updateByInstruction(state, inst, address, operand);
    return result ? *result : updateInLoop(state, address, bytes, update);
  };
  const bool missesScratch = bySpace || bytes >= kBytesThatMissScratch;
  const Values old = onlyReads(inst, operand)
                         ? loadBytes(state, address, bytes)
                         : updateAnywhere(state, inst, address, bytes, missesScratch, update, atomically);
  ordered.finish();
  state.definePacked(inst, old);
}

void lowerCompareExchange(FunctionState& state, const llvm::AtomicCmpXchgInst& inst) {
  ir::Builder& builder = state.builder;
  Address address = addressOf(state, inst.getPointerOperand(), inst.getAlign());
  const Values expected = state.packed(inst.getCompareOperand()), desired = state.packed(inst.getNewValOperand());
  const unsigned bytes = state.shapeOf(inst.getCompareOperand()).bytes();
  const auto isExpected = [&](const Values& old) {
    if (bytes >= 4)
      return areEqual(builder, old, expected);
    return areEqual(builder, {builder.zeroExtend(old[0], 8 * bytes)}, {builder.zeroExtend(expected[0], 8 * bytes)});
  };
  const auto update = [&](Values old) {
    const Value matches = isExpected(old);
    for (unsigned i = 0; i < old.size(); ++i)
      old[i] = builder.select(matches, desired[i], old[i]);
    return old;
  };

  const OrderedAccess ordered(state, inst, address);
  Values result = updateAnywhere(state, inst, address, bytes, bytes >= kBytesThatMissScratch, update, [&] {
    return bytes >= 4 ? compareAndSwap(state, address, desired, expected) : updateInLoop(state, address, bytes, update);
  });
  ordered.finish();
  result.push_back(isExpected(result));
  state.defineElements(inst, result);
}

} // namespace swell::import
