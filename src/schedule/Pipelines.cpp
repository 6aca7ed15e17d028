#include "schedule/Pipelines.h"

#include "analysis/ScheduleBarriers.h"
#include "schedule/Dependences.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>
#include <optional>

namespace swell::sched {
namespace {

using namespace ir;

/// A ScheduleBarrier with operands is a request: a size and a group, or a strategy.
bool isPipelineRequest(const Inst* inst) { return inst->op == Op::ScheduleBarrier && inst->numOperands != 0; }

struct Step {
  uint32_t kinds, count;
};

/// Orders the instructions up to and including one barrier.
class Pipeline {
public:
  Pipeline(Dependences& dependences, std::span<Inst* const> insts, std::vector<Inst*>& order)
      : nodes_(nodesOf(insts)), dependences_(dependences), placed_(nodes_.size()), order_(order) {
    dependences.build(nodes_);
  }

  void follow(const Inst& request) {
    if (request.numOperands == 2) {
      take({static_cast<uint32_t>(request.mods.imm), request.operand(0).bits()});
      return;
    }
    // Every strategy hides LDS accesses behind matrix instructions.
    do
      take({work_kind::Ds, 2});
    while (take({work_kind::Matrix, 1}));
  }

  void finish() {
    for (uint32_t index = 0; index < nodes_.size(); ++index)
      place(index);
  }

private:
  /// Says whether there were enough.
  bool take(Step step) {
    uint32_t& next = cursors_.try_emplace(step.kinds).first->second;
    for (; step.count != 0 && next + 1 < nodes_.size(); ++next) {
      if (!placed_[next] && (kindsOf(*nodes_[next].insts.back()) & step.kinds) != 0) {
        place(next);
        --step.count;
      }
    }
    return step.count == 0;
  }

  /// The nodes are in a valid order, so any set of them is once it is sorted.
  void place(uint32_t root) {
    if (placed_[root])
      return;
    placed_[root] = true;
    cone_.assign(1, root);
    for (size_t i = 0; i < cone_.size(); ++i)
      dependences_.forEachPred(cone_[i], [&](uint32_t pred) {
        if (!placed_[pred])
          cone_.push_back(pred);
        placed_[pred] = true;
      });
    std::ranges::sort(cone_);
    for (uint32_t index : cone_)
      order_.insert(order_.end(), nodes_[index].insts.begin(), nodes_[index].insts.end());
  }

  std::vector<Node> nodes_;
  const Dependences& dependences_;
  std::vector<bool> placed_;
  std::vector<uint32_t> cone_;
  llvm::SmallDenseMap<uint64_t, uint32_t> cursors_; ///< for each mask, the first node that it has not considered
  std::vector<Inst*>& order_;
};

std::vector<Inst*> reorder(Dependences& dependences, std::span<Inst* const> insts) {
  std::vector<Inst*> order, region, requests;
  for (size_t i = 0; i < insts.size(); ++i) {
    (isPipelineRequest(insts[i]) ? requests : region).push_back(insts[i]);
    const bool isLast = i + 1 == insts.size();
    if (!isLast && (isPipelineRequest(insts[i]) || !blocksEverything(*insts[i]) || insts[i + 1]->has(flag::Glued)))
      continue;
    Pipeline pipeline(dependences, region, order);
    for (const Inst* request : requests)
      pipeline.follow(*request);
    pipeline.finish();
    region.clear();
    requests.clear();
  }
  return order;
}

} // namespace

std::vector<bool> buildPipelines(Function& fn) {
  std::vector<bool> asked(fn.blocks.size());
  std::optional<Dependences> dependences;
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    std::vector<Inst*>& insts = fn.blocks[id].insts;
    asked[id] = std::ranges::any_of(insts, isPipelineRequest);
    if (asked[id])
      insts = reorder(dependences ? *dependences : dependences.emplace(fn), insts);
  }
  return asked;
}

} // namespace swell::sched
