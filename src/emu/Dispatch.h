// Running a grid.
#pragma once

#include "emu/Launch.h"
#include "emu/Monitor.h"

namespace swell::emu {

class Program;

struct Options {
  uint32_t seed = 1;                        ///< of the garbage in registers, LDS and scratch
  uint64_t maxInstructions = 1'000'000'000; ///< over all waves
  bool strict = false;                      ///< waived rules are fatal too
  bool modelCycles = false;
  bool reversed = false;  ///< the last work-group and the last wave of each go first
  int64_t turn = 1 << 14; ///< instructions that a wave may run before another does
  Monitor* monitor = nullptr;
  Program* program = nullptr; ///< of the same kernel, to keep what one dispatch has decoded for the next
};

/// The counts are sums over all waves.
struct Outcome {
  uint64_t waves = 0;
  uint64_t instructions = 0;
  uint64_t cycles = 0;     ///< with as many waves on each SIMD as fit
  uint64_t loneCycles = 0; ///< with one
  std::vector<std::string> warnings;
};

/// Runs every work-group to its end. A fault is an Error that names the rule, the instruction, the wave and the lane.
Outcome dispatch(const CodeObject& object, const Kernel& kernel, const Grid& grid, Memory& memory,
                 const Options& options);

} // namespace swell::emu
