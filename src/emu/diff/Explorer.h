// Chooses the next trial. Trials that reached new code are kept, and others are made from them: by changing a word so
// that a comparison has an outcome that it has not had, or at random.
#pragma once

#include "emu/diff/Provenance.h"

#include <llvm/ADT/DenseSet.h>

namespace swell::emu::diff {

class Explorer {
public:
  Explorer(uint64_t seed, Generation generation, bool triesEdges)
      : dice_(seed), generation_(generation), triesEdges_(triesEdges) {}

  /// One that knows the bounds of loops too, and no trial.
  Explorer branch(uint64_t seed) const;

  Trial next();
  /// Notes the outcomes of a trial's comparisons, and returns whether any is new.
  bool noteOutcomes(std::span<const Hint> hints);
  /// Keeps a trial that showed something new, and follows its hints.
  void keep(const Inputs& inputs, std::span<const Hint> hints);
  /// Takes a trial from which to make variations, and prefers it by its worth: 0 if it is invalid.
  void adopt(const Inputs& inputs, std::span<const Hint> hints, uint64_t worth);
  /// A bold variation of an adopted trial, or a mended one.
  Trial nextVariation();
  /// Tries to make the trial last kept valid, with other launches and with smaller numbers.
  void mendLast();
  /// For a trial that did not end in time: the same with a smaller launch, or with the bounds of loops lowered.
  std::optional<Trial> shortened(const Inputs& inputs, std::span<const Hint> hints, unsigned waves);
  /// Keeps the bounds lowered since the last trial began low in most trials to come, as that made it end.
  void keepBounds();
  /// Makes small numbers and launches more likely, as a trial did not end in time.
  void noteOverrun() { ++overruns_; }
  /// Whether a comparison suggests a trial that has not been made.
  bool hasLeads() const { return !leads_.empty(); }

private:
  /// A hint, with the word that it is about.
  struct Clue : Hint {
    uint32_t word;
  };
  struct Parent {
    Trial trial;
    std::vector<Inputs::Number> uniforms;
    std::vector<Inputs::Number> varyings;
    std::vector<Clue> clues;
    uint64_t worth = 0;
  };
  struct Lead {
    enum class Kind : uint8_t { Relation, Keys, Launch, FullGroup, Taming };

    Kind kind;
    size_t parent;
    size_t clue = 0;
    Relation relation = Relation::Equal;
  };

  bool isWary();
  uint32_t rollShape();
  Palette rollPalette();
  Trial fresh();
  Trial varied(const Parent& parent);
  std::optional<Trial> follow(const Lead& lead);
  std::optional<Trial> followLastLead();
  Trial bounded(Trial trial);

  bool isSeen(const Hint& hint, Relation relation) const;
  void tame(Trial& trial);
  void grow(Trial& trial, const Parent& parent);
  void steer(Trial& trial, const Clue& clue, uint32_t wanted);
  void steerAtRandom(Trial& trial, const Clue& clue);

  Dice dice_;
  Generation generation_;
  bool triesEdges_;
  unsigned made_ = 0;
  unsigned overruns_ = 0;
  std::vector<Parent> parents_;
  std::vector<Lead> leads_;
  std::vector<Trial::Range> bounds_;
  std::vector<Trial::Range> lowered_;
  uint32_t largestShape_ = UINT32_MAX;
  std::optional<uint32_t> loweredShape_;
  llvm::DenseSet<uint64_t> outcomes_;          ///< of comparisons, as `outcomeOf` names them
  llvm::DenseMap<uint64_t, uint8_t> attempts_; ///< leads towards each outcome
};

} // namespace swell::emu::diff
