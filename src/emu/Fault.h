// What the emulator holds against a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace swell::emu {

/// Thrown by an instruction or a check. The dispatcher adds the instruction and the wave, and rethrows it as an Error.
struct Fault {
  std::string_view rule; ///< a stable name, such as "missing-wait"
  std::string message;
  std::optional<unsigned> lane; ///< empty if no one lane is to blame
};

[[noreturn]] void fault(std::string_view rule, std::string message);

std::string hex(uint64_t value);
std::string registerName(unsigned reg);

} // namespace swell::emu
