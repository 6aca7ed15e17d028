// Code that all lanes run, active or not.
//
// What a WholeWave asks for is computed afresh, from the SetInactives on, in a block of its own that turns all lanes
// on. So no value with meaning in inactive lanes is ever in a register outside one block, and a phi of such values goes
// through scratch memory. Interpolation gets such a block too where quads may be incomplete, since it spreads an
// attribute over the four lanes.
//
// Needs:      `analyzeDivergence`, which it keeps true.
// Guarantees: no WholeWave or SetInactive is left. A VGPR that a `Block::wholeWave` defines is used elsewhere only by
//             an Opaque at the start of the next block.
// Cost:       nothing unless `Function::usesWholeWave`; then a sweep, and the size of each such computation.
#pragma once

#include "ir/Function.h"

namespace swell {

void isolateWholeWaveCode(ir::Function& fn);

} // namespace swell
