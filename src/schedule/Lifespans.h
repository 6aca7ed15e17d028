// Two ways to have fewer VGPRs live between blocks, where no order within a block helps.
//
// Needs: selection.
// Cost:  a few sweeps each.
#pragma once

#include "schedule/Pressure.h"

namespace swell::sched {

/// Whether the instruction makes one VGPR from its operands alone, and so may stand anywhere after them.
bool isLoneArithmetic(const ir::Function& fn, std::span<ir::Inst* const> insts, size_t index);

/// Moves arithmetic that frees as many VGPRs as it takes to the earliest block in which it still does. Says whether
/// anything has moved.
bool combineEarly(ir::Function& fn);

/// Computes cheap values, such as addresses that differ by a constant, again where they are used. It takes the cheapest
/// that bring all blocks down to `limit`. If that is out of reach it does nothing, unless the alternative is to spill.
/// Says whether it has changed anything.
bool rematerialize(ir::Function& fn, const PressureMeter& meter, std::span<const Profile> profiles, int limit,
                   bool wouldSpill);

} // namespace swell::sched
