// What the generic integer operations mean, written without the builder's own constant folding.
#pragma once

#include "ir/Function.h"

#include <algorithm>
#include <stdexcept>

namespace swell::ir::test {

struct Outcome {
  uint64_t bits = 0;
  uint8_t wrapFlags = 0; ///< those that would be true of this operation
};

inline uint32_t permuteBytes(uint64_t bytes, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 3; i >= 0; --i) {
    const unsigned selector = selectors >> 8 * i & 0xff;
    uint8_t byte = selector == 12 ? 0 : 0xff;
    if (selector < 8)
      byte = bytes >> 8 * selector;
    else if (selector < 12)
      byte = static_cast<int8_t>(bytes >> (16 * selector - 120)) >> 7;
    result = result << 8 | byte;
  }
  return result;
}

template <class U>
Outcome evaluateAs(Op op, int32_t imm, U a, U b, U c) {
  using S = std::make_signed_t<U>;
  constexpr unsigned kWidth = 8 * sizeof(U);
  const S sa = a, sb = b;
  const auto wrapping = [](unsigned __int128 asUnsigned, __int128 asSigned) {
    return Outcome{U(asUnsigned), uint8_t((asUnsigned == U(asUnsigned) ? flag::NoUnsignedWrap : 0) |
                                          (asSigned == S(asSigned) ? flag::NoSignedWrap : 0))};
  };
  const unsigned __int128 wideA = a;
  const __int128 wideSignedA = sa;
  const unsigned amount = b % kWidth, width = c % kWidth;
  switch (op) {
  case Op::Add: return wrapping(wideA + b, wideSignedA + sb);
  case Op::Sub: return wrapping(wideA - b, wideSignedA - sb);
  case Op::Mul: return wrapping(wideA * b, wideSignedA * sb);
  case Op::Shl: return wrapping(wideA << amount, wideSignedA << amount);
  case Op::LShr: return {U(a >> amount)};
  case Op::AShr: return {U(sa >> amount)};
  case Op::SMin: return {sa < sb ? a : b};
  case Op::SMax: return {sa > sb ? a : b};
  case Op::UMin: return {a < b ? a : b};
  case Op::UMax: return {a > b ? a : b};
  case Op::USubSat: return {a > b ? U(a - b) : U(0)};
  case Op::And: return {U(a & b)};
  case Op::Or: return {U(a | b)};
  case Op::Xor: return {U(a ^ b)};
  case Op::Select: return {a != 0 ? b : c};
  case Op::ExtractU: return {U(a >> amount & ((U{1} << width) - 1))};
  case Op::ExtractS: return {width == 0 ? U(0) : U(S(U(U(sa >> amount) << (kWidth - width))) >> (kWidth - width))};
  case Op::MulHiU: return {U(wideA * b >> kWidth)};
  case Op::MulHiS: return {U(wideSignedA * sb >> kWidth)};
  case Op::Abs: return {sa < 0 ? U(-a) : a};
  case Op::FunnelShr: return {U((wideA << kWidth | b) >> width)};
  case Op::Permute: return {permuteBytes(uint64_t(a) << 32 | b, c)};
  case Op::Pack: return {U(uint16_t(a) + uint64_t{uint16_t(b)} * 0x10000)};
  case Op::CountOnes: return {U(std::popcount(a))};
  case Op::LeadingZeros: return {a == 0 ? U(-1) : U(std::countl_zero(a))};
  case Op::TrailingZeros: return {a == 0 ? U(-1) : U(std::countr_zero(a))};
  case Op::ICmp: {
    const bool less = (imm & 8) != 0 ? sa < sb : a < b;
    return {(imm & (a == b ? 2 : less ? 1 : 4)) != 0 ? ~0U : 0};
  }
  default: throw std::logic_error("the evaluator does not know " + std::string(nameOf(op)));
  }
}

/// `in` holds the operands' dwords, and zeros after them.
inline Outcome evaluate(Op op, Type type, int32_t imm, const std::array<uint32_t, 4>& in) {
  if (type == Type::V2I16)
    return {evaluateAs<uint16_t>(op, imm, in[0], in[1], 0).bits |
            evaluateAs<uint16_t>(op, imm, in[0] >> 16, in[1] >> 16, 0).bits << 16};
  if (type != Type::I64)
    return evaluateAs<uint32_t>(op, imm, in[0], in[1], in[2]);
  const uint64_t first = uint64_t{in[1]} << 32 | in[0], second = uint64_t{in[3]} << 32 | in[2];
  return evaluateAs<uint64_t>(op, imm, first, second, in[3]);
}

} // namespace swell::ir::test
