// The optimizations that LLVM leaves to a back end, and those that import's own expansions call for.
//
// Needs:      `normalizeCfg`.
// Guarantees: `analyzeDivergence`; the passes in opt/Passes.h have run.
#pragma once

#include "ir/Function.h"

namespace swell {

void optimize(ir::Function& fn);

} // namespace swell
