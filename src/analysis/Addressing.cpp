// Source: the chapters on memory of AMD's instruction set manuals, and LLVM's SIISelLowering.cpp.
#include "analysis/Addressing.h"

#include <algorithm>
#include <bit>

namespace swell {

using ir::Space;

namespace {

constexpr unsigned kWidestBytes = 16;

Opcode loadOf(Format format) {
  return format == Format::Global    ? Opcode::global_load_b32
         : format == Format::Ds      ? Opcode::ds_load_b32
         : format == Format::Mubuf   ? Opcode::buffer_load_b32
         : format == Format::Scratch ? Opcode::scratch_load_b32
                                     : Opcode::flat_load_b32;
}

unsigned widestAccess(const Target& target, Space space, unsigned alignment) {
  if (alignment < 4 && !allowsUnaligned(target, space))
    return 4;
  const bool needsAlignment = target.has(Feature::LdsMisalignedBug) && !target.has(Feature::CuMode);
  const unsigned aligned = std::clamp(alignment, 4U, kWidestBytes);
  switch (space) {
  case Space::Lds:
    // LDS is much faster when aligned, and the selector pairs the pieces up again, as ds_*_2addr. Below a dword,
    // pieces would cost more than the misalignment does.
    if (alignment < 4 && !needsAlignment)
      return kWidestBytes;
    return hasInstruction(target, Opcode::ds_load_b128) ? aligned : std::min(aligned, 8U);
  // The lanes' scratch is interleaved by dwords, which only scratch instructions and the flat ones of their time know.
  case Space::Scratch: return target.has(Feature::ArchitectedScratch) ? kWidestBytes : 4;
  case Space::Flat:
    return !hasInstruction(target, Opcode::scratch_load_b32) ? 4 : needsAlignment ? aligned : kWidestBytes;
  default: return kWidestBytes;
  }
}

} // namespace

Format vectorFormatFor(const Target& target, Space space) {
  switch (space) {
  case Space::Global:
  case Space::Constant:
    return hasInstruction(target, Opcode::global_load_b32) ? Format::Global
           : hasInstruction(target, Opcode::flat_load_b32) ? Format::Flat
                                                           : Format::Mubuf;
  case Space::Scratch: return target.has(Feature::ArchitectedScratch) ? Format::Scratch : Format::Mubuf;
  case Space::Lds: return Format::Ds;
  case Space::Flat: return Format::Flat;
  default: return Format::Mubuf;
  }
}

ImmediateRange vectorOffsetsOf(const ir::Function& fn, const ir::Inst& access) {
  const Target& target = fn.target;
  const Format format = vectorFormatFor(target, access.access.space);
  ImmediateRange range = offsetRangeOf(target, loadOf(format));
  if (format == Format::Flat || (format == Format::Scratch && target.has(Feature::NegativeScratchOffsetBug)))
    range.min = 0;
  if (format == Format::Ds && target.has(Feature::DsOffsetBug) &&
      fn.knownZero(access.operand(ir::address::kBase)) >> 31 == 0)
    range.max = 0;
  return range;
}

ImmediateRange scalarOffsetsOf(const Target& target) {
  // Neither a negative offset nor a larger one works in every kind of scalar load.
  constexpr int32_t kMost = (1 << 20) - 1;
  const ImmediateRange range = offsetRangeOf(target, Opcode::s_load_b32);
  return {0, std::min(range.max, kMost), range.step};
}

/// That came with signed offsets.
bool addsBothScalarOffsets(const Target& target) { return offsetRangeOf(target, Opcode::s_load_b32).min < 0; }

bool allowsUnaligned(const Target& target, Space space) {
  using enum Feature;
  switch (space) {
  case Space::Lds: return target.has(UnalignedLds);
  case Space::Scratch: return target.has(UnalignedScratch);
  case Space::Flat: return target.features.hasAll({UnalignedBuffers, UnalignedLds, UnalignedScratch});
  default: return target.has(UnalignedBuffers);
  }
}

unsigned vectorAccessBytes(const Target& target, Space space, unsigned bytes, unsigned alignment) {
  const unsigned most = std::min(bytes, widestAccess(target, space, alignment));
  // Assemblers take buffer instructions of three dwords for a processor that has no access of that size.
  return hasInstruction(target, Opcode::ds_load_b96) ? most : std::bit_floor(most);
}

} // namespace swell
