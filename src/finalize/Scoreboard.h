// Which memory operations are in flight, and which registers wait for them.
#pragma once

#include "finalize/Counters.h"

#include <cstring>

namespace swell::finalizer {

/// Stands for all of LDS, which loads can write too. No operand has this code.
constexpr Reg kLdsContents = 254;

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
  explicit Scoreboard(const Target& target) : info_(queueTableOf(target)) {}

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
  /// The most that a wait may leave in flight behind an operation of the queue.
  unsigned maxCountOf(unsigned queue) const { return (busy_ & info_[queue].upsetBy) != 0 ? 0 : info_[queue].maxCount; }
  void set(unsigned reg, unsigned queue, uint32_t number);
  /// Forgets what has retired, and returns the queues for which the register still waits.
  QueueSet pendingQueues(unsigned reg);

  QueueTable info_;
  // Operations are numbered in each queue. Those above `retired_`, up to `issued_`, may be in flight.
  std::array<uint32_t, kQueues> issued_{}, retired_{};
  QueueSet busy_ = 0;
  std::array<uint64_t, reg::kEnd / 64 + 1> marks_{}; ///< registers whose `queues_` is not empty
  std::array<QueueSet, reg::kEnd> queues_{};         ///< those whose `numbers_` are set
  std::array<std::array<uint32_t, kQueues>, reg::kEnd> numbers_;
  std::vector<InFlight::Entry> merged_;
};

} // namespace swell::finalizer
