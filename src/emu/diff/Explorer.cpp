#include "emu/diff/Explorer.h"

#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

constexpr unsigned kFreshTrials = 6, kReshapings = 6, kRivals = 8;

/// Arithmetic on larger integers makes long loops, and overflows where the program has promised not to.
constexpr uint32_t kLargestHint = 4096;

bool isLarge(uint32_t value) { return value + kLargestHint > 2 * kLargestHint; }
bool isKey(const Hint& hint) { return isLarge(hint.value) && !(hint.uses & (use::Integer | use::Float)); }

std::vector<uint32_t> valuesAround(const Hint& hint) {
  if (hint.uses & use::Float) {
    const auto value = fromBits<float>(hint.value);
    const float step = std::abs(value) / 2 + 0.125f;
    return std::isnormal(step) ? std::vector{hint.value, toBits(value + step), toBits(value - step)}
                               : std::vector<uint32_t>{};
  }
  if (isLarge(hint.value))
    return isKey(hint) ? std::vector{hint.value} : std::vector<uint32_t>{};
  return hint.value == 0 ? std::vector{0u, 1u} : std::vector{hint.value, hint.value + 1, hint.value - 1};
}

} // namespace

bool Explorer::isWary() { return dice_.below(made_ + 1) < 3 * overruns_; }

uint32_t Explorer::rollShape() { return dice_.bits() >> (isWary() ? 4 : dice_.below(2)); }

Palette Explorer::rollPalette() {
  Palette palette = Palette::roll(dice_);
  if (isWary())
    palette.integers = dice_.oneIn(3) ? Integers::Small : Integers::Tiny;
  else if (triesEdges_)
    palette.hasEdges = dice_.oneIn(2);
  return palette;
}

/// Integers in buffers are mostly indices, which may not be negative.
Trial Explorer::fresh() {
  Trial trial{rollPalette(), rollPalette(), rollShape()};
  trial.uniform.hasNegatives = true;
  return trial;
}

/// Sizes and masks become small, so that loops end and indices stay in their buffers. The data mostly stay.
void Explorer::tame(Trial& trial) {
  trial.uniform.integers = dice_.oneIn(3) ? Integers::Small : dice_.oneIn(3) ? Integers::Equal : Integers::Tiny;
  trial.uniform.fields = Fields::Integers;
  trial.uniform.hasNegatives = trial.varying.hasNegatives = false;
  if (dice_.oneIn(2))
    trial.varying.integers = Integers::Tiny;
  if (dice_.oneIn(2))
    trial.shape = dice_.bits() >> 4;
}

Trial Explorer::varied(const Parent& parent) {
  Trial trial = parent.trial;
  if (dice_.oneIn(2) || parent.uniforms.empty())
    trial.varying = rollPalette();
  if (dice_.oneIn(4))
    trial.shape = rollShape();
  for (unsigned changes = dice_.below(4); changes > 0 && !parent.uniforms.empty(); --changes) {
    const Inputs::Uniform word = dice_.pick(parent.uniforms);
    trial.chosen.emplace_back(word.key, makeWord(rollPalette(), word.key, word.uses, generation_));
  }
  return trial;
}

Trial Explorer::next() {
  if (++made_ <= kFreshTrials || parents_.empty())
    return fresh();
  if (hasLeads() && !dice_.oneIn(4)) {
    const Lead lead = std::move(leads_.back());
    leads_.pop_back();
    Trial trial = parents_[lead.parent].trial;
    if (lead.reshapes)
      trial.shape = rollShape();
    trial.chosen.insert(trial.chosen.end(), lead.words.begin(), lead.words.end());
    return trial;
  }
  if (dice_.oneIn(4))
    return fresh();
  // Later parents have come further.
  const uint32_t first = dice_.below(parents_.size());
  return varied(parents_[std::max(first, dice_.below(parents_.size()))]);
}

void Explorer::adopt(const Inputs& inputs, std::span<const Hint> hints, uint64_t worth) {
  parents_.push_back({inputs.trial(), inputs.uniforms(), {hints.begin(), hints.end()}, worth});
}

/// A bound that is near what it was compared with divides the lanes.
void Explorer::followHint(Trial& trial, const Hint& hint) {
  std::vector<uint32_t> values = valuesAround(hint);
  if (!(hint.uses & use::Float) && hint.value < kLargestHint)
    values.insert(values.end(), {dice_.below(hint.value + 1), 2 * hint.value + 1 + dice_.below(64)});
  if (!values.empty())
    trial.chosen.emplace_back(hint.key, dice_.pick(values));
}

Trial Explorer::nextVariation() {
  if (parents_.empty() || dice_.oneIn(6))
    return fresh();
  const Parent* parent = &dice_.pick(parents_);
  for (unsigned rivals = dice_.below(kRivals); rivals > 0; --rivals)
    if (const Parent& rival = dice_.pick(parents_); rival.worth > parent->worth)
      parent = &rival;
  Trial trial = varied(*parent);
  if (parent->worth == 0 && dice_.oneIn(2))
    tame(trial);
  if (dice_.oneIn(3))
    trial.shape = dice_.bits();
  if (dice_.oneIn(4))
    trial.uniform.reals = rollPalette().reals;
  if (dice_.oneIn(8))
    trial.uniform = rollPalette();
  if (dice_.oneIn(6))
    (dice_.oneIn(3) ? trial.uniform : trial.varying).reals = Reals::Extreme;
  if (!parent->uniforms.empty() && dice_.oneIn(3)) {
    // One size grows, so that rows do not overlap and later groups have work, while the others keep loops short.
    const Inputs::Uniform word = dice_.pick(parent->uniforms);
    if (!(word.uses & (use::Real | use::Upper | use::Opaque | use::Records)))
      trial.chosen.emplace_back(word.key, (16u << dice_.below(8)) - dice_.below(2) * dice_.below(16));
  }
  for (unsigned count = dice_.below(3); count > 0 && !parent->hints.empty(); --count)
    followHint(trial, dice_.pick(parent->hints));
  return trial;
}

void Explorer::reshapeLast() {
  leads_.insert(leads_.end(), kReshapings, {.parent = parents_.size() - 1, .reshapes = true});
}

void Explorer::keep(const Inputs& inputs, std::span<const Hint> hints) {
  // A search for a key, such as a hash, succeeds only if all its words match.
  Lead keys{parents_.size()};
  bool hasNewKey = false;
  for (const Hint& hint : hints) {
    const bool isNew = !followed_.contains(hint.instruction);
    for (uint32_t value : valuesAround(hint)) {
      if (value == inputs.at(hint.key))
        continue;
      if (isKey(hint) && !llvm::is_contained(llvm::make_first_range(keys.words), hint.key)) {
        keys.words.emplace_back(hint.key, value);
        hasNewKey |= isNew;
      } else if (isNew && !isKey(hint)) {
        leads_.push_back({parents_.size(), {{hint.key, value}}});
      }
    }
  }
  for (const Hint& hint : hints)
    followed_.insert(hint.instruction);
  if (hasNewKey)
    leads_.push_back(std::move(keys));
  parents_.push_back({inputs.trial(), inputs.uniforms()});
}

} // namespace swell::emu::diff
