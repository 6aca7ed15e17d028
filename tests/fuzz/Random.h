// Random choices that a seed decides, alike with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace swell::fuzz {

class Random {
public:
  explicit Random(uint64_t seed) : state_(seed) { state_ = next(); }

  /// SplitMix64.
  uint64_t next() {
    uint64_t mixed = state_ += 0x9E37'79B9'7F4A'7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58'476D'1CE4'E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D0'49BB'1331'11EB;
    return mixed ^ mixed >> 31;
  }
  unsigned below(size_t limit) { return static_cast<unsigned>(next() % limit); }
  unsigned between(unsigned least, unsigned greatest) { return least + below(greatest - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <class Range>
  const auto& pick(const Range& range) {
    return std::begin(range)[below(std::size(range))];
  }
  template <class Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

private:
  uint64_t state_;
};

} // namespace swell::fuzz
