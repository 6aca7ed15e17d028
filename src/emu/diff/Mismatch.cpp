#include "emu/diff/Mismatch.h"

#include <algorithm>

namespace swell::emu::diff {
namespace {

const OutputWord* find(const Outputs& outputs, Key key) {
  const auto word = std::ranges::lower_bound(outputs, key, {}, &OutputWord::key);
  return word != outputs.end() && word->key == key ? &*word : nullptr;
}

/// Integers look like denormals, or like NaNs with payloads, and neither is ever close to anything else.
template <class T>
bool areClose(u64 aBits, u64 bBits, double tolerance) {
  const T a = fromBits<T>(aBits), b = fromBits<T>(bBits);
  if (toBits(a) == toBits(b) ||
      (magnitudeBits(a) == magnitudeBits(defaultNan<T>()) && magnitudeBits(a) == magnitudeBits(b)))
    return true;
  if (tolerance == 0 || isDenormal(a) || isDenormal(b) || isInfinite(a) || isInfinite(b))
    return false;
  const double x = a, y = b, twoUlps = std::ldexp(2, -FloatLayout<T>::kMantissaBits);
  return std::abs(x - y) <= std::max(tolerance, twoUlps) * std::max({std::abs(x), std::abs(y), 1.0});
}

/// The aligned pair of words that holds this one.
std::optional<u64> pairAround(const Outputs& outputs, Key key) {
  const OutputWord *low = find(outputs, key & ~Key{1}), *high = find(outputs, key | 1);
  return low && high ? std::optional(low->value | u64{high->value} << 32) : std::nullopt;
}

bool areAlikePointers(u64 a, u64 b, const Leniency& leniency) {
  if (a >> 32 == kSharedAperture || a >> 32 == kPrivateAperture)
    return a >> 32 == b >> 32;
  return leniency.a.isInImage(a) && leniency.b.isInImage(b);
}

bool areAlike(const Mismatch& mismatch, const Outputs& a, const Outputs& b, const Leniency& leniency) {
  if (mismatch.a && !mismatch.b) // a store of poison need not happen
    return mismatch.a->value == kUndefinedFloat ||
           mismatch.a->value == (kUndefinedHalf * 0x10001 & mismatch.a->written);
  if (!mismatch.a || mismatch.a->written != mismatch.b->written)
    return false;
  const u32 x = mismatch.a->value, y = mismatch.b->value;
  const double tolerance = leniency.tolerance;
  const auto areAlikeHalves = [&](unsigned shift) {
    constexpr u32 kBfloatNan = 0x7fc0;
    return (x >> shift & 0x7fff) == kUndefinedHalf ||
           ((x >> shift & 0x7fff) == kBfloatNan && (y >> shift & 0x7fff) == kBfloatNan) ||
           areClose<Half>(x >> shift, y >> shift, tolerance);
  };
  if ((x & 0x7fff'ffff) == kUndefinedFloat || areClose<float>(x, y, tolerance) ||
      (areAlikeHalves(0) && areAlikeHalves(16)))
    return true;
  const std::optional<u64> wideX = pairAround(a, mismatch.key), wideY = pairAround(b, mismatch.key);
  return wideX && wideY && (areClose<double>(*wideX, *wideY, tolerance) || areAlikePointers(*wideX, *wideY, leniency));
}

u32 differingBytes(Key key, const OutputWord* a, const OutputWord* b, const Inputs& inputs) {
  if (spaceOf(key) != Space::Memory && spaceOf(key) != Space::Texel && (!a || !b))
    return ~0u;
  const u32 initial = inputs.at(key);
  const auto final = [&](const OutputWord* word) { return word ? word->value | (initial & ~word->written) : initial; };
  return final(a) ^ final(b);
}

} // namespace

std::vector<Mismatch> findMismatches(const Outputs& a, const Outputs& b, const Inputs& inputs,
                                     const Leniency& leniency) {
  std::vector<Mismatch> mismatches;
  for (auto x = a.begin(), y = b.begin(); x != a.end() || y != b.end();) {
    const Key key = std::min(x != a.end() ? x->key : ~Key{0}, y != b.end() ? y->key : ~Key{0});
    const OutputWord* first = x != a.end() && x->key == key ? &*x++ : nullptr;
    const OutputWord* second = y != b.end() && y->key == key ? &*y++ : nullptr;
    if (first && second && first->value == second->value && first->written == second->written)
      continue;
    const Mismatch mismatch{key, differingBytes(key, first, second, inputs), first, second};
    if (mismatch.bytes != 0 && !areAlike(mismatch, a, b, leniency))
      mismatches.push_back(mismatch);
  }
  return mismatches;
}

std::string describe(Key key) {
  using std::to_string;
  const u64 index = indexOf(key);
  switch (spaceOf(key)) {
  case Space::Memory: return "the word at " + hex(4 * key);
  case Space::Texel: return "channel " + to_string(index % 4) + " of a texel";
  case Space::Export: {
    const auto slot = std::bit_cast<ExportSlot>(index);
    return "channel " + to_string(slot.channel) + " of export " + to_string(slot.target) + " in wave " +
           to_string(slot.wave) + ", lane " + to_string(slot.lane);
  }
  case Space::PixelMask: return "the mask of living pixels";
  case Space::Message: return (index % 2 ? "M0 of message " : "message ") + to_string(static_cast<u32>(index) / 2);
  case Space::Lds: return "the word at " + hex(4 * index) + " of LDS";
  case Space::Variable: return "word " + to_string(static_cast<u32>(index)) + " of a variable";
  case Space::Result: return "dword " + to_string(index & 0xffff) + " of the result in lane " + to_string(index >> 16);
  case Space::Frame:
    return "the word at " + hex(4 * (index & 0xffff)) + " of scratch in lane " + to_string(index >> 16);
  default: return "an input";
  }
}

} // namespace swell::emu::diff
