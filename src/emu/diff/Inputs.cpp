#include "emu/diff/Inputs.h"

#include "emu/diff/Edges.h"
#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

constexpr size_t kMaxUniforms = 256;
constexpr u32 kStrideBytes = 256, kRecords = 1 << 24;

template <class Kind>
Kind rollKind(Dice& dice, unsigned first) {
  return static_cast<Kind>(first + dice.below(static_cast<unsigned>(Kind::Count) - first));
}

u32 makeInteger(const Palette& palette, Dice& dice) {
  const bool isMixed = palette.integers == Integers::Mixed;
  if (isMixed && palette.hasNegatives && dice.oneIn(32))
    return ~dice.below(4);
  switch (isMixed ? rollKind<Integers>(dice, 1) : palette.integers) {
  case Integers::Tiny: return dice.below(4);
  case Integers::Small: return dice.below(17);
  case Integers::Large: return 16 + dice.below(256);
  case Integers::Aligned: return 16 * dice.below(33);
  case Integers::Powers: return 1u << dice.below(11);
  default: return 1u << palette.seed % 9;
  }
}

double makeReal(const Palette& palette, Dice& dice) {
  constexpr double kRound[] = {0, 1, 1, -1, 0.5, 2};
  constexpr double kExtremes[] = {0,          0,         1,     2,        3,         0x1.3p-130,
                                  0x1.7p-100, 0x1.5p-30, 300.7, 0x1.9p30, 0x1.bp100, HUGE_VAL};
  const bool isMixed = palette.reals == Reals::Mixed;
  if (isMixed && dice.oneIn(6))
    return dice.pick(kRound);
  const double unit = (dice.bits() + 0.3) * 0x1p-32;
  switch (isMixed ? rollKind<Reals>(dice, 1) : palette.reals) {
  case Reals::Extreme: return dice.oneIn(2) ? 4 * unit - 2 : dice.pick(kExtremes) * (dice.oneIn(2) ? 1 : -1);
  case Reals::Unit: return unit;
  case Reals::Signed: return 4 * unit - 2;
  case Reals::Wide: return std::ldexp(dice.oneIn(4) ? -1 - unit : 1 + unit, static_cast<int>(dice.below(20)) - 12);
  default: return 32 * unit;
  }
}

/// Four floats, selected in order, with the range check of a raw buffer.
u32 bufferFormat(Generation generation) {
  constexpr u32 kInOrder = 0xfac, kRaw = 3 << 28;
  if (generation < Generation::Gfx10)
    return kInOrder | 7 << 12 | 14 << 15;
  return kInOrder | kRaw | (generation == Generation::Gfx10 ? 77 << 12 | 1 << 24 : 63 << 12);
}

u32 makeAddressPart(Uses uses, Dice& dice) {
  if (uses & use::PointerLow)
    return 0x1000'0000 + (dice.bits() & 0x0fff'ff00);
  return (kFirstPointerHigh + (dice.below(kPointerHighs) & -kPointerSpacing)) |
         (uses & use::Stride ? kStrideBytes << 16 : 0);
}

} // namespace

Palette Palette::roll(Dice& dice) {
  return {dice.bits(), dice.oneIn(3) ? Integers::Mixed : rollKind<Integers>(dice, 1),
          dice.oneIn(3) ? Reals::Mixed : rollKind<Reals>(dice, 1),
          dice.oneIn(6)   ? Fields::Ones
          : dice.oneIn(2) ? Fields::Integers
                          : Fields::Random,
          !dice.oneIn(4)};
}

uint32_t makeWord(const Palette& palette, Key key, Uses uses, Generation generation) {
  Dice dice(palette.seed, scramble(key));
  if (uses & use::BufferFormat)
    return bufferFormat(generation);
  if (uses & use::Structural)
    return makeAddressPart(uses, dice);
  if (uses & use::Records)
    return kRecords;
  if (palette.hasEdges && !(uses & use::Polled))
    return makeEdge(uses, palette.seed % 2 == 0, dice);
  if (uses & use::Opaque)
    return dice.bits();
  if (uses & use::Double)
    return static_cast<u32>(toBits(makeReal(palette, dice)) >> 32);
  if (uses & use::Halves) {
    const u32 low = Half(makeReal(palette, dice)).bits;
    return low | u32{Half(makeReal(palette, dice)).bits} << 16;
  }
  if ((uses & use::Float) || ((uses & ~use::Polled) == 0 && palette.guessesFloat))
    return toBits(static_cast<float>(makeReal(palette, dice)));
  if ((uses & use::Polled) && (uses & (use::Compared | use::Bits)))
    return (1 + dice.below(2)) * (uses & use::Bits ? 0x0101'0101 : 1);
  // What is also added or multiplied may be a size, and only seldom is that worth a try.
  const bool isField = (uses & use::Bits) && (!(uses & use::Integer) || palette.seed >> 31 == 0);
  if (isField && palette.fields != Fields::Integers)
    return palette.fields == Fields::Ones && !(uses & use::Integer) ? ~0u : dice.bits();
  if (uses & use::Upper)
    return 0;
  return makeInteger(palette, dice);
}

Inputs::Inputs(Trial trial, Generation generation) : trial_(std::move(trial)), generation_(generation) {
  for (const auto& [key, value] : trial_.chosen)
    words_[key] = value;
}

uint32_t Inputs::decide(Key key, Uses uses, bool isUniform) {
  const auto [word, isNew] = words_.try_emplace(key);
  if (isNew) {
    word->second = makeWord(isUniform ? trial_.uniform : trial_.varying, key, uses, generation_);
    if (isUniform && uses != 0 && !(uses & use::Structural) && uniforms_.size() < kMaxUniforms)
      uniforms_.push_back({key, uses});
  } else if (uses & use::Structural) {
    isConfused_ |= word->second != makeWord(trial_.uniform, key, uses, generation_) &&
                   word->second != makeWord(trial_.varying, key, uses, generation_);
  }
  return word->second;
}

uint32_t Inputs::at(Key key) const {
  const auto word = words_.find(key);
  return word != words_.end() ? word->second : makeWord(trial_.varying, key, 0, generation_);
}

} // namespace swell::emu::diff
