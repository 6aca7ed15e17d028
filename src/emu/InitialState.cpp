// Source: LLVM's "User Guide for AMDGPU Backend", "Initial Kernel Execution State", and "RDNA 4 Instruction Set
// Architecture", 3.5.

#include "emu/InitialState.h"

#include "emu/Scratch.h"
#include "emu/Wave.h"

namespace swell::emu {
namespace {

constexpr unsigned kWorkItemIdBits = 10;
constexpr unsigned kPreloadHeaderBytes = 256;

void setWorkItemIds(Wave& wave, const Kernel& kernel, const Grid& grid, unsigned firstItem) {
  const bool isPacked = wave.target.has(Feature::PackedWorkItemIds);
  forEachLane(wave.exec(), [&](unsigned lane) {
    uint32_t packed = 0;
    for (unsigned axis = 0, item = firstItem + lane; axis < std::min(kernel.workItemIds, 3u); ++axis) {
      const uint32_t id = item % grid.groupSize[axis];
      packed |= id << kWorkItemIdBits * axis;
      wave.lanes(reg::vgpr(isPacked ? 0 : axis))[lane] = isPacked ? packed : id;
      item /= grid.groupSize[axis];
    }
  });
}

void setTrapTemporaries(Wave& wave, const Kernel& kernel, const WavePlace& place) {
  const auto wants = [&](Preload id) { return std::ranges::count(kernel.preloads, id, &PreloadedSgprs::value) != 0; };
  const bool hasYz = wants(Preload::GroupIdY) || wants(Preload::GroupIdZ);
  if (hasYz)
    wave.sgprs[reg::kTtmp0 + 7] = (place.group[1] & 0xffff) | (wants(Preload::GroupIdZ) ? place.group[2] << 16 : 0);
  wave.sgprs[reg::kTtmp0 + 8] = uint32_t{hasYz} << 30 | place.index << 25;
  wave.sgprs[reg::kTtmp0 + 9] = place.group[0];
}

void preload(Wave& wave, const PreloadedSgprs& sgprs, const Kernel& kernel, const Grid& grid, const WavePlace& place) {
  const auto set = [&](uint64_t value) { wave.write(mc::Operand::of(sgprs.first, sgprs.count), value); };
  const auto setGroupId = [&](unsigned axis) {
    if (!wave.target.has(Feature::ArchitectedGroupIds))
      set(place.group[axis]);
  };
  switch (sgprs.value) {
  case Preload::PrivateSegmentBuffer:
    std::ranges::copy(scratchDescriptor(wave.target), &wave.sgprs[sgprs.first]);
    return;
  case Preload::DispatchPointer: return set(grid.packetAddress);
  case Preload::QueuePointer: return set(grid.queueAddress);
  case Preload::KernargPointer: return set(grid.kernargAddress);
  case Preload::DispatchId: return set(0);
  case Preload::FlatScratchInit: return set(flatScratchInit(wave.target, grid.scratchBytes));
  case Preload::PrivateSegmentSize: return set(grid.scratchBytes);
  case Preload::Kernargs:
    if (place.preloadsKernargs) {
      wave.memory.load(grid.kernargAddress + kernel.preloadOffset,
                       {reinterpret_cast<uint8_t*>(&wave.sgprs[sgprs.first]), 4 * size_t{sgprs.count}});
      wave.pc += kPreloadHeaderBytes;
    }
    return;
  case Preload::GroupIdX: return setGroupId(0);
  case Preload::GroupIdY: return setGroupId(1);
  case Preload::GroupIdZ: return setGroupId(2);
  case Preload::GroupInfo: return set(uint32_t{place.index == 0} << 31 | place.index << 20 | place.wavesInGroup);
  case Preload::ScratchWaveOffset: return set(kScratchWaveOffset);
  }
}

} // namespace

void setInitialState(Wave& wave, const Kernel& kernel, const Grid& grid, const WavePlace& place) {
  wave.pc = kernel.entry;
  wave.mode = {kernel.mode};
  const unsigned firstItem = place.index * wave.size;
  wave.write(mc::Operand::of(reg::kExec, 2), ~uint64_t{0} >> (64 - std::min(wave.size, grid.groupLanes() - firstItem)));
  setWorkItemIds(wave, kernel, grid, firstItem);
  for (const PreloadedSgprs& sgprs : kernel.preloads)
    preload(wave, sgprs, kernel, grid, place);
  if (wave.target.has(Feature::ArchitectedGroupIds))
    setTrapTemporaries(wave, kernel, place);
  // Garbage would nearly always be a large enough bound.
  if (wave.target.has(Feature::LdsNeedsM0))
    wave.sgprs[reg::kM0] = 0;
}

} // namespace swell::emu
