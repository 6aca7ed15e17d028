// Helper lanes, demotion and kills, as ordinary control flow.
//
// A shader that takes derivatives starts in whole-quad mode: the helper lanes of each quad run the program like any
// other. They are dropped for good at the first point that all lanes pass after the last derivative. Until then,
// whatever can be seen from outside is put under `if (live)`. A kill is a branch to a block that ends in Abandon.
//
// Needs:      `normalizeCfg`, which it keeps true.
// Guarantees: no Kill, Demote, IsLive or WholeQuad is left.
// Cost:       nothing unless `Function::usesQuads`; then two sweeps.
#pragma once

#include "ir/Function.h"

namespace swell {

void lowerPixelModes(ir::Function& fn);

/// From this block on, quads may have lost lanes although none waits. It is kNone if no kill diverges.
ir::BlockId firstBlockAfterKill(const ir::Function& fn);

} // namespace swell
