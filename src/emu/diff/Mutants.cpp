#include "emu/diff/Mutants.h"

#include "emu/diff/Equivalence.h"

#include <algorithm>

namespace swell::emu::diff {
namespace {

using enum Opcode;

bool nameHasAny(const mc::Inst& inst, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return inst.info().name.find(part) != std::string_view::npos; });
}

/// Exchanges two sources whose order matters.
bool swapOperands(mc::Inst& inst) {
  const InstructionInfo& info = inst.info();
  const bool commutes = (info.has(trait::Commutes) && info.swapped == inst.opcode) || inst.opcode == v_xad_u32;
  const size_t first = commutes ? 1 : 0;
  const bool isAlu = info.isValu() || info.unit == Unit::Salu;
  if ((!isAlu && info.format != Format::Ds && info.format != Format::Exp) || inst.sources().size() < first + 2 ||
      nameHasAny(inst, {"add3", "or3", "min3", "max3", "med3", "_swap"}))
    return false;
  mc::Operand &x = inst.sources()[first], &y = inst.sources()[first + 1];
  if (x == y || x.dwords != y.dwords ||
      (isAlu && first + 1 < info.numSources && info.source(first + 1).operandClass == OperandClass::LaneMask))
    return false;
  std::swap(x, y);
  return true;
}

bool dropWait(mc::Inst& inst) {
  if (!inst.info().name.starts_with("s_wait"))
    return false;
  inst = mc::Inst::make(s_nop, {}, {});
  return true;
}

constexpr std::pair<Opcode, Opcode> kWrongMaskOperations[] = {
    {s_and_b32, s_or_b32},
    {s_and_b64, s_or_b64},
    {s_or_b32, s_and_b32},
    {s_or_b64, s_and_b64},
    {s_xor_b32, s_and_b32},
    {s_xor_b64, s_and_b64},
    {s_and_not1_b32, s_and_b32},
    {s_and_not1_b64, s_and_b64},
    {s_and_saveexec_b32, s_or_saveexec_b32},
    {s_and_saveexec_b64, s_or_saveexec_b64},
    {s_and_not1_saveexec_b32, s_and_saveexec_b32},
    {s_and_not1_saveexec_b64, s_and_saveexec_b64},
    {s_wqm_b32, s_mov_b32},
    {s_wqm_b64, s_mov_b64},
};

/// A mask of channels, a constant mask of bits, or the logic on masks of lanes.
bool spoilMask(mc::Inst& inst) {
  if (const unsigned mask = inst.mods.dmask; mask != 0 && inst.info().format == Format::Mimg) {
    inst.mods.dmask = mask << 1 | mask >> 3;
    return mask != 0xf;
  }
  if (inst.opcode == v_and_b32 && inst.sources()[0].isLiteral()) {
    inst.literal &= inst.literal - 1;
    return true;
  }
  const auto* row = std::ranges::find(kWrongMaskOperations, inst.opcode, &std::pair<Opcode, Opcode>::first);
  if (row == std::end(kWrongMaskOperations) || (inst.sources().size() == 2 && inst.sources()[0] == inst.sources()[1]))
    return false;
  inst.opcode = row->second;
  return true;
}

struct Damage {
  std::string_view kind;
  bool (*apply)(mc::Inst&);
};

constexpr Damage kDamages[] = {
    {"swapped operands", swapOperands}, {"dropped wait", dropWait}, {"wrong mask", spoilMask}};

std::optional<Mutant> damage(const Side& side, const Target& target, uint32_t position, const Damage& how, Dice& dice) {
  std::optional<mc::Decoded> decoded = mc::decode(target, side.code().subspan(position));
  if (!decoded)
    return std::nullopt;
  mc::Inst& inst = decoded->insts[dice.below(decoded->count)];
  if (how.apply == swapOperands && isUnsignedDifference(side, target, position, inst))
    return std::nullopt;
  if (!how.apply(inst) || !mc::encodingObstacle(target, inst).empty() ||
      (decoded->count == 2 && !mc::pairingObstacle(target, decoded->insts[0], decoded->insts[1]).empty()))
    return std::nullopt;
  Mutant mutant{how.kind, position};
  mc::encode(target, std::span(decoded->insts).first(decoded->count), mutant.words);
  return mutant.words.size() == decoded->dwords ? std::optional(mutant) : std::nullopt;
}

} // namespace

std::vector<Mutant> makeMutants(const Side& side, const Target& target, std::vector<uint32_t> positions, unsigned count,
                                Dice dice) {
  for (size_t size = positions.size(); size > 1; --size)
    std::swap(positions[size - 1], positions[dice.below(size)]);
  std::vector<Mutant> mutants;
  std::array<size_t, std::size(kDamages)> tried{};
  const auto isExhausted = [&](size_t next) { return next == positions.size(); };
  for (size_t turn = dice.below(tried.size()); mutants.size() < count && !std::ranges::all_of(tried, isExhausted);
       ++turn) {
    const size_t kind = turn % tried.size();
    std::optional<Mutant> mutant;
    while (!mutant && !isExhausted(tried[kind]))
      mutant = damage(side, target, positions[tried[kind]++], kDamages[kind], dice);
    if (mutant)
      mutants.push_back(std::move(*mutant));
  }
  return mutants;
}

} // namespace swell::emu::diff
