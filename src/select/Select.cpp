#include "select/Select.h"

#include "ir/Allocation.h"
#include "select/FloatPairs.h"
#include "select/LdsPairs.h"
#include "select/Operands.h"
#include "select/Patterns.h"
#include "select/Siblings.h"

#include <algorithm>
#include <ranges>

namespace swell::isel {

using namespace ir;

namespace {

void finishVector(Selection& s, Inst& inst, Form form) {
  if (!s.has(form.op))
    form = substitute(s, form, inst.result());
  foldDpp(s, form);
  foldFields(s, form);
  s.finish(inst, form);
}

void finishCopy(Selection& s, Inst& inst, Value source) {
  const Value result = inst.result();
  s.finish(inst, Op::Copy, {&result, 1}, {&source, 1}).flags = 0;
}

/// A zero accumulator is an inline constant, unless half of each result keeps it. Any other is updated in place.
void selectMatrix(Selection& s, Inst& inst) {
  const InstructionInfo& info = inst.info();
  const std::span<Value> slots = inst.operands();
  unsigned first = 0;
  for (unsigned source = 0; source < (info.has(trait::TiedAccumulator) ? info.numSources - 1 : 2); ++source)
    first += tupleLength(slots, first);
  const std::span<Value> accumulator = slots.subspan(first, inst.numResults);
  const bool zero = !info.has(trait::TiedAccumulator) && (info.isMfma() || !info.has(trait::OpSel)) &&
                    !s.fn.target.has(Feature::MfmaInlineConstantBug) &&
                    std::ranges::all_of(accumulator, [](Value value) { return value.isConstant(0); });
  for (Value& slot : slots)
    slot.late = !info.isMfma() || info.has(trait::EarlyClobber);
  for (Value& slot : accumulator) {
    slot.late = false;
    slot.tied = !zero;
  }
  if (zero) {
    std::ranges::copy(slots.subspan(first + accumulator.size()), accumulator.begin() + 1);
    inst.numOperands -= accumulator.size() - 1;
  }
  s.keep(inst);
}

void passInM0(Selection& s, Inst& inst, Value& slot) {
  const Value value = std::exchange(slot, Value::physical(reg::kM0)).plain();
  s.emit({Op::s_mov_b32, {value}}, {slot});
  s.uses.release(value);
  inst.flags |= flag::Glued;
}

bool isInlineConstant(const Selection& s, Value value) {
  return value.isConstant() && inlineConstantCode(s.fn.target, value.bits(), DataType::B32);
}

/// A barrier's number is a small constant, or in M0.
void selectBarrier(Selection& s, Inst& inst) {
  const Value name = inst.operand(0);
  const std::optional<uint16_t> code =
      name.isConstant() ? inlineConstantCode(name.bits(), DataType::B32) : std::nullopt;
  if (!code || !inline_constant::isInteger(*code))
    passInM0(s, inst, inst.operands()[0]);
  if (inst.op != Op::s_barrier_signal_isfirst)
    return s.keep(inst);
  // In a work-group of one wave the instruction does nothing, and so SCC must be set already.
  const Value isFirst = inst.result(), barrier = inst.operand(0);
  s.emit({Op::s_cmp_eq_u32, {imm(0), imm(0)}}).flags = inst.flags & flag::Glued;
  s.finish(inst, inst.op, {}, {&barrier, 1});
  s.emit({Op::s_cselect_b32, {imm(1), imm(0)}}, {isFirst});
}

void selectMachine(Selection& s, Inst& inst) {
  const InstructionInfo& info = inst.info();
  if (info.unit == Unit::Matrix)
    return selectMatrix(s, inst);
  if (info.unit == Unit::Vmem && inst.numResults != 0 && !info.has(trait::ReadsM0))
    return selectTexelAccess(s, inst);
  if (inst.op == Op::s_barrier_signal || inst.op == Op::s_barrier_signal_isfirst || inst.op == Op::s_get_barrier_state)
    return selectBarrier(s, inst);
  if (info.has(trait::ReadsM0)) {
    passInM0(s, inst, inst.operands().back());
    --inst.numOperands;
  } else if (inst.op == Op::v_writelane_b32 && s.fn.target.constantBusLimit() == 1 &&
             !isInlineConstant(s, inst.operand(0)) && !isInlineConstant(s, inst.operand(1))) {
    passInM0(s, inst, inst.operands()[1]); // which as a lane select takes no slot of the constant bus
  } else if (info.isValu() && inst.hasEffect(effect::Pure)) {
    if (const Form form = machineForm(s, inst))
      return finishVector(s, inst, form);
  }
  s.keep(inst);
}

/// Each lane's VGPR already keeps the last value that the lane gave it.
void selectLoopValue(Selection& s, Inst& inst) {
  const Value value = inst.operand(0);
  if (s.fn.bankOf(inst.result()) == Bank::Mask)
    return s.keep(inst);
  if (!s.isVgpr(value))
    return finishCopy(s, inst, value);
  s.fn.info(value).divergent = true;
  s.forward(inst, value);
}

void selectArithmetic(Selection& s, Inst& inst) {
  if (inst.type == Type::I64)
    return selectWide(s, inst);
  if (inst.op == Op::Select && !s.isVgpr(inst.result()))
    return selectScalarSelect(s, inst);
  if (inst.type == Type::Bool)
    return selectMaskLogic(s, inst);
  if (inst.op == Op::Pack)
    return selectPack(s, inst);
  if (inst.has(flag::Scalar))
    return selectScalar(s, inst);
  if (selectWithCarry(s, inst))
    return;
  if (inst.op == Op::Abs)
    return selectAbs(s, inst);
  finishVector(s, inst, inst.type == Type::I32 || inst.type == Type::V2I16 ? integerForm(s, inst) : floatForm(s, inst));
}

void selectInstruction(Selection& s, Inst& inst) {
  if (inst.isMachine())
    return selectMachine(s, inst);
  switch (inst.op) {
  case Op::Phi:
  case Op::Copy:
  case Op::Undefined:
  case Op::Inputs:
  case Op::Opaque:
  case Op::Assembly:
  case Op::PureAssembly:
  case Op::ScheduleBarrier:
  case Op::Call:
  case Op::Jump:
  case Op::Abandon:
  case Op::Return: return s.keep(inst);
  case Op::LoopValue: return selectLoopValue(s, inst);
  case Op::Branch: return selectBranch(s, inst);
  case Op::SymbolAddress: return selectSymbolAddress(s, inst);
  case Op::FrameBase:
    return finishCopy(s, inst,
                      Value::physical(s.fn.callees.empty() ? convention::kStackPointer : convention::kFramePointer));
  case Op::StackTop: return finishCopy(s, inst, Value::physical(convention::kStackPointer));
  case Op::ICmp:
  case Op::FCmp: return selectCompare(s, inst);
  case Op::Ballot: return selectBallot(s, inst);
  case Op::InverseBallot:
    s.finish(inst, {s.forMask(Op::s_mov_b32, Op::s_mov_b64),
                    {inst.numOperands == 2 ? Source(inst.operandPair(0)) : Source(inst.operand(0))}});
    return;
  case Op::ReadFirstLane: s.finish(inst, {Op::v_readfirstlane_b32, {inst.operand(0)}}); return;
  case Op::Load: return selectLoad(s, inst);
  case Op::Store: return selectStore(s, inst);
  default: return isAtomic(inst.op) ? selectAtomic(s, inst) : selectArithmetic(s, inst);
  }
}

void selectBlock(Selection& s, BlockId block) {
  std::vector<Inst*>& insts = s.fn.blocks[block].insts;
  s.block = block;
  s.out.clear();
  for (Inst* inst : std::views::reverse(insts)) {
    if (s.uses.isDead(*inst))
      continue;
    const size_t first = s.out.size();
    s.location = inst->location;
    selectInstruction(s, *inst);
    std::reverse(s.out.begin() + first, s.out.end());
  }
  insts.assign(s.out.rbegin(), s.out.rend());
}

} // namespace
} // namespace swell::isel

void swell::selectInstructions(ir::Function& fn) {
  isel::joinSiblings(fn);
  isel::Selection selection(fn);
  for (ir::BlockId block = fn.blocks.size(); block-- != 0;)
    isel::selectBlock(selection, block);
  selection.replacements.applyToAll(fn);
  for (ir::BlockId block = 0; block < fn.blocks.size(); ++block)
    isel::pairLdsAccesses(fn, block);
  isel::pairFloatArithmetic(fn);
  isel::legalizeOperands(fn);
}
