// The counters of operations in flight, and the queues that they count.
//
// Operations of one kind form a queue. If a queue retires in order, then an operation with n later ones in its queue is
// done once the counter is n or less, whatever else shares the counter.
//
// Source: the manuals' "Data dependency resolution" (Vega 4.4, RDNA 3 5.6, RDNA 4 5.7) and LLVM's SIInsertWaitcnts.cpp.
#pragma once

#include "finalize/Effects.h"

#include <bit>

namespace swell::finalizer {

/// GCN has the first three, and gfx10 adds Store. With all of them, Lgkm counts only LDS.
enum class Counter : uint8_t { Load, Lgkm, Export, Store, Scalar, Sample, Ray };

/// For each counter, the most operations that may still be in flight.
class Wait {
public:
  static constexpr uint8_t kNone = UINT8_MAX;

  constexpr uint8_t operator[](Counter counter) const { return counts_[static_cast<size_t>(counter)]; }
  constexpr bool has(Counter counter) const { return (*this)[counter] != kNone; }
  constexpr bool any() const { return std::bit_cast<uint64_t>(counts_) != UINT64_MAX; }
  constexpr void tighten(Counter counter, unsigned count) {
    counts_[static_cast<size_t>(counter)] = static_cast<uint8_t>(std::min<unsigned>((*this)[counter], count));
  }
  /// Removes a counter from the wait.
  constexpr uint8_t take(Counter counter) { return std::exchange(counts_[static_cast<size_t>(counter)], kNone); }

private:
  std::array<uint8_t, sizeof(uint64_t)> counts_{kNone, kNone, kNone, kNone, kNone, kNone, kNone, kNone};
};

/// The wait that an instruction performs.
Wait waitOf(const Target& target, const Inst& inst);
/// Appends the fewest instructions that perform a wait.
void appendWait(const Target& target, Wait wait, std::vector<Inst>& out);
/// How many those are.
unsigned instructionsFor(const Target& target, Wait wait);

enum class Queue : uint8_t {
  VectorLoad,
  ImageLoad,
  RayLoad,
  FlatLoad,
  Store,
  ScratchStore, ///< flat stores too, which may be to scratch
  Lds,
  FlatAccess, ///< its lanes may go to LDS or to memory, so neither of its counters keeps order
  Scalar,     ///< scalar loads, messages and GDS
  ParamLoad,
  Export,
  StoreData, ///< the reading of a store's data
  Count
};
constexpr size_t kQueues = static_cast<size_t>(Queue::Count);

using QueueSet = uint16_t;
constexpr QueueSet kAllQueues = (1U << kQueues) - 1;

template <typename... Queues>
constexpr QueueSet queueSet(Queues... queues) {
  return ((1U << static_cast<unsigned>(queues)) | ...);
}

constexpr QueueSet kLoads = queueSet(Queue::VectorLoad, Queue::ImageLoad, Queue::RayLoad, Queue::FlatLoad);
/// Empty on a processor that counts its stores as loads.
constexpr QueueSet kStores = queueSet(Queue::Store, Queue::ScratchStore);
/// These hold the registers that an operation reads. The others hold those that it writes.
constexpr QueueSet kLateReaders = queueSet(Queue::Export, Queue::StoreData);

struct QueueInfo {
  Counter counter;
  uint8_t maxCount = 0;    ///< the largest count that can be waited for; 0 if it retires in any order
  QueueSet upsetBy = 0;    ///< it keeps no order while any of these is busy
  QueueSet countsWith = 0; ///< those whose operations retire in order with its own
};
using QueueTable = std::array<QueueInfo, kQueues>;

QueueTable queueTableOf(const Target& target);
/// The queues that can be busy on the target.
QueueSet queuesOf(const Target& target);
/// The queues that an instruction joins.
QueueSet queuesOf(const Target& target, const Inst& inst, const InstructionInfo& info);

} // namespace swell::finalizer
