// The options of `swell`, which docs/command-line.md describes.
#pragma once

#include "driver/Compiler.h"

#include <optional>
#include <string>

namespace swell {

struct CommandLine {
  std::string input;  ///< "-" is standard input
  std::string output; ///< "-" is standard output
  std::string triple;
  CompileOptions compile;
  bool timeStages = false;

  /// Reports bad usage and returns nothing. Exits after --help and --version.
  static std::optional<CommandLine> parse(int argc, const char* const* argv);
};

} // namespace swell
