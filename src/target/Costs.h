// What instructions cost. These are estimates for scheduling, and no hazard may depend on them.
#pragma once

#include "target/Instructions.h"

namespace swell {

/// In units of the time in which a wave can issue one plain VALU instruction.
struct IssueCost {
  uint16_t issue;   ///< until its unit can start another
  uint16_t latency; ///< until its result can be used
};

IssueCost issueCostOf(const Target& target, Opcode opcode);

} // namespace swell
