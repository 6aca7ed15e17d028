#include "emu/semantics/BulkTransfer.h"

namespace swell::emu {

bool BulkTransfer::isPlain() const {
  const mc::Modifiers& mods = instruction_.mods();
  const bool loads = operation_.access == Access::Load && instruction_.def(0).present() && !mods.glc;
  return (loads || operation_.access == Access::Store) && !mods.gds && !mods.tfe &&
         !instruction_.info->has(trait::LdsTransfer);
}

/// It is empty where each access needs a check of its own.
BulkTransfer::Window BulkTransfer::windowAround(Location location) const {
  const auto startsIn = [&](u64 size) { return size < operation_.bytes ? 0 : size - operation_.bytes + 1; };
  if (location.space == Space::Lds)
    return {Space::Lds, 0, wave_.waits.isFillingLds() ? 0 : startsIn(wave_.ldsBytes), wave_.lds};
  if (location.space == Space::Scratch)
    return {Space::Scratch, 0, startsIn(wave_.scratchBytes), wave_.scratch.data(), wave_.scratchBytes};
  Region* region = wave_.memory.find(location.address);
  if (!region || (operation_.access == Access::Store && (!region->writable || wave_.scalarCache.isLoading())))
    return {Space::Global};
  return {Space::Global, region->address, startsIn(region->bytes.size()), region->bytes.data()};
}

template <unsigned Bytes>
void BulkTransfer::load(unsigned parts) {
  constexpr unsigned kDwords = (Bytes + 3) / 4;
  const size_t size = wave_.size;
  const LaneAccess first(wave_, instruction_, 0);
  const bool isSigned = operation_.isSigned, isHalf = operation_.half != MemoryOperation::Half::None;
  for (unsigned part = 0; part < parts; ++part) {
    u32* __restrict result = wave_.lanes(instruction_.def(0).code + part * kDwords);
    forEachLane(wave_.exec(), [&](unsigned lane) {
      std::array<u32, kDwords> data{};
      std::memcpy(data.data(), places_[part][lane], Bytes);
      if (Bytes < 4 && isSigned)
        data[0] = extractField(static_cast<i32>(data[0]), 0, 8 * Bytes);
      if (Bytes < 4 && isHalf)
        data[0] = first.withHalf(result[lane], data[0]);
      for (size_t i = 0; i < kDwords; ++i)
        result[i * size + lane] = data[i];
    });
  }
}

template <unsigned Bytes>
void BulkTransfer::store(unsigned parts) {
  const size_t size = wave_.size;
  const unsigned shift = LaneAccess(wave_, instruction_, 0).halfShift();
  const std::array sources{wave_.lanes(instruction_.source(kData).code),
                           wave_.lanes(instruction_.source(kData + parts - 1).code)};
  forEachLane(wave_.exec(), [&, size, shift, sources, parts](unsigned lane) {
    for (unsigned part = 0; part < parts; ++part) {
      std::array<u32, (Bytes + 3) / 4> data;
      for (size_t i = 0; i < data.size(); ++i)
        data[i] = sources[part][i * size + lane] >> shift;
      std::memcpy(places_[part][lane], data.data(), Bytes);
    }
  });
  forEachLane(window_.space == Space::Global ? wave_.exec() : 0, [&](unsigned lane) {
    if (const u8* place = places_[0][lane]; place != nowhere_.data())
      wave_.scalarCache.noteVectorStore(window_.address + (place - window_.bytes), Bytes);
  });
}

void BulkTransfer::move(unsigned parts) {
  [&]<unsigned... Bytes>(std::integer_sequence<unsigned, Bytes...>) {
    ((operation_.bytes != Bytes           ? void()
      : operation_.access == Access::Load ? load<Bytes>(parts)
                                          : store<Bytes>(parts)),
     ...);
  }(std::integer_sequence<unsigned, 1, 2, 4, 8, 12, 16>());
}

} // namespace swell::emu
