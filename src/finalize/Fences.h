// The memory model. Source: AMDGPUUsage, "Memory Model", which has a table for each generation.
#pragma once

#include "finalize/Counters.h"
#include "ir/Memory.h"

namespace swell::finalizer {

/// The queues that must be empty at a fence.
QueueSet queuesDrainedBy(const Target& target, ir::Fence fence);

} // namespace swell::finalizer
