// Checks that no register is used while a load into it may be in flight, or overwritten while an export may read it.
//
// Instructions take effect at once, so this keeps the operations that hardware might not have finished. One counts as
// finished only when a wait proves it. If its queue is in order, a count of N proves all but the queue's last N,
// whatever else shares the counter. Otherwise only a count of 0 proves anything.
#pragma once

#include "emu/Instruction.h"

#include <deque>
#include <vector>

namespace swell::emu {

class Program;

class WaitChecker {
public:
  WaitChecker(const Target& target, const Program& program) : target_(target), program_(program) {}

  void issue(const Instruction& instruction) {
    if (pendingOperands_ != 0)
      checkRegisters(instruction);
    if (instruction.queues != 0)
      enqueue(instruction);
  }

  void wait(Counter counter, unsigned count);

  /// The instruction just issued reads a register that its encoding does not name.
  void checkRead(unsigned reg) const {
    if (pendingWrites_[reg] != 0)
      checkRegister(reg, "read", &Instruction::writes, WriteOrder::None);
  }

  /// The instruction just issued fills these bytes of LDS.
  void noteLoadIntoLds(uint32_t address, unsigned bytes);
  bool isFillingLds() const { return !ldsFills_.empty(); }
  void checkLdsAccess(uint32_t address, unsigned bytes) const {
    if (isFillingLds())
      checkLdsFills(address, bytes);
  }
  /// Faults if any operation is in flight.
  void requireIdle(std::string_view rule) const;

  /// Oldest first.
  const std::deque<const Instruction*>& inFlight(Queue queue) const { return queues_[static_cast<size_t>(queue)]; }

private:
  struct LdsFill {
    uint64_t load; ///< its number among the vector loads
    uint32_t begin;
    uint32_t end;
  };

  void checkRegisters(const Instruction& instruction) const;
  /// Faults on any operation in flight that has `reg` in this list, unless its write order is `exempt`.
  void checkRegister(unsigned reg, std::string_view use, RegisterList Instruction::* list, WriteOrder exempt) const;
  void checkLdsFills(uint32_t address, unsigned bytes) const;
  bool isInOrder(size_t queue) const;
  /// The wait that proves an operation with `later` others behind it.
  std::string waitFor(size_t queue, size_t later) const;
  void enqueue(const Instruction& instruction);
  void retire(size_t queue, size_t remaining);
  void count(const Instruction& instruction, size_t queue, int change);

  const Target& target_;
  const Program& program_;
  int pendingOperands_ = 0;
  std::array<uint8_t, reg::kEnd> pendingWrites_{};
  std::array<uint8_t, reg::kEnd> pendingReads_{};
  std::array<std::deque<const Instruction*>, kQueues> queues_;
  uint64_t vectorLoads_ = 0;
  std::vector<LdsFill> ldsFills_;
};

} // namespace swell::emu
