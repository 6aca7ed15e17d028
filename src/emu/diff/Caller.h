// Stands in for the caller of a function, or for the driver's code around a shader. It passes made-up arguments, takes
// the results as outputs, and checks that the registers which survive a call have done so.
//
// Source: LLVM's "User Guide for AMDGPU Backend", "Non-Kernel Functions", and the code that LLVM 22 emits.
#pragma once

#include "emu/diff/Side.h"
#include "emu/diff/Signature.h"

namespace swell::emu::diff {

/// A launch of one wave that starts in the function. Fails if the object has none of that name.
Kernel describeCall(const Side& side, const Signature& signature);

class Caller {
public:
  Caller(const Signature& signature, bool needsWholeWave) : signature_(signature), needsWholeWave_(needsWholeWave) {}

  /// With `provenance`, this fixes the arguments and notes their origins.
  void call(Wave& wave, Inputs& inputs, Provenance* provenance, Provenance::Origins* origins);
  void takeResults(Wave& wave, World& world) const;

private:
  void prepareFrame(Wave& wave, uint32_t seed);
  void passArguments(Wave& wave, Inputs& inputs, Provenance* provenance, Provenance::Origins* origins) const;
  void checkSurvivors(Wave& wave) const;
  void recordFrame(const Wave& wave, World& world) const;

  const Signature& signature_;
  bool needsWholeWave_; ///< matrix instructions read inactive lanes too
  uint64_t exec_ = 0;
  decltype(Wave::sgprs) sgprs_{};
  std::vector<uint32_t> vgprs_;
  std::vector<uint8_t> frames_; ///< the caller's, lane after lane, if an argument points there
};

} // namespace swell::emu::diff
