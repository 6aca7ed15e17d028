// Global memory, as instructions see it.
#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <span>
#include <string>
#include <vector>

namespace swell::emu {

class ImageServer;

/// Flat addresses with these high halves reach LDS and scratch.
constexpr uint32_t kSharedAperture = 0x0001'0000;
constexpr uint32_t kPrivateAperture = 0x0002'0000;

/// memcpy, without its call for the sizes that one lane usually moves.
inline void copySmall(uint8_t* to, const uint8_t* from, size_t size) {
  switch (size) {
  case 2: std::memcpy(to, from, 2); break;
  case 4: std::memcpy(to, from, 4); break;
  case 16: std::memcpy(to, from, 16); break;
  default: std::memcpy(to, from, size);
  }
}

/// A run of addresses that is backed by host memory.
struct Region {
  uint64_t address = 0;
  std::vector<uint8_t> bytes;
  bool writable = false;
  std::string name; ///< a noun phrase, for messages

  bool holds(uint64_t first, size_t size) const {
    return first - address < bytes.size() && size <= bytes.size() - (first - address);
  }
};

/// An address space in which only mapped regions exist. A subclass may make up the rest.
class Memory {
public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  /// An unused range of addresses, aligned to 256 bytes and gigabytes away from any other. A range that is long enough
  /// straddles a multiple of 4 GiB, so that address arithmetic which drops a carry goes wrong.
  uint64_t reserve(uint64_t size);
  /// The region must not overlap another. The result stays valid as long as this memory does.
  Region& map(Region region);
  Region& allocate(std::vector<uint8_t> bytes, bool writable, std::string name);

  /// Faults unless every byte exists. The exception is that a load may go past the end of a region as far as the next
  /// multiple of `granule`, a power of two; those bytes are garbage.
  void load(uint64_t address, std::span<uint8_t> bytes, unsigned granule = 4) {
    if (recent_ && recent_->holds(address, bytes.size()))
      copySmall(bytes.data(), &recent_->bytes[address - recent_->address], bytes.size());
    else
      loadInPieces(address, bytes, granule);
  }

  /// Faults unless every byte exists and is writable.
  void store(uint64_t address, std::span<const uint8_t> bytes) {
    if (recent_ && recent_->writable && recent_->holds(address, bytes.size()))
      copySmall(&recent_->bytes[address - recent_->address], bytes.data(), bytes.size());
    else
      storeInPieces(address, bytes);
  }

  unsigned lane = 0; ///< that is making a vector access

  /// The region that holds this byte, if any does.
  Region* find(uint64_t address);
  bool isMapped(uint64_t address) { return find(address) != nullptr; }

  /// If set, it answers image instructions, and no texel is touched.
  ImageServer* imageServer = nullptr;

protected:
  /// Called for an access that starts outside every region. A subclass that serves it returns true.
  virtual bool loadUnmapped(uint64_t /*address*/, std::span<uint8_t> /*bytes*/) { return false; }
  virtual bool storeUnmapped(uint64_t /*address*/, std::span<const uint8_t> /*bytes*/) { return false; }

private:
  void loadInPieces(uint64_t address, std::span<uint8_t> bytes, unsigned granule);
  void storeInPieces(uint64_t address, std::span<const uint8_t> bytes);
  std::string describe(std::string_view access, uint64_t address, size_t size) const;

  std::deque<Region> regions_;
  std::vector<Region*> byAddress_;
  Region* recent_ = nullptr;
  uint64_t nextFree_ = 0x7000'0000'0000;
};

} // namespace swell::emu
