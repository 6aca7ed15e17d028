// What the compiler knows of a flat instruction's addresses, and the encoding cannot say.
//
// gfx7 and gfx8 reach global memory through flat instructions. One that never meets LDS or scratch memory is counted
// as any other vector memory instruction is. The mark is in `Inst::literal`, which the format has no use for.
#pragma once

#include "mc/Inst.h"

namespace swell::mc {

inline void markAsOnlyGlobal(Inst& flat) { flat.literal = 1; }

/// Whether it is a flat instruction whose lanes may go to different memories.
inline bool mayReachLds(const Inst& inst) { return inst.info().format == Format::Flat && inst.literal == 0; }

} // namespace swell::mc
