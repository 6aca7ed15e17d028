// The command line of swell-diff.
#pragma once

#include "emu/diff/Comparison.h"

namespace swell::differ {

struct Command {
  bool wantsHelp = false;
  std::vector<std::string> files;
  std::vector<std::string> kernels; ///< empty for all
  std::string signatures;
  std::string statistics;
  emu::diff::Settings settings;
};

extern const std::string_view kHelp;

/// Throws tool::UsageError.
Command parseCommandLine(std::span<const char* const> words);

} // namespace swell::differ
