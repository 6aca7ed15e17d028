// Scratch as the runtime presents it to processors on which a kernel's prologue must set it up.
//
// The waves' scratch lies in one range of addresses, each wave's at an offset of its own, with the lanes' dwords
// interleaved. The range is in no Region: an address in it is turned back into a lane and an offset.
// Source: LLVM's "User Guide for AMDGPU Backend", "Kernel Prolog", and ROCr's set-up of a queue.
#pragma once

#include "target/Target.h"

#include <array>

namespace swell::emu {

/// Just below a multiple of 4 GiB, so that adding a wave's offset carries.
constexpr uint64_t kScratchBacking = 0x6000'ffff'f000;
/// Waves do not share their storage in the emulator, so one offset serves them all.
constexpr uint32_t kScratchWaveOffset = 0x4'0000;
constexpr uint64_t kWaveScratch = kScratchBacking + kScratchWaveOffset;

/// Whether an address is near enough to be meant for scratch.
constexpr bool isScratchBacking(uint64_t address) {
  return (address - kScratchBacking + (uint64_t{1} << 33)) >> 40 == 0;
}

/// The private segment buffer, without the wave's offset.
std::array<uint32_t, 4> scratchDescriptor(const Target& target);
/// What the hardware gives the prologue to make FLAT_SCRATCH from, and what the prologue must make of it.
uint64_t flatScratchInit(const Target& target, uint32_t laneBytes);
uint64_t flatScratchOfWave(const Target& target, uint32_t laneBytes);

} // namespace swell::emu
