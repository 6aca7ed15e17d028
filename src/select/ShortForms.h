// Before gfx10 only the short encodings have room for a literal, and before gfx11 only they take DPP or SDWA. They need
// a VGPR as their second source, have their lane masks in VCC, and take no modifiers beside a literal.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

/// Whether a selected instruction may have a literal. To that end it may be commuted, or become another.
bool makeRoomForLiteral(const ir::Function& fn, ir::Inst& inst);
/// For an instruction with a DPP or SDWA control.
void pinMasksForControl(const ir::Function& fn, ir::Inst& inst);

} // namespace swell::isel
