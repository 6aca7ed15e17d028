// Values at which arithmetic goes wrong: the ends of ranges, powers of two and their neighbours, ties, infinities and
// NaN.
#pragma once

#include "emu/diff/Inputs.h"

namespace swell::emu::diff {

/// The two words of a double are made apart, so its low one is 0 if `hasShortDoubles`, and only then is it ever
/// special.
uint32_t makeEdge(Uses uses, bool hasShortDoubles, Dice& dice);

} // namespace swell::emu::diff
