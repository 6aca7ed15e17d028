// Buffer descriptors and data formats.
// Source: "RDNA 3 Instruction Set Architecture", 9.3 to 9.6 and 10.7.
#pragma once

#include "emu/semantics/Values.h"

namespace swell::emu {

/// Up to four dwords of one lane, or the bytes of one element of memory.
using Dwords = std::array<u32, 4>;

class BufferDescriptor {
public:
  explicit BufferDescriptor(const u32* words) : words_{words[0], words[1], words[2], words[3]} {}

  u64 base() const { return words_[0] | u64{words_[1] & 0xffff} << 32; }
  u32 stride() const { return extractField(words_[1], 16, 14); }
  u32 records() const { return words_[2]; }
  unsigned format() const { return extractField(words_[3], 12, 6); }
  /// 0 and 1 are those constants, and 4 to 7 are the components in memory.
  unsigned selector(unsigned component) const { return extractField(words_[3], 3 * component, 3); }
  bool addsLane() const { return extractField(words_[3], 23, 1); }
  bool isBuffer() const { return words_[3] >> 30 == 0; }

  /// Empty if the access is out of range.
  std::optional<u64> address(u32 index, u32 offset, u32 scalarOffset, unsigned bytes) const;

private:
  unsigned swizzle() const { return words_[1] >> 30; }
  bool isInRange(u32 index, u64 end, u32 scalarOffset) const;

  Dwords words_;
};

enum class Numeric : u8 { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float };

struct DataFormat {
  std::array<u8, 4> widths; ///< in bits, from x on; 0 for a component that is not stored
  Numeric numeric;

  /// Empty for the invalid format, which marks an unbound resource.
  static std::optional<DataFormat> fromCode(unsigned code);

  unsigned bytes() const { return (widths[0] + widths[1] + widths[2] + widths[3]) / 8; }
  unsigned components() const { return 4 - std::ranges::count(widths, 0); }
  bool isInteger() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
  u32 one() const { return isInteger() ? 1 : toBits(1.0f); }

  /// From memory to 32-bit components, and back.
  Dwords unpack(const Dwords& element) const;
  Dwords pack(const Dwords& components) const;
  /// From a 32-bit component to the 16 bits that a d16 instruction has, and back.
  u16 narrow(u32 component) const;
  u32 widen(u16 component) const;
};

} // namespace swell::emu
