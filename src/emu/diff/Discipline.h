// What two compilers' code has in common beside its results: where it reads, what it shares through LDS, and what it
// finishes before it synchronizes. A mistake in these can leave every stored word right in the emulator, in which all
// memory exists and is sequentially consistent, and still fault or race on a GPU.
#pragma once

#include "emu/Wave.h"
#include "emu/diff/Inputs.h"

namespace swell::emu::diff {

/// The contents of LDS whenever a work-group passes a barrier or ends, whatever the layout of its variables.
struct LdsHistory {
  /// Each byte of a group's LDS must start as this.
  static constexpr uint8_t kUnwritten = 0xcd;

  void add(std::span<const uint8_t> lds);
  /// A compiler may drop the barriers of a lone wave, and then the histories cannot be compared.
  bool contradicts(const LdsHistory& other) const { return moments == other.moments && digest != other.digest; }

  uint64_t moments = 0;
  uint64_t digest = 0;
};

/// A bit for each kind of operation that was in flight at some kind of synchronization.
using Lapses = uint8_t;
/// Those that no correct program has unless its reference does.
constexpr Lapses kStoresAtBarrier = 0b11;

/// Of an instruction that is about to run.
Lapses lapsesAt(const Wave& wave, const Instruction& instruction);
/// The first of them, such as "comes to a barrier without a wait for its stores".
std::string_view describeLapse(Lapses lapses);

/// A load from global memory of a word that the reference did not read.
struct ExtraRead {
  Key key;
  uint32_t position;
};

/// The first that no wider or narrower load explains. Buffers that the reference did not read at all are left out, as
/// it may have moved a load into a branch that it did not take.
std::optional<ExtraRead> findStrayRead(std::span<const ExtraRead> reads, const Inputs& inputs,
                                       const Outputs& reference);

} // namespace swell::emu::diff
