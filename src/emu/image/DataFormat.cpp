#include "emu/image/DataFormat.h"

namespace swell::emu {
namespace {

using enum Numeric;

constexpr u16 bit(Numeric numeric) { return 1 << static_cast<unsigned>(numeric); }
constexpr u16 kUnscaled = bit(Unorm) | bit(Snorm) | bit(Uint) | bit(Sint);
constexpr u16 kFixedPoint = kUnscaled | bit(Uscaled) | bit(Sscaled);
constexpr u16 kAny = kFixedPoint | bit(Float);
constexpr u16 kPlain = bit(Uint) | bit(Sint) | bit(Float);

/// From gfx10, codes count from a first one through a set of numerics.
struct Codes {
  u8 first;
  u16 numerics;
};

struct Layout {
  std::array<u8, 4> widths;
  u8 gfx6; ///< the layout's own field; it has the numerics of gfx10
  Codes gfx10;
  Codes gfx11;
};

// clang-format off
constexpr Layout kLayouts[] = {
    {{8},              1,  {1, kFixedPoint},  {1, kFixedPoint}},
    {{16},             2,  {7, kAny},         {7, kAny}},
    {{8, 8},           3,  {14, kFixedPoint}, {14, kFixedPoint}},
    {{32},             4,  {20, kPlain},      {20, kPlain}},
    {{16, 16},         5,  {23, kAny},        {23, kAny}},
    {{11, 11, 10},     6,  {30, kAny},        {30, bit(Float)}},
    {{10, 11, 11},     7,  {37, kAny},        {31, bit(Float)}},
    {{2, 10, 10, 10},  8,  {44, kFixedPoint}, {32, kUnscaled}},
    {{10, 10, 10, 2},  9,  {50, kFixedPoint}, {36, kFixedPoint}},
    {{8, 8, 8, 8},     10, {56, kFixedPoint}, {42, kFixedPoint}},
    {{32, 32},         11, {62, kPlain},      {48, kPlain}},
    {{16, 16, 16, 16}, 12, {65, kAny},        {51, kAny}},
    {{32, 32, 32},     13, {72, kPlain},      {58, kPlain}},
    {{32, 32, 32, 32}, 14, {75, kPlain},      {61, kPlain}},
    // Only images have these.
    {{8},              1,  {128, bit(Srgb)},  {64, bit(Srgb)}},
    {{8, 8},           3,  {129, bit(Srgb)},  {65, bit(Srgb)}},
    {{8, 8, 8, 8},     10, {130, bit(Srgb)},  {66, bit(Srgb)}},
    {{5, 6, 5},        16, {133, bit(Unorm)}, {68, bit(Unorm)}},
    {{5, 5, 5, 1},     17, {134, bit(Unorm)}, {69, bit(Unorm)}},
    {{1, 5, 5, 5},     18, {135, bit(Unorm)}, {70, bit(Unorm)}},
    {{4, 4, 4, 4},     19, {136, bit(Unorm)}, {71, bit(Unorm)}},
};
// clang-format on

/// The first format, and its code, that the predicate accepts.
template <class Accepts>
std::optional<std::pair<DataFormat, unsigned>> findFormat(Generation generation, unsigned layoutBits, Accepts accepts) {
  for (const Layout& layout : kLayouts) {
    const Codes codes = generation >= Generation::Gfx11 ? layout.gfx11 : layout.gfx10;
    unsigned unified = codes.first;
    for (unsigned left = codes.numerics; left != 0; left &= left - 1, ++unified) {
      const unsigned numeric = std::countr_zero(left);
      const bool isUnified = generation >= Generation::Gfx10;
      const DataFormat format{layout.widths, static_cast<Numeric>(numeric)};
      const unsigned code = isUnified ? unified : layout.gfx6 | numeric << layoutBits;
      if ((isUnified || layout.gfx6 >> layoutBits == 0) && accepts(format, code))
        return std::pair(format, code);
    }
  }
  return std::nullopt;
}

bool isSigned(Numeric numeric) { return numeric == Snorm || numeric == Sscaled || numeric == Sint; }

double greatest(Numeric numeric, unsigned width) {
  return std::ldexp(1, static_cast<int>(width - isSigned(numeric))) - 1;
}

/// Floats of 10 and 11 bits are halves with no sign and a shorter mantissa.
unsigned bitsBelowSmallFloat(unsigned width) { return width == 16 ? 0 : 15 - width; }

double fromSrgb(double x) { return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4); }
double toSrgb(double x) { return x <= 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055; }

/// Alpha has no gamma.
Numeric numericOf(unsigned component, Numeric numeric) { return numeric == Srgb && component == 3 ? Unorm : numeric; }

u32 decodeField(u32 field, unsigned width, Numeric numeric) {
  if (width == 32)
    return field;
  if (numeric == Float)
    return toBits(static_cast<float>(fromBits<Half>(field << bitsBelowSmallFloat(width))));
  if (numeric == Srgb)
    return toBits(static_cast<float>(fromSrgb(field / greatest(numeric, width))));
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
                       : numeric == Srgb                      ? std::nearbyint(toSrgb(real) * high)
                                                              : real;
  return toInteger<i32>(std::clamp(value, low, high));
}

} // namespace

Swizzle Swizzle::fromBits(u32 bits) {
  Swizzle swizzle;
  for (unsigned i = 0; i < 4; ++i)
    swizzle.selectors[i] = static_cast<u8>(extractField(bits, 3 * i, 3));
  return swizzle;
}

Dwords Swizzle::toChannels(const Dwords& components, Numeric numeric) const {
  Dwords channels;
  for (unsigned i = 0; i < 4; ++i)
    channels[i] = selectors[i] >= kX ? components[selectors[i] - kX] : selectors[i] == kOne ? oneIn(numeric) : 0;
  return channels;
}

Dwords Swizzle::toComponents(const Dwords& channels) const {
  Dwords components{};
  for (unsigned i = 4; i-- > 0;)
    if (selectors[i] >= kX)
      components[selectors[i] - kX] = channels[i];
  return components;
}

std::optional<DataFormat> DataFormat::fromCode(Generation generation, unsigned code, unsigned layoutBits) {
  const auto found = findFormat(generation, layoutBits, [&](DataFormat, unsigned other) { return other == code; });
  return found ? std::optional(found->first) : std::nullopt;
}

std::optional<unsigned> DataFormat::code(Generation generation) const {
  const auto found =
      findFormat(generation, kImageLayoutBits, [&](DataFormat other, unsigned) { return other == *this; });
  return found ? std::optional(found->second) : std::nullopt;
}

Dwords DataFormat::unpack(const Dwords& element) const {
  Dwords result{};
  for (unsigned i = 0, position = 0; i < components(); position += widths[i++])
    result[i] =
        decodeField(extractField(element[position / 32], position % 32, widths[i]), widths[i], numericOf(i, numeric));
  return result;
}

Dwords DataFormat::pack(const Dwords& values) const {
  Dwords element{};
  for (unsigned i = 0, position = 0; i < components(); position += widths[i++])
    element[position / 32] |= extractField(encodeField(values[i], widths[i], numericOf(i, numeric)), 0, widths[i])
                              << position % 32;
  return element;
}

u16 narrow(u32 component, Numeric numeric) {
  if (isInteger(numeric))
    return static_cast<u16>(component);
  const double value = fromBits<float>(component);
  const Half nearest(value);
  // Stored floats are truncated, and all else is rounded.
  return nearest.bits - (numeric == Float && std::abs(nearest) > std::abs(value));
}

u32 widen(u16 component, Numeric numeric) {
  if (isInteger(numeric))
    return numeric == Sint ? static_cast<i16>(component) : component;
  return toBits(static_cast<float>(fromBits<Half>(component)));
}

} // namespace swell::emu
