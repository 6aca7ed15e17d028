// Which memory operations are in flight, and which registers wait for them.
//
// Operations of one kind form a queue. If a queue retires in order, then an operation with n later ones in its queue is
// done once the counter is n or less, whatever else shares the counter.
#pragma once

#include "finalize/Prefixes.h"

#include <cstring>

namespace swell::finalizer {

enum class Queue : uint8_t {
  VectorLoad,
  ImageLoad,
  FlatLoad,
  Store,
  ScratchStore, ///< flat stores too, which may be to scratch
  Lds,
  FlatAccess, ///< its lanes may go to LDS or to memory, so neither of its counters keeps order
  Scalar,     ///< scalar loads, messages and GDS
  ParamLoad,
  Export,
  Count
};
constexpr size_t kQueues = static_cast<size_t>(Queue::Count);

using QueueSet = uint16_t;
constexpr QueueSet kAllQueues = (1U << kQueues) - 1;

template <typename... Queues>
constexpr QueueSet queueSet(Queues... queues) {
  return ((1U << static_cast<unsigned>(queues)) | ...);
}

struct QueueInfo {
  Counter counter;
  uint8_t maxCount; ///< the largest count that can be waited for: the field's largest value means no wait
  bool inOrder;
};

// Source: "RDNA 3 Instruction Set Architecture", 5.6.
constexpr QueueInfo kQueueInfo[kQueues] = {
    {Counter::Load, mc::waitcnt::kVm.max() - 1, true},    // VectorLoad
    {Counter::Load, mc::waitcnt::kVm.max() - 1, true},    // ImageLoad
    {Counter::Load, 0, false},                            // FlatLoad
    {Counter::Store, 0, false},                           // Store
    {Counter::Store, 0, false},                           // ScratchStore
    {Counter::Lgkm, mc::waitcnt::kLgkm.max() - 1, true},  // Lds
    {Counter::Lgkm, 0, false},                            // FlatAccess
    {Counter::Lgkm, 0, false},                            // Scalar
    {Counter::Export, mc::waitcnt::kExp.max() - 1, true}, // ParamLoad
    {Counter::Export, 0, false},                          // Export
};

constexpr QueueSet queuesOn(Counter counter) {
  QueueSet queues = 0;
  for (unsigned queue = 0; queue < kQueues; ++queue)
    if (kQueueInfo[queue].counter == counter)
      queues |= 1U << queue;
  return queues;
}

/// A scoreboard at a block's entry, without all that is done.
struct InFlight {
  struct Entry {
    uint16_t key;  ///< register * kQueues + queue
    uint8_t later; ///< operations that followed it in its queue, on the path with the fewest
  };
  std::vector<Entry> entries; ///< sorted
  QueueSet busy = 0;
};

class Scoreboard {
public:
  void load(const InFlight& state);
  /// Returns whether `state` grew.
  bool addTo(InFlight& state);

  QueueSet busy() const { return busy_; }

  /// Starts an operation in each of the queues.
  void issue(QueueSet queues);
  /// Makes registers wait for the latest operation of each of the queues.
  void attach(Operand registers, QueueSet queues);

  /// A quick test that may say yes in vain.
  bool mayBePending(Operand operand) const { return (marksFrom(operand.code) & onesFor(operand)) != 0; }
  bool mayHoldUp(const Inst& inst) const {
    bool any = false;
    for (unsigned slot = 0; slot < inst.numOperands; ++slot)
      any |= mayBePending(inst.operands[slot]);
    return any;
  }
  /// Tightens `wait` so that these queues are done with the registers.
  void require(Wait& wait, unsigned first, unsigned count, QueueSet queues);
  /// Tightens `wait` so that these queues are empty.
  void requireIdle(Wait& wait, QueueSet queues) const;
  void apply(Wait wait);

private:
  static uint64_t onesFor(Operand operand) { return (uint64_t{1} << operand.dwords) - 1; }
  /// At least 57 marks.
  uint64_t marksFrom(unsigned reg) const {
    static_assert(std::endian::native == std::endian::little);
    uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(marks_.data()) + reg / 8, sizeof bits);
    return bits >> reg % 8;
  }
  void set(unsigned reg, unsigned queue, uint32_t number);
  /// Forgets what has retired, and returns the queues for which the register still waits.
  QueueSet pendingQueues(unsigned reg);

  // Operations are numbered in each queue. Those above `retired_`, up to `issued_`, may be in flight.
  std::array<uint32_t, kQueues> issued_{}, retired_{};
  QueueSet busy_ = 0;
  std::array<uint64_t, reg::kEnd / 64 + 1> marks_{}; ///< registers whose `queues_` is not empty
  std::array<QueueSet, reg::kEnd> queues_{};         ///< those whose `numbers_` are set
  std::array<std::array<uint32_t, kQueues>, reg::kEnd> numbers_;
  std::vector<InFlight::Entry> merged_;
};

} // namespace swell::finalizer
