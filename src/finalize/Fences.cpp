// Cache control for fences.
//
// A release writes back the caches that hold dirty lines, and an acquire invalidates those that may hold stale ones.
// The `fence` stays between the two, and `planWaits` makes a wait of it.
//
// Needs:      nothing.
// Guarantees: each fence has the instructions that its processor's memory model asks for.
// Cost:       a glance at each opcode, and one copy of each block that has a fence.
#include "finalize/Fences.h"

#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

using enum Opcode;
using ir::Scope;

struct CacheControl {
  Opcode opcode;
  Scope narrowest; ///< of the fences that need it
  InstructionSets sets = isa::All;
};

/// A row applies where its instruction exists. Outer caches come first, or an inner one could refill from stale lines.
constexpr CacheControl kReleases[] = {
    {buffer_wbl2, Scope::System, isa::Gfx90a},
    {buffer_wbl2, Scope::Agent, isa::Gfx94}, // an agent has several L2 caches
    {global_wb, Scope::System},
};
constexpr CacheControl kAcquires[] = {
    {buffer_invl2, Scope::System},
    // buffer_wbinvl1_vol would do only where the runtime marks coherent memory as volatile.
    {buffer_wbinvl1, Scope::Workgroup},
    {buffer_inv, Scope::Workgroup},
    {buffer_gl1_inv, Scope::Agent},
    {buffer_gl0_inv, Scope::Workgroup},
    {global_inv, Scope::Workgroup},
};

/// Whether all who take part use one compute unit's cache.
bool sharesNearestCache(const Target& target, Scope scope) {
  return scope < Scope::Workgroup ||
         (scope == Scope::Workgroup && target.has(Feature::CuMode) && !target.has(Feature::ThreadGroupSplit));
}

mc::Modifiers reachOf(const Target& target, Scope scope) {
  mc::Modifiers mods;
  if (target.has(Feature::CacheScopeBits))
    mods.setScopeBits(scope != Scope::Agent, scope != Scope::Workgroup, false);
  if (target.has(Feature::TemporalHints))
    mods.setScope(scope == Scope::Workgroup ? mc::CacheScope::ShaderEngine
                  : scope == Scope::Agent   ? mc::CacheScope::Device
                                            : mc::CacheScope::System);
  return mods;
}

void appendFence(const Target& target, const Inst& inst, std::vector<Inst>& out) {
  const ir::Fence fence = ir::Fence::unpack(inst.mods.imm);
  const auto append = [&](std::span<const CacheControl> rows) {
    if (!fence.global || sharesNearestCache(target, fence.scope))
      return;
    for (const CacheControl& row : rows)
      if (fence.scope >= row.narrowest && target.isIn(row.sets) && hasInstruction(target, row.opcode))
        out.push_back({.opcode = row.opcode, .mods = reachOf(target, fence.scope), .location = inst.location});
  };
  if (fence.release)
    append(kReleases);
  out.push_back(inst);
  if (fence.acquire)
    append(kAcquires);
}

} // namespace

/// An acquire waits as a release does: the atomic that it follows may be a load, or may count as a store.
QueueSet queuesDrainedBy(const Target& target, ir::Fence fence) {
  // A wave sees its own accesses in order.
  if (fence.scope < Scope::Workgroup)
    return 0;
  QueueSet queues = 0;
  if (fence.ofLdsAtomic)
    return queueSet(Queue::FlatAccess);
  if (fence.lds)
    queues |= queueSet(Queue::Lds, Queue::FlatAccess) | (target.has(Feature::Gds) ? queueSet(Queue::Scalar) : 0);
  if (fence.global) {
    // GCN's compute units perform the vector accesses of all their waves in one order.
    if (target.has(Feature::StoreCounter) || !sharesNearestCache(target, fence.scope))
      queues |= kLoads | kStores;
    // Scalar loads read global memory too.
    if (fence.release)
      queues |= queueSet(Queue::Scalar);
  }
  return queues;
}

void addCacheControl(ir::MachineFunction& fn) {
  expandInstructions(
      fn, [](const Inst& inst) { return inst.opcode == fence; },
      [&](std::span<const Inst> rest, std::vector<Inst>& out) { appendFence(fn.target, rest[0], out); });
}

} // namespace swell::finalizer
