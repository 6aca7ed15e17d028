// Moves each load up, with the few instructions that compute its address, for as long as there are registers for its
// result. Loads of one kind gather into clauses. They stand in the order of their first uses, in which they can be
// waited for, except that those which depend on other loads come after those which do not, so that such chains overlap.
#pragma once

#include "schedule/Pressure.h"

namespace swell::sched {

class EarlyLoads {
public:
  /// Loads from beyond the compute unit are worth the higher `slowLimit`.
  EarlyLoads(const ir::Function& fn, const PressureMeter& meter, Pressure limit, Pressure slowLimit);

  void run(std::vector<ir::Inst*>& insts, std::vector<Pressure>& profile);

private:
  /// What an instruction means to a load that would pass it.
  enum class Role : uint8_t { Arithmetic, PlainLoad, Other };

  struct Entry {
    ir::Inst* inst;
    Pressure pressure;
    uint32_t firstUse = ir::kNone;
    uint32_t neededBy = 0; ///< the last search in which something that moves reads its result
    uint16_t depth = 0;    ///< the most slow loads, one after another, that it needs from this block
    Role role;
    Unit unit = Unit::Control;
    bool isGlued;
  };

  void describe(std::span<ir::Inst* const> insts, std::span<const Pressure> profile);
  Entry& at(size_t position) { return entries_[order_[position]]; }
  Entry* definerOf(ir::Value value);
  static bool mayPass(const Entry& load, const Entry& other);
  void need(const Entry& entry);
  void hoist(size_t position);
  void moveUp(std::span<const size_t> positions, size_t target, Pressure extra);

  const PressureMeter& meter_;
  Pressure limit_, slowLimit_;
  std::vector<Entry> entries_;     ///< in the order that the block had
  std::vector<uint32_t> order_;    ///< indices into `entries_`
  std::vector<uint32_t> definers_; ///< of each value: its index in `entries_`, plus `base_`
  uint32_t base_ = 1, search_ = 0;
};

} // namespace swell::sched
