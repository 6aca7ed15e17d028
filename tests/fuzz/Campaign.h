// What the fuzzers share: a range of seeds, tried in child processes so that a crash or a hang is one more finding.
#pragma once

#include "common/Tool.h"

namespace swell::fuzz {

struct Campaign {
  uint32_t firstSeed = 0;
  uint32_t count = 100;
  uint32_t jobs = 1;
  std::string folder = "build/fuzz"; ///< for what fails
  bool wantsHelp = false;

  /// `faultOf` says what is wrong with a seed, if anything. `keep` saves a failure's files under a stem, and returns
  /// what to print about it. The result is the exit status.
  int run(
      const std::function<std::string(uint32_t seed)>& faultOf,
      const std::function<std::string(uint32_t seed, const std::string& fault, const std::string& stem)>& keep) const;
};

constexpr const char* kCampaignHelp = R"(  --seed N           the first seed (0)
  --count N          how many seeds (100)
  --jobs N           processes (1)
  --keep FOLDER      where failures are saved (build/fuzz)
)";

/// Parses the options of every campaign, and a fuzzer's own.
template <class Command>
Command parseCampaign(std::span<const char* const> words, std::vector<tool::Option<Command>> options) {
  using tool::Form, tool::Value;
  options.insert(options.end(),
                 {{"--seed", Form::Optional, [](Command& c, Value v) { c.firstSeed = v.number(0, INT32_MAX); }},
                  {"--count", Form::Optional, [](Command& c, Value v) { c.count = v.number(1, INT32_MAX); }},
                  {"--jobs", Form::Optional, [](Command& c, Value v) { c.jobs = v.number(1, 1024); }},
                  {"--keep", Form::Optional, [](Command& c, Value v) { c.folder = v.text; }},
                  {"--help", Form::Flag, [](Command& c, Value) { c.wantsHelp = true; }}});
  Command command;
  tool::parseOptions<Command>(words, options, command, Command::addOperand);
  return command;
}

/// Runs `body` in a child process. Returns its result, or how it died.
std::string isolated(const std::function<std::string()>& body);

} // namespace swell::fuzz
