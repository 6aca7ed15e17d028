// The bits by which an access passes caches or streams through them.
// Source: AMDGPUUsage, "Memory Model", which has a table for each family.
#include "select/Patterns.h"

#include "mc/Immediates.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

enum : uint8_t { Glc = 1, Slc = 2, Dlc = 4 };

struct CacheBits {
  uint8_t volatileLoad, volatileStore, streamingLoad, streamingStore;
  uint8_t agentLoad; ///< an atomic load of that scope or a wider one
};

constexpr CacheBits kGcnBits = {Glc, 0, Glc | Slc, Glc | Slc, Glc};
/// Here dlc passes the second cache, and from gfx11 it only keeps a line out of the last one.
constexpr CacheBits kGfx10Bits = {Glc | Dlc, 0, Slc, Glc | Slc, Glc | Dlc};
constexpr CacheBits kGfx11Bits = {Glc | Dlc, Dlc, Slc | Dlc, Glc | Slc | Dlc, Glc};

/// Whether the waves of a work-group may be on several compute units, each with its own first cache.
bool groupSpansCaches(const Target& target) {
  return !target.has(Feature::CuMode) || target.has(Feature::ThreadGroupSplit);
}

bool streams(const Inst& inst) { return inst.access.nontemporal && inst.access.isPlain(); }
Scope reachOf(const Inst& inst) {
  return inst.access.isVolatile && !isAtomic(inst.op) ? Scope::System : inst.access.scope;
}

void setCoherenceBits(const Target& target, Inst& inst) {
  if (isAtomic(inst.op))
    return;
  const Generation generation = target.generation();
  const CacheBits& table = generation == Generation::Gfx11   ? kGfx11Bits
                           : generation == Generation::Gfx10 ? kGfx10Bits
                                                             : kGcnBits;
  const bool loads = inst.op == Op::Load;
  unsigned bits = 0;
  if (inst.access.isVolatile)
    bits = loads ? table.volatileLoad : table.volatileStore;
  else if (streams(inst))
    bits = loads ? table.streamingLoad : table.streamingStore;
  if (loads && inst.access.scope >= Scope::Agent)
    bits |= table.agentLoad;
  else if (loads && inst.access.scope == Scope::Workgroup && groupSpansCaches(target))
    bits |= Glc;
  inst.mods.glc |= (bits & Glc) != 0;
  inst.mods.slc |= (bits & Slc) != 0;
  inst.mods.dlc |= (bits & Dlc) != 0;
}

/// In an atomic, sc0 asks for the result, and sc1 alone tells the system from the rest.
void setScopeBits(Inst& inst) {
  const Scope reach = reachOf(inst);
  const bool sc0 = !isAtomic(inst.op) && (reach == Scope::Workgroup || reach == Scope::System);
  const bool sc1 = reach >= (isAtomic(inst.op) ? Scope::System : Scope::Agent);
  inst.mods.setScopeBits(inst.mods.sc0() || sc0, inst.mods.sc1() || sc1, inst.mods.nt() || streams(inst));
}

void setScopeAndHint(const Target& target, Inst& inst) {
  using enum mc::CacheScope;
  const Scope reach = reachOf(inst);
  const mc::CacheScope scope = reach == Scope::System                                  ? System
                               : reach == Scope::Agent                                 ? Device
                               : reach == Scope::Workgroup && groupSpansCaches(target) ? ShaderEngine
                                                                                       : ComputeUnit;
  inst.mods.setScope(std::max(inst.mods.scope(), scope));
  if (streams(inst) && inst.mods.temporalHint() == mc::temporal_hint::kRegular)
    inst.mods.setTemporalHint(mc::temporal_hint::kNonTemporal);
}

} // namespace

void setCacheBits(const Target& target, Inst& inst) {
  if (inst.access.space == Space::Lds || (inst.access.isPlain() && !inst.access.nontemporal))
    return;
  if (target.has(Feature::TemporalHints))
    setScopeAndHint(target, inst);
  else if (target.has(Feature::CacheScopeBits))
    setScopeBits(inst);
  else
    setCoherenceBits(target, inst);
}

} // namespace swell::isel
