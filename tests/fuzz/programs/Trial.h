// One random program, with the way in which it is compiled.
#pragma once

#include "Program.h"

namespace swell::fuzz {

struct Settings {
  std::vector<std::string> processors;
  bool hasBudgets = true;
};

class Trial {
public:
  /// The seed decides the program, the processor, the wave size, the register budget and which LLVM passes run first.
  Trial(uint64_t seed, const Settings& settings);

  /// Compiles the program with all checks, runs it in the strict emulator, and compares its output with the host's.
  /// Returns what is wrong, or nothing. It is nothing too for a program that a reducer has made endless.
  std::string fault() const;

  /// Writes STEM.ll, whose comments say how to compile and run it, the files that they name, and the program
  /// before LLVM's passes, STEM.before.ll.
  void save(const std::string& stem) const;

  /// As `swell` takes them.
  std::string options() const;

  Program program;

private:
  std::string processor_;
  std::string attributes_;
  const char* passes_;
  uint16_t maxVgprs_ = 0, maxSgprs_ = 0;
};

} // namespace swell::fuzz
