// How long results take, for ordering and hints. No result depends on these. Source: LLVM's SISchedule.td, and for
// memory a guess that need only be much longer than ALU work.
#pragma once

#include "finalize/Effects.h"
#include "target/Costs.h"

namespace swell::finalizer {

struct Timing {
  uint8_t issue;    ///< cycles until the next instruction
  uint16_t latency; ///< cycles until its result
};

constexpr Timing kTimings[] = {
    {1, 1},   // Control
    {1, 2},   // Salu
    {1, 40},  // Smem
    {1, 5},   // Valu
    {1, 10},  // Trans
    {16, 38}, // Double
    {32, 36}, // Matrix
    {1, 40},  // Lds
    {1, 320}, // Vmem
    {1, 320}, // Flat
    {1, 1},   // Export
};
static_assert(std::size(kTimings) == static_cast<size_t>(Unit::Export) + 1);

constexpr Timing timingOf(Unit unit) { return kTimings[static_cast<size_t>(unit)]; }

/// GCN finishes one instruction before it starts the next, so all that order can save is wait states, and waits.
inline Timing gcnTimingOf(const Target& target, const Inst& inst, const InstructionInfo& info) {
  const auto after = [](unsigned states) { return Timing{1, static_cast<uint16_t>(1 + states)}; };
  if (info.unit == Unit::Matrix)
    return after(issueCostOf(target, inst.opcode).latency + 3);
  if (!isAlu(info))
    return timingOf(info.unit);
  if (info.isValu() && inst.numDefs != 0 && inst.defs().back().isScalarReg())
    return after(target.has(Feature::ValuSgprForwardingHazard) ? 2 : 0);
  const bool isLate = (info.unit == Unit::Trans && target.has(Feature::TransForwardingHazard)) ||
                      (inst.mods.dpp == mc::Dpp::Sdwa && target.has(Feature::DstSelForwardingHazard));
  return after(isLate ? 1 : 0);
}

/// The wait states by which a GCN instruction reads its sources early.
inline unsigned gcnLeadOf(const Target& target, const Inst& inst) {
  if (inst.mods.dpp == mc::Dpp::Row16)
    return 2;
  const bool readsLane = inst.opcode == Opcode::v_readlane_b32 || inst.opcode == Opcode::v_readfirstlane_b32;
  return readsLane && target.has(Feature::ValuSgprForwardingHazard) ? 1 : 0;
}

} // namespace swell::finalizer
