// Hazard cures.
//
// Follows the open hazards of `kHazardRules` along every path, and cures one only when a victim is about to run.
//
// Needs:      the final order of instructions.
// Guarantees: no rule is broken on any path, nor across a call or a return between functions that Swell compiled.
// Cost:       a glance at each instruction. If the function holds both ends of some rule, one sweep, and another over a
//             loop whose back edge carries a hazard. At most `kMaxOpen` hazards are told apart.
#include "finalize/Dataflow.h"
#include "finalize/HazardRules.h"
#include "finalize/Passes.h"
#include "target/Matrices.h"

namespace swell::finalizer {
namespace {

constexpr size_t kRuleCount = std::size(kHazardRules);
constexpr size_t kMaxOpen = 48;

using RuleSet = uint32_t;

constexpr Kinds kKindsOfUnit[] = {
    // Control, Salu, Smem, Valu, Trans, Double, Matrix, Lds, Vmem, Flat, Export
    0,
    0,
    0,
    kind::Valu,
    kind::Valu | kind::Trans,
    kind::Valu,
    kind::Valu | kind::Matrix,
    kind::Memory,
    kind::Memory,
    kind::Memory,
    kind::Export};

constexpr auto kKindsOfOpcode = [] {
  std::array<Kinds, static_cast<size_t>(Opcode::Count)> kinds{};
  const auto set = [&](std::initializer_list<Opcode> opcodes, Kinds value) {
    for (Opcode opcode : opcodes)
      kinds[static_cast<size_t>(opcode)] = value;
  };
  using enum Opcode;
  set({v_nop}, kind::VectorNop);
  for (Opcode permlane : kPermlanes)
    set({permlane}, kind::Valu | kind::Permlane);
  set({lds_param_load, lds_direct_load}, kind::ParamLoad);
  set({s_swappc_b64, s_setpc_b64}, kind::Transfer);
  return kinds;
}();

Kinds kindsOf(const Inst& inst) {
  if (const Kinds special = kKindsOfOpcode[static_cast<size_t>(inst.opcode)]; special != 0)
    return special;
  const InstructionInfo& info = inst.info();
  const Kinds kinds = kKindsOfUnit[static_cast<size_t>(info.unit)];
  const bool writesExec =
      info.has(trait::WritesExec) || (inst.numDefs != 0 && (inst.operands[0].code | 1) == reg::kExecHi);
  return !writesExec ? kinds : kinds | (info.isValu() ? kind::VectorExecWrite : kind::ScalarExecWrite);
}

std::span<const Operand> operandsIn(const Inst& inst, Role role) {
  switch (role) {
  case Role::None: return {};
  case Role::Results: return inst.defs();
  case Role::Sources: return inst.sources();
  case Role::Factors: return inst.sources().first(isSparse(inst.info()) ? 3 : 2); // with the index
  case Role::Operands: break;
  }
  return {inst.operands.data(), inst.numOperands};
}

/// The rules that can matter to a function with these kinds of instructions.
RuleSet rulesFor(const ir::MachineFunction& fn, Kinds present) {
  const bool meetsOtherCode = (present & kind::Transfer) != 0 || !fn.isEntryPoint();
  RuleSet rules = 0, chain = 0;
  bool canOpen = false;
  for (unsigned index = 0; index < kRuleCount; ++index) {
    const HazardRule& rule = kHazardRules[index];
    chain = (rule.continues ? chain : 0) | 1U << index;
    canOpen =
        (rule.continues ? canOpen : appliesTo(rule, fn.target)) &&
        ((rule.first.kinds & present) != 0 || (meetsOtherCode && (rule.guard == Guard::Arriver || rule.continues)));
    if (canOpen && ((rule.then.kinds & present) != 0 || (meetsOtherCode && rule.guard == Guard::Leaver)))
      rules |= chain;
  }
  return rules;
}

struct OpenHazard {
  uint8_t rule;
  Expiry left;
  std::array<Operand, 2> registers{}; ///< a victim touches each that is present

  bool covers(const OpenHazard& other) const {
    return rule == other.rule && left.valu >= other.left.valu && left.trans >= other.left.trans &&
           (registers == other.registers || registers == std::array<Operand, 2>{});
  }
};

using OpenHazards = std::vector<OpenHazard>;

/// Returns whether it is news. In a full list, a hazard is taken to be on every register.
bool add(OpenHazards& open, OpenHazard hazard) {
  if (std::ranges::any_of(open, [&](const OpenHazard& known) { return known.covers(hazard); }))
    return false;
  if (open.size() >= kMaxOpen)
    hazard.registers = {};
  std::erase_if(open, [&](const OpenHazard& known) { return hazard.covers(known); });
  open.push_back(hazard);
  return true;
}

bool touches(std::span<const Inst> issue, Role role, Operand registers) {
  return !registers.present() || std::ranges::any_of(issue, [&](const Inst& inst) {
    return indexesRegisters(inst.info()) ||
           std::ranges::any_of(operandsIn(inst, role), [&](Operand operand) { return operand.overlaps(registers); });
  });
}

class HazardPlanner {
public:
  HazardPlanner(const ir::MachineFunction& fn, Prefixes& prefixes, RuleSet rules)
      : fn_(fn), prefixes_(prefixes), rules_(rules), entryStates_(fn.blocks.size()) {
    for (unsigned index = 0; index < kRuleCount; ++index)
      if (isActive(index) && !kHazardRules[index].continues)
        openers_ |= kHazardRules[index].first.kinds;
    if (!fn.isEntryPoint())
      assumeUnknownCode(entryStates_[0]);
  }

  void visit(BlockIndex index) {
    const ir::MachineBlock& block = fn_.blocks[index];
    const std::span<Prefix> prefixes = prefixes_.of(index);
    open_ = entryStates_[index];
    const size_t bodySize = block.insts.size() - branchesOf(block).size();
    for (size_t at = 0; at < bodySize;) {
      const std::span<const Inst> issue = issueAt(block, at);
      clearCures(prefixes[at]);
      if (const Kinds kinds = kindsOf(issue[0]); !open_.empty() || (kinds & openers_) != 0)
        step(issue, kinds, prefixes[at]);
      at += issue.size();
    }
  }

  void assumeWorst(BlockIndex block) {
    Expiry expiry;
    for (uint8_t index = 0; index < kRuleCount; ++index) {
      expiry = kHazardRules[index].expiresAfter.value_or(expiry);
      if (isActive(index))
        add(entryStates_[block], {index, expiry});
    }
  }

  bool flowInto(BlockIndex successor) {
    bool grew = false;
    for (const OpenHazard& hazard : open_)
      grew |= add(entryStates_[successor], hazard);
    return grew;
  }

private:
  bool isActive(unsigned rule) const { return (rules_ >> rule & 1) != 0; }

  void assumeUnknownCode(OpenHazards& open) const {
    for (uint8_t index = 0; index < kRuleCount; ++index)
      if (isActive(index) && kHazardRules[index].guard == Guard::Arriver)
        add(open, {index, *kHazardRules[index].expiresAfter});
  }

  void step(std::span<const Inst> issue, Kinds kinds, Prefix& prefix) {
    for (const OpenHazard& hazard : open_) {
      const HazardRule& rule = kHazardRules[hazard.rule];
      const bool escapes = (kinds & kind::Transfer) != 0 && rule.guard == Guard::Leaver;
      if (escapes || ((kinds & rule.then.kinds) != 0 && touches(issue, rule.then.role, hazard.registers[0]) &&
                      touches(issue, rule.then.role, hazard.registers[1])))
        prescribe(prefix, rule.cure);
    }
    takeCures(issue[0], prefix);
    pass(issue, kinds);
    if ((kinds & kind::Transfer) != 0)
      assumeUnknownCode(open_);
  }

  /// Those of an earlier visit may have become needless.
  static void clearCures(Prefix& prefix) {
    prefix.depctrZeros = 0;
    prefix.filler = Filler::None;
    prefix.awaitEveryValu = false;
  }

  static void prescribe(Prefix& prefix, const Cure& cure) {
    prefix.depctrZeros |= cure.depctrZeros;
    prefix.filler = std::max(prefix.filler, cure.filler);
    prefix.awaitEveryValu |= cure.ownWaitField;
  }

  void takeCures(const Inst& next, const Prefix& prefix) {
    if (prefix.depctrZeros != 0) {
      std::erase_if(open_, [&](const OpenHazard& hazard) {
        const Cure& cure = kHazardRules[hazard.rule].cure;
        return cure.filler == Filler::None && (cure.depctrZeros & prefix.depctrZeros) != 0;
      });
    }
    if (prefix.filler != Filler::None) {
      const Inst filler = fillerBefore(next, prefix.filler);
      pass({&filler, 1}, kindsOf(filler));
    }
  }

  /// Ages what is open, and opens what this instruction starts.
  void pass(std::span<const Inst> issue, Kinds kinds) {
    opened_.clear();
    for (uint8_t index = 0; index < kRuleCount; ++index) {
      const HazardRule& rule = kHazardRules[index];
      if ((kinds & rule.first.kinds) == 0 || !isActive(index))
        continue;
      if (!rule.continues)
        openOnOperands(issue, {index, *rule.expiresAfter}, 0);
      else
        for (const OpenHazard& earlier : open_)
          if (earlier.rule + 1 == index)
            openOnOperands(issue, {index, rule.expiresAfter.value_or(earlier.left), earlier.registers}, 1);
    }
    const auto runsOut = [&](uint8_t& left, Kinds counted) {
      return (kinds & counted) != 0 && left != Expiry::kNever && --left == 0;
    };
    size_t kept = 0;
    for (OpenHazard hazard : open_)
      if ((kinds & hazard.left.kinds) == 0 && !runsOut(hazard.left.valu, kind::Valu) &&
          !runsOut(hazard.left.trans, kind::Trans))
        open_[kept++] = hazard;
    open_.resize(kept);
    for (const OpenHazard& hazard : opened_)
      add(open_, hazard);
  }

  void openOnOperands(std::span<const Inst> issue, OpenHazard hazard, unsigned place) {
    const Role role = kHazardRules[hazard.rule].first.role;
    if (role == Role::None || indexesRegisters(issue[0].info()))
      return opened_.push_back(hazard);
    for (const Inst& inst : issue) {
      for (Operand operand : operandsIn(inst, role)) {
        // A register that is written again has lost its earlier value.
        if (operand.isVectorReg() && (place == 0 || operand != hazard.registers[0])) {
          hazard.registers[place] = operand;
          opened_.push_back(hazard);
        }
      }
    }
  }

  const ir::MachineFunction& fn_;
  Prefixes& prefixes_;
  RuleSet rules_;
  Kinds openers_ = kind::Transfer;
  std::vector<OpenHazards> entryStates_;
  OpenHazards open_, opened_;
};

} // namespace

void planHazardCures(const ir::MachineFunction& fn, Prefixes& prefixes) {
  if (!fn.target.isIn(isa::Rdna))
    return;
  Kinds present = 0;
  for (const ir::MachineBlock& block : fn.blocks)
    for (const Inst& inst : block.insts)
      present |= kindsOf(inst);
  if (const RuleSet rules = rulesFor(fn, present); rules != 0) {
    HazardPlanner planner(fn, prefixes, rules);
    solveForward(fn, planner);
  }
  planSgprRewriteCures(fn, prefixes);
}

} // namespace swell::finalizer
