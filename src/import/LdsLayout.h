// Where LDS variables are.
//
// A variable that only kernels name has an offset in each. One that another function names has the same offset in all
// kernels that can reach it, so that its address is a constant there too. Dynamic LDS follows the static variables;
// kernels whose callees use it are padded to one size.
//
// Needs:      the call graph and the targets.
// Guarantees: `ldsOffsets`, `ldsBytes` and `usesDynamicLds` are set. Fails if a kernel needs more than there is.
// Cost:       the uses of the variables, and a walk up the call graph for each that a function other than a kernel
// names.
#pragma once

#include "import/ModulePlan.h"

namespace swell::import {

void layOutLds(ModulePlan& module);

} // namespace swell::import
