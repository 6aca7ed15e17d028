// The common case of a vector load or store, done for all lanes at once.
//
// It takes an instruction only if every lane moves plain data to or from host memory and breaks no rule. Anything else
// it leaves untouched, to be done or reported lane by lane.
#pragma once

#include "emu/semantics/LaneAccess.h"

namespace swell::emu {

class BulkTransfer {
public:
  BulkTransfer(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), operation_(instruction.semantics->memory) {}

  /// `locate` takes a LaneAccess and one of its `Parts`, and gives no Location if the part is not in one piece.
  template <unsigned Parts = 1, class Locate>
  bool run(Locate locate) {
    if (!isPlain())
      return false;
    try {
      for (unsigned part = 0; part < Parts; ++part)
        if (!findPlaces(part, locate))
          return false;
    } catch (const Fault&) {
      return false;
    }
    move(Parts);
    return true;
  }

private:
  using Places = std::array<u8*, 64>;

  /// Host memory that the lanes may reach.
  struct Window {
    Space space = Space::Nowhere;
    u64 address = 0;
    u64 starts = 0; ///< how many offsets an access can have
    u8* bytes = nullptr;
    u64 laneStride = 0;
  };

  template <class Locate>
  bool findPlaces(unsigned part, Locate locate) {
    Window window = window_;
    u8** __restrict places = places_[part].data();
    for (u64 lanes = wave_.exec(); lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = std::countr_zero(lanes);
      const std::optional<Location> location = locate(LaneAccess(wave_, instruction_, lane), part);
      if (!location)
        return false;
      if (location->space == Space::Nowhere) {
        places[lane] = nowhere_.data();
        continue;
      }
      if (window.space == Space::Nowhere) [[unlikely]]
        window = window_ = windowAround(*location);
      const u64 offset = location->address - window.address;
      if (location->space != window.space || offset >= window.starts)
        return false;
      places[lane] = window.bytes + lane * window.laneStride + offset;
    }
    return true;
  }

  bool isPlain() const;
  Window windowAround(Location location) const;
  void move(unsigned parts);
  template <unsigned Bytes>
  void load(unsigned parts);
  template <unsigned Bytes>
  void store(unsigned parts);

  Wave& wave_;
  const Instruction& instruction_;
  const MemoryOperation& operation_;
  Window window_;
  std::array<Places, 2> places_;
  std::array<u8, sizeof(Dwords)> nowhere_{};
};

} // namespace swell::emu
