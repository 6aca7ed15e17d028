// The constants that memory instructions can add to their addresses.
// Source: "RDNA 3 Instruction Set Architecture", 8.1, 9.1, 11.1 and 12.3.
#pragma once

#include "ir/Memory.h"

#include <cstddef>

namespace swell::ir {

struct OffsetRange {
  int32_t min, max;

  constexpr bool has(int64_t offset) const { return min <= offset && offset <= max; }
};

constexpr OffsetRange kScalarOffsets = {0, (1 << 20) - 1};

/// Of the vector instructions for a space other than Image.
constexpr OffsetRange vectorOffsets(Space space) {
  switch (space) {
  case Space::Global:
  case Space::Constant:
  case Space::Scratch: return {-4096, 4095};
  case Space::Lds: return {0, 65535};
  default: return {0, 4095};
  }
}

} // namespace swell::ir
