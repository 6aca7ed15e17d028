// s_delay_alu.
//
// A VALU instruction whose source is not ready stalls the whole pipeline, unless it is told to wait before it issues,
// which lets another wave go first. The hint changes no result. Source: "RDNA 3 Instruction Set Architecture", 5.7.
//
// Needs:      all other prefixes planned, as one hint can serve a second instruction at a distance that counts them.
// Guarantees: only VALU instructions are delayed, so no hint is inside a clause.
// Cost:       one sweep in layout order. A block that nothing falls into starts with nothing in flight.
#include "finalize/Latency.h"
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

using namespace mc::delay_alu;

/// What a hint can name. Each pipe counts its own instructions.
enum Pipe : uint8_t { kValu, kTrans, kSalu, kPipes };

struct PipeInfo {
  uint8_t firstCode; ///< for the latest instruction
  uint8_t reach;     ///< how many there are codes for
};
constexpr PipeInfo kPipeInfo[kPipes] = {{1, 4}, {5, 3}, {9, 1}};

constexpr Pipe pipeOf(Unit unit) { return unit == Unit::Salu ? kSalu : unit == Unit::Trans ? kTrans : kValu; }

constexpr uint32_t kLongTime = 64;
constexpr unsigned kMaxSkip = 5;

class DelayPlanner {
public:
  explicit DelayPlanner(const Target& target) : target_(target) {}

  void drain() { cycle_ += kLongTime; }

  void plan(const ir::MachineBlock& block, std::span<Prefix> prefixes) {
    halfUsed_ = nullptr;
    for (size_t at = 0; at < block.insts.size();) {
      const std::span<const Inst> issue = issueAt(block, at);
      Prefix& prefix = prefixes[at];
      at += issue.size();
      if (!prefix.empty())
        passPrefix(prefix);
      if (issue[0].opcode == Opcode::fence)
        continue;
      const InstructionInfo& info = issue[0].info();
      if (info.isValu())
        delay(issue, prefix);
      else if (isPerLane(info) || isCall(issue[0]))
        drain(); // memory instructions wait for VALU results by themselves
      if (isAlu(info))
        record(issue, info.unit);
      cycle_ += timingOf(info.unit).issue;
      ++position_;
    }
  }

private:
  struct Writer {
    uint32_t ready;       ///< the cycle
    uint32_t number : 30; ///< in its pipe
    uint32_t pipe : 2;
  };

  void passPrefix(const Prefix& prefix) {
    const unsigned instructions = prefix.instructions(target_);
    position_ += instructions;
    cycle_ += instructions;
    counts_[kValu] += prefix.filler != Filler::None ? 1 : 0;
    if ((prefix.depctrZeros & mc::depctr::kVaVdst.mask()) != 0)
      drain();
  }

  void delay(std::span<const Inst> issue, Prefix& prefix) {
    constexpr uint32_t kFar = UINT32_MAX;
    std::array<uint32_t, kPipes> nearest{kFar, kFar, kFar};
    uint32_t ready = cycle_;
    for (const Inst& inst : issue) {
      forEachRegister(inst.sources(), [&](unsigned reg) {
        const Writer writer = writers_[reg];
        const uint32_t distance = writer.ready > cycle_ ? counts_[writer.pipe] - writer.number : kFar;
        nearest[writer.pipe] = std::min(nearest[writer.pipe], distance);
        ready = std::max(ready, writer.ready);
      });
    }
    if (ready == cycle_)
      return;
    cycle_ = ready;
    std::array<unsigned, kPipes> codes{};
    unsigned count = 0;
    for (unsigned pipe = 0; pipe < kPipes; ++pipe)
      if (nearest[pipe] < kPipeInfo[pipe].reach)
        codes[count++] = kPipeInfo[pipe].firstCode + nearest[pipe];
    if (count != 0)
      emit(codes[0], codes[1], prefix);
  }

  void emit(unsigned first, unsigned second, Prefix& prefix) {
    if (const unsigned skip = position_ - halfUsedAt_; second == 0 && halfUsed_ != nullptr && skip <= kMaxSkip) {
      halfUsed_->delay = static_cast<uint16_t>(kSecond.with(kSkip.with(halfUsed_->delay, skip), first));
      halfUsed_ = nullptr;
      return;
    }
    prefix.delay = static_cast<uint16_t>(kSecond.with(kFirst.with(0, first), second));
    halfUsed_ = second == 0 ? &prefix : nullptr;
    halfUsedAt_ = position_;
  }

  void record(std::span<const Inst> issue, Unit unit) {
    const Writer writer{cycle_ + timingOf(unit).latency, ++counts_[pipeOf(unit)], pipeOf(unit)};
    for (const Inst& inst : issue)
      forEachRegister(inst.defs(), [&](unsigned reg) { writers_[reg] = writer; });
  }

  const Target& target_;
  std::array<Writer, reg::kAgpr0> writers_{};
  std::array<uint32_t, kPipes> counts_{};
  uint32_t cycle_ = 0;
  uint32_t position_ = 0;      ///< instructions so far, without hints
  Prefix* halfUsed_ = nullptr; ///< the last hint, if it has room for another
  uint32_t halfUsedAt_ = 0;
};

} // namespace

void planDelays(const ir::MachineFunction& fn, Prefixes& prefixes) {
  if (!fn.target.has(Feature::DelayAlu))
    return;
  DelayPlanner planner(fn.target);
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index) {
    planner.plan(fn.blocks[index], prefixes.of(index));
    if (!fallsThrough(fn.blocks[index]))
      planner.drain();
  }
}

} // namespace swell::finalizer
