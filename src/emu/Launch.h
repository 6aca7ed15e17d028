// The runtime's part of running a kernel: arguments, the dispatch packet and the sizes of LDS and scratch.
#pragma once

#include "emu/CodeObject.h"

#include <variant>

namespace swell::emu {

/// The bytes of a value or a pointer.
using ValueArgument = std::vector<uint8_t>;
/// A pointer to this much LDS.
struct LocalArgument {
  uint32_t bytes;
};
/// Zero, as wide as the parameter.
struct NullArgument {};
using Argument = std::variant<ValueArgument, LocalArgument, NullArgument>;

/// What the user asks for.
struct Launch {
  Extent groups{1, 1, 1};
  Extent groupSize{1, 1, 1};
  Extent globalOffset{};
  uint32_t dimensions = 1;
  uint32_t dynamicLdsBytes = 0;
  uint32_t dynamicStackBytes = 16384; ///< added to each lane's scratch if the kernel cannot bound its stack
  std::vector<Argument> arguments;
  uint64_t printfBuffer = 0; ///< its address
};

/// What the hardware is given.
struct Grid {
  Extent groups;
  Extent groupSize;
  uint32_t ldsBytes = 0;
  uint32_t scratchBytes = 0; ///< per lane
  uint64_t kernargAddress = 0;
  uint64_t packetAddress = 0;
  uint64_t queueAddress = 0;

  uint32_t groupLanes() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
};

/// Puts the kernel's arguments, dispatch packet and queue in memory. Fails if the launch does not suit the kernel.
Grid prepareGrid(const Kernel& kernel, const Launch& launch, Memory& memory);

} // namespace swell::emu
