// Counting, reversing and funnel-shifting the bits of integers.
#include "import/arith/IntegerOps.h"
#include "support/Error.h"

namespace swell::import {

using ir::Op;
using ir::Value;

Words IntegerOps::countOnes(const Words& a) const {
  Words result = constant(0);
  for (Value word : extend(a, Sign::Unsigned))
    result[0] = b_.add(op(Op::CountOnes, {word}), result[0]);
  return result;
}

// A dword that is zero counts as all ones, which no Or changes and every minimum passes over.

Words IntegerOps::leadingZeros(const Words& a, bool zeroIsPoison) const {
  const Words whole = extend(a, Sign::Unsigned);
  Value count = dword(zeroIsPoison ? ~0U : 32 * size_);
  for (unsigned i = 0; i < size_; ++i)
    count = op(Op::UMin, {b_.bitOr(op(Op::LeadingZeros, {whole[i]}), dword(32 * (size_ - 1 - i))), count});
  Words result = constant(0);
  result[0] = b_.sub(count, dword(32 - topBits()));
  return result;
}

Words IntegerOps::trailingZeros(const Words& a, bool zeroIsPoison) const {
  Words result = constant(zeroIsPoison ? ~0U : bits_);
  for (unsigned i = 0; i < size_; ++i)
    result[0] = op(Op::UMin, {b_.bitOr(op(Op::TrailingZeros, {a[i]}), dword(32 * i)), result[0]});
  return result;
}

Words IntegerOps::swapBytes(const Words& a) const {
  if (bits_ == 16)
    return {op(Op::Permute, {a[0], a[0], dword(0x0c0c0001)})};
  Words result;
  for (Value word : llvm::reverse(a))
    result.push_back(op(Op::Permute, {word, word, dword(0x00010203)}));
  return padded().shiftRight(result, constant(32 - topBits()), Sign::Unsigned);
}

Words IntegerOps::reverseBits(const Words& a) const {
  Words result;
  for (Value word : llvm::reverse(a))
    result.push_back(op(Op::ReverseBits, {word}));
  return padded().shiftRight(result, constant(32 - topBits()), Sign::Unsigned);
}

Words IntegerOps::funnelShift(const Words& high, const Words& low, const Words& amount, bool left) const {
  const Words count = remainder(amount, constant(bits_), Sign::Unsigned);
  if (count[0].isConstant() && topBits() == 32) {
    const unsigned down = left ? bits_ - count[0].bits() : count[0].bits();
    Words both = low, result;
    both.append(high);
    both.push_back(dword(0));
    for (unsigned i = down / 32; result.size() < size_; ++i)
      result.push_back(op(Op::FunnelShr, {both[i + 1], both[i], dword(down % 32)}));
    return result;
  }
  // The other operand moves in two steps, as a shift by the whole width is not defined.
  const Words one = constant(1);
  Words rest = constant(0);
  rest[0] = b_.sub(dword(bits_ - 1), count[0]);
  if (left)
    return bitOr(shiftLeft(high, count), shiftRight(shiftRight(low, one, Sign::Unsigned), rest, Sign::Unsigned));
  return bitOr(shiftLeft(shiftLeft(high, one), rest), shiftRight(low, count, Sign::Unsigned));
}

Words IntegerOps::funnelShiftLeft(const Words& high, const Words& low, const Words& amount) const {
  if (bits_ != 32)
    return funnelShift(high, low, amount, true);
  if (high == low || (amount[0].isConstant() && amount[0].bits() % 32 != 0))
    return {op(Op::FunnelShr, {high[0], low[0], b_.sub(dword(0), amount[0])})};
  return {b_.shl(ir::Pair{low[0], high[0]}, b_.zeroExtend(amount[0], 5)).hi};
}

Words IntegerOps::funnelShiftRight(const Words& high, const Words& low, const Words& amount) const {
  return bits_ == 32 ? Words{op(Op::FunnelShr, {high[0], low[0], amount[0]})} : funnelShift(high, low, amount, false);
}

Words IntegerOps::multiplyWithoutCarries(const Words& a, const Words& b) const {
  constexpr unsigned kWidest = 1024;
  if (bits_ > kWidest)
    unsupported("llvm.clmul of more than " + std::to_string(kWidest) + " bits");
  Words product = constant(0);
  for (unsigned bit = 0; bit < bits_; ++bit) {
    const Words isSet(size_, op(ir::Op::ExtractS, {b[bit / 32], dword(bit % 32), dword(1)}));
    product = bitXor(product, bitAnd(shiftLeft(a, constant(bit)), isSet));
  }
  return product;
}

} // namespace swell::import
