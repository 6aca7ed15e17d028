// Checks that a wave does not rely on an order between its own scalar loads and vector stores. They go through
// different caches, so a scalar load may miss an earlier store, or see a later one.
//
// Only whole dwords count, because compilers widen narrow scalar loads. A bounded table remembers the stores, so an old
// one may be forgotten.
#pragma once

#include "emu/Fault.h"

#include <array>
#include <vector>

namespace swell::emu {

class ScalarCacheChecker {
public:
  void noteVectorStore(uint64_t address, size_t bytes) {
    for (const Range& load : loadsInFlight_)
      if (bytes >= 4 && address < load.end && load.begin < address + bytes)
        fault("scalar-cache",
              "the store to " + hex(address) + " may overtake a scalar load of it; wait for lgkmcnt(0)");
    for (uint64_t dword = (address + 3) / 4; dword < (address + bytes) / 4; ++dword)
      stored_[dword % stored_.size()] = dword;
  }

  void noteScalarLoad(uint64_t address, size_t bytes) {
    if (isStale(address))
      fault("scalar-cache", "the wave has stored to " + hex(address) + ", and a scalar load may not see that");
    if (loadsInFlight_.size() < kMaxLoads)
      loadsInFlight_.push_back({address, address + bytes});
  }

  /// Whether the scalar cache may hold an old copy of this dword.
  bool isStale(uint64_t address) const { return address != 0 && stored_[address / 4 % stored_.size()] == address / 4; }

  bool isLoading() const { return !loadsInFlight_.empty(); }
  void finishLoads() { loadsInFlight_.clear(); }
  void invalidate() { stored_ = {}; }

private:
  static constexpr size_t kMaxLoads = 64;

  struct Range {
    uint64_t begin;
    uint64_t end;
  };

  std::vector<Range> loadsInFlight_;
  std::array<uint64_t, 256> stored_{};
};

} // namespace swell::emu
