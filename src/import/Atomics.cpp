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
  unsigned widestInLds, widestElsewhere; ///< in bytes
};

constexpr AtomicRule kAtomicRules[] = {
    // clang-format off
    {Rmw::Xchg,     Op::AtomicSwap, Needs::Nothing,             8, 8},
    {Rmw::Add,      Op::AtomicAdd,  Needs::Nothing,             8, 8},
    {Rmw::Sub,      Op::AtomicSub,  Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::And,      Op::AtomicAnd,  Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::Or,       Op::AtomicOr,   Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::Xor,      Op::AtomicXor,  Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::Max,      Op::AtomicSMax, Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::Min,      Op::AtomicSMin, Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::UMax,     Op::AtomicUMax, Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::UMin,     Op::AtomicUMin, Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::UIncWrap, Op::AtomicInc,  Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::UDecWrap, Op::AtomicDec,  Needs::CoarseOrLocalMemory, 8, 8},
    {Rmw::FAdd,     Op::AtomicFAdd, Needs::CoarseMemory,        4, 4},
    {Rmw::FMin,     Op::AtomicFMin, Needs::CoarseMemory,        8, 4},
    {Rmw::FMax,     Op::AtomicFMax, Needs::CoarseMemory,        8, 4},
    // clang-format on
};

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
    Value& low = address.slots[ir::address::kBase];
    shift = builder.shl(builder.bitAnd(low, Value::constant(3)), Value::constant(3));
    low = builder.bitAnd(low, Value::constant(~3U));
    address.access.alignmentLog2 = 2;
  }
  const Value mask = builder.shl(Value::constant((1U << 8 * bytes) - 1), shift);
  const Values dword = updateDwordsInLoop(state, address, 1, [&](const Values& old) {
    const Value field = builder.shl(update({builder.lshr(old[0], shift)}).front(), shift);
    return Values{builder.bitXor(builder.bitAnd(builder.bitXor(field, old[0]), mask), old[0])};
  });
  return {builder.lshr(dword[0], shift)};
}

Values updatePlainly(FunctionState& state, Address address, unsigned bytes, Update update) {
  address.access.space = Space::Scratch;
  address.access.scope = ir::Scope::None;
  address.slots[ir::address::kBaseHi] = {};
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

/// Runs `atomically`, except in scratch memory, where the hardware drops a 64-bit flat atomic.
Values updateAnywhere(FunctionState& state, const llvm::Instruction& inst, const Address& address, unsigned bytes,
                      Update update, llvm::function_ref<Values()> atomically) {
  if (address.access.space == Space::Scratch)
    return updatePlainly(state, address, bytes, update);
  if (address.access.space != Space::Flat || bytes < 8 || excludesScratch(inst))
    return atomically();

  ir::Builder& builder = state.builder;
  const ir::BlockId inScratch = state.fn.addBlock(), elsewhere = state.fn.addBlock(), join = state.fn.addBlock();
  builder.branch(builder.compare(ir::IntPredicate::Eq, address.base().hi, aperture(state, Space::Scratch)), inScratch,
                 elsewhere);
  builder.setBlock(inScratch);
  const Values plain = updatePlainly(state, address, bytes, update);
  builder.jump(join);
  builder.setBlock(elsewhere);
  Values result = atomically();
  builder.jump(join);
  builder.setBlock(join);
  for (unsigned i = 0; i < result.size(); ++i) {
    ir::Inst& phi = builder.phi(join, Type::I32, 2);
    std::ranges::copy(std::array{plain[i], result[i]}, phi.operands().begin());
    result[i] = phi.result();
  }
  return result;
}

bool isTrusted(const FunctionState& state, const Rmw& inst, Needs needs) {
  const auto& kinds = state.module.metadataKinds;
  return needs == Needs::Nothing || inst.hasMetadata(kinds.noFineGrainedMemory) ||
         (needs == Needs::CoarseOrLocalMemory && inst.hasMetadata(kinds.noRemoteMemory));
}

std::optional<Values> updateByInstruction(FunctionState& state, const Rmw& inst, const Address& address, Values data) {
  const AtomicRule* rule = std::ranges::find(kAtomicRules, inst.getOperation(), &AtomicRule::update);
  const Shape shape = state.shapeOf(&inst);
  const bool inLds = address.access.space == Space::Lds;
  if (rule == std::end(kAtomicRules) || shape.elements != 1 || shape.bytes() < 4 ||
      shape.bytes() > (inLds ? rule->widestInLds : rule->widestElsewhere))
    return std::nullopt;

  Op op = rule->op;
  if (!inLds && !isTrusted(state, inst, rule->needs)) {
    if (op != Op::AtomicSub)
      return std::nullopt;
    op = Op::AtomicAdd;
    data = data.size() == 2 ? wordsOf(state.builder.sub(ir::Pair::constant(0), pairOf(data)))
                            : Values{state.builder.sub(Value::constant(0), data[0])};
  }
  const Type type = !inst.isFloatingPointOperation() ? integerType(data.size())
                    : data.size() == 2               ? Type::F64
                                                     : Type::F32;
  return resultsOf(emitAccess(state, op, type, address, shape.bytes(), data));
}

} // namespace

void lowerAtomicUpdate(FunctionState& state, const Rmw& inst) {
  Address address = addressOf(state, inst.getPointerOperand(), inst.getAlign());
  const Values operand = state.packed(inst.getValOperand());
  const unsigned bytes = state.shapeOf(&inst).bytes();
  const auto update = [&](const Values& old) { return computeUpdate(state, inst, old, operand); };

  const OrderedAccess ordered(state, inst, address);
  const Values old = updateAnywhere(state, inst, address, bytes, update, [&] {
    const std::optional<Values> result = updateByInstruction(state, inst, address, operand);
    return result ? *result : updateInLoop(state, address, bytes, update);
  });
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
  Values result = updateAnywhere(state, inst, address, bytes, update, [&] {
    return bytes >= 4 ? compareAndSwap(state, address, desired, expected) : updateInLoop(state, address, bytes, update);
  });
  ordered.finish();
  result.push_back(isExpected(result));
  state.defineElements(inst, result);
}

} // namespace swell::import
