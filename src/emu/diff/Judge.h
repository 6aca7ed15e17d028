// Decides whether the candidate, B, agrees with the reference, A, on one set of inputs.
//
// A mismatch counts only if the program defines the word. To find that out the reference is run again: under a race
// detector, and with other garbage and its waves in the other order.
#pragma once

#include "emu/diff/Mismatch.h"
#include "emu/diff/Runner.h"

#include <llvm/ADT/DenseSet.h>

namespace swell::emu::diff {

/// What the program leaves open on some inputs.
struct Latitude {
  std::string whole; ///< why nothing is defined, if that is so
  Races races;
  llvm::DenseSet<uint32_t> sites; ///< the reference's stores and exports whose values vary
  bool ldsVaries = false;
};

/// Inputs on which the reference ran to its end.
struct Case {
  Inputs inputs;
  Run reference;
  std::optional<Latitude> latitude; ///< found when first needed
};

struct Judgement {
  enum class Kind : uint8_t { Agrees, Differs, Undefined };

  Kind kind;
  std::string reason;
  Run candidate;
};

/// Whether a correct program can break this rule when its inputs are invalid.
bool dependsOnInputs(std::string_view rule);

class Judge {
public:
  /// With `discipline`, B must also agree in all that Discipline.h describes.
  Judge(Runner& a, Runner& b, double tolerance, bool discipline);

  Judgement judge(Case& trial, bool modelsCycles = false);
  /// The same, but it tries much more garbage before it calls a mismatch a difference.
  Judgement judgeThoroughly(Case& trial, bool modelsCycles = false);

  /// What all runs have in common.
  const RunOptions& options() const { return options_; }
  RunOptions optionsFor(const Case& trial) const;
  /// Whether a mismatch on these inputs would count.
  bool isValid(Case& trial) { return findInvalidity(trial).whole.empty(); }

private:
  Latitude findInvalidity(Case& trial);
  Latitude findLatitude(Case& trial, uint64_t disturbances);
  const Latitude& latitudeOf(Case& trial);
  Judgement judgeFault(Case& trial, Run candidate);
  std::string findIndiscipline(Case& trial, const Run& candidate);
  Judgement judgeDiscipline(Case& trial, Run candidate);
  bool agreeWithoutDerivatives(Case& trial);
  std::string describe(const Mismatch& mismatch, size_t count) const;

  Runner& a_;
  Runner& b_;
  double tolerance_;
  bool discipline_;
  RunOptions options_;
};

} // namespace swell::emu::diff
