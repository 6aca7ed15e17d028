// Evaluates generic operations on constants.
#include "ir/fold/Expression.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>

namespace swell::ir {
namespace {

using Bits = std::optional<uint64_t>;

uint64_t boolean(bool value) { return Value::boolean(value).bits(); }

/// The predicates' bits for "less", "equal" and "greater".
template <class Number>
unsigned ordering(Number a, Number b) {
  return (a < b ? 1 : 0) | (a == b ? 2 : 0) | (a > b ? 4 : 0);
}

uint32_t permute(uint64_t bytes, uint32_t selectors) {
  uint32_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned selector = selectors >> 8 * i & 0xff;
    const uint32_t byte = selector < 8    ? bytes >> 8 * selector & 0xff
                          : selector < 12 ? (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff
                          : selector > 12 ? 0xff
                                          : 0;
    result |= byte << 8 * i;
  }
  return result;
}

/// The operands are zero-extended, and the result may have any bits above `width`.
Bits foldInteger(const Expression& e, unsigned width, uint64_t a, uint64_t b, uint64_t c) {
  const int64_t signedA = signExtended(a, width), signedB = signExtended(b, width);
  const auto signedMax = static_cast<int64_t>(lowBits(width - 1));
  const unsigned amount = b % width;
  switch (e.op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Shl: return a << amount;
  case Op::LShr: return a >> amount;
  case Op::AShr: return signedA >> amount;
  case Op::SMin: return std::min(signedA, signedB);
  case Op::SMax: return std::max(signedA, signedB);
  case Op::UMin: return std::min(a, b);
  case Op::UMax: return std::max(a, b);
  case Op::UAddSat: return std::min(a + b, lowBits(width));
  case Op::SAddSat: return std::clamp(signedA + signedB, -signedMax - 1, signedMax);
  case Op::USubSat: return a - std::min(a, b);
  case Op::SSubSat: return std::clamp(signedA - signedB, -signedMax - 1, signedMax);
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::ExtractU: return a >> amount & lowBits(c % width);
  case Op::ExtractS: return c % width == 0 ? 0 : signExtended(signedA >> amount, c % width);
  case Op::MulHiU: return a * b >> 32;
  case Op::MulHiS: return signedA * signedB >> 32;
  case Op::Abs: return std::abs(signedA);
  case Op::FunnelShr: return (a << 32 | b) >> c % 32;
  case Op::Permute: return permute(a << 32 | b, c);
  case Op::Pack: return (a & 0xffff) | b << 16;
  case Op::CountOnes: return std::popcount(a);
  case Op::LeadingZeros: return a == 0 ? -1 : std::countl_zero(static_cast<uint32_t>(a));
  case Op::TrailingZeros: return a == 0 ? -1 : std::countr_zero(a);
  case Op::ReverseBits: return llvm::reverseBits(static_cast<uint32_t>(a));
  case Op::ICmp: return boolean((e.imm & ((e.imm & 8) != 0 ? ordering(signedA, signedB) : ordering(a, b))) != 0);
  default: return std::nullopt;
  }
}

Bits foldPacked(const Expression& e) {
  const Bits low = foldInteger(e, 16, e[0].bits() & 0xffff, e[1].bits() & 0xffff, 0);
  const Bits high = foldInteger(e, 16, e[0].bits() >> 16, e[1].bits() >> 16, 0);
  return low && high ? Bits{(*low & 0xffff) | *high << 16} : std::nullopt;
}

Bits foldWide(const Expression& e) {
  const bool twoPairs = e.numOperands == 4 && e.op != Op::ExtractU && e.op != Op::ExtractS;
  return foldInteger(e, 64, e.pair(0).bits(), twoPairs ? e.pair(2).bits() : e[2].bits(), e[3].bits());
}

/// Denormals depend on the mode, and the bits of a NaN on the processor, so both are left to the hardware.
template <class Float, class Word>
Bits foldFloat(const Expression& e, Word aBits, Word bBits, Word cBits) {
  const auto a = std::bit_cast<Float>(aBits), b = std::bit_cast<Float>(bBits), c = std::bit_cast<Float>(cBits);
  for (Float operand : {a, b, c})
    if (std::fpclassify(operand) == FP_SUBNORMAL)
      return std::nullopt;
  Float result = 0;
  switch (e.op) {
  case Op::FCmp: return boolean((e.imm & (std::isunordered(a, b) ? 8 : ordering(a, b))) != 0);
  case Op::FAdd: result = a + b; break;
  case Op::FMul: result = a * b; break;
  case Op::Fma: result = std::fma(a, b, c); break;
  default: return std::nullopt;
  }
  return std::isnormal(result) || result == 0 ? Bits{std::bit_cast<Word>(result)} : std::nullopt;
}

uint64_t signMask(Type type) {
  return type == Type::F64 ? uint64_t{1} << 63 : type == Type::F32 ? 1U << 31 : type == Type::F16 ? 0x8000 : 0x80008000;
}

} // namespace

std::optional<uint64_t> foldConstants(const Expression& e) {
  if (e.op == Op::FNeg || e.op == Op::FAbs)
    return e.op == Op::FNeg ? e.pair(0).bits() ^ signMask(e.type) : e.pair(0).bits() & ~signMask(e.type);
  switch (e.type) {
  case Type::Bool:
  case Type::I32: return foldInteger(e, 32, e[0].bits(), e[1].bits(), e[2].bits());
  case Type::V2I16: return foldPacked(e);
  case Type::I64: return foldWide(e);
  case Type::F32: return foldFloat<float>(e, e[0].bits(), e[1].bits(), e[2].bits());
  case Type::F64: return foldFloat<double>(e, e.pair(0).bits(), e.pair(2).bits(), e.pair(4).bits());
  default: return std::nullopt;
  }
}

} // namespace swell::ir
