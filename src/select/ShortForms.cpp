#include "select/ShortForms.h"

#include "select/Form.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

struct MultiplyAddRow {
  Op general, literalFactor, literalAddend;
};

constexpr MultiplyAddRow kMultiplyAdds[] = {
    {Op::v_fma_f32, Op::v_fmamk_f32, Op::v_fmaak_f32},
    {Op::v_mad_f32, Op::v_madmk_f32, Op::v_madak_f32},
};

void pinMasks(const Function& fn, Inst& inst) {
  for (Value& slot : inst.slots())
    if (fn.bankOf(slot) == Bank::Mask)
      slot = slot.fixedTo(reg::kVcc);
}

bool isLiteral(const Function& fn, Value value, DataType type) {
  return value.isConstant() && !inlineConstantCode(fn.target, value.bits(), type);
}

bool useLiteralMultiplyAdd(const Function& fn, Inst& inst) {
  const MultiplyAddRow* row = std::ranges::find(kMultiplyAdds, inst.op, &MultiplyAddRow::general);
  if (row == std::end(kMultiplyAdds) || !hasInstruction(fn.target, toOpcode(row->literalFactor)))
    return false;
  const std::span<Value> slots = inst.operands();
  const auto isVgpr = [&](unsigned index) { return fn.bankOf(slots[index]) == Bank::Vgpr; };
  const auto needsLiteral = [&](unsigned index) { return isLiteral(fn, slots[index], DataType::F32); };
  if (!isVgpr(0))
    std::swap(slots[0], slots[1]);
  if (isVgpr(0) && needsLiteral(1) && isVgpr(2)) {
    inst.op = row->literalFactor;
  } else if (isVgpr(0) && needsLiteral(2)) {
    // With another constant as the factor, as in the first step of a polynomial, that one goes to a VGPR.
    std::swap(slots[0], slots[1]);
    inst.op = row->literalAddend;
  }
  return inst.op != row->general;
}

} // namespace

bool makeRoomForLiteral(const Function& fn, Inst& inst) {
  const InstructionInfo& info = infoOf(fn.target, toOpcode(inst.op));
  if (!info.isValu())
    return info.unit <= Unit::Salu;
  if (fn.target.has(Feature::Vop3Literal))
    return !isMixedPrecision(inst.op) && inst.mods.dpp == mc::Dpp::None;
  if (inst.mods != mc::Modifiers{})
    return false;
  if (info.format == Format::Vop1)
    return true;
  if (info.format != Format::Vop2)
    return useLiteralMultiplyAdd(fn, inst);

  const std::span<Value> slots = inst.operands();
  if (slots.size() != 2)
    return false;
  if (info.has(trait::Commutes) && fn.bankOf(slots[0]) == Bank::Vgpr && isLiteral(fn, slots[1], info.source(1).type)) {
    std::swap(slots[0], slots[1]);
    inst.op = toOp(info.swapped);
  }
  if (!isLiteral(fn, slots[0], info.source(0).type) || fn.bankOf(slots[1]) != Bank::Vgpr)
    return false;
  pinMasks(fn, inst);
  return true;
}

void pinMasksForControl(const Function& fn, Inst& inst) {
  const bool hasLongForm = inst.mods.dpp == mc::Dpp::Sdwa
                               ? inst.info().format == Format::Vopc && fn.target.has(Feature::SdwaScalars)
                               : infoOf(fn.target, Opcode::v_fma_f32).has(trait::Dpp);
  if (!hasLongForm)
    pinMasks(fn, inst);
}

} // namespace swell::isel
