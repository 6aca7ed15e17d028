// Compares one entry point of two objects, on one set of inputs after another until no more code is reached.
#pragma once

#include "emu/diff/Side.h"
#include "emu/diff/Signature.h"

namespace swell::emu::diff {

struct Settings {
  uint32_t seed = 1;
  uint32_t effort = 1; ///< multiplies the limits on trials and instructions
  uint32_t maxTrials = UINT32_MAX;
  bool triesEdges = false; ///< half of the trials have values from the ends of their ranges
  double tolerance = 0;
  bool strict = false;     ///< B may not break the waived rules
  uint32_t waveSize = 0;   ///< of a shader that declares none; 0 is to tell from the code
  uint32_t groupLanes = 0; ///< of a shader; 0 is one wave
  uint32_t mutants = 0;
  bool discipline = false; ///< B must read, share and wait as A does
  bool modelsCycles = false;
};

enum class Verdict : uint8_t { Same, Differ, Inconclusive };

/// The first two are summed over the trials that agreed.
struct Usage {
  uint64_t instructions = 0;
  uint64_t cycles = 0;
  uint64_t reached = 0; ///< of the instructions in the code
  uint64_t code = 0;
};

struct Finding {
  std::string name;
  Verdict verdict = Verdict::Inconclusive;
  std::string reason;
  uint32_t trials = 0;
  std::array<Usage, 2> usage; ///< of A and B; the code is the entry point's own function
  uint32_t mutants = 0;
  std::vector<std::string> survivors;
};

Finding compare(Side& a, Side& b, const std::string& name, const Settings& settings);
Finding compare(Side& a, Side& b, const Signature& signature, const Settings& settings);

/// The instructions of all functions, and how many of them have been reached.
Usage coverageOf(const Side& side);

} // namespace swell::emu::diff
