// Sources: target/Costs.h for the units; the RDNA 3 manual, 5.7, for s_delay_alu; AMD's GCN and RDNA white papers for
// the widths of LDS and the first cache.
#include "emu/CycleModel.h"

#include "mc/Immediates.h"
#include "target/Costs.h"

#include <algorithm>
#include <cmath>

namespace swell::emu {
namespace {

/// GCN gives each SIMD of a compute unit a turn every four cycles.
constexpr unsigned kGcnCyclesPerUnit = 4;

/// Times that Costs.h does not have, in its units.
struct Rates {
  unsigned takenBranch;
  unsigned ldsDword;    ///< for a dword in each lane, when all SIMDs of the compute unit want their share
  unsigned memoryDword; ///< likewise
};
constexpr Rates kGcnRates{4, 2, 4}, kRdnaRates{8, 2, 2};

/// What a field of s_delay_alu names: from these codes on, the latest instruction of a kind and those before it.
enum Hint : uint8_t { kAfterVector = 1, kAfterTrans = 5, kAfterAccumulator = 8, kAfterScalar = 9 };

unsigned dataDwords(const Instruction& access) {
  const unsigned dataSource = access.info->format == Format::Mimg ? 0 : 1;
  const unsigned second = access.info->format == Format::Ds ? access.source(2).dwords : 0;
  return std::max({1U, unsigned{access.def(0).dwords}, access.source(dataSource).dwords + second});
}

} // namespace

void CycleModel::issue(const Instruction& instruction) {
  if (instruction.opcode() == Opcode::s_delay_alu)
    return noteHint(instruction.mods().imm);
  obeyHint();
  awaitSources(instruction);

  const uint64_t finish = instruction.isValu()           ? startVector(instruction)
                          : instruction.isVectorMemory() ? startMemory(instruction)
                                                         : startScalar(instruction);
  // The results of memory instructions are paid for at the wait.
  for (mc::Operand write : instruction.writes)
    std::fill_n(&ready_[write.code], write.dwords, instruction.queues ? 0 : finish);

  for (size_t queue = 0; instruction.queues >> queue; ++queue) {
    if (!instruction.enters(static_cast<Queue>(queue)))
      continue;
    auto& counter = counters_[static_cast<size_t>(kQueueInfo[queue].counter)];
    now_ = std::max(now_, counter.finishOf(kMaxInFlight - 1));
    counter.add(std::max(finish, counter.finishOf(0)));
  }
}

void CycleModel::noteHint(unsigned immediate) {
  using namespace mc::delay_alu;
  hints_ = kFirst.in(immediate) | uint64_t{kSecond.in(immediate)} << (8 * kSkip.in(immediate) + 4);
}

void CycleModel::obeyHint() {
  for (unsigned hints = hints_ & 0xff; hints != 0; hints >>= 4) {
    const unsigned hint = hints & 0xf;
    if (hint >= kAfterScalar)
      now_ = std::max(now_, scalarIssued_ + 2 + hint - kAfterScalar);
    else if (hint >= kAfterTrans && hint != kAfterAccumulator)
      now_ = std::max(now_, transResults_.finishOf(hint - kAfterTrans));
    else if (hint >= kAfterVector)
      now_ = std::max(now_, vectorResults_.finishOf(hint == kAfterAccumulator ? 0 : hint - kAfterVector));
  }
  hints_ >>= 8;
}

void CycleModel::awaitSources(const Instruction& instruction) {
  uint64_t ready = now_;
  for (mc::Operand read : instruction.reads)
    ready = std::max(ready, *std::max_element(&ready_[read.code], &ready_[read.code] + read.dwords));
  // Where s_delay_alu exists, a stall that it did not foretell happens in the pipe, and holds up all waves.
  if (instruction.isValu() && target_.has(Feature::DelayAlu))
    busy_[kVector] += ready - std::min(ready, std::max(now_, free_[kVector]));
  now_ = ready;
}

uint64_t CycleModel::occupy(Pipe pipe, unsigned time) {
  const uint64_t start = std::max(now_, free_[pipe]);
  free_[pipe] = start + time;
  busy_[pipe] += time;
  return start;
}

uint64_t CycleModel::startVector(const Instruction& instruction) {
  const Unit unit = instruction.info->unit;
  const IssueCost cost = issueCostOf(target_, instruction.opcode());
  const unsigned repeats = unit == Unit::Matrix ? 1 : passes();
  // RDNA has a transcendental unit beside the vector unit, and CDNA a matrix unit.
  const Pipe pipe = unit == Unit::Trans && isRdna_ ? kTrans : unit == Unit::Matrix && !isRdna_ ? kMatrix : kVector;
  if (pipe != kVector) {
    now_ = std::max(now_, free_[pipe]);
    now_ = occupy(kVector, repeats);
  }
  const uint64_t start = occupy(pipe, cost.issue * repeats);
  const uint64_t finish = start + cost.issue * (repeats - 1) + cost.latency;
  (unit == Unit::Trans ? transResults_ : vectorResults_).add(finish);
  now_ = start + 1;
  return finish;
}

uint64_t CycleModel::startMemory(const Instruction& instruction) {
  const Rates& rates = isRdna_ ? kRdnaRates : kGcnRates;
  const bool isLds = instruction.info->unit == Unit::Lds;
  const unsigned time = dataDwords(instruction) * passes() * (isLds ? rates.ldsDword : rates.memoryDword);
  const uint64_t start = occupy(isLds ? kLds : kMemory, time);
  now_ += passes();
  return start + issueCostOf(target_, instruction.opcode()).latency;
}

uint64_t CycleModel::startScalar(const Instruction& instruction) {
  const uint64_t start = now_++;
  if (instruction.opcode() == Opcode::s_nop)
    now_ += instruction.mods().imm & 0xf;
  if (instruction.info->unit != Unit::Control)
    ++busy_[kScalar];
  if (instruction.info->unit == Unit::Salu)
    scalarIssued_ = start;
  return start + issueCostOf(target_, instruction.opcode()).latency;
}

void CycleModel::takeBranch() { now_ += (isRdna_ ? kRdnaRates : kGcnRates).takenBranch; }

void CycleModel::wait(Counter counter, unsigned count) {
  now_ = std::max(now_, counters_[static_cast<size_t>(counter)].finishOf(count));
}

/// Mean-value analysis (Reiser and Lavenberg, 1980): a wave finds at each pipe the queue that one wave fewer would
/// form.
uint64_t CycleModel::cycles(unsigned residents) const {
  const auto busiest = static_cast<double>(std::ranges::max(busy_));
  const auto alone = static_cast<double>(std::max({now_, std::ranges::max(free_), uint64_t{1}}));
  std::array<double, kPipes> queued{};
  double lifetime = alone;
  for (unsigned waves = 1; waves <= residents; ++waves) {
    lifetime = alone;
    for (unsigned pipe = 0; pipe < kPipes; ++pipe)
      lifetime += static_cast<double>(busy_[pipe]) * queued[pipe];
    lifetime = std::max(lifetime, busiest * waves);
    for (unsigned pipe = 0; pipe < kPipes; ++pipe)
      queued[pipe] = waves * static_cast<double>(busy_[pipe]) * (1 + queued[pipe]) / lifetime;
  }
  return std::llround(lifetime / residents * (isRdna_ ? 1 : kGcnCyclesPerUnit));
}

} // namespace swell::emu
