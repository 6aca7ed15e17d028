#include "emu/semantics/Buffer.h"

namespace swell::emu {

unsigned BufferDescriptor::format(Generation generation) const {
  if (generation >= Generation::Gfx10)
    return extractField(words_[3], 12, generation == Generation::Gfx10 ? 7 : 6);
  const unsigned layout = extractField(words_[3], 15, DataFormat::kBufferLayoutBits);
  return layout == 0 ? 0 : layout | extractField(words_[3], 12, 3) << DataFormat::kBufferLayoutBits;
}

bool BufferDescriptor::isInRange(u32 index, u64 end, u32 scalarOffset) const {
  const bool isInRecord = index < records() && end <= stride();
  enum : u32 { Structured, IndexOnly, Unchecked, Raw };
  switch (extractField(words_[3], 28, 2)) {
  case Structured: return isInRecord;
  case IndexOnly: return index < records();
  case Unchecked: return records() != 0;
  default: return swizzle() != 0 && stride() != 0 ? isInRecord : end + scalarOffset <= records();
  }
}

std::optional<u64> BufferDescriptor::address(u32 index, u32 offset, u32 scalarOffset, unsigned bytes) const {
  if (!isInRange(index, u64{offset} + bytes, scalarOffset))
    return std::nullopt;
  if (swizzle() == 0)
    return base() + scalarOffset + u64{index} * stride() + offset;
  const u64 element = swizzle() == 3 ? 16 : 4;
  const u64 indices = 8 << extractField(words_[3], 21, 2);
  return base() + scalarOffset + (index / indices * stride() + offset / element * element) * indices +
         index % indices * element + offset % element;
}

} // namespace swell::emu
