#include "emu/checks/Waits.h"

#include "emu/Program.h"

namespace swell::emu {
namespace {

struct CounterNames {
  std::string_view shared;
  std::string_view split;
};

/// By Counter.
constexpr CounterNames kCounterNames[] = {{"vmcnt", "loadcnt"}, {"vscnt", "storecnt"}, {"lgkmcnt", "dscnt"},
                                          {"lgkmcnt", "kmcnt"}, {"expcnt", "expcnt"},  {"", "samplecnt"},
                                          {"", "bvhcnt"}};
static_assert(std::size(kCounterNames) == static_cast<size_t>(Counter::Count));

constexpr size_t kVectorLoads = static_cast<size_t>(Queue::VectorLoad);

/// These queues stand for the reading of sources, and the others for the writing of results.
bool holdsSources(size_t queue) {
  return queue == static_cast<size_t>(Queue::Export) || queue == static_cast<size_t>(Queue::StoreData);
}

} // namespace

void WaitChecker::checkRegisters(const Instruction& instruction) const {
  for (mc::Operand read : instruction.reads)
    for (unsigned reg = read.code; reg < read.code + read.dwords; ++reg)
      if (pendingWrites_[reg] != 0)
        checkRegister(reg, "read", &Instruction::writes, WriteOrder::None);
  for (mc::Operand write : instruction.writes) {
    for (unsigned reg = write.code; reg < write.code + write.dwords; ++reg) {
      if (pendingWrites_[reg] != 0)
        checkRegister(reg, "overwritten", &Instruction::writes, instruction.writeOrder);
      if (pendingReads_[reg] != 0)
        checkRegister(reg, "overwritten", &Instruction::holds, WriteOrder::None);
    }
  }
  if (instruction.writesExec && pendingReads_[reg::kExec] != 0)
    checkRegister(reg::kExec, "overwritten", &Instruction::holds, WriteOrder::None);
}

void WaitChecker::checkRegister(unsigned reg, std::string_view use, RegisterList Instruction::* list,
                                WriteOrder exempt) const {
  const bool isHeld = list == &Instruction::holds;
  for (size_t queue = 0; queue < kQueues; ++queue) {
    const std::deque<const Instruction*>& operations = queues_[queue];
    for (size_t later = 0; holdsSources(queue) == isHeld && later < operations.size(); ++later) {
      const Instruction& operation = *operations[operations.size() - 1 - later];
      const bool isOrdered = exempt != WriteOrder::None && operation.writeOrder == exempt;
      if (!isOrdered && (operation.*list).overlaps(mc::Operand::of(static_cast<Reg>(reg))))
        fault("missing-wait", registerName(reg) + " is " + std::string(use) + " without a wait for " +
                                  waitFor(queue, later) + "; it is " + (isHeld ? "read late" : "loaded") + " at " +
                                  program_.describe(operation.address));
    }
  }
}

void WaitChecker::noteLoadIntoLds(uint32_t address, unsigned bytes) {
  if (!ldsFills_.empty() && ldsFills_.back().load == vectorLoads_ && ldsFills_.back().end == address)
    ldsFills_.back().end += bytes;
  else
    ldsFills_.push_back({vectorLoads_, address, address + bytes});
}

void WaitChecker::checkLdsFills(uint32_t address, unsigned bytes) const {
  const std::deque<const Instruction*>& loads = queues_[kVectorLoads];
  for (const LdsFill& fill : ldsFills_)
    if (const size_t later = vectorLoads_ - fill.load; address < fill.end && fill.begin < address + bytes)
      fault("missing-wait", "LDS at offset " + std::to_string(address) + " is used without a wait for " +
                                waitFor(kVectorLoads, later) + "; it is loaded at " +
                                program_.describe(loads[loads.size() - 1 - later]->address));
}

void WaitChecker::requireIdle(std::string_view rule) const {
  for (size_t queue = 0; queue < kQueues; ++queue)
    if (!queues_[queue].empty())
      fault(rule, "there is no wait for " + waitFor(queue, 0) + " after " +
                      program_.describe(queues_[queue].back()->address));
}

bool WaitChecker::isInOrder(size_t queue) const {
  return kQueueInfo[queue].inOrder &&
         !(target_.isIn(isa::Gcn) && std::ranges::any_of(queues_[queue], &Instruction::breaksOrder));
}

std::string WaitChecker::waitFor(size_t queue, size_t later) const {
  const CounterNames& names = kCounterNames[static_cast<size_t>(kQueueInfo[queue].counter)];
  return std::string(target_.has(Feature::SplitCounters) ? names.split : names.shared) + "(" +
         std::to_string(isInOrder(queue) ? later : 0) + ")";
}

void WaitChecker::enqueue(const Instruction& instruction) {
  vectorLoads_ += instruction.enters(Queue::VectorLoad);
  for (size_t queue = 0; instruction.queues >> queue != 0; ++queue) {
    const bool inOrder = kQueueInfo[queue].inOrder;
    if (!instruction.enters(static_cast<Queue>(queue)) || (!inOrder && instruction.writes.empty()))
      continue;
    queues_[queue].push_back(&instruction);
    count(instruction, queue, +1);
    if (inOrder)
      retire(queue, kQueueInfo[queue].counter == Counter::Exp ? kMaxExportsInFlight : kMaxInFlight);
  }
}

void WaitChecker::wait(Counter counter, unsigned count) {
  for (size_t queue = 0; queue < kQueues; ++queue)
    if (kQueueInfo[queue].counter == counter && queues_[queue].size() > count && (count == 0 || isInOrder(queue)))
      retire(queue, count);
  // A store that has finished has read its data.
  if (counter == Counter::Vm && count == 0)
    retire(static_cast<size_t>(Queue::StoreData), 0);
}

void WaitChecker::retire(size_t queue, size_t remaining) {
  std::deque<const Instruction*>& operations = queues_[queue];
  for (; operations.size() > remaining; operations.pop_front())
    count(*operations.front(), queue, -1);
  if (queue == kVectorLoads)
    std::erase_if(ldsFills_, [&](const LdsFill& fill) { return vectorLoads_ - fill.load >= operations.size(); });
}

void WaitChecker::count(const Instruction& instruction, size_t queue, int change) {
  std::array<uint8_t, reg::kEnd>& pending = holdsSources(queue) ? pendingReads_ : pendingWrites_;
  for (mc::Operand operand : holdsSources(queue) ? instruction.holds : instruction.writes) {
    pendingOperands_ += change;
    for (unsigned reg = operand.code; reg < operand.code + operand.dwords; ++reg)
      pending[reg] = static_cast<uint8_t>(pending[reg] + change);
  }
}

} // namespace swell::emu
