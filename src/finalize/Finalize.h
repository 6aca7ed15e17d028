// The last stage: from allocated instructions to code that is ready to encode.
#pragma once

#include "ir/Module.h"

namespace swell {

/// Cleans up branches, picks the shortest encodings, and adds the waits, hazard cures and hints that the hardware
/// needs.
///
/// Needs:      physical registers, with frames and copies expanded. Only `fence` is left of the pseudo-instructions.
/// Guarantees: every instruction can be encoded, and every branch reaches its block. Blocks are renumbered, and
///             branches still name them by index.
void finalize(ir::MachineFunction& fn);

} // namespace swell
