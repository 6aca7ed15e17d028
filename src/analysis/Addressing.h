// Which instructions serve each address space on a target, and the sizes and offsets that they take.
#pragma once

#include "ir/Function.h"

namespace swell {

/// Flat, Global, Scratch, Mubuf or Ds, for a space other than Image.
Format vectorFormatFor(const Target& target, ir::Space space);

/// The constants that a vector instruction may add to this access's address. The range has a power of two of them.
ImmediateRange vectorOffsetsOf(const ir::Function& fn, const ir::Inst& access);
ImmediateRange scalarOffsetsOf(const Target& target);
/// Whether a scalar load may have an offset in a register and a constant one together.
bool addsBothScalarOffsets(const Target& target);

/// Whether an access may be aligned to less than its size, or than a dword if it is wider.
bool allowsUnaligned(const Target& target, ir::Space space);
/// The most of `bytes` bytes, a multiple of 4, that one vector instruction should access at this alignment.
unsigned vectorAccessBytes(const Target& target, ir::Space space, unsigned bytes, unsigned alignment);

} // namespace swell
