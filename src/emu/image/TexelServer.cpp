// Answers image instructions from texels in memory.
// Source: "RDNA 3 Instruction Set Architecture", 10.1, 10.2 and 10.4.

#include "emu/Wave.h"
#include "emu/image/Sampling.h"

namespace swell::emu {
namespace {

using Kind = ImageOperation::Kind;
using Packing = ImageOperation::Packing;

TexelPosition positionOf(Dimension dimension, const Dwords& coordinates) {
  const DimensionInfo& shape = shapeOf(dimension);
  const u32* next = coordinates.data();
  return {.x = *next++,
          .y = shape.axes > 1 ? *next++ : 0,
          .slice = shape.hasSlices() ? *next++ : 0,
          .sample = shape.hasSamples ? *next : 0};
}

/// One lane's part in an instruction that has no sampler.
class TexelAccess {
public:
  TexelAccess(Wave& wave, const Image& image, const ImageOperation& operation, const ImageRequest& request)
      : wave_(wave), image_(image), operation_(operation), request_(request),
        position_(positionOf(operation.dimension, request.coordinates)),
        reader_(wave.memory, image, operation.reportsFailure) {}

  ImageReply reply() {
    switch (operation_.kind) {
    case Kind::Size: return {size(), Numeric::Uint};
    case Kind::Store: store(); return {};
    case Kind::Atomic: return {update(), Numeric::Uint, reader_.status()};
    case Kind::LoadSamples: return {loadSamples(), image_.format.numeric, reader_.status()};
    default: return {load(), image_.format.numeric, reader_.status()};
    }
  }

private:
  Dwords size() const {
    if (request_.level >= image_.levels())
      return {0, 0, 0, image_.levels()};
    const auto [width, height, slices] = image_.extent(request_.level);
    return {width, image_.dimension == Dimension::LineArray ? slices : height, slices, image_.levels()};
  }

  Dwords load() {
    Dwords bytes = reader_.bytesAt(position_, request_.level);
    if (operation_.packing == Packing::None)
      return image_.swizzle.toChannels(image_.format.unpack(bytes), image_.format.numeric);
    if (operation_.packing == Packing::Signed)
      bytes[0] = extractField(static_cast<i32>(bytes[0]), 0, 8 * image_.format.bytes());
    return bytes;
  }

  Dwords loadSamples() {
    const Swizzle swizzle = wave_.target.has(Feature::MsaaLoadDstSelBug) ? Swizzle{} : image_.swizzle;
    Dwords values;
    TexelPosition position = position_;
    for (u32& value : values) {
      value = swizzle.toChannels(reader_.componentsAt(position, 0), image_.format.numeric)[operation_.component];
      ++position.sample;
    }
    return values;
  }

  void store() {
    if (operation_.packing != Packing::None)
      return write(request_.data);
    Dwords channels = request_.data;
    if (operation_.hasHalves)
      for (u32& channel : channels)
        channel = widen(static_cast<u16>(channel), image_.format.numeric);
    write(image_.format.pack(image_.swizzle.toComponents(channels)));
  }

  Dwords update() {
    const MemoryOperation& atomic = operation_.atomic;
    if (atomic.bytes != image_.format.bytes())
      fault("bad-descriptor", "an atomic on " + std::to_string(atomic.bytes) + " bytes is on an image with texels of " +
                                  std::to_string(image_.format.bytes()));
    const Dwords old = reader_.bytesAt(position_, 0);
    const unsigned dwords = atomic.bytes / 4;
    const u64 updated = atomic.combine(
        {join(old, 0, dwords), join(request_.data, 0, dwords), join(request_.data, 1, dwords), wave_.mode});
    if (reader_.status() == 0)
      write({static_cast<u32>(updated), static_cast<u32>(updated >> 32)});
    return old;
  }

  /// Nothing is written outside the image.
  void write(const Dwords& bytes) {
    if (const std::optional<u64> address = image_.addressOf(position_, request_.level)) {
      wave_.memory.store(*address, {reinterpret_cast<const u8*>(bytes.data()), image_.format.bytes()});
      wave_.scalarCache.noteVectorStore(*address, image_.format.bytes());
    }
  }

  Wave& wave_;
  const Image& image_;
  const ImageOperation& operation_;
  const ImageRequest& request_;
  const TexelPosition position_;
  TexelReader reader_;
};

/// A dimension without layers, and the same with them.
constexpr std::pair<Dimension, Dimension> kLayered[] = {{Dimension::Line, Dimension::LineArray},
                                                        {Dimension::Plane, Dimension::PlaneArray},
                                                        {Dimension::Multisample, Dimension::MultisampleArray}};

} // namespace

ImageReply TexelServer::serve(Wave& wave, const ImageOperation& operation, const ImageRequest& request) {
  // The manuals do not give the layout of a BVH's nodes, or say which four texels are a row.
  if (operation.kind == Kind::Ray || operation.kind == Kind::GatherRow)
    fault("unsupported", std::string(infoOf(operation.opcode).name) + " is not emulated on texels");
  const Generation generation = wave.target.generation();
  const std::optional<Image> image = Image::decode(generation, operation.resource);
  if (!image)
    return {};
  if (operation.hasSampler())
    return sample(wave.memory, *image, Sampler::decode(generation, operation.sampler), operation, request);
  return TexelAccess(wave, *image, operation, request).reply();
}

Dimension TexelServer::dimensionOf(const Target& target, const ImageOperation& operation) {
  const std::optional<Image> image = Image::decode(target.generation(), operation.resource);
  if (!image)
    return operation.dimension;
  for (const auto& [plain, layered] : kLayered)
    if (image->dimension == plain || image->dimension == layered)
      return shapeOf(operation.dimension).hasLayers ? layered : plain;
  return image->dimension;
}

} // namespace swell::emu
