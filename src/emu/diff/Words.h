// Everything that a run reads or leaves behind is a set of dwords, each named by a key that is the same for any
// compiler's code.
#pragma once

#include <cstdint>
#include <vector>

namespace swell::emu::diff {

using Key = uint64_t;

/// Where a word is, other than in global memory.
enum class Space : uint8_t {
  Memory,
  ScalarInput,
  VectorInput,
  Attribute,
  Texel,
  Export,
  PixelMask,
  Message,
  Lds,
  Variable,
  Argument,
  Result,
  Frame
};

constexpr unsigned kSpaceShift = 56;
constexpr Key kOutsideMemory = Key{1} << 62;

constexpr Key memoryKey(uint64_t address) { return address / 4; }
constexpr uint64_t indexOf(Key key) { return key % (Key{1} << kSpaceShift); }
constexpr Key keyOf(Space space, uint64_t index) {
  return kOutsideMemory | static_cast<Key>(space) << kSpaceShift | indexOf(index);
}
constexpr Space spaceOf(Key key) {
  return key < kOutsideMemory ? Space::Memory : static_cast<Space>((key - kOutsideMemory) >> kSpaceShift);
}

/// The index of an exported word.
struct ExportSlot {
  uint16_t channel;
  uint16_t lane;
  uint16_t target;
  uint16_t wave;
};

/// A dword of the data of one instruction, in one side's code.
struct Site {
  static constexpr unsigned kDwords = 16;

  uint32_t instruction : 28 = 0; ///< counted in dwords from the start of the code
  uint32_t dword : 4 = 0;

  uint32_t id() const { return instruction * kDwords + dword; }
};

struct OutputWord {
  Key key = 0;
  uint32_t value = 0;
  uint32_t written = 0; ///< a mask of whole bytes
  Site site;
};

/// In the order of their keys.
using Outputs = std::vector<OutputWord>;

/// The finalizer of SplitMix64.
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// A stream of choices that is the same on every host.
class Dice {
public:
  explicit Dice(uint64_t seed, uint64_t stream = 0) : state_(scramble(seed + kStep) ^ stream) {}

  uint32_t bits() { return static_cast<uint32_t>(scramble(state_ += kStep) >> 32); }
  uint32_t below(size_t limit) { return static_cast<uint32_t>(bits() * uint64_t{limit} >> 32); }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(std::size(choices))];
  }

private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15;

  uint64_t state_;
};

} // namespace swell::emu::diff
