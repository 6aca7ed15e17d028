// Makes instructions, and as few as it can: it folds constants, simplifies, tracks known bits and reuses an equal pure
// instruction from the same block. So a lowering can be written naively, and leaves nothing to clean up but dead code.
//
// Canonical forms, on which later stages rely: a constant is the second operand of a commutative operation or a
// comparison; constant addends move outward, so (x + c) + y is (x + y) + c; x - c is x + -c; a multiplication by a
// power of two is a shift; the negation of a comparison is a comparison. A result is divergent if an operand is.
// Only addends small enough to be address offsets move, and an Or or Xor that merely adds such a constant is an Add. A
// bit field is an And if it starts at bit 0 and is unsigned, a shift if it ends at bit 31, and otherwise an Extract.
// The high half of a dword is an LShr by 16, and that of a sign-extended pair an AShr of the low one by 31.
#pragma once

#include "ir/Function.h"
#include "ir/ValueTable.h"

namespace swell::ir {

/// Consecutive registers of a machine instruction's operand. An empty one is absent.
class Tuple : public llvm::SmallVector<Value, 4> {
public:
  Tuple() = default;
  Tuple(Value value) : SmallVector{value} {}
  Tuple(Pair pair) : SmallVector{pair.lo, pair.hi} {}
  Tuple(std::span<const Value> values) : SmallVector(values.begin(), values.end()) {}
};

struct Expression;

class Builder {
public:
  explicit Builder(Function& fn) : fn_(fn) {}

  Function& function() const { return fn_; }
  BlockId block() const { return block_; }
  /// New instructions are appended to this block.
  void setBlock(BlockId block);
  void setLocation(uint32_t location) { location_ = location; }
  /// Empties a block and starts on it. A pass hands back each instruction to `append`, or emits others in its place.
  std::vector<Inst*> rebuild(BlockId block);
  void append(Inst& inst) { fn_.append(block_, inst); }
  /// The same for a new instruction, which gets the current location.
  void place(Inst& inst);

  /// Any pure generic operation. The second is for one whose result has two slots.
  Value op(Op op, Type type, std::initializer_list<Value> operands, uint8_t flags = 0, int32_t imm = 0);
  Pair op64(Op op, Type type, std::initializer_list<Value> operands, uint8_t flags = 0, int32_t imm = 0);

  /// An instruction as given, with fresh results, neither folded nor reused. Bool results are masks.
  Inst& emit(Op op, Type type, unsigned numResults, std::span<const Value> operands);
  Inst& emit(Op op, Type type, unsigned numResults, std::initializer_list<Value> operands) {
    return emit(op, type, numResults, std::span(operands));
  }
  /// A machine instruction, whose results are as the table says; `resultDwords` is for one whose width the table leaves
  /// open. A pure one may be an earlier instruction, which must then not be changed.
  Inst& machine(Op op, std::span<const Tuple> operands, mc::Modifiers mods = {}, unsigned resultDwords = 0);
  Inst& machine(Op op, std::initializer_list<Tuple> operands, mc::Modifiers mods = {}, unsigned resultDwords = 0) {
    return machine(op, std::span(operands), mods, resultDwords);
  }

  /// With `numOperands` undefined operands, to be filled in the order of the block's predecessors.
  Inst& phi(BlockId block, Type type, unsigned numOperands);
  void jump(BlockId target);
  void branch(Value condition, BlockId ifTrue, BlockId ifFalse);

  Value add(Value a, Value b, uint8_t flags = 0) { return op(Op::Add, Type::I32, {a, b}, flags); }
  Value sub(Value a, Value b, uint8_t flags = 0) { return op(Op::Sub, Type::I32, {a, b}, flags); }
  Value mul(Value a, Value b, uint8_t flags = 0) { return op(Op::Mul, Type::I32, {a, b}, flags); }
  Value shl(Value a, Value b, uint8_t flags = 0) { return op(Op::Shl, Type::I32, {a, b}, flags); }
  Value lshr(Value a, Value b) { return op(Op::LShr, Type::I32, {a, b}); }
  Value ashr(Value a, Value b) { return op(Op::AShr, Type::I32, {a, b}); }
  Value bitAnd(Value a, Value b) { return op(Op::And, Type::I32, {a, b}); }
  Value bitOr(Value a, Value b) { return op(Op::Or, Type::I32, {a, b}); }
  Value bitXor(Value a, Value b) { return op(Op::Xor, Type::I32, {a, b}); }
  Value pack(Value low, Value high) { return op(Op::Pack, Type::I32, {low, high}); }
  Value select(Value condition, Value a, Value b) { return op(Op::Select, Type::I32, {condition, a, b}); }
  Value compare(IntPredicate p, Value a, Value b) { return op(Op::ICmp, Type::I32, {a, b}, 0, static_cast<int>(p)); }
  /// Extends the low `bits` bits, 1 to 32, to the whole dword.
  Value zeroExtend(Value value, unsigned bits) { return bitAnd(value, Value::constant(~0U >> (32 - bits))); }
  Value signExtend(Value value, unsigned bits);
  /// A value that agrees with `value` in the bits of `mask`: what it was before masks and extensions of the others.
  Value demand(Value value, uint32_t mask) const;

  Value logicAnd(Value a, Value b) { return op(Op::And, Type::Bool, {a, b}); }
  Value logicOr(Value a, Value b) { return op(Op::Or, Type::Bool, {a, b}); }
  Value logicNot(Value a) { return op(Op::Xor, Type::Bool, {a, Value::boolean(true)}); }

  Pair add(Pair a, Pair b, uint8_t flags = 0) { return op64(Op::Add, Type::I64, {a.lo, a.hi, b.lo, b.hi}, flags); }
  Pair sub(Pair a, Pair b, uint8_t flags = 0) { return op64(Op::Sub, Type::I64, {a.lo, a.hi, b.lo, b.hi}, flags); }
  Pair mul(Pair a, Pair b, uint8_t flags = 0) { return op64(Op::Mul, Type::I64, {a.lo, a.hi, b.lo, b.hi}, flags); }
  Pair shl(Pair a, Value amount) { return op64(Op::Shl, Type::I64, {a.lo, a.hi, amount}); }
  Pair lshr(Pair a, Value amount) { return op64(Op::LShr, Type::I64, {a.lo, a.hi, amount}); }
  Pair ashr(Pair a, Value amount) { return op64(Op::AShr, Type::I64, {a.lo, a.hi, amount}); }
  Pair bitAnd(Pair a, Pair b) { return {bitAnd(a.lo, b.lo), bitAnd(a.hi, b.hi)}; }
  Pair bitOr(Pair a, Pair b) { return {bitOr(a.lo, b.lo), bitOr(a.hi, b.hi)}; }
  Pair bitXor(Pair a, Pair b) { return {bitXor(a.lo, b.lo), bitXor(a.hi, b.hi)}; }
  Pair select(Value condition, Pair a, Pair b) {
    return {select(condition, a.lo, b.lo), select(condition, a.hi, b.hi)};
  }
  Value compare(IntPredicate p, Pair a, Pair b) {
    return op(Op::ICmp, Type::I64, {a.lo, a.hi, b.lo, b.hi}, 0, static_cast<int>(p));
  }
  static Pair zeroExtend64(Value value) { return {value, Value::constant(0)}; }
  Pair signExtend64(Value value) { return {value, ashr(value, Value::constant(31))}; }

private:
  friend class Simplifier;

  /// The instruction for an expression that has no simpler form: an earlier one, or a new one.
  Pair intern(const Expression& expression);
  void addResult(Inst& inst, unsigned index, ValueInfo info);

  Function& fn_;
  BlockId block_ = 0;
  uint32_t location_ = 0;
  unsigned depth_ = 0; ///< of simplifications that are building their replacements
  ValueTable table_;
};

} // namespace swell::ir
