// The command line of swell-run.
#pragma once

#include "Arguments.h"
#include "StageHost.h"
#include "emu/Dispatch.h"

namespace swell::run {

struct Command {
  bool wantsHelp = false;
  std::string code;
  std::string kernel;
  std::string statistics;
  emu::Launch launch; ///< without its arguments
  std::vector<ArgumentSpec> arguments;
  std::optional<BufferSpec> printfBuffer;
  emu::Options options;
  StageOptions stage;
};

extern const std::string_view kHelp;

/// Throws UsageError.
Command parseCommandLine(std::span<const char* const> words);

} // namespace swell::run
