// Checks the invariants of the IR that docs/architecture.md lists for each stage.
#pragma once

#include "ir/Function.h"

namespace swell {

/// How far a function has come. Each level has the invariants of those before it.
enum class IrLevel : uint8_t { Imported, Ordered, Analyzed, Banked, Selected, Linearized };

void verify(const ir::Function& fn, IrLevel level);

} // namespace swell
