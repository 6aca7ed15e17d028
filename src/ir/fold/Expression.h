// A generic operation that is not an instruction yet, and what can be told about it from its operands alone.
#pragma once

#include "ir/Function.h"

#include <array>
#include <optional>

namespace swell::ir {

struct Expression {
  Op op;
  Type type;
  uint8_t flags = 0;
  uint8_t numOperands = 0;
  int32_t imm = 0;
  std::array<Value, 6> operands;

  Expression(Op op, Type type, std::initializer_list<Value> values, uint8_t flags = 0, int32_t imm = 0)
      : op(op), type(type), flags(flags), imm(imm) {
    for (const Value& value : values)
      operands[numOperands++] = value.plain();
  }

  Value operator[](unsigned index) const { return operands[index]; }
  std::span<const Value> values() const { return {operands.data(), numOperands}; }
  Pair pair(unsigned index) const { return {operands[index], operands[index + 1]}; }
  bool isComparison() const { return op == Op::ICmp || op == Op::FCmp; }
  unsigned numResults() const { return isComparison() || op == Op::InverseBallot ? 1 : slotsOf(type); }
};

constexpr bool commutes(Op op) {
  using namespace effect;
  switch (op) {
#define GENERIC(name, traits)                                                                                          \
  case Op::name: return ((traits) & Commutes) != 0;
#include "ir/GenericOps.def"
  default: return false;
  }
}

constexpr bool isSigned(IntPredicate p) { return (static_cast<unsigned>(p) & 8) != 0; }
constexpr IntPredicate toUnsigned(IntPredicate p) { return static_cast<IntPredicate>(static_cast<unsigned>(p) & 7); }

/// The low `count` bits, from 0 to 64.
constexpr uint64_t lowBits(unsigned count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }
constexpr int64_t signExtended(uint64_t bits, unsigned width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

/// `width` bits of `source` from `offset` up, extended to a dword.
struct Field {
  Value source;
  unsigned offset = 0;
  unsigned width = 32;
  bool isSigned = false;

  unsigned end() const { return offset + width; }
  uint32_t mask() const { return lowBits(width) << offset; }
};

/// The field for which an instruction stands, if it is a constant shift to the right, mask or extract.
std::optional<Field> fieldOf(const Inst& inst);

/// The bits of the result, for constant operands. Nothing if they depend on the float mode or on the wave.
std::optional<uint64_t> foldConstants(const Expression& expression);

/// What is certain of a number of 32 or 64 bits. Wrap flags are never a source: reuse may take them away again.
struct KnownBits {
  unsigned width = 32;
  uint64_t zero = 0;
  unsigned signBits = 1;

  static KnownBits of(const Function& fn, Value value) { return {32, fn.knownZero(value), fn.signBits(value)}; }
  static KnownBits of(const Function& fn, Pair pair, BlockId block);
  /// Of the result of an expression in `block`.
  static KnownBits of(const Function& fn, const Expression& expression, BlockId block);

  /// The bits that may be set, which is also the largest unsigned value.
  uint64_t possible() const { return ~zero & lowBits(width); }
  unsigned activeBits() const { return std::bit_width(possible()); }
  unsigned signedBits() const { return width - signBits + 1; }
  unsigned trailingZeros() const { return std::countr_one(zero); }
  bool isNonNegative() const { return activeBits() < width; }
  /// Of dword 0 or 1.
  ValueInfo dword(unsigned index) const;
};

/// Whether the high half only repeats the sign of the low one.
bool isSignExtended(const Function& fn, Pair pair, BlockId block);

} // namespace swell::ir
