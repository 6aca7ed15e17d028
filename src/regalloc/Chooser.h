// Picks among free registers.
//
// The first value of a group to be born settles where the whole group goes, and *claims* the other places for the times
// at which their values will be born. A claim keeps away only those values that would still be there by then.
//
// In a function with matrix tiles or the like, groups keep to a grid of eight, and narrow values fill the cells that
// are broken already. Then a cell that is vacated fits any other group.
#pragma once

#include "regalloc/Affinity.h"

namespace swell::regalloc {

/// Gathering so many values costs enough to move others out of their way beforehand.
constexpr unsigned kWideGroup = 4;
/// The registers in a cell of the grid.
constexpr unsigned kTile = 8;

class Chooser {
public:
  /// A tuple that looks for room, and the group that it is part of, if any.
  struct Request {
    unsigned width, alignment;
    Time end;
    const Affinity::Group* group = nullptr;
    int offset = 0;       ///< of the tuple in the group
    bool settled = false; ///< some of the group are in their places, so it cannot move

    unsigned span() const { return group == nullptr ? width : std::max<unsigned>(width, group->width); }
    Index properPlace() const { return group->base + offset; }
  };

  Chooser(const ir::Function& fn, const RegisterClass& cls, const Lifetimes& lives, const RegisterFile& file,
          const Supply& supply);

  void advanceTo(Time now) {
    now_ = now;
    if (now >= nextCall_)
      nextCall_ = lives_.nextCall(now);
  }

  /// The first register for a tuple, or kNoReg if `free` has no room for it.
  Index choose(std::span<const ir::Value> tuple, const RegSet& free, Index hint = kNoReg);
  Index choose(ir::ValueId id, const RegSet& free, Index hint = kNoReg) {
    const ir::Value value = ir::Value::temp(id);
    return choose({&value, 1}, free, hint);
  }
  /// The same for a value with no wishes, but only if it need not be in anyone's way.
  Index chooseForLoner(ir::ValueId id, const RegSet& free, Index hint);
  /// The same, but only if a group that is already settled says where.
  Index wishOf(std::span<const ir::Value> tuple, const RegSet& free) const;
  /// Whether groups keep to the grid.
  bool hasTiles() const { return tiles_; }
  /// Whether the value has no wishes.
  bool isLoner(ir::ValueId id) const { return affinity_.members[id].place == ir::kNone; }
  /// Whether the value is meant to be part of a tuple with others that have yet to die.
  bool hasNeighbours(ir::ValueId id) const;

  /// Whether it is in its place in a wide group.
  bool isInWideGroup(ir::ValueId id) const;

  Request requestFor(std::span<const ir::Value> tuple) const;
  /// Whether a tuple at `first` would miss its place in a wide group, or settle one where it has no room or,
  /// `strictly`, off the grid.
  bool scattersGroup(std::span<const ir::Value> tuple, Index first, const RegSet& free, bool strictly);
  /// The starts, among `firsts`, with which wide groups tile the file.
  RegSet onGrid(const Request& request, const RegSet& firsts) const;
  bool isOnGrid(const Request& request, Index first) const {
    return first < kMaxRegisters && onGrid(request, RegSet::range(first, 1)).has(first);
  }
  const Affinity::Place& placeOf(const Affinity::Group& group, unsigned index) const {
    return affinity_.places[group.firstPlace + index];
  }
  Time nextClaim(Index reg);

  /// Settles the value's group around it, unless that would strand others.
  void settle(ir::ValueId id, Index reg);
  /// A value with wishes has been born, and has its register.
  void noteDefinition(ir::ValueId id);
  /// Has a free register left alone for a while, if there are others: it holds a copy that may serve again.
  void spare(Index reg);

  ir::ValueId webOf(ir::ValueId id) const { return affinity_.members[id].web; }
  /// Those that survive a call.
  const RegSet& calleeSaved() const { return calleeSaved_; }

private:
  bool isOccupied(const Affinity::Group& group) const;
  unsigned gridPhase() const;
  Index detourOf(ir::ValueId id, const RegSet& free) const;
  bool suitsVcc(ir::ValueId id, const RegSet& free);
  Index search(const Request& request, const RegSet& candidates, const RegSet& free, Index hint);
  unsigned conflicts(const Request& request, Index first, const RegSet& free, unsigned enough);

  void claim(Index reg, Time time);
  void claimPlaces(const Affinity::Group& group);

  const ir::Function& fn_;
  const RegisterClass& cls_;
  const Lifetimes& lives_;
  const RegisterFile& file_;
  const Supply& supply_;
  Affinity affinity_;
  std::array<llvm::SmallVector<Time, 4>, kMaxRegisters> claims_; ///< from last to first
  RegSet calleeSaved_, spared_;
  bool tiles_ = false;
  Time now_ = 0, nextCall_ = 0, sparedUntil_ = 0;
};

} // namespace swell::regalloc
