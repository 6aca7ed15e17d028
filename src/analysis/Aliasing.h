// Whether two memory accesses may touch the same bytes, from their address spaces and objects alone.
#pragma once

#include "ir/Memory.h"

namespace swell {

/// Address spaces that share no bit of this set never alias.
namespace region {
enum : uint8_t { Global = 1, Lds = 2, Scratch = 4, All = 7 };
constexpr unsigned kCount = 3;
} // namespace region

constexpr uint8_t regionsOf(ir::Space space) {
  using enum ir::Space;
  return space == Flat ? region::All : space == Lds ? region::Lds : space == Scratch ? region::Scratch : region::Global;
}

inline bool mayAlias(ir::MemoryAccess a, ir::MemoryAccess b) {
  return !a.invariant && !b.invariant && (regionsOf(a.space) & regionsOf(b.space)) != 0 &&
         (a.object == 0 || b.object == 0 || a.object == b.object);
}

} // namespace swell
