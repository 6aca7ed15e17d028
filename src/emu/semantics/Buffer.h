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

} // namespace swell::emu
