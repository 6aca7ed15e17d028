#include "emu/semantics/Buffer.h"

namespace swell::emu {
namespace {

using enum Numeric;

constexpr u8 bit(Numeric numeric) { return 1 << static_cast<unsigned>(numeric); }
constexpr u8 kFixedPoint = bit(Unorm) | bit(Snorm) | bit(Uscaled) | bit(Sscaled) | bit(Uint) | bit(Sint);
constexpr u8 kAny = kFixedPoint | bit(Float);
constexpr u8 kPlain = bit(Uint) | bit(Sint) | bit(Float);

struct Layout {
  std::array<u8, 4> widths;
  u8 numerics;
};

/// Format codes count from 1 through these rows, and within a row through its numerics.
constexpr Layout kLayouts[] = {
    {{8}, kFixedPoint},
    {{16}, kAny},
    {{8, 8}, kFixedPoint},
    {{32}, kPlain},
    {{16, 16}, kAny},
    {{11, 11, 10}, bit(Float)},
    {{10, 11, 11}, bit(Float)},
    {{2, 10, 10, 10}, bit(Unorm) | bit(Snorm) | bit(Uint) | bit(Sint)},
    {{10, 10, 10, 2}, kFixedPoint},
    {{8, 8, 8, 8}, kFixedPoint},
    {{32, 32}, kPlain},
    {{16, 16, 16, 16}, kAny},
    {{32, 32, 32}, kPlain},
    {{32, 32, 32, 32}, kPlain},
};

bool isSigned(Numeric numeric) { return numeric == Snorm || numeric == Sscaled || numeric == Sint; }

double greatest(Numeric numeric, unsigned width) {
  return std::ldexp(1, static_cast<int>(width - isSigned(numeric))) - 1;
}

/// Floats of 10 and 11 bits are halves with no sign and a shorter mantissa.
unsigned bitsBelowSmallFloat(unsigned width) { return width == 16 ? 0 : 15 - width; }

u32 decodeField(u32 field, unsigned width, Numeric numeric) {
  if (width == 32)
    return field;
  if (numeric == Float)
    return toBits(static_cast<float>(fromBits<Half>(field << bitsBelowSmallFloat(width))));
  const i32 value = isSigned(numeric) ? extractField(static_cast<i32>(field), 0, width) : static_cast<i32>(field);
  if (numeric == Uint || numeric == Sint)
    return value;
  const bool isNormalized = numeric == Unorm || numeric == Snorm;
  return toBits(static_cast<float>(isNormalized ? std::max(value / greatest(numeric, width), -1.0) : value));
}

u32 encodeField(u32 component, unsigned width, Numeric numeric) {
  if (width == 32)
    return component;
  const double real = fromBits<float>(component);
  if (numeric == Float)
    return (width < 16 && real < 0 ? 0 : toBits(Half(real))) >> bitsBelowSmallFloat(width);
  const double high = greatest(numeric, width);
  const double low = numeric == Snorm ? -high : isSigned(numeric) ? -high - 1 : 0;
  const double value = numeric == Uint                        ? component
                       : numeric == Sint                      ? static_cast<i32>(component)
                       : numeric == Unorm || numeric == Snorm ? std::nearbyint(real * high)
                                                              : real;
  return toInteger<i32>(std::clamp(value, low, high));
}

} // namespace

bool BufferDescriptor::isInRange(u32 index, u64 end, u32 scalarOffset) const {
  const bool isInRecord = index < records() && end <= stride();
  enum : u32 { Structured, IndexOnly, Unchecked, Raw };
  switch (extractField(words_[3], 28, 2)) {
  case Structured: return isInRecord;
  case IndexOnly: return index < records();
  case Unchecked: return records() != 0;
  default: return swizzle() != 0 && stride() != 0 ? isInRecord : end + scalarOffset <= records();
  }
}

std::optional<u64> BufferDescriptor::address(u32 index, u32 offset, u32 scalarOffset, unsigned bytes) const {
  if (!isInRange(index, u64{offset} + bytes, scalarOffset))
    return std::nullopt;
  if (swizzle() == 0)
    return base() + scalarOffset + u64{index} * stride() + offset;
  const u64 element = swizzle() == 3 ? 16 : 4;
  const u64 indices = 8 << extractField(words_[3], 21, 2);
  return base() + scalarOffset + (index / indices * stride() + offset / element * element) * indices +
         index % indices * element + offset % element;
}

std::optional<DataFormat> DataFormat::fromCode(unsigned code) {
  for (const Layout& layout : kLayouts)
    for (unsigned numeric = 0; layout.numerics >> numeric != 0; ++numeric)
      if ((layout.numerics >> numeric & 1) && --code == 0)
        return DataFormat{layout.widths, static_cast<Numeric>(numeric)};
  return std::nullopt;
}

Dwords DataFormat::unpack(const Dwords& element) const {
  Dwords result{};
  for (unsigned i = 0, position = 0; i < components(); position += widths[i++])
    result[i] = decodeField(extractField(element[position / 32], position % 32, widths[i]), widths[i], numeric);
  return result;
}

Dwords DataFormat::pack(const Dwords& values) const {
  Dwords element{};
  for (unsigned i = 0, position = 0; i < components(); position += widths[i++])
    element[position / 32] |= extractField(encodeField(values[i], widths[i], numeric), 0, widths[i]) << position % 32;
  return element;
}

u16 DataFormat::narrow(u32 component) const {
  if (isInteger())
    return static_cast<u16>(component);
  const double value = fromBits<float>(component);
  const Half nearest(value);
  // Stored floats are truncated, and all else is rounded.
  return nearest.bits - (numeric == Float && std::abs(nearest) > std::abs(value));
}

u32 DataFormat::widen(u16 component) const {
  if (isInteger())
    return numeric == Sint ? static_cast<i16>(component) : component;
  return toBits(static_cast<float>(fromBits<Half>(component)));
}

} // namespace swell::emu
