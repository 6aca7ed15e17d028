// Sources: the tables "Image Resource Definition" and "Image Sampler Definition" of the manuals of Vega and RDNA 2 to
// 4, and ROCr's resource_kv.h and resource_ai.h for gfx6 to gfx9.

#include "emu/image/Descriptors.h"

#include "emu/Fault.h"
#include "support/Error.h"

namespace swell::emu {
namespace {

/// Bits of a descriptor, which may run from one dword into the next. One that a generation lacks has no width.
struct Field {
  u8 first = 0;
  u8 width = 0;

  u64 in(std::span<const u32> words) const {
    const u64 next = first % 32 + width > 32 ? words[first / 32 + 1] : 0;
    return extractField(words[first / 32] | next << 32, first % 32, width);
  }

  void set(std::span<u32> words, u64 value, std::string_view what = "a field") const {
    if (width != 0 && value >> width != 0)
      fail(std::string(what) + " is too large for a descriptor");
    for (unsigned i = 0; i < width; ++i)
      words[(first + i) / 32] |= (value >> i & 1) << (first + i) % 32;
  }
};

struct Layout {
  Generation since;
  Field format, width, height, firstLevel, lastLevel, greatestLevel, tiling;
  Field depth, lastLayer, firstLayer, pitch, leastLevel, warningLevel, alwaysOne;
  u8 linearTiling;
  Field samplerLeastLevel, samplerGreatestLevel;
};

/// Newest first. From gfx10 the pitch, which only images of one slice have, takes the place of the depth.
// clang-format off
constexpr Layout kLayouts[] = {
    {.since = Generation::Gfx12, .format = {49, 8}, .width = {62, 16}, .height = {78, 16},
     .firstLevel = {57, 5}, .lastLevel = {111, 5}, .greatestLevel = {44, 5}, .tiling = {116, 5},
     .depth = {128, 14}, .lastLayer = {128, 14}, .firstLayer = {144, 13}, .pitch = {128, 16},
     .leastLevel = {186, 13}, .warningLevel = {165, 13},
     .samplerLeastLevel = {32, 13}, .samplerGreatestLevel = {45, 13}},
    {.since = Generation::Gfx11, .format = {52, 8}, .width = {62, 14}, .height = {78, 14},
     .firstLevel = {108, 4}, .lastLevel = {112, 4}, .greatestLevel = {48, 4}, .tiling = {116, 5},
     .depth = {128, 13}, .lastLayer = {128, 13}, .firstLayer = {144, 13}, .pitch = {128, 14},
     .leastLevel = {187, 12}, .warningLevel = {168, 12},
     .samplerLeastLevel = {32, 12}, .samplerGreatestLevel = {44, 12}},
    {.since = Generation::Gfx10, .format = {52, 9}, .width = {62, 14}, .height = {78, 14},
     .firstLevel = {108, 4}, .lastLevel = {112, 4}, .greatestLevel = {164, 4}, .tiling = {116, 5},
     .depth = {128, 13}, .lastLayer = {128, 13}, .firstLayer = {144, 13}, .pitch = {128, 14},
     .leastLevel = {40, 12}, .warningLevel = {168, 12}, .alwaysOne = {95, 1},
     .samplerLeastLevel = {32, 12}, .samplerGreatestLevel = {44, 12}},
    {.since = Generation::Gfx9, .format = {52, 10}, .width = {64, 14}, .height = {78, 14},
     .firstLevel = {108, 4}, .lastLevel = {112, 4}, .greatestLevel = {188, 4}, .tiling = {116, 5},
     .depth = {128, 13}, .lastLayer = {128, 13}, .firstLayer = {160, 13}, .pitch = {141, 16},
     .leastLevel = {40, 12}, .warningLevel = {192, 12},
     .samplerLeastLevel = {32, 12}, .samplerGreatestLevel = {44, 12}},
    {.since = Generation::Gfx6, .format = {52, 10}, .width = {64, 14}, .height = {78, 14},
     .firstLevel = {108, 4}, .lastLevel = {112, 4}, .tiling = {116, 5},
     .depth = {128, 13}, .lastLayer = {173, 13}, .firstLayer = {160, 13}, .pitch = {141, 14},
     .leastLevel = {40, 12}, .warningLevel = {192, 12}, .linearTiling = 8,
     .samplerLeastLevel = {32, 12}, .samplerGreatestLevel = {44, 12}},
};
// clang-format on

const Layout& layoutOf(Generation generation) {
  return *std::ranges::find_if(kLayouts, [&](const Layout& layout) { return layout.since <= generation; });
}

// Fields that have never moved.
constexpr Field kBase{0, 40}, kSwizzle{96, 12}, kType{124, 4};
constexpr Field kAddressing[] = {{0, 3}, {3, 3}, {6, 3}};
constexpr Field kComparison{12, 3}, kUnnormalized{15, 1}, kTruncates{27, 1}, kReduction{29, 2}, kBias{64, 14};
constexpr Field kMagnify{84, 1}, kMinify{86, 1}, kDepthFilter{88, 2}, kMipFilter{90, 2}, kBorder{126, 2};
constexpr Field kBufferBase{0, 48}, kStride{48, 14}, kRecords{64, 32}, kBufferFormat{108, 7};
constexpr Field kBufferNumeric{108, 3}, kBufferLayout{111, 4}, kBufferAlwaysOne{120, 1};

constexpr unsigned kFirstImageType = 8, kBaseShift = 8;
/// Levels of detail have eight bits of fraction.
constexpr double kLevelUnit = 256;

u64 toFixedPoint(double level) { return static_cast<u64>(std::llround(level * kLevelUnit)); }

u32 bitsOf(const Swizzle& swizzle) {
  u32 bits = 0;
  for (unsigned i = 0; i < 4; ++i)
    bits |= swizzle.selectors[i] << 3 * i;
  return bits;
}

unsigned codeOf(const DataFormat& format, Generation generation) {
  const std::optional<unsigned> code = format.code(generation);
  if (!code)
    fail("the processor has no such image format");
  return *code;
}

u32 shrunk(u32 size, u32 level) { return std::max(size >> level, 1u); }

/// The width with its padding, the height, and all the slices in memory.
std::array<u64, 3> storedExtent(const Image& image, u32 level) {
  return {level == 0 ? std::max(image.pitch, image.width) : shrunk(image.width, level), shrunk(image.height, level),
          image.dimension == Dimension::Volume ? shrunk(image.slices, level) : image.slices};
}

} // namespace

std::optional<Image> Image::decode(Generation generation, const ImageWords& words) {
  const Layout& layout = layoutOf(generation);
  const auto get = [&](Field field) { return static_cast<u32>(field.in(words)); };
  if (get(kType) < kFirstImageType && (words[0] | words[1] | words[3]) != 0)
    fault("bad-descriptor", "the descriptor's type is not that of an image");
  if (get(layout.format) == 0)
    return std::nullopt;
  const std::optional format = DataFormat::fromCode(generation, get(layout.format), DataFormat::kImageLayoutBits);
  if (!format)
    fault("unsupported", "image format " + std::to_string(get(layout.format)) + " is not emulated");
  if (get(layout.tiling) != layout.linearTiling)
    fault("unsupported", "tiled images are not emulated");

  Image image{.base = kBase.in(words) << kBaseShift,
              .format = *format,
              .swizzle = Swizzle::fromBits(get(kSwizzle)),
              .dimension = static_cast<Dimension>(get(kType) - kFirstImageType),
              .width = get(layout.width) + 1,
              .height = get(layout.height) + 1,
              .firstLevel = get(layout.firstLevel),
              .lastLevel = get(layout.lastLevel),
              .leastLevel = get(layout.leastLevel) / kLevelUnit,
              .warningLevel = get(layout.warningLevel) / kLevelUnit};
  const DimensionInfo& shape = shapeOf(image.dimension);
  if (shape.hasSamples)
    image.samples = 1u << std::exchange(image.lastLevel, 0);
  if (shape.hasLayers)
    image.firstLayer = get(layout.firstLayer);
  if (shape.hasSlices())
    image.slices = get(shape.hasLayers ? layout.lastLayer : layout.depth) + 1;
  if (!shape.hasSlices() || layout.pitch.first != layout.depth.first)
    image.pitch = get(layout.pitch) + 1;
  if (image.firstLevel > image.lastLevel || image.firstLayer >= image.slices)
    fault("bad-descriptor", "the image's view has no levels, or no layers");
  return image;
}

ImageWords Image::encode(Generation generation) const {
  const Layout& layout = layoutOf(generation);
  const DimensionInfo& shape = shapeOf(dimension);
  ImageWords words{};
  kBase.set(words, base >> kBaseShift);
  kSwizzle.set(words, bitsOf(swizzle));
  kType.set(words, kFirstImageType + static_cast<unsigned>(dimension));
  layout.format.set(words, codeOf(format, generation));
  layout.width.set(words, width - 1, "the width");
  layout.height.set(words, height - 1, "the height");
  layout.firstLevel.set(words, firstLevel);
  for (Field field : {layout.lastLevel, layout.greatestLevel})
    field.set(words, shape.hasSamples ? std::countr_zero(samples) : lastLevel, "the number of levels");
  layout.tiling.set(words, layout.linearTiling);
  layout.depth.set(words, slices - 1, "the number of slices");
  if (shape.hasLayers)
    layout.lastLayer.set(words, slices - 1);
  layout.firstLayer.set(words, firstLayer);
  if (pitch > width || layout.pitch.first != layout.depth.first)
    layout.pitch.set(words, std::max(pitch, width) - 1, "the pitch");
  layout.leastLevel.set(words, toFixedPoint(leastLevel));
  layout.warningLevel.set(words, toFixedPoint(warningLevel));
  layout.alwaysOne.set(words, 1);
  return words;
}

Dwords Image::encodeAsBuffer(Generation generation) const {
  const unsigned code = codeOf(format, generation);
  if (format.numeric == Numeric::Srgb || (format.bytes() < 4 && format.widths[0] < 8))
    fail("a buffer cannot have this format");
  Dwords words{};
  kBufferBase.set(words, base);
  kStride.set(words, format.bytes());
  // Only gfx8 counts the records of an unswizzled buffer in bytes.
  kRecords.set(words, generation == Generation::Gfx8 ? u64{width} * format.bytes() : width, "the width");
  kSwizzle.set(words, bitsOf(swizzle));
  if (generation >= Generation::Gfx10) {
    kBufferFormat.set(words, code);
    kBufferAlwaysOne.set(words, generation == Generation::Gfx10);
  } else {
    kBufferLayout.set(words, extractField(code, 0, DataFormat::kImageLayoutBits));
    kBufferNumeric.set(words, code >> DataFormat::kImageLayoutBits);
  }
  return words;
}

std::array<u32, 3> Image::extent(u32 level) const {
  level += firstLevel;
  return {shrunk(width, level), shrunk(height, level),
          dimension == Dimension::Volume ? shrunk(slices, level) : slices - firstLayer};
}

u64 Image::bytesBefore(u32 level) const {
  u64 texels = 0;
  for (u32 earlier = 0; earlier < level; ++earlier) {
    const auto [columns, rows, planes] = storedExtent(*this, earlier);
    texels += columns * rows * planes;
  }
  return texels * samples * format.bytes();
}

std::optional<u64> Image::addressOf(TexelPosition position, u32 level) const {
  if (level >= levels() || position.sample >= samples)
    return std::nullopt;
  if (const auto size = extent(level); position.x >= size[0] || position.y >= size[1] || position.slice >= size[2])
    return std::nullopt;
  const auto [columns, rows, planes] = storedExtent(*this, firstLevel + level);
  const u64 texel = ((firstLayer + position.slice) * rows + position.y) * columns + position.x;
  return base + bytesBefore(firstLevel + level) + (texel * samples + position.sample) * format.bytes();
}

Sampler Sampler::decode(Generation generation, const Dwords& words) {
  const Layout& layout = layoutOf(generation);
  const auto get = [&](Field field) { return static_cast<i32>(field.in(words)); };
  // Anisotropic filters are taken for the plain ones, with which they share their low bit.
  Sampler sampler{.magnifiesLinearly = get(kMagnify) != 0,
                  .minifiesLinearly = get(kMinify) != 0,
                  .depthFilter = static_cast<Filter>(get(kDepthFilter)),
                  .mipFilter = static_cast<Filter>(get(kMipFilter)),
                  .reduction = static_cast<Reduction>(get(kReduction)),
                  .border = static_cast<Border>(get(kBorder)),
                  .comparison = static_cast<u8>(get(kComparison)),
                  .isUnnormalized = get(kUnnormalized) != 0,
                  .truncates = get(kTruncates) != 0,
                  .leastLevel = get(layout.samplerLeastLevel) / kLevelUnit,
                  .greatestLevel = get(layout.samplerGreatestLevel) / kLevelUnit,
                  .bias = extractField(get(kBias), 0, kBias.width) / kLevelUnit};
  for (unsigned axis = 0; axis < 3; ++axis)
    sampler.addressing[axis] = static_cast<Addressing>(get(kAddressing[axis]));
  return sampler;
}

Dwords Sampler::encode(Generation generation) const {
  const Layout& layout = layoutOf(generation);
  Dwords words{};
  const auto set = [&](Field field, auto value) { field.set(words, static_cast<u64>(value)); };
  for (unsigned axis = 0; axis < 3; ++axis)
    set(kAddressing[axis], addressing[axis]);
  set(kMagnify, magnifiesLinearly);
  set(kMinify, minifiesLinearly);
  set(kDepthFilter, depthFilter);
  set(kMipFilter, mipFilter);
  set(kReduction, reduction);
  set(kBorder, border);
  set(kComparison, comparison);
  set(kUnnormalized, isUnnormalized);
  set(kTruncates, truncates);
  set(layout.samplerLeastLevel, toFixedPoint(leastLevel));
  set(layout.samplerGreatestLevel, toFixedPoint(greatestLevel));
  set(kBias, extractField(toFixedPoint(bias), 0, kBias.width));
  return words;
}

} // namespace swell::emu
