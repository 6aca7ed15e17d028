// Image and sampler descriptors, apart from where each generation keeps their fields.
#pragma once

#include "emu/image/Request.h"

namespace swell::emu {

/// The place of a texel in a mip level of a view.
struct TexelPosition {
  u32 x = 0;
  u32 y = 0;
  u32 slice = 0; ///< a layer, a face or the z coordinate
  u32 sample = 0;
};

/// Texels lie with no padding in the order sample, x, y, slice, mip level. Only the rows of level 0 may have a pitch.
struct Image {
  /// Empty for an unbound resource. Faults if the words are not an image's, or its layout is not emulated.
  static std::optional<Image> decode(Generation generation, const ImageWords& words);
  /// Fails if a value does not fit its field.
  ImageWords encode(Generation generation) const;
  /// The descriptor of a typed buffer with the texels of the first row.
  Dwords encodeAsBuffer(Generation generation) const;

  /// Of the view, whose level 0 is `firstLevel`.
  u32 levels() const { return lastLevel - firstLevel + 1; }
  /// The width, the height and the slices of the view.
  std::array<u32, 3> extent(u32 level) const;
  /// Empty outside the view.
  std::optional<u64> addressOf(TexelPosition position, u32 level) const;
  /// Of all levels below this one, whatever the view.
  u64 bytesBefore(u32 level) const;

  u64 base = 0;
  DataFormat format{};
  Swizzle swizzle;
  Dimension dimension = Dimension::Plane;
  u32 width = 1;
  u32 height = 1;
  u32 slices = 1;
  u32 pitch = 0; ///< in texels, if more than the width
  u32 samples = 1;
  u32 firstLayer = 0;
  u32 firstLevel = 0;
  u32 lastLevel = 0;
  double leastLevel = 0;
  double warningLevel = 0; ///< lwe reports a level of detail below this
};

/// The values of the enumerations are those of the fields.
struct Sampler {
  enum class Addressing : u8 {
    Wrap,
    Mirror,
    Clamp,
    MirrorOnce,
    HalfBorder,
    MirrorOnceHalfBorder,
    Border,
    MirrorOnceBorder
  };
  enum class Filter : u8 { None, Nearest, Linear };
  enum class Reduction : u8 { Blend, Least, Greatest };
  enum class Border : u8 { Transparent, Black, White, FromTable };

  static Sampler decode(Generation generation, const Dwords& words);
  Dwords encode(Generation generation) const;

  std::array<Addressing, 3> addressing{Addressing::Clamp, Addressing::Clamp, Addressing::Clamp};
  bool magnifiesLinearly = false;
  bool minifiesLinearly = false;
  Filter depthFilter = Filter::None; ///< None leaves it to the two above
  Filter mipFilter = Filter::None;
  Reduction reduction = Reduction::Blend;
  Border border = Border::Transparent;
  u8 comparison = 0; ///< the relations of the reference to the texel that pass: 1 is less, 2 equal and 4 greater
  bool isUnnormalized = false;
  bool truncates = false; ///< a nearest texel is chosen without first rounding the coordinate
  double leastLevel = 0;
  double greatestLevel = 15;
  double bias = 0;
};

} // namespace swell::emu
