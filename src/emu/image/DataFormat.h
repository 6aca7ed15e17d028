// The formats of texels and of the elements of typed buffers.
// Source: "RDNA 3 Instruction Set Architecture", 9.3, 9.6 and 10.7, and the like tables of Vega and RDNA 2.
#pragma once

#include "emu/semantics/Values.h"

namespace swell::emu {

/// Up to four dwords of one lane, or the bytes of one element of memory.
using Dwords = std::array<u32, 4>;

/// One of the values of one or two dwords that lie side by side.
inline u64 join(const Dwords& data, unsigned index, unsigned dwords) {
  return dwords == 1 ? data[index] : data[2 * index] | u64{data[2 * index + 1]} << 32;
}

/// The values are those of the field that descriptors have before gfx10.
enum class Numeric : u8 { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float = 7, Srgb = 9 };

constexpr bool isInteger(Numeric numeric) { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
constexpr u32 oneIn(Numeric numeric) { return isInteger(numeric) ? 1 : toBits(1.0f); }

/// From a 32-bit component to the 16 bits that a d16 instruction has, and back.
u16 narrow(u32 component, Numeric numeric);
u32 widen(u16 component, Numeric numeric);

/// What a descriptor's dst_sel puts in each channel: 0 and 1 are those constants, and 4 to 7 components in memory.
struct Swizzle {
  static constexpr u8 kZero = 0, kOne = 1, kX = 4;

  /// From four fields of three bits.
  static Swizzle fromBits(u32 bits);

  Dwords toChannels(const Dwords& components, Numeric numeric) const;
  /// A component that several channels select takes the first of them.
  Dwords toComponents(const Dwords& channels) const;

  std::array<u8, 4> selectors{kX, kX + 1, kX + 2, kX + 3};
};

struct DataFormat {
  /// Before gfx10 a format is two fields. Its code here has the layout in the low bits, and the Numeric above them.
  static constexpr unsigned kBufferLayoutBits = 4, kImageLayoutBits = 6;

  /// Empty for the invalid format, which marks an unbound resource, and for those that are not emulated.
  static std::optional<DataFormat> fromCode(Generation generation, unsigned code, unsigned layoutBits);
  /// The code for an image, if there is one.
  std::optional<unsigned> code(Generation generation) const;

  unsigned bytes() const { return (widths[0] + widths[1] + widths[2] + widths[3]) / 8; }
  unsigned components() const { return 4 - std::ranges::count(widths, 0); }

  /// From memory to 32-bit components, and back.
  Dwords unpack(const Dwords& element) const;
  Dwords pack(const Dwords& components) const;

  bool operator==(const DataFormat&) const = default;

  std::array<u8, 4> widths; ///< in bits, from x on; 0 for a component that is not stored
  Numeric numeric;
};

} // namespace swell::emu
