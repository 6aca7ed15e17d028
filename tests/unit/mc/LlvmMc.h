// llvm-mc as an oracle.
#pragma once

#include "target/Target.h"

#include <cstdint>
#include <string>
#include <vector>

namespace swell::mc::test {

using Words = std::vector<uint32_t>;

struct Listing {
  std::string text;
  Words words; ///< empty if llvm-mc refused the line
};

/// One listing for each line.
std::vector<Listing> assemble(const Target& target, const std::vector<std::string>& lines);

/// The instructions that llvm-mc finds in the candidates, in no relation to their order.
std::vector<Listing> disassemble(const Target& target, const std::vector<Words>& candidates);

} // namespace swell::mc::test
