#include "emu/checks/Waits.h"

#include "emu/Program.h"

#include <bit>

namespace swell::emu {
namespace {

/// By Counter.
constexpr std::string_view kCounterNames[] = {"vmcnt", "vscnt", "lgkmcnt", "expcnt"};

/// Loads of one in-order queue write a register in the order of their issue. A flat load, which is in two, may not.
unsigned orderingQueue(const Instruction& instruction) {
  const bool isOrdered =
      std::has_single_bit(instruction.queues) && kQueueInfo[std::countr_zero(instruction.queues)].inOrder;
  return isOrdered ? instruction.queues : 0;
}

} // namespace

void WaitChecker::checkRegisters(const Instruction& instruction) const {
  for (mc::Operand read : instruction.reads)
    for (unsigned reg = read.code; reg < read.code + read.dwords; ++reg)
      if (pendingWrites_[reg] != 0)
        checkRegister(reg, "read", 0);
  for (mc::Operand write : instruction.writes)
    for (unsigned reg = write.code; reg < write.code + write.dwords; ++reg)
      if (pendingWrites_[reg] != 0)
        checkRegister(reg, "overwritten", orderingQueue(instruction));
}

void WaitChecker::checkRegister(unsigned reg, std::string_view use, unsigned exempt) const {
  for (size_t queue = 0; queue < kQueues; ++queue) {
    const std::deque<const Instruction*>& loads = queues_[queue];
    for (size_t later = 0; later < loads.size(); ++later) {
      const Instruction& load = *loads[loads.size() - 1 - later];
      if (load.queues == exempt || !load.writes.overlaps(mc::Operand::of(static_cast<Reg>(reg))))
        continue;
      const QueueInfo& info = kQueueInfo[queue];
      fault("missing-wait", registerName(reg) + " is " + std::string(use) + " without a wait for " +
                                std::string(kCounterNames[static_cast<size_t>(info.counter)]) + "(" +
                                std::to_string(info.inOrder ? later : 0) + "); it is loaded at " +
                                program_.describe(load.address));
    }
  }
}

void WaitChecker::enqueue(const Instruction& instruction) {
  for (size_t queue = 0; queue < kQueues; ++queue) {
    const bool inOrder = kQueueInfo[queue].inOrder;
    if (!instruction.enters(static_cast<Queue>(queue)) || (!inOrder && instruction.writes.empty()))
      continue;
    queues_[queue].push_back(&instruction);
    countResults(instruction, +1);
    if (inOrder)
      retire(queue, kMaxInFlight);
  }
}

void WaitChecker::wait(Counter counter, unsigned count) {
  for (size_t queue = 0; queue < kQueues; ++queue)
    if (kQueueInfo[queue].counter == counter && (kQueueInfo[queue].inOrder || count == 0))
      retire(queue, count);
}

void WaitChecker::retire(size_t queue, size_t remaining) {
  for (std::deque<const Instruction*>& operations = queues_[queue]; operations.size() > remaining;
       operations.pop_front())
    countResults(*operations.front(), -1);
}

void WaitChecker::countResults(const Instruction& instruction, int change) {
  for (mc::Operand write : instruction.writes) {
    pendingResults_ += change;
    for (unsigned reg = write.code; reg < write.code + write.dwords; ++reg)
      pendingWrites_[reg] = static_cast<uint8_t>(pendingWrites_[reg] + change);
  }
}

} // namespace swell::emu
