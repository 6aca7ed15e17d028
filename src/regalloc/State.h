// All that the parts of the allocator share while it walks the function for one class of registers.
#pragma once

#include "regalloc/MoveLog.h"
#include "regalloc/Prepare.h"
#include "regalloc/SpillCosts.h"

namespace swell::regalloc {

/// A value in a register at the start or the end of a block.
struct Resident {
  ir::ValueId id;
  uint16_t reg;
  bool stored;
};

/// What must stay clear of the allocator.
struct Limits {
  RegSet reserved;
  unsigned hard;       ///< beyond it, spill
  unsigned ceiling;    ///< what an instruction that needs more than `hard` may raise that to
  unsigned free;       ///< up to here, registers cost nothing
  unsigned addedLater; ///< registers that will be put on top, and count towards occupancy
  bool slowSlots;      ///< spilled values go to scratch memory
};

class State {
public:
  State(ir::Function& fn, ir::Bank registerFile, const Limits& limits);

  void advanceTo(ir::BlockId id, Time time) {
    block = id, now = time;
    chooser.advanceTo(time);
    costs.advanceTo(id, time);
    moves.advanceTo(id, time);
  }

  /// Raises the limit as far as it can without losing more than one wave.
  void grow();
  /// Whether the current block cannot do without spills. One that is confined has room for all its own values.
  bool isOverfull() const {
    return !supply.canGrow() && lives.pressureOf(block) > supply.capacity() && !isConfined(fn, fn.blocks[block]);
  }
  /// Whether it spills tiles. Then they keep strictly to the grid, and what is in their way is spilled, never moved.
  bool spillsTiles() const { return chooser.hasTiles() && isOverfull(); }
  /// Where a value must be born in a block that spills tiles, so that it needs no move on the back edge; or kNoReg.
  Index birthplaceOf(ir::ValueId id);
  /// Raises the hard limit.
  void exceedBudget();

  /// Gives a new value its register.
  void define(ir::Value& result, Index reg) {
    result.reg = cls.reg(reg);
    file.assign(result.id(), reg);
    file.setStored(result.id(), lives.isConstant(result.id()));
    if (!chooser.isLoner(result.id()))
      chooser.noteDefinition(result.id());
  }
  /// Frees the register of a value that has died.
  void retire(ir::ValueId id) {
    const Index reg = file.regOf(id);
    file.release(id);
    if (lives.isConstant(id) && reg != kNoReg && !cls.isMask(id))
      file.noteCopy(reg, id);
  }
  /// The free registers, less those that a load may yet overwrite with results that nothing reads.
  RegSet quietRegisters() const { return now < inFlightUntil_ ? file.free() - inFlight_ : file.free(); }
  void noteUnreadResult(Index reg, Time arrival) {
    if (now >= inFlightUntil_)
      inFlight_ = {};
    inFlight_.add(reg);
    inFlightUntil_ = std::max(inFlightUntil_, arrival);
  }
  bool stillHolds(Index reg, ir::Value constant) const {
    return file.withCopies().has(reg) && lives.isConstant(file.copyIn(reg)) &&
           lives.constantOf(file.copyIn(reg)) == constant;
  }
  /// Where a value is when it has no register.
  Location refugeOf(ir::ValueId id) const {
    return lives.isConstant(id) ? Location::constant(lives.constantOf(id).bits()) : Location::slot(id);
  }
  Location locationOf(ir::ValueId id) const {
    return file.regOf(id) == kNoReg ? refugeOf(id) : Location::reg(file.regOf(id));
  }
  /// Takes a value's register. Its store, if it needs one, joins the current parallel move, or goes before the loop.
  void spill(ir::ValueId id);
  /// Takes it at the start of a block, whose incoming edges will store the value.
  void spillOnEdges(ir::ValueId id);
  bool reloadsEarly() const { return hasSpilled() && limits_.slowSlots && !isConfined(fn, fn.blocks[block]); }
  bool hasSpilled() const { return !storedBeforeLoop_.empty(); }
  /// Whether the value's slot is known to be filled before a loop around the block.
  bool isStoredAround(ir::ValueId id, ir::BlockId where) const {
    return storedBeforeLoop_[id] != ir::kNone && fn.loops[storedBeforeLoop_[id]].contains(where);
  }

  /// The registers' contents at the boundaries of blocks; at the start only where edges meet, and without the phis.
  void saveEntry();
  void saveExit();
  std::span<Resident> entryOf(ir::BlockId id) { return residentsOf(entries_[id]); }
  std::span<Resident> exitOf(ir::BlockId id) { return residentsOf(exits_[id]); }

  ir::Function& fn;
  const RegisterClass cls;
  const Lifetimes lives;
  Supply supply;
  RegisterFile file;
  Chooser chooser;
  SpillCosts costs;
  MoveLog moves;
  ir::BlockId block = 0;
  Time now = 0;
  ir::Value unpaired; ///< the result of the latest instruction that may yet be half of a VOPD pair

private:
  struct Range {
    uint32_t first = 0, count = 0;
  };

  Range save(Time exceptBornAt);
  std::span<Resident> residentsOf(Range range) { return std::span(residents_).subspan(range.first, range.count); }
  bool storeBeforeLoop(ir::ValueId id);

  Limits limits_;
  RegSet inFlight_;
  Time inFlightUntil_ = 0;
  std::vector<Resident> residents_;
  std::vector<Range> entries_, exits_;
  std::vector<uint32_t> storedBeforeLoop_; ///< for each value, from the first spill on
};

/// Gives registers to one instruction's slots, with a parallel move before it if they need one.
void allocateInstruction(State& state, ir::Inst& inst, unsigned index);
/// The part of that which moves values. Sets each slot's `reg`, and leaves the results to be defined.
void rearrangeFor(State& state, ir::Inst& inst);
/// Brings the values of a tuple that is read at `use` into consecutive registers, with the current parallel move, if
/// that displaces only values which are needed later. Changes nothing otherwise.
bool gatherEarly(State& state, std::span<const ir::Value> tuple, Time use);
/// Sets up the registers at the start of the current block, and gives its phis their places.
void enterBlock(State& state, DenseSet& scratch);
/// Adds the moves that take each edge from the end of its source to the start of its target.
void resolveEdges(State& state, DenseSet& scratch);

} // namespace swell::regalloc
