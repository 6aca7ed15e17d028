// Patterns for floating-point arithmetic and conversions.
#include "select/Patterns.h"

#include "ir/fold/Simplifier.h"

namespace swell::isel {

using namespace ir;

namespace {

/// The top dword of some constants, by type.
struct FloatConstants {
  Type type;
  uint32_t mask, sign, half, one, two, four;
  Op fma, max;
};

// clang-format off
constexpr FloatConstants kConstants[] = {
    {Type::F32,   ~0U,    0x80000000, 0x3f000000, 0x3f800000, 0x40000000, 0x40800000, Op::v_fma_f32,    Op::v_max_f32},
    {Type::F64,   ~0U,    0x80000000, 0x3fe00000, 0x3ff00000, 0x40000000, 0x40100000, Op::v_fma_f64,    Op::v_max_f64},
    {Type::F16,   0xffff, 0x8000,     0x3800,     0x3c00,     0x4000,     0x4400,     Op::v_fma_f16,    Op::v_max_f16},
    {Type::V2F16, ~0U,    0x80008000, 0x38003800, 0x3c003c00, 0x40004000, 0x44004400, Op::v_pk_fma_f16, Op::v_pk_max_f16},
};

constexpr std::pair<Op, Op> kScalarOpcodes[] = {
    {Op::v_add_f32, Op::s_add_f32}, {Op::v_sub_f32, Op::s_sub_f32}, {Op::v_mul_f32, Op::s_mul_f32},
    {Op::v_min_f32, Op::s_min_f32}, {Op::v_max_f32, Op::s_max_f32}, {Op::v_fma_f32, Op::s_fmac_f32},
    {Op::v_add_f16, Op::s_add_f16}, {Op::v_sub_f16, Op::s_sub_f16}, {Op::v_mul_f16, Op::s_mul_f16},
    {Op::v_min_f16, Op::s_min_f16}, {Op::v_max_f16, Op::s_max_f16}, {Op::v_fma_f16, Op::s_fmac_f16},
};
// clang-format on

const FloatConstants& constantsOf(Type type) { return *std::ranges::find(kConstants, type, &FloatConstants::type); }

bool isConstant(Source source, Type type, uint32_t top) {
  return source.isConstant() && (source.top().bits() & constantsOf(type).mask) == top &&
         (!source.isPair() || source.lo.bits() == 0);
}

/// The one instruction that defines all of an operand, and nothing else that is used.
const Inst* definitionOf(const Selection& s, Source source) {
  const Inst* def = s.nearby(source.lo);
  const bool whole = def != nullptr && def->numResults == 1U + source.isPair() && def->result() == source.lo &&
                     (!source.isPair() || def->result(1) == source.hi);
  return whole ? def : nullptr;
}

const Inst* soleDefinitionOf(const Selection& s, Source source) {
  return s.uses.count(source.lo) == 1 && s.uses.count(source.hi) <= 1 ? definitionOf(s, source) : nullptr;
}

void negate(Form& form, unsigned index, Type type) {
  form.mods.neg ^= 1U << index;
  if (type == Type::V2F16)
    form.mods.abs ^= 1U << index;
}

/// The instruction that may do a product and a sum, if there is one. v_mad_f32 rounds and flushes as the two do.
Op multiplyAddFor(const Selection& s, Type type, bool mayFuse) {
  const bool isSingle = type == Type::F32;
  if (isSingle && !s.fn.floatMode.denormals32 && s.has(Op::v_mad_f32) && !(mayFuse && s.has(Op::v_fmac_f32)))
    return Op::v_mad_f32;
  return mayFuse && (!isSingle || s.fn.target.has(Feature::FastFma)) ? constantsOf(type).fma : Op::Count;
}

/// A product is repeated in each of several sums only if that leaves nothing to read it.
Form contract(const Selection& s, const Inst& sum) {
  Form best;
  if (multiplyAddFor(s, sum.type, sum.has(flag::Contract)) == Op::Count)
    return best;
  unsigned fewestUses = ~0U;
  for (unsigned i = 0; i < 2; ++i) {
    Source term = sourceOf(sum, i);
    const Inst* negation = s.visible(term.top(), Op::FNeg);
    const bool negated = negation != nullptr && negation->type == (sum.type == Type::F64 ? Type::F32 : sum.type);
    const bool shared = negated && !s.uses.onlyFeedsSums(term.top());
    if (negated)
      term.top() = negation->operand(0);
    const Inst* product = definitionOf(s, term);
    if (product == nullptr || product->op != Op::FMul || product->type != sum.type || shared ||
        !s.uses.onlyFeedsSums(term.lo) || s.uses.count(term.lo) >= fewestUses)
      continue;
    const Op op = multiplyAddFor(s, sum.type, sum.has(flag::Contract) && product->has(flag::Contract));
    if (op == Op::Count)
      continue;
    fewestUses = s.uses.count(term.lo);
    best = Form(op, {sourceOf(*product, 0), sourceOf(*product, 1), sourceOf(sum, 1 - i)});
    if (negated)
      negate(best, 0, sum.type);
  }
  return best;
}

/// The short encodings have no modifiers, so negations are moved into constants and opcodes.
void absorbNegations(Form& form) {
  const bool single =
      form.op == Op::v_add_f32 || form.op == Op::v_mul_f32 || form.op == Op::v_fma_f32 || form.op == Op::v_mad_f32;
  const bool adds = form.op == Op::v_add_f32 || form.op == Op::v_add_f16;
  const unsigned negated = form.mods.neg & 3;
  if (negated == 0)
    return;
  if (adds && negated != 3) {
    if (negated == 1)
      form.commute();
    form.op = single ? Op::v_sub_f32 : Op::v_sub_f16;
    form.mods.neg = 0;
  } else if (single && !adds && negated == 3) {
    form.mods.neg &= ~3U;
  } else if (single && !adds && form.sources[1].isConstant() && (form.mods.abs & 2) == 0) {
    form.sources[1] = imm(form.sources[1].lo.bits() ^ constantsOf(Type::F32).sign);
    form.mods.neg &= ~3U;
  }
}

/// An F32 sum, product or fma as the three sources of a mixed-precision instruction, which rounds the same.
Form asMixed(Form form) {
  if (form.op == Op::v_mul_f32) {
    form.add(imm(0));
    form.mods.neg |= 4;
  } else if (form.op == Op::v_add_f32) {
    form.add(std::exchange(form.sources[1], imm(constantsOf(Type::F32).one)));
    form.mods.neg = (form.mods.neg & 1) | (form.mods.neg & 2) << 1;
    form.mods.abs = (form.mods.abs & 1) | (form.mods.abs & 2) << 1;
  } else if (form.op != Op::v_fma_f32 && form.op != Op::v_fma_mix_f32) {
    return {};
  }
  form.op = Op::v_fma_mix_f32;
  return form;
}

/// An extension that many read is better done once, since mixed precision is never issued in pairs.
const Inst* extensionOf(const Selection& s, Value value) {
  constexpr unsigned kMaxReaders = 2;
  const Inst* def = s.visible(value, Op::v_cvt_f32_f16);
  return def != nullptr && def->mods == mc::Modifiers{} && s.uses.count(value) <= kMaxReaders ? def : nullptr;
}

void foldExtensions(const Selection& s, Form& form) {
  if (std::none_of(form.sources.begin(), form.sources.begin() + form.count,
                   [&](const Source& source) { return extensionOf(s, source.lo); }))
    return;
  Form mixed = asMixed(form);
  for (unsigned i = 0; i < mixed.count; ++i) {
    if (const Inst* extension = extensionOf(s, mixed.sources[i].lo)) {
      mixed.sources[i] = extension->operand(0);
      mixed.mods.opSelHi |= 1U << i;
      foldSigns(s, mixed, i, DataType::F16);
      const Half half = halfOf(s, mixed.sources[i].lo);
      mixed.sources[i] = half.dword;
      mixed.mods.opSel |= unsigned{half.high} << i;
    }
  }
  if (mixed && isEncodable(s.fn, mixed))
    form = mixed;
}

bool isArithmetic(Op op) { return op >= Op::FAdd && op <= Op::FMax; }

/// With its source modifiers, and negations still as modifiers.
Form arithmeticForm(const Selection& s, const Inst& inst) {
  Form form = inst.op == Op::FAdd ? contract(s, inst) : fusedForm(s, inst);
  if (!form)
    form = plainForm(inst);
  foldSourceModifiers(s, form);
  if (inst.type == Type::F32)
    foldExtensions(s, form);
  return form;
}

/// A machine instruction of at most four sources, none of them wider than a pair.
Form formOf(const Inst& inst) {
  Form form;
  form.op = inst.op;
  form.mods = inst.mods;
  const std::span<const Value> slots = inst.operands();
  for (unsigned slot = 0, length = 0; slot < slots.size(); slot += length) {
    length = tupleLength(slots, slot);
    if (length > 2 || form.count == Form::kMaxSources)
      return {};
    form.add(length == 2 ? Source(Pair{slots[slot], slots[slot + 1]}) : Source(slots[slot]));
  }
  return form;
}

DataType dataTypeOf(Type type) {
  return type == Type::F32   ? DataType::F32
         : type == Type::F64 ? DataType::F64
         : type == Type::F16 ? DataType::F16
                             : DataType::V2F16;
}

/// The instruction that computes an operand for this one use, if its result can take a modifier.
Form producerOf(const Selection& s, Source source, Type type, uint32_t modifierTrait) {
  const Inst* def = soleDefinitionOf(s, source);
  Form form;
  if (def != nullptr && isArithmetic(def->op)) {
    form = arithmeticForm(s, *def);
    absorbNegations(form);
  } else if (def != nullptr && def->isMachine() && def->hasEffect(effect::Pure) && (form = formOf(*def))) {
    foldSourceModifiers(s, form);
  }
  return form && s.takes(form, modifierTrait) && form.info().def(0).type == dataTypeOf(type) && !form.mods.clamp
             ? form
             : Form{};
}

Form clampedForm(const Selection& s, Source source, Type type) {
  Form form = producerOf(s, source, type, trait::Clamp);
  if (!form) {
    form = Form(constantsOf(type).max, {source, source});
    foldSourceModifiers(s, form);
  }
  form.mods.clamp = 1;
  return form;
}

/// The modifier turns a NaN into 0, as max(x, 0) does but min(x, 1) does not.
Form clampForm(const Selection& s, const Inst& inst) {
  const bool maxFirst = inst.op == Op::FMin;
  const uint32_t one = constantsOf(inst.type).one;
  if (!s.fn.floatMode.dx10Clamp || !isConstant(sourceOf(inst, 1), inst.type, maxFirst ? one : 0))
    return {};
  const Inst* inner = soleDefinitionOf(s, sourceOf(inst, 0));
  if (inner == nullptr || inner->op != (maxFirst ? Op::FMax : Op::FMin) || inner->type != inst.type ||
      !isConstant(sourceOf(*inner, 1), inst.type, maxFirst ? 0 : one) || (!maxFirst && !inner->has(flag::NoNaNs)))
    return {};
  return clampedForm(s, sourceOf(*inner, 0), inst.type);
}

/// The hardware ignores the output modifier in IEEE mode and with denormals, and it loses the sign of a zero.
Form scaledForm(const Selection& s, const Inst& inst) {
  const FloatMode mode = s.fn.floatMode;
  if (mode.ieee || (inst.type == Type::F32 ? mode.denormals32 : mode.denormals16And64) ||
      !inst.has(flag::NoSignedZeros))
    return {};
  const FloatConstants& constants = constantsOf(inst.type);
  for (unsigned omod = 1; const uint32_t factor : {constants.two, constants.four, constants.half}) {
    if (isConstant(sourceOf(inst, 1), inst.type, factor))
      if (Form form = producerOf(s, sourceOf(inst, 0), inst.type, trait::OutputModifier); form && form.mods.omod == 0) {
        form.mods.omod = omod;
        return form;
      }
    ++omod;
  }
  return {};
}

Form signForm(const Selection& s, const Inst& inst) {
  const uint32_t sign = constantsOf(inst.type).sign;
  const Value value = inst.operand(0);
  if (inst.op == Op::FAbs)
    return {Op::v_and_b32, {imm(~sign), value}};
  if (const Inst* magnitude = s.sole(value, Op::FAbs, inst.type))
    return {Op::v_or_b32, {imm(sign), magnitude->operand(0)}};
  const Inst* def = s.sole(value);
  if (def == nullptr || def->type != inst.type ||
      !(def->op == Op::FMul || (def->op == Op::Fma && def->has(flag::NoSignedZeros))))
    return {Op::v_xor_b32, {imm(sign), value}};
  Form form = arithmeticForm(s, *def);
  negate(form, 0, inst.type);
  if (def->op == Op::Fma)
    negate(form, 2, inst.type);
  absorbNegations(form);
  return form;
}

Form truncationForm(const Selection& s, const Inst& inst) {
  const Inst* def = s.sole(inst.operand(0));
  if (def == nullptr || def->type != Type::F32 || !isArithmetic(def->op))
    return {};
  Form form = asMixed(arithmeticForm(s, *def));
  if (!form)
    return {};
  form.op = Op::v_fma_mixlo_f16;
  form.addOld(Value::undef());
  return isEncodable(s.fn, form) ? form : Form{};
}

Form byteConversionForm(const Selection& s, const Inst& inst) {
  constexpr Op kOpcodes[] = {Op::v_cvt_f32_ubyte0, Op::v_cvt_f32_ubyte1, Op::v_cvt_f32_ubyte2, Op::v_cvt_f32_ubyte3};
  const Inst* def = s.visible(inst.operand(0));
  const std::optional<Field> field = def != nullptr && def->type == Type::I32 ? fieldOf(*def) : std::nullopt;
  if (!field || field->isSigned || field->offset % 8 != 0 || field->width < 8 ||
      (inst.op != Op::v_cvt_f32_ubyte0 && (~s.fn.knownZero(inst.operand(0)) >> 8) != 0))
    return {};
  return {kOpcodes[field->offset / 8], {field->source}};
}

Form medianForm(const Selection& s, const Inst& inst) {
  const Type type = inst.op == Op::v_med3_f32 ? Type::F32 : Type::F16;
  // Outside IEEE mode, in any order, the median of a NaN, 0 and 1 is 0, to which the clamp takes a NaN too.
  for (unsigned value = 0; value < 3 && s.fn.floatMode.dx10Clamp; ++value)
    if (isConstant(inst.operand(value == 0 ? 1 : 0), type, 0) &&
        isConstant(inst.operand(value == 2 ? 1 : 2), type, constantsOf(type).one) &&
        (value == 0 || !s.fn.floatMode.ieee))
      return clampedForm(s, inst.operand(value), type);
  return {};
}

Form specialMachineForm(const Selection& s, const Inst& inst) {
  switch (inst.op) {
  case Op::v_cvt_f16_f32: return truncationForm(s, inst);
  case Op::v_cvt_f32_u32:
  case Op::v_cvt_f32_i32:
  case Op::v_cvt_f32_ubyte0: return byteConversionForm(s, inst);
  case Op::v_med3_f32:
  case Op::v_med3_f16: return medianForm(s, inst);
  default: return {};
  }
}

} // namespace

Form floatForm(const Selection& s, const Inst& inst) {
  if (inst.op == Op::FNeg || inst.op == Op::FAbs)
    return signForm(s, inst);
  if (inst.op == Op::FMin || inst.op == Op::FMax)
    if (const Form form = clampForm(s, inst))
      return form;
  if (inst.op == Op::FMul)
    if (const Form form = scaledForm(s, inst))
      return form;
  Form form = arithmeticForm(s, inst);
  absorbNegations(form);
  return form;
}

Form scalarFloatForm(const Selection& s, const Inst& inst) {
  Form form = inst.op == Op::FAdd ? contract(s, inst) : Form{};
  if (!form || form.mods.neg != 0 || s.isVgpr(form.sources[0].lo) || s.isVgpr(form.sources[1].lo))
    form = plainForm(inst);
  if (form.op == Op::v_add_f32 || form.op == Op::v_add_f16) {
    if (s.visible(form.sources[0].lo, Op::FNeg) != nullptr)
      form.commute();
    const Inst* negation = s.visible(form.sources[1].lo, Op::FNeg);
    if (negation != nullptr && negation->type == inst.type && negation->has(flag::Scalar))
      form = {inst.type == Type::F32 ? Op::v_sub_f32 : Op::v_sub_f16, {form.sources[0], negation->operand(0)}};
  }
  if (form.op == Op::v_fma_f32 && form.sources[0].lo.isTemp() &&
      form.sources[1].isConstant() != form.sources[2].isConstant()) {
    form.op = form.sources[1].isConstant() ? Op::s_fmamk_f32 : Op::s_fmaak_f32;
    return form;
  }
  form.op = std::ranges::find(kScalarOpcodes, form.op, &std::pair<Op, Op>::first)->second;
  form.sources[2].lo.tied = form.count == 3;
  return form;
}

Form machineForm(const Selection& s, const Inst& inst) {
  if (inst.mods == mc::Modifiers{})
    if (const Form form = specialMachineForm(s, inst))
      return form;
  Form form = formOf(inst);
  if (form && inst.mods.dpp == mc::Dpp::None)
    foldSourceModifiers(s, form);
  return form;
}

} // namespace swell::isel
