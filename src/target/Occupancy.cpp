// How many waves fit beside each other. Source: LLVM's AMDGPUBaseInfo.cpp, namespace IsaInfo.
#include "target/Target.h"

#include <algorithm>

namespace swell {
namespace {

using enum Feature;

constexpr unsigned kAddressableVgprs = 256;
constexpr unsigned kAgprAlignment = 4;
constexpr unsigned kBarriersPerComputeUnit = 16;

/// The most SGPRs with which 10 waves fit, then 9, and so on.
constexpr uint8_t kGfx6SgprSteps[] = {48, 56, 64, 72, 80}, kGfx8SgprSteps[] = {80, 88, 100};
constexpr unsigned kWavesAtFirstStep = 10;

constexpr unsigned divideUp(unsigned value, unsigned divisor) { return (value + divisor - 1) / divisor; }

/// A work-group's waves share one compute unit, or the two of a work-group processor.
unsigned computeUnitsPerGroup(const Target& target) { return target.has(CuMode) ? 1 : 2; }
unsigned simdsPerGroup(const Target& target) { return (target.has(Wave32) ? 2 : 4) * computeUnitsPerGroup(target); }

unsigned widening(const Target& target) { return target.has(Wave32) ? target.maskDwords() : 1; }
unsigned vgprFile(const Target& target) { return target.processor->vgprFile / widening(target); }
unsigned vgprGranule(const Target& target) { return target.processor->vgprGranule / widening(target); }

std::span<const uint8_t> sgprSteps(const Target& target) {
  if (target.isIn(isa::Gfx67))
    return kGfx6SgprSteps;
  return target.isIn(isa::Gcn) ? kGfx8SgprSteps : std::span<const uint8_t>();
}

} // namespace

unsigned Target::maxScratchBytes() const {
  // A wave's share is a count of units in a field.
  const unsigned unit = isIn(isa::Rdna3Up) ? 256 : 1024, bits = isIn(isa::Gfx12) ? 18 : isIn(isa::Gfx11) ? 15 : 13;
  return unit * ((1U << bits) - 1) / waveSize;
}

unsigned Target::combinedVgprs(unsigned vgprs, unsigned agprs) const {
  if (has(UnifiedVgprFile) && agprs != 0)
    return divideUp(vgprs, kAgprAlignment) * kAgprAlignment + agprs;
  return std::max(vgprs, agprs);
}

unsigned Target::wavesWithVgprs(unsigned vgprs) const {
  const unsigned granules = std::max(divideUp(vgprs, vgprGranule(*this)), 1U);
  return std::clamp<unsigned>(vgprFile(*this) / vgprGranule(*this) / granules, 1, processor->maxWaves);
}

unsigned Target::vgprsForWaves(unsigned waves) const {
  const unsigned granules = vgprFile(*this) / vgprGranule(*this) / std::clamp<unsigned>(waves, 1, processor->maxWaves);
  return std::min(granules * vgprGranule(*this), kAddressableVgprs * (has(UnifiedVgprFile) ? 2 : 1));
}

unsigned Target::extraSgprs(bool usesVcc, bool usesFlatScratch) const {
  // Each pair lies below those before it, and so takes their room whether they are used or not.
  if (isIn(isa::Gcn) && (usesFlatScratch || has(ArchitectedScratch)))
    return isIn(isa::Gfx67) ? 4 : 6;
  if (isIn(isa::Gcn) && has(Xnack))
    return 4;
  return usesVcc ? 2 : 0;
}

unsigned Target::wavesWithSgprs(unsigned sgprs) const {
  if (isIn(isa::Rdna))
    return processor->maxWaves;
  const unsigned exceeded = std::ranges::count_if(sgprSteps(*this), [&](unsigned step) { return sgprs > step; });
  return std::min<unsigned>(kWavesAtFirstStep - exceeded, processor->maxWaves);
}

unsigned Target::sgprsForWaves(unsigned waves, unsigned extra) const {
  const unsigned step = kWavesAtFirstStep - std::min<unsigned>({waves, processor->maxWaves, kWavesAtFirstStep});
  const std::span<const uint8_t> steps = sgprSteps(*this);
  return step < steps.size() ? std::min<unsigned>(steps[step] - extra, processor->sgprs) : processor->sgprs;
}

unsigned Target::wavesToLaunch(unsigned groupLanes) const {
  return std::max(divideUp(divideUp(groupLanes, waveSize), simdsPerGroup(*this)), 1U);
}

unsigned Target::wavesWithLds(unsigned ldsBytes, unsigned groupLanes) const {
  const unsigned wavesPerGroup = std::max(divideUp(groupLanes, waveSize), 1U);
  unsigned groups = processor->maxWaves * simdsPerGroup(*this) / wavesPerGroup;
  if (wavesPerGroup > 1)
    groups = std::min(groups, kBarriersPerComputeUnit * computeUnitsPerGroup(*this));
  if (ldsBytes != 0)
    groups = std::min(groups, processor->ldsBytes * computeUnitsPerGroup(*this) / ldsBytes);
  return std::clamp<unsigned>(divideUp(groups * wavesPerGroup, simdsPerGroup(*this)), 1, processor->maxWaves);
}

} // namespace swell
