// Which memory operations are in flight, and which registers wait for them.
//
// Operations of one kind form a queue. If a queue retires in order, then an operation with n later ones in its queue is
// done once the counter is n or less, whatever else shares the counter.
#pragma once

#include "finalize/Prefixes.h"

#include <cstring>

namespace swell::finalizer {

enum class Queue : uint8_t { VectorLoad, ImageLoad, Store, ScratchStore, Lds, Scalar, ParamLoad, Export };
constexpr size_t kQueues = 8;

using QueueSet = uint8_t;
constexpr QueueSet kAllQueues = UINT8_MAX;

template <typename... Queues>
constexpr QueueSet queueSet(Queues... queues) {
  return ((1U << static_cast<unsigned>(queues)) | ...);
}

struct QueueInfo {
  Counter counter;
  uint8_t maxCount; ///< the largest count that can be waited for: the field's largest value means no wait
  bool inOrder;
};

// Indexed by Queue. Source: "RDNA 3 Instruction Set Architecture", 5.6.
constexpr QueueInfo kQueueInfo[kQueues] = {
    {Counter::Load, mc::waitcnt::kVm.max() - 1, true},
    {Counter::Load, mc::waitcnt::kVm.max() - 1, true},
    {Counter::Store, 0, false},
    {Counter::Store, 0, false},
    {Counter::Lgkm, mc::waitcnt::kLgkm.max() - 1, true},
    {Counter::Lgkm, 0, false},
    {Counter::Export, mc::waitcnt::kExp.max() - 1, true},
    {Counter::Export, 0, false},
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
