// Proofs that a change to one instruction leaves the same program, so that it is no mutant.
#pragma once

#include "emu/diff/Side.h"

namespace swell::emu::diff {

/// Whether `inst`, at `position`, is a plain subtraction of floats whose result is only ever squared or made absolute.
/// Its operands may then be exchanged. False if that cannot be shown.
bool isUnsignedDifference(const Side& side, const Target& target, uint32_t position, const mc::Inst& inst);

} // namespace swell::emu::diff
