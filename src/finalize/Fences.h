// The memory model. Source: AMDGPUUsage, "Memory Model GFX10-GFX11".
#pragma once

#include "finalize/Scoreboard.h"
#include "ir/Memory.h"

namespace swell::finalizer {

struct FenceCode {
  QueueSet drains = 0;
  bool invalidatesL1 = false;
  bool invalidatesL0 = false;
};

/// An acquire waits as a release does: the atomic that it follows may be a load, or may count as a store. The caches
/// write through, so a release needs nothing more.
inline FenceCode lowerFence(const Target& target, ir::Fence fence) {
  FenceCode code;
  // A wave sees its own accesses in order.
  if (fence.scope < ir::Scope::Workgroup)
    return code;
  if (fence.lds)
    code.drains |= queuesOn(Counter::Lgkm);
  if (fence.global) {
    // Scalar loads read global memory too.
    code.drains |= queuesOn(Counter::Load) | queuesOn(Counter::Store) | (fence.release ? queueSet(Queue::Scalar) : 0);
    // Each compute unit has its own L0, and a work-group may span two. All of a work-group shares an L1.
    code.invalidatesL1 = fence.acquire && fence.scope > ir::Scope::Workgroup;
    code.invalidatesL0 = code.invalidatesL1 || (fence.acquire && !target.has(Feature::CuMode));
  }
  return code;
}

} // namespace swell::finalizer
