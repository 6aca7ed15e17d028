#include "emu/diff/Edges.h"

#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

/// An integer of up to `width` bits.
u32 edgeField(unsigned width, Dice& dice) {
  const u32 power = 1u << (dice.oneIn(2) ? 8 * dice.below(width / 8) + 7 : dice.below(width));
  const u32 magnitude = dice.oneIn(4)   ? dice.below(3)
                        : dice.oneIn(2) ? power + dice.below(3) - 1
                                        : dice.bits() & (2 * power - 1);
  return (dice.oneIn(3) ? -magnitude : magnitude) & ~0u >> (32 - width);
}

u32 edgeInteger(Dice& dice) {
  if (dice.oneIn(4))
    return dice.bits();
  if (!dice.oneIn(4))
    return edgeField(32, dice);
  const u32 low = edgeField(16, dice);
  return low | edgeField(16, dice) << 16;
}

/// The upper `width` bits of a float with so many bits of exponent. A NaN has no payload, as IR does not keep one.
u32 edgeFloat(unsigned width, unsigned exponentBits, bool mayBeSpecial, Dice& dice) {
  constexpr int kExponents[] = {-25, -24, -15, -14, -1, -1, 0,  0,  0,  1,  1,  7,  8,
                                10,  15,  16,  22,  23, 24, 30, 31, 32, 51, 52, 63, 64};
  const unsigned fractionBits = width - 1 - exponentBits;
  const int top = (1 << exponentBits) - 1;
  const u32 sign = dice.below(2) << (width - 1), ones = (1u << fractionBits) - 1, quiet = ones / 2 + 1;
  if (mayBeSpecial && dice.oneIn(4))
    return dice.oneIn(2) ? sign : sign | top << fractionBits | (dice.oneIn(2) ? quiet : 0);
  const int exponent = dice.oneIn(8)   ? dice.pick(std::array{0, 1, top - 1})
                       : dice.oneIn(4) ? static_cast<int>(dice.below(top))
                                       : std::clamp(top / 2 + dice.pick(kExponents), 0, top - 1);
  const u32 shortened = dice.bits() & ones & ~(ones >> dice.below(fractionBits + 1));
  return sign | exponent << fractionBits |
         dice.pick(std::array{0u, ones, quiet, shortened, shortened, dice.bits() & ones});
}

} // namespace

uint32_t makeEdge(Uses uses, bool hasShortDoubles, Dice& dice) {
  if (uses & use::Opaque)
    return hasShortDoubles ? 0 : dice.bits();
  if (uses & use::Double)
    return edgeFloat(32, 11, hasShortDoubles, dice);
  if (uses & use::Halves) {
    const u32 low = edgeFloat(16, 5, true, dice);
    return low | edgeFloat(16, 5, true, dice) << 16;
  }
  if (uses & use::Float)
    return edgeFloat(32, 8, true, dice);
  return (uses & use::Upper) && dice.oneIn(3) ? -dice.below(2) : edgeInteger(dice);
}

} // namespace swell::emu::diff
