// Moves that happen at once, between registers and spill slots, as a sequence of instructions that leaves SCC alone.
#pragma once

#include "regalloc/Frame.h"

namespace swell::regalloc {

class ParallelMove {
public:
  explicit ParallelMove(Frame& frame) : frame_(frame) {}

  /// One dword, from a constant or from what `Value::physical` names.
  void add(Reg to, ir::Value from) {
    if (from.isConstant() || from.reg != to)
      moves_.push_back({to, from});
  }

  /// Emits what has been added, and forgets it.
  void emit(Emitter& out);
  /// The same for VGPRs, in only those active lanes whose bit in `mask` is `bit`. May change `scratchMask` and SCC.
  void emitForLanes(Emitter& out, Reg mask, bool bit, Reg scratchMask);

private:
  struct Step {
    Reg to;
    ir::Value from;
    bool swaps = false;
  };
  struct Traffic {
    uint32_t readers = 0;
    uint32_t writer = ir::kNone; ///< a move that is still to be made
  };

  void sequence();
  void breakCycle(uint32_t member);
  void emitSteps(Emitter& out);
  unsigned emitStep(Emitter& out, std::span<const Step> steps);
  unsigned emitScalarMove(Emitter& out, std::span<const Step> steps);
  static void emitSwap(Emitter& out, Reg a, Reg b);
  static bool emitVectorPair(Emitter& out, std::span<const Step> steps);
  static unsigned runLength(std::span<const Step> steps, unsigned most);

  Frame& frame_;
  std::vector<Step> moves_, steps_;
  std::vector<Traffic> traffic_; ///< for each location; all clear between parallel moves
};

} // namespace swell::regalloc
