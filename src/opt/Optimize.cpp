#include "opt/Optimize.h"

#include "analysis/Cfg.h"
#include "analysis/Divergence.h"
#include "opt/Passes.h"

namespace swell {
namespace {

void reanalyze(ir::Function& fn) {
  normalizeCfg(fn);
  analyzeDivergence(fn);
}

} // namespace

void optimize(ir::Function& fn) {
  analyzeDivergence(fn);
  if (opt::combineAtomics(fn))
    reanalyze(fn);
  opt::splitAddresses(fn);
  opt::reduceStrides(fn);
  // Within one block the builder has numbered values already, and the selector will delete dead code.
  if (fn.blocks.size() > 1) {
    // A derivative reads neighbouring lanes, even those that took another branch.
    if (!fn.usesQuads)
      opt::sinkAndSweep(fn);
    if (opt::convertBranchesToSelects(fn))
      reanalyze(fn);
    opt::hoistAndReuse(fn);
    opt::simplifyCounters(fn);
  }
  opt::findUnclobberedLoads(fn);
  opt::mergeAccesses(fn);
}

} // namespace swell
