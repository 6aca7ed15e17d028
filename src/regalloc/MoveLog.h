// The moves that the allocator has decided on. They become instructions at the end, when the spill slots are known.
#pragma once

#include "regalloc/Chooser.h"

namespace swell::regalloc {

/// A register, a constant, or the spill slot of a value; of a pair, the first half.
struct Location {
  enum class Kind : uint8_t { Register, Slot, Constant };

  Kind kind;
  uint32_t payload; ///< an Index, a ValueId or the bits

  static Location reg(Index index) { return {Kind::Register, index}; }
  static Location slot(ir::ValueId id) { return {Kind::Slot, id}; }
  static Location constant(uint32_t bits) { return {Kind::Constant, bits}; }
  bool operator==(const Location&) const = default;
};

class MoveLog {
public:
  MoveLog(ir::Function& fn, const RegisterClass& cls, const Lifetimes& lives) : fn_(fn), cls_(cls), lives_(lives) {}

  /// Adds to the current parallel move.
  void add(Location to, Location from, unsigned width) {
    if (to != from)
      transfers_.push_back({to, from, width});
  }
  /// Ends the current parallel move, which goes before the given instruction, and after any earlier one there.
  void insertBefore(ir::BlockId block, unsigned index);
  /// The phi's result is born in its slot.
  void addSpilledPhi(ir::Inst& phi) {
    phi.results()[0].reg = ir::spill::kScalar0; // any slot, until `finish`
    spilledPhis_.push_back(&phi);
  }

  /// Gives slots to the values that need one, counting on from `slots`, and inserts the Moves. Values share a slot if
  /// their lifetimes allow; those of one web do so by preference.
  void finish(const Chooser& chooser, uint32_t& slots);

private:
  struct Transfer {
    Location to, from;
    unsigned width;
  };
  struct Insertion {
    ir::BlockId block;
    unsigned index;
    size_t first, end;
  };

  std::vector<ir::ValueId> spilledValues() const;
  void assignSlots(const Chooser& chooser, uint32_t& slots);
  ir::Value resolve(Location location, unsigned part) const;
  ir::Inst* createMove(const Insertion& insertion);

  ir::Function& fn_;
  const RegisterClass& cls_;
  const Lifetimes& lives_;
  std::vector<Transfer> transfers_;
  std::vector<Insertion> insertions_;
  std::vector<ir::Inst*> spilledPhis_;
  std::vector<Reg> slotOf_;
};

/// The name of a class's spill slot. Fails if there are too many.
Reg spillSlot(bool vector, uint32_t number);

} // namespace swell::regalloc
