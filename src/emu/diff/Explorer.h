// Chooses the next trial. Trials that reached new code are kept, and others are made from them: by setting a word to
// what the code compared it with, or at random.
#pragma once

#include "emu/diff/Provenance.h"

#include <set>

namespace swell::emu::diff {

class Explorer {
public:
  Explorer(uint64_t seed, Generation generation, bool triesEdges)
      : dice_(seed), generation_(generation), triesEdges_(triesEdges) {}

  Trial next();
  /// Keeps a trial that reached new code.
  void keep(const Inputs& inputs, std::span<const Hint> hints);
  /// Takes a trial from which to make variations, and prefers it by its worth: 0 if it is invalid.
  void adopt(const Inputs& inputs, std::span<const Hint> hints, uint64_t worth);
  /// A bold variation of an adopted trial.
  Trial nextVariation();
  /// Tries the trial last kept in other launches.
  void reshapeLast();
  /// Makes small numbers and launches more likely, as a trial did not end in time.
  void noteOverrun() { ++overruns_; }
  /// Whether a comparison suggests a trial that has not been made.
  bool hasLeads() const { return !leads_.empty(); }

private:
  struct Parent {
    Trial trial;
    std::vector<Inputs::Uniform> uniforms;
    std::vector<Hint> hints;
    uint64_t worth = 0;
  };
  struct Lead {
    size_t parent;
    std::vector<std::pair<Key, uint32_t>> words;
    bool reshapes = false;
  };

  bool isWary();
  uint32_t rollShape();
  Palette rollPalette();
  Trial fresh();
  Trial varied(const Parent& parent);

  void tame(Trial& trial);
  void followHint(Trial& trial, const Hint& hint);

  Dice dice_;
  Generation generation_;
  bool triesEdges_;
  unsigned made_ = 0;
  unsigned overruns_ = 0;
  std::vector<Parent> parents_;
  std::vector<Lead> leads_;
  std::set<uint64_t> followed_; ///< the instructions whose hints have become leads
};

} // namespace swell::emu::diff
