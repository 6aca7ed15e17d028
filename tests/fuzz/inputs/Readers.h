// The readers that are given damaged input. Refusing it is fine; a crash, a hang or an internal error is a fault.
#pragma once

#include "../Random.h"

#include <span>
#include <string>
#include <vector>

namespace swell::fuzz {

using Samples = std::vector<std::string>;

struct Reader {
  std::string_view name;
  bool needsSamples;
  std::string (*makeInput)(Random& random, const Samples& samples);
  /// Returns what is wrong, if anything. It may throw Error.
  std::string (*read)(Random& random, const std::string& input);
};

std::span<const Reader> readers();

} // namespace swell::fuzz
