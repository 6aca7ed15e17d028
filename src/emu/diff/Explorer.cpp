#include "emu/diff/Explorer.h"

#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

constexpr unsigned kFreshTrials = 6;

/// Larger integers make long loops, and overflow where the program has promised not to.
constexpr int32_t kLargestHint = 4096;

std::vector<uint32_t> valuesAround(const Hint& hint) {
  if (hint.isFloat) {
    const auto value = fromBits<float>(hint.value);
    const float step = std::abs(value) / 2 + 0.125f;
    return std::isnormal(step) ? std::vector{hint.value, toBits(value + step), toBits(value - step)}
                               : std::vector<uint32_t>{};
  }
  const auto value = static_cast<int32_t>(hint.value);
  if (value < -kLargestHint || value > kLargestHint)
    return {};
  return value == 0 ? std::vector{0u, 1u} : std::vector{hint.value, hint.value + 1, hint.value - 1};
}

} // namespace

Trial Explorer::fresh() { return {Palette::roll(dice_), Palette::roll(dice_), dice_.bits()}; }

Trial Explorer::varied(const Parent& parent) {
  Trial trial = parent.trial;
  if (dice_.oneIn(2) || parent.uniforms.empty())
    trial.varying = Palette::roll(dice_);
  if (dice_.oneIn(4))
    trial.shape = dice_.bits();
  for (unsigned changes = dice_.below(4); changes > 0 && !parent.uniforms.empty(); --changes) {
    const Inputs::Uniform word = dice_.pick(parent.uniforms);
    trial.chosen.emplace_back(word.key, makeWord(Palette::roll(dice_), word.key, word.uses, generation_));
  }
  return trial;
}

Trial Explorer::next() {
  if (++made_ <= kFreshTrials || parents_.empty())
    return fresh();
  if (hasLeads() && !dice_.oneIn(4)) {
    const Lead lead = leads_.front();
    leads_.pop_front();
    Trial trial = parents_[lead.parent].trial;
    trial.chosen.emplace_back(lead.key, lead.value);
    return trial;
  }
  if (dice_.oneIn(4))
    return fresh();
  // Later parents have come further.
  const uint32_t first = dice_.below(parents_.size());
  return varied(parents_[std::max(first, dice_.below(parents_.size()))]);
}

void Explorer::keep(const Inputs& inputs, std::span<const Hint> hints) {
  for (const Hint& hint : hints)
    if (!followed_.contains(hint.instruction))
      for (uint32_t value : valuesAround(hint))
        if (value != inputs.at(hint.key))
          leads_.push_back({parents_.size(), hint.key, value});
  for (const Hint& hint : hints)
    followed_.insert(hint.instruction);
  parents_.push_back({inputs.trial(), inputs.uniforms()});
}

} // namespace swell::emu::diff
