#include "emu/Fault.h"

#include "target/Register.h"

#include <array>
#include <charconv>

namespace swell::emu {

void fault(std::string_view rule, std::string message) { throw Fault{rule, std::move(message)}; }

std::string hex(uint64_t value) {
  std::array<char, 16> digits;
  return "0x" + std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr);
}

std::string registerName(unsigned reg) {
  switch (reg) {
  case reg::kVcc: return "vcc_lo";
  case reg::kVccHi: return "vcc_hi";
  case reg::kM0: return "m0";
  case reg::kExec: return "exec_lo";
  case reg::kExecHi: return "exec_hi";
  default: break;
  }
  if (reg >= reg::kAgpr0)
    return "a" + std::to_string(reg - reg::kAgpr0);
  if (reg >= reg::kVgpr0)
    return "v" + std::to_string(reg - reg::kVgpr0);
  return reg >= reg::kTtmp0 ? "ttmp" + std::to_string(reg - reg::kTtmp0) : "s" + std::to_string(reg);
}

} // namespace swell::emu
