// Backward searches from an instruction that may suffer from a hazard.
#pragma once

#include "check/Steps.h"

#include <tuple>

namespace swell::check {

enum class Verdict : uint8_t { Undecided, Safe, Hazard };

/// Shows `judge(state, step)` the steps before `victim`, latest first, until it has decided every path.
template <class State, class Judge>
bool onSomePathTo(const Steps& steps, const Step& victim, State state, Judge judge) {
  using Visit = std::pair<uint32_t, State>;
  std::vector<Visit> work;
  std::set<Visit> seen;
  uint32_t block = victim.block;
  for (std::span<const Step> earlier(steps.of(block).data(), &victim);;) {
    Verdict verdict = Verdict::Undecided;
    for (auto step = earlier.rbegin(); step != earlier.rend() && verdict == Verdict::Undecided; ++step)
      verdict = step->isCall() ? Verdict::Safe : judge(state, *step);
    if (verdict == Verdict::Hazard)
      return true;
    if (verdict == Verdict::Undecided)
      for (const uint32_t predecessor : steps.predecessors(block))
        if (seen.emplace(predecessor, state).second)
          work.emplace_back(predecessor, state);
    if (work.empty())
      return false;
    std::tie(block, state) = work.back();
    work.pop_back();
    earlier = steps.of(block);
  }
}

template <class Judge>
bool onSomePathTo(const Steps& steps, const Step& victim, Judge judge) {
  return onSomePathTo(steps, victim, 0, [&](int, const Step& step) { return judge(step); });
}

inline bool drains(const Step& step, const mc::ImmediateField& counter) {
  return step.is(Opcode::s_waitcnt_depctr) && counter.in(step.inst().mods.imm) == 0;
}

inline bool isVectorMemory(const Step& step) {
  return step.info->format >= Format::Ds && step.info->format <= Format::Scratch;
}

inline bool touches(const Step& step, mc::Operand operand) {
  return anyOverlaps(step.reads, operand) || anyOverlaps(step.writes, operand);
}

/// A rule that one instruction can be found to break.
struct Rule {
  std::string_view name;
  FeatureSet needs;
  bool wave64Only;
  bool (*isBrokenBy)(const Steps&, const Step&);
  std::string_view problem;
};

inline void checkRules(const Steps& steps, std::span<const Rule> rules) {
  const Target& target = steps.target();
  for (const Rule& rule : rules)
    if (target.features.hasAll(rule.needs) && (!rule.wave64Only || target.waveSize == 64))
      for (const Step& step : steps.all())
        if (rule.isBrokenBy(steps, step))
          steps.report(step, rule.name, rule.problem);
}

// The parts of `checkHazards`.
void checkErrata(const Steps& steps);
void checkSgprWrites(const Steps& steps);
void checkWaitStates(const Steps& steps);

} // namespace swell::check
