#include "capi/HostBuffers.h"

#include <algorithm>

namespace swell::capi {
namespace {

uintptr_t startOf(const swell_argument& buffer) { return reinterpret_cast<uintptr_t>(buffer.data); }

} // namespace

HostBuffers::HostBuffers(std::span<const swell_argument> arguments, emu::Memory& memory)
    : arguments_(arguments), places_(arguments.size()) {
  std::vector<size_t> buffers;
  for (size_t index = 0; index < arguments.size(); ++index)
    if (arguments[index].kind == SWELL_BUFFER || arguments[index].kind == SWELL_READ_ONLY_BUFFER)
      buffers.push_back(index);
  std::ranges::sort(buffers, {}, [&](size_t index) { return std::pair(startOf(arguments[index]), index); });

  for (auto first = buffers.begin(), next = first; first != buffers.end(); first = next) {
    const uintptr_t start = startOf(arguments[*first]);
    uintptr_t end = start;
    do
      end = std::max(end, startOf(arguments[*next]) + arguments[*next].size);
    while (++next != buffers.end() && startOf(arguments[*next]) < end);
    placeTogether({first, next}, end - start, memory);
  }
}

void HostBuffers::placeTogether(std::span<const size_t> overlapping, size_t size, emu::Memory& memory) {
  // A front end may have compiled for the alignment that it saw in the caller's pointers.
  constexpr uintptr_t kKeptAlignment = 256;
  const swell_argument& first = arguments_[overlapping.front()];
  const uint64_t misalignment = startOf(first) % kKeptAlignment;
  const auto* bytes = static_cast<const uint8_t*>(first.data);
  const emu::Region& region = memory.map(
      {.address = memory.reserve(misalignment + size) + misalignment,
       .bytes = {bytes, bytes + size},
       .writable = std::ranges::any_of(overlapping, [&](size_t i) { return arguments_[i].kind == SWELL_BUFFER; }),
       .name = "argument " + std::to_string(overlapping.front())});
  for (const size_t index : overlapping)
    places_[index] = {&region, startOf(arguments_[index]) - startOf(first)};
}

void HostBuffers::copyBack() const {
  for (size_t index = 0; index < arguments_.size(); ++index)
    if (const swell_argument& argument = arguments_[index]; argument.kind == SWELL_BUFFER)
      std::copy_n(places_[index].region->bytes.data() + places_[index].offset, argument.size,
                  static_cast<uint8_t*>(argument.data));
}

} // namespace swell::capi
