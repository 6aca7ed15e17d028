// Compute shaders that hand the wave on to each other. Source: AMDGPUUsage, "Calling Conventions", amdgpu_cs_chain.
//
// A chained shader is compiled like one that the hardware starts, but has its VGPR arguments from v8 on.
#pragma once

#include "import/FunctionState.h"

#include <llvm/IR/Instructions.h>

namespace swell::import {

constexpr unsigned kFirstChainVgpr = 8;
/// Where scratch needs a descriptor.
constexpr Reg kChainDescriptor = reg::sgpr(48);

/// Fills in what `shader` says of chains, before it has its registers.
void describeChains(const FunctionState& state, ir::Shader& shader);

/// How many VGPRs from v8 on a shader must receive only in order to hand them on. It then uses none above them.
unsigned countPreservedVgprs(FunctionState& state);

/// Once the arguments are defined.
void enterChainedShader(FunctionState& state);

void lowerChain(FunctionState& state, const llvm::CallInst& call);
void lowerInitWholeWave(FunctionState& state, const llvm::CallInst& call);
void lowerInactiveFromArgument(FunctionState& state, const llvm::CallInst& call);

/// Turns all lanes on, and gives those that were.
ir::Value enableAllLanes(Context& cx);
void restoreLanes(Context& cx, ir::Value lanes);

} // namespace swell::import
