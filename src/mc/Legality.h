// Which operands and modifiers an instruction may have. Whether their values fit their fields is for Layout::pack.
#pragma once

#include "mc/Inst.h"

#include <string_view>

namespace swell::mc {

/// Each returns what is wrong, or nothing.
std::string_view findIllegalUse(const Target& target, const Inst& inst);
std::string_view findIllegalPairing(const Target& target, const Inst& x, const Inst& y);

} // namespace swell::mc
