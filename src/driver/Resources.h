// What each function needs of the hardware, together with all that it calls.
//
// Needs:      every function compiled, with its own needs in `resources`.
// Guarantees: a function's registers cover its callees', and its scratch the deepest chain of calls. Where recursion or
//             a function outside the module leaves that unknown, `dynamicStack` is set, and the runtime adds the stack
//             size that its user has chosen. Fails if a function needs more LDS or scratch than the hardware has.
// Cost:       one walk of the call graph.
#pragma once

#include "ir/Module.h"

namespace swell {

void addCalleeResources(ir::Module& module);

} // namespace swell
