#include "emu/diff/Equivalence.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace swell::emu::diff {
namespace {

using enum Opcode;

constexpr size_t kMaxSteps = 4096;
constexpr Opcode kProducts[] = {v_mul_f32, v_fma_f32, v_fmac_f32};
/// These go where the code does not say, or read registers that it does not name.
constexpr std::string_view kOpaqueNames[] = {"pc_", "s_call", "movrel", "swaprel", "gpr_idx", "s_rfe", "s_trap"};

bool isPlain(const mc::Inst& inst) { return inst.mods.dpp == mc::Dpp::None; }

bool maySeeSign(const mc::Inst& inst, mc::Operand value) {
  const InstructionInfo& info = inst.info();
  if (std::ranges::any_of(kOpaqueNames, [&](std::string_view part) { return info.name.find(part) != info.name.npos; }))
    return true;
  const std::span sources = inst.sources();
  const bool isSquare =
      llvm::is_contained(kProducts, inst.opcode) && isPlain(inst) && sources[0] == sources[1] && inst.mods.abs == 0;
  for (unsigned index = isSquare ? 2 : 0; index < sources.size(); ++index) {
    const bool isAbsolute = info.isValu() && info.format != Format::Vop3p && isPlain(inst) &&
                            (inst.mods.abs >> index & 1) && info.source(index).type == DataType::F32;
    if (value.overlaps(sources[index]) && !isAbsolute)
      return true;
  }
  // A swap reads its definitions.
  return info.name.starts_with("v_swap") || info.name.find("_swap_b") != info.name.npos;
}

bool replaces(const mc::Inst& inst, mc::Operand value) {
  const InstructionInfo& info = inst.info();
  return info.isValu() && isPlain(inst) && inst.numDefs != 0 && inst.defs()[0] == value &&
         info.def(0).type == DataType::F32;
}

bool writesExec(const mc::Inst& inst) {
  return inst.info().has(trait::WritesExec) ||
         std::ranges::any_of(inst.defs(), [](mc::Operand def) { return def.overlaps(mc::Operand::of(reg::kExec, 2)); });
}

} // namespace

/// Follows every path until the wave ends, or the result is replaced in the very lanes that computed it.
bool isUnsignedDifference(const Side& side, const Target& target, uint32_t position, const mc::Inst& inst) {
  if ((inst.opcode != v_sub_f32 && inst.opcode != v_subrev_f32) || inst.mods != mc::Modifiers{})
    return false;
  const mc::Operand value = inst.defs()[0];
  using Place = std::pair<uint32_t, bool>; // and whether EXEC is as it was
  std::vector<Place> pending{{position + mc::decode(target, side.code().subspan(position))->dwords, true}};
  std::set<Place> seen;
  while (!pending.empty()) {
    const auto [next, hasSameLanes] = pending.back();
    pending.pop_back();
    if (!seen.emplace(next, hasSameLanes).second)
      continue;
    const auto decoded = next < side.code().size() ? mc::decode(target, side.code().subspan(next)) : std::nullopt;
    if (!decoded || seen.size() > kMaxSteps)
      return false;
    const auto any = [&](auto test) {
      return std::ranges::any_of(std::span(decoded->insts).first(decoded->count), test);
    };
    if (any([&](const mc::Inst& each) { return maySeeSign(each, value); }))
      return false;
    const mc::Inst& first = decoded->insts[0];
    if (first.opcode == s_endpgm || (hasSameLanes && any([&](const mc::Inst& each) { return replaces(each, value); })))
      continue;
    const Place after{next + decoded->dwords, hasSameLanes && !any(writesExec)};
    if (first.info().has(trait::Branch))
      pending.emplace_back(after.first + static_cast<int16_t>(first.mods.imm), after.second);
    if (first.opcode != s_branch)
      pending.push_back(after);
  }
  return true;
}

} // namespace swell::emu::diff
