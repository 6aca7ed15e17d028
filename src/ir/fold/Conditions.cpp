// Booleans, integer comparisons and selects.
#include "ir/fold/Simplifier.h"

namespace swell::ir {
namespace {

constexpr unsigned kLess = 1, kEqual = 2, kGreater = 4;

struct Range {
  __int128 least, most;

  static Range of(KnownBits bits, bool isConstant, bool isSigned) {
    if (isConstant) {
      const __int128 value = isSigned ? __int128{signExtended(bits.possible(), bits.width)} : bits.possible();
      return {value, value};
    }
    if (!isSigned || bits.isNonNegative())
      return {0, bits.possible()};
    const __int128 most = lowBits(bits.signedBits() - 1);
    return {-most - 1, most};
  }
};

std::optional<bool> decideRanges(IntPredicate predicate, Range a, Range b) {
  const unsigned outcomes = (a.least < b.most ? kLess : 0) | (a.most > b.least ? kGreater : 0) |
                            (a.least <= b.most && b.least <= a.most ? kEqual : 0);
  const unsigned accepted = outcomes & static_cast<unsigned>(predicate);
  return accepted == 0 || accepted == outcomes ? std::optional{accepted != 0} : std::nullopt;
}

bool isSmall(uint64_t bits) { return static_cast<uint32_t>(bits + 16) <= 80; }

} // namespace

/// What a boolean is the negation of, if anything.
Value Simplifier::negated(Value condition) const {
  const Inst* def = match(condition, Op::Xor, Type::Bool);
  return def != nullptr && def->operand(1) == Value::boolean(true) ? def->operand(0) : Value{};
}

Value Simplifier::logicNot(Value a) {
  if (const Value operand = negated(a); operand.present())
    return operand;
  for (Op op : {Op::ICmp, Op::FCmp}) {
    const Inst* comparison = fn_.match(a, op, block_);
    if (comparison == nullptr)
      continue;
    const int32_t imm = comparison->mods.imm;
    Expression opposite(op, comparison->type, {}, comparison->flags & ~(flag::Scalar | flag::Glued),
                        op == Op::ICmp ? static_cast<int32_t>(inverse(static_cast<IntPredicate>(imm)))
                                       : static_cast<int32_t>(inverse(static_cast<FloatPredicate>(imm))));
    for (const Value& operand : comparison->operands())
      opposite.operands[opposite.numOperands++] = operand.plain();
    return b_.intern(opposite).lo;
  }
  return b_.intern({Op::Xor, Type::Bool, {a, Value::boolean(true)}}).lo;
}

Value Simplifier::logic(const Expression& e) {
  if (e.op == Op::Select)
    return select(Type::Bool, e[0], e[1], e[2]);
  if (e.op != Op::And && e.op != Op::Or && e.op != Op::Xor)
    return b_.intern(e).lo;
  const Value a = e[0], b = e[1];
  if (b.isConstant()) {
    const bool isNeutral = (b.bits() != 0) == (e.op == Op::And);
    return isNeutral ? a : e.op == Op::Xor ? logicNot(a) : b;
  }
  if (a == b)
    return e.op == Op::Xor ? Value::boolean(false) : a;
  if (negated(a) == b || negated(b) == a)
    return Value::boolean(e.op != Op::And);
  return b_.intern(e).lo;
}

Value Simplifier::select(Type type, Value condition, Value a, Value b) {
  if (!condition.isTemp())
    return condition.isConstant(0) ? b : a;
  if (const Value operand = negated(condition); operand.present()) {
    condition = operand;
    std::swap(a, b);
  }
  if (const Inst* inner = match(a, Op::Select, type); inner != nullptr && inner->operand(0) == condition)
    a = inner->operand(1);
  if (const Inst* inner = match(b, Op::Select, type); inner != nullptr && inner->operand(0) == condition)
    b = inner->operand(2);
  if (a == b || b.isUndef())
    return a;
  if (a.isUndef())
    return b;
  if (type == Type::Bool && a.isConstant())
    return a.bits() != 0 ? b_.logicOr(condition, b) : b_.logicAnd(b_.logicNot(condition), b);
  if (type == Type::Bool && b.isConstant())
    return b.bits() != 0 ? b_.logicOr(b_.logicNot(condition), a) : b_.logicAnd(condition, a);
  return b_.intern({Op::Select, type, {condition, a, b}}).lo;
}

/// An operation on constants and a choice between two, as in an extended boolean, is a choice between its results.
Value Simplifier::foldIntoSelect(const Expression& e) {
  const Inst* choice = match(e[0], Op::Select);
  if (choice == nullptr || !choice->operand(1).isConstant() || !choice->operand(2).isConstant() ||
      (e.numOperands > 2 && !e[2].isConstant()))
    return {};
  const auto resultFor = [&](unsigned operand) {
    Expression arm = e;
    arm.operands[0] = choice->operand(operand);
    return foldConstants(arm);
  };
  const std::optional<uint64_t> ifTrue = resultFor(1), ifFalse = resultFor(2);
  // An instruction has room for one literal.
  if (!ifTrue || !ifFalse || (!isSmall(*ifTrue) && !isSmall(*ifFalse)))
    return {};
  return select(e.isComparison() ? Type::Bool : Type::I32, choice->operand(0), constant(*ifTrue), constant(*ifFalse));
}

std::optional<bool> Simplifier::decide(IntPredicate predicate, Value a, Value b) const {
  if (a == b)
    return (static_cast<unsigned>(predicate) & kEqual) != 0;
  return decideRanges(predicate, Range::of(known(a), a.isConstant(), isSigned(predicate)),
                      Range::of(known(b), b.isConstant(), isSigned(predicate)));
}

Value Simplifier::compare(IntPredicate predicate, Value a, Value b) {
  if (const std::optional<bool> outcome = decide(predicate, a, b))
    return Value::boolean(*outcome);
  return b_.intern({Op::ICmp, Type::I32, {a, b}, 0, static_cast<int32_t>(predicate)}).lo;
}

Value Simplifier::compare(IntPredicate predicate, Pair a, Pair b) {
  if (a.hi == b.hi)
    return b_.compare(toUnsigned(predicate), a.lo, b.lo);
  if (isSignExtended(a) && isSignExtended(b))
    return b_.compare(predicate, a.lo, b.lo);
  if (const std::optional<bool> outcome =
          decideRanges(predicate, Range::of(known(a), a.isConstant(), isSigned(predicate)),
                       Range::of(known(b), b.isConstant(), isSigned(predicate))))
    return Value::boolean(*outcome);

  // A sum that wraps is less than both terms. Testing the one that is no product lets the product fuse into the sum.
  const Inst* sum = match64(a, Op::Add);
  if (sum != nullptr && (predicate == IntPredicate::Ult || predicate == IntPredicate::Uge) && match64(b, Op::Mul))
    for (unsigned term : {0, 2})
      if (sum->operandPair(term) == b && !sum->operandPair(2 - term).isConstant()) {
        b = sum->operandPair(2 - term);
        break;
      }

  // The low halves do not matter if they are equal, or cannot tip the comparison.
  const IntPredicate order = toUnsigned(predicate);
  if (a.lo == b.lo || (b.lo.isConstant(0) && (order == IntPredicate::Ult || order == IntPredicate::Uge)) ||
      (b.lo.isConstant(~0U) && (order == IntPredicate::Ugt || order == IntPredicate::Ule)))
    return b_.compare(predicate, a.hi, b.hi);
  return b_.intern({Op::ICmp, Type::I64, {a.lo, a.hi, b.lo, b.hi}, 0, static_cast<int32_t>(predicate)}).lo;
}

} // namespace swell::ir
