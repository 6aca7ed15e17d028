// Processors and their features. Code outside this folder asks for a feature or a limit, never for a name.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace swell {

/// Processors of one generation share opcode numbers and instruction layouts.
enum class Generation : uint8_t { Gfx6, Gfx7, Gfx8, Gfx9, Gfx90a, Gfx942, Gfx10, Gfx11, Gfx12 };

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
      bits_ |= bit(feature);
  }
  constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  constexpr bool hasAll(FeatureSet other) const { return (bits_ & other.bits_) == other.bits_; }
  constexpr FeatureSet operator|(FeatureSet other) const { return fromBits(bits_ | other.bits_); }
  constexpr FeatureSet without(FeatureSet other) const { return fromBits(bits_ & ~other.bits_); }
  constexpr bool operator==(const FeatureSet&) const = default;

private:
  using Bits = unsigned __int128;
  static_assert(static_cast<unsigned>(Feature::Count) <= 8 * sizeof(Bits));
  static constexpr Bits bit(Feature feature) { return Bits{1} << static_cast<unsigned>(feature); }
  static constexpr FeatureSet fromBits(Bits bits) {
    FeatureSet set;
    set.bits_ = bits;
    return set;
  }
  Bits bits_ = 0;
};

struct Processor {
  std::string_view name;
  Generation generation;
  uint8_t elfMachine; ///< EF_AMDGPU_MACH
  FeatureSet features;
  uint16_t vgprFile;   ///< VGPRs per SIMD, for the narrowest wave
  uint8_t vgprGranule; ///< likewise
  uint8_t maxWaves;    ///< per SIMD
  uint8_t sgprs;       ///< addressable, without VCC
  uint32_t ldsBytes;   ///< the most that one work-group may have
};

const Processor* findProcessor(std::string_view name);
const Processor* findProcessorByElfMachine(unsigned machine);

/// A processor with the settings of one function.
struct Target {
  const Processor* processor = nullptr;
  FeatureSet features;
  uint8_t waveSize = 0;

  /// `cpu` is as in -mcpu, and `attributes` as in -mattr ("+a,-b"; a later one wins). Fails on an unknown processor.
  static Target parse(std::string_view cpu, std::string_view attributes = {});

  bool has(Feature feature) const { return features.has(feature); }
  Generation generation() const { return processor->generation; }
  /// SGPRs in a lane mask.
  unsigned maskDwords() const { return waveSize / 32; }
  /// Distinct SGPRs and literals that one VALU instruction may read.
  unsigned constantBusLimit() const { return has(Feature::TwoConstantBusSlots) ? 2 : 1; }
  /// The most scratch per lane. A wave's share is set in units of 256 bytes in 15 bits from gfx11, and before that in
  /// units of 1024 bytes in 13 bits.
  unsigned maxScratchBytes() const {
    return (generation() >= Generation::Gfx11 ? 256 * 0x7fff : 1024 * 0x1fff) / waveSize;
  }

  unsigned wavesWithVgprs(unsigned vgprs) const;
  /// The most VGPRs with which `waves` waves fit on a SIMD.
  unsigned vgprsForWaves(unsigned waves) const;
  /// Waves that one SIMD must hold for a work-group of this many lanes to be launched.
  unsigned wavesToLaunch(unsigned groupLanes) const;
  /// Waves per SIMD that LDS leaves room for.
  unsigned wavesWithLds(unsigned ldsBytes, unsigned groupLanes) const;
};

} // namespace swell
