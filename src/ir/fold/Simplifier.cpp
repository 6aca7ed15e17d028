// Hands each operation to its rule.
#include "ir/fold/Simplifier.h"

namespace swell::ir {

Pair Simplifier::simplify(const Expression& e) {
  switch (e.type) {
  case Type::I32: return {dword(e)};
  case Type::I64: return wide(e);
  case Type::Bool: return {logic(e)};
  case Type::V2I16: return {packed(e)};
  default: return floating(e);
  }
}

Value Simplifier::dword(const Expression& e) {
  if (e[1].isConstant())
    if (const Value folded = foldIntoSelect(e); folded.present())
      return folded;
  switch (e.op) {
  case Op::Add: return add(e[0], e[1], e.flags);
  case Op::Sub: return subtract(e[0], e[1], e.flags);
  case Op::Mul: return multiply(e[0], e[1], e.flags);
  case Op::MulHiU:
  case Op::MulHiS: return multiplyHigh(e.op, e[0], e[1]);
  case Op::SMin:
  case Op::SMax:
  case Op::UMin:
  case Op::UMax: return extreme(e.op, e[0], e[1]);
  case Op::And: return bitAnd(e[0], e[1]);
  case Op::Or: return bitOr(e[0], e[1]);
  case Op::Xor: return bitXor(e[0], e[1]);
  case Op::Shl: return shiftLeft(e[0], e[1], e.flags);
  case Op::LShr:
  case Op::AShr: return shiftRight(e.op, e[0], e[1]);
  case Op::FunnelShr: return funnelShift(e[0], e[1], e[2]);
  case Op::Pack: return pack(e[0], e[1]);
  case Op::Permute: return permute(e[0], e[1], e[2]);
  case Op::Select: return select(Type::I32, e[0], e[1], e[2]);
  case Op::ICmp: return compare(static_cast<IntPredicate>(e.imm), e[0], e[1]);
  case Op::ExtractU:
  case Op::ExtractS:
    if (e[1].isConstant() && e[2].isConstant()) {
      const unsigned offset = e[1].bits() % 32;
      return extract({e[0], offset, std::min(e[2].bits() % 32, 32 - offset), e.op == Op::ExtractS});
    }
    break;
  case Op::Abs:
    if (known(e[0]).isNonNegative())
      return e[0];
    break;
  case Op::ReadFirstLane:
    if (e[0].isConstant())
      return e[0];
    break;
  default: break;
  }
  return b_.intern(e).lo;
}

Value Simplifier::packed(const Expression& e) {
  const bool zeroIsNeutral = e.op == Op::Add || e.op == Op::Sub || (e.op >= Op::Shl && e.op <= Op::AShr);
  return zeroIsNeutral && e[1].isConstant(0) ? e[0] : b_.intern(e).lo;
}

Pair Simplifier::floating(Expression e) {
  if (e.type == Type::F16)
    for (Value& operand : std::span(e.operands).first(e.numOperands))
      operand = operand.isConstant() ? constant(operand.bits() & 0xffff) : b_.demand(operand, 0xffff);
  if (e.op != Op::FNeg && e.op != Op::FAbs)
    return b_.intern(e);

  const auto matchSign = [&](Op op) {
    return e.type == Type::F64 ? fn_.match(e.pair(0), op, block_) : match(e[0], op, e.type);
  };
  if (const Inst* inner = matchSign(Op::FNeg)) {
    std::ranges::transform(inner->operands(), e.operands.begin(), &Value::plain);
    if (e.op == Op::FNeg)
      return e.pair(0);
  }
  return e.op == Op::FAbs && matchSign(Op::FAbs) != nullptr ? e.pair(0) : b_.intern(e);
}

} // namespace swell::ir
