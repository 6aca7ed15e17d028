// The contents of storage that a program has not written.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace swell::emu {

/// A reproducible stream of meaningless bits.
class Garbage {
public:
  explicit Garbage(uint32_t seed) : state_(mix(seed + kStep)) {}

  uint32_t next() { return mix(state_ += kStep); }

  void fill(std::span<uint32_t> words) {
    const uint32_t start = next();
    for (size_t i = 0; i < words.size(); ++i)
      words[i] = mix(start + static_cast<uint32_t>(i));
  }

  void fill(std::span<uint8_t> bytes) {
    const uint32_t start = next();
    const size_t words = bytes.size() / 4;
    for (size_t i = 0; i < words; ++i) {
      const uint32_t word = mix(start + static_cast<uint32_t>(i));
      std::memcpy(bytes.data() + 4 * i, &word, 4);
    }
    for (uint8_t& byte : bytes.subspan(4 * words))
      byte = static_cast<uint8_t>(next());
  }

private:
  static constexpr uint32_t kStep = 0x9e3779b9;

  /// MurmurHash3's finalizer.
  static constexpr uint32_t mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
  }

  uint32_t state_;
};

} // namespace swell::emu
