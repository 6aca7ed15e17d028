#include "emu/diff/Explorer.h"

#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

constexpr unsigned kFreshTrials = 6, kRivals = 8, kMaxAttempts = 2;

/// Arithmetic on larger integers makes long loops, and overflows where the program has promised not to.
constexpr uint32_t kLargestHint = 8192;

constexpr Integers kTameIntegers[] = {Integers::Tiny, Integers::Tiny, Integers::Small, Integers::Equal,
                                      Integers::Aligned};

bool isLarge(uint32_t value) { return value + kLargestHint > 2 * kLargestHint; }

/// A word that must match one of many bits, such as a hash.
bool isKey(const Hint& hint) { return isLarge(hint.other) && !(hint.uses & (use::Integer | use::Real)); }

uint64_t outcomeOf(const Hint& hint, Relation relation) {
  return hint.comparison << 2 | static_cast<unsigned>(relation);
}

/// A value near the one that the hint's operand was compared with.
uint32_t operandFor(const Hint& hint, Relation relation) {
  const int direction = relation == Relation::Equal ? 0 : relation == Relation::Above ? 1 : -1;
  if (hint.uses != use::Float)
    return hint.other + direction;
  const auto other = fromBits<float>(hint.other);
  return toBits(other + static_cast<float>(direction) * (std::abs(other) / 2 + 0.125f));
}

/// A field may take any small value, and a whole number no negative one unless the code looks for that.
bool isPlausible(const Hint& hint, uint32_t word, uint32_t wanted) {
  if (hint.uses == use::Float)
    return std::isfinite(fromBits<float>(wanted));
  if (isLarge(wanted))
    return isKey(hint) && wanted == hint.other;
  const uint32_t changed = hint.wordFor(word, wanted);
  const bool isField = isLarge(word) && (hint.uses & (use::Bits | use::Halves));
  return static_cast<int32_t>(hint.other) < 0 ? isField || !isLarge(changed)
                                              : wanted <= kLargestHint && (isField || changed <= kLargestHint);
}

} // namespace

Explorer Explorer::branch(uint64_t seed) const {
  Explorer explorer(seed, generation_, triesEdges_);
  explorer.bounds_ = bounds_;
  return explorer;
}

bool Explorer::isSeen(const Hint& hint, Relation relation) const {
  return outcomes_.contains(outcomeOf(hint, relation));
}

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
  trial.uniform.fields = dice_.oneIn(2) ? Fields::Masks : Fields::Integers;
  trial.uniform.hasNegatives = trial.varying.hasNegatives = false;
  if (dice_.oneIn(2))
    trial.uniform.integers = dice_.pick(kTameIntegers);
  if (dice_.oneIn(2))
    trial.palettes.clear();
  if (dice_.oneIn(2))
    std::erase_if(trial.chosen, [](const auto& word) { return isLarge(word.second); });
  if (dice_.oneIn(3))
    trial.varying.integers = Integers::Tiny;
  if (dice_.oneIn(3))
    trial.varying.fields = Fields::Integers;
  if (dice_.oneIn(3))
    trial.shape = dice_.bits() >> 4;
}

/// One size grows, so that rows do not overlap and later groups have work, while the others keep loops short.
void Explorer::grow(Trial& trial, const Parent& parent) {
  std::vector<Key> sizes;
  for (const Inputs::Number& word : parent.uniforms)
    if (!(word.uses & (use::Real | use::Upper | use::Opaque | use::Records)))
      sizes.push_back(word.key);
  if (!sizes.empty())
    trial.chosen.emplace_back(dice_.pick(sizes), (16u << dice_.below(8)) - dice_.below(2) * dice_.below(16));
}

Trial Explorer::varied(const Parent& parent) {
  Trial trial = parent.trial;
  if (dice_.oneIn(2) || parent.uniforms.empty())
    trial.varying = rollPalette();
  if (dice_.oneIn(4))
    trial.shape = rollShape();
  for (unsigned changes = dice_.below(4); changes > 0 && !parent.uniforms.empty(); --changes) {
    const Inputs::Number word = dice_.pick(parent.uniforms);
    trial.chosen.emplace_back(word.key, makeWord(rollPalette(), word.key, word.uses, generation_));
  }
  if (dice_.oneIn(3) && !parent.varyings.empty())
    trial.palettes.emplace_back(dice_.pick(parent.varyings).site, rollPalette());
  for (unsigned count = dice_.below(3); count > 0 && !parent.clues.empty(); --count)
    steerAtRandom(trial, dice_.pick(parent.clues));
  return trial;
}

/// Changes the one word, or the like words of all lanes, or spreads those around the value.
void Explorer::steer(Trial& trial, const Clue& clue, uint32_t wanted) {
  if (!isPlausible(clue, clue.word, wanted)) {
    // It cannot go so low, but it can come nearer.
    if (!isLarge(clue.word) && static_cast<int32_t>(clue.wordFor(clue.word, wanted)) < 0)
      trial.chosen.emplace_back(clue.origin.key, 0);
    return;
  }
  const uint32_t word = clue.uses == use::Float ? wanted : clue.wordFor(clue.word, wanted);
  trial.chosen.emplace_back(clue.origin.key, word);
  if (clue.isDouble && spaceOf(clue.origin.key) == Space::Memory)
    trial.chosen.emplace_back(clue.origin.key - 1, 0);
  if (clue.origin.lane == Origin::kEveryLane || clue.uses == use::Float || isLarge(word) || dice_.oneIn(3))
    return;
  trial.ranges.push_back(dice_.oneIn(2) ? Trial::Range{clue.origin.site, word, 1}
                                        : Trial::Range{clue.origin.site, 0, 2 * word + 2});
}

/// A bound that is near what it was compared with divides the lanes.
void Explorer::steerAtRandom(Trial& trial, const Clue& clue) {
  if (clue.uses == use::Float || isLarge(clue.other) || dice_.below(5) < 3)
    return steer(trial, clue, operandFor(clue, static_cast<Relation>(dice_.below(3))));
  steer(trial, clue, dice_.oneIn(2) ? dice_.below(clue.other + 1) : 2 * clue.other + 1 + dice_.below(64));
}

/// Nothing if some trial has found the outcome meanwhile.
std::optional<Trial> Explorer::follow(const Lead& lead) {
  const Parent& parent = parents_[lead.parent];
  Trial trial = parent.trial;
  if (lead.kind == Lead::Kind::Launch) {
    trial.shape = dice_.bits();
  } else if (lead.kind == Lead::Kind::FullGroup) {
    trial.shape = UINT32_MAX;
  } else if (lead.kind == Lead::Kind::Taming) {
    if (dice_.oneIn(3))
      grow(trial, parent);
    else
      tame(trial);
  } else if (lead.kind == Lead::Kind::Keys) {
    // A search succeeds only if all its words match. Where a word has several clues, the first has the last say.
    for (const Clue& clue : llvm::reverse(parent.clues))
      if (isKey(clue) && clue.own == clue.word)
        steer(trial, clue, clue.other);
  } else {
    const Clue& clue = parent.clues[lead.clue];
    if (isSeen(clue, lead.relation))
      return std::nullopt;
    steer(trial, clue, operandFor(clue, lead.relation));
  }
  return trial;
}

std::optional<Trial> Explorer::followLastLead() {
  std::optional<Trial> trial;
  for (; !trial && hasLeads(); leads_.pop_back())
    trial = follow(leads_.back());
  return trial;
}

/// The trial's own ranges prevail.
Trial Explorer::bounded(Trial trial) {
  if (trial.shape > largestShape_ && trial.shape != UINT32_MAX && !dice_.oneIn(3))
    trial.shape = dice_.below(largestShape_);
  for (const Trial::Range& bound : bounds_)
    if (!dice_.oneIn(8) &&
        !llvm::is_contained(llvm::map_range(trial.ranges, std::mem_fn(&Trial::Range::site)), bound.site))
      trial.ranges.push_back(bound);
  return trial;
}

std::optional<Trial> Explorer::shortened(const Inputs& inputs, std::span<const Hint> hints, unsigned waves) {
  constexpr uint32_t kShortening = 6, kWavesWorthKeeping = 2, kFullGroupWaves = 8;
  std::vector<const Hint*> bounds;
  for (const Hint& hint : hints)
    if (hint.steps != 0 && hint.uses != use::Float && inputs.at(hint.origin.key) > hint.stride)
      bounds.push_back(&hint);
  Trial trial = inputs.trial();
  if (waves > (trial.shape == UINT32_MAX ? kFullGroupWaves
               : bounds.empty()          ? 1
                                         : kWavesWorthKeeping) &&
      trial.shape >> 28 != 0)
    loweredShape_ = trial.shape /= bounds.empty() ? 4 : 2;
  else if (bounds.empty())
    return std::nullopt;
  if (lowered_.empty() && !bounds.empty())
    bounds = {std::ranges::max(bounds, {}, [](const Hint* hint) {
      return std::min(hint->own - hint->other, hint->other - hint->own) / hint->stride;
    })};
  for (const Hint* hint : bounds) {
    const uint32_t done = hint->stride * std::max(hint->steps / kShortening, 1u);
    const uint32_t bound = std::min(done << std::clamp<int>(hint->origin.shift, 0, 8), inputs.at(hint->origin.key) / 2);
    trial.chosen.emplace_back(hint->origin.key, bound);
    trial.ranges.push_back(lowered_.emplace_back(hint->origin.site, 1, bound));
  }
  return trial;
}

void Explorer::keepBounds() {
  if (loweredShape_)
    largestShape_ = *loweredShape_;
  for (const Trial::Range& bound : lowered_) {
    std::erase_if(bounds_, [&](const Trial::Range& old) { return old.site == bound.site; });
    bounds_.push_back(bound);
  }
}

Trial Explorer::next() {
  lowered_.clear();
  loweredShape_.reset();
  if (++made_ <= kFreshTrials || parents_.empty())
    return bounded(fresh());
  if (std::optional<Trial> trial = dice_.oneIn(4) ? std::nullopt : followLastLead())
    return std::move(*trial);
  if (dice_.oneIn(4))
    return bounded(fresh());
  // Later parents have come further.
  const uint32_t first = dice_.below(parents_.size());
  return bounded(varied(parents_[std::max(first, dice_.below(parents_.size()))]));
}

void Explorer::adopt(const Inputs& inputs, std::span<const Hint> hints, uint64_t worth) {
  Parent& parent = parents_.emplace_back(inputs.trial(), inputs.uniforms(), inputs.varyings());
  parent.worth = worth;
  for (const Hint& hint : hints)
    parent.clues.push_back({hint, inputs.at(hint.origin.key)});
}

Trial Explorer::nextVariation() {
  lowered_.clear();
  loweredShape_.reset();
  if (std::optional<Trial> trial = dice_.oneIn(2) ? std::nullopt : followLastLead())
    return std::move(*trial);
  if (parents_.empty() || dice_.oneIn(6))
    return bounded(fresh());
  const Parent* parent = &dice_.pick(parents_);
  for (unsigned rivals = dice_.below(kRivals); rivals > 0; --rivals)
    if (const Parent& rival = dice_.pick(parents_); rival.worth > parent->worth)
      parent = &rival;
  if (std::ranges::any_of(parent->clues, isKey) && dice_.oneIn(3))
    return *follow({Lead::Kind::Keys, static_cast<size_t>(parent - parents_.data())});
  Trial trial = varied(*parent);
  if (parent->worth == 0 && dice_.oneIn(2))
    tame(trial);
  if (dice_.oneIn(3))
    trial.shape = dice_.oneIn(3) ? UINT32_MAX : dice_.bits();
  if (dice_.oneIn(4))
    trial.uniform.reals = rollPalette().reals;
  if (dice_.oneIn(8))
    trial.uniform = rollPalette();
  if (dice_.oneIn(6))
    (dice_.oneIn(3) ? trial.uniform : trial.varying).reals = Reals::Extreme;
  if (dice_.oneIn(3))
    grow(trial, *parent);
  return bounded(std::move(trial));
}

void Explorer::mendLast() {
  using enum Lead::Kind;
  for (const Lead::Kind kind : {Launch, Taming, Launch, Taming, Launch, Taming, FullGroup, Taming})
    leads_.push_back({kind, parents_.size() - 1});
}

bool Explorer::noteOutcomes(std::span<const Hint> hints) {
  const size_t known = outcomes_.size();
  for (const Hint& hint : hints)
    outcomes_.insert(outcomeOf(hint, hint.relation));
  return outcomes_.size() != known;
}

void Explorer::keep(const Inputs& inputs, std::span<const Hint> hints) {
  adopt(inputs, hints, 0);
  const size_t parent = parents_.size() - 1;
  bool hasNewKey = false;
  for (const auto [index, clue] : llvm::enumerate(parents_.back().clues)) {
    for (const Relation relation : {Relation::Below, Relation::Above, Relation::Equal}) {
      if ((relation == Relation::Below && clue.testsEquality) || isSeen(clue, relation) ||
          !isPlausible(clue, clue.word, operandFor(clue, relation)) ||
          attempts_[outcomeOf(clue, relation)] == kMaxAttempts)
        continue;
      ++attempts_[outcomeOf(clue, relation)];
      if (isKey(clue) && clue.own == clue.word)
        hasNewKey = true;
      else
        leads_.push_back({Lead::Kind::Relation, parent, index, relation});
    }
  }
  if (hasNewKey)
    leads_.push_back({Lead::Kind::Keys, parent});
}

} // namespace swell::emu::diff
