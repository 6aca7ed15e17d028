#include "schedule/Schedule.h"

#include "schedule/Accumulators.h"
#include "schedule/EagerOrder.h"
#include "schedule/EarlyLoads.h"
#include "schedule/GreedyOrder.h"
#include "schedule/Interleave.h"
#include "schedule/LazyOrder.h"
#include "schedule/Lifespans.h"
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

/// What no order changes.
Pressure atEnds(const Block& block, const Profile& profile) {
  return max(profile.at[block.phis().size()], profile.at.back());
}

/// Tries ever more thorough orders, for as long as a block is over the limit.
class PressureRelief {
public:
  PressureRelief(Function& fn, PressureMeter& meter) : fn_(fn), meter_(meter) {}

  void run(BlockId block, Profile& profile, int room, Pressure limit) {
    limit_ = limit;
    attempt(lazy_, block, profile);
    attempt(greedy_, block, profile);
    // It does little for SGPRs, or for the slack.
    if (profile.peak.vgprs > room)
      attempt(eager_, block, profile);
  }

private:
  template <class Order>
  void attempt(std::optional<Order>& orderer, BlockId block, Profile& best) {
    if (best.peak.fitsIn(max(limit_, atEnds(fn_.blocks[block], best))))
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
  std::optional<EagerOrder> eager_;
};

class Scheduler {
public:
  Scheduler(Function& fn, const std::vector<bool>& pipelined, int agprs)
      : fn_(fn), pipelined_(pipelined), agprs_(fn.target.has(Feature::UnifiedVgprFile) ? agprs : 0) {
    measure();
    relieve();
    // What is computed in other lanes than it is used in must stay where it is.
    if (fn.blocks.size() == 1 || fn.usesQuads || fn.usesWholeWave || peak_ <= roomFor(0))
      return;
    if (peak_ <= std::max(roomFor(atEnds_ + kMargin), atEnds_ + kMargin) && combineEarly(fn)) {
      measure();
      relieve();
    }
    const bool wouldSpill = peak_ > most();
    const int goal = wouldSpill ? most() - vgprSlack(most()) : roomBelow(peak_) - kRematerializingMargin;
    if ((wouldSpill || peak_ + agprs_ > fn.budget.freeVgprs) && rematerialize(fn, *meter_, profiles_, goal, wouldSpill))
      measure();
  }

  bool runsOutOfVgprs() const { return peak_ > kAddressableVgprs - vgprSlack(kAddressableVgprs); }

  void spendOnLatency() {
    // Where something else limits the occupancy, there are few waves to hide latency, and more registers are free.
    const int room = roomFor(std::clamp(fn_.budget.freeVgprs - agprs_, peak_, peak_ + kForLoads));
    fn_.budget.freeVgprs = room + agprs_;
    // Nothing is lost where the pressure stays below what it reaches elsewhere. Slow loads are worth most of the slack.
    const Pressure limit = max(limitWithin(room), {peak_ <= room ? std::min(peak_, room - 2) : 0, 0});
    EarlyLoads loads(fn_, *meter_, limit, max(limit, {room - room / 16, 0}));
    Interleaver interleaver(fn_, *meter_, limitWithin(room));
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      if (pipelined_[id])
        continue;
      loads.run(fn_.blocks[id].insts, profiles_[id].at);
      interleaver.run(id, fn_.blocks[id].insts, profiles_[id].at);
    }
  }

private:
  /// The registers that a block needs for itself, beyond those that pass through it.
  static constexpr int kMargin = 8;
  static constexpr int kRematerializingMargin = 2;
  /// The most that loads get beyond the peak, if those cost no waves.
  static constexpr int kForLoads = 16;

  int most() const { return std::min(fn_.budget.vgprs - agprs_, kAddressableVgprs); }
  unsigned wavesWith(int vgprs) const { return fn_.target.wavesWithVgprs(std::min(vgprs, most()) + agprs_); }
  int roomWith(unsigned waves) const { return std::min<int>(fn_.target.vgprsForWaves(waves) - agprs_, most()); }
  /// The most VGPRs that allow as many waves as these do, and one more.
  int roomFor(int vgprs) const { return roomWith(wavesWith(vgprs)); }
  int roomBelow(int vgprs) const { return roomWith(wavesWith(vgprs) + 1); }
  Pressure limitWithin(int room) const { return {room - vgprSlack(room), fn_.budget.sgprs - kSgprSlack}; }

  void measure() {
    meter_.emplace(fn_);
    profiles_.clear();
    peak_ = atEnds_ = 0;
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      const Profile& profile = profiles_.emplace_back(meter_->measure(id, fn_.blocks[id].insts));
      peak_ = std::max(peak_, profile.peak.vgprs);
      atEnds_ = std::max(atEnds_, atEnds(fn_.blocks[id], profile).vgprs);
    }
  }

  /// The fullest block goes first, since the others need not do better than it can.
  void relieve() {
    std::vector<BlockId> crowded;
    for (BlockId id = 0; id < fn_.blocks.size(); ++id)
      if (!profiles_[id].peak.fitsIn(limitWithin(roomFor(0))))
        crowded.push_back(id);
    if (crowded.empty())
      return;
    std::ranges::sort(crowded, {}, [&](BlockId id) { return std::pair(-profiles_[id].peak.vgprs, id); });
    PressureRelief relief(fn_, *meter_);
    peak_ = atEnds_;
    for (BlockId id : crowded) {
      // An order that was asked for is worth occupancy, but not spills.
      if (!pipelined_[id] || profiles_[id].peak.vgprs > most())
        relief.run(id, profiles_[id], roomFor(peak_), limitWithin(roomFor(peak_)));
      peak_ = std::max(peak_, profiles_[id].peak.vgprs);
    }
  }

  Function& fn_;
  const std::vector<bool>& pipelined_;
  int agprs_; ///< those that take room from the VGPRs
  std::optional<PressureMeter> meter_;
  std::vector<Profile> profiles_;
  int peak_ = 0, atEnds_ = 0; ///< the most VGPRs that are live anywhere, and between blocks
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
