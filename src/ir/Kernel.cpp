#include "ir/Kernel.h"

#include <algorithm>

namespace swell::ir {

KernelRegisters KernelRegisters::assign(const Target& target, HiddenInputs inputs, unsigned preloadedDwords) {
  using enum HiddenInput;
  inputs.add(GroupIdX);
  KernelRegisters registers;
  unsigned next = 0;
  auto place = [&](HiddenInput input, unsigned dwords) {
    if (!inputs.has(input))
      return;
    registers.first[static_cast<size_t>(input)] = reg::sgpr(next);
    next += dwords;
  };

  place(ScratchDescriptor, 4);
  for (HiddenInput input : {DispatchPtr, QueuePtr, KernargPtr, DispatchId, FlatScratchInit})
    place(input, 2);
  registers.firstPreloaded = reg::sgpr(next);
  next += preloadedDwords;
  if (target.has(Feature::UserSgprInit16Bug) && target.waveSize == 32) {
    const unsigned systemSgprs = 1 + inputs.has(GroupIdY) + inputs.has(GroupIdZ);
    next = std::max(next, 16 - systemSgprs);
  }
  registers.userSgprs = static_cast<uint8_t>(next);
  if (!target.has(Feature::ArchitectedGroupIds))
    for (HiddenInput input : {GroupIdX, GroupIdY, GroupIdZ})
      place(input, 1);
  registers.sgprs = static_cast<uint8_t>(next);
  registers.scratchWaveOffset = reg::sgpr(next);

  const bool packed = target.has(Feature::PackedWorkItemIds);
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    registers.first[static_cast<size_t>(ItemIdX) + dimension] = reg::vgpr(packed ? 0 : dimension);
  registers.itemDimensions = inputs.has(ItemIdZ) ? 3 : 1 + inputs.has(ItemIdY);
  registers.vgprs = packed ? 1 : registers.itemDimensions;
  return registers;
}

} // namespace swell::ir
