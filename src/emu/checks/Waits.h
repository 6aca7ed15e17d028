// Checks that no register is used while a load into it may be in flight.
//
// Instructions take effect at once, so this keeps the operations that hardware might not have finished. One counts as
// finished only when a wait proves it. If its queue is in order, a count of N proves all but the queue's last N,
// whatever else shares the counter. Otherwise only a count of 0 proves anything.
#pragma once

#include "emu/Instruction.h"

#include <deque>

namespace swell::emu {

class Program;

class WaitChecker {
public:
  explicit WaitChecker(const Program& program) : program_(program) {}

  void issue(const Instruction& instruction) {
    if (pendingResults_ != 0)
      checkRegisters(instruction);
    if (instruction.queues != 0)
      enqueue(instruction);
  }

  void wait(Counter counter, unsigned count);

  /// Oldest first.
  const std::deque<const Instruction*>& inFlight(Queue queue) const { return queues_[static_cast<size_t>(queue)]; }

private:
  void checkRegisters(const Instruction& instruction) const;
  /// Faults on any load in flight to `reg`, except in the queue `exempt`, a bit as in Instruction::queues.
  void checkRegister(unsigned reg, std::string_view use, unsigned exempt) const;
  void enqueue(const Instruction& instruction);
  void retire(size_t queue, size_t remaining);
  void countResults(const Instruction& instruction, int change);

  const Program& program_;
  int pendingResults_ = 0;
  std::array<uint8_t, reg::kAgpr0> pendingWrites_{};
  std::array<std::deque<const Instruction*>, kQueues> queues_;
};

} // namespace swell::emu
