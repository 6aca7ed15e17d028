// Finds vector operations with the same operands, of which one can serve both: the halves of a product become a
// widening multiplication, and the opposite of a comparison becomes its complement, which most readers absorb.
//
// Needs: `assignBanks`.
// Cost:  one sweep, in which each such operation looks at a bounded number of earlier ones.
#pragma once

#include "ir/Function.h"

namespace swell::isel {

void joinSiblings(ir::Function& fn);

} // namespace swell::isel
