// Gives each cycle a single entry, without duplicating code.
//
// Every edge to an entry of a cycle that has several goes to a new header instead, which passes each lane on by the
// number that it brought along. An entry has no dominator inside its cycle, so SSA form survives.
//
// Needs: every block reachable.
// Cost:  the size of each cycle, at each depth of nesting.
#pragma once

#include "ir/Function.h"

namespace swell {

void makeReducible(ir::Function& fn);

} // namespace swell
