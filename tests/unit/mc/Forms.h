// Samples of the ways in which an instruction can be written.
#pragma once

#include "mc/Inst.h"

#include <vector>

namespace swell::mc::test {

/// The instruction with distinct registers and no modifier that it can do without.
Inst plainForm(const Target& target, Opcode opcode);

/// Variations of operands, modifiers and encoding, as the decoder would give them. Many cannot be encoded.
std::vector<Inst> formsOf(const Target& target, Opcode opcode);

/// Variations of one half of a VOPD pair, in registers that go with those of the other half.
std::vector<Inst> dualFormsOf(const Target& target, Opcode opcode, Encoding half);

} // namespace swell::mc::test
