#include "finalize/Scoreboard.h"

namespace swell::finalizer {

void Scoreboard::load(const InFlight& state) {
  // All earlier numbers retire, so no register needs clearing. The gap leaves room for the oldest entry.
  retired_ = issued_;
  forEachBit(state.busy, [&](unsigned queue) { issued_[queue] += info_[queue].maxCount + 1; });
  busy_ = state.busy;
  for (const auto [key, later] : state.entries)
    set(key / kQueues, key % kQueues, issued_[key % kQueues] - later);
}

bool Scoreboard::addTo(InFlight& state) {
  bool grew = (busy_ & ~state.busy) != 0;
  state.busy |= busy_;
  if ((busy_ & ~kStores) == 0)
    return grew;

  merged_.clear();
  auto known = state.entries.cbegin();
  const auto add = [&](unsigned reg, unsigned queue) {
    const uint32_t later = std::min<uint32_t>(issued_[queue] - numbers_[reg][queue], info_[queue].maxCount);
    const InFlight::Entry entry{static_cast<uint16_t>(reg * kQueues + queue), static_cast<uint8_t>(later)};
    while (known != state.entries.cend() && known->key < entry.key)
      merged_.push_back(*known++);
    const bool isKnown = known != state.entries.cend() && known->key == entry.key;
    const bool isNews = !isKnown || entry.later < known->later;
    merged_.push_back(isNews ? entry : *known);
    known += isKnown ? 1 : 0;
    grew |= isNews;
  };
  for (unsigned word = 0; word < marks_.size(); ++word) {
    forEachBit(marks_[word], [&](unsigned bit) {
      const unsigned reg = word * 64 + bit;
      forEachBit(pendingQueues(reg), [&](unsigned queue) { add(reg, queue); });
    });
  }
  if (grew) {
    merged_.insert(merged_.end(), known, state.entries.cend());
    state.entries = merged_;
  }
  return grew;
}

void Scoreboard::issue(QueueSet queues) {
  forEachBit(queues, [&](unsigned queue) { queues |= info_[queue].countsWith; });
  busy_ |= queues;
  forEachBit(queues, [&](unsigned queue) { ++issued_[queue]; });
}

void Scoreboard::attach(Operand registers, QueueSet queues) {
  if (!registers.isVectorReg() && scalarsOf(registers) == 0 && registers.code != kLdsContents)
    return;
  forEachBit(queues, [&](unsigned queue) {
    for (unsigned offset = 0; offset < registers.dwords; ++offset)
      set(registers.code + offset, queue, issued_[queue]);
  });
}

void Scoreboard::set(unsigned reg, unsigned queue, uint32_t number) {
  numbers_[reg][queue] = number;
  queues_[reg] |= 1U << queue;
  marks_[reg / 64] |= uint64_t{1} << reg % 64;
}

QueueSet Scoreboard::pendingQueues(unsigned reg) {
  QueueSet& queues = queues_[reg];
  forEachBit(queues, [&](unsigned queue) {
    if (numbers_[reg][queue] <= retired_[queue])
      queues &= ~(1U << queue);
  });
  if (queues == 0)
    marks_[reg / 64] &= ~(uint64_t{1} << reg % 64);
  return queues;
}

void Scoreboard::require(Wait& wait, unsigned first, unsigned count, QueueSet queues) {
  for (unsigned reg = first; reg < first + count; ++reg) {
    forEachBit(static_cast<QueueSet>(pendingQueues(reg) & queues), [&](unsigned queue) {
      wait.tighten(info_[queue].counter, std::min<uint32_t>(issued_[queue] - numbers_[reg][queue], maxCountOf(queue)));
    });
  }
}

void Scoreboard::requireIdle(Wait& wait, QueueSet queues) const {
  forEachBit(static_cast<QueueSet>(queues & busy_), [&](unsigned queue) { wait.tighten(info_[queue].counter, 0); });
}

void Scoreboard::apply(Wait wait) {
  forEachBit(busy_, [&](unsigned queue) {
    const unsigned count = wait[info_[queue].counter];
    if (count == 0)
      busy_ &= ~(1U << queue);
    if (count == 0 || (count <= maxCountOf(queue) && count < issued_[queue] - retired_[queue]))
      retired_[queue] = issued_[queue] - count;
  });
}

} // namespace swell::finalizer
