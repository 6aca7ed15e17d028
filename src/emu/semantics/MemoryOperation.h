// What a vector memory instruction does at each address, which its mnemonic spells out.
#pragma once

#include "emu/semantics/Semantics.h"

#include <string_view>

namespace swell::emu {

/// Empty if the mnemonic is not that of a load, a store or an atomic.
std::optional<MemoryOperation> parseMemoryOperation(std::string_view mnemonic);

} // namespace swell::emu
