// Joins the low and the high half of one vector product, where they are computed apart, into a widening multiplication.
//
// Needs: `assignBanks`.
// Cost:  one sweep, in which each product looks at a bounded number of earlier ones.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

void joinProducts(ir::Function& fn);

} // namespace swell::isel
