// The image and sampler arguments of swell-run.
#pragma once

#include "emu/Memory.h"
#include "emu/image/Descriptors.h"

#include <variant>

namespace swell::run {

/// An image is read-only unless it has somewhere to be saved.
struct ImageSpec {
  emu::Image image; ///< all but its base
  bool isBuffer = false;
  std::string input; ///< empty for zeros
  std::string output;
  uint64_t residentBytes = UINT64_MAX;

  uint64_t bytes() const { return image.bytesBefore(image.lastLevel + 1); }
};

using DescriptorSpec = std::variant<ImageSpec, emu::Sampler>;

/// Empty if the text starts with neither "image" nor "sampler".
std::optional<DescriptorSpec> parseDescriptor(std::string_view text);

/// What an OpenCL image points to, padded to 64 bytes: the descriptor, the channels' type and order, and the width.
std::vector<uint8_t> imageObject(const ImageSpec& spec, uint64_t base, Generation generation);
std::vector<uint8_t> samplerObject(const emu::Sampler& sampler, Generation generation);

} // namespace swell::run
