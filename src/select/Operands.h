// Makes the operands of selected instructions encodable, by copying those of the wrong bank and those beyond the limits
// on literals and the constant bus. Instructions that are close in one block share a copy.
//
// Cost: one forward sweep.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

void legalizeOperands(ir::Function& fn);

} // namespace swell::isel
