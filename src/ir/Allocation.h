// What register allocation adds to a function, and the calling convention that it follows.
#pragma once

#include "target/Register.h"

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace swell::ir {

/// Spill slots, of one dword each, are numbered like registers, and after them. A Move names one by `Value::physical`,
/// and a phi's result may be in one.
namespace spill {

constexpr Reg kScalar0 = reg::kEnd; ///< one dword for the wave
constexpr Reg kVector0 = 1 << 14;   ///< one dword for each lane
constexpr unsigned kEnd = 1 << 16;

constexpr bool isSlot(Reg where) { return where >= kScalar0; }
constexpr bool isScalarSlot(Reg where) { return where >= kScalar0 && where < kVector0; }
constexpr bool isVectorSlot(Reg where) { return where >= kVector0; }

} // namespace spill

/// Who keeps which register across a call. Source: the code that LLVM 22 emits for the C calling convention.
namespace convention {

constexpr Reg kReturnAddress = reg::sgpr(30); ///< a pair
constexpr Reg kTailCallee = reg::sgpr(16);    ///< a pair: where a function jumps instead of returning
constexpr Reg kStackPointer = reg::sgpr(32);
constexpr Reg kFramePointer = reg::sgpr(33);
constexpr unsigned kStackAlignment = 16;

/// Runs of eight alternate between the callee and the caller. The inactive lanes of every VGPR survive a call.
constexpr bool survivesCall(Reg where) {
  if (reg::isVector(where))
    return where >= reg::vgpr(40) && where / 8 % 2 == 1 && !reg::isAgpr(where);
  return where >= kStackPointer && where < reg::kVcc && (where / 8 % 2 == 0 || where >= reg::sgpr(96));
}

/// The same under amdgpu_gfx, where even the SGPRs that hold arguments survive.
constexpr bool survivesGraphicsCall(Reg where) {
  if (reg::isVector(where))
    return survivesCall(where);
  return (where >= reg::sgpr(4) && where < kReturnAddress) || where == kStackPointer || where == kFramePointer ||
         (where >= reg::sgpr(64) && where < reg::kVcc);
}

/// A private function is one whose callers are all known, and compiled after it. Of the VGPRs that it uses it keeps
/// only these, whose lanes may be a caller's scalar slots.
constexpr bool survivesPrivateCall(Reg where) { return where == reg::vgpr(40) || where == reg::vgpr(41); }

} // namespace convention

/// The room that the allocator set aside.
struct Allocation {
  static constexpr unsigned kTemporarySgprs = 4;

  uint32_t scalarSlots = 0;
  uint32_t vectorSlots = 0;
  /// Hold no value, so that expansion may use them between instructions.
  Reg firstTemporarySgpr = 0;
  /// Their lanes are the scalar slots. If they are too few, the last one carries the other slots to and from scratch.
  llvm::SmallVector<Reg, 2> laneVgprs;
  /// Take the results of instructions that ignore EXEC, where inactive lanes may hold values in any other register.
  llvm::SmallVector<Reg, 2> wholeWaveVgprs;
  uint16_t wholeWaveAgprs = 0; ///< likewise, from a0
  /// Carries AGPRs to and from where they cannot go directly, if any value is in one.
  Reg transitVgpr = 0;
  /// The first vector slots are these AGPRs rather than scratch.
  Reg firstSlotAgpr = 0;
  uint16_t slotAgprs = 0;
};

} // namespace swell::ir
