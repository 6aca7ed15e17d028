// Made-up inputs.
//
// A word that was never written is a function of a seed, its key and how the code uses it. The reference runs first,
// and fixes each word when it first reads it; every other run then finds the same value, however it loads the word.
#pragma once

#include "emu/diff/Words.h"
#include "target/Target.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace swell::emu::diff {

/// What code has been seen to do with a word.
namespace use {
enum : uint16_t {
  Integer = 1 << 0,
  Bits = 1 << 1,
  Upper = 1 << 2, ///< half of a 64-bit integer
  Float = 1 << 3,
  Halves = 1 << 4,
  Double = 1 << 5, ///< the half with the exponent
  Opaque = 1 << 6, ///< any bits will do: an image descriptor, or the low half of a double
  PointerLow = 1 << 7,
  PointerHigh = 1 << 8,
  Stride = 1 << 9, ///< the second word of a buffer descriptor that takes an index
  Records = 1 << 10,
  BufferFormat = 1 << 11,
  Compared = 1 << 12,
  Polled = 1 << 13,     ///< it is read past the caches, so the wave may wait until another has set it
  MaybeUpper = 1 << 14, ///< it is the upper half of the addend of a 64-bit product, of which only the lower may matter

  Real = Float | Halves | Double,
  Structural = PointerLow | PointerHigh | Stride | BufferFormat, ///< few other values are valid
};
} // namespace use
using Uses = uint16_t;

/// Made-up pointers have high halves in this range, and nothing else is likely to.
constexpr uint32_t kFirstPointerHigh = 0x1000, kPointerHighs = 0x4000;
/// Every buffer starts near a multiple of this many times 4 GiB.
constexpr uint32_t kPointerSpacing = 16;
/// An argument's buffer starts this far before one, so that a dropped carry shows.
constexpr uint32_t kLeadBytes = 256;

/// False for what a negative or overflowing index gives.
constexpr bool isInSomeBuffer(uint64_t address) {
  return (address + kLeadBytes) % (uint64_t{kPointerSpacing} << 32) < 1 << 30;
}

enum class Integers : uint8_t { Mixed, Tiny, Small, Large, Aligned, Powers, Equal, Count };
/// Extreme is never rolled, as an infinity hides much else.
enum class Reals : uint8_t { Mixed, Unit, Signed, Wide, Large, Count, Extreme };

/// For words of which the code takes some bits.
enum class Fields : uint8_t { Random, Integers, Ones, Bytes, Masks };

/// How a set of words is chosen.
struct Palette {
  static Palette roll(Dice& dice);

  uint32_t seed = 0;
  Integers integers = Integers::Mixed;
  Reals reals = Reals::Mixed;
  Fields fields = Fields::Random;
  bool guessesFloat = true; ///< for a word with no known use
  bool hasNegatives = false;
  bool hasEdges = false; ///< numbers of any size, and often those at which arithmetic changes its behaviour
};

uint32_t makeWord(const Palette& palette, Key key, Uses uses, Generation generation);

/// All that decides one run's inputs.
struct Trial {
  /// The words that one site loads are among `count` from `least` on.
  struct Range {
    uint32_t site;
    uint32_t least;
    uint32_t count;
  };

  Palette uniform; ///< for arguments, and what the scalar unit loads
  Palette varying;
  uint32_t shape = 0; ///< as a fraction of 2^32, it chooses a launch from the smallest to the largest
  // Exceptions to the two palettes, of which the last that applies prevails.
  std::vector<std::pair<uint32_t, Palette>> palettes; ///< by site
  std::vector<Range> ranges;
  std::vector<std::pair<Key, uint32_t>> chosen;
};

class Inputs {
public:
  /// A word that is neither an address nor part of a descriptor.
  struct Number {
    Key key;
    Uses uses;
    uint32_t site;
  };

  Inputs(Trial trial, Generation generation);

  /// Fixes the word if it is not fixed yet. `site` is Provenance's name for what loads it, or 0.
  uint32_t decide(Key key, Uses uses, bool isUniform, uint32_t site = 0);
  uint32_t at(Key key) const;
  auto fixedKeys() const { return llvm::make_first_range(words_); }
  bool isFixed(Key key) const { return words_.contains(key); }

  const Trial& trial() const { return trial_; }
  /// Whether a word was made as data and then read as an address or a descriptor.
  bool isConfused() const { return isConfused_; }
  /// The first of the uniform numbers that were read.
  const std::vector<Number>& uniforms() const { return uniforms_; }
  /// The first of the other numbers, one for each site.
  const std::vector<Number>& varyings() const { return varyings_; }

private:
  uint32_t makeNumber(Number number, bool isUniform);

  Trial trial_;
  Generation generation_;
  llvm::DenseMap<Key, uint32_t> words_;
  llvm::DenseMap<Key, uint32_t> chosen_;
  std::vector<Number> uniforms_;
  std::vector<Number> varyings_;
  std::vector<bool> isListed_; ///< by site
  bool isConfused_ = false;
};

} // namespace swell::emu::diff
