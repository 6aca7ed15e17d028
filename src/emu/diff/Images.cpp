// Images with no texels. What an instruction reads is a function of the descriptor, the sampler and the address, and a
// texel that is stored is a word like any other.

#include "emu/diff/World.h"

namespace swell::emu::diff {
namespace {

using Kind = ImageOperation::Kind;

constexpr u32 kLargestSize = 64;

template <class... Parts>
u64 hashOf(u64 hash, const Parts&... parts) {
  const auto add = [&]<class Part>(const Part& part) {
    for (u32 word : std::bit_cast<std::array<u32, sizeof(Part) / 4>>(part))
      hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15;
  };
  (add(parts), ...);
  return scramble(hash);
}

/// Filtering cannot tell the zeros, the denormals or the NaNs apart.
void canonicalize(u32& bits) {
  const auto value = fromBits<float>(bits);
  bits = isNan(value) ? ~0u : exponentField(value) == 0 ? 0 : bits;
}

/// Visits all that a sampler takes as floats.
template <class Visit>
void forEachReal(ImageRequest& request, Visit visit) {
  for (u32* word : {&request.level, &request.leastLevel, &request.bias, &request.reference})
    visit(*word);
  std::ranges::for_each(request.coordinates, visit);
  for (auto& gradient : request.gradients)
    std::ranges::for_each(gradient, visit);
}

Dwords smoothSample(ImageRequest request, u64 image) {
  Dice dice(image, request.offsets);
  double phase = 0;
  forEachReal(request, [&](u32 bits) {
    const double weight = 1 + dice.bits() * 0x1p-32;
    phase += isNan(fromBits<float>(bits)) ? 0 : weight * std::atan(fromBits<float>(bits));
  });
  Dwords channels;
  for (u32& channel : channels)
    channel = toBits(static_cast<float>(0.5 + 0.4 * std::sin(phase + dice.below(1000))));
  return channels;
}

/// Visits each channel that an instruction moves, with its dword in the registers.
template <class Visit>
void forEachChannel(const Instruction& instruction, Kind kind, Visit visit) {
  const bool takesAll =
      kind == Kind::Gather || kind == Kind::GatherRow || kind == Kind::LoadSamples || kind == Kind::Ray;
  const unsigned mask = takesAll ? 0xf : instruction.mods().dmask;
  for (unsigned channel = 0, dword = 0; channel < 4; ++channel)
    if (mask >> channel & 1)
      visit(channel, instruction.mods().d16 ? Site::kDwords - 1 : dword++);
}

} // namespace

ImageReply World::serve(Wave& wave, const ImageOperation& operation, const ImageRequest& request) {
  const u64 image = hashOf(0, operation.resource);
  ImageReply reply;
  if (operation.kind == Kind::Size) {
    for (unsigned axis = 0; axis < 4; ++axis)
      reply.channels[axis] = 1 + Dice(hashOf(image, request.level), axis).below(kLargestSize);
    reply.numeric = Numeric::Uint;
    return reply;
  }
  const u64 use = hashOf(image, operation.sampler, u32{operation.component}, static_cast<u32>(operation.dimension));
  if (operation.hasSampler())
    return sample(operation, request, use);
  return accessTexel(wave, operation, request,
                     keyOf(Space::Texel, hashOf(use, request.coordinates, request.level, request.ray) << 2));
}

ImageReply World::accessTexel(Wave& wave, const ImageOperation& operation, const ImageRequest& request, Key first) {
  ImageReply reply;
  if (operation.kind == Kind::Atomic) {
    const unsigned dwords = operation.atomic.bytes / 4;
    const auto join = [&](const Dwords& data, unsigned at) {
      return data[at] | (dwords == 2 ? u64{data[at + 1]} << 32 : 0);
    };
    for (unsigned dword = 0; dword < dwords; ++dword)
      reply.channels[dword] = read(first + dword, ~0u, dword);
    const u64 updated = operation.atomic.combine(
        {join(reply.channels, 0), join(request.data, 0), join(request.data, dwords), wave.mode});
    for (unsigned dword = 0; dword < dwords; ++dword)
      write(first + dword, static_cast<u32>(updated >> 32 * dword), ~0u, dword);
    return reply;
  }
  forEachChannel(*instruction_, operation.kind, [&](unsigned channel, unsigned dword) {
    if (operation.kind == Kind::Store)
      write(first + channel, request.data[channel], ~0u, channel);
    else
      reply.channels[channel] = read(first + channel, ~0u, dword);
  });
  reply.status = Dice(first).oneIn(4) ? ImageReply::kTexelMissing : 0;
  return reply;
}

ImageReply World::sample(const ImageOperation& operation, ImageRequest request, uint64_t image) {
  const bool isImplicit = operation.hasGradients && !(instruction_->info->imageTraits & image_trait::Gradients);
  oddities_.brokenQuad |= isImplicit && (addressedLanes_ >> (lane & ~3u) & 0xf) != 0xf;
  if (isImplicit && options_.ignoresDerivatives)
    request.gradients = {};
  forEachReal(request, canonicalize);
  image = hashOf(image, static_cast<u32>(operation.kind), u32{operation.isUnnormalized}, u32{operation.compares});
  if (options_.hasSmoothImages)
    return {smoothSample(request, image)};

  const Key first = keyOf(Space::Texel, hashOf(image, request) << 2);
  ImageReply reply{.status = Dice(first).oneIn(4) ? ImageReply::kTexelMissing : 0};
  forEachChannel(*instruction_, operation.kind, [&](unsigned channel, unsigned dword) {
    reply.channels[channel] = initial(first + channel, dword, use::Float);
  });
  return reply;
}

} // namespace swell::emu::diff
