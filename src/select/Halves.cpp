// Putting two 16-bit values into one dword. Where it can, the load or arithmetic that makes one writes it in place.
#include "select/Patterns.h"

#include "ir/fold/Simplifier.h"
#include "mc/Immediates.h"

namespace swell::isel {

using namespace ir;

namespace {

constexpr unsigned kResultIsHigh = 1 << 3;

/// A vector load in this block that has no reader but the Pack, and can fill either half.
Inst* narrowLoadOf(const Selection& s, Half half) {
  Inst* def = s.sole(half.dword);
  return def != nullptr && def->op == Op::Load && def->block == s.block && def->access.bytes <= 2 && !half.high &&
                 s.isVgpr(half.dword) && !s.halfLoads.contains(half.dword.id())
             ? def
             : nullptr;
}

/// Whether a load can take the value as its other half without waiting for it: arithmetic on loads would put this one
/// behind their results.
bool isThereBefore(const Selection& s, Value value, Value loaded) {
  const Inst* def = s.fn.defOf(value);
  return def == nullptr || def->block != s.block ||
         ((def->op == Op::Load || def->op == Op::Phi) && s.uses.position(value) < s.uses.position(loaded));
}

/// The load stays where it is, and becomes the definition of the Pack's result.
void loadInto(Selection& s, Inst& pack, Inst& load, Value other, bool high) {
  const Value loaded = load.result();
  s.uses.retain(other);
  s.uses.takePosition(pack.result(), loaded);
  s.fn.define(load, 0, pack.result());
  s.halfLoads[pack.result().id()] = {other, high};
  s.drop(pack);
}

bool packByLoad(Selection& s, Inst& inst, Half low, Half high) {
  if (!s.has(Op::global_load_d16_hi_b16) || s.fn.target.has(Feature::SramEcc))
    return false;
  // A half that came through a mask or an extension has that as its reader, which other values may need.
  Inst* lowLoad = low.dword == inst.operand(0) ? narrowLoadOf(s, low) : nullptr;
  Inst* highLoad = high.dword == inst.operand(1) ? narrowLoadOf(s, high) : nullptr;
  if (highLoad != nullptr && !low.high && isThereBefore(s, low.dword, high.dword) &&
      (s.isVgpr(low.dword) || low.dword.isUndef())) {
    loadInto(s, inst, *highLoad, low.dword, true);
    return true;
  }
  if (lowLoad == nullptr || !isThereBefore(s, high.dword, low.dword))
    return false;
  if (highLoad != nullptr) {
    s.halfLoads[high.dword.id()] = {Value::undef(), true};
    s.fn.info(high.dword).knownZero = 0;
    s.fn.info(high.dword).signBits = 1;
  } else if (!high.high || !s.isVgpr(high.dword)) {
    return false;
  }
  loadInto(s, inst, *lowLoad, high.dword, false);
  return true;
}

/// The instruction that computes the high half, writing it beside the low one.
Form packByArithmetic(const Selection& s, Value low, Value high) {
  const Inst* def = s.sole(high);
  if (def == nullptr || def->block != s.block || !s.isVgpr(high) || !(low.isUndef() || (s.isVgpr(low) && s.sole(low))))
    return {};
  Form form;
  if (def->isMachine() && def->hasEffect(effect::Pure))
    form = machineForm(s, *def);
  else if (def->type == Type::F16 && def->op >= Op::FAdd && def->op <= Op::FMax)
    form = floatForm(s, *def);
  if (form.op == Op::v_fma_mixlo_f16 && form.sources[3].lo.isUndef()) {
    form.op = Op::v_fma_mixhi_f16;
    form.sources[3].lo.set(low);
    return form;
  }
  if (!form || !s.has(form.op) || !is16Bit(form.info().def(0).type) || form.count != form.info().numSources ||
      form.info().has(trait::TiedAccumulator) || form.mods.opSel & kResultIsHigh)
    return {};
  if (s.takes(form, trait::OpSel)) {
    form.mods.opSel |= kResultIsHigh;
  } else if (takesSdwa(s, form)) {
    using namespace mc::sdwa;
    foldFields(s, form);
    const unsigned control = form.mods.dpp == mc::Dpp::Sdwa ? form.mods.imm : kWhole;
    form.mods.dpp = mc::Dpp::Sdwa;
    form.mods.imm = static_cast<int32_t>(kUnused.with(kResult.with(control, Word1), low.isUndef() ? Pad : Preserve));
    if (low.isUndef())
      return form;
  } else {
    return {};
  }
  form.addOld(low);
  return form;
}

Form packForm(const Selection& s, Half low, Half high) {
  if (high.dword.isConstant())
    high = {imm(high.dword.bits() & 0xffff)};
  const bool lowIsClean = !low.high && s.fn.knownZero(low.dword) >> 16 == 0xffff;
  if (!high.high && (low.dword.isUndef() || low.dword.isConstant(0)))
    return {Op::v_lshlrev_b32, {imm(16), high.dword}};
  if (lowIsClean && high.dword.isConstant())
    return {Op::v_or_b32, {imm(high.dword.bits() << 16), low.dword}};
  if (lowIsClean && !high.high && (s.has(Op::v_lshl_or_b32) || !s.has(Op::v_perm_b32)))
    return {Op::v_lshl_or_b32, {high.dword, imm(16), low.dword}};
  if (low.high && !high.high)
    return {Op::v_alignbit_b32, {high.dword, low.dword, imm(16)}};
  const uint32_t selectors = (high.high ? 0x07060000 : 0x05040000) | (low.high ? 0x0302 : 0x0100);
  return {Op::v_perm_b32, {high.dword, low.dword, imm(selectors)}};
}

} // namespace

Half halfOf(const Selection& s, Value value) {
  const Inst* def = s.visible(value);
  if (def == nullptr || def->type != Type::I32)
    return {value.plain()};
  const std::optional<Field> field = fieldOf(*def);
  if (!field || field->offset % 16 != 0 || field->width < 16)
    return {value.plain()};
  // Forms read a constant's low half.
  if (field->source.isConstant())
    return {imm(field->source.bits() >> field->offset & 0xffff)};
  return {field->source, field->offset == 16};
}

void selectPack(Selection& s, Inst& inst) {
  const Half low = halfOf(s, inst.operand(0)), high = halfOf(s, inst.operand(1));
  if (inst.has(flag::Scalar)) {
    constexpr Op kOpcodes[2][2] = {{Op::s_pack_ll_b32_b16, Op::s_pack_lh_b32_b16},
                                   {Op::s_pack_hl_b32_b16, Op::s_pack_hh_b32_b16}};
    s.finish(inst, {kOpcodes[low.high][high.high], {low.dword, high.dword}});
  } else if (!packByLoad(s, inst, low, high)) {
    const Form inPlace = packByArithmetic(s, inst.operand(0), inst.operand(1));
    s.finish(inst, inPlace ? inPlace : packForm(s, low, high));
  }
}

} // namespace swell::isel
