// The --arg specifications of swell-run, and the files behind them.
#pragma once

#include "Images.h"
#include "common/Tool.h"
#include "emu/Launch.h"

namespace swell::run {

using namespace tool;

/// A buffer in global memory. It is read-only unless it has somewhere to be saved.
struct BufferSpec {
  std::string input; ///< empty for zeros
  std::string output;
  uint64_t bytes = 0; ///< if there is no input
};

constexpr uint64_t kMaxBufferBytes = uint64_t{1} << 36;

/// A pointer to descriptors that lie one after another.
using DescriptorArray = std::vector<DescriptorSpec>;

using ArgumentSpec = std::variant<emu::Argument, BufferSpec, DescriptorArray>;

/// Touches no file.
ArgumentSpec parseArgument(std::string_view text);

} // namespace swell::run
