// Which operands and modifiers an instruction may have. Whether their values fit their fields is for Layout::pack.
#pragma once

#include "mc/Inst.h"

#include <string_view>

namespace swell::mc {

/// Returns what is wrong, or nothing.
std::string_view findIllegalUse(const Target& target, const Inst& inst);

} // namespace swell::mc
