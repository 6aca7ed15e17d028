// How a shader begins and ends. Source: AMDGPUUsage, "Calling Conventions", and the code that LLVM 22 emits.
//
// `inreg` arguments fill SGPRs and the others VGPRs, in order and without gaps. Of a result, floats of up to 32 bits go
// to VGPRs and all else to SGPRs, where the driver's epilog finds them.
#pragma once

#include "import/FunctionState.h"

namespace swell::import {

/// Empty for a kernel or a callable function.
std::optional<ir::ShaderStage> stageOf(const llvm::Function& function);

/// Sets `Function::shader`, and defines the arguments.
void enterShader(FunctionState& state);

/// The register of each dword of a shader's result.
llvm::SmallVector<Reg, 16> shaderResultRegisters(const Context& cx);

} // namespace swell::import
