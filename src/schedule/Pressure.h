// How many registers are live along a block. AGPRs are not counted.
#pragma once

#include "analysis/Liveness.h"

namespace swell::sched {

struct Pressure {
  int vgprs = 0, sgprs = 0;

  Pressure& operator+=(Pressure other) { return *this = *this + other; }
  Pressure& operator-=(Pressure other) { return *this = {vgprs - other.vgprs, sgprs - other.sgprs}; }
  Pressure operator+(Pressure other) const { return {vgprs + other.vgprs, sgprs + other.sgprs}; }
  bool fitsIn(Pressure limit) const { return vgprs <= limit.vgprs && sgprs <= limit.sgprs; }
  friend Pressure max(Pressure a, Pressure b) { return {std::max(a.vgprs, b.vgprs), std::max(a.sgprs, b.sgprs)}; }
};

/// Whether `extra` can be added. One bank may be over its limit, if nothing is added to it.
inline bool hasRoom(Pressure present, Pressure extra, Pressure limit) {
  const Pressure total = present + extra;
  return (extra.vgprs == 0 || total.vgprs <= limit.vgprs) && (extra.sgprs == 0 || total.sgprs <= limit.sgprs);
}

struct Profile {
  std::vector<Pressure> at; ///< each instruction
  Pressure peak;
};

class PressureMeter {
public:
  explicit PressureMeter(const ir::Function& fn);

  /// Of the block's instructions in this order.
  Profile measure(ir::BlockId block, std::span<ir::Inst* const> insts);
  ValueSet liveIn(ir::BlockId block) const { return liveness_.liveIn(block); }
  ValueSet liveOut(ir::BlockId block) const { return liveness_.liveOut(block); }

  Pressure weightOf(ir::Value value) const {
    const Word& word = words_[value.id() / 64];
    const unsigned bit = value.id() % 64;
    return {static_cast<int>(word.vector >> bit & 1),
            static_cast<int>((word.scalar >> bit & 1) + (word.wide >> bit & 1))};
  }
  Pressure resultsOf(const ir::Inst& inst) const;

private:
  /// Bits for 64 values.
  struct Word {
    uint64_t live = 0, vector = 0, scalar = 0, wide = 0;
  };

  Liveness liveness_;
  std::vector<Word> words_;
};

} // namespace swell::sched
