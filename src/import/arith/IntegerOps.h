// Arithmetic on integers of any width. Bits above the width are unspecified, in operands and in results.
#pragma once

#include "import/arith/Elements.h"

#include <llvm/ADT/APInt.h>

#include <optional>

namespace swell::import {

enum class Sign : bool { Unsigned, Signed };

/// What an instruction promises about its operands.
struct IntegerPromises {
  uint8_t wrapFlags = 0;
  bool exact = false;    ///< a division leaves no remainder
  bool disjoint = false; ///< the operands of an Or share no bit
};

class IntegerOps {
public:
  IntegerOps(ir::Builder& builder, unsigned bits, IntegerPromises promises = {})
      : b_(builder), bits_(bits), size_((bits + 31) / 32), promises_(promises) {}

  ir::Builder& builder() const { return b_; }
  unsigned bits() const { return bits_; }
  IntegerOps withBits(unsigned bits) const { return {b_, bits}; }

  // IntegerOps.cpp
  Words constant(const llvm::APInt& value) const;
  Words constant(uint64_t value) const;
  std::optional<llvm::APInt> constantValue(const Words& a) const;
  /// An integer of one bit is held as a mask, and must be made a dword for the other operations.
  Words fromBoolean(ir::Value mask) const { return {b_.select(mask, dword(1), dword(0))}; }
  ir::Value toBoolean(const Words& a) const {
    return b_.compare(ir::IntPredicate::Ne, b_.zeroExtend(a[0], 1), dword(0));
  }
  /// As an integer of `bits` bits. If that is no narrower, all of its dwords' bits are specified.
  Words resize(const Words& a, Sign sign, unsigned bits) const;
  Words extend(const Words& a, Sign sign) const { return resize(a, sign, bits_); }
  /// How many bits the value is known to fit in, with its sign if it has one.
  unsigned significantBits(const Words& a, Sign sign) const;
  /// All ones if `a` is negative, and otherwise zero.
  Words signMask(const Words& a) const;
  Words negateIf(const Words& a, const Words& mask) const { return plain().subtract(bitXor(a, mask), mask); }

  Words add(const Words& a, const Words& b) const;
  Words subtract(const Words& a, const Words& b) const;
  Words multiply(const Words& a, const Words& b) const;
  /// Of a width that is a whole number of dwords.
  Words multiplyHigh(const Words& a, const Words& b, Sign sign) const;
  Words bitAnd(const Words& a, const Words& b) const { return bitwise(ir::Op::And, a, b); }
  Words bitOr(const Words& a, const Words& b) const;
  Words bitXor(const Words& a, const Words& b) const { return bitwise(ir::Op::Xor, a, b); }
  Words shiftLeft(const Words& a, const Words& amount) const;
  Words shiftRight(const Words& a, const Words& amount, Sign sign) const;
  ir::Value compare(ir::IntPredicate predicate, const Words& a, const Words& b) const;
  Words select(ir::Value condition, const Words& a, const Words& b) const;
  Words minimum(const Words& a, const Words& b, Sign sign) const;
  Words maximum(const Words& a, const Words& b, Sign sign) const;
  Words absolute(const Words& a) const;

  // IntegerDivision.cpp
  Words divide(const Words& a, const Words& b, Sign sign) const;
  Words remainder(const Words& a, const Words& b, Sign sign) const;

  // Overflow.cpp. A checked result is followed by whether it overflowed.
  Words addChecked(const Words& a, const Words& b, Sign sign) const;
  Words subtractChecked(const Words& a, const Words& b, Sign sign) const;
  Words multiplyChecked(const Words& a, const Words& b, Sign sign) const;
  Words addSaturating(const Words& a, const Words& b, Sign sign) const;
  Words subtractSaturating(const Words& a, const Words& b, Sign sign) const;
  Words shiftLeftSaturating(const Words& a, const Words& amount, Sign sign) const;
  /// The nearest value that has `bits` bits, still at this width.
  Words clampTo(const Words& a, Sign sign, unsigned bits) const;

  /// Of numbers with `scale` bits after the point. Both round down.
  Words multiplyFixed(const Words& a, const Words& b, unsigned scale, Sign sign, bool saturates) const;
  Words divideFixed(const Words& a, const Words& b, unsigned scale, Sign sign, bool saturates) const;

  // BitManipulation.cpp
  Words multiplyWithoutCarries(const Words& a, const Words& b) const;
  Words countOnes(const Words& a) const;
  Words leadingZeros(const Words& a, bool zeroIsPoison) const;
  Words trailingZeros(const Words& a, bool zeroIsPoison) const;
  Words swapBytes(const Words& a) const;
  Words reverseBits(const Words& a) const;
  Words funnelShiftLeft(const Words& high, const Words& low, const Words& amount) const;
  Words funnelShiftRight(const Words& high, const Words& low, const Words& amount) const;

private:
  IntegerOps plain() const { return withBits(bits_); }
  /// The same dwords, with every bit counted.
  IntegerOps padded() const { return withBits(32 * size_); }
  unsigned topBits() const { return bits_ - 32 * (size_ - 1); }
  /// Flags are about the whole dword or pair, so they do not hold for other widths.
  uint8_t wrapFlags() const { return topBits() == 32 ? promises_.wrapFlags : 0; }
  ir::Value op(ir::Op op, std::initializer_list<ir::Value> operands) const {
    return b_.op(op, ir::Type::I32, operands);
  }

  Words bitwise(ir::Op op, const Words& a, const Words& b) const;
  Words carryChain(ir::Op first, ir::Op next, const Words& a, const Words& b) const;
  Words longProduct(const Words& a, const Words& b, unsigned size) const;
  Words shiftWords(Words a, ir::Value amount, int direction, ir::Value fill) const;
  Sign cheapestOrder(const Words& a, const Words& b, Sign sign) const;
  Words extreme(ir::Op op, ir::IntPredicate keepsFirst, const Words& a, const Words& b, Sign sign) const;
  Words saturated(Words checked, Sign sign, uint64_t unsignedLimit) const;
  Words funnelShift(const Words& high, const Words& low, const Words& amount, bool left) const;

  ir::Builder& b_;
  unsigned bits_;
  unsigned size_; ///< in dwords
  IntegerPromises promises_;
};

} // namespace swell::import
