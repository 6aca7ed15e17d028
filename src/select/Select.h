// Instruction selection.
//
// A backward sweep deletes what is dead and gives each remaining operation the largest pattern that its operands' use
// counts make worthwhile. Operands are then made encodable, going forward so that copies are shared.
//
// Needs:      `assignBanks`.
// Guarantees: - Only machine instructions are left, and the generic operations that GenericOps.def lists first. A
//               LoopValue is left only for masks. There is no dead code.
//             - Every operand is of the right bank, and within the limits on literals and the constant bus. A tuple is
//               all values (or undefined), or one constant.
//             - SCC and M0 live only from one instruction to those glued to it. A Branch with deferred edges tests a
//               mask, and any other tests SCC.
// Cost:       linear: a pattern looks at a bounded number of definitions.
#pragma once

#include "ir/Function.h"

namespace swell {

void selectInstructions(ir::Function& fn);

} // namespace swell
