#include "emu/diff/Inputs.h"

#include "emu/diff/Edges.h"
#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

constexpr size_t kMaxListed = 256;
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

/// Small numbers and text.
u32 makeBytes(Dice& dice) {
  u32 bytes = 0;
  for (unsigned byte = 0; byte < 4; ++byte)
    bytes = bytes << 8 | (dice.oneIn(2) ? dice.below(16) : ' ' + dice.below('~' - ' ' + 1));
  return bytes;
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
          : dice.oneIn(6) ? Fields::Bytes
          : dice.oneIn(8) ? Fields::Masks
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
  if (isField && palette.fields == Fields::Bytes)
    return makeBytes(dice);
  if (isField && palette.fields == Fields::Masks)
    return (2u << dice.below(16)) - 1;
  if (isField && palette.fields != Fields::Integers)
    return palette.fields == Fields::Ones && !(uses & use::Integer) ? ~0u : dice.bits();
  if ((uses & use::Upper) || ((uses & use::MaybeUpper) && (uses == use::MaybeUpper || palette.seed % 4 == 0)))
    return 0;
  return makeInteger(palette, dice);
}

Inputs::Inputs(Trial trial, Generation generation) : trial_(std::move(trial)), generation_(generation) {
  for (const auto& [key, value] : trial_.chosen)
    chosen_[key] = value;
}

uint32_t Inputs::makeNumber(Number number, bool isUniform) {
  if (isListed_.size() <= number.site)
    isListed_.resize(2 * number.site + 1);
  std::vector<Number>& list = isUniform ? uniforms_ : varyings_;
  if ((isUniform ? number.uses != 0 : !isListed_[number.site]) && list.size() < kMaxListed)
    list.push_back(number);
  isListed_[number.site] = true;

  if (const auto word = chosen_.find(number.key); word != chosen_.end())
    return word->second;
  const Palette* palette = isUniform ? &trial_.uniform : &trial_.varying;
  for (const Trial::Range& range : llvm::reverse(trial_.ranges))
    if (range.site == number.site)
      return range.least + Dice(palette->seed, scramble(number.key)).below(range.count);
  for (const auto& [site, own] : trial_.palettes)
    palette = site == number.site ? &own : palette;
  return makeWord(*palette, number.key, number.uses, generation_);
}

uint32_t Inputs::decide(Key key, Uses uses, bool isUniform, uint32_t site) {
  const auto [word, isNew] = words_.try_emplace(key);
  if (isNew)
    word->second = uses & use::Structural
                       ? makeWord(isUniform ? trial_.uniform : trial_.varying, key, uses, generation_)
                       : makeNumber({key, uses, site}, isUniform);
  else if (uses & use::Structural)
    isConfused_ |= word->second != makeWord(trial_.uniform, key, uses, generation_) &&
                   word->second != makeWord(trial_.varying, key, uses, generation_);
  return word->second;
}

uint32_t Inputs::at(Key key) const {
  const auto word = words_.find(key);
  return word != words_.end() ? word->second : makeWord(trial_.varying, key, 0, generation_);
}

} // namespace swell::emu::diff
