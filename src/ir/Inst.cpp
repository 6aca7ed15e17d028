#include "ir/Inst.h"

#include <algorithm>

namespace swell::ir {
namespace {

using namespace effect;

struct GenericInfo {
  std::string_view name;
  uint8_t effects;
};

constexpr GenericInfo kGenericOps[] = {
#define GENERIC(name, effects) {#name, effects},
#include "ir/GenericOps.def"
};

const GenericInfo& genericInfo(Op op) { return kGenericOps[static_cast<size_t>(op) - static_cast<size_t>(Op::Phi)]; }

uint8_t machineEffects(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  uint8_t effects = 0;
  if (info.has(trait::Loads))
    effects |= Loads;
  if (info.has(trait::Stores))
    effects |= Stores;
  if (info.has(trait::Branch))
    effects |= Terminator;
  if (info.has(trait::SideEffects | trait::WritesExec) || info.format == Format::Pseudo)
    effects |= SideEffects;
  if (info.has(trait::CrossLane | trait::IgnoresExec | trait::ReadsExec) || inst.mods.dpp != mc::Dpp::None)
    effects |= Convergent;
  for (const Value& result : inst.results())
    if (result.isRegister() && result.reg != reg::kNull)
      effects |= SideEffects;
  for (const Value& operand : inst.operands())
    if (operand.isRegister() && (operand.reg == reg::kExec || operand.reg == reg::kExecHi))
      effects |= Convergent;
  return effects != 0 ? effects : uint8_t{Pure};
}

} // namespace

std::string_view nameOf(Op op) { return isMachine(op) ? infoOf(toOpcode(op)).name : genericInfo(op).name; }

uint8_t Inst::effects() const {
  const uint8_t effects = isMachine() ? machineEffects(*this) : genericInfo(op).effects;
  return (effects & Loads) != 0 && !access.isPlain() ? effects | SideEffects : effects;
}

} // namespace swell::ir
