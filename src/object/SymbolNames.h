// How the assembly spells a symbol.
#pragma once

#include <string>
#include <string_view>

namespace swell::object {

/// For a label or a directive: in quotes unless the name is an identifier.
std::string spellSymbol(std::string_view name);

/// For an operand: also in quotes if it could be taken for a register or a modifier.
std::string spellOperand(std::string_view name);

/// Any bytes, in quotes.
std::string spellString(std::string_view text);

} // namespace swell::object
