// Reloads VGPRs well before they are read, since scratch memory is slow.
//
// A cursor runs ahead of the allocator, as far as a load takes. What it finds spilled is reloaded now, in place of
// values that are needed later still. Where there are none, the reload is tried again further on.
//
// Cost: nothing until a value has been spilled; then a second look at each operand, and a search for each reload.
#pragma once

#include "regalloc/State.h"

namespace swell::regalloc {

/// Serves one block.
class EarlyReloads {
public:
  EarlyReloads(State& state, std::span<ir::Inst* const> insts) : state_(state), insts_(insts) {}

  /// To be called before each instruction is allocated.
  void runBefore(unsigned index);

private:
  using Tuple = llvm::SmallVector<ir::Value, kTile>;

  unsigned cyclesOf(unsigned index) const;
  bool isInSlot(const ir::Value& value) const;
  Tuple withNeighbours(ir::Value value) const;
  bool reload(std::span<const ir::Value> slots);

  State& state_;
  std::span<ir::Inst* const> insts_;
  unsigned index_ = 0, cursor_ = 0;
  unsigned cyclesAhead_ = 0;      ///< from the allocator to the cursor
  unsigned retryAt_ = 0;          ///< the instruction before which there may be room again
  std::vector<unsigned> waiting_; ///< for each register that has been reloaded, the instruction that wants it
  size_t served_ = 0;             ///< how many of those have been passed
};

} // namespace swell::regalloc
