// One instruction's registers, in the common case that no value has to move.
#include "regalloc/State.h"

#include <algorithm>

namespace swell::regalloc {
namespace {

using namespace ir;

Index hintFor(const State& state, const Inst& inst, unsigned resultIndex) {
  const Value* donor = donorOf(inst, resultIndex);
  if (donor != nullptr && donor->isConstant())
    for (Index reg : state.file.withCopies())
      if (state.stillHolds(reg, *donor))
        return reg;
  return donor != nullptr && state.cls.has(*donor) ? state.cls.index(donor->reg) : kNoReg;
}

/// A Copy of a constant has nothing to do if the register holds that constant still.
void define(State& state, Inst& inst, Value& result, Index reg) {
  if (inst.op == Op::Copy && !state.cls.isMask(result.id()))
    if (Value& source = inst.operands()[&result - inst.results().data()]; state.stillHolds(reg, source))
      source = source.fixedTo(state.cls.reg(reg));
  state.define(result, reg);
}

/// The two results of a VOPD pair are one even and one odd, so independent neighbours that may pair take turns.
Index chooseForPairing(State& state, const Inst& inst, const RegSet& free) {
  const Target& target = state.fn.target;
  if (!state.cls.isVector() || !target.has(Feature::Vopd) || target.waveSize != 32 ||
      !(inst.isMachine() ? inst.op == Op::v_fma_f32 || canBeDualY(toOpcode(inst.op)) : inst.op == Op::Copy))
    return kNoReg;
  const Value partner = std::exchange(state.unpaired, inst.result());
  if (!partner.isTemp() || std::ranges::count(inst.operands(), partner) != 0)
    return kNoReg;
  state.unpaired = {};
  const Index other = state.file.lastRegOf(partner.id());
  const Value* donor = donorOf(inst, 0);
  if (!state.chooser.isLoner(inst.result().id()) || (donor != nullptr && (donor->kill || !donor->isTemp())))
    return kNoReg;
  return state.chooser.chooseForLoner(inst.result().id(), free.every(2, other + 1), kNoReg);
}

/// For an instruction with no constraints and at most one result. Changes nothing unless it succeeds.
bool allocatePlain(State& state, Inst& inst) {
  const RegisterClass& cls = state.cls;
  RegisterFile& file = state.file;
  RegSet free = state.quietRegisters();
  llvm::SmallVector<ValueId, 4> dying;
  for (Value& operand : inst.operands()) {
    if (!cls.has(operand))
      continue;
    const Index reg = file.regOf(operand.id());
    if (reg == kNoReg)
      return false;
    operand.reg = cls.reg(reg);
    if (operand.kill) {
      free.add(reg, cls.width(operand.id()));
      dying.push_back(operand.id());
    }
  }
  const std::span<Value> results = inst.results();
  const auto result = std::ranges::find_if(results, [&](const Value& slot) { return cls.has(slot); });
  Index reg = kNoReg;
  if (result != results.end()) {
    reg = chooseForPairing(state, inst, free);
    if (reg == kNoReg)
      reg = state.chooser.choose({result, 1}, free, hintFor(state, inst, result - results.begin()));
    if (reg == kNoReg || result->kill || state.chooser.scattersGroup({result, 1}, reg, free, state.spillsTiles()))
      return false;
  }
  for (ValueId id : dying)
    state.retire(id);
  if (reg != kNoReg)
    define(state, inst, *result, reg);
  return true;
}

/// For any instruction whose operands are where it needs them.
class InPlace {
public:
  InPlace(State& state, Inst& inst) : state_(state), cls_(state.cls), inst_(inst), free_(state.quietRegisters()) {}

  /// Changes nothing but the slots' `reg`.
  bool tryToPlace() { return inst_.op != Op::Call && findOperands() && tieResults() && placeResults(); }

private:
  /// Whether the values are in consecutive registers already.
  bool findTuple(std::span<Value> tuple) {
    const auto known = std::ranges::find_if(tuple, [&](const Value& slot) { return cls_.has(slot); });
    const Index first = state_.file.regOf(known->id()) - (known - tuple.begin());
    if (first >= kMaxRegisters || first + tuple.size() > state_.supply.limit() ||
        first % cls_.alignment(tuple.size()) != 0)
      return false;
    for (unsigned i = 0; i < tuple.size(); ++i) {
      if (tuple[i].isUndef() && !tuple[i].tied)
        tuple[i].reg = cls_.reg(first + i);
      else if (!tuple[i].isTemp() || state_.file.regOf(tuple[i].id()) != first + i)
        return false;
    }
    return true;
  }

  bool findOperands() {
    const std::span<Value> operands = inst_.operands();
    bool anyLate = false;
    for (unsigned i = 0, tupleStart = 0, checkedUpTo = 0; i < operands.size(); ++i) {
      Value& slot = operands[i];
      anyTied_ |= slot.tied;
      tupleStart = slot.joined ? tupleStart : i;
      if (!cls_.has(slot)) {
        if (!slot.isTemp() && (slot.tied || (slot.fixed && cls_.hasRegister(slot.reg))))
          return false;
        continue;
      }
      if (i >= checkedUpTo) {
        checkedUpTo = tupleStart + tupleLength(operands, tupleStart);
        if (checkedUpTo != tupleStart + 1 && !findTuple(operands.subspan(tupleStart, checkedUpTo - tupleStart)))
          return false;
      }
      const Index reg = state_.file.regOf(slot.id());
      if (reg == kNoReg || (slot.fixed && slot.reg != cls_.reg(reg)))
        return false;
      slot.reg = cls_.reg(reg);
      if (slot.kill)
        free_.add(reg, cls_.width(slot.id()));
      anyLate |= slot.late;
    }
    if (anyLate)
      for (const Value& slot : operands)
        if (slot.late && !slot.tied && cls_.has(slot))
          free_.remove(cls_.index(slot.reg), cls_.width(slot.id()));
    return true;
  }

  bool take(Value& result, Index reg) {
    const unsigned width = result.isTemp() ? cls_.width(result.id()) : 1;
    if (!free_.hasAll(reg, width) || (result.fixed && result.reg != cls_.reg(reg)))
      return false;
    free_.remove(reg, width);
    result.reg = cls_.reg(reg);
    return true;
  }

  bool tieResults() {
    if (!anyTied_)
      return true;
    for (const Value& slot : inst_.operands())
      if (Value* result = slot.tied ? &inst_.results()[tiedResults_++] : nullptr)
        if (cls_.has(slot) && !take(*result, cls_.index(slot.reg)))
          return false;
    return tiedResults_ == inst_.numResults || !inst_.results()[tiedResults_].joined;
  }

  bool placeResults() {
    const std::span<Value> results = inst_.results();
    for (unsigned i = tiedResults_; i < results.size(); ++i)
      if (results[i].fixed && cls_.has(results[i]) && !take(results[i], cls_.index(results[i].reg)))
        return false;
    for (unsigned first = tiedResults_, length = 0; first < results.size(); first += length) {
      length = tupleLength(results, first);
      if (results[first].fixed || !cls_.has(results[first]))
        continue;

      const Index reg = state_.chooser.choose(results.subspan(first, length), free_, hintFor(state_, inst_, first));
      if (reg != kNoReg &&
          state_.chooser.scattersGroup(results.subspan(first, length), reg, free_, state_.spillsTiles()))
        return false;
      for (unsigned i = 0; i < length; ++i)
        if (!take(results[first + i], reg + i))
          return false;
      if (first + length < results.size())
        state_.chooser.settle(results[first].id(), reg);
    }
    return true;
  }

  State& state_;
  const RegisterClass& cls_;
  Inst& inst_;
  RegSet free_; ///< for results
  unsigned tiedResults_ = 0;
  bool anyTied_ = false;
};

} // namespace

void allocateInstruction(State& state, Inst& inst, unsigned index) {
  const RegisterClass& cls = state.cls;
  const bool isBound = state.spillsTiles() && inst.numResults == 1 && cls.has(inst.result()) &&
                       state.birthplaceOf(inst.result().id()) != kNoReg;
  if (!isBound && state.lives.demandAt(state.now) == Lifetimes::Demand::Plain && allocatePlain(state, inst))
    return;
  if (isBound || !InPlace(state, inst).tryToPlace()) {
    rearrangeFor(state, inst);
    state.moves.insertBefore(state.block, index);
  }

  for (const Value& operand : inst.operands())
    if (operand.kill && cls.has(operand))
      state.retire(operand.id());
  bool anyDead = false;
  for (Value& result : inst.results()) {
    if (cls.has(result)) {
      define(state, inst, result, cls.index(result.reg));
      anyDead |= result.kill;
    }
  }
  if (!anyDead)
    return;
  // They have arrived once another result has been read.
  Time arrival = state.lives.endOf(state.block);
  for (const Value& result : inst.results())
    if (!result.kill && cls.has(result))
      arrival = std::min(arrival, state.lives.of(result.id()).end);
  for (const Value& result : inst.results()) {
    if (result.kill && cls.has(result)) {
      state.file.release(result.id());
      if (inst.hasEffect(effect::Loads))
        state.noteUnreadResult(cls.index(result.reg), arrival);
    }
  }
}

} // namespace swell::regalloc
