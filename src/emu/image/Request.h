// What an image instruction asks for, apart from how its operands are encoded, and who answers.
#pragma once

#include "emu/image/DataFormat.h"

namespace swell::emu {

/// In the order of `Modifiers::dim`, and of a descriptor's types.
enum class Dimension : u8 { Line, Plane, Volume, Cube, LineArray, PlaneArray, Multisample, MultisampleArray };

struct DimensionInfo {
  std::string_view name;
  u8 axes;        ///< the coordinates that run along texels come first
  bool hasLayers; ///< then a layer or a face
  bool hasSamples;

  bool hasSlices() const { return hasLayers || axes == 3; }
  unsigned coordinates() const { return axes + hasLayers + hasSamples; }
};

constexpr DimensionInfo kDimensionInfo[] = {
    {"1d", 1, false, false},    {"2d", 2, false, false},        {"3d", 3, false, false},
    {"cube", 2, true, false},   {"1darray", 1, true, false},    {"2darray", 2, true, false},
    {"2dmsaa", 2, false, true}, {"2darraymsaa", 2, true, true},
};

constexpr const DimensionInfo& shapeOf(Dimension dimension) { return kDimensionInfo[static_cast<size_t>(dimension)]; }

using ImageWords = std::array<u32, 8>;

/// What all lanes have in common.
struct ImageOperation {
  enum class Kind : u8 { Load, LoadSamples, Store, Atomic, Sample, Gather, GatherRow, Size, LevelOfDetail, Ray };
  /// The _pck forms move the bits of a texel with no conversion.
  enum class Packing : u8 { None, Unsigned, Signed };

  bool hasSampler() const { return kind >= Kind::Sample && kind != Kind::Size && kind != Kind::Ray; }

  Opcode opcode{};
  Kind kind = Kind::Load;
  Packing packing = Packing::None;
  Dimension dimension = Dimension::Line;
  u8 component = 0; ///< the one of which a gather, or a load of samples, takes four values
  bool isUnnormalized = false;
  bool compares = false;
  bool hasGradients = false; ///< given or implicit; they decide the level of detail
  bool hasHalves = false;    ///< d16: a store's data has 16 bits in each channel
  bool reportsFailure = false;
  bool reportsWarning = false;
  MemoryOperation atomic;
  ImageWords resource{}; ///< a descriptor of 128 bits ends in zeros
  Dwords sampler{};
};

/// One lane's operands. Equivalent instructions make equal requests: 16-bit addresses are widened, and what an
/// instruction leaves out is zero. With a sampler, all but `offsets` are the bits of floats.
struct ImageRequest {
  Dwords coordinates{};
  u32 level = 0; ///< a mip level, or a level of detail
  u32 leastLevel = 0;
  u32 bias = 0;
  u32 offsets = 0;
  u32 reference = 0;                             ///< of a comparison
  std::array<std::array<u32, 3>, 2> gradients{}; ///< across the screen and down it
  Dwords data{};                                 ///< of a store or an atomic, by channel
  std::array<u32, 12> ray{};                     ///< a 64-bit node, the extent, origin, direction and its inverse
};

struct ImageReply {
  static constexpr u32 kTexelMissing = 1, kLevelWarning = 2;

  Dwords channels{};                ///< all four, whatever dmask is
  Numeric numeric = Numeric::Float; ///< says how d16 narrows them
  u32 status = 0;
};

/// Answers image instructions. A TexelServer does, from memory, unless `Memory::imageServer` names another.
class ImageServer {
public:
  virtual ~ImageServer() = default;

  /// Called for each active lane in turn, after the operands of all have been read.
  virtual ImageReply serve(Wave& wave, const ImageOperation& operation, const ImageRequest& request) = 0;

  /// Before gfx10 an instruction says only whether it has layers, and the descriptor decides what addresses it reads.
  virtual Dimension dimensionOf(const Target& /*target*/, const ImageOperation& operation) {
    return operation.dimension;
  }
};

class TexelServer final : public ImageServer {
public:
  ImageReply serve(Wave& wave, const ImageOperation& operation, const ImageRequest& request) override;
  Dimension dimensionOf(const Target& target, const ImageOperation& operation) override;
};

} // namespace swell::emu
