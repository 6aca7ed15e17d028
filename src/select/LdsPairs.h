// Joins two LDS accesses with one base and any nearby offsets into a ds_*_2addr instruction.
//
// Needs: a block of selected instructions whose operands have not been copied yet.
// Cost:  each access looks at a bounded number of earlier ones.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

void pairLdsAccesses(ir::Function& fn, ir::BlockId block);

} // namespace swell::isel
