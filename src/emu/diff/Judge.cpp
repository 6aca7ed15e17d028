#include "emu/diff/Judge.h"

#include <algorithm>

namespace swell::emu::diff {
namespace {

using enum Judgement::Kind;

constexpr std::string_view kInputRules[] = {"out-of-range",   "read-only",         "misaligned",
                                            "bad-descriptor", "scalar-cache",      "trap",
                                            "bad-jump",       "instruction-limit", "unsupported"};

/// A candidate that takes this much longer than the reference is taken not to end.
constexpr uint64_t kSlowdown = 64, kSlack = 100'000;
/// Half of all garbage, read as a float, is too small to change a sum.
constexpr uint32_t kDisturbances = 12;
/// Garbage seldom wins a maximum, so a difference is checked with more, for up to so many instructions.
constexpr uint64_t kMaxDisturbances = 256, kConfirmationAllowance = 2'000'000;
/// A side that has more LDS than this beyond the other's keeps private variables there.
constexpr uint32_t kLdsPadding = 32;

} // namespace

bool dependsOnInputs(std::string_view rule) { return std::ranges::find(kInputRules, rule) != std::end(kInputRules); }

Judge::Judge(Runner& a, Runner& b, double tolerance, bool discipline)
    : a_(a), b_(b), tolerance_(tolerance), discipline_(discipline), options_{.hasSmoothImages = tolerance != 0} {
  const auto [less, more] = std::minmax(a.kernel.ldsBytes, b.kernel.ldsBytes);
  options_.watchesLds = discipline && tolerance == 0 && more - less <= kLdsPadding;
}

RunOptions Judge::optionsFor(const Case& trial) const {
  RunOptions options = options_;
  options.maxInstructions = kSlowdown * trial.reference.instructions + kSlack;
  return options;
}

Latitude Judge::findInvalidity(Case& trial) {
  if (trial.reference.oddities.leftBuffer)
    return {.whole = "an index is negative or huge"};
  if (trial.inputs.isConfused())
    return {.whole = "data is read as an address or a descriptor"};
  if (trial.reference.oddities.misaligned)
    return {.whole = "an address is misaligned"};
  Latitude latitude;
  RunOptions options = optionsFor(trial);
  options.races = &latitude.races;
  options.seeksPayloads = true;
  if (a_.run(trial.inputs, options).readPayload)
    return {.whole = "arithmetic meets a NaN with a payload"};
  if (latitude.races.decideReads())
    return {.whole = "the lanes of a wave race"};

  return latitude;
}

Latitude Judge::findLatitude(Case& trial, uint64_t disturbances) {
  Latitude latitude = findInvalidity(trial);
  if (!latitude.whole.empty())
    return latitude;
  RunOptions options = optionsFor(trial);
  for (options.disturbance = 1; options.disturbance <= disturbances; ++options.disturbance) {
    options.watchesLds = options_.watchesLds && options.disturbance % 3 != 0;
    const Run other = a_.run(trial.inputs, options);
    // A wave may wait for those before it, and then cannot go first.
    if (other.overran() && options.disturbance % 2 != 0)
      continue;
    if (!other.fault.empty())
      return {.whole = "A faults with other garbage or another order of waves"};
    latitude.ldsVaries |= other.lds.contradicts(trial.reference.lds);
    for (const Mismatch& mismatch :
         findMismatches(trial.reference.outputs, other.outputs, trial.inputs, {a_.side, a_.side})) {
      if (!mismatch.a || !mismatch.b)
        return {.whole = "what A writes depends on garbage or on the order of waves"};
      latitude.sites.insert(mismatch.a->site.id());
    }
  }
  return latitude;
}

const Latitude& Judge::latitudeOf(Case& trial) {
  if (!trial.latitude)
    trial.latitude = findLatitude(trial, kDisturbances);
  return *trial.latitude;
}

Judgement Judge::judgeFault(Case& trial, Run candidate) {
  std::string reason = "only B faults: " + candidate.fault;
  const std::string_view rule = candidate.rule();
  // A may have moved an instruction that needs all lanes into a branch that this trial does not take.
  const bool isBadLaunch = rule == "partial-exec" && candidate.hasPartialWave;
  // Helper lanes may run on where the reference has ended, and pointers that only they load are not made valid.
  const bool hasBadPointer = candidate.oddities.readAhead && (rule == "misaligned" || rule == "bad-descriptor");
  const bool isUndefined =
      rule == "unsupported" || isBadLaunch || hasBadPointer ||
      (dependsOnInputs(rule) &&
       (!latitudeOf(trial).whole.empty() || (trial.reference.oddities.brokenQuad && agreeWithoutDerivatives(trial))));
  return {isUndefined ? Undefined : Differs, std::move(reason), std::move(candidate)};
}

/// An inactive lane's coordinates are whatever its registers held, which no garbage shows.
bool Judge::agreeWithoutDerivatives(Case& trial) {
  RunOptions options = optionsFor(trial);
  options.ignoresDerivatives = true;
  const Run a = a_.run(trial.inputs, options), b = b_.run(trial.inputs, options);
  return !a.fault.empty() ||
         (b.fault.empty() &&
          findMismatches(a.outputs, b.outputs, trial.inputs, {a_.side, b_.side, tolerance_}).empty());
}

std::string Judge::findIndiscipline(Case& trial, const Run& candidate) {
  const Lapses counted = discipline_ ? ~Lapses{0} : b_.isStrict() ? kStoresAtBarrier : 0;
  const Lapses lapses = candidate.lapses & ~trial.reference.lapses & counted;
  // A shader's tables of descriptors may be read early.
  const std::optional<ExtraRead> stray =
      discipline_ && !b_.kernel.stage ? findStrayRead(candidate.extraReads, trial.inputs, trial.reference.outputs)
                                      : std::nullopt;
  const bool sharesOther = candidate.lds.contradicts(trial.reference.lds);
  if ((lapses == 0 && !stray && !sharesOther) || !latitudeOf(trial).whole.empty())
    return {};
  if (lapses != 0)
    return "only B " + std::string(describeLapse(lapses));
  if (stray)
    return "only B reads near " + hex(4 * stray->key) + ", at " + b_.describe(stray->position);
  return latitudeOf(trial).ldsVaries ? "" : "LDS does not hold the same bytes at some barrier, or at the end";
}

Judgement Judge::judgeDiscipline(Case& trial, Run candidate) {
  std::string reason = findIndiscipline(trial, candidate);
  return {reason.empty() ? Agrees : Differs, std::move(reason), std::move(candidate)};
}

Judgement Judge::judge(Case& trial, bool modelsCycles) {
  RunOptions options = optionsFor(trial);
  options.modelsCycles = modelsCycles;
  Run candidate = b_.run(trial.inputs, options);
  if (!candidate.fault.empty())
    return judgeFault(trial, std::move(candidate));
  std::vector<Mismatch> mismatches =
      findMismatches(trial.reference.outputs, candidate.outputs, trial.inputs, {a_.side, b_.side, tolerance_});
  if (mismatches.empty() || (trial.reference.oddities.brokenQuad && agreeWithoutDerivatives(trial)))
    return judgeDiscipline(trial, std::move(candidate));

  const Latitude& latitude = latitudeOf(trial);
  if (!latitude.whole.empty())
    return {Undefined, latitude.whole, std::move(candidate)};
  const auto isOpen = [&](const OutputWord* word) { return word && latitude.sites.contains(word->site.id()); };
  std::erase_if(mismatches, [&](const Mismatch& mismatch) {
    return isOpen(mismatch.a) || (mismatch.bytes & ~latitude.races.contested(mismatch.key)) == 0;
  });
  if (!mismatches.empty())
    return {Differs, describe(mismatches.front(), mismatches.size()), std::move(candidate)};
  if (std::ranges::all_of(trial.reference.outputs,
                          [&](const OutputWord& word) { return isOpen(&word) || latitude.races.contested(word.key); }))
    return {Undefined, "all that A writes depends on garbage or on a race", std::move(candidate)};
  return judgeDiscipline(trial, std::move(candidate));
}

Judgement Judge::judgeThoroughly(Case& trial, bool modelsCycles) {
  Judgement first = judge(trial, modelsCycles);
  const uint64_t disturbances = std::min(kMaxDisturbances, kConfirmationAllowance / (trial.reference.instructions + 1));
  if (first.kind != Differs || !first.candidate.fault.empty() || disturbances <= kDisturbances)
    return first;
  trial.latitude = findLatitude(trial, disturbances);
  return judge(trial, modelsCycles);
}

std::string Judge::describe(const Mismatch& mismatch, size_t count) const {
  const auto written = [](const Runner& runner, const OutputWord* word) {
    return word ? hex(word->value) + " at " + runner.describe(word->site.instruction) : "nothing";
  };
  return diff::describe(mismatch.key) + (count > 1 ? ", and " + std::to_string(count - 1) + " more" : "") +
         "\n  A writes " + written(a_, mismatch.a) + "\n  B writes " + written(b_, mismatch.b);
}

} // namespace swell::emu::diff
