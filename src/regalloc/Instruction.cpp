// One instruction's registers, in the common case that no value has to move.
#include "regalloc/State.h"

namespace swell::regalloc {
namespace {

using namespace ir;

class InPlace {
public:
  InPlace(State& state, Inst& inst) : state_(state), cls_(state.cls), inst_(inst), free_(state.file.free()) {}

  /// Changes nothing but the slots' `reg`.
  bool tryToPlace() { return inst_.op != Op::Call && findOperands() && tieResults() && placeResults(); }

private:
  bool findOperands() {
    const std::span<Value> operands = inst_.operands();
    bool anyLate = false;
    for (unsigned i = 0; i < operands.size(); ++i) {
      Value& slot = operands[i];
      anyTied_ |= slot.tied;
      if (!cls_.has(slot)) {
        if (!slot.isTemp() && (slot.tied || (slot.fixed && cls_.hasRegister(slot.reg))))
          return false;
        if (slot.joined && cls_.has(operands[i - 1]))
          return false;
        continue;
      }
      const Index reg = state_.file.regOf(slot.id());
      if (reg == kNoReg || (slot.fixed && slot.reg != cls_.reg(reg)))
        return false;
      slot.reg = cls_.reg(reg);
      if (slot.joined ? !operands[i - 1].isTemp() || operands[i - 1].reg + 1 != slot.reg
                      : !cls_.isVector() && reg % cls_.alignment(tupleLength(operands, i)) != 0)
        return false;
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
      const Value* donor = donorOf(inst_, first);
      const Index hint = donor != nullptr && cls_.has(*donor) ? cls_.index(donor->reg) : kNoReg;
      const Index reg = state_.chooser.choose(results.subspan(first, length), free_, hint);
      for (unsigned i = 0; i < length; ++i)
        if (!take(results[first + i], reg + i))
          return false;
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
  if (!InPlace(state, inst).tryToPlace()) {
    rearrangeFor(state, inst);
    state.moves.insertBefore(state.block, index);
  }

  for (const Value& operand : inst.operands())
    if (operand.kill && cls.has(operand))
      state.file.release(operand.id());
  bool anyDead = false;
  for (Value& result : inst.results()) {
    if (cls.has(result)) {
      state.define(result, cls.index(result.reg));
      anyDead |= result.kill;
    }
  }
  if (!anyDead)
    return;
  for (const Value& result : inst.results()) {
    if (result.kill && cls.has(result)) {
      state.file.release(result.id());
      if (inst.hasEffect(effect::Loads))
        state.chooser.notePendingWrite(cls.index(result.reg));
    }
  }
}

} // namespace swell::regalloc
