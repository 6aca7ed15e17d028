// One line of assembly to instructions.
#pragma once

#include "mc/Inst.h"

#include <optional>
#include <string>
#include <string_view>

namespace swell::mc {

struct ParseError {
  unsigned column; ///< from 1
  std::string message;
};

/// The names point into the line.
struct Parsed {
  std::array<Inst, 2> insts; ///< as `decode` would give them; the second only for VOPD
  uint8_t count = 0;         ///< 0 after an error, or if the line has only a label or a comment
  std::string_view label;    ///< that the line defines
  std::string_view name;     ///< of a branch's target or a literal's symbol, for which `Modifiers::imm` is left 0
  std::optional<ParseError> error;
};

/// Reads llvm-mc's syntax for the target, and the mnemonics of earlier generations for instructions that it has.
/// Whatever it accepts can be encoded. Directives, macros and the names of buffer formats are errors.
Parsed parse(const Target& target, std::string_view line);

} // namespace swell::mc
