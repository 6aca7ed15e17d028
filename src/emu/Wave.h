// The state of one wave.
#pragma once

#include "emu/CycleModel.h"
#include "emu/Fault.h"
#include "emu/Instruction.h"
#include "emu/Memory.h"
#include "emu/Stage.h"
#include "emu/checks/Hazards.h"
#include "emu/checks/ScalarCache.h"
#include "emu/checks/Waits.h"

#include <bit>
#include <memory>

namespace swell::emu {

class Program;

/// The MODE register. Half precision shares the fields of double precision.
struct Mode {
  static constexpr uint32_t kIndexesVgprs = 1 << 27;

  uint32_t bits = 0;

  /// 0 is to nearest even, 1 upward, 2 downward and 3 toward zero.
  unsigned rounding(bool isSingle) const { return bits >> (isSingle ? 0 : 2) & 3; }
  bool keepsInputDenormals(bool isSingle) const { return bits >> (isSingle ? 4 : 6) & 1; }
  bool keepsOutputDenormals(bool isSingle) const { return bits >> (isSingle ? 5 : 7) & 1; }
  bool clampsNanToZero() const { return bits >> 8 & 1; }
  bool isIeee() const { return bits >> 9 & 1; }
  bool saturatesHalf() const { return bits >> 23 & 1; }
  bool indexesVgprs() const { return bits & kIndexesVgprs; }
};

/// How many times a wave has come to each half of the work-group's barrier.
struct BarrierState {
  uint64_t signalled = 0;
  uint64_t awaited = 0;
  uint64_t* signalledInGroup = nullptr; ///< the most of any wave
};

struct Wave {
  enum class State : uint8_t { Running, AtBarrier, Ended };

  /// Registers start as zero, and LDS and scratch as empty.
  Wave(const Target& target, Program& program, Memory& memory, unsigned vgprCount, unsigned agprCount = 0)
      : target(target), size(target.waveSize), agprGap(reg::kAgpr0 - vgprCount), memory(memory),
        vgprs(size_t{vgprCount + agprCount} * size), waits(target, program), hazards(target, program) {}

  /// The lanes of a VGPR or an AGPR, followed by those of the next.
  uint32_t* lanes(Reg vgpr) { return &vgprs[size_t{size} * (vgpr - (vgpr >= reg::kAgpr0 ? agprGap : reg::kVgpr0))]; }

  uint64_t allLanes() const { return ~uint64_t{0} >> (64 - size); }
  uint64_t pair(Reg sgpr) const { return sgprs[sgpr] | uint64_t{sgprs[sgpr + 1]} << 32; }
  uint64_t exec() const { return pair(reg::kExec) & allLanes(); }
  /// Lane 0 if none is active.
  unsigned firstActiveLane() const { return exec() ? std::countr_zero(exec()) : 0; }

  /// 64 bits, of which the caller uses as many as the operand has.
  uint64_t read(const Source& scalar) const {
    if (scalar.kind == Source::Kind::Sgpr)
      return pair(scalar.reg);
    if (scalar.kind == Source::Kind::Constant)
      return scalar.constant;
    return scalar.reg == reg::kScc ? scc : (pair(scalar.reg == reg::kVccz ? reg::kVcc : reg::kExec) & allLanes()) == 0;
  }

  const uint32_t* descriptor(mc::Operand tuple) const {
    if (tuple.code >= reg::kVcc)
      fault("bad-descriptor", "a descriptor must be in SGPRs");
    return &sgprs[tuple.code];
  }

  void write(mc::Operand scalar, uint64_t value) {
    if (!scalar.present() || scalar.code == reg::kNull)
      return;
    sgprs[scalar.code] = static_cast<uint32_t>(value);
    if (scalar.dwords == 2)
      sgprs[scalar.code + 1] = static_cast<uint32_t>(value >> 32);
  }

  /// Returns once at most `count` operations are left on the counter.
  void wait(Counter counter, unsigned count) {
    waits.wait(counter, count);
    if (counter == Counter::Km && count == 0)
      scalarCache.finishLoads();
    if (cycleModel)
      cycleModel->wait(counter, count);
  }

  /// Shortens the wave's turn, as it may be waiting for another wave to change memory.
  void notePoll() { turn -= 256; }

  const Target& target;
  const unsigned size;
  const unsigned agprGap; ///< from an AGPR's code to its place in `vgprs`
  State state = State::Running;
  bool scc = false;
  Mode mode;
  BarrierState barrier;
  uint64_t flatScratch = 0; ///< where it is a hardware register
  uint64_t pc = 0;          ///< of the next instruction
  int64_t turn = 0;         ///< instructions left before another wave runs
  uint64_t executed = 0;    ///< also serves as the wave's clock

  StageState stage;
  Memory& memory;
  uint8_t* lds = nullptr; ///< padded to whole dwords
  uint32_t ldsBytes = 0;
  std::vector<uint8_t> scratch;                   ///< lane after lane
  uint32_t scratchBytes = 0;                      ///< of one lane
  std::array<uint32_t, reg::kExecHi + 2> sgprs{}; ///< with one to spare for `pair`
  std::vector<uint32_t> vgprs;                    ///< and then the AGPRs

  WaitChecker waits;
  HazardChecker hazards;
  ScalarCacheChecker scalarCache;
  std::unique_ptr<CycleModel> cycleModel; ///< only if statistics are wanted
};

template <class Visit>
void forEachLane(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1)
    visit(static_cast<unsigned>(std::countr_zero(mask)));
}

} // namespace swell::emu
