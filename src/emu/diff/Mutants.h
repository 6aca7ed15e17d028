// Damaged copies of single instructions, with which to measure what a comparison would notice.
#pragma once

#include "emu/diff/Side.h"

namespace swell::emu::diff {

struct Mutant {
  std::string_view kind;
  uint32_t position;
  std::vector<uint32_t> words; ///< as many as the instruction has
};

/// Up to `count` mutants of the instructions at `positions`, of each kind in turn.
std::vector<Mutant> makeMutants(const Side& side, const Target& target, std::vector<uint32_t> positions, unsigned count,
                                Dice dice);

} // namespace swell::emu::diff
