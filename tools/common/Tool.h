// What the programs around the emulator share: options, files and exit statuses.
#pragma once

#include "common/Files.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace swell::tool {

/// A mistake on the command line, which ends the program with status 2.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Decimal, or hexadecimal after "0x". `what` names the option in the message.
uint64_t parseNumber(std::string_view text, uint64_t least, uint64_t greatest, std::string_view what);

std::vector<uint8_t> readFile(const std::string& path);
using swell::writeFile;

struct Value {
  std::string_view option;
  std::string_view text;

  uint32_t number(uint32_t least = 0, uint32_t greatest = UINT32_MAX) const {
    return static_cast<uint32_t>(parseNumber(text, least, greatest, option));
  }
  uint32_t waveSize() const;
};

enum class Form : uint8_t { Flag, Optional, Required };

template <class Command>
struct Option {
  std::string_view name;
  Form form;
  void (*apply)(Command&, Value);
};

/// Applies the options, up to one that sets `command.wantsHelp`, and gives other words to `addOperand`. Returns the
/// name of a required option that is missing, if any.
template <class Command>
std::string_view parseOptions(std::span<const char* const> words, std::span<const Option<Command>> options,
                              Command& command, void (*addOperand)(Command&, std::string_view)) {
  std::vector<bool> given(options.size());
  for (size_t i = 0; i < words.size() && !command.wantsHelp; ++i) {
    const std::string_view word = words[i];
    if (!word.starts_with('-')) {
      addOperand(command, word);
      continue;
    }
    const size_t equals = word.find('=');
    const bool isJoined = equals != std::string_view::npos;
    const auto option = std::ranges::find(options, word.substr(0, equals), &Option<Command>::name);
    if (option == options.end() || (option->form == Form::Flag && isJoined))
      throw UsageError("unknown option '" + std::string(word) + "'");
    const bool takesNextWord = option->form != Form::Flag && !isJoined;
    if (takesNextWord && ++i == words.size())
      throw UsageError(std::string(word) + " needs a value");
    option->apply(command, {option->name, takesNextWord ? words[i] : word.substr(equals + 1)});
    given[option - options.begin()] = true;
  }
  for (size_t i = 0; i < options.size(); ++i)
    if (options[i].form == Form::Required && !given[i])
      return options[i].name;
  return {};
}

/// Returns the body's exit status, or reports what it throws.
int runProgram(const char* name, const std::function<int()>& body);
/// The same, unless `words` ask for the version.
int runProgram(const char* name, std::span<const char* const> words, const std::function<int()>& body);

} // namespace swell::tool
