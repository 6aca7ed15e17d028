// What the compiler knows of a memory instruction's addresses, and the encoding cannot say. It spares waits.
//
// The mark is in `Inst::literal`, which these formats have no use for.
#pragma once

#include "mc/Inst.h"

namespace swell::mc {

/// gfx7 and gfx8 reach global memory through flat instructions. One that never meets LDS or scratch memory is counted
/// as any other vector memory instruction is.
inline void markAsOnlyGlobal(Inst& flat) { flat.literal = 1; }
inline bool mayReachLds(const Inst& inst) { return inst.info().format == Format::Flat && inst.literal == 0; }

/// An LDS access that is known to be apart from every load into LDS need not wait for those.
inline void markAsApartFromCopies(Inst& lds) { lds.literal = 1; }
inline bool mayMeetCopy(const Inst& inst) {
  return (inst.info().unit == Unit::Lds || inst.info().unit == Unit::Flat) && inst.literal == 0;
}

} // namespace swell::mc
