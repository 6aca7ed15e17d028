// Which of IntegerOps' operations each LLVM instruction and intrinsic is, and how vectors and booleans get to them.
#include "import/arith/IntegerOps.h"
#include "import/arith/Lowerings.h"

#include <llvm/IR/Operator.h>

namespace swell::import {
namespace {

using ir::IntPredicate;
using ir::Op;
using ir::Type;
using ir::Value;
using llvm::Instruction;
using enum Sign;
namespace id = llvm::Intrinsic;

constexpr Op kNoOp = Op::Count;

struct Lowering {
  unsigned numOperands;
  Words (*apply)(const IntegerOps&, Operands);
};

struct IntegerRule {
  unsigned key;
  Lowering lowering;
  Op onHalves = kNoOp;   ///< the same operation on V2I16
  Op onBooleans = kNoOp; ///< and on masks
};

template <auto Member>
constexpr Lowering kUnary{1, [](const IntegerOps& ops, Operands in) { return (ops.*Member)(in[0]); }};
template <auto Member, auto... Options>
constexpr Lowering kBinary{2,
                           [](const IntegerOps& ops, Operands in) { return (ops.*Member)(in[0], in[1], Options...); }};
template <auto Member>
constexpr Lowering kTernary{3, [](const IntegerOps& ops, Operands in) { return (ops.*Member)(in[0], in[1], in[2]); }};
template <auto Member>
constexpr Lowering kCount{
    2, [](const IntegerOps& ops, Operands in) { return (ops.*Member)(in[0], !in[1][0].isConstant(0)); }};

template <auto Member, Sign kSign, bool kSaturates>
constexpr Lowering kFixed{3, [](const IntegerOps& ops, Operands in) {
                            return (ops.*Member)(in[0], in[1], in[2][0].bits(), kSign, kSaturates);
                          }};

using I = IntegerOps;

// clang-format off
constexpr IntegerRule kRuleRows[] = {
    {instructionKey(Instruction::Add),  kBinary<&I::add>,                  Op::Add,  Op::Xor},
    {instructionKey(Instruction::Sub),  kBinary<&I::subtract>,             Op::Sub,  Op::Xor},
    {instructionKey(Instruction::Mul),  kBinary<&I::multiply>,             Op::Mul,  Op::And},
    {instructionKey(Instruction::And),  kBinary<&I::bitAnd>,               Op::And,  Op::And},
    {instructionKey(Instruction::Or),   kBinary<&I::bitOr>,                Op::Or,   Op::Or},
    {instructionKey(Instruction::Xor),  kBinary<&I::bitXor>,               Op::Xor,  Op::Xor},
    {instructionKey(Instruction::Shl),  kBinary<&I::shiftLeft>,            Op::Shl},
    {instructionKey(Instruction::LShr), kBinary<&I::shiftRight, Unsigned>, Op::LShr},
    {instructionKey(Instruction::AShr), kBinary<&I::shiftRight, Signed>,   Op::AShr},
    {instructionKey(Instruction::UDiv), kBinary<&I::divide, Unsigned>},
    {instructionKey(Instruction::SDiv), kBinary<&I::divide, Signed>},
    {instructionKey(Instruction::URem), kBinary<&I::remainder, Unsigned>},
    {instructionKey(Instruction::SRem), kBinary<&I::remainder, Signed>},

    {id::umin,               kBinary<&I::minimum, Unsigned>,            Op::UMin, Op::And},
    {id::smin,               kBinary<&I::minimum, Signed>,              Op::SMin, Op::Or},
    {id::umax,               kBinary<&I::maximum, Unsigned>,            Op::UMax, Op::Or},
    {id::smax,               kBinary<&I::maximum, Signed>,              Op::SMax, Op::And},
    {id::abs,                kUnary<&I::absolute>,                      Op::Abs},
    {id::uadd_sat,           kBinary<&I::addSaturating, Unsigned>,      Op::UAddSat},
    {id::sadd_sat,           kBinary<&I::addSaturating, Signed>,        Op::SAddSat},
    {id::usub_sat,           kBinary<&I::subtractSaturating, Unsigned>, Op::USubSat},
    {id::ssub_sat,           kBinary<&I::subtractSaturating, Signed>,   Op::SSubSat},
    {id::ushl_sat,           kBinary<&I::shiftLeftSaturating, Unsigned>},
    {id::sshl_sat,           kBinary<&I::shiftLeftSaturating, Signed>},
    {id::uadd_with_overflow, kBinary<&I::addChecked, Unsigned>},
    {id::sadd_with_overflow, kBinary<&I::addChecked, Signed>},
    {id::usub_with_overflow, kBinary<&I::subtractChecked, Unsigned>},
    {id::ssub_with_overflow, kBinary<&I::subtractChecked, Signed>},
    {id::umul_with_overflow, kBinary<&I::multiplyChecked, Unsigned>},
    {id::smul_with_overflow, kBinary<&I::multiplyChecked, Signed>},
    {id::umul_fix,           kFixed<&I::multiplyFixed, Unsigned, false>},
    {id::smul_fix,           kFixed<&I::multiplyFixed, Signed, false>},
    {id::umul_fix_sat,       kFixed<&I::multiplyFixed, Unsigned, true>},
    {id::smul_fix_sat,       kFixed<&I::multiplyFixed, Signed, true>},
    {id::udiv_fix,           kFixed<&I::divideFixed, Unsigned, false>},
    {id::sdiv_fix,           kFixed<&I::divideFixed, Signed, false>},
    {id::udiv_fix_sat,       kFixed<&I::divideFixed, Unsigned, true>},
    {id::sdiv_fix_sat,       kFixed<&I::divideFixed, Signed, true>},
    {id::clmul,              kBinary<&I::multiplyWithoutCarries>},
    {id::ctpop,              kUnary<&I::countOnes>},
    {id::ctlz,               kCount<&I::leadingZeros>},
    {id::cttz,               kCount<&I::trailingZeros>},
    {id::bswap,              kUnary<&I::swapBytes>},
    {id::bitreverse,         kUnary<&I::reverseBits>},
    {id::fshl,               kTernary<&I::funnelShiftLeft>},
    {id::fshr,               kTernary<&I::funnelShiftRight>},
};

/// In the order of LLVM's, from ICMP_EQ.
constexpr IntPredicate kPredicates[] = {
    IntPredicate::Eq,  IntPredicate::Ne,
    IntPredicate::Ugt, IntPredicate::Uge, IntPredicate::Ult, IntPredicate::Ule,
    IntPredicate::Sgt, IntPredicate::Sge, IntPredicate::Slt, IntPredicate::Sle,
};
// clang-format on

constexpr RuleTable kRules{kRuleRows};

IntegerPromises promisesOf(const Instruction& inst) {
  IntegerPromises promises;
  if (const auto* wrapping = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&inst))
    promises.wrapFlags = (wrapping->hasNoUnsignedWrap() ? ir::flag::NoUnsignedWrap : 0) |
                         (wrapping->hasNoSignedWrap() ? ir::flag::NoSignedWrap : 0);
  else if (const auto* bitwise = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&inst))
    promises.disjoint = bitwise->isDisjoint();
  else if (llvm::isa<llvm::PossiblyExactOperator>(inst))
    promises.exact = inst.isExact();
  return promises;
}

bool isBitwise(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor; }

Value onHalves(ir::Builder& b, Op op, Value x, Value y) {
  if (op == Op::Abs)
    return b.op(Op::SMax, Type::V2I16, {x, b.op(Op::Sub, Type::V2I16, {dword(0), x})});
  return b.op(op, isBitwise(op) ? Type::I32 : Type::V2I16, {x, y});
}

Words onBooleans(const IntegerOps& ops, const IntegerRule& rule, Operands in) {
  ir::Builder& b = ops.builder();
  if (rule.onBooleans != kNoOp)
    return {b.op(rule.onBooleans, Type::Bool, {in[0][0], in[1][0]})};
  llvm::SmallVector<Words, 3> numbers;
  for (const Words& operand : in)
    numbers.push_back(ops.fromBoolean(operand[0]));
  Words result = rule.lowering.apply(ops, numbers);
  result[0] = ops.toBoolean(result);
  return result;
}

/// Whether a 16-bit operation is shorter as one half of a packed one, which needs no extensions and can saturate.
bool prefersHalf(const IntegerOps& ops, Op op, Operands in) {
  const ir::Function& fn = ops.builder().function();
  if (ops.bits() != 16 || !hasPackedHalves(fn.target))
    return false;
  const auto isExtended = [&](const Words& operand) {
    const bool hasSign = fn.signBits(operand[0]) > 16, hasZeros = fn.knownZero(operand[0]) >> 16 == 0xffff;
    return !operand[0].isTemp() || hasSign || (hasZeros && op != Op::SMin && op != Op::SMax);
  };
  if (op == Op::Mul || (op >= Op::SMin && op <= Op::UMax))
    return !std::ranges::all_of(in, isExtended);
  return op >= Op::UAddSat && op <= Op::SSubSat;
}

Words apply(const IntegerOps& ops, const IntegerRule& rule, Operands in) {
  if (ir::Builder& b = ops.builder(); prefersHalf(ops, rule.onHalves, in))
    return {b.op(rule.onHalves, Type::V2I16, {b.demand(in[0][0], 0xffff), b.demand(in[1][0], 0xffff)})};
  return ops.bits() == 1 ? onBooleans(ops, rule, in) : rule.lowering.apply(ops, in);
}

bool takesWholeDwords(Context& cx, const Instruction& inst, const IntegerRule& rule, Shape shape) {
  if (rule.onHalves == kNoOp || !shape.isNarrowVector())
    return false;
  return isPairwise(cx, shape) ||
         (isBitwise(rule.onHalves) && cx.isPacked(inst.getOperand(0)) && cx.isPacked(inst.getOperand(1)));
}

/// Whether neighbouring bytes share a dword, or are constants, so that one instruction spreads them to its halves.
bool comesInPairs(Context& cx, const llvm::Value* vector) {
  const std::span<const Component> bytes = cx.components(vector);
  for (size_t i = 0; i + 1 < bytes.size(); i += 2)
    if (bytes[i].container().isTemp() && bytes[i].container() != bytes[i + 1].container())
      return false;
  return true;
}

bool needsZeroExtension(Op op) { return op == Op::UMin || op == Op::UMax || op == Op::USubSat || op == Op::LShr; }

bool takesBytesAsHalves(Context& cx, const Instruction& inst, Op op, Shape shape) {
  const bool fits = needsZeroExtension(op) || isBitwise(op) || (op >= Op::Add && op <= Op::Shl);
  if (!fits || shape.elementBits != 8 || shape.elements % 2 != 0 || !hasPackedHalves(cx.fn.target))
    return false;
  return needsZeroExtension(op) || (comesInPairs(cx, inst.getOperand(0)) && comesInPairs(cx, inst.getOperand(1)));
}

/// Computes two bytes at once, each in a half of a dword, and leaves them there for the next operation.
void lowerBytesAsHalves(Context& cx, const Instruction& inst, Op op) {
  ir::Builder& b = cx.builder;
  const auto spread = [&](const llvm::Value* vector, unsigned first) {
    const Component low = cx.components(vector)[first], high = cx.components(vector)[first + 1];
    if (!needsZeroExtension(op) && low.container() == high.container() && low.byte() == 0 && high.byte() == 2)
      return low.container();
    const uint32_t selectors = 0x0c040c00 + (high.byte() << 16) + low.byte();
    return b.op(Op::Permute, Type::I32, {high.container(), low.container(), dword(selectors)});
  };
  Components results;
  for (unsigned i = 0, count = cx.shapeOf(&inst).elements; i < count; i += 2) {
    const Value left = spread(inst.getOperand(0), i), right = spread(inst.getOperand(1), i);
    const Value both = onHalves(b, op, left, right);
    results.append({{both, 0}, {both, 2}});
  }
  cx.defineComponents(inst, results);
}

void lowerThreeWayCompare(Context& cx, const Instruction& call, bool isSigned) {
  const unsigned bits = cx.shapeOf(call.getOperand(0)).elementBits;
  const IntegerOps result(cx.builder, cx.shapeOf(&call).elementBits);
  mapElements(cx, call, 2, [&](Operands in) {
    const auto test = [&](llvm::CmpInst::Predicate predicate) {
      return compareIntegers(cx.builder, isSigned ? llvm::ICmpInst::getSignedPredicate(predicate) : predicate, bits,
                             in[0], in[1]);
    };
    const Words notLess = result.select(test(llvm::CmpInst::ICMP_UGT), result.constant(1), result.constant(0));
    return result.select(test(llvm::CmpInst::ICMP_ULT), Words(notLess.size(), dword(~0U)), notLess);
  });
}

} // namespace

bool lowerInteger(Context& cx, const Instruction& inst, unsigned key) {
  if (lowerLongDivision(cx, inst))
    return true;
  if (key == id::ucmp || key == id::scmp) {
    lowerThreeWayCompare(cx, inst, key == id::scmp);
    return true;
  }
  const IntegerRule* rule = kRules.find(key);
  if (rule == nullptr)
    return false;
  const Shape shape = cx.shapeOf(inst.getOperand(0));
  const IntegerOps ops(cx.builder, shape.elementBits, promisesOf(inst));
  if (takesWholeDwords(cx, inst, *rule, shape))
    mapDwords(cx, inst, rule->lowering.numOperands,
              [&](Operands in) { return Words{onHalves(cx.builder, rule->onHalves, in.front()[0], in.back()[0])}; });
  else if (takesBytesAsHalves(cx, inst, rule->onHalves, shape))
    lowerBytesAsHalves(cx, inst, rule->onHalves);
  else
    mapElements(cx, inst, rule->lowering.numOperands, [&](Operands in) { return apply(ops, *rule, in); });
  return true;
}

void reduceIntegers(Context& cx, const llvm::CallInst& call, unsigned key) {
  const IntegerRule& rule = *kRules.find(key);
  const llvm::Value* vector = call.getArgOperand(0);
  const Shape shape = cx.shapeOf(vector);
  Values words;
  if (isPairwise(cx, shape) && shape.elements % 2 == 0) {
    const Values dwords = cx.packed(vector);
    Value both = dwords[0];
    for (Value next : llvm::drop_begin(dwords))
      both = onHalves(cx.builder, rule.onHalves, both, next);
    words = {both, cx.builder.lshr(both, dword(16))};
  } else {
    words = cx.elements(vector);
  }
  const IntegerOps ops(cx.builder, shape.elementBits);
  const unsigned size = shape.elementComponents();
  Words total(words.begin(), words.begin() + size);
  for (const Value* next = words.begin() + size; next != words.end(); next += size)
    total = apply(ops, rule, std::array{total, Words(next, next + size)});
  cx.defineElements(call, total);
}

Value compareIntegers(ir::Builder& builder, llvm::CmpInst::Predicate predicate, unsigned bits, const Values& a,
                      const Values& b) {
  const IntegerOps ops(builder, bits);
  const IntPredicate test = kPredicates[predicate - llvm::CmpInst::ICMP_EQ];
  if (bits != 1)
    return ops.compare(test, a, b);
  if (test != IntPredicate::Eq && test != IntPredicate::Ne)
    return ops.compare(test, ops.fromBoolean(a[0]), ops.fromBoolean(b[0]));
  const Value differ = builder.op(Op::Xor, Type::Bool, {a[0], b[0]});
  return test == IntPredicate::Ne ? differ : builder.logicNot(differ);
}

void lowerIntegerCompare(Context& cx, const llvm::ICmpInst& compare) {
  const unsigned bits = cx.shapeOf(compare.getOperand(0)).elementBits;
  mapElements(cx, compare, 2, [&](Operands in) {
    return Words{compareIntegers(cx.builder, compare.getPredicate(), bits, in[0], in[1])};
  });
}

} // namespace swell::import
