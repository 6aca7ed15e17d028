// Register banks.
//
// A table gives each operation, by its type and uniformity, a bank for its results and operands, or the name of a
// lowering into operations that have one. Uniform integer work goes to the scalar unit if its operands are there.
//
// Needs:      `analyzeDivergence` and `insertWaterfallLoops`.
// Guarantees: - Every value has a bank. A divergent value is a VGPR or a mask; a uniform one may be in a VGPR too.
//             - A phi of a masked block is a VGPR or a mask. A phi's operands are of its bank, or undefined; a mask
//               phi's may be constants.
//             - Operations for the scalar unit have `flag::Scalar` and no VGPR operand. Nor is any other operand that
//               must be scalar in a VGPR. An operand that must be a VGPR may still be scalar: the selector copies it
//               if it cannot fold it.
//             - Each load and store is of a size and alignment that one instruction can do.
// Cost:       one forward sweep, and a short look ahead for each uniform phi of a loop.
#pragma once

#include "ir/Function.h"

namespace swell {

void assignBanks(ir::Function& fn);

} // namespace swell
