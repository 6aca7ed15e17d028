#include "schedule/Schedule.h"

#include "schedule/Accumulators.h"
#include "schedule/EarlyLoads.h"
#include "schedule/GreedyOrder.h"
#include "schedule/Interleave.h"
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

constexpr int kAddressableVgprs = 256;

/// `agprs` are those that take room from the VGPRs.
Pressure limitOf(const RegisterBudget& budget, int agprs) {
  const int vgprs = std::min(budget.freeVgprs - agprs, kAddressableVgprs);
  return {vgprs - vgprSlack(vgprs), budget.sgprs - kSgprSlack};
}

/// Tries ever more thorough orders, for as long as a block is over the limit.
class PressureRelief {
public:
  PressureRelief(Function& fn, PressureMeter& meter, Pressure limit) : fn_(fn), meter_(meter), limit_(limit) {}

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

class Scheduler {
public:
  Scheduler(Function& fn, const std::vector<bool>& pipelined, int agprs)
      : fn_(fn), pipelined_(pipelined), agprs_(fn.target.has(Feature::UnifiedVgprFile) ? agprs : 0), meter_(fn) {
    PressureRelief relief(fn, meter_, limitOf(fn.budget, agprs_));
    for (BlockId id = 0; id < fn.blocks.size(); ++id) {
      Profile& profile = profiles_.emplace_back(meter_.measure(id, fn.blocks[id].insts));
      // An order that was asked for is worth occupancy, but not spills.
      if (!pipelined[id] || profile.peak.vgprs > std::min(fn.budget.vgprs - agprs_, kAddressableVgprs))
        relief.run(id, profile);
      peak_ = max(peak_, profile.peak);
    }
  }

  bool runsOutOfVgprs() const { return peak_.vgprs > kAddressableVgprs - vgprSlack(kAddressableVgprs); }

  void spendOnLatency() {
    RegisterBudget& budget = fn_.budget;
    const unsigned needed = std::min<unsigned>(std::min(peak_.vgprs, kAddressableVgprs) + agprs_, budget.vgprs);
    budget.freeVgprs = std::clamp<unsigned>(fn_.target.vgprsForWaves(fn_.target.wavesWithVgprs(needed)),
                                            budget.freeVgprs, budget.vgprs);
    EarlyLoads loads(fn_, meter_, limitOf(budget, agprs_));
    Interleaver interleaver(fn_, meter_, limitOf(budget, agprs_));
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      if (pipelined_[id])
        continue;
      loads.run(fn_.blocks[id].insts, profiles_[id].at);
      interleaver.run(id, fn_.blocks[id].insts, profiles_[id].at);
    }
  }

private:
  Function& fn_;
  const std::vector<bool>& pipelined_;
  int agprs_;
  PressureMeter meter_;
  std::vector<Profile> profiles_;
  Pressure peak_;
};

} // namespace

void schedule(Function& fn) {
  fn.budget.freeVgprs = std::min(fn.budget.freeVgprs, fn.budget.vgprs);
  const std::vector<bool> pipelined = buildPipelines(fn);
  const bool unified = fn.target.has(Feature::UnifiedVgprFile);
  std::optional<Scheduler> scheduler;
  scheduler.emplace(fn, pipelined, fn.target.has(Feature::Agprs) && !unified ? moveAccumulatorsToAgprs(fn) : 0);
  if (unified && fn.budget.vgprs > kAddressableVgprs && fn.isEntryPoint() && fn.callees.empty() &&
      scheduler->runsOutOfVgprs())
    if (const int agprs = moveAccumulatorsToAgprs(fn); agprs != 0)
      scheduler.emplace(fn, pipelined, agprs);
  scheduler->spendOnLatency();
}

} // namespace swell
