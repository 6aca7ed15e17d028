// Processors and their features. Code outside this folder asks for a feature or a limit, never for a name.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace swell {

/// Processors of one generation share opcode numbers and instruction layouts. Gfx9 includes gfx908, and Gfx942 gfx950.
enum class Generation : uint8_t { Gfx6, Gfx7, Gfx8, Gfx9, Gfx90a, Gfx942, Gfx10, Gfx11, Gfx12 };
constexpr unsigned kGenerations = static_cast<unsigned>(Generation::Gfx12) + 1;

/// A bit for each group of processors that have the same instructions. They are for the tables of target and mc.
using InstructionSets = uint32_t;

namespace isa {
// clang-format off
constexpr InstructionSets
    Gfx6 = 1 << 0, Gfx7 = 1 << 1, Gfx8 = 1 << 2,
    Gfx900 = 1 << 3, Gfx904 = 1 << 4, Gfx906 = 1 << 5, Gfx908 = 1 << 6, Gfx9Generic = 1 << 7,
    Gfx90a = 1 << 8, Gfx942 = 1 << 9, Gfx950 = 1 << 10, Gfx94Generic = 1 << 11,
    Gfx1010 = 1 << 12, Gfx1011 = 1 << 13, Gfx1013 = 1 << 14, Gfx1030 = 1 << 15,
    Gfx1100 = 1 << 16, Gfx1150 = 1 << 17, Gfx12 = 1 << 18;
// clang-format on
constexpr InstructionSets Gfx67 = Gfx6 | Gfx7, Gfx9 = Gfx900 | Gfx904 | Gfx906 | Gfx908 | Gfx9Generic;
constexpr InstructionSets Gfx94 = Gfx942 | Gfx950 | Gfx94Generic, Gfx101 = Gfx1010 | Gfx1011 | Gfx1013;
constexpr InstructionSets Gfx10 = Gfx101 | Gfx1030, Gfx11 = Gfx1100 | Gfx1150;
// Each "Up" stays within its line: GCN with CDNA, or RDNA.
constexpr InstructionSets Cdna2Up = Gfx90a | Gfx94, Gcn5Up = Gfx9 | Cdna2Up, Gcn3Up = Gfx8 | Gcn5Up;
constexpr InstructionSets Gcn = Gfx67 | Gcn3Up, Rdna3Up = Gfx11 | Gfx12, Rdna = Gfx10 | Rdna3Up;
constexpr InstructionSets Before11 = Gcn | Gfx10, All = Gcn | Rdna;

/// Indexed by Generation.
constexpr InstructionSets kOfGeneration[kGenerations] = {Gfx6, Gfx7, Gfx8, Gfx9, Gfx90a, Gfx94, Gfx10, Gfx11, Gfx12};
} // namespace isa

enum class Feature : uint8_t {
#define FEATURE(name) name,
#include "target/Features.def"
  Count
};

class FeatureSet {
public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (Feature feature : features)
      words_[wordOf(feature)] |= bitOf(feature);
  }
  constexpr bool has(Feature feature) const { return (words_[wordOf(feature)] & bitOf(feature)) != 0; }
  constexpr bool hasAll(FeatureSet other) const { return other.without(*this) == FeatureSet{}; }
  constexpr FeatureSet operator|(FeatureSet other) const {
    for (unsigned word = 0; word < kWords; ++word)
      other.words_[word] |= words_[word];
    return other;
  }
  constexpr FeatureSet without(FeatureSet other) const {
    for (unsigned word = 0; word < kWords; ++word)
      other.words_[word] = words_[word] & ~other.words_[word];
    return other;
  }
  constexpr bool operator==(const FeatureSet&) const = default;

private:
  static constexpr unsigned kWords = (static_cast<unsigned>(Feature::Count) + 63) / 64;
  static constexpr unsigned wordOf(Feature feature) { return static_cast<unsigned>(feature) / 64; }
  static constexpr uint64_t bitOf(Feature feature) { return uint64_t{1} << static_cast<unsigned>(feature) % 64; }
  uint64_t words_[kWords] = {};
};

struct Processor {
  std::string_view name;
  Generation generation;
  InstructionSets instructionSet; ///< one of them
  uint8_t elfMachine;             ///< EF_AMDGPU_MACH
  FeatureSet features;
  uint16_t vgprFile;   ///< VGPRs per SIMD, for the narrowest wave
  uint8_t vgprGranule; ///< likewise
  uint8_t maxWaves;    ///< per SIMD
  uint8_t sgprs;       ///< that code may use, whatever `Target::extraSgprs` adds
  uint32_t ldsBytes;   ///< the most that one work-group may have

  /// Not 0 for a generic target, whose code runs on a family of processors and needs code object version 6.
  constexpr unsigned genericVersion() const { return name.ends_with("-generic") ? 1 : 0; }
};

std::span<const Processor> allProcessors();
/// Also by a marketing name.
const Processor* findProcessor(std::string_view name);
const Processor* findProcessorByElfMachine(unsigned machine);

/// The entries of an -mattr list that name no feature of LLVM's, and which `Target::parse` passes over.
std::vector<std::string_view> unknownAttributes(std::string_view attributes);

/// What code assumes of xnack or sramecc, in the order of the values in an ELF header's flags.
enum class Setting : uint8_t { Unsupported, Any, Off, On };

/// A processor with the settings of one function.
struct Target {
  const Processor* processor = nullptr;
  FeatureSet features;
  uint8_t waveSize = 0;
  Setting xnack = Setting::Unsupported;
  Setting sramEcc = Setting::Unsupported;

  /// `cpu` is as in -mcpu, with settings such as ":xnack+" if any, and `attributes` as in -mattr ("+a,-b"; a later one
  /// wins). Fails on an unknown processor.
  static Target parse(std::string_view cpu, std::string_view attributes = {});
  /// The target that an ELF header's flags name, with its usual wave size.
  static std::optional<Target> fromElfFlags(uint32_t flags);

  /// The processor and its settings, as in "gfx90a:sramecc+:xnack-".
  std::string id() const;
  /// For code object version 4 and later.
  uint32_t elfFlags() const;

  bool has(Feature feature) const { return features.has(feature); }
  Generation generation() const { return processor->generation; }
  bool isIn(InstructionSets sets) const { return (processor->instructionSet & sets) != 0; }
  /// SGPRs in a lane mask.
  unsigned maskDwords() const { return waveSize / 32; }
  /// Distinct SGPRs and literals that one VALU instruction may read.
  unsigned constantBusLimit() const { return has(Feature::TwoConstantBusSlots) ? 2 : 1; }
  /// The most scratch per lane.
  unsigned maxScratchBytes() const;

  /// What VGPRs and AGPRs together take of the file, which is the count that the next two functions mean.
  unsigned combinedVgprs(unsigned vgprs, unsigned agprs) const;
  unsigned wavesWithVgprs(unsigned vgprs) const;
  /// The most VGPRs with which `waves` waves fit on a SIMD. In a unified file, those beyond 256 can only be AGPRs.
  unsigned vgprsForWaves(unsigned waves) const;

  /// The SGPRs that VCC, XNACK_MASK and FLAT_SCRATCH add to a kernel's count.
  unsigned extraSgprs(bool usesVcc, bool usesFlatScratch) const;
  /// `sgprs` includes the extra ones. From gfx10, SGPRs limit nothing.
  unsigned wavesWithSgprs(unsigned sgprs) const;
  /// The most SGPRs, beside `extra` extra ones, with which `waves` waves fit on a SIMD.
  unsigned sgprsForWaves(unsigned waves, unsigned extra) const;

  /// Waves that one SIMD must hold for a work-group of this many lanes to be launched.
  unsigned wavesToLaunch(unsigned groupLanes) const;
  /// Waves per SIMD that LDS leaves room for.
  unsigned wavesWithLds(unsigned ldsBytes, unsigned groupLanes) const;
};

} // namespace swell
