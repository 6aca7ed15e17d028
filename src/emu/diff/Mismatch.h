// Comparing the outputs of two runs, word by word.
#pragma once

#include "emu/diff/Side.h"

namespace swell::emu::diff {

struct Mismatch {
  Key key;
  uint32_t bytes;      ///< that differ
  const OutputWord* a; ///< null if that side did not write the word
  const OutputWord* b;
};

/// Which unequal words count as equal. NaNs with no payload always do, and so do two addresses in
/// the objects or in one aperture.
struct Leniency {
  const Side& a;
  const Side& b;
  double tolerance = 0; ///< relative to the larger value, or to 1
};

/// To write what memory already holds is the same as not to write it.
std::vector<Mismatch> findMismatches(const Outputs& a, const Outputs& b, const Inputs& inputs,
                                     const Leniency& leniency);

/// Such as "the word at 0x1000".
std::string describe(Key key);

} // namespace swell::emu::diff
