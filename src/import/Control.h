// Intrinsics that act on the wave rather than on data: barriers, messages, hardware registers, clocks and traps.
#pragma once

#include "analysis/ScheduleBarriers.h"
#include "import/FunctionState.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is not one of them.
bool lowerControlIntrinsic(FunctionState& state, const llvm::CallInst& call);

void emitTrap(Context& cx);

/// `mayCross` is the mask of llvm.amdgcn.sched.barrier.
void emitScheduleBarrier(Context& cx, uint32_t mayCross);

/// The mask that lets arithmetic cross, and no memory access.
constexpr uint32_t kArithmeticMayCross = work_kind::Alu | work_kind::InvariantLoad;

/// `field` is as `mc::hwreg::bits` gives it. The first active lane's value is written.
ir::Value readHardwareRegister(Context& cx, unsigned field);
void writeHardwareRegister(Context& cx, unsigned field, ir::Value value);

} // namespace swell::import
