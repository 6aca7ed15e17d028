// A shader that returns values runs on into the driver's epilog, which follows its last instruction.
//
// Until now its return has been an s_setpc_b64 with no address, so that every pass and checker sees code leave there.
//
// Needs:      finalized code.
// Guarantees: control reaches the end of the last block; no instruction before it moves.
// Cost:       a look at the end of each block.
#pragma once

#include "ir/Module.h"

namespace swell {

void fallIntoEpilog(ir::MachineFunction& fn);

} // namespace swell
