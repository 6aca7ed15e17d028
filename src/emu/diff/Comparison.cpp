#include "emu/diff/Comparison.h"

#include "emu/diff/Divergence.h"
#include "emu/diff/Explorer.h"
#include "emu/diff/Judge.h"
#include "emu/diff/Mutants.h"
#include "support/Error.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <set>

namespace swell::emu::diff {
namespace {

/// Limits on the reference's instructions: a constant, and a multiple of the size of its code.
struct Allowance {
  uint64_t base;
  uint64_t perInstruction;

  uint64_t of(uint64_t code) const { return base + perInstruction * code; }
};
constexpr Allowance kRunAllowance{20'000, 8}, kTotalAllowance{200'000, 100};
/// In all, while there is no verdict.
constexpr uint64_t kUndecidedAllowance = 3'000'000;

/// The search goes on for up to this many times as long, while it finds so many new instructions in each allowance.
constexpr uint64_t kMaxProlongation = 8, kWorthwhileGain = 100;

/// For a mutant that the comparison's own trials have missed.
constexpr Allowance kPursuitAllowance{1'500'000, 100};
constexpr unsigned kPursuitTrials = 600;

/// A few runs may go on for this many times as long.
constexpr unsigned kExtension = 16, kMaxExtensions = 4;
/// If one of them ends, all may go on for up to this many.
constexpr unsigned kLastingExtension = 4;

constexpr unsigned kMinTrials = 16, kMaxTrials = 2000;
/// Trials in a row that may reach nothing new: a constant, and one for so many instructions not reached.
constexpr uint64_t kPatience = 80, kInstructionsPerPatience = 8;
constexpr unsigned kMaxLessons = 4, kMaxShortenings = 4;
constexpr unsigned kProbes = 8;

Usage coverageOf(const Side& side, std::span<const CodeObject::Symbol> functions) {
  const Target target{&side.object.processor(), side.object.processor().features, 64};
  Usage usage;
  for (const CodeObject::Symbol& function : functions) {
    for (uint32_t position : side.instructionsOf(function, target)) {
      ++usage.code;
      usage.reached += side.reached[position];
    }
  }
  return usage;
}

Usage coverageOf(const Runner& runner) { return coverageOf(runner.side, runner.side.functionOf(runner.kernel)); }

uint64_t digestOf(const Outputs& outputs) {
  uint64_t digest = 0;
  for (const OutputWord& word : outputs)
    digest = scramble(digest + word.key) + word.value;
  return digest;
}

/// How much a valid run can show: the distinct values that it leaves, less if its stores land on one another.
uint64_t worthOf(const Run& run) {
  llvm::DenseSet<uint64_t> values;
  for (const OutputWord& word : run.outputs)
    values.insert(word.value);
  return (1 + std::bit_width(values.size())) * (run.oddities.overwrote ? 1 : 4);
}

class Comparison {
public:
  Comparison(Side& a, Side& b, const Kernel& first, const Kernel& second, const Signature* signature,
             const Settings& settings)
      : settings_(settings), seed_(llvm::xxh3_64bits(first.name) + settings.seed),
        launches_(signature ? makeSmallLaunches(first, second, a.hasMatrixInstruction(first))
                            : makeLaunches(first, second, settings.groupLanes, a.hasMatrixInstruction(first))),
        a_(a, first, launches_, false, signature), b_(b, second, launches_, settings.strict, signature),
        judge_(a_, b_, settings.tolerance, settings.discipline),
        explorer_(seed_, first.target.generation(), settings.triesEdges), code_(coverageOf(a_).code),
        finding_{first.name} {}

  Finding run() {
    while (finding_.verdict != Verdict::Differ && shouldGoOn())
      attempt(explorer_.next());
    if (finding_.verdict != Verdict::Differ)
      conclude();
    for (const auto& [runner, usage] : {std::pair{&a_, &finding_.usage[0]}, std::pair{&b_, &finding_.usage[1]}}) {
      const Usage coverage = coverageOf(*runner);
      usage->reached = coverage.reached;
      usage->code = coverage.code;
    }
    if (finding_.verdict != Verdict::Differ)
      tryMutants();
    return std::move(finding_);
  }

private:
  bool shouldGoOn() const {
    const uint64_t budget = std::max(kTotalAllowance.of(code_), digests_.size() < 2 ? kUndecidedAllowance : 0);
    if (spent_ > (budget + std::min(spentAtGain_, (kMaxProlongation - 1) * budget)) * settings_.effort ||
        finding_.trials >= std::min(kMaxTrials * settings_.effort, settings_.maxTrials))
      return false;
    const uint64_t patience =
        kPatience + (code_ - std::min<uint64_t>(code_, proven_.size())) / kInstructionsPerPatience;
    return finding_.trials < kMinTrials || explorer_.hasLeads() || digests_.size() < 2 ||
           fruitless_ < patience * settings_.effort;
  }

  /// Whether a run that was cut short had reached enough new code to be worth more time.
  bool isPromising(const Run& run) const {
    const auto isNew = [&](uint32_t position) { return !reached_[0].contains(position); };
    return run.overran() && 8 * static_cast<uint64_t>(std::ranges::count_if(run.reached, isNew)) > code_;
  }

  uint64_t appraise(Case& trial) { return judge_.isValid(trial) ? worthOf(trial.reference) : 0; }

  /// Runs the reference until it has been given the kinds of values that it expects.
  Case learn(const Trial& trial, uint64_t maxInstructions) {
    RunOptions options = judge_.options();
    options.maxInstructions = maxInstructions;
    options.provenance = &provenance_;
    options.modelsCycles = settings_.modelsCycles;
    for (unsigned lessons = 0;; ++lessons) {
      Inputs inputs(trial, a_.kernel.target.generation());
      Run run = a_.run(inputs, options);
      code_ = std::max<uint64_t>(code_, run.reached.size());
      if (provenance_.hasLearned() && lessons < kMaxLessons)
        continue;
      // A run that is cut short is not repeated with B.
      spent_ += std::min(run.instructions, runLimit()) / (run.overran() ? 2 : 1);
      return {std::move(inputs), std::move(run)};
    }
  }

  /// Variations of a run that needed more time need it too.
  uint64_t runLimit() const { return std::max(kRunAllowance.of(code_), longestNeeded_ + longestNeeded_ / 4); }

  /// If the reference does not end in time, it gets shorter loops, and failing that perhaps more time.
  Case lead(Explorer& explorer, const Trial& trial) {
    Case next = learn(trial, runLimit());
    for (unsigned count = 0; next.reference.overran() && count < kMaxShortenings; ++count) {
      const std::optional<Trial> shorter = explorer.shortened(next.inputs, provenance_.hints(), next.reference.waves);
      if (!shorter)
        break;
      next = learn(*shorter, runLimit());
    }
    if (extensions_ < kMaxExtensions * settings_.effort && isPromising(next.reference)) {
      ++extensions_;
      next = learn(next.inputs.trial(), kExtension * kRunAllowance.of(code_));
      if (next.reference.fault.empty())
        longestNeeded_ = std::min(next.reference.instructions, kLastingExtension * kRunAllowance.of(code_));
    }
    if (next.reference.overran())
      explorer.noteOverrun();
    else
      explorer.keepBounds();
    return next;
  }

  void attempt(const Trial& trial) {
    ++finding_.trials;
    ++fruitless_;
    Case next = lead(explorer_, trial);
    if (!next.reference.fault.empty()) {
      if (next.reference.rule() == "out-of-range")
        noteUndefined(next);
      return noteReferenceFault(next);
    }
    hasEnded_ = true;
    const Judgement judgement = judge_.judgeThoroughly(next, settings_.modelsCycles);
    if (judgement.kind == Judgement::Kind::Agrees)
      return noteAgreement(std::move(next), judgement.candidate);
    if (judgement.kind == Judgement::Kind::Differs)
      return noteDifference(next, judgement);
    finding_.reason = judgement.reason;
    noteUndefined(next);
  }

  void noteDifference(Case& next, const Judgement& judgement) {
    finding_.verdict = Verdict::Differ;
    finding_.reason = judgement.reason;
    if (judgement.candidate.fault.empty())
      finding_.reason += findDivergence(a_, b_, next.inputs, judge_.optionsFor(next));
  }

  /// Most such faults mean that the inputs are invalid. The first few are kept in case B takes them all.
  void noteReferenceFault(Case& next) {
    const std::string_view rule = next.reference.rule();
    const bool isOpen = rule == "instruction-limit" || rule == "unsupported";
    const bool isBreach = !dependsOnInputs(rule);
    finding_.reason = "A faults: " + next.reference.fault;
    if (isOpen || (!isBreach && (hasEnded_ || finding_.trials > kProbes))) {
      onlyReferenceFaults_ &= !isOpen;
      return;
    }
    const bool candidateEnds = b_.run(next.inputs, {.maxInstructions = kRunAllowance.of(code_)}).fault.empty();
    onlyReferenceFaults_ &= candidateEnds;
    if (candidateEnds && isBreach)
      blameReference();
  }

  /// The same inputs may be valid in another launch, or with a few of them changed.
  void noteUndefined(const Case& next) {
    bool isNew = false;
    for (uint32_t position : next.reference.reached)
      isNew |= !reached_[0].contains(position) && glimpsed_.insert(position).second;
    if (isNew) {
      fruitless_ = 0;
      explorer_.keep(next.inputs, {});
      explorer_.mendLast();
    }
  }

  void blameReference() {
    finding_.verdict = Verdict::Differ;
    finding_.reason = "only " + finding_.reason;
  }

  /// Only valid inputs would have shown a mistake, so the search goes on until such inputs reach the code.
  void noteAgreement(Case next, const Run& candidate) {
    const auto isProven = [&](uint32_t position) { return proven_.contains(position); };
    bool isNew = false;
    for (size_t index = 0; index < 2; ++index) {
      const Run& run = index == 0 ? next.reference : candidate;
      finding_.usage[index].instructions += run.instructions;
      finding_.usage[index].cycles += run.cycles;
      for (uint32_t position : run.reached) {
        isNew |= reached_[index].insert(position).second;
        (index == 0 ? a_ : b_).side.reached[position] = true;
      }
    }
    const bool needsProof = !std::ranges::all_of(next.reference.reached, isProven);
    const bool isInvalid = needsProof && !judge_.isValid(next);
    if (needsProof && !isInvalid) {
      proven_.insert_range(next.reference.reached);
      isNew = true;
    }
    if (isNew)
      fruitless_ = 0;
    if (explorer_.noteOutcomes(provenance_.hints()) || isNew)
      explorer_.keep(next.inputs, provenance_.hints());
    if (isNew && isInvalid)
      explorer_.mendLast();
    if (reached_[1].size() >= reachedAtGain_ + kWorthwhileGain) {
      reachedAtGain_ = reached_[1].size();
      spentAtGain_ = spent_;
    }
    if (!next.reference.outputs.empty())
      digests_.insert(digestOf(next.reference.outputs));
    hasAgreed_ = true;
    if (settings_.mutants != 0)
      cases_.push_back({std::move(next), candidate.reached, provenance_.hints()});
  }

  void conclude() {
    if (digests_.size() > 1) {
      finding_.verdict = Verdict::Same;
      finding_.reason.clear();
    } else if (!hasEnded_ && onlyReferenceFaults_ && finding_.trials < settings_.maxTrials) {
      blameReference();
    } else if (hasAgreed_) {
      finding_.reason = (digests_.empty() ? "nothing is written" : "the output does not depend on the inputs") +
                        (finding_.reason.empty() ? "" : ", or else " + finding_.reason);
    }
  }

  void exchange(Mutant& mutant) {
    std::ranges::swap_ranges(mutant.words, b_.side.code().subspan(mutant.position));
    b_.forgetCode();
  }

  /// Varies the trials that reach a mutant, which is in place, and returns the first on which it differs.
  std::optional<Case> pursue(const Mutant& mutant) {
    Explorer explorer = explorer_.branch(seed_ + mutant.position);
    for (Agreement& agreement : cases_)
      if (llvm::is_contained(agreement.reached, mutant.position))
        explorer.adopt(agreement.trial.inputs, agreement.hints, appraise(agreement.trial));
    const uint64_t limit = spent_ + kPursuitAllowance.of(code_) * settings_.effort;
    for (unsigned trials = 0; trials < kPursuitTrials * settings_.effort && spent_ < limit; ++trials) {
      Case next = lead(explorer, explorer.nextVariation());
      if (!next.reference.fault.empty())
        continue;
      const Judgement judgement = judge_.judgeThoroughly(next);
      if (judgement.kind == Judgement::Kind::Differs)
        return next;
      if (!llvm::is_contained(judgement.candidate.reached, mutant.position))
        continue;
      const bool isExcused = judgement.kind == Judgement::Kind::Undefined;
      explorer.adopt(next.inputs, provenance_.hints(), isExcused ? 0 : appraise(next));
      if (isExcused)
        explorer.mendLast();
    }
    return std::nullopt;
  }

  /// A mutant is caught if it differs on a trial on which B agrees.
  bool isCaught(Mutant& mutant) {
    exchange(mutant);
    const bool isEvident = std::ranges::any_of(cases_, [&](Agreement& agreement) {
      return llvm::is_contained(agreement.reached, mutant.position) &&
             judge_.judge(agreement.trial).kind == Judgement::Kind::Differs;
    });
    std::optional<Case> witness = isEvident ? std::nullopt : pursue(mutant);
    exchange(mutant);
    if (!witness)
      return isEvident;
    const Judgement original = judge_.judge(*witness);
    if (original.kind == Judgement::Kind::Differs)
      noteDifference(*witness, original);
    return original.kind == Judgement::Kind::Agrees;
  }

  void tryMutants() {
    if (settings_.mutants == 0)
      return;
    std::vector<uint32_t> positions(reached_[1].begin(), reached_[1].end());
    std::ranges::sort(positions);
    for (Mutant& mutant :
         makeMutants(b_.side, b_.kernel.target, std::move(positions), settings_.mutants, Dice(seed_, 1))) {
      ++finding_.mutants;
      if (!isCaught(mutant))
        finding_.survivors.push_back(std::string(mutant.kind) + " at " + b_.describe(mutant.position));
    }
  }

  struct Agreement {
    Case trial;
    std::vector<uint32_t> reached; ///< by B
    std::vector<Hint> hints;
  };

  const Settings& settings_;
  const uint64_t seed_;
  const std::vector<Launch> launches_;
  Runner a_;
  Runner b_;
  Judge judge_;
  Explorer explorer_;
  Provenance provenance_;
  uint64_t code_; ///< the size of the reference, with what it has been seen to call
  Finding finding_;

  uint64_t spent_ = 0;
  uint64_t spentAtGain_ = 0;
  uint64_t reachedAtGain_ = 0;
  uint64_t longestNeeded_ = 0;
  unsigned extensions_ = 0;
  unsigned fruitless_ = 0;
  bool hasEnded_ = false;
  bool hasAgreed_ = false;
  bool onlyReferenceFaults_ = true;
  std::array<llvm::DenseSet<uint32_t>, 2> reached_;
  llvm::DenseSet<uint32_t> glimpsed_; ///< by A, in trials that prove nothing
  llvm::DenseSet<uint32_t> proven_;   ///< by A, on valid inputs
  std::set<uint64_t> digests_;
  std::vector<Agreement> cases_;
};

Kernel kernelOf(const Side& side, const std::string& name, unsigned waveSize) {
  try {
    return side.object.kernel(name, waveSize);
  } catch (const Error& error) {
    fail(side.name + ": " + error.what());
  }
}

bool haveOneInterface(const Kernel& a, const Kernel& b) {
  const auto explicitParameters = [](const Kernel& kernel) {
    std::vector<std::tuple<std::string, uint32_t, uint32_t>> list;
    for (const Parameter& parameter : kernel.metadata.value_or(KernelMetadata{}).parameters)
      if (!parameter.isHidden())
        list.emplace_back(parameter.kind, parameter.offset, parameter.size);
    return list;
  };
  const auto stage = [](const Kernel& kernel) {
    return kernel.stage ? std::optional(kernel.stage->stage) : std::nullopt;
  };
  return stage(a) == stage(b) && explicitParameters(a) == explicitParameters(b);
}

Finding compareEntries(Side& a, Side& b, const std::string& name, const Signature* signature,
                       const Settings& settings) {
  const bool isCalled = signature && signature->convention != Convention::Kernel;
  Kernel first, second;
  try {
    unsigned waveSize = settings.waveSize;
    if (waveSize == 0 && !signature && kernelOf(a, name, 64).stage)
      waveSize = a.evidentWaveSize().value_or(b.evidentWaveSize().value_or(32));
    first = isCalled ? describeCall(a, *signature) : kernelOf(a, name, waveSize);
    second = isCalled ? describeCall(b, *signature) : kernelOf(b, name, waveSize);
  } catch (const Error& error) {
    return {name, Verdict::Differ, error.what()};
  }
  if (!haveOneInterface(first, second))
    return {name, Verdict::Differ, "the stages or the layouts of the arguments are not the same"};
  return Comparison(a, b, first, second, signature, settings).run();
}

} // namespace

Finding compare(Side& a, Side& b, const std::string& name, const Settings& settings) {
  return compareEntries(a, b, name, nullptr, settings);
}

Finding compare(Side& a, Side& b, const Signature& signature, const Settings& settings) {
  return compareEntries(a, b, signature.name, &signature, settings);
}

Usage coverageOf(const Side& side) { return coverageOf(side, side.object.functions()); }

} // namespace swell::emu::diff
