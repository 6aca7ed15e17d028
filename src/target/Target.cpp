// The processor table, and the parsing of -mcpu and -mattr.
#include "target/Target.h"

#include "support/Error.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace swell {
namespace {

using enum Feature;

// Source: AMDGPUUsage, "Processors" and "ELF Code Object", and LLVM's AMDGPU.td.
constexpr FeatureSet kGfx110x = {ArchitectedScratch,
                                 BackOffBarrier,
                                 DelayAlu,
                                 PackedWorkItemIds,
                                 ScalarMulHi,
                                 TwoConstantBusSlots,
                                 Vop3Literal,
                                 Vopd,
                                 MadIntraForwardBug,
                                 ScratchSvsSwizzleBug,
                                 TrapIgnoredBug,
                                 ValuMaskWriteHazard,
                                 ValuPartialForwardingHazard,
                                 ValuTransUseHazard,
                                 VcmpxPermlaneHazard,
                                 LdsDirectHazard,
                                 VgprRelease,
                                 VopdSourceParityBug,
                                 WmmaOverlapHazard};

constexpr Processor kProcessors[] = {
    // clang-format off
    // name     generation         ELF   features                                  VGPRs granule waves SGPRs LDS
    {"gfx1100", Generation::Gfx11, 0x41, kGfx110x | FeatureSet{UserSgprInit16Bug}, 1536, 24,     16,   106,  65536},
    {"gfx1101", Generation::Gfx11, 0x46, kGfx110x,                                 1536, 24,     16,   106,  65536},
    {"gfx1102", Generation::Gfx11, 0x47, kGfx110x | FeatureSet{UserSgprInit16Bug}, 1024, 16,     16,   106,  65536},
    {"gfx1103", Generation::Gfx11, 0x44, kGfx110x,                                 1024, 16,     16,   106,  65536},
    // clang-format on
};

/// The other processors that LLVM 22 knows.
constexpr std::string_view kUnsupportedProcessors[] = {
    // clang-format off
    "gfx600", "gfx601", "gfx602", "gfx700", "gfx701", "gfx702", "gfx703", "gfx704", "gfx705",
    "gfx801", "gfx802", "gfx803", "gfx805", "gfx810",
    "gfx900", "gfx902", "gfx904", "gfx906", "gfx908", "gfx909", "gfx90a", "gfx90c", "gfx942", "gfx950",
    "gfx1010", "gfx1011", "gfx1012", "gfx1013", "gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035",
    "gfx1036", "gfx1150", "gfx1151", "gfx1152", "gfx1153", "gfx1200", "gfx1201", "gfx1250", "gfx1251",
    "gfx9-generic", "gfx9-4-generic", "gfx10-1-generic", "gfx10-3-generic", "gfx11-generic", "gfx12-generic",
    "bonaire", "carrizo", "fiji", "hainan", "hawaii", "iceland", "kabini", "kaveri", "mullins", "oland", "pitcairn",
    "polaris10", "polaris11", "stoney", "tahiti", "tonga", "tongapro", "verde",
    // clang-format on
};

constexpr unsigned kAddressableVgprs = 256;
constexpr unsigned kSimdsPerComputeUnit = 2;
constexpr unsigned kBarriersPerComputeUnit = 16;

constexpr unsigned divideUp(unsigned value, unsigned divisor) { return (value + divisor - 1) / divisor; }

std::string quoted(std::string_view text) { return "'" + std::string(text) + "'"; }

[[noreturn]] void refuseProcessor(std::string_view name) {
  std::string supported;
  for (const Processor& processor : kProcessors)
    supported.append(supported.empty() ? "" : ", ").append(processor.name);
  if (std::ranges::count(kUnsupportedProcessors, name) != 0)
    fail("processor " + quoted(name) + " is not supported yet; Swell supports " + supported);

  constexpr unsigned kMaxTypos = 3;
  const auto distance = [&](const Processor& processor) {
    return llvm::StringRef(name).edit_distance_insensitive(processor.name, true, kMaxTypos);
  };
  const Processor& nearest = *std::ranges::min_element(kProcessors, {}, distance);
  fail("unknown processor " + quoted(name) +
       (distance(nearest) <= kMaxTypos ? "; did you mean " + quoted(nearest.name) + "?"
                                       : "; Swell supports " + supported));
}

/// Applies one "+name" or "-name". Front ends list every ability of the processor too, which the table knows already,
/// and LLVM's tuning switches mean nothing here; so, as in llc, no name is an error.
void applyAttribute(Target& target, llvm::StringRef attribute) {
  const bool enable = !attribute.consume_front("-");
  attribute.consume_front("+");
  if (attribute == "wavefrontsize32")
    target.waveSize = enable ? 32 : 64;
  else if (attribute == "wavefrontsize64")
    target.waveSize = enable ? 64 : 32;
  else if (attribute == "cumode")
    target.features = enable ? target.features | FeatureSet{CuMode} : target.features.without({CuMode});
}

/// A work-group's waves share one compute unit, or the two of a work-group processor.
unsigned computeUnitsPerGroup(const Target& target) { return target.has(CuMode) ? 1 : 2; }
unsigned simdsPerGroup(const Target& target) { return kSimdsPerComputeUnit * computeUnitsPerGroup(target); }

unsigned vgprFile(const Target& target) { return target.processor->vgprFile / target.maskDwords(); }
unsigned vgprGranule(const Target& target) { return target.processor->vgprGranule / target.maskDwords(); }

} // namespace

const Processor* findProcessor(std::string_view name) {
  const Processor* found = std::ranges::find(kProcessors, name, &Processor::name);
  return found == std::end(kProcessors) ? nullptr : found;
}

const Processor* findProcessorByElfMachine(unsigned machine) {
  const Processor* found = std::ranges::find(kProcessors, machine, &Processor::elfMachine);
  return found == std::end(kProcessors) ? nullptr : found;
}

Target Target::parse(std::string_view cpu, std::string_view attributes) {
  const auto [name, settings] = llvm::StringRef(cpu).split(':');
  const Processor* processor = findProcessor(name);
  if (!processor)
    refuseProcessor(name);
  if (!settings.empty())
    fail("processor " + quoted(name) + " has no setting " + quoted(settings));

  Target target{.processor = processor, .features = processor->features, .waveSize = 32};
  for (llvm::StringRef rest = attributes; !rest.empty();) {
    const auto [attribute, tail] = rest.split(',');
    applyAttribute(target, attribute.trim());
    rest = tail;
  }
  return target;
}

unsigned Target::wavesWithVgprs(unsigned vgprs) const {
  const unsigned granules = std::max(divideUp(vgprs, vgprGranule(*this)), 1U);
  return std::clamp<unsigned>(vgprFile(*this) / vgprGranule(*this) / granules, 1, processor->maxWaves);
}

unsigned Target::vgprsForWaves(unsigned waves) const {
  const unsigned granules = vgprFile(*this) / vgprGranule(*this) / std::clamp<unsigned>(waves, 1, processor->maxWaves);
  return std::min(granules * vgprGranule(*this), kAddressableVgprs);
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
