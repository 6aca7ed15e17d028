// The builder's algebra. Each rule returns the value of its operation: an operand, a constant, something simpler that
// it asks the builder for, or else the operation itself in canonical form.
//
// There are no use counts, so a rule never makes code longer when what it looks through has other uses. The exception
// is moving constant addends outward, where they usually end in an address offset or a three-operand instruction.
#pragma once

#include "ir/Builder.h"
#include "ir/fold/Expression.h"

namespace swell::ir {

/// A number that is `rest` plus a constant, without wrapping in the ways that `flags` name.
template <class Number>
struct Addend {
  Number rest;
  int64_t constant = 0;
  uint8_t flags = flag::NoUnsignedWrap | flag::NoSignedWrap;
};

struct ByteSource {
  Value value = Value::constant(0);
  unsigned index = 0;

  bool isZero() const { return value.isConstant(0); }
  bool operator==(const ByteSource&) const = default;
};
/// Where each byte of a dword comes from, lowest first.
using ByteMap = std::array<ByteSource, 4>;

class Simplifier {
public:
  explicit Simplifier(Builder& builder) : b_(builder), fn_(builder.function()), block_(builder.block()) {}

  /// A commutative operation or a comparison has any constant second, and only Select, Pack and Permute have undefined
  /// operands.
  Pair simplify(const Expression& e);

private:
  static constexpr uint8_t kNoWrap = flag::NoUnsignedWrap | flag::NoSignedWrap;
  /// Larger addends fit no address offset. They are typically a hash's, and moving one would repeat it in each user.
  static constexpr bool isOffset(int64_t constant) { return constant >= -(1 << 23) && constant < 1 << 23; }
  static Value constant(uint64_t bits) { return Value::constant(static_cast<uint32_t>(bits)); }

  Value keep(Op op, std::initializer_list<Value> operands, uint8_t flags = 0) {
    return b_.intern({op, Type::I32, operands, flags}).lo;
  }
  Pair keep64(Op op, std::initializer_list<Value> operands, uint8_t flags = 0) {
    return b_.intern({op, Type::I64, operands, flags});
  }
  const Inst* match(Value value, Op op, Type type = Type::I32) const {
    const Inst* def = fn_.match(value, op, block_);
    return def != nullptr && def->type == type ? def : nullptr;
  }
  /// The same, if the second operand is a constant.
  const Inst* matchWithConstant(Value value, Op op) const {
    const Inst* def = match(value, op);
    return def != nullptr && def->operands()[1].isConstant() ? def : nullptr;
  }
  const Inst* match64(Pair pair, Op op) const {
    const Inst* def = fn_.match(pair, op, block_);
    return def != nullptr && def->type == Type::I64 ? def : nullptr;
  }
  /// Any I32 operation.
  const Inst* definition(Value value) const {
    const Inst* def = fn_.defOf(value);
    return def != nullptr ? match(value, def->op) : nullptr;
  }
  uint32_t possible(Value value) const { return ~fn_.knownZero(value); }
  bool areDisjoint(Value a, Value b) const { return (possible(a) & possible(b)) == 0; }
  KnownBits known(Value value) const { return KnownBits::of(fn_, value); }
  KnownBits known(Pair pair) const { return KnownBits::of(fn_, pair, block_); }

  // Simplifier.cpp
  Value dword(const Expression& e);
  Value packed(const Expression& e);
  Pair floating(Expression e);

  // Arithmetic.cpp
  Addend<Value> splitAddend(Value value) const;
  Value add(Value a, Value b, uint8_t flags);
  Value addConstant(Value a, uint32_t addend, uint8_t flags);
  Value keepAdd(Value a, Value b, uint8_t flags);
  Value subtract(Value a, Value b, uint8_t flags);
  Value multiply(Value a, Value b, uint8_t flags);
  Value multiplyHigh(Op op, Value a, Value b);
  Value extreme(Op op, Value a, Value b);

  // Bits.cpp
  Value bitAnd(Value a, Value b);
  Value bitOr(Value a, Value b);
  Value bitXor(Value a, Value b);
  Value disjointUnion(Op op, Value a, Value b);
  Value shiftLeft(Value a, Value amount, uint8_t flags);
  Value shiftRight(Op op, Value a, Value amount);
  Value funnelShift(Value high, Value low, Value amount);
  Value extract(Field field);
  bool isWholeValue(const Field& field) const;
  bool traceField(Field& field) const;

  // Bytes.cpp
  ByteSource byteOf(Value value, unsigned index) const;
  std::optional<ByteSource> traceByte(const Inst& def, unsigned index) const;
  bool expandSource(ByteMap& bytes, Value source) const;
  unsigned expandSources(ByteMap& bytes) const;
  bool supplies(ByteSource wanted, Value value, unsigned index) const;
  Value shiftedBytes(const ByteMap& bytes, Value source);
  Value packedHalves(const ByteMap& bytes);
  Value withoutPermute(const ByteMap& bytes);
  Value gather(const ByteMap& bytes);
  Value mergeBytes(Value a, Value b);
  Value maskBytes(Value a, uint32_t mask);
  Value pack(Value low, Value high);
  Value permute(Value high, Value low, Value selectors);

  // Conditions.cpp
  Value logic(const Expression& e);
  Value logicNot(Value a);
  Value negated(Value condition) const;
  Value select(Type type, Value condition, Value a, Value b);
  Value foldIntoSelect(const Expression& e);
  std::optional<bool> decide(IntPredicate predicate, Value a, Value b) const;
  Value compare(IntPredicate predicate, Value a, Value b);
  Value compare(IntPredicate predicate, Pair a, Pair b);

  // Wide.cpp
  Pair wide(const Expression& e);
  bool isSignExtended(Pair pair) const { return ir::isSignExtended(fn_, pair, block_); }
  Addend<Pair> splitAddend(Pair pair);
  Pair add(Pair a, Pair b, uint8_t flags);
  Pair subtract(Pair a, Pair b, uint8_t flags);
  Pair multiply(Pair a, Pair b, uint8_t flags);
  Pair shiftLeft(Pair a, Value amount, uint8_t flags);
  Pair shiftRight(Op op, Pair a, Value amount);
  Pair extract(const Expression& e);

  Builder& b_;
  const Function& fn_;
  BlockId block_;
};

} // namespace swell::ir
