#include "schedule/Schedule.h"

#include "schedule/EarlyLoads.h"
#include "schedule/GreedyOrder.h"
#include "schedule/LazyOrder.h"
#include "schedule/Pipelines.h"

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

/// Tries ever more thorough orders, for as long as a block is over the limit.
class PressureRelief {
public:
  PressureRelief(Function& fn, PressureMeter& meter) : fn_(fn), meter_(meter), limit_(limitOf(fn.budget)) {}

  void run(BlockId block, Profile& profile) {
    attempt(lazy_, block, profile);
    attempt(greedy_, block, profile);
  }

private:
  template <class Order>
  void attempt(std::optional<Order>& orderer, BlockId block, Profile& best) {
    // No order changes what is live at either end.
    const Pressure floor = max(limit_, max(best.at[fn_.blocks[block].phis().size()], best.at.back()));
    if (best.peak.fitsIn(floor))
      return;
    std::vector<Inst*>& insts = fn_.blocks[block].insts;
    std::vector<Inst*> order = (orderer ? *orderer : orderer.emplace(fn_, meter_)).order(block, insts);
    if (Profile profile = meter_.measure(block, order); excess(profile.peak, limit_) < excess(best.peak, limit_)) {
      best = std::move(profile);
      insts = std::move(order);
    }
  }

  Function& fn_;
  PressureMeter& meter_;
  Pressure limit_;
  std::optional<LazyOrder> lazy_;
  std::optional<GreedyOrder> greedy_;
};

} // namespace

void schedule(Function& fn) {
  RegisterBudget& budget = fn.budget;
  budget.freeVgprs = std::min(budget.freeVgprs, budget.vgprs);
  const std::vector<bool> pipelined = buildPipelines(fn);
  PressureMeter meter(fn);
  PressureRelief relief(fn, meter);
  std::vector<Profile> profiles;
  Pressure peak;
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    Profile& profile = profiles.emplace_back(meter.measure(id, fn.blocks[id].insts));
    // An order that was asked for is worth occupancy, but not spills.
    if (!pipelined[id] || profile.peak.vgprs > budget.vgprs)
      relief.run(id, profile);
    peak = max(peak, profile.peak);
  }

  const unsigned needed = std::min<unsigned>(peak.vgprs, budget.vgprs);
  budget.freeVgprs =
      std::clamp<unsigned>(fn.target.vgprsForWaves(fn.target.wavesWithVgprs(needed)), budget.freeVgprs, budget.vgprs);

  EarlyLoads loads(fn, meter, limitOf(budget));
  for (BlockId id = 0; id < fn.blocks.size(); ++id)
    if (!pipelined[id])
      loads.run(fn.blocks[id].insts, profiles[id].at);
}

} // namespace swell
