// The caller's buffers, as a kernel in the emulator sees them.
#pragma once

#include "emu/Memory.h"
#include "swell/swell.h"

#include <span>
#include <vector>

namespace swell::capi {

/// Copies the buffers among the arguments into the emulator's memory. Those that overlap share a region.
class HostBuffers {
public:
  HostBuffers(std::span<const swell_argument> arguments, emu::Memory& memory);

  uint64_t addressOf(size_t argument) const { return places_[argument].region->address + places_[argument].offset; }
  /// Gives the caller what the kernel has stored.
  void copyBack() const;

private:
  struct Place {
    const emu::Region* region = nullptr;
    size_t offset = 0;
  };

  /// `overlapping` are indices of arguments, in the order of their addresses.
  void placeTogether(std::span<const size_t> overlapping, size_t size, emu::Memory& memory);

  std::span<const swell_argument> arguments_;
  std::vector<Place> places_; ///< by argument
};

} // namespace swell::capi
