// The registers that a wave of an entry point is given.
#pragma once

#include "ir/Module.h"

namespace swell::object {

struct RegisterCounts {
  /// Those that its code uses and those that the hardware fills.
  unsigned vgprs, agprs, sgprs;
  /// With the AGPRs. The hardware has no limit on waves other than their registers, so a kernel that wants few claims
  /// more than it uses.
  unsigned allocatedVgprs;
  /// With VCC and its kin.
  unsigned allocatedSgprs;
  /// As RSRC1 has them.
  unsigned vgprBlocks, sgprBlocks;

  static RegisterCounts of(const ir::MachineFunction& function);
};

/// Whether the hardware must set up scratch. A caller's prologue reads the wave's offset in it whether or not any of
/// its callees turn out to use it.
inline bool enablesScratch(const ir::MachineFunction& function) {
  const bool handsOn = !function.callees.empty() || (function.shader && function.shader->chains);
  return function.resources.usesScratch() || (handsOn && !function.target.has(Feature::ArchitectedScratch));
}

/// Per SIMD.
unsigned occupancyOf(const ir::MachineFunction& function);

} // namespace swell::object
