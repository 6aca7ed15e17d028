// Random programs with no undefined or implementation-defined result.
#pragma once

#include "../Random.h"
#include "Program.h"

namespace swell::fuzz {

/// What a program may use.
struct Dialect {
  unsigned generation; ///< as in the processor's name
  unsigned waveSize;
  bool hasImages;
  bool hasTextures; ///< images may be sampled, and loads may give a status
  /// Results may depend on which lanes are active. Control flow is then such that it leaves no doubt about that.
  bool observesLanes;
};

Program generate(Random& random, const Dialect& dialect);

} // namespace swell::fuzz
