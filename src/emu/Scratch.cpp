#include "emu/Scratch.h"

namespace swell::emu {
namespace {

/// Before gfx9, FLAT_SCRATCH holds a lane's size and an offset from a hidden base, in units of 256 bytes.
constexpr uint32_t kOffsetFromHiddenBase = 0x10'0000;

bool holdsOffset(const Target& target) { return target.generation() < Generation::Gfx9; }

} // namespace

std::array<uint32_t, 4> scratchDescriptor(const Target& target) {
  constexpr uint32_t kSwizzles = 1u << 31, kAddsLane = 1 << 23, kIdentitySelectors = 0xfac, kDwordElements = 1 << 19;
  constexpr uint32_t kGcnUint32 = 4 << 12 | 4 << 15, kRdnaUint32 = 20 << 12, kRdnaUnchecked = 2 << 28 | 1 << 24;
  const uint32_t indexStride = (target.waveSize == 64 ? 3 : 2) << 21;
  const uint32_t layout = target.isIn(isa::Rdna) ? kRdnaUint32 | kRdnaUnchecked
                          : holdsOffset(target)  ? kGcnUint32 | kDwordElements
                                                 : kGcnUint32;
  return {static_cast<uint32_t>(kScratchBacking), static_cast<uint32_t>(kScratchBacking >> 32) | kSwizzles, UINT32_MAX,
          kIdentitySelectors | layout | indexStride | kAddsLane};
}

uint64_t flatScratchInit(const Target& target, uint32_t laneBytes) {
  return holdsOffset(target) ? uint64_t{laneBytes} << 32 | kOffsetFromHiddenBase : kScratchBacking;
}

uint64_t flatScratchOfWave(const Target& target, uint32_t laneBytes) {
  return holdsOffset(target) ? uint64_t{(kOffsetFromHiddenBase + kScratchWaveOffset) >> 8} << 32 | laneBytes
                             : kWaveScratch;
}

} // namespace swell::emu
