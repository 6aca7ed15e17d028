// From a mnemonic to the rows of the instruction table.
#pragma once

#include "target/Instructions.h"

#include <vector>

namespace swell {

/// The rows that a generation's table spells so, in order, whether or not its processors have them.
std::vector<Opcode> rowsNamed(Generation generation, std::string_view name);

} // namespace swell
