// Buffer descriptors.
// Source: "RDNA 3 Instruction Set Architecture", 9.4 to 9.6.
#pragma once

#include "emu/image/DataFormat.h"

namespace swell::emu {

class BufferDescriptor {
public:
  explicit BufferDescriptor(const u32* words) : words_{words[0], words[1], words[2], words[3]} {}

  u64 base() const { return words_[0] | u64{words_[1] & 0xffff} << 32; }
  u32 stride() const { return extractField(words_[1], 16, 14); }
  u32 records() const { return words_[2]; }
  /// As a typed instruction has it; 0 if the buffer is unbound.
  unsigned format(Generation generation) const;
  Swizzle selectors() const { return Swizzle::fromBits(words_[3]); }
  bool addsLane() const { return extractField(words_[3], 23, 1); }
  bool isBuffer() const { return words_[3] >> 30 == 0; }

  /// Empty if the access is out of range.
  std::optional<u64> address(u32 index, u32 offset, u32 scalarOffset, unsigned bytes) const;

private:
  unsigned swizzle() const { return words_[1] >> 30; }
  bool isInRange(u32 index, u64 end, u32 scalarOffset) const;

  Dwords words_;
};

} // namespace swell::emu
