// The --arg specifications of swell-run, and the files behind them.
#pragma once

#include "Images.h"
#include "emu/Launch.h"

#include <stdexcept>

namespace swell::run {

/// A mistake on the command line, which ends the program with status 2.
class UsageError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A buffer in global memory. It is read-only unless it has somewhere to be saved.
struct BufferSpec {
  std::string input; ///< empty for zeros
  std::string output;
  uint64_t bytes = 0; ///< if there is no input
};

constexpr uint64_t kMaxBufferBytes = uint64_t{1} << 36;

/// A pointer to descriptors that lie one after another.
using DescriptorArray = std::vector<DescriptorSpec>;

using ArgumentSpec = std::variant<emu::Argument, BufferSpec, DescriptorArray>;

/// Touches no file.
ArgumentSpec parseArgument(std::string_view text);

/// Decimal, or hexadecimal after "0x". `what` names the option in the message.
uint64_t parseNumber(std::string_view text, uint64_t least, uint64_t greatest, std::string_view what);

std::vector<uint8_t> readFile(const std::string& path);
/// Replaces the file only once all of it is written.
void writeFile(const std::string& path, std::string_view contents);

} // namespace swell::run
