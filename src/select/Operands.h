// Makes the operands of selected instructions encodable, by copying those of the wrong bank and those beyond the limits
// on literals and the constant bus. Instructions that are close share a copy, and a few scalar
// constants are kept outside each loop.
//
// Cost: one forward sweep.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

void legalizeOperands(ir::Function& fn);

} // namespace swell::isel
