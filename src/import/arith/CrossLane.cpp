// The llvm.amdgcn intrinsics that move values between lanes, or tell a lane about the others. A value of any type moves
// a dword at a time. Source: LLVM's IntrinsicsAMDGPU.td and AMDGPUUsage.
#include "import/arith/Conversions.h"
#include "import/arith/Direct.h"
#include "mc/Codec.h"
#include "support/Error.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

#include <cmath>

namespace swell::import {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using llvm::CallInst;
namespace id = llvm::Intrinsic;

Type maskType(const Context& cx) { return cx.fn.target.waveSize == 64 ? Type::I64 : Type::I32; }

Value firstLane(Context& cx, Value value) { return cx.builder.op(Op::ReadFirstLane, Type::I32, {value}); }

/// An argument that the hardware takes from an SGPR.
Value scalarArgument(Context& cx, const CallInst& call, unsigned index) {
  return firstLane(cx, cx.scalar(call.getArgOperand(index)));
}

/// Defines the call from each dword of the argument `source`, and the same one of the argument `old`.
void moveDwords(Context& cx, const CallInst& call, unsigned source, unsigned old,
                llvm::function_ref<Value(Value, Value)> move) {
  if (call.getType()->isAggregateType())
    unsupported("moving a structure or an array between lanes");
  Values dwords = cx.packed(call.getArgOperand(source));
  const Values oldDwords = old == source ? dwords : cx.packed(call.getArgOperand(old));
  for (size_t i = 0; i < dwords.size(); ++i)
    dwords[i] = move(dwords[i], oldDwords[i]);
  cx.definePacked(call, dwords);
}

void moveDwords(Context& cx, const CallInst& call, unsigned source, llvm::function_ref<Value(Value)> move) {
  moveDwords(cx, call, source, source, [&](Value value, Value) { return move(value); });
}

Words ballot(Context& cx, Value condition) {
  if (condition.isConstant(0))
    return Words(cx.fn.target.maskDwords(), dword(0));
  return wordsOf(cx.builder.op64(Op::Ballot, maskType(cx), {condition}));
}

void defineBallot(Context& cx, const CallInst& call, Value condition) {
  const IntegerOps mask(cx.builder, cx.fn.target.waveSize);
  cx.defineElements(call, mask.resize(ballot(cx, condition), Sign::Unsigned, cx.shapeOf(&call).bits()));
}

void lowerBallot(Context& cx, const CallInst& call) { defineBallot(cx, call, cx.scalar(call.getArgOperand(0))); }

/// The lanes that leave a loop now, and those that have left.
void lowerBreakMask(Context& cx, const CallInst& call) {
  const IntegerOps mask(cx.builder, cx.fn.target.waveSize);
  if (!call.getType()->isIntegerTy(mask.bits()))
    refuseOnTarget(cx, call);
  const Words leaving = ballot(cx, cx.scalar(call.getArgOperand(0)));
  cx.defineElements(call, mask.bitOr(leaving, cx.elements(call.getArgOperand(1))));
}

/// A predicate of the wrong kind makes the result undefined.
void lowerCompareBallot(Context& cx, const CallInst& call) {
  const auto predicate = static_cast<llvm::CmpInst::Predicate>(immediate(call, 2));
  const std::array in{cx.elements(call.getArgOperand(0)), cx.elements(call.getArgOperand(1))};
  Value condition = Value::boolean(false);
  if (call.getIntrinsicID() == id::amdgcn_icmp && llvm::CmpInst::isIntPredicate(predicate))
    condition = compareIntegers(cx.builder, predicate, cx.shapeOf(call.getArgOperand(0)).elementBits, in[0], in[1]);
  if (call.getIntrinsicID() == id::amdgcn_fcmp && llvm::CmpInst::isFPPredicate(predicate))
    condition = compareFloats(cx, call, predicate, in);
  defineBallot(cx, call, condition);
}

void lowerInverseBallot(Context& cx, const CallInst& call) {
  const llvm::Value* argument = call.getArgOperand(0);
  Words mask = IntegerOps(cx.builder, cx.shapeOf(argument).bits())
                   .resize(cx.elements(argument), Sign::Unsigned, cx.fn.target.waveSize);
  for (Value& word : mask)
    word = firstLane(cx, word);
  cx.define(call, cx.builder.emit(Op::InverseBallot, maskType(cx), 1, mask).result());
}

/// A scalar instruction on a set of lanes, for 32 and for 64 bits of argument.
template <Op kNarrow, Op kWide>
void lowerMaskFunction(Context& cx, const CallInst& call) {
  Words mask = cx.elements(call.getArgOperand(0));
  if (cx.shapeOf(&call).elements != 1 || (cx.shapeOf(&call).bits() != 32 && cx.shapeOf(&call).bits() != 64))
    refuseOnTarget(cx, call);
  for (Value& word : mask)
    word = firstLane(cx, word);
  cx.defineElements(call, resultsOf(emitFor(cx, call, mask.size() == 2 ? kWide : kNarrow, {ir::Tuple(mask)})));
}

void lowerMaskCount(Context& cx, const CallInst& call) {
  const bool isHigh = call.getIntrinsicID() == id::amdgcn_mbcnt_hi;
  const Value mask = cx.scalar(call.getArgOperand(0)), addend = cx.scalar(call.getArgOperand(1));
  const unsigned lanesBelow =
      isHigh ? std::max(cx.fn.target.waveSize - 33, 0) : std::min(cx.fn.target.waveSize - 1, 32);
  if (lanesBelow == 0)
    return cx.define(call, addend);
  const Value count =
      emitFor(cx, call, isHigh ? Op::v_mbcnt_hi_u32_b32 : Op::v_mbcnt_lo_u32_b32, {mask, addend}).result();
  const uint64_t most = uint64_t{~cx.fn.knownZero(addend)} + lanesBelow;
  cx.fn.info(count).knownZero = ~((uint64_t{1} << std::bit_width(most)) - 1);
  cx.define(call, count);
}

void lowerReadFirstLane(Context& cx, const CallInst& call) {
  moveDwords(cx, call, 0, [&](Value value) { return firstLane(cx, value); });
}

Value readLane(Context& cx, const CallInst& call, Value value, Value lane) {
  return value.isTemp() ? emitFor(cx, call, Op::v_readlane_b32, {value, lane}).result() : value;
}

void lowerReadLane(Context& cx, const CallInst& call) {
  const Value lane = scalarArgument(cx, call, 1);
  moveDwords(cx, call, 0, [&](Value value) { return readLane(cx, call, value, lane); });
}

void lowerWriteLane(Context& cx, const CallInst& call) {
  const Value lane = scalarArgument(cx, call, 1);
  moveDwords(cx, call, 0, 2, [&](Value value, Value old) {
    return emitFor(cx, call, Op::v_writelane_b32, {firstLane(cx, value), lane, old}).result();
  });
}

Value moveByDpp(Context& cx, const CallInst& call, Value value, Value old, mc::Modifiers mods) {
  const mc::Operand anyVgpr = mc::Operand::of(reg::vgpr(0));
  if (!mc::encodingObstacle(cx.fn.target, mc::Inst::make(Opcode::v_mov_b32, {anyVgpr}, {anyVgpr}, mods)).empty())
    fail(std::string(cx.fn.target.processor->name) + " does not have the DPP control " + std::to_string(mods.imm) +
         " of " + call.getCalledOperand()->getName().str());
  old.tied = true;
  return emitFor(cx, call, Op::v_mov_b32, {value, old}, mods).result();
}

/// update.dpp has the old value first; mov.dpp keeps the source itself.
void lowerDpp(Context& cx, const CallInst& call) {
  const unsigned source = call.getIntrinsicID() == id::amdgcn_update_dpp ? 1 : 0;
  mc::Modifiers mods{.imm = static_cast<int32_t>(immediate(call, source + 1)), .dpp = mc::Dpp::Row16};
  mods.rowMask = immediate(call, source + 2);
  mods.bankMask = immediate(call, source + 3);
  mods.boundCtrl = immediate(call, source + 4);
  const bool writesAll = mods.boundCtrl != 0 && mods.rowMask == 15 && mods.bankMask == 15;
  moveDwords(cx, call, source, 0, [&](Value value, Value old) {
    return moveByDpp(cx, call, value, writesAll ? Value::undef() : old, mods);
  });
}

void lowerDpp8(Context& cx, const CallInst& call) {
  const mc::Modifiers mods{.imm = static_cast<int32_t>(immediate(call, 1) & 0xffffff), .dpp = mc::Dpp::Lanes8};
  moveDwords(cx, call, 0, [&](Value value) { return moveByDpp(cx, call, value, Value::undef(), mods); });
}

void lowerPermuteRows(Context& cx, const CallInst& call) {
  const Op op = call.getIntrinsicID() == id::amdgcn_permlane16 ? Op::v_permlane16_b32 : Op::v_permlanex16_b32;
  const Value low = scalarArgument(cx, call, 2), high = scalarArgument(cx, call, 3);
  // Fetching from inactive lanes, or zero in their place, leaves no lane with its old value.
  const mc::Modifiers mods{.opSel = immediate(call, 4) | immediate(call, 5) << 1};
  moveDwords(cx, call, 1, 0, [&](Value value, Value old) {
    return emitFor(cx, call, op, {value, low, high, mods.opSel != 0 ? Value::undef() : old}, mods).result();
  });
}

void lowerSwapHalves(Context& cx, const CallInst& call) {
  requireInstruction(cx, call, Op::v_permlane64_b32);
  moveDwords(cx, call, 0, [&](Value value) {
    return cx.fn.target.waveSize == 64 ? emitFor(cx, call, Op::v_permlane64_b32, {value}).result() : value;
  });
}

void lowerSwizzle(Context& cx, const CallInst& call) {
  const mc::Modifiers mods{.imm = static_cast<int32_t>(immediate(call, 1) & 0xffff)};
  moveDwords(cx, call, 0,
             [&](Value value) { return emitFor(cx, call, Op::ds_swizzle_b32, {value, {}, {}}, mods).result(); });
}

Value permuteByAddress(Context& cx, const CallInst& call, Op op, Value address, Value value) {
  mc::Modifiers mods;
  const ir::Inst* sum = cx.fn.match(address, Op::Add, cx.builder.block());
  if (sum != nullptr && sum->type == Type::I32 && sum->operand(1).isConstant() && sum->operand(1).bits() <= 0xffff) {
    mods.imm = static_cast<int32_t>(sum->operand(1).bits());
    address = sum->operand(0);
  }
  return emitFor(cx, call, op, {address, value, {}}, mods).result();
}

template <Op kOp>
void lowerLdsPermute(Context& cx, const CallInst& call) {
  const Value address = cx.scalar(call.getArgOperand(0));
  moveDwords(cx, call, 1, [&](Value value) { return permuteByAddress(cx, call, kOp, address, value); });
}

/// The lanes that carry values over from the other half may be inactive.
Value shuffleAcrossHalves(Context& cx, const CallInst& call, Value index, Value value) {
  ir::Builder& b = cx.builder;
  const Value address = inAllLanes(cx, b.shl(index, dword(2)), dword(0)), own = inAllLanes(cx, value, dword(0));
  const Value other = emitFor(cx, call, Op::v_permlane64_b32, {own}).result();
  const Value near = permuteByAddress(cx, call, Op::ds_bpermute_b32, address, own);
  const Value far = permuteByAddress(cx, call, Op::ds_bpermute_b32, address, other);
  const ir::Inst& both = b.emit(Op::WholeWave, Type::I32, 2, {near, far});
  const Value isHigh = b.emit(Op::InverseBallot, Type::I64, 1, {dword(0), dword(~0U)}).result();
  const Value wantsHigh = b.compare(ir::IntPredicate::Ne, b.bitAnd(index, dword(32)), dword(0));
  return b.select(b.op(Op::Xor, Type::Bool, {isHigh, wantsHigh}), both.result(1), both.result(0));
}

/// A uniform loop serves, in each round, all lanes that ask for the same one.
Value shuffleInLoop(Context& cx, const CallInst& call, Value index, Value value) {
  const IntegerOps masks(cx.builder, cx.fn.target.waveSize);
  Words state = ballot(cx, Value::boolean(true));
  state.push_back(Value::undef());
  return emitLoop(cx.builder, state,
                  [&](Words& carried) {
                    const Value earlier = carried.pop_back_val();
                    const Value source = readLane(cx, call, index, masks.trailingZeros(carried, true)[0]);
                    const Value isServed = cx.builder.compare(ir::IntPredicate::Eq, index, source);
                    carried = masks.bitXor(carried, ballot(cx, isServed));
                    const Value hasMore = masks.compare(ir::IntPredicate::Ne, carried, masks.constant(0));
                    carried.push_back(cx.builder.select(isServed, readLane(cx, call, value, source), earlier));
                    return hasMore;
                  })
      .back();
}

void lowerShuffle(Context& cx, const CallInst& call) {
  const Target& target = cx.fn.target;
  const bool permutesAll = hasInstruction(target, Opcode::ds_bpermute_b32) &&
                           (target.waveSize == 32 || !target.has(Feature::HalfWavePermute));
  const Value index = cx.scalar(call.getArgOperand(1));
  moveDwords(cx, call, 0, [&](Value value) {
    if (!index.isTemp())
      return readLane(cx, call, value, cx.builder.bitAnd(index, dword(target.waveSize - 1)));
    if (permutesAll)
      return permuteByAddress(cx, call, Op::ds_bpermute_b32, cx.builder.shl(index, dword(2)), value);
    return (hasInstruction(target, Opcode::v_permlane64_b32) ? shuffleAcrossHalves : shuffleInLoop)(cx, call, index,
                                                                                                    value);
  });
}

/// The total of no lanes.
Words identityOf(id::ID reduction, const IntegerOps& integers, const FloatOps& floats) {
  switch (reduction) {
  case id::amdgcn_wave_reduce_umin:
  case id::amdgcn_wave_reduce_and: return integers.constant(llvm::APInt::getMaxValue(integers.bits()));
  case id::amdgcn_wave_reduce_min: return integers.constant(llvm::APInt::getSignedMaxValue(integers.bits()));
  case id::amdgcn_wave_reduce_max: return integers.constant(llvm::APInt::getSignedMinValue(integers.bits()));
  case id::amdgcn_wave_reduce_fmin:
  case id::amdgcn_wave_reduce_fmax: return wordsOf(floats.constant(NAN));
  case id::amdgcn_wave_reduce_fadd: return wordsOf(floats.constant(-0.0));
  default: return integers.constant(0);
  }
}

Words combine(id::ID reduction, const IntegerOps& integers, const FloatOps& floats, const Words& a, const Words& b) {
  switch (reduction) {
  case id::amdgcn_wave_reduce_umin: return integers.minimum(a, b, Sign::Unsigned);
  case id::amdgcn_wave_reduce_min: return integers.minimum(a, b, Sign::Signed);
  case id::amdgcn_wave_reduce_umax: return integers.maximum(a, b, Sign::Unsigned);
  case id::amdgcn_wave_reduce_max: return integers.maximum(a, b, Sign::Signed);
  case id::amdgcn_wave_reduce_add: return integers.add(a, b);
  case id::amdgcn_wave_reduce_sub: return integers.subtract(a, b);
  case id::amdgcn_wave_reduce_and: return integers.bitAnd(a, b);
  case id::amdgcn_wave_reduce_or: return integers.bitOr(a, b);
  case id::amdgcn_wave_reduce_xor: return integers.bitXor(a, b);
  case id::amdgcn_wave_reduce_fmin: return wordsOf(floats.minimumNumber(pairOf(a), pairOf(b)));
  case id::amdgcn_wave_reduce_fmax: return wordsOf(floats.maximumNumber(pairOf(a), pairOf(b)));
  case id::amdgcn_wave_reduce_fadd: return wordsOf(floats.add(pairOf(a), pairOf(b)));
  default: return wordsOf(floats.subtract(pairOf(a), pairOf(b)));
  }
}

/// A uniform loop visits the active lanes one by one.
void lowerReduction(Context& cx, const CallInst& call) {
  const id::ID reduction = call.getIntrinsicID();
  const llvm::Type* type = call.getType();
  const bool takesFloats = reduction == id::amdgcn_wave_reduce_fmin || reduction == id::amdgcn_wave_reduce_fmax ||
                           reduction == id::amdgcn_wave_reduce_fadd || reduction == id::amdgcn_wave_reduce_fsub;
  if (takesFloats ? !type->isFloatingPointTy() || type->isBFloatTy() : !type->isIntegerTy() || type->isIntegerTy(1))
    unsupported("a wave reduction of this type");
  if (type->isHalfTy())
    requireInstruction(cx, call, Op::v_add_f16);
  const IntegerOps integers(cx.builder, cx.shapeOf(&call).bits()), masks(cx.builder, cx.fn.target.waveSize);
  const FloatOps floats(cx.builder, takesFloats ? computedAs(formatOf(type)) : Type::F32);
  const Words own = cx.elements(call.getArgOperand(0));

  Words state = identityOf(reduction, integers, floats);
  state.append(ballot(cx, Value::boolean(true)));
  state = emitLoop(cx.builder, state, [&](Words& carried) {
    Words lanes(carried.begin() + own.size(), carried.end()), next;
    const Value lane = masks.trailingZeros(lanes, true)[0];
    for (Value word : own)
      next.push_back(readLane(cx, call, word, lane));
    carried.truncate(own.size());
    carried = combine(reduction, integers, floats, carried, next);
    lanes = masks.bitAnd(lanes, masks.subtract(lanes, masks.constant(1)));
    carried.append(lanes);
    return masks.compare(ir::IntPredicate::Ne, lanes, masks.constant(0));
  });
  state.truncate(own.size());
  cx.defineElements(call, state);
}

constexpr IntrinsicRule kRuleRows[] = {
    {id::amdgcn_ballot, lowerBallot},
    {id::amdgcn_if_break, lowerBreakMask},
    {id::amdgcn_icmp, lowerCompareBallot},
    {id::amdgcn_fcmp, lowerCompareBallot},
    {id::amdgcn_inverse_ballot, lowerInverseBallot},
    {id::amdgcn_s_wqm, lowerMaskFunction<Op::s_wqm_b32, Op::s_wqm_b64>},
    {id::amdgcn_s_quadmask, lowerMaskFunction<Op::s_quadmask_b32, Op::s_quadmask_b64>},
    {id::amdgcn_s_bitreplicate, lowerMaskFunction<Op::s_bitreplicate_b64_b32, Op::s_bitreplicate_b64_b32>},
    {id::amdgcn_mbcnt_lo, lowerMaskCount},
    {id::amdgcn_mbcnt_hi, lowerMaskCount},
    {id::amdgcn_readfirstlane, lowerReadFirstLane},
    {id::amdgcn_readlane, lowerReadLane},
    {id::amdgcn_writelane, lowerWriteLane},
    {id::amdgcn_update_dpp, lowerDpp},
    {id::amdgcn_mov_dpp, lowerDpp},
    {id::amdgcn_mov_dpp8, lowerDpp8},
    {id::amdgcn_permlane16, lowerPermuteRows},
    {id::amdgcn_permlanex16, lowerPermuteRows},
    {id::amdgcn_permlane64, lowerSwapHalves},
    {id::amdgcn_ds_swizzle, lowerSwizzle},
    {id::amdgcn_ds_permute, lowerLdsPermute<Op::ds_permute_b32>},
    {id::amdgcn_ds_bpermute, lowerLdsPermute<Op::ds_bpermute_b32>},
    {id::amdgcn_ds_bpermute_fi_b32, lowerLdsPermute<Op::ds_bpermute_fi_b32>},
    {id::amdgcn_wave_shuffle, lowerShuffle},
    {id::amdgcn_wave_reduce_umin, lowerReduction},
    {id::amdgcn_wave_reduce_min, lowerReduction},
    {id::amdgcn_wave_reduce_umax, lowerReduction},
    {id::amdgcn_wave_reduce_max, lowerReduction},
    {id::amdgcn_wave_reduce_add, lowerReduction},
    {id::amdgcn_wave_reduce_sub, lowerReduction},
    {id::amdgcn_wave_reduce_and, lowerReduction},
    {id::amdgcn_wave_reduce_or, lowerReduction},
    {id::amdgcn_wave_reduce_xor, lowerReduction},
    {id::amdgcn_wave_reduce_fmin, lowerReduction},
    {id::amdgcn_wave_reduce_fmax, lowerReduction},
    {id::amdgcn_wave_reduce_fadd, lowerReduction},
    {id::amdgcn_wave_reduce_fsub, lowerReduction},
};
constexpr RuleTable kRules{kRuleRows};

constexpr Roles kSwap = {Role::Source0, Role::Source1, Role::FetchInactive, Role::BoundControl};
constexpr Roles kByLane = {Role::Source2, Role::Source0, Role::Source1, Role::FetchInactive, Role::BoundControl};

constexpr Direct kDirectRows[] = {
    {id::amdgcn_permlane16_swap, Op::v_permlane16_swap_b32, kSwap},
    {id::amdgcn_permlane32_swap, Op::v_permlane32_swap_b32, kSwap},
    {id::amdgcn_permlane16_var, Op::v_permlane16_var_b32, kByLane},
    {id::amdgcn_permlanex16_var, Op::v_permlanex16_var_b32, kByLane},
};
constexpr RuleTable kDirect{kDirectRows};

} // namespace

bool lowerCrossLaneIntrinsic(Context& cx, const CallInst& call) {
  const IntrinsicRule* rule = kRules.find(call.getIntrinsicID());
  if (rule != nullptr)
    rule->lower(cx, call);
  return rule != nullptr || lowerDirect(cx, call, kDirect.findAll(call.getIntrinsicID()));
}

} // namespace swell::import
