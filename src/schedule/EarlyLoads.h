// Moves each load up, with the few instructions that compute its address, for as long as there are registers for its
// result. A load stops below the previous one of its kind, so loads gather into clauses and return in the order of use.
// But it passes those that come later in a chain of dependent loads, so that such chains overlap.
#pragma once

#include "schedule/Pressure.h"

namespace swell::sched {

class EarlyLoads {
public:
  EarlyLoads(const ir::Function& fn, const PressureMeter& meter, Pressure limit);

  void run(std::vector<ir::Inst*>& insts, std::vector<Pressure>& profile);

private:
  void hoist(size_t index, unsigned window);
  uint8_t depthOf(const ir::Inst& inst) const;
  bool mayPass(const ir::Inst& load, const ir::Inst& other) const;
  bool isNeeded(const ir::Inst& inst) const;
  void need(const ir::Inst& inst);

  const ir::Function& fn_;
  const PressureMeter& meter_;
  Pressure limit_;
  std::span<ir::Inst*> insts_;
  std::span<Pressure> profile_;
  std::vector<uint32_t> neededBy_; ///< of each value: the last search in which something that moves reads it
  std::vector<uint8_t> depths_; ///< of each value: the most slow loads, one after another, that its block needs for it
  uint32_t search_ = 0;
};

} // namespace swell::sched
