#include "schedule/Lifespans.h"

#include "target/Costs.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::sched {
namespace {

using namespace ir;

/// A value that was computed so many instructions ago, or fewer, serves again.
constexpr uint32_t kReuseDistance = 24;
/// Only the blocks with the greatest pressure are weighed, a bit for each.
constexpr size_t kMostCrowdedBlocks = 64;
/// For the sake of occupancy, the function's instructions may grow by one part in so many, weighted by loop depth.
constexpr uint64_t kWorkPerExtraInstruction = 48;

uint64_t weightOf(const Function& fn, BlockId block) { return uint64_t{1} << 3 * std::min(fn.loopDepth(block), 8U); }

class Rematerializer {
public:
  Rematerializer(Function& fn, const PressureMeter& meter) : fn_(fn), meter_(meter) {}

  bool run(std::span<const Profile> profiles, int limit, bool wouldSpill) {
    findCrowdedBlocks(profiles, limit);
    if (!wouldSpill && (crowded_.size() > kMostCrowdedBlocks ||
                        !std::ranges::all_of(crowded_, [&](const Crowded& block) { return mayBeRelieved(block); })))
      return false;
    crowded_.resize(std::min(crowded_.size(), kMostCrowdedBlocks));
    survey();
    const uint64_t cost = choose();
    const bool suffices = llvm::all_of(crowded_, [](const Crowded& block) { return block.excess <= 0; });
    if (!anyChosen_ || (!wouldSpill && (!suffices || cost * kWorkPerExtraInstruction > work_)))
      return false;
    for (BlockId id = 0; id < fn_.blocks.size(); ++id)
      rewrite(id);
    return true;
  }

private:
  using Blocks = uint64_t; ///< a set of the crowded ones

  struct Crowded {
    BlockId id;
    int excess;
  };
  struct ValueState {
    Blocks passes = 0; ///< those into which it is live
    uint64_t cost = 0; ///< of computing it at its uses
    Value base;        ///< the one VGPR that it is computed from, if any
    Value copy;        ///< the latest
    uint32_t usedAt = 0;
    uint32_t derived = 0; ///< how many cheap values have it as their base
    bool isCheap = false, isChosen = false, isNeededAsBase = false;
  };

  void findCrowdedBlocks(std::span<const Profile> profiles, int limit) {
    for (BlockId id = 0; id < profiles.size(); ++id)
      if (profiles[id].peak.vgprs > limit)
        crowded_.push_back({id, profiles[id].peak.vgprs - limit});
    std::ranges::sort(crowded_, {}, [](const Crowded& block) { return std::pair(-block.excess, block.id); });
  }

  /// A quick test that may say yes in vain.
  bool mayBeRelieved(const Crowded& block) const {
    int computed = 0;
    meter_.liveIn(block.id).forEach([&](ValueId id) {
      const ValueInfo& value = fn_.values[id];
      computed += value.bank == Bank::Vgpr && value.def->op != Op::Phi && value.def->numResults == 1;
    });
    return computed >= block.excess;
  }

  void noteDefinition(const Inst& inst) {
    ValueState& value = values_[inst.result().id()];
    if (value.passes == 0 || (inst.isMachine() && issueCostOf(fn_.target, toOpcode(inst.op)).issue != 1))
      return;
    for (const Value& operand : inst.operands()) {
      if (!operand.isTemp() || fn_.bankOf(operand) == Bank::Sgpr)
        continue;
      if (value.base.present() || fn_.bankOf(operand) != Bank::Vgpr)
        return;
      value.base = operand.plain();
    }
    value.isCheap = true;
    if (value.base.present())
      ++values_[value.base.id()].derived;
  }

  /// Whether the use at the current position can share the copy that served the last one.
  bool reuses(ValueState& value) const {
    const uint32_t previous = std::exchange(value.usedAt, position_);
    return previous > blockStart_ && position_ - previous <= kReuseDistance;
  }

  void noteUse(const Inst& user, Value operand) {
    ValueState& value = values_[operand.id()];
    const BlockId home = fn_.defOf(operand)->block;
    if (user.op == Op::Phi || !fn_.loopContains(home, user.block))
      value.isCheap = false, value.passes = 0;
    else if (value.isCheap && home != user.block && !reuses(value))
      value.cost += weightOf(fn_, user.block);
  }

  void survey() {
    values_.resize(fn_.values.size());
    for (size_t i = 0; i < crowded_.size(); ++i)
      meter_.liveIn(crowded_[i].id).forEach([&](ValueId id) { values_[id].passes |= Blocks{1} << i; });
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      const std::vector<Inst*>& insts = fn_.blocks[id].insts;
      work_ += insts.size() * weightOf(fn_, id);
      blockStart_ = position_;
      for (size_t index = 0; index < insts.size(); ++index) {
        ++position_;
        for (const Value& operand : insts[index]->operands())
          if (operand.isTemp())
            noteUse(*insts[index], operand);
        if (isLoneArithmetic(fn_, insts, index))
          noteDefinition(*insts[index]);
      }
    }
  }

  void relieve(Blocks blocks, int registers) {
    for (; blocks != 0; blocks &= blocks - 1)
      crowded_[std::countr_zero(blocks)].excess -= registers;
  }

  bool anyOverLimit(Blocks blocks) const {
    for (; blocks != 0; blocks &= blocks - 1)
      if (crowded_[std::countr_zero(blocks)].excess > 0)
        return true;
    return false;
  }

  /// Returns what the chosen values cost.
  uint64_t choose() {
    std::vector<ValueId> candidates;
    for (ValueId id = 0; id < values_.size(); ++id)
      if (values_[id].isCheap && values_[id].derived < 2)
        candidates.push_back(id);
    std::ranges::sort(candidates, {}, [&](ValueId id) { return std::pair(values_[id].cost, id); });
    uint64_t cost = 0;
    for (ValueId id : candidates) {
      ValueState& value = values_[id];
      if (value.isNeededAsBase || !anyOverLimit(value.passes))
        continue;
      if (value.base.present()) {
        ValueState& base = values_[value.base.id()];
        const Blocks extended = value.passes & ~base.passes;
        if (base.isChosen || (extended != 0 && base.derived < 2))
          continue;
        relieve(extended, -1);
        base.passes |= extended;
        base.isNeededAsBase = true;
      }
      relieve(value.passes, 1);
      cost += value.cost;
      anyChosen_ = value.isChosen = true;
    }
    return cost;
  }

  Inst& computeAgain(const Inst& def, BlockId block) {
    const Value result = fn_.addValue();
    fn_.info(result) = fn_.info(def.result());
    Inst& copy = fn_.create(def.op, {&result, 1}, def.operands());
    copy.type = def.type, copy.flags = def.flags, copy.mods = def.mods, copy.location = def.location;
    copy.block = block;
    return copy;
  }

  bool isChosen(Value value) const {
    return value.isTemp() && value.id() < values_.size() && values_[value.id()].isChosen;
  }

  /// A definition stays only for the uses in its own block.
  void rewrite(BlockId id) {
    std::vector<Inst*>& insts = fn_.blocks[id].insts;
    blockStart_ = position_;
    size_t groupStart = 0;
    for (Inst* inst : std::exchange(insts, {})) {
      ++position_;
      groupStart = inst->has(flag::Glued) ? groupStart : insts.size();
      for (Value& operand : inst->operands()) {
        if (!isChosen(operand))
          continue;
        ValueState& value = values_[operand.id()];
        if (const Inst& def = *fn_.defOf(operand); def.block == id) {
          value.usedAt = position_;
          continue;
        } else if (!reuses(value)) {
          value.copy = (*insts.insert(insts.begin() + groupStart++, &computeAgain(def, id)))->result();
        }
        operand.set(value.copy);
      }
      insts.push_back(inst);
    }
    std::erase_if(insts, [&](const Inst* inst) {
      return inst->numResults != 0 && isChosen(inst->result()) && values_[inst->result().id()].usedAt <= blockStart_;
    });
  }

  Function& fn_;
  const PressureMeter& meter_;
  std::vector<ValueState> values_;
  std::vector<Crowded> crowded_;
  uint32_t position_ = 0, blockStart_ = 0; ///< count the instructions of both sweeps
  uint64_t work_ = 0;
  bool anyChosen_ = false;
};

} // namespace

bool rematerialize(Function& fn, const PressureMeter& meter, std::span<const Profile> profiles, int limit,
                   bool wouldSpill) {
  return Rematerializer(fn, meter).run(profiles, limit, wouldSpill);
}

} // namespace swell::sched
