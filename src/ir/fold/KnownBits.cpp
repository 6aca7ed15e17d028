// Known zero bits and sign bits of each generic operation's result, from those of its operands.
#include "ir/fold/Expression.h"

#include <algorithm>

namespace swell::ir {
namespace {

KnownBits withPossible(unsigned width, uint64_t possible, unsigned signBits = 1) {
  return {width, ~possible & lowBits(width), signBits};
}

/// The sign bits of a number that needs `bits` bits with its sign.
unsigned signBitsFor(unsigned width, unsigned bits) { return bits >= width ? 1 : width - bits + 1; }

KnownBits either(KnownBits a, KnownBits b) { return {a.width, a.zero & b.zero, std::min(a.signBits, b.signBits)}; }

KnownBits sum(KnownBits a, KnownBits b) {
  // A carry that the largest operands do not cause, none cause.
  const uint64_t carries = (a.possible() + b.possible()) ^ a.possible() ^ b.possible();
  return {a.width, a.zero & b.zero & ~carries, signBitsFor(a.width, std::max(a.signedBits(), b.signedBits()) + 1)};
}

KnownBits difference(KnownBits a, KnownBits b, bool minuendIsConstant) {
  const uint64_t zero = lowBits(std::min(a.trailingZeros(), b.trailingZeros()));
  const bool staysPositive = minuendIsConstant && a.possible() >= b.possible();
  return {a.width, staysPositive ? zero | (lowBits(a.width) & ~lowBits(a.activeBits())) : zero,
          signBitsFor(a.width, std::max(a.signedBits(), b.signedBits()) + 1)};
}

KnownBits product(KnownBits a, KnownBits b) {
  uint64_t largest = 0;
  const bool overflows = __builtin_mul_overflow(a.possible(), b.possible(), &largest);
  const uint64_t possible = lowBits(overflows ? 64 : std::bit_width(largest));
  return withPossible(a.width, possible & ~lowBits(a.trailingZeros() + b.trailingZeros()),
                      signBitsFor(a.width, a.signedBits() + b.signedBits()));
}

KnownBits shiftedLeft(KnownBits a, Value amount, KnownBits amountBits) {
  const unsigned most = amountBits.possible() % a.width;
  const uint64_t possible =
      amount.isConstant() ? a.possible() << most : lowBits(a.activeBits() + most) & ~lowBits(a.trailingZeros());
  return withPossible(a.width, possible, signBitsFor(a.width, a.signedBits() + most));
}

KnownBits shiftedRight(KnownBits a, Value amount, bool arithmetic) {
  const bool fills = arithmetic && !a.isNonNegative();
  if (!amount.isConstant())
    return fills ? KnownBits{a.width, 0, a.signBits} : withPossible(a.width, lowBits(a.activeBits()));
  const unsigned count = amount.bits() % a.width;
  if (fills)
    return {a.width, a.zero >> count, std::min(a.signBits + count, a.width)};
  return withPossible(a.width, a.possible() >> count);
}

KnownBits field(KnownBits a, Value offset, Value width, bool isSigned) {
  if (!width.isConstant())
    return {a.width};
  const unsigned bits = width.bits() % a.width;
  const uint64_t possible = shiftedRight(a, offset, isSigned).possible() & lowBits(bits);
  if (!isSigned || bits == 0)
    return withPossible(a.width, possible);
  return withPossible(a.width, signExtended(possible, bits), signBitsFor(a.width, bits));
}

KnownBits permuted(KnownBits high, KnownBits low, Value selectors) {
  KnownBits result;
  if (!selectors.isConstant())
    return result;
  const uint64_t zero = high.zero << 32 | low.zero;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned selector = selectors.bits() >> 8 * i & 0xff;
    result.zero |= (selector < 8 ? zero >> 8 * selector & 0xff : selector == 12 ? 0xff : 0) << 8 * i;
  }
  return result;
}

/// A signed minimum or maximum, which with its opposite and two constants is a clamp.
KnownBits signedExtreme(const Function& fn, const Expression& e, BlockId block, KnownBits a, KnownBits b) {
  const Inst* inner = fn.match(e[0], e.op == Op::SMin ? Op::SMax : Op::SMin, block);
  if (inner != nullptr && inner->type == Type::I32 && inner->operand(1).isConstant() && e[1].isConstant()) {
    const KnownBits ends = either(KnownBits::of(fn, inner->operand(1)), b);
    return withPossible(32, lowBits(ends.activeBits()), ends.signBits);
  }
  KnownBits result = either(a, b);
  if (e.op == Op::SMax && (a.isNonNegative() || b.isNonNegative()))
    result.zero |= ~lowBits(std::min(31U, std::max(a.signedBits(), b.signedBits()) - 1)) & lowBits(32);
  if (e.op == Op::SMin && a.isNonNegative() && b.isNonNegative())
    result.zero |= ~lowBits(std::min(a.activeBits(), b.activeBits())) & lowBits(32);
  return result;
}

KnownBits ofDword(const Function& fn, const Expression& e, BlockId block) {
  if (e.op == Op::Select)
    return either(KnownBits::of(fn, e[1]), KnownBits::of(fn, e[2]));
  const KnownBits a = KnownBits::of(fn, e[0]), b = KnownBits::of(fn, e[1]);
  switch (e.op) {
  case Op::Add: return sum(a, b);
  case Op::Sub: return difference(a, b, e[0].isConstant());
  case Op::Mul: return product(a, b);
  case Op::Shl: return shiftedLeft(a, e[1], b);
  case Op::LShr:
  case Op::AShr: return shiftedRight(a, e[1], e.op == Op::AShr);
  case Op::ExtractU:
  case Op::ExtractS: return field(a, e[1], e[2], e.op == Op::ExtractS);
  case Op::And: return {32, a.zero | b.zero, std::min(a.signBits, b.signBits)};
  case Op::Or:
  case Op::Xor:
  case Op::UMax: return either(a, b);
  case Op::UMin: return withPossible(32, either(a, b).possible() & lowBits(std::min(a.activeBits(), b.activeBits())));
  case Op::SMin:
  case Op::SMax: return signedExtreme(fn, e, block, a, b);
  case Op::USubSat: return withPossible(32, lowBits(a.activeBits()));
  case Op::MulHiU: return withPossible(32, lowBits(std::bit_width(a.possible() * b.possible() >> 32)));
  case Op::Abs: return withPossible(32, lowBits(a.signedBits()));
  case Op::FunnelShr:
    return e[2].isConstant() ? withPossible(32, (a.possible() << 32 | b.possible()) >> e[2].bits() % 32) : KnownBits{};
  case Op::Permute: return permuted(a, b, e[2]);
  case Op::Pack: return withPossible(32, (a.possible() & 0xffff) | b.possible() << 16);
  case Op::CountOnes: return withPossible(32, lowBits(std::bit_width(unsigned(std::popcount(a.possible())))));
  case Op::LeadingZeros:
  case Op::TrailingZeros: return {32, 0, signBitsFor(32, 6)};
  case Op::ReadFirstLane: return a;
  default: return {};
  }
}

KnownBits ofHalves(const Function& fn, const Expression& e) {
  const bool givesAnOperand = e.op >= Op::SMin && e.op <= Op::UMax;
  return {32, givesAnOperand ? fn.knownZero(e[0]) & fn.knownZero(e[1]) : 0};
}

KnownBits ofPair(const Function& fn, const Expression& e, BlockId block) {
  if (e.numOperands < 3)
    return {64};
  const KnownBits a = KnownBits::of(fn, e.pair(0), block);
  switch (e.op) {
  case Op::Add: return sum(a, KnownBits::of(fn, e.pair(2), block));
  case Op::Sub: return difference(a, KnownBits::of(fn, e.pair(2), block), e.pair(0).isConstant());
  case Op::Mul: return product(a, KnownBits::of(fn, e.pair(2), block));
  case Op::Shl: return shiftedLeft(a, e[2], KnownBits::of(fn, e[2]));
  case Op::LShr:
  case Op::AShr: return shiftedRight(a, e[2], e.op == Op::AShr);
  case Op::ExtractU:
  case Op::ExtractS: return field(a, e[2], e[3], e.op == Op::ExtractS);
  default: return {64};
  }
}

} // namespace

bool isSignExtended(const Function& fn, Pair pair, BlockId block) {
  if (pair.hi.isConstant(0))
    return fn.knownZero(pair.lo) >> 31 != 0;
  if (pair.isConstant())
    return signExtended(pair.bits(), 32) == static_cast<int64_t>(pair.bits());
  if (pair.hi == pair.lo)
    return fn.signBits(pair.lo) == 32;
  const Inst* shift = fn.match(pair.hi, Op::AShr, block);
  return shift != nullptr && shift->type == Type::I32 && shift->operand(0) == pair.lo &&
         shift->operand(1).isConstant(31);
}

KnownBits KnownBits::of(const Function& fn, Pair pair, BlockId block) {
  return {64, uint64_t{fn.knownZero(pair.hi)} << 32 | fn.knownZero(pair.lo),
          isSignExtended(fn, pair, block) ? 32 + fn.signBits(pair.lo) : fn.signBits(pair.hi)};
}

KnownBits KnownBits::of(const Function& fn, const Expression& e, BlockId block) {
  if (e.isComparison() || e.op == Op::InverseBallot)
    return {};
  if (e.type == Type::I32)
    return ofDword(fn, e, block);
  if (e.type == Type::V2I16)
    return ofHalves(fn, e);
  if (e.type == Type::I64)
    return ofPair(fn, e, block);
  return {32 * slotsOf(e.type), e.op == Op::FAbs && e.type == Type::F32 ? 1U << 31 : 0};
}

ValueInfo KnownBits::dword(unsigned index) const {
  const int bitsAbove = static_cast<int>(width - 32 * (index + 1));
  return {.knownZero = static_cast<uint32_t>(zero >> 32 * index),
          .signBits = static_cast<uint8_t>(std::clamp(static_cast<int>(signBits) - bitsAbove, 1, 32))};
}

} // namespace swell::ir
