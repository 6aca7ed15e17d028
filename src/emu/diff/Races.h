// Finds races between the lanes of one wave.
//
// Both sides run their waves in the same order, so a race between waves ends alike. Within a wave the outcome depends
// on how a compiler ordered branches and split or merged accesses, and made-up strides and indices cause many such
// races.
#pragma once

#include "emu/diff/Words.h"

#include <array>
#include <unordered_map>

namespace swell::emu::diff {

struct Accessor {
  static constexpr uint8_t kScalarUnit = 64;

  uint32_t phase = 0; ///< tells one wave between two barriers from any other; 0 is nobody
  uint8_t lane = 0;
  bool isAtomic = false;
};

class Races {
public:
  /// `bytes` is a mask of whole bytes.
  void noteRead(Key key, uint32_t bytes, Accessor reader);
  void noteWrite(Key key, uint32_t bytes, uint32_t value, Accessor writer);

  /// Whether some lane read a value that a race decided.
  bool decideReads() const { return decideReads_; }
  /// The bytes of a word that lanes wrote different values to.
  uint32_t contested(Key key) const;

private:
  static constexpr uint8_t kSeveralLanes = 65;

  struct Byte {
    Accessor reader;
    Accessor writer;
    uint8_t value = 0;
    bool isContested = false;
  };

  static bool conflict(Accessor earlier, Accessor later);
  static void add(Accessor& earlier, Accessor later);

  std::unordered_map<Key, std::array<Byte, 4>> words_;
  bool decideReads_ = false;
};

} // namespace swell::emu::diff
