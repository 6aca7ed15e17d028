// 64-bit integers. An operation becomes a 32-bit one where constants or known bits allow, and otherwise stays whole, so
// that addresses and multiply-adds can be matched.
#include "ir/fold/Simplifier.h"

namespace swell::ir {
namespace {

constexpr Value kZero = Value::constant(0);

bool isZeroExtended(Pair pair) { return pair.hi == kZero; }

} // namespace

Pair Simplifier::wide(const Expression& e) {
  switch (e.op) {
  case Op::Add: return add(e.pair(0), e.pair(2), e.flags);
  case Op::Sub: return subtract(e.pair(0), e.pair(2), e.flags);
  case Op::Mul: return multiply(e.pair(0), e.pair(2), e.flags);
  case Op::Shl: return shiftLeft(e.pair(0), e[2], e.flags);
  case Op::LShr:
  case Op::AShr: return shiftRight(e.op, e.pair(0), e[2]);
  case Op::And: return b_.bitAnd(e.pair(0), e.pair(2));
  case Op::Or: return b_.bitOr(e.pair(0), e.pair(2));
  case Op::Xor: return b_.bitXor(e.pair(0), e.pair(2));
  case Op::Select: return b_.select(e[0], e.pair(1), e.pair(3));
  case Op::ICmp: return {compare(static_cast<IntPredicate>(e.imm), e.pair(0), e.pair(2))};
  case Op::ExtractU:
  case Op::ExtractS: return extract(e);
  default: return b_.intern(e);
  }
}

/// Also finds an addend inside an extension, or in a low half from which it does not carry.
Addend<Pair> Simplifier::splitAddend(Pair pair) {
  if (const Inst* sum = match64(pair, Op::Add)) {
    const Pair addend = sum->operandPair(2);
    if (addend.isConstant() && isOffset(static_cast<int64_t>(addend.bits())))
      return {sum->operandPair(0), static_cast<int64_t>(addend.bits()), static_cast<uint8_t>(sum->flags & kNoWrap)};
  }
  const Addend<Value> low = splitAddend(pair.lo);
  if (low.constant == 0)
    return {pair};
  if ((low.flags & flag::NoSignedWrap) != 0 && isSignExtended(pair))
    return {b_.signExtend64(low.rest), low.constant, low.constant > 0 ? low.flags : uint8_t{flag::NoSignedWrap}};
  if ((low.flags & flag::NoUnsignedWrap) != 0 && low.constant > 0)
    return {{low.rest, pair.hi}, low.constant};
  return {pair};
}

Pair Simplifier::add(Pair a, Pair b, uint8_t flags) {
  if (a.lo == kZero || b.lo == kZero)
    return {b_.add(a.lo, b.lo), b_.add(a.hi, b.hi)};
  if (isZeroExtended(a) && isZeroExtended(b) && uint64_t{possible(a.lo)} + possible(b.lo) <= lowBits(32))
    return Builder::zeroExtend64(b_.add(a.lo, b.lo, flag::NoUnsignedWrap));
  if (known(a).signedBits() < 32 && known(b).signedBits() < 32)
    return b_.signExtend64(b_.add(a.lo, b.lo, flag::NoSignedWrap));

  if (b.isConstant()) {
    const Inst* sum = match64(a, Op::Add);
    if (sum != nullptr && sum->operandPair(2).isConstant())
      return b_.add(sum->operandPair(0), Pair::constant(sum->operandPair(2).bits() + b.bits()),
                    flags & sum->flags & flag::NoUnsignedWrap);
  } else if (const Addend<Pair> left = splitAddend(a), right = splitAddend(b); left.rest != a || right.rest != b) {
    const uint8_t kept = flags & left.flags & right.flags & flag::NoUnsignedWrap;
    return b_.add(b_.add(left.rest, right.rest, kept), Pair::constant(left.constant + right.constant), kept);
  }
  return keep64(Op::Add, {a.lo, a.hi, b.lo, b.hi}, flags);
}

Pair Simplifier::subtract(Pair a, Pair b, uint8_t flags) {
  if (b.isConstant())
    return b_.add(a, Pair::constant(-b.bits()));
  if (b.lo == kZero || a.lo == b.lo)
    return {b_.sub(a.lo, b.lo), b_.sub(a.hi, b.hi)};
  const KnownBits left = known(a), right = known(b);
  if ((left.signedBits() < 32 && right.signedBits() < 32) || (left.activeBits() < 32 && right.activeBits() < 32))
    return b_.signExtend64(b_.sub(a.lo, b.lo, flag::NoSignedWrap));
  return keep64(Op::Sub, {a.lo, a.hi, b.lo, b.hi}, flags);
}

Pair Simplifier::multiply(Pair a, Pair b, uint8_t flags) {
  if (b.isConstant() && std::has_single_bit(b.bits()))
    return b_.op64(Op::Shl, Type::I64, {a.lo, a.hi, constant(std::countr_zero(b.bits()))},
                   flags & flag::NoUnsignedWrap);
  if (b == Pair::constant(~uint64_t{0}))
    return b_.sub(Pair::constant(0), a);
  if (a.lo == kZero || b.lo == kZero)
    return {kZero, a.lo == kZero ? b_.mul(a.hi, b.lo) : b_.mul(a.lo, b.hi)};
  if (isZeroExtended(a) && isZeroExtended(b) && uint64_t{possible(a.lo)} * possible(b.lo) <= lowBits(32))
    return Builder::zeroExtend64(b_.mul(a.lo, b.lo, flag::NoUnsignedWrap));
  if (known(a).signedBits() + known(b).signedBits() <= 32)
    return b_.signExtend64(b_.mul(a.lo, b.lo, flag::NoSignedWrap));

  if (const auto factor = static_cast<int64_t>(b.bits()); b.isConstant() && isOffset(factor)) {
    const Addend<Pair> split = splitAddend(a);
    if (split.constant != 0 && isOffset(split.constant * factor))
      return b_.add(b_.mul(split.rest, b), Pair::constant(split.constant * factor));
  }
  return keep64(Op::Mul, {a.lo, a.hi, b.lo, b.hi}, flags);
}

Pair Simplifier::shiftLeft(Pair a, Value amount, uint8_t flags) {
  const unsigned most = possible(amount) % 64;
  if (most == 0)
    return a;
  if (known(a).activeBits() + most <= 32)
    return Builder::zeroExtend64(b_.shl(a.lo, amount, flag::NoUnsignedWrap));
  if (!amount.isConstant())
    return keep64(Op::Shl, {a.lo, a.hi, b_.demand(amount, 63)}, flags);

  const unsigned count = most;
  if (count >= 32)
    return {kZero, b_.shl(a.lo, amount)};
  if (a.lo == kZero)
    return {kZero, b_.shl(a.hi, amount)};
  if (const Addend<Pair> split = splitAddend(a); split.constant != 0 && isOffset(split.constant << count))
    return b_.add(b_.shl(split.rest, amount), Pair::constant(split.constant << count));
  if (const Inst* inner = match64(a, Op::Shl); inner != nullptr && inner->operand(2).isConstant()) {
    const unsigned total = inner->operand(2).bits() % 64 + count;
    return total >= 64 ? Pair::constant(0) : b_.shl(inner->operandPair(0), constant(total));
  }
  return keep64(Op::Shl, {a.lo, a.hi, constant(count)}, flags);
}

Pair Simplifier::shiftRight(Op op, Pair a, Value amount) {
  if (op == Op::AShr && known(a.hi).isNonNegative())
    op = Op::LShr;
  const auto extend = [&](Value value) {
    return op == Op::AShr ? b_.signExtend64(value) : Builder::zeroExtend64(value);
  };
  const auto shifted = [&](Value value) { return extend(b_.op(op, Type::I32, {value, amount})); };
  const unsigned most = possible(amount) % 64;
  if (most == 0)
    return a;
  if (most < 32 && (op == Op::AShr ? isSignExtended(a) : isZeroExtended(a)))
    return shifted(a.lo);
  if (!amount.isConstant())
    return keep64(op, {a.lo, a.hi, b_.demand(amount, 63)});

  const unsigned count = most;
  if (count >= 32)
    return shifted(a.hi);
  // LLVM writes the scaled extension of an index as a shift up by 32 and a shorter one down.
  if (a.lo == kZero)
    return b_.shl(extend(a.hi), constant(32 - count));
  if (op == Op::LShr && known(a.hi).activeBits() <= count)
    return extend(b_.op(Op::FunnelShr, Type::I32, {a.hi, a.lo, amount}));
  return keep64(op, {a.lo, a.hi, constant(count)});
}

Pair Simplifier::extract(const Expression& e) {
  const unsigned offset = e[2].bits() % 64, width = e[3].bits() % 64;
  const bool inOneHalf = offset % 32 + width <= 32;
  if (!e[2].isConstant() || !e[3].isConstant() || !inOneHalf)
    return b_.intern(e);
  const bool isSigned = e.op == Op::ExtractS;
  const Value field = extract({e[offset / 32], offset % 32, width, isSigned});
  return isSigned ? b_.signExtend64(field) : Builder::zeroExtend64(field);
}

} // namespace swell::ir
