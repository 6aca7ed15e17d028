// AMD's manuals name the modes and leave the arithmetic to the graphics standards. This follows the chapter "Image
// Operations" of the Vulkan specification, with the eight bits of fraction that AMD's drivers report.

#include "emu/image/Sampling.h"

#include "emu/Fault.h"

namespace swell::emu {
namespace {

using Addressing = Sampler::Addressing;
using Filter = Sampler::Filter;
using Reduction = Sampler::Reduction;

double real(u32 bits) { return fromBits<float>(bits); }
u32 bitsOf(double value) { return toBits(static_cast<float>(value)); }

/// Makes any number small enough to count texels with.
double bounded(double value) { return std::isnan(value) ? 0 : std::clamp(value, -0x1p30, 0x1p30); }
double toFixedPoint(double value) { return std::nearbyint(bounded(value) * 256) / 256; }

/// The texel that stands at an index along one axis. Empty for the border.
std::optional<u32> resolve(i64 index, i64 size, Addressing mode) {
  const auto reflected = [](i64 value) { return value < 0 ? -1 - value : value; };
  const auto modulo = [](i64 value, i64 period) { return (value % period + period) % period; };
  switch (mode) {
  case Addressing::Wrap: return modulo(index, size);
  case Addressing::Mirror: return reflected(modulo(index + size, 2 * size) - size);
  case Addressing::Clamp: return std::clamp<i64>(index, 0, size - 1);
  case Addressing::MirrorOnce: return std::min(reflected(index), size - 1);
  case Addressing::MirrorOnceHalfBorder:
  case Addressing::MirrorOnceBorder: index = reflected(index); break;
  default: break;
  }
  return index >= 0 && index < size ? std::optional<u32>(index) : std::nullopt;
}

/// Two neighbouring texels along one axis.
struct Span {
  std::array<std::optional<u32>, 2> texels{0, 0};
  double fraction = 0; ///< the weight of the second
};

/// The block of 2 x 2 x 2 texels around a point. Bit i of a corner's number picks the texel along axis i.
struct Footprint {
  double weight(unsigned corner) const {
    double product = 1;
    for (unsigned axis = 0; axis < 3; ++axis)
      product *= corner >> axis & 1 ? spans[axis].fraction : 1 - spans[axis].fraction;
    return product;
  }

  u32 level;
  std::array<Span, 3> spans;
};

class Sampling {
public:
  Sampling(Memory& memory, const Image& image, const Sampler& sampler, const ImageOperation& operation,
           const ImageRequest& request)
      : reader_(memory, image, operation.reportsFailure), image_(image), sampler_(sampler), operation_(operation),
        request_(request), shape_(shapeOf(operation.dimension)), rawLevel_(rawLevel()), level_(clampedLevel()) {}

  ImageReply reply() {
    if (operation_.kind == ImageOperation::Kind::LevelOfDetail)
      return {.channels = {bitsOf(viewLevel()), bitsOf(rawLevel_)}};
    ImageReply reply{.channels = operation_.kind == ImageOperation::Kind::Gather ? gather() : filter(),
                     .numeric = numeric(),
                     .status = reader_.status()};
    if (reply.status == 0 && operation_.reportsWarning && viewLevel() < image_.warningLevel)
      reply.status = ImageReply::kLevelWarning;
    return reply;
  }

private:
  Numeric numeric() const { return operation_.compares ? Numeric::Float : image_.format.numeric; }
  bool isCube() const { return operation_.dimension == Dimension::Cube; }

  /// Texels in a unit of a coordinate.
  double scale(unsigned axis, u32 level) const {
    return operation_.isUnnormalized || sampler_.isUnnormalized ? 1 : image_.extent(level)[axis];
  }

  double rawLevel() const {
    if (!operation_.hasGradients)
      return toFixedPoint(real(request_.level) + sampler_.bias);
    double longest = 0;
    for (const std::array<u32, 3>& gradient : request_.gradients)
      longest = std::max(longest, std::hypot(real(gradient[0]) * scale(0, 0), real(gradient[1]) * scale(1, 0),
                                             real(gradient[2]) * scale(2, 0)));
    return toFixedPoint(std::log2(longest) + real(request_.bias) + sampler_.bias);
  }

  double clampedLevel() const {
    const double least =
        std::max({sampler_.leastLevel, image_.leastLevel - image_.firstLevel, toFixedPoint(real(request_.leastLevel))});
    return std::max(std::min(rawLevel_, sampler_.greatestLevel), least);
  }

  /// The level of the view that is read, with a fraction if two are blended.
  double viewLevel() const {
    if (sampler_.mipFilter == Filter::None)
      return 0;
    const double level = std::min<double>(level_, image_.levels() - 1);
    return sampler_.mipFilter == Filter::Linear && !isInteger(numeric()) ? level : std::floor(level + 0.5);
  }

  bool isLinear(unsigned axis) const {
    if (operation_.kind == ImageOperation::Kind::Gather)
      return true;
    if (isInteger(numeric()))
      return false;
    if (axis == 2 && sampler_.depthFilter != Filter::None)
      return sampler_.depthFilter == Filter::Linear;
    return level_ > 0 ? sampler_.minifiesLinearly : sampler_.magnifiesLinearly;
  }

  Span spanOf(unsigned axis, u32 level) const {
    const double size = image_.extent(level)[axis];
    const Addressing mode = isCube() ? Addressing::Clamp : sampler_.addressing[axis];
    // The coordinates on a cube's face run from 1 to 2.
    double position = bounded((real(request_.coordinates[axis]) - isCube()) * scale(axis, level)) +
                      extractField(static_cast<i32>(request_.offsets), 8 * axis, 6);
    if (isLinear(axis) || !sampler_.truncates)
      position = toFixedPoint(position);
    if (mode == Addressing::HalfBorder || mode == Addressing::MirrorOnceHalfBorder)
      position = std::clamp(position, mode == Addressing::HalfBorder ? 0 : -size, isLinear(axis) ? size : size - 1);
    position -= isLinear(axis) ? 0.5 : 0;
    const auto first = static_cast<i64>(std::floor(position));
    return {{resolve(first, static_cast<i64>(size), mode), resolve(first + 1, static_cast<i64>(size), mode)},
            isLinear(axis) ? position - std::floor(position) : 0};
  }

  /// A cube's coordinate is the face plus 8 times the number of the cube.
  u32 layer() const {
    const u32 index = toInteger<u32>(std::nearbyint(real(request_.coordinates[shape_.axes])));
    const u32 layers = image_.extent(0)[2];
    const u32 cube = std::min(index / 8, std::max(layers / 6, 1u) - 1);
    return std::min(isCube() ? 6 * cube + std::min(index % 8, 5u) : index, layers - 1);
  }

  Footprint footprintIn(u32 level) const {
    Footprint footprint{.level = level};
    for (unsigned axis = 0; axis < shape_.axes; ++axis)
      footprint.spans[axis] = spanOf(axis, level);
    if (shape_.hasLayers)
      footprint.spans[2].texels[0] = layer();
    return footprint;
  }

  Dwords borderComponents() const {
    if (sampler_.border == Sampler::Border::FromTable)
      fault("unsupported", "the table of border colours is not emulated");
    const u32 colour = sampler_.border == Sampler::Border::White ? oneIn(image_.format.numeric) : 0;
    const u32 alpha = sampler_.border != Sampler::Border::Transparent ? oneIn(image_.format.numeric) : 0;
    return image_.swizzle.toComponents({colour, colour, colour, alpha});
  }

  Dwords channelsAt(const Footprint& footprint, unsigned corner) {
    const auto along = [&](unsigned axis) { return footprint.spans[axis].texels[corner >> axis & 1]; };
    const std::optional<u32> x = along(0), y = along(1), slice = along(2);
    Dwords components = x && y && slice ? reader_.componentsAt({*x, *y, *slice}, footprint.level) : borderComponents();
    if (!isInteger(image_.format.numeric))
      for (u32& component : components)
        component = toBits(flushed(fromBits<float>(component)));
    if (operation_.compares) {
      const double reference = real(request_.reference), texel = real(components[0]);
      const unsigned relation = reference < texel ? 1 : reference == texel ? 2 : 4;
      components[0] = bitsOf((sampler_.comparison & relation) != 0);
    }
    return image_.swizzle.toChannels(components, numeric());
  }

  /// Anticlockwise from the lower left.
  Dwords gather() {
    const Footprint footprint = footprintIn(static_cast<u32>(std::floor(viewLevel() + 0.5)));
    Dwords texels = {2, 3, 1, 0};
    for (u32& texel : texels)
      texel = channelsAt(footprint, texel)[operation_.component];
    return texels;
  }

  /// A texel with no weight is not read, so it cannot be missing or bring in a NaN.
  Dwords filter() {
    const double level = viewLevel(), fraction = level - std::floor(level);
    std::optional<std::array<double, 4>> result;
    for (unsigned upper = 0; upper <= (fraction != 0); ++upper) {
      const Footprint footprint = footprintIn(static_cast<u32>(level) + upper);
      for (unsigned corner = 0; corner < 8; ++corner) {
        const double weight = footprint.weight(corner) * (upper ? fraction : 1 - fraction);
        if (weight == 1)
          return channelsAt(footprint, corner);
        if (weight != 0)
          accumulate(result, channelsAt(footprint, corner), weight);
      }
    }
    Dwords channels;
    std::ranges::transform(*result, channels.begin(), bitsOf);
    return channels;
  }

  void accumulate(std::optional<std::array<double, 4>>& result, const Dwords& channels, double weight) const {
    std::array<double, 4> values;
    for (unsigned i = 0; i < 4; ++i) {
      values[i] = real(channels[i]) * (sampler_.reduction == Reduction::Blend ? weight : 1);
      if (result)
        values[i] = sampler_.reduction == Reduction::Blend   ? values[i] + (*result)[i]
                    : sampler_.reduction == Reduction::Least ? std::fmin(values[i], (*result)[i])
                                                             : std::fmax(values[i], (*result)[i]);
    }
    result = values;
  }

  TexelReader reader_;
  const Image& image_;
  const Sampler& sampler_;
  const ImageOperation& operation_;
  const ImageRequest& request_;
  const DimensionInfo& shape_;
  const double rawLevel_;
  const double level_;
};

} // namespace

Dwords TexelReader::bytesAt(TexelPosition position, u32 level) {
  Dwords bytes{};
  const std::optional<u64> address = image_.addressOf(position, level);
  if (address && reportsFailure_ && !memory_.isMapped(*address))
    status_ = ImageReply::kTexelMissing | level << 16;
  else if (address)
    memory_.load(*address, {reinterpret_cast<u8*>(bytes.data()), image_.format.bytes()}, /*granule=*/1);
  return bytes;
}

ImageReply sample(Memory& memory, const Image& image, const Sampler& sampler, const ImageOperation& operation,
                  const ImageRequest& request) {
  return Sampling(memory, image, sampler, operation, request).reply();
}

} // namespace swell::emu
