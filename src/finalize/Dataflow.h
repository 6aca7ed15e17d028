// Forward dataflow over machine blocks, in a bounded number of rounds.
#pragma once

#include "finalize/Effects.h"

namespace swell::finalizer {

/// A fact needs a round for each back edge that it crosses, so only very deep nests use all of these.
constexpr unsigned kMaxRounds = 10;

/// Visits blocks in layout order until no block's entry state grows.
///
///   void visit(BlockIndex)        runs the block from its entry state
///   bool flowInto(BlockIndex)     adds the state after that visit to a successor's entry state; true if that grew
///   void assumeWorst(BlockIndex)  gives the block an entry state that cannot grow: the safe answer at the bound
template <typename Analysis>
void solveForward(const ir::MachineFunction& fn, Analysis& analysis) {
  std::vector<uint8_t> stale(fn.blocks.size(), 1);
  const auto runRound = [&] {
    bool again = false;
    for (BlockIndex index = 0; index < fn.blocks.size(); ++index) {
      if (std::exchange(stale[index], 0) == 0)
        continue;
      analysis.visit(index);
      forEachSuccessor(fn, index, [&](BlockIndex successor) {
        if (analysis.flowInto(successor)) {
          stale[successor] = 1;
          again |= successor <= index;
        }
      });
    }
    return again;
  };

  for (unsigned round = 0; round < kMaxRounds; ++round)
    if (!runRound())
      return;
  forEachLoopHeader(fn, [&](BlockIndex header) {
    analysis.assumeWorst(header);
    stale[header] = 1;
  });
  runRound();
}

/// By block: whether a branch leads there.
inline std::vector<bool> findBranchTargets(const ir::MachineFunction& fn) {
  std::vector<bool> isTarget(fn.blocks.size());
  for (const ir::MachineBlock& block : fn.blocks)
    for (const Inst& branch : branchesOf(block))
      isTarget[targetOf(branch)] = true;
  return isTarget;
}

} // namespace swell::finalizer
