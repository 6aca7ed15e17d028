// What follows a mnemonic, before it is matched to the instruction's operands.
#pragma once

#include "mc/Scanner.h"

#include <vector>

namespace swell::mc {

struct Argument {
  enum class Kind : uint8_t { Registers, Integer, Float, Symbol, Off };

  Kind kind = Kind::Off;
  unsigned column = 0;
  Operand registers;
  int64_t integer = 0; ///< also a symbol's addend
  double real = 0;
  std::string_view symbol;
  SymbolRef symbolRef = SymbolRef::None;
  bool neg = false, abs = false, signExtend = false, highHalf = false;
  bool forcedLiteral = false;
  bool inList = false; ///< one of an image's addresses in brackets
};

struct Arguments {
  std::vector<Argument> positional;
  Modifiers mods;
  bool toLds = false;
};

/// Reads up to the end of the line, or the "::" of a pair. `dpp` is what the mnemonic's suffix asks for.
Arguments readArguments(const Target& target, Opcode opcode, Dpp dpp, Scanner& in);

// Its parts, each of which takes nothing unless it recognises what is next.

/// "name" or "name:value".
bool acceptModifier(const Target& target, Opcode opcode, Scanner& in, Arguments& arguments);
/// Counters, hwreg(...), sendmsg(...) and their like.
std::optional<unsigned> acceptSymbolicImmediate(const Target& target, Scanner& in);
std::optional<unsigned> acceptSwizzle(Scanner& in);

/// Makes it an SDWA instruction with the selections that llvm-mc assumes, unless it is one.
void startSdwa(const Target& target, Opcode opcode, Modifiers& mods);
/// Takes a word that must be one of these, and gives its index.
unsigned expectOneOf(Scanner& in, std::span<const std::string_view> names);

} // namespace swell::mc
