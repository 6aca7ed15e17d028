// The ways out of a function: returns, unreachable ends and tail calls. They meet in one Return.
//
// A wave can jump to a tail callee only if all the lanes that entered the function go there. Where that is in doubt, a
// musttail call tests it, and is otherwise an ordinary call. Each of those leaves a lane behind, so a chain of musttail
// calls holds no more frames than the wave has lanes.
#pragma once

#include "import/FunctionState.h"

namespace llvm {
class BasicBlock;
class CallInst;
class Instruction;
} // namespace llvm

namespace swell::import {

class Exits {
public:
  /// `blocks` are those that can be reached.
  Exits(FunctionState& state, std::span<const llvm::BasicBlock* const> blocks);

  /// To be called before the first instruction.
  void start();
  /// Where the block starts to leave the function, if it does: at a tail call, or at its terminator.
  const llvm::Instruction* find(const llvm::BasicBlock& block) const;
  /// Stands for the rest of its block too.
  void lower(const llvm::Instruction& exit);
  void finish();

private:
  /// Where the wave goes on along an edge to `join_`, and with what in which registers.
  struct Departure {
    ir::Pair target;
    Values operands;
  };

  void lowerReturn(const llvm::Value* result);
  void lowerDoubtfulJump(const llvm::CallInst& call);
  void depart(ir::Pair target, Values operands);
  void joinDepartures();
  /// Makes phis for `incoming_`, and gives their results.
  Values joinIncoming();

  FunctionState& state_;
  ir::BlockId join_ = ir::kNone;    ///< if there are several ways out
  std::vector<ir::Value> incoming_; ///< a row for each edge to it

  bool hasDoubtfulJumps_ = false; ///< only then is the rest used
  ir::Tuple entryLanes_;
  ir::Pair returnAddress_;
  std::vector<Departure> departures_;
};

} // namespace swell::import
