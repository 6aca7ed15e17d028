// One function of LLVM IR to Swell IR.
//
// Blocks are visited in reverse post-order, so that each operand is known before its user, and each instruction goes
// to its lowering once.
//
// Needs:      the module's plan.
// Guarantees: SSA, with one Return at most, and only the types of ir::Type. There may be dead code, unreachable blocks
//             and redundant phis. What has no lowering is refused by name.
// Cost:       one sweep, with a hash lookup for each operand.
#pragma once

#include "import/ModulePlan.h"

namespace swell::import {

void importFunction(const ModulePlan& module, const FunctionPlan& plan, ir::Function& fn);

} // namespace swell::import
