// What the ROCm runtime runs between loading a code object and unloading it.
#pragma once

#include "emu/Dispatch.h"

namespace swell::emu {

constexpr std::string_view kConstructorKernel = "amdgcn.device.init", kDestructorKernel = "amdgcn.device.fini";

/// Dispatches the kernel, after the object's global constructors and before its destructors. Only the kernel counts
/// in the outcome.
Outcome dispatchOnce(const CodeObject& object, const Kernel& kernel, const Grid& grid, Memory& memory,
                     const Options& options);

} // namespace swell::emu
