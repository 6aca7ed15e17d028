// Bitwise operations, shifts and bit fields of dwords.
#include "ir/fold/Simplifier.h"

namespace swell::ir {
namespace {

/// How many definitions one search looks through.
constexpr unsigned kMaxSteps = 4;

bool isLowMask(uint32_t bits) { return (bits & (bits + 1)) == 0; }

/// The operand of `def` that equals its result in the bits of `mask`, if there is one.
Value operandThatSupplies(const Function& fn, const Inst& def, uint32_t mask) {
  switch (def.op) {
  case Op::And: return def.operand(1).isConstant() && (mask & ~def.operand(1).bits()) == 0 ? def.operand(0) : Value{};
  case Op::Add:
    if ((fn.knownZero(def.operand(0)) | fn.knownZero(def.operand(1))) != ~0U)
      mask = lowBits(std::bit_width(mask)); // carries come from below
    [[fallthrough]];
  case Op::Or:
  case Op::Xor:
    for (unsigned i = 0; i < 2; ++i)
      if ((mask & ~fn.knownZero(def.operand(i))) == 0)
        return def.operand(1 - i);
    return {};
  case Op::ExtractU:
  case Op::ExtractS: {
    const std::optional<Field> field = fieldOf(def);
    return field && field->offset == 0 && (mask & ~field->mask()) == 0 ? field->source : Value{};
  }
  case Op::Pack: return mask <= 0xffff ? def.operand(0) : Value{};
  default: return {};
  }
}

} // namespace

Value Builder::demand(Value value, uint32_t mask) const {
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    const Inst* def = fn_.defOf(value);
    if (def == nullptr || def->type != Type::I32 || fn_.match(value, def->op, block_) == nullptr)
      break;
    const Value operand = operandThatSupplies(fn_, *def, mask);
    if (!operand.present())
      break;
    value = operand;
  }
  return value;
}

std::optional<Field> fieldOf(const Inst& inst) {
  if (inst.numOperands < 2 || !inst.operand(1).isConstant())
    return std::nullopt;
  const uint32_t bits = inst.operand(1).bits();
  const unsigned offset = bits % 32;
  switch (inst.op) {
  case Op::LShr:
  case Op::AShr: return Field{inst.operand(0), offset, 32 - offset, inst.op == Op::AShr};
  case Op::And:
    if (bits == 0 || !isLowMask(bits))
      return std::nullopt;
    return Field{inst.operand(0), 0, static_cast<unsigned>(std::bit_width(bits))};
  case Op::ExtractU:
  case Op::ExtractS:
    if (!inst.operand(2).isConstant() || inst.operand(2).bits() % 32 == 0)
      return std::nullopt;
    return Field{inst.operand(0), offset, std::min(inst.operand(2).bits() % 32, 32 - offset), inst.op == Op::ExtractS};
  default: return std::nullopt;
  }
}

Value Simplifier::bitAnd(Value a, Value b) {
  if (a == b)
    return a;
  if (!b.isConstant())
    return keep(Op::And, {a, b});
  const uint32_t mask = b.bits();
  if ((possible(a) & ~mask) == 0)
    return a;
  if (isLowMask(mask))
    return extract({a, 0, static_cast<unsigned>(std::bit_width(mask))});
  if (const Value source = b_.demand(a, mask); source != a)
    return b_.bitAnd(source, b);
  if (const Inst* inner = matchWithConstant(a, Op::And))
    return b_.bitAnd(inner->operand(0), constant(inner->operand(1).bits() & mask));
  const Value gathered = maskBytes(a, mask);
  return gathered.present() ? gathered : keep(Op::And, {a, b});
}

/// An Or or Xor of values with no bit in common.
Value Simplifier::disjointUnion(Op op, Value a, Value b) {
  if (b.isConstant() && isOffset(b.bits()))
    return b_.add(a, b, kNoWrap);
  if (const Value gathered = mergeBytes(a, b); gathered.present())
    return gathered;
  if (!b.isConstant() && (splitAddend(a).constant != 0 || splitAddend(b).constant != 0))
    return b_.add(a, b, kNoWrap);
  return keep(op, {a, b});
}

Value Simplifier::bitOr(Value a, Value b) {
  if (a == b)
    return a;
  if (b.isConstant()) {
    if ((possible(a) & ~b.bits()) == 0)
      return b;
    if (const Inst* inner = matchWithConstant(a, Op::Or))
      return b_.bitOr(inner->operand(0), constant(inner->operand(1).bits() | b.bits()));
  }
  return areDisjoint(a, b) ? disjointUnion(Op::Or, a, b) : keep(Op::Or, {a, b});
}

Value Simplifier::bitXor(Value a, Value b) {
  if (a == b)
    return constant(0);
  if (const Inst* inner = match(a, Op::Xor)) {
    if (inner->operand(0) == b || inner->operand(1) == b)
      return inner->operand(inner->operand(0) == b ? 1 : 0);
    if (b.isConstant() && inner->operand(1).isConstant())
      return b_.bitXor(inner->operand(0), constant(inner->operand(1).bits() ^ b.bits()));
  }
  return areDisjoint(a, b) ? disjointUnion(Op::Or, a, b) : keep(Op::Xor, {a, b});
}

Value Simplifier::shiftLeft(Value a, Value amount, uint8_t flags) {
  if (!amount.isConstant())
    return keep(Op::Shl, {a, b_.demand(amount, 31)}, flags);
  const unsigned count = amount.bits() % 32;
  if (count == 0)
    return a;
  if (const Value source = b_.demand(a, ~0U >> count); source != a)
    return b_.shl(source, constant(count));
  if (known(a).activeBits() + count <= 32)
    flags |= flag::NoUnsignedWrap;

  const Addend<Value> split = splitAddend(a);
  if (const int64_t addend = split.constant << count; addend != 0 && isOffset(addend)) {
    const uint8_t kept = flags & split.flags & flag::NoUnsignedWrap;
    return b_.add(b_.shl(split.rest, constant(count), kept), constant(addend), kept);
  }
  if (const Inst* inner = matchWithConstant(a, Op::Shl)) {
    const unsigned total = inner->operand(1).bits() % 32 + count;
    return total >= 32 ? constant(0) : b_.shl(inner->operand(0), constant(total), flags & inner->flags & kNoWrap);
  }
  const Inst* def = definition(a);
  if (const std::optional<Field> field = def != nullptr ? fieldOf(*def) : std::nullopt)
    if (field->offset == count && (!field->isSigned || field->end() == 32))
      return b_.bitAnd(field->source, constant(field->mask()));
  return keep(Op::Shl, {a, constant(count)}, flags);
}

Value Simplifier::shiftRight(Op op, Value a, Value amount) {
  if (op == Op::AShr && fn_.signBits(a) == 32)
    return a;
  if (op == Op::AShr && known(a).isNonNegative())
    op = Op::LShr;
  if (!amount.isConstant())
    return keep(op, {a, b_.demand(amount, 31)});
  const unsigned count = amount.bits() % 32;
  // This is how a sign-extended pair is recognized, so its operand must stay.
  if (op == Op::AShr && count == 31)
    return keep(op, {a, constant(count)});
  return extract({a, count, 32 - count, op == Op::AShr});
}

Value Simplifier::funnelShift(Value high, Value low, Value amount) {
  if (high.isConstant(0))
    return b_.lshr(low, amount);
  if (!amount.isConstant())
    return keep(Op::FunnelShr, {high, low, b_.demand(amount, 31)});
  const unsigned count = amount.bits() % 32;
  if ((possible(high) & lowBits(count)) == 0)
    return b_.lshr(low, amount);
  if (possible(low) >> count == 0)
    return b_.shl(high, constant(32 - count));
  if (high == low)
    return keep(Op::FunnelShr, {high, low, constant(count)});
  return keep(Op::FunnelShr, {b_.demand(high, lowBits(count)), b_.demand(low, ~0U << count), constant(count)});
}

/// Whether the source already is the field's extension, from the field's offset up.
bool Simplifier::isWholeValue(const Field& field) const {
  const KnownBits bits = known(field.source);
  return (field.isSigned ? bits.signedBits() : bits.activeBits()) <= field.end();
}

/// Moves a field one step towards the value in which its bits arose.
bool Simplifier::traceField(Field& field) const {
  const Inst* def = definition(field.source);
  if (def == nullptr)
    return false;
  if (const Value operand = operandThatSupplies(fn_, *def, field.mask()); operand.present()) {
    field.source = operand;
    return true;
  }
  if (const std::optional<Field> inner = fieldOf(*def)) {
    if (field.offset >= inner->width || (field.end() > inner->width && inner->isSigned && !field.isSigned))
      return false;
    const bool isSigned = field.end() > inner->width ? inner->isSigned : field.isSigned;
    field = {inner->source, inner->offset + field.offset, std::min(field.width, inner->width - field.offset), isSigned};
    return true;
  }
  if (def->op == Op::Shl && def->operand(1).isConstant() && def->operand(1).bits() <= field.offset) {
    field.source = def->operand(0);
    field.offset -= def->operand(1).bits();
    return true;
  }

  const unsigned first = field.offset / 8;
  const std::optional<ByteSource> start = traceByte(*def, first);
  if (!start)
    return false;
  for (unsigned i = first + 1; 8 * i < field.end(); ++i)
    if (traceByte(*def, i) != ByteSource{start->value, start->index + i - first})
      return false;
  field.source = start->value;
  field.offset = 8 * start->index + field.offset % 8;
  return true;
}

Value Simplifier::extract(Field field) {
  for (unsigned step = 0;; ++step) {
    const uint32_t bits = possible(field.source) & field.mask();
    if (bits == 0)
      return constant(0);
    field.isSigned &= bits >> (field.end() - 1) != 0;
    if (field.source.isConstant())
      return constant(field.isSigned ? signExtended(bits >> field.offset, field.width) : bits >> field.offset);
    if (field.offset == 0 && isWholeValue(field))
      return field.source;
    if (step == kMaxSteps || !traceField(field))
      break;
  }
  if (isWholeValue(field))
    return keep(field.isSigned ? Op::AShr : Op::LShr, {field.source, constant(field.offset)});
  if (field.isSigned || field.offset != 0)
    return keep(field.isSigned ? Op::ExtractS : Op::ExtractU,
                {field.source, constant(field.offset), constant(field.width)});
  if (const Inst* inner = matchWithConstant(field.source, Op::And))
    return b_.bitAnd(inner->operand(0), constant(inner->operand(1).bits() & field.mask()));
  const Value gathered = maskBytes(field.source, field.mask());
  return gathered.present() ? gathered : keep(Op::And, {field.source, constant(field.mask())});
}

} // namespace swell::ir
