#include "emu/CycleModel.h"

#include "target/Matrices.h"

#include <algorithm>

namespace swell::emu {
namespace {

struct Cost {
  unsigned issue;   ///< cycles before the next instruction can start, for each 32 lanes of a vector instruction
  unsigned latency; ///< further cycles before the result is there
};

/// By Unit.
constexpr Cost kCosts[] = {
    {1, 0},   // Control
    {1, 1},   // Salu
    {1, 19},  // Smem
    {1, 4},   // Valu
    {4, 6},   // Trans
    {16, 22}, // Double
    {32, 4},  // Matrix
    {1, 19},  // Lds
    {1, 319}, // Vmem
    {1, 319}, // Flat
    {1, 15},  // Export
};
static_assert(std::size(kCosts) == static_cast<size_t>(Unit::Export) + 1);

constexpr unsigned kTakenBranchCycles = 8;

} // namespace

void CycleModel::issue(const Instruction& instruction) {
  if (instruction.opcode() == Opcode::s_delay_alu)
    return;
  for (mc::Operand read : instruction.reads)
    now_ = std::max(now_, *std::max_element(&ready_[read.code], &ready_[read.code] + read.dwords));

  const Unit unit = instruction.info->unit;
  Cost cost = kCosts[static_cast<size_t>(unit)];
  if (instruction.info->isMfma())
    cost.issue = passes_ * mfmaPasses(target_, instruction.opcode());
  now_ += cost.issue * (unit >= Unit::Valu && unit != Unit::Matrix ? passes_ : 1);
  const uint64_t finish = now_ + cost.latency;
  // The results of memory instructions are paid for at the wait.
  for (mc::Operand write : instruction.writes)
    std::fill_n(&ready_[write.code], write.dwords, instruction.queues ? 0 : finish);

  for (size_t queue = 0; instruction.queues >> queue; ++queue) {
    if (!instruction.enters(static_cast<Queue>(queue)))
      continue;
    Timeline& timeline = timelines_[static_cast<size_t>(kQueueInfo[queue].counter)];
    now_ = std::max(now_, timeline.finishOf(kMaxInFlight - 1));
    const uint64_t inOrder = std::max(finish, timeline.finishOf(0));
    timeline.finish[timeline.issued++ % timeline.finish.size()] = inOrder;
  }
}

void CycleModel::takeBranch() { now_ += kTakenBranchCycles; }

void CycleModel::wait(Counter counter, unsigned count) {
  now_ = std::max(now_, timelines_[static_cast<size_t>(counter)].finishOf(count));
}

} // namespace swell::emu
