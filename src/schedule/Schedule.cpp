#include "schedule/Schedule.h"

#include "schedule/EarlyLoads.h"
#include "schedule/LazyOrder.h"

namespace swell {
namespace {

using namespace ir;
using namespace sched;

/// Left over for the masks that `flow` adds, and for the gaps that aligned tuples leave.
constexpr int kSgprSlack = 12;
int vgprSlack(int vgprs) { return 4 + vgprs / 16; }

/// How far a block is over the limit. An SGPR too many costs a lane of a VGPR, and a VGPR too many costs occupancy.
int excess(Pressure peak, Pressure limit) {
  return 4 * std::max(peak.vgprs - limit.vgprs, 0) + std::max(peak.sgprs - limit.sgprs, 0);
}

Pressure limitOf(const RegisterBudget& budget) {
  return {budget.freeVgprs - vgprSlack(budget.freeVgprs), budget.sgprs - kSgprSlack};
}

} // namespace

void schedule(Function& fn) {
  RegisterBudget& budget = fn.budget;
  budget.freeVgprs = std::min(budget.freeVgprs, budget.vgprs);
  PressureMeter meter(fn);
  std::optional<LazyOrder> lazy;
  std::vector<Profile> profiles;
  Pressure peak;
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    Profile& profile = profiles.emplace_back(meter.measure(id, fn.blocks[id].insts));
    if (!profile.peak.fitsIn(limitOf(budget))) {
      std::vector<Inst*> order = (lazy ? *lazy : lazy.emplace(fn, meter)).order(id);
      if (Profile other = meter.measure(id, order);
          excess(other.peak, limitOf(budget)) < excess(profile.peak, limitOf(budget))) {
        profile = std::move(other);
        fn.blocks[id].insts = std::move(order);
      }
    }
    peak = max(peak, profile.peak);
  }

  const unsigned needed = std::min<unsigned>(peak.vgprs, budget.vgprs);
  budget.freeVgprs =
      std::clamp<unsigned>(fn.target.vgprsForWaves(fn.target.wavesWithVgprs(needed)), budget.freeVgprs, budget.vgprs);

  EarlyLoads loads(fn, meter, limitOf(budget));
  for (BlockId id = 0; id < fn.blocks.size(); ++id)
    loads.run(fn.blocks[id].insts, profiles[id].at);
}

} // namespace swell
