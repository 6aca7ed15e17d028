// How often live instructions read each value. The counts stay exact while patterns replace instructions, so that what
// a pattern has absorbed is dead by the time the sweep reaches it.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

class Uses {
public:
  explicit Uses(const ir::Function& fn);

  unsigned count(ir::Value value) const { return value.isTemp() ? states_[value.id()].count : 0; }
  /// Whether all the value's readers were additions or negations, and so may all absorb it.
  bool onlyFeedsSums(ir::Value value) const { return !states_[value.id()].hasOtherUser; }
  /// The index of its definition within the block, before selection.
  unsigned position(ir::Value value) const { return states_[value.id()].position; }
  bool isDead(const ir::Inst& inst) const { return !hasUsedResult(inst) && inst.isRemovable(); }

  /// Makes room for the values that have been added to the function.
  void grow() { states_.resize(fn_.values.size()); }
  void takePosition(ir::Value value, ir::Value from) { states_[value.id()].position = position(from); }
  void retain(ir::Value value, unsigned times = 1) {
    if (value.isTemp())
      states_[value.id()].count += times;
  }
  /// Also releases the operands of what dies with it.
  void release(ir::Value value) {
    if (value.isTemp() && --states_[value.id()].count == 0)
      releaseDefinition(*fn_.defOf(value));
  }

private:
  struct State {
    uint32_t count = 0;
    uint32_t position : 31 = 0;
    uint32_t hasOtherUser : 1 = 0;
  };

  bool hasUsedResult(const ir::Inst& inst) const {
    for (const ir::Value& result : inst.results())
      if (count(result) != 0)
        return true;
    return false;
  }
  void countOperands(const ir::Inst& inst);
  void releaseDefinition(const ir::Inst& def);

  const ir::Function& fn_;
  std::vector<State> states_;
  std::vector<const ir::Inst*> work_;
};

} // namespace swell::isel
