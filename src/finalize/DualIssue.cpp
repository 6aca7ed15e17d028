#include "finalize/DualIssue.h"

namespace swell::finalizer {
namespace {

enum Port : unsigned { kResult, kFirstSource, kSecondSource, kThirdSource };

bool isScalarValue(Operand source) {
  return !source.isVectorReg() && !source.isInlineConstant() && !source.isLiteral();
}

/// A move does this by becoming an addition to zero.
void exchangePorts(Inst& inst) {
  if (inst.opcode != Opcode::v_mov_b32)
    return commute(inst);
  inst.opcode = Opcode::v_add_nc_u32;
  inst.operands[kSecondSource] = std::exchange(inst.operands[kFirstSource], Operand::of(inline_constant::kZero));
  ++inst.numOperands;
}

} // namespace

DualIssue::DualIssue(const Target& target)
    : available_(target.has(Feature::Vopd) && target.waveSize == 32),
      needsParity_(target.has(Feature::VopdSourceParityBug)), busLimit_(target.constantBusLimit()) {}

uint16_t DualIssue::banksOf(Operand operand, unsigned port) const {
  constexpr unsigned kEvenBanks = 0b0101;
  if (!operand.isVectorReg())
    return 0;
  const bool byParity = needsParity_ || port == kResult || port == kThirdSource;
  return (byParity ? kEvenBanks << operand.code % 2 : 1U << operand.code % kBanks) << port * kBanks;
}

DualForms DualIssue::formsOfShort(const Inst& inst, const InstructionInfo& info) const {
  if (!canBeDualY(inst.opcode) || inst.mods.dpp != mc::Dpp::None || inst.numOperands != 1 + info.numSources)
    return {};
  const Operand first = inst.operands[kFirstSource];
  const Operand second = info.numSources > 1 ? inst.operands[kSecondSource] : Operand{};
  const Operand third = info.numSources > 2 ? inst.operands[kThirdSource] : Operand{};
  // Each half may read one SGPR.
  if (isScalarValue(first) && third.isScalarReg())
    return {};
  uint16_t fixed = banksOf(inst.operands[kResult], kResult) | banksOf(third, kThirdSource);
  // Its addend is read through the third port but encoded in the second's field, and so is held to both rules.
  if (inst.opcode == Opcode::v_fmamk_f32)
    fixed |= banksOf(third, kSecondSource);

  DualForms forms;
  forms[0].banks = fixed | banksOf(first, kFirstSource) | banksOf(second, kSecondSource);
  forms[0].canBeX = canBeDualX(inst.opcode);
  const bool isMove = inst.opcode == Opcode::v_mov_b32;
  if (first.isVectorReg() && (isMove || info.has(trait::Commutes))) {
    forms[1].banks = fixed | banksOf(second, kFirstSource) | banksOf(first, kSecondSource);
    forms[1].canBeX = forms[0].canBeX && !isMove;
  }
  return forms;
}

bool DualIssue::shareConstantBus(const Inst& first, const Inst& second) const {
  const auto hasLiteral = [](const Inst& inst) { return std::ranges::any_of(inst.sources(), &Operand::isLiteral); };
  const auto scalarOf = [](const Inst& inst) {
    const auto found = std::ranges::find_if(inst.sources(), isScalarValue);
    return found != inst.sources().end() ? *found : Operand{};
  };
  const bool firstLiteral = hasLiteral(first), secondLiteral = hasLiteral(second);
  if (firstLiteral && secondLiteral && first.literal != second.literal)
    return false;
  const Operand one = scalarOf(first), other = scalarOf(second);
  return unsigned{firstLiteral || secondLiteral} + one.present() + (other.present() && other != one) <= busLimit_;
}

bool DualIssue::join(Inst& first, const DualForms& firstForms, Inst& second, const DualForms& secondForms,
                     bool mayExchange) const {
  for (unsigned choice = 0; choice < 4; ++choice) {
    const DualForm one = firstForms[choice / 2], other = secondForms[choice % 2];
    if (!one.exists() || !other.exists() || (one.banks & other.banks) != 0 ||
        !(one.canBeX || (other.canBeX && mayExchange)))
      continue;
    if (!shareConstantBus(first, second))
      return false;
    if (choice / 2 != 0)
      exchangePorts(first);
    if (choice % 2 != 0)
      exchangePorts(second);
    if (!one.canBeX)
      std::swap(first, second);
    first.encoding = Encoding::DualX;
    second.encoding = Encoding::DualY;
    return true;
  }
  return false;
}

} // namespace swell::finalizer
