#include "schedule/Pressure.h"

namespace swell::sched {

using namespace ir;

PressureMeter::PressureMeter(const Function& fn) : liveness_(fn, Bank::Unassigned), words_(fn.values.size() / 64 + 1) {
  const bool wideMasks = fn.target.maskDwords() == 2;
  for (ValueId id = 0; id < fn.values.size(); ++id) {
    words_[id / 64].vector |= static_cast<uint64_t>(fn.values[id].bank == Bank::Vgpr) << id % 64;
    words_[id / 64].scalar |= static_cast<uint64_t>(fileOf(fn.values[id].bank) == Bank::Sgpr) << id % 64;
    words_[id / 64].wide |= static_cast<uint64_t>(wideMasks && fn.values[id].bank == Bank::Mask) << id % 64;
  }
}

Pressure PressureMeter::resultsOf(const Inst& inst) const {
  Pressure sum;
  for (const Value& result : inst.results())
    if (result.isTemp())
      sum += weightOf(result);
  return sum;
}

Profile PressureMeter::measure(BlockId block, std::span<Inst* const> insts) {
  Pressure live;
  for (const auto [index, bits] : liveness_.liveOut(block).words()) {
    Word& word = words_[index];
    word.live = bits;
    live += {std::popcount(bits & word.vector), std::popcount(bits & word.scalar) + std::popcount(bits & word.wide)};
  }
  const auto makeLive = [&](Value value) {
    uint64_t& bits = words_[value.id() / 64].live;
    const uint64_t bit = uint64_t{1} << value.id() % 64;
    if ((bits & bit) == 0)
      live += weightOf(value);
    bits |= bit;
  };

  Profile profile{std::vector<Pressure>(insts.size()), live};
  for (size_t i = insts.size(); i-- > 0;) {
    const Inst& inst = *insts[i];
    Pressure results;
    for (const Value& result : inst.results()) {
      if (!result.isTemp())
        continue;
      makeLive(result);
      results += weightOf(result);
      words_[result.id() / 64].live ^= uint64_t{1} << result.id() % 64;
    }
    const Pressure after = live;
    live -= results;
    if (inst.op != Op::Phi)
      for (const Value& operand : inst.operands())
        if (operand.isTemp())
          makeLive(operand);
    profile.at[i] = max(live, after);
    profile.peak = max(profile.peak, profile.at[i]);
  }
  for (const ValueSet::Word& word : liveness_.liveIn(block).words())
    words_[word.index].live = 0;
  return profile;
}

} // namespace swell::sched
