// Dwords that are put together from whole bytes of others. However many shifts, masks and packs describe it, one whose
// bytes come from at most two values takes one instruction, or none.
#include "ir/fold/Simplifier.h"

#include <algorithm>

namespace swell::ir {
namespace {

/// How many definitions one gather may replace.
constexpr unsigned kMaxExpansions = 6;
constexpr unsigned kSelectZero = 12;

uint32_t byteAt(uint32_t bits, unsigned index) { return bits >> 8 * index & 0xff; }

/// The distinct values from which bytes come, in order. Zero and undefined bytes need none.
struct Sources {
  std::array<Value, 4> values;
  unsigned count = 0;

  explicit Sources(const ByteMap& bytes) {
    for (const ByteSource& byte : bytes)
      if (!byte.isZero() && !byte.value.isUndef() && std::ranges::find(values, byte.value) == values.end())
        values[count++] = byte.value;
  }
};

} // namespace

ByteSource Simplifier::byteOf(Value value, unsigned index) const {
  return byteAt(possible(value), index) == 0 ? ByteSource{} : ByteSource{value, index};
}

/// The byte of an operand that is byte `index` of the result.
std::optional<ByteSource> Simplifier::traceByte(const Inst& def, unsigned index) const {
  const auto ofBoth = [&](unsigned i) { return byteOf(def.operand(i < 4 ? 1 : 0), i % 4); };
  const Value last = def.numOperands != 0 ? def.operand(def.numOperands - 1) : Value{};
  switch (def.op) {
  case Op::Pack: return byteOf(def.operand(index / 2), index % 2);
  case Op::Permute:
    if (last.isConstant() && byteAt(last.bits(), index) < 8)
      return ofBoth(byteAt(last.bits(), index));
    break;
  case Op::FunnelShr:
    if (last.isConstant() && last.bits() % 8 == 0)
      return ofBoth(index + last.bits() % 32 / 8);
    break;
  case Op::Shl:
    if (last.isConstant() && last.bits() % 8 == 0 && last.bits() / 8 <= index)
      return byteOf(def.operand(0), index - last.bits() / 8);
    break;
  case Op::And:
    if (last.isConstant() && byteAt(last.bits() | fn_.knownZero(def.operand(0)), index) == 0xff)
      return byteOf(def.operand(0), index);
    break;
  case Op::Add:
  case Op::Or:
  case Op::Xor:
    if (def.op != Op::Add || areDisjoint(def.operand(0), last))
      for (unsigned i = 0; i < 2; ++i)
        if (byteOf(def.operand(i), index).isZero())
          return byteOf(def.operand(1 - i), index);
    break;
  default:
    if (const std::optional<Field> field = fieldOf(def);
        field && field->offset % 8 == 0 && 8 * index + 8 <= field->width)
      return byteOf(field->source, index + field->offset / 8);
  }
  return std::nullopt;
}

/// Takes the bytes of `source` from its operands instead, if no more than two sources are left.
bool Simplifier::expandSource(ByteMap& bytes, Value source) const {
  const Inst* def = definition(source);
  if (def == nullptr)
    return false;
  ByteMap expanded = bytes;
  for (ByteSource& byte : expanded) {
    if (byte.value != source)
      continue;
    const std::optional<ByteSource> traced = traceByte(*def, byte.index);
    if (!traced)
      return false;
    byte = *traced;
  }
  if (Sources(expanded).count > 2)
    return false;
  bytes = expanded;
  return true;
}

/// Returns how many definitions it looked through.
unsigned Simplifier::expandSources(ByteMap& bytes) const {
  unsigned count = 0;
  for (; count < kMaxExpansions; ++count) {
    const Sources sources(bytes);
    if (!expandSource(bytes, sources.values[0]) && !expandSource(bytes, sources.values[1]))
      break;
  }
  return count;
}

bool Simplifier::supplies(ByteSource wanted, Value value, unsigned index) const {
  return wanted.value.isUndef() || wanted == byteOf(value, index);
}

/// The bytes as a mask, shift or extract of their only source, if they are one.
Value Simplifier::shiftedBytes(const ByteMap& bytes, Value source) {
  std::optional<int> distance;
  uint32_t taken = 0, cleared = 0;
  for (unsigned i = 0; i < 4; ++i) {
    if (bytes[i].isZero())
      cleared |= 0xffU << 8 * i;
    if (bytes[i].value != source)
      continue;
    const int moved = 8 * (static_cast<int>(bytes[i].index) - static_cast<int>(i));
    if (distance.value_or(moved) != moved)
      return {};
    distance = moved;
    taken |= 0xffU << 8 * i;
  }
  if (*distance == 0)
    return (possible(source) & cleared) == 0 ? source : keep(Op::And, {source, constant(taken)});
  if (*distance < 0)
    return (possible(source) << -*distance & cleared) == 0 ? keep(Op::Shl, {source, constant(-*distance)}) : Value{};
  const unsigned width = std::bit_width(taken);
  if ((possible(source) >> *distance & cleared & lowBits(width)) != 0)
    return {};
  return extract({source, static_cast<unsigned>(*distance), width});
}

/// The bytes as a Pack of two halves, if they are one. The scalar unit has that, and packed operands absorb it.
Value Simplifier::packedHalves(const ByteMap& bytes) {
  std::array<ByteSource, 2> halves;
  for (unsigned half = 0; half < 2; ++half) {
    const ByteSource low = bytes[2 * half], high = bytes[2 * half + 1];
    const ByteSource lead = low.isZero() || low.value.isUndef() ? high : low;
    halves[half] = {lead.value, lead.index & 2};
    if (lead.isZero() || !supplies(low, lead.value, lead.index & 2) || !supplies(high, lead.value, lead.index | 1))
      return {};
  }
  const auto valueOf = [&](ByteSource half) {
    if (half.value.isConstant())
      return constant(half.value.bits() >> 8 * half.index & 0xffff);
    return half.index == 0 || half.value.isUndef() ? half.value : keep(Op::LShr, {half.value, constant(16)});
  };
  return keep(Op::Pack, {valueOf(halves[0]), valueOf(halves[1])});
}

Value Simplifier::withoutPermute(const ByteMap& bytes) {
  if (std::ranges::none_of(bytes, [](ByteSource byte) { return byte.value.isTemp() || byte.value.isRegister(); })) {
    uint32_t bits = 0;
    for (unsigned i = 0; i < 4; ++i)
      bits |= byteAt(bytes[i].value.bits(), bytes[i].index) << 8 * i;
    return constant(bits);
  }
  if (const Sources sources(bytes); sources.count == 1)
    if (const Value shifted = shiftedBytes(bytes, sources.values[0]); shifted.present())
      return shifted;
  return packedHalves(bytes);
}

Value Simplifier::gather(const ByteMap& bytes) {
  if (const Value simpler = withoutPermute(bytes); simpler.present())
    return simpler;
  const Sources sources(bytes);
  const Value low = sources.values[0], high = sources.values[sources.count - 1];
  uint32_t selectors = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const ByteSource byte = bytes[i];
    selectors |= (byte.value == low ? byte.index : byte.value == high ? 4 + byte.index : kSelectZero) << 8 * i;
  }
  return keep(Op::Permute, {high, low, constant(selectors)});
}

/// The union of two values, if each byte is zero in one of them and a gather saves something.
Value Simplifier::mergeBytes(Value a, Value b) {
  ByteMap bytes;
  for (unsigned i = 0; i < 4; ++i) {
    const ByteSource left = byteOf(a, i), right = byteOf(b, i);
    if (!left.isZero() && !right.isZero())
      return {};
    bytes[i] = left.isZero() ? right : left;
  }
  // An Or absorbs one shift or mask by itself.
  const unsigned absorbed = expandSources(bytes);
  return absorbed == 0 ? Value{} : absorbed == 1 ? withoutPermute(bytes) : gather(bytes);
}

/// Some bytes of a Pack or Permute, if `a` is one and the mask keeps whole bytes.
Value Simplifier::maskBytes(Value a, uint32_t mask) {
  if (match(a, Op::Pack) == nullptr && match(a, Op::Permute) == nullptr)
    return {};
  ByteMap bytes;
  for (unsigned i = 0; i < 4; ++i) {
    if (byteAt(mask, i) == 0xff)
      bytes[i] = byteOf(a, i);
    else if (byteAt(mask, i) != 0)
      return {};
  }
  return expandSources(bytes) != 0 ? gather(bytes) : Value{};
}

Value Simplifier::pack(Value low, Value high) {
  if (high.isUndef())
    return low;
  ByteMap bytes{byteOf(low, 0), byteOf(low, 1), byteOf(high, 0), byteOf(high, 1)};
  expandSources(bytes);
  return gather(bytes);
}

Value Simplifier::permute(Value high, Value low, Value selectors) {
  ByteMap bytes;
  for (unsigned i = 0; i < 4; ++i) {
    const unsigned selector = byteAt(selectors.bits(), i);
    if (!selectors.isConstant() || (selector >= 8 && selector != kSelectZero))
      return keep(Op::Permute, {high, low, selectors});
    if (selector != kSelectZero)
      bytes[i] = byteOf(selector < 4 ? low : high, selector % 4);
  }
  expandSources(bytes);
  return gather(bytes);
}

} // namespace swell::ir
