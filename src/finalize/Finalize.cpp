#include "finalize/Finalize.h"

#include "finalize/Passes.h"

namespace swell {

void finalize(ir::MachineFunction& fn) {
  using namespace finalizer;
  simplifyBranches(fn);
  combineScalarCode(fn);
  if (removeDeadScalarCode(fn))
    simplifyBranches(fn);
  addCacheControl(fn);
  addWorkarounds(fn);
  setLdsLimit(fn);
  shrinkEncodings(fn);
  reorderAndPair(fn);
  shrinkVectorConstants(fn);

  Prefixes prefixes(fn);
  planWaits(fn, prefixes);
  planHazardCures(fn, prefixes);
  planOvertakingCures(fn, prefixes);
  planWaitStates(fn, prefixes);
  planReplayBreaks(fn, prefixes);
  planClauses(fn, prefixes);
  planDelays(fn, prefixes);
  insertPrefixes(fn, prefixes);

  relaxBranches(fn);
}

} // namespace swell
