// Picks among free registers.
//
// The first value of a group to be born settles where the whole group goes, and *claims* the other places for the times
// at which their values will be born. A claim keeps away only those values that would still be there by then.
#pragma once

#include "regalloc/Affinity.h"

namespace swell::regalloc {

class Chooser {
public:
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
  /// The same, but only if a group that is already settled says where.
  Index wishOf(std::span<const ir::Value> tuple, const RegSet& free) const;
  /// Whether the value is meant to be part of a tuple.
  bool hasNeighbours(ir::ValueId id) const;

  /// Settles the value's group around it, unless that would strand others.
  void settle(ir::ValueId id, Index reg);
  /// The value has been born, and has its register.
  void noteDefinition(ir::ValueId id);
  /// Has a free register left alone for a while, if there are others: it holds a copy that may serve again, or a load
  /// is about to write it.
  void spare(Index reg);

  ir::ValueId webOf(ir::ValueId id) const { return affinity_.members[id].web; }
  /// Those that survive a call.
  const RegSet& calleeSaved() const { return calleeSaved_; }

private:
  /// A tuple that looks for room, and the group that is to be settled around it, if any.
  struct Request {
    unsigned width, alignment;
    Time end;
    const Affinity::Group* group = nullptr;
    int offset = 0; ///< of the tuple in the group
  };

  Request requestFor(std::span<const ir::Value> tuple) const;
  bool isOccupied(const Affinity::Group& group) const;
  Index detourOf(ir::ValueId id, const RegSet& free) const;
  bool suitsVcc(ir::ValueId id, const RegSet& free);
  Index search(const Request& request, const RegSet& candidates, const RegSet& free, Index hint);
  unsigned conflicts(const Request& request, Index first, const RegSet& free, unsigned enough);

  Time nextClaim(Index reg);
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
  Time now_ = 0, nextCall_ = 0, sparedUntil_ = 0;
};

} // namespace swell::regalloc
