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

  /// Says where the moves that follow are made; those of an edge, at the end of its source.
  void advanceTo(ir::BlockId block, Time now) { block_ = block, now_ = now; }
  /// Adds to the current parallel move.
  void add(Location to, Location from, unsigned width) {
    if (to.kind == Location::Kind::Slot)
      noteStore(to.payload, from);
    addForPhi(to, from, width);
  }
  /// A store on an edge. Even if nothing reloads the value, its slot is none that a phi of `target` is born in.
  void addEdgeStore(ir::ValueId id, Index from, ir::BlockId target) {
    add(Location::slot(id), Location::reg(from), cls_.width(id));
    stayOf(id).span.cover({lives_.startOf(target), lives_.startOf(target) + 1});
  }
  /// Adds the operand of a phi, whose slot counts as taken only from the start of its block.
  void addForPhi(Location to, Location from, unsigned width) {
    if (from.kind == Location::Kind::Slot)
      noteReload(from.payload);
    if (to != from)
      transfers_.push_back({to, from, width});
  }
  /// Ends the current parallel move, which goes before the given instruction, and after any earlier one there.
  void insertBefore(ir::BlockId block, unsigned index);
  /// The phi's result is born in its slot.
  void addSpilledPhi(ir::Inst& phi) {
    phi.results()[0].reg = ir::spill::kScalar0; // any slot, until `finish`
    spilledPhis_.push_back(&phi);
    noteStore(phi.result().id(), Location::reg(phi.result().id())); // the phis of a tuple have consecutive ids
  }

  /// Gives slots to the values that need one, counting on from `slots`, and inserts the Moves. Values share a slot if
  /// the times from their first stores to their last reloads allow; those of one web do so by preference.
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

  struct Stay {
    ir::ValueId id;
    Interval span;
    uint32_t origin = 0; ///< values that are stored side by side have consecutive ones
    Reg slot = 0;
  };

  Stay& stayOf(ir::ValueId id);
  void noteStore(ir::ValueId id, Location from);
  void noteReload(ir::ValueId id);
  void assignSlots(const Chooser& chooser, uint32_t& slots);
  ir::Value resolve(Location location, unsigned part) const;
  ir::Inst* createMove(const Insertion& insertion);

  ir::Function& fn_;
  const RegisterClass& cls_;
  const Lifetimes& lives_;
  std::vector<Transfer> transfers_;
  std::vector<Insertion> insertions_;
  std::vector<ir::Inst*> spilledPhis_;
  std::vector<Stay> stays_;
  std::vector<uint32_t> stayOf_; ///< for each value, from the first spill on
  ir::BlockId block_ = 0;
  Time now_ = 0;
};

/// The name of a class's spill slot. Fails if there are too many.
Reg spillSlot(bool vector, uint32_t number);

} // namespace swell::regalloc
