// The options of `swell`, which docs/command-line.md describes.
#pragma once

#include "driver/Explanation.h"

#include <optional>
#include <string>
#include <vector>

namespace swell {

struct Job {
  std::string input;  ///< "-" is standard input
  std::string output; ///< "-" is standard output
};

struct FunctionAttribute {
  std::string name, value;
};

struct CommandLine {
  std::vector<Job> jobs; ///< at least one
  std::string triple;
  std::vector<FunctionAttribute> defaultAttributes; ///< for the functions that lack them
  CompileOptions compile;
  bool timeStages = false;
  unsigned repeats = 0;                         ///< compilations after the first
  std::optional<ExplanationFormat> explanation; ///< to write in place of code

  /// Reports bad usage and returns nothing. Exits after --help and --version.
  static std::optional<CommandLine> parse(int argc, const char* const* argv);
};

} // namespace swell
