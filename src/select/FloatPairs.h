// Joins neighbouring f32 sums, products and fmas into packed instructions, which do two for the price of one.
//
// Their operands must be in aligned pairs of registers. So two are joined only if that agrees with every tuple that
// their values are in already, and costs no moves as far as can be told.
//
// Needs: selected instructions whose operands have not been copied yet.
// Cost:  two sweeps, in which each such instruction looks at a bounded number of earlier ones.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

void pairFloatArithmetic(ir::Function& fn);

} // namespace swell::isel
