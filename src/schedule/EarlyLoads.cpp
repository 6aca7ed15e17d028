#include "schedule/EarlyLoads.h"

#include "analysis/Aliasing.h"
#include "analysis/ScheduleBarriers.h"
#include "schedule/Nodes.h"

#include <algorithm>

namespace swell::sched {

using namespace ir;

namespace {

constexpr size_t kMaxCarried = 24;

/// How many instructions a load from this unit is worth moving over.
unsigned windowOf(Unit unit) { return unit == Unit::Lds ? 24 : unit == Unit::Smem ? 32 : 96; }

bool isPlainLoad(const Inst& inst) {
  return inst.isMachine() && inst.info().has(trait::Loads) && (inst.effects() & ~effect::Convergent) == effect::Loads;
}

/// Descriptors and the like go with the load that needs them.
bool mayBeCarried(const Inst* inst) {
  return inst->hasEffect(effect::Pure) || (isPlainLoad(*inst) && inst->access.invariant && inst->info().unit == Unit::Smem);
}

} // namespace

bool EarlyLoads::mayPass(const Inst& load, const Inst& other) const {
  if (blocksEverything(other))
    return false;
  if (other.op == Op::ScheduleBarrier)
    return letsLoadCross(other, load);
  const uint8_t effects = other.effects();
  if ((effects & effect::SideEffects) != 0)
    return load.access.invariant;
  if ((effects & effect::Stores) != 0)
    return !mayAlias(load.access, other.access);
  return (effects & effect::Loads) == 0 || other.info().unit != load.info().unit || (isSlowLoad(load) && depthOf(other) > depthOf(load));
}

uint8_t EarlyLoads::depthOf(const Inst& inst) const {
  uint8_t depth = 0;
  for (const Value& operand : inst.operands())
    if (operand.isTemp() && fn_.defOf(operand)->block == inst.block && inst.op != Op::Phi)
      depth = std::max(depth, depths_[operand.id()]);
  return depth;
}

EarlyLoads::EarlyLoads(const Function& fn, const PressureMeter& meter, Pressure limit)
    : fn_(fn), meter_(meter), limit_(limit), neededBy_(fn.values.size()), depths_(fn.values.size()) {}

void EarlyLoads::run(std::vector<Inst*>& insts, std::vector<Pressure>& profile) {
  insts_ = insts;
  profile_ = profile;
  if (std::ranges::count_if(insts, [](const Inst* inst) { return isSlowLoad(*inst); }) > 2)
    for (const Inst* inst : insts) {
      const uint8_t depth = std::min(depthOf(*inst) + isSlowLoad(*inst), UINT8_MAX);
      for (const Value& result : inst->results())
        if (result.isTemp())
          depths_[result.id()] = depth;
    }
  for (size_t index = 1; index < insts.size(); ++index)
    if (isPlainLoad(*insts[index]) && !insts[index]->has(flag::Glued))
      hoist(index, windowOf(insts[index]->info().unit));
}

bool EarlyLoads::isNeeded(const Inst& inst) const {
  return std::ranges::any_of(inst.results(),
                             [&](Value result) { return result.isTemp() && neededBy_[result.id()] == search_; });
}

void EarlyLoads::need(const Inst& inst) {
  for (const Value& operand : inst.operands())
    if (operand.isTemp())
      neededBy_[operand.id()] = search_;
}

void EarlyLoads::hoist(size_t index, unsigned window) {
  const Inst& load = *insts_[index];
  ++search_;
  need(load);
  llvm::SmallVector<size_t, kMaxCarried + 1> moving{index};
  // What stays live over the instructions passed. The address is taken to die at the load, and to need as much on the
  // way.
  const Pressure extra = meter_.resultsOf(load);
  size_t target = index;
  for (size_t end = index, first = 0; end > 0 && index - end < window; end = first) {
    for (first = end - 1; insts_[first]->has(flag::Glued);)
      --first;
    const std::span<Inst* const> node = insts_.subspan(first, end - first);
    if (std::ranges::any_of(node, [&](const Inst* inst) { return isNeeded(*inst); })) {
      if (moving.size() + node.size() > kMaxCarried ||
          !std::ranges::all_of(node, mayBeCarried))
        break;
      for (size_t i = end; i-- > first;) {
        need(*insts_[i]);
        moving.push_back(i);
      }
    } else if (hasRoom(profile_[first], extra, limit_) &&
               std::ranges::all_of(node, [&](const Inst* inst) { return mayPass(load, *inst); })) {
      target = first;
    } else {
      break;
    }
  }
  while (moving.back() < target)
    moving.pop_back();

  llvm::SmallVector<Inst*, kMaxCarried + 1> moved;
  const Pressure atTarget = profile_[target] + extra;
  size_t write = index;
  for (size_t read = index + 1; read-- > target;) {
    if (moved.size() < moving.size() && moving[moved.size()] == read) {
      moved.push_back(insts_[read]);
    } else {
      insts_[write] = insts_[read];
      profile_[write--] = profile_[read] + extra;
    }
  }
  if (target == index)
    return;
  for (Inst* inst : moved) {
    insts_[write] = inst;
    profile_[write--] = atTarget;
  }
}

} // namespace swell::sched
