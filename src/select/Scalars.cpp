// Patterns for the scalar unit. No operand of an operation for it is in a VGPR, so neither is anything that a pattern
// finds by looking through one.
#include "select/Patterns.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

/// Each for one dword and for two.
struct LogicRow {
  Op op;
  std::array<Op, 2> plain, secondInverted, inverted;
};

// clang-format off
constexpr LogicRow kLogicRows[] = {
    {Op::And, {Op::s_and_b32, Op::s_and_b64}, {Op::s_and_not1_b32, Op::s_and_not1_b64}, {Op::s_nand_b32, Op::s_nand_b64}},
    {Op::Or,  {Op::s_or_b32,  Op::s_or_b64},  {Op::s_or_not1_b32,  Op::s_or_not1_b64},  {Op::s_nor_b32,  Op::s_nor_b64}},
    {Op::Xor, {Op::s_xor_b32, Op::s_xor_b64}, {Op::s_xnor_b32,     Op::s_xnor_b64},     {Op::s_xnor_b32, Op::s_xnor_b64}},
};
// clang-format on

const LogicRow* logicRowOf(Op op) {
  const LogicRow* row = std::ranges::find(kLogicRows, op, &LogicRow::op);
  return row != std::end(kLogicRows) ? row : nullptr;
}

Form shiftAddForm(const Selection& s, const Inst& inst) {
  constexpr Op kOpcodes[] = {Op::s_lshl1_add_u32, Op::s_lshl2_add_u32, Op::s_lshl3_add_u32, Op::s_lshl4_add_u32};
  for (unsigned i = 0; i < 2 && s.has(kOpcodes[0]); ++i) {
    const Inst* shift = s.visible(inst.operand(i), Op::Shl);
    if (shift != nullptr && shift->type == Type::I32 && shift->operand(1).isConstant() &&
        shift->operand(1).bits() - 1 < std::size(kOpcodes) && s.uses.onlyFeedsSums(inst.operand(i)))
      return {kOpcodes[shift->operand(1).bits() - 1], {shift->operand(0), inst.operand(1 - i)}};
  }
  return {};
}

Form wideCountForm(const Selection& s, const Inst& sum) {
  const Inst *low = s.sole(sum.operand(0), Op::CountOnes), *high = s.sole(sum.operand(1), Op::CountOnes);
  const Inst* source = low != nullptr && high != nullptr ? s.visible(low->operand(0)) : nullptr;
  const bool isPair = source != nullptr && source->numResults == 2 && !s.isVgpr(source->result()) &&
                      source->resultPair() == Pair{low->operand(0), high->operand(0)};
  return isPair ? Form(Op::s_bcnt1_i32_b64, {source->resultPair()}) : Form{};
}

bool addBoolean(Selection& s, Inst& inst) {
  for (unsigned i = 0; i < 2; ++i) {
    const Inst* select = s.sole(inst.operand(i), Op::Select);
    if (select == nullptr || !select->operand(1).isConstant(1) || !select->operand(2).isConstant(0))
      continue;
    // x + !c is x + 1 - c.
    const bool inverted = emitSccTest(s, select->operand(0));
    s.finish(inst, {inverted ? Op::s_subb_u32 : Op::s_addc_u32, {inst.operand(1 - i), imm(inverted ? ~0U : 0)}});
    return true;
  }
  return false;
}

Form extractForm(const Inst& inst) {
  Form form = plainForm(inst);
  const unsigned bits = 32 * slotsOf(inst.type);
  const unsigned offset = form.sources[1].lo.bits() % bits, width = form.sources[2].lo.bits() % bits;
  if (form.op == Op::s_bfe_i32 && offset == 0 && (width == 8 || width == 16))
    return {width == 8 ? Op::s_sext_i32_i8 : Op::s_sext_i32_i16, {form.sources[0]}};
  return {form.op, {form.sources[0], imm(width << 16 | offset)}};
}

Form signForm(const Inst& inst) {
  const uint32_t sign = inst.type == Type::F32 ? 0x80000000 : inst.type == Type::F16 ? 0x8000 : 0x80008000;
  return inst.op == Op::FNeg ? Form(Op::s_xor_b32, {inst.operand(0), imm(sign)})
                             : Form(Op::s_and_b32, {inst.operand(0), imm(~sign)});
}

Form scalarForm(const Selection& s, const Inst& inst) {
  switch (inst.op) {
  case Op::Add: {
    if (const Form count = wideCountForm(s, inst))
      return count;
    const Form form = shiftAddForm(s, inst);
    return form ? form : plainForm(inst);
  }
  case Op::And:
  case Op::Or:
  case Op::Xor: return scalarLogicForm(s, inst);
  case Op::ExtractU:
  case Op::ExtractS: return extractForm(inst);
  case Op::FNeg:
  case Op::FAbs: return signForm(inst);
  case Op::FAdd:
  case Op::FMul:
  case Op::Fma:
  case Op::FMin:
  case Op::FMax: return scalarFloatForm(s, inst);
  default: return plainForm(inst);
  }
}

/// A literal in a chain that starts with s_getpc_b64, which gives the address of the instruction after it.
Form addRelative(Op op, Value base, mc::SymbolRef ref, int32_t symbol, uint32_t addend) {
  Form form(op, {base, imm(addend)});
  form.mods.symbolRef = ref;
  form.mods.imm = symbol;
  return form;
}

} // namespace

Form scalarLogicForm(const Selection& s, const Inst& inst) {
  const bool wide = inst.type == Type::Bool && s.fn.target.maskDwords() == 2;
  const Value a = inst.operand(0), b = inst.operand(1);
  if (inst.op == Op::Xor && b.isConstant(~0U)) {
    const Inst* inner = s.sole(a);
    if (const LogicRow* row = inner != nullptr ? logicRowOf(inner->op) : nullptr)
      return {row->inverted[wide], {inner->operand(0), inner->operand(1)}};
    return {wide ? Op::s_not_b64 : Op::s_not_b32, {a}};
  }
  const LogicRow& row = *logicRowOf(inst.op);
  const Value notA = s.complementOf(a), notB = s.complementOf(b);
  if (notA.present() && notB.present() && inst.op != Op::Xor)
    return {logicRowOf(inst.op == Op::And ? Op::Or : Op::And)->inverted[wide], {notA, notB}};
  if (notB.present())
    return {row.secondInverted[wide], {a, notB}};
  return notA.present() ? Form(row.secondInverted[wide], {b, notA}) : Form(row.plain[wide], {a, b});
}

void selectScalar(Selection& s, Inst& inst) {
  if (inst.op != Op::Add || !addBoolean(s, inst))
    s.finish(inst, scalarForm(s, inst));
}

void selectSymbolAddress(Selection& s, Inst& inst) {
  // How far each literal is from the address that s_getpc_b64 gives.
  const bool extends = s.fn.target.has(Feature::GetPcZeroExtends);
  const uint32_t lowLiteral = extends ? 8 : 4, highLiteral = lowLiteral + 8;
  const auto newPair = [&] { return Pair{s.newValue(Bank::Sgpr), s.newValue(Bank::Sgpr)}; };
  const int32_t symbol = inst.mods.imm;
  const bool indirect = (*s.fn.symbols)[symbol].isPreemptible();
  const uint32_t addend = inst.numOperands != 0 ? inst.operand(0).bits() : 0, direct = indirect ? 0 : addend;
  const Pair result = inst.resultPair(), pc = newPair(), sum = indirect ? newPair() : result;

  using enum mc::SymbolRef;
  const Value high = extends ? s.newValue(Bank::Sgpr) : pc.hi;
  s.emit({Op::s_getpc_b64, {}}, {pc.lo, high});
  if (extends)
    s.emit({Op::s_sext_i32_i16, {high}}, {pc.hi}).flags |= flag::Glued;
  s.emit(addRelative(Op::s_add_u32, pc.lo, indirect ? GotRel32Lo : Rel32Lo, symbol, direct + lowLiteral), {sum.lo})
      .flags |= flag::Glued;
  s.emit(addRelative(Op::s_addc_u32, pc.hi, indirect ? GotRel32Hi : Rel32Hi, symbol, direct + highLiteral), {sum.hi});
  if (indirect) {
    const Pair loaded = addend != 0 ? newPair() : result;
    s.emit({Op::s_load_b64, {sum, Value{}}}, {loaded.lo, loaded.hi}).access = {
        .bytes = 8, .space = Space::Constant, .alignmentLog2 = 3, .invariant = true, .unclobbered = true};
    if (addend != 0) {
      s.emit({Op::s_add_u32, {loaded.lo, imm(addend)}}, {result.lo});
      s.emit({Op::s_addc_u32, {loaded.hi, imm(static_cast<int32_t>(addend) >> 31)}}, {result.hi});
    }
  }
  s.drop(inst);
}

} // namespace swell::isel
