// Buffer descriptors.
// Source: "RDNA 3 Instruction Set Architecture", 9.4 to 9.6, and the Vega manual, 8.1.
#pragma once

#include "emu/image/DataFormat.h"

namespace swell::emu {

class BufferDescriptor {
public:
  BufferDescriptor(const Target& target, const u32* words)
      : target_(target), words_{words[0], words[1], words[2], words[3]} {}

  u64 base() const { return words_[0] | u64{words_[1] & 0xffff} << 32; }
  u32 stride() const;
  u32 records() const { return words_[2]; }
  /// As a typed instruction has it; 0 if the buffer is unbound.
  unsigned format() const;
  Swizzle selectors() const { return Swizzle::fromBits(words_[3]); }
  bool addsLane() const { return extractField(words_[3], 23, 1); }
  bool isSwizzled() const { return elementBytes() != 0; }
  bool isBuffer() const { return words_[3] >> 30 == 0; }

  /// What a scalar instruction may reach.
  u64 scalarBytes() const;

  struct Position {
    u32 index;
    u32 offset;
    u32 scalarOffset;
    bool isIndexed; ///< by the instruction
  };
  bool isInRange(const Position& position, unsigned bytes) const;
  u64 address(const Position& position) const;

private:
  /// 0 if the buffer is not swizzled.
  unsigned elementBytes() const;
  bool isInRangeOnGcn(const Position& position, u64 end) const;

  const Target& target_;
  Dwords words_;
};

inline unsigned BufferDescriptor::format() const {
  const Generation generation = target_.generation();
  if (generation >= Generation::Gfx10)
    return extractField(words_[3], 12, generation == Generation::Gfx10 ? 7 : 6);
  const unsigned layout = extractField(words_[3], 15, DataFormat::kBufferLayoutBits);
  return layout == 0 ? 0 : layout | extractField(words_[3], 12, 3) << DataFormat::kBufferLayoutBits;
}

inline u32 BufferDescriptor::stride() const {
  constexpr u32 kScales[] = {1, 4, 8, 32};
  return extractField(words_[1], 16, 14) * (target_.isIn(isa::Gfx12) ? kScales[extractField(words_[3], 18, 2)] : 1);
}

inline u64 BufferDescriptor::scalarBytes() const {
  return u64{records()} * (target_.isIn(isa::Gfx8) ? 1 : std::max(stride(), 1u));
}

inline unsigned BufferDescriptor::elementBytes() const {
  const unsigned swizzle = words_[1] >> 30;
  if (target_.isIn(isa::Rdna3Up))
    return swizzle == 3 ? 16 : swizzle != 0 ? 4 : 0;
  return swizzle < 2 ? 0 : target_.generation() < Generation::Gfx9 ? 2 << extractField(words_[3], 19, 2) : 4;
}

/// The instruction and the descriptor's other fields decide the kind of check. gfx8 counts its records in bytes.
inline bool BufferDescriptor::isInRangeOnGcn(const Position& position, u64 end) const {
  if (addsLane() && !position.isIndexed)
    return true;
  if (!position.isIndexed || stride() == 0)
    return end <= records();
  if (target_.isIn(isa::Gfx8) && elementBytes() == 0)
    return u64{position.index} * stride() + end <= records();
  return position.index < records();
}

[[gnu::always_inline]] inline bool BufferDescriptor::isInRange(const Position& position, unsigned bytes) const {
  const u64 end = u64{position.offset} + bytes;
  if (target_.isIn(isa::Gcn))
    return isInRangeOnGcn(position, end);
  const bool isInRecord = position.index < records() && end <= stride();
  enum : u32 { Structured, IndexOnly, Unchecked, Raw };
  switch (extractField(words_[3], 28, 2)) {
  case Structured: return isInRecord;
  case IndexOnly: return position.index < records();
  case Unchecked: return records() != 0;
  default: return elementBytes() != 0 && stride() != 0 ? isInRecord : end + position.scalarOffset <= records();
  }
}

inline u64 BufferDescriptor::address(const Position& position) const {
  const u64 start = base() + position.scalarOffset, index = position.index, offset = position.offset;
  const u64 element = elementBytes();
  if (element == 0)
    return start + index * stride() + offset;
  const u64 indices = 8 << extractField(words_[3], 21, 2);
  return start + (index / indices * stride() + offset / element * element) * indices + index % indices * element +
         offset % element;
}

} // namespace swell::emu
