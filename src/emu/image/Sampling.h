// Which texels a sample reads, and what it makes of them.
#pragma once

#include "emu/Memory.h"
#include "emu/image/Descriptors.h"

namespace swell::emu {

/// Reads the texels of one request, and keeps its status.
class TexelReader {
public:
  TexelReader(Memory& memory, const Image& image, bool reportsFailure)
      : memory_(memory), image_(image), reportsFailure_(reportsFailure) {}

  /// The texel's bytes, which are zeros outside the image. One in unmapped memory faults, unless tfe is to report it.
  Dwords bytesAt(TexelPosition position, u32 level);
  Dwords componentsAt(TexelPosition position, u32 level) { return image_.format.unpack(bytesAt(position, level)); }

  u32 status() const { return status_; }

private:
  Memory& memory_;
  const Image& image_;
  bool reportsFailure_;
  u32 status_ = 0;
};

/// Answers a sample, a gather or a query of the level of detail.
ImageReply sample(Memory& memory, const Image& image, const Sampler& sampler, const ImageOperation& operation,
                  const ImageRequest& request);

} // namespace swell::emu
