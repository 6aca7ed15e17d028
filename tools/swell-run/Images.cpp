#include "Images.h"

#include "Arguments.h"

#include <llvm/ADT/StringRef.h>

namespace swell::run {
namespace {

using emu::DataFormat;
using emu::Dimension;
using emu::Numeric;
using emu::Sampler;
using Names = std::initializer_list<std::string_view>;

/// One KEY=VALUE.
struct Setting {
  std::string_view key;
  llvm::StringRef text;

  [[noreturn]] void reject() const { throw UsageError("'" + text.str() + "' is not a value of " + std::string(key)); }

  uint32_t number(uint32_t least, uint32_t greatest) const {
    return static_cast<uint32_t>(parseNumber(text, least, greatest, key));
  }

  double level(double least = 0) const {
    double value;
    if (text.getAsDouble(value) || !(value >= least && value <= 15))
      reject();
    return value;
  }

  /// The place of the text among the names.
  template <class Result = unsigned>
  Result oneOf(Names names) const {
    const auto* name = std::ranges::find(names, std::string_view(text));
    if (name == names.end() || text.empty())
      reject();
    return static_cast<Result>(name - names.begin());
  }

  /// The parts between separators, of which there may be so many.
  std::vector<Setting> split(char separator, size_t most) const {
    std::vector<Setting> parts;
    for (size_t start = 0, end = 0; end != text.npos; start = end + 1) {
      end = text.find(separator, start);
      parts.push_back({key, text.slice(start, end)});
    }
    if (parts.size() > most)
      reject();
    return parts;
  }
};

template <class Subject>
struct Key {
  std::string_view name;
  void (*apply)(Subject&, const Setting&);
};

/// Applies the settings in the order of the keys, so that each may depend on those above it.
template <class Subject, size_t Count>
Subject parseSettings(llvm::StringRef text, const Key<Subject> (&keys)[Count]) {
  std::array<std::optional<llvm::StringRef>, Count> values;
  while (!text.empty()) {
    const auto [setting, rest] = text.split(',');
    const auto [name, value] = setting.split('=');
    const auto* key = std::ranges::find(keys, std::string_view(name), &Key<Subject>::name);
    if (key == std::end(keys))
      throw UsageError("'" + name.str() + "' is not a setting of this kind of descriptor");
    values[key - keys] = value;
    text = rest;
  }
  Subject subject;
  for (size_t i = 0; i < Count; ++i)
    if (values[i])
      keys[i].apply(subject, {keys[i].name, *values[i]});
  return subject;
}

void setFormat(ImageSpec& spec, const Setting& setting) {
  const std::vector<Setting> parts = setting.split('_', 5);
  DataFormat& format = spec.image.format;
  for (size_t i = 0; i + 1 < parts.size(); ++i)
    format.widths[i] = static_cast<uint8_t>(parts[i].number(1, 32));
  format.numeric =
      parts.back().oneOf<Numeric>({"unorm", "snorm", "uscaled", "sscaled", "uint", "sint", "", "float", "", "srgb"});
  if (!format.code(Generation::Gfx10)) // which has them all
    setting.reject();
  for (unsigned i = format.components(); i < 4; ++i)
    spec.image.swizzle.selectors[i] = i == 3 ? emu::Swizzle::kOne : emu::Swizzle::kZero;
}

void setType(ImageSpec& spec, const Setting& setting) {
  spec.isBuffer = setting.text == "buffer";
  const std::string_view name = spec.isBuffer ? "1d" : std::string_view(setting.text);
  const auto* shape = std::ranges::find(emu::kDimensionInfo, name, &emu::DimensionInfo::name);
  if (shape == std::end(emu::kDimensionInfo))
    setting.reject();
  spec.image.dimension = static_cast<Dimension>(shape - emu::kDimensionInfo);
}

void setSize(ImageSpec& spec, const Setting& setting) {
  const emu::DimensionInfo& shape = shapeOf(spec.image.dimension);
  const std::vector<Setting> parts = setting.split('x', 3);
  if (parts.size() != size_t{shape.axes} + shape.hasLayers)
    throw UsageError("the size of a " + std::string(shape.name) + " image has " +
                     std::to_string(shape.axes + shape.hasLayers) + " numbers, unlike '" + setting.text.str() + "'");
  spec.image.width = parts[0].number(1, spec.isBuffer ? 1 << 27 : 1 << 14);
  spec.image.height = shape.axes > 1 ? parts[1].number(1, 1 << 14) : 1;
  spec.image.slices = shape.hasSlices() ? parts.back().number(1, 1 << 13) : 1;
}

void setLevels(ImageSpec& spec, const Setting& setting) {
  spec.image.lastLevel = setting.number(1, spec.isBuffer || shapeOf(spec.image.dimension).hasSamples ? 1 : 15) - 1;
}

void setSamples(ImageSpec& spec, const Setting& setting) {
  if (!shapeOf(spec.image.dimension).hasSamples)
    throw UsageError("only a multisampled image has samples");
  spec.image.samples = 1 << setting.oneOf({"1", "2", "4", "8", "16"});
}

void setSwizzle(ImageSpec& spec, const Setting& setting) {
  if (setting.text.size() != 4 || setting.text.find_first_not_of("01xyzw") != setting.text.npos)
    setting.reject();
  for (unsigned i = 0; i < 4; ++i)
    spec.image.swizzle.selectors[i] = static_cast<uint8_t>(std::string_view("01  xyzw").find(setting.text[i]));
}

/// The last mode goes for the remaining axes.
void setAddressing(Sampler& sampler, const Setting& setting) {
  const std::vector<Setting> parts = setting.split('/', 3);
  for (size_t axis = 0; axis < 3; ++axis)
    sampler.addressing[axis] = parts[std::min(axis, parts.size() - 1)].oneOf<Sampler::Addressing>(
        {"wrap", "mirror", "clamp", "mirror-once", "half-border", "mirror-half-border", "border", "mirror-border"});
}

void setFilters(Sampler& sampler, const Setting& setting) {
  const std::vector<Setting> parts = setting.split('/', 2);
  sampler.magnifiesLinearly = parts.front().oneOf<bool>({"nearest", "linear"});
  sampler.minifiesLinearly = parts.back().oneOf<bool>({"nearest", "linear"});
}

using S = const Setting&;

// clang-format off
constexpr Key<ImageSpec> kImageKeys[] = {
    {"format", setFormat}, {"type", setType}, {"size", setSize}, {"levels", setLevels}, {"samples", setSamples},
    {"swizzle", setSwizzle},
    {"first-level", [](ImageSpec& i, S s) { i.image.firstLevel = s.number(0, i.image.lastLevel); }},
    {"first-layer", [](ImageSpec& i, S s) { i.image.firstLayer = s.number(0, i.image.slices - 1); }},
    {"warn-lod",    [](ImageSpec& i, S s) { i.image.warningLevel = s.level(); }},
    {"resident",    [](ImageSpec& i, S s) { i.residentBytes = s.number(0, UINT32_MAX); }},
    {"in",          [](ImageSpec& i, S s) { i.input = s.text; }},
    {"out",         [](ImageSpec& i, S s) { i.output = s.text; }},
};

constexpr Key<Sampler> kSamplerKeys[] = {
    {"address", setAddressing}, {"filter", setFilters},
    {"coordinates", [](Sampler& t, S s) { t.isUnnormalized = s.oneOf<bool>({"normalized", "texels"}); }},
    {"mip",         [](Sampler& t, S s) { t.mipFilter = s.oneOf<Sampler::Filter>({"none", "nearest", "linear"}); }},
    {"reduce",      [](Sampler& t, S s) { t.reduction = s.oneOf<Sampler::Reduction>({"blend", "min", "max"}); }},
    {"border",      [](Sampler& t, S s) { t.border = s.oneOf<Sampler::Border>({"transparent", "black", "white"}); }},
    {"compare",     [](Sampler& t, S s) { t.comparison = s.oneOf<uint8_t>({"never", "lt", "eq", "le", "gt", "ne", "ge", "always"}); }},
    {"min-lod",     [](Sampler& t, S s) { t.leastLevel = s.level(); }},
    {"max-lod",     [](Sampler& t, S s) { t.greatestLevel = s.level(); }},
    {"bias",        [](Sampler& t, S s) { t.bias = s.level(-15); }},
};

/// HSA's channel types, in the order of their numbers, by the width of the second or only component.
constexpr std::pair<uint8_t, Numeric> kChannelTypes[] = {
    {8, Numeric::Snorm}, {16, Numeric::Snorm}, {8, Numeric::Unorm}, {16, Numeric::Unorm}, {24, Numeric::Unorm},
    {5, Numeric::Unorm}, {6, Numeric::Unorm}, {10, Numeric::Unorm},
    {8, Numeric::Sint}, {16, Numeric::Sint}, {32, Numeric::Sint},
    {8, Numeric::Uint}, {16, Numeric::Uint}, {32, Numeric::Uint}, {16, Numeric::Float}, {32, Numeric::Float},
};

/// HSA's channel orders likewise, by their swizzles. An "s" marks sRGB.
constexpr std::string_view kChannelOrders[] = {
    "000x", "x001", "", "xy01", "", "x00y", "xyz1", "", "xyzw", "zyxw", "yzwx", "wzyx",
    "sxyz1", "", "sxyzw", "szyxw", "xxxx", "xxx1",
};
// clang-format on

/// What HSA has no name for gets the number after its last.
uint32_t channelType(const DataFormat& format) {
  const std::pair type(format.widths[format.components() > 1],
                       format.numeric == Numeric::Srgb ? Numeric::Unorm : format.numeric);
  return static_cast<uint32_t>(std::ranges::find(kChannelTypes, type) - kChannelTypes);
}

uint32_t channelOrder(const emu::Image& image) {
  std::string name = image.format.numeric == Numeric::Srgb ? "s" : "";
  for (uint8_t selector : image.swizzle.selectors)
    name += "01  xyzw"[selector];
  return static_cast<uint32_t>(std::ranges::find(kChannelOrders, name) - kChannelOrders);
}

std::vector<uint8_t> bytesOf(std::span<const uint32_t> words) {
  const auto* first = reinterpret_cast<const uint8_t*>(words.data());
  return {first, first + words.size_bytes()};
}

} // namespace

std::optional<DescriptorSpec> parseDescriptor(std::string_view text) {
  const auto [kind, settings] = llvm::StringRef(text).split(':');
  if (kind == "sampler")
    return parseSettings(settings, kSamplerKeys);
  if (kind != "image")
    return std::nullopt;
  const ImageSpec spec = parseSettings(settings, kImageKeys);
  if (spec.image.format.components() == 0)
    throw UsageError("an image needs a format");
  if (spec.bytes() > kMaxBufferBytes)
    throw UsageError("an image may have at most " + std::to_string(kMaxBufferBytes) + " bytes");
  return spec;
}

std::vector<uint8_t> imageObject(const ImageSpec& spec, uint64_t base, Generation generation) {
  emu::Image image = spec.image;
  image.base = base;
  std::array<uint32_t, 16> words{};
  if (spec.isBuffer)
    std::ranges::copy(image.encodeAsBuffer(generation), words.begin());
  else
    std::ranges::copy(image.encode(generation), words.begin());
  words[8] = channelType(image.format);
  words[9] = channelOrder(image);
  words[10] = image.width;
  return bytesOf(words);
}

std::vector<uint8_t> samplerObject(const Sampler& sampler, Generation generation) {
  return bytesOf(sampler.encode(generation));
}

} // namespace swell::run
