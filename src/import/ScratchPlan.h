// What functions need in order to reach scratch and LDS, on targets whose hardware does not see to it.
#pragma once

#include "import/ModulePlan.h"

namespace swell::import {

/// Whether the function's own code needs an aperture or the queue, on a target that has those only among the hidden
/// arguments. It walks the instructions on such a target.
bool needsHiddenArguments(const FunctionPlan& function);

/// What a kernel asks for so that its prologue can set up scratch.
ir::HiddenInputs scratchInputs(const FunctionPlan& kernel, ir::Abi abi);

/// Of an entry point whose `kernel` or `shader` is known.
ir::ScratchSource scratchSourceOf(const ModulePlan& module, const FunctionPlan& plan, const ir::Function& fn);

/// Whether the hardware or a kernel's prologue will have told flat instructions where scratch is.
bool reachesScratchByFlat(const ModulePlan& module, const FunctionPlan& function);

} // namespace swell::import
