// Wait states.
//
// Keeps a list of the instructions whose hazards have not yet run out, and puts s_nop before a victim that comes too
// soon after one of them. `reorderAndPair` has already filled what gaps it could with useful work.
//
// Needs:      waits and other cures planned, as they count as wait states.
// Guarantees: no rule of WaitStateRules.cpp is broken on any path, nor across a call or a return between functions
//             that Swell compiled.
// Cost:       a sweep to classify, and one to plan, with another over a loop whose back edge carries a hazard.
#include "finalize/Dataflow.h"
#include "finalize/Passes.h"
#include "finalize/WaitStateRules.h"

namespace swell::finalizer {
namespace {

using namespace states;
using RuleSet = uint64_t;

/// A block that more hazards than this flow into waits for them all at its start.
constexpr size_t kMaxAtEntry = 128;

struct Source {
  const Inst* inst; ///< null for code on the other side of a call or a return
  RuleSet rules;
  uint8_t age; ///< wait states since
  uint8_t reach;
};

class WaitStatePlanner {
public:
  WaitStatePlanner(const ir::MachineFunction& fn, Prefixes& prefixes)
      : fn_(fn), prefixes_(prefixes), rules_(allRules()), blocks_(fn.blocks.size()) {
    const Kinds present = classify();
    const bool meetsOtherCode = (present & kind::Transfer) != 0 || !fn.isEntryPoint();
    for (unsigned index = 0; index < rules_.size(); ++index) {
      const Rule& rule = rules_[index];
      if (fn.target.features.hasAll(rule.needs) && fn.target.isIn(rule.sets) &&
          ((rule.first.kinds & present) != 0 || (meetsOtherCode && arriverGuards(rule))) &&
          ((rule.then.kinds & present) != 0 || (meetsOtherCode && !arriverGuards(rule))))
        activate(index);
    }
    if (!fn.isEntryPoint())
      assumeUnknownCode(blocks_[0].entry);
  }

  bool hasWork() const { return active_ != 0; }

  void assumeWorst(BlockIndex index) { blocks_[index].waitsOnEntry = true; }

  void visit(BlockIndex index) {
    const ir::MachineBlock& block = fn_.blocks[index];
    const std::span<Prefix> prefixes = prefixes_.of(index);
    const Kinds* kinds = kinds_.data() + blocks_[index].firstKinds;
    recent_ = blocks_[index].entry;
    const size_t bodySize = block.insts.size() - branchesOf(block).size();
    for (size_t at = 0; at <= bodySize; ++at) {
      Prefix& prefix = prefixes[at];
      prefix.idleStates = 0;
      if (!recent_.empty() && !prefix.empty())
        pass(prefix.instructions(fn_.target));
      if (at == 0 && blocks_[index].waitsOnEntry)
        idle(prefix, reachOf(active_));
      if (at < bodySize)
        step(block.insts[at], kinds[at], prefix);
    }
    // Every way out passes the first branch.
    if (bodySize != block.insts.size())
      pass(1);
  }

  bool flowInto(BlockIndex successor) {
    BlockState& state = blocks_[successor];
    if (state.waitsOnEntry)
      return false;
    bool grew = false;
    for (const Source& source : recent_) {
      const auto known = std::ranges::find(state.entry, source.inst, &Source::inst);
      if (known != state.entry.end() && known->age <= source.age)
        continue;
      (known != state.entry.end() ? *known : state.entry.emplace_back()) = source;
      grew = true;
    }
    state.waitsOnEntry = state.entry.size() > kMaxAtEntry;
    return grew;
  }

private:
  struct BlockState {
    std::vector<Source> entry;
    size_t firstKinds = 0;
    bool waitsOnEntry = false;
  };

  /// Returns all the kinds that there are.
  Kinds classify() {
    Kinds present = 0;
    kinds_.reserve(countInstructions(fn_));
    for (BlockIndex index = 0; index < fn_.blocks.size(); ++index) {
      blocks_[index].firstKinds = kinds_.size();
      for (const Inst& inst : fn_.blocks[index].insts)
        present |= kinds_.emplace_back(kindsOf(inst));
    }
    return present;
  }

  void activate(unsigned index) {
    const Rule& rule = rules_[index];
    const RuleSet bit = RuleSet{1} << index;
    active_ |= bit;
    ofArriver_ |= arriverGuards(rule) ? bit : 0;
    forEachBit(rule.first.kinds, [&](unsigned kind) { startedBy_[kind] |= bit; });
    forEachBit(rule.then.kinds, [&](unsigned kind) { endedBy_[kind] |= bit; });
  }

  static RuleSet rulesOf(Kinds kinds, const std::array<RuleSet, kind::kCount>& table) {
    RuleSet rules = 0;
    forEachBit(kinds, [&](unsigned kind) { rules |= table[kind]; });
    return rules;
  }

  uint8_t reachOf(RuleSet rules) const {
    uint8_t reach = 0;
    forEachBit(rules, [&](unsigned index) { reach = std::max(reach, rules_[index].states); });
    return reach;
  }

  /// The call or return itself has passed.
  void assumeUnknownCode(std::vector<Source>& sources) const {
    if (const uint8_t reach = reachOf(ofArriver_); reach > 1)
      sources.push_back({nullptr, ofArriver_, 1, reach});
  }

  void step(const Inst& inst, Kinds kinds, Prefix& prefix) {
    if (!recent_.empty()) {
      const unsigned missing =
          (kinds & kind::Transfer) != 0 ? missingToLeave(inst) : missingBefore(inst, rulesOf(kinds, endedBy_));
      if (missing != 0)
        idle(prefix, missing);
      pass(waitStatesOf(inst));
    }
    if ((kinds & kind::Transfer) != 0) {
      recent_.clear();
      assumeUnknownCode(recent_);
    } else if (const RuleSet rules = rulesOf(kinds, startedBy_); rules != 0) {
      const unsigned most = (kinds & kind::Mfma) != 0 ? reachOfMfma(fn_.target, inst) : UINT8_MAX;
      recent_.push_back({&inst, rules, 0, static_cast<uint8_t>(std::min<unsigned>(reachOf(rules), most))});
    }
  }

  unsigned waitStatesOf(const Inst& inst) const {
    if (inst.opcode == Opcode::s_nop)
      return static_cast<unsigned>(inst.mods.imm) % longestNop(fn_.target) + 1;
    return inst.opcode == Opcode::fence || isReturnToEpilog(inst) ? 0 : 1;
  }

  unsigned missingBefore(const Inst& inst, RuleSet ends) const {
    unsigned missing = 0;
    for (const Source& source : recent_) {
      forEachBit(source.rules & ends, [&](unsigned index) {
        const Rule& rule = rules_[index];
        if (rule.states <= source.age + missing || (source.inst != nullptr && !conflicts(rule, *source.inst, inst)))
          return;
        const bool isExact = rule.exactStates != nullptr && source.inst != nullptr;
        const unsigned needed = isExact ? rule.exactStates({fn_.target, *source.inst, inst}) : rule.states;
        missing = std::max(missing + source.age, needed) - source.age;
      });
    }
    return missing;
  }

  /// The transfer is a wait state too, and so is the wait with which every function starts.
  unsigned missingToLeave(const Inst& transfer) const {
    const int toCome = isCall(transfer) ? 2 : static_cast<int>(waitStatesOf(transfer));
    int missing = 0;
    for (const Source& source : recent_)
      missing = std::max(missing, std::min(source.reach, reachOf(source.rules & ~ofArriver_)) - source.age - toCome);
    return missing;
  }

  void idle(Prefix& prefix, unsigned states) {
    prefix.idleStates += states;
    pass(states);
  }

  void pass(unsigned states) {
    size_t kept = 0;
    for (Source source : recent_) {
      source.age += states;
      if (source.age < source.reach)
        recent_[kept++] = source;
    }
    recent_.resize(kept);
  }

  const ir::MachineFunction& fn_;
  Prefixes& prefixes_;
  std::span<const Rule> rules_;
  std::vector<BlockState> blocks_;
  std::vector<Kinds> kinds_; ///< of each instruction
  RuleSet active_ = 0, ofArriver_ = 0;
  std::array<RuleSet, kind::kCount> startedBy_{}, endedBy_{};
  std::vector<Source> recent_;
};

} // namespace

void planWaitStates(const ir::MachineFunction& fn, Prefixes& prefixes) {
  if (fn.blocks.empty() || !fn.target.isIn(isa::Before11))
    return;
  if (WaitStatePlanner planner(fn, prefixes); planner.hasWork())
    solveForward(fn, planner);
}

} // namespace swell::finalizer
