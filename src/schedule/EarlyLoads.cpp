#include "schedule/EarlyLoads.h"

#include "analysis/Aliasing.h"
#include "analysis/ScheduleBarriers.h"
#include "schedule/Nodes.h"

#include <algorithm>
#include <numeric>

namespace swell::sched {

using namespace ir;

namespace {

constexpr size_t kMaxCarried = 24;

/// How many instructions a load from this unit is worth moving over.
unsigned windowOf(Unit unit) { return unit == Unit::Lds ? 24 : unit == Unit::Smem ? 32 : 96; }

bool isLoad(const Inst* inst) { return inst->isMachine() && inst->info().has(trait::Loads); }

} // namespace

EarlyLoads::EarlyLoads(const Function& fn, const PressureMeter& meter, Pressure limit, Pressure slowLimit)
    : meter_(meter), limit_(limit), slowLimit_(slowLimit), definers_(fn.values.size()) {}

void EarlyLoads::run(std::vector<Inst*>& insts, std::vector<Pressure>& profile) {
  if (std::none_of(insts.begin() + 1, insts.end(), isLoad))
    return;
  describe(insts, profile);
  for (size_t position = 1; position < insts.size(); ++position)
    if (at(position).role == Role::PlainLoad && !at(position).isGlued)
      hoist(position);
  for (size_t position = 0; position < insts.size(); ++position) {
    insts[position] = at(position).inst;
    profile[position] = at(position).pressure;
  }
}

EarlyLoads::Entry* EarlyLoads::definerOf(Value value) {
  return value.isTemp() && definers_[value.id()] >= base_ ? &entries_[definers_[value.id()] - base_] : nullptr;
}

void EarlyLoads::describe(std::span<Inst* const> insts, std::span<const Pressure> profile) {
  base_ += entries_.size();
  entries_.clear();
  order_.resize(insts.size());
  std::iota(order_.begin(), order_.end(), 0);
  for (uint32_t index = 0; index < insts.size(); ++index) {
    Inst& inst = *insts[index];
    const uint8_t effects = inst.effects();
    Entry entry{.inst = &inst, .pressure = profile[index], .role = Role::Other, .isGlued = inst.has(flag::Glued)};
    if (effects == effect::Pure && inst.isMachine())
      entry.role = Role::Arithmetic;
    else if ((effects & ~effect::Convergent) == effect::Loads && inst.isMachine())
      entry.role = Role::PlainLoad, entry.unit = inst.info().unit;
    for (const Value& operand : inst.operands()) {
      if (Entry* definer = inst.op == Op::Phi ? nullptr : definerOf(operand)) {
        definer->firstUse = std::min(definer->firstUse, index);
        entry.depth = std::max<uint16_t>(entry.depth, definer->depth + isSlow(definer->unit));
      }
    }
    for (const Value& result : inst.results())
      if (result.isTemp())
        definers_[result.id()] = base_ + index;
    entries_.push_back(entry);
  }
}

bool EarlyLoads::mayPass(const Entry& load, const Entry& other) {
  if (other.role == Role::PlainLoad)
    return other.unit != load.unit ||
           (load.unit != Unit::Smem && std::pair(load.depth, load.firstUse) < std::pair(other.depth, other.firstUse));
  if (other.role == Role::Arithmetic)
    return true;
  if (blocksEverything(*other.inst))
    return false;
  if (other.inst->op == Op::ScheduleBarrier)
    return letsLoadCross(*other.inst, *load.inst);
  const uint8_t effects = other.inst->effects();
  if ((effects & effect::SideEffects) != 0)
    return load.inst->access.invariant;
  return (effects & effect::Stores) == 0 || !mayAlias(load.inst->access, other.inst->access);
}

void EarlyLoads::need(const Entry& entry) {
  for (const Value& operand : entry.inst->operands())
    if (Entry* definer = definerOf(operand))
      definer->neededBy = search_;
}

void EarlyLoads::hoist(size_t position) {
  const Entry& load = at(position);
  ++search_;
  need(load);
  // Descriptors and the like go with the load that needs them.
  const auto mayBeCarried = [&](uint32_t index) {
    const Inst& inst = *entries_[index].inst;
    return inst.hasEffect(effect::Pure) || (entries_[index].unit == Unit::Smem && inst.access.invariant);
  };
  llvm::SmallVector<size_t, kMaxCarried + 1> moving{position};
  // What stays live over the instructions passed. The address is taken to die at the load, and to need as much on the
  // way.
  const Pressure extra = meter_.resultsOf(*load.inst), limit = isSlow(load.unit) ? slowLimit_ : limit_;
  size_t target = position;
  for (size_t end = position, first = 0; end > 0 && position - end < windowOf(load.unit); end = first) {
    for (first = end - 1; at(first).isGlued;)
      --first;
    const std::span<const uint32_t> node = std::span(order_).subspan(first, end - first);
    if (std::ranges::any_of(node, [&](uint32_t index) { return entries_[index].neededBy == search_; })) {
      if (moving.size() + node.size() > kMaxCarried || !std::ranges::all_of(node, mayBeCarried))
        break;
      for (size_t i = end; i-- > first;) {
        need(at(i));
        moving.push_back(i);
      }
    } else if (hasRoom(at(first).pressure, extra, limit) &&
               std::ranges::all_of(node, [&](uint32_t index) { return mayPass(load, entries_[index]); })) {
      target = first;
    } else {
      break;
    }
  }
  while (moving.back() < target)
    moving.pop_back();
  if (target != position)
    moveUp(moving, target, extra);
}

/// `positions` descend.
void EarlyLoads::moveUp(std::span<const size_t> positions, size_t target, Pressure extra) {
  llvm::SmallVector<uint32_t, kMaxCarried + 1> moved;
  const Pressure atTarget = at(target).pressure + extra;
  size_t write = positions.front();
  for (size_t read = write + 1; read-- > target;) {
    if (moved.size() < positions.size() && positions[moved.size()] == read) {
      moved.push_back(order_[read]);
    } else {
      at(read).pressure += extra;
      order_[write--] = order_[read];
    }
  }
  for (uint32_t index : moved) {
    entries_[index].pressure = atTarget;
    order_[write--] = index;
  }
}

} // namespace swell::sched
