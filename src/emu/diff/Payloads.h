// IR leaves open what becomes of a NaN's payload, and whether a signalling NaN acts as a quiet one.
#pragma once

#include "emu/Wave.h"

namespace swell::emu::diff {

/// Whether the instruction is about to compute with any NaN but the default one and those that stand for poison.
bool readsPayload(Wave& wave, const Instruction& instruction);

} // namespace swell::emu::diff
