// Breaks in runs of memory instructions.
//
// With XNACK, a page fault makes a whole run of scalar or of vector memory instructions start again, so none of them
// may overwrite what any of them reads, in registers or in memory. Any other instruction ends a run. Source: LLVM's
// GCNHazardRecognizer.cpp, "soft clauses".
//
// Needs:      waits and hazard cures planned, as they end runs too.
// Guarantees: an instruction that overwrites its own source is alone in its run, and no store follows a load in one.
// Cost:       one sweep in layout order, as only falling through carries a run into another block.
#include "finalize/Passes.h"

#include <bitset>

namespace swell::finalizer {
namespace {

enum class RunKind : uint8_t { None, Scalar, Vector };

RunKind runKindOf(Unit unit) {
  return unit == Unit::Smem                         ? RunKind::Scalar
         : unit == Unit::Vmem || unit == Unit::Flat ? RunKind::Vector
                                                    : RunKind::None;
}

class Run {
public:
  void end() { kind_ = RunKind::None; }

  /// Returns whether the run must be ended before the instruction, which then starts another.
  bool add(const Inst& inst, RunKind kind) {
    if (kind != kind_) {
      start(inst, kind);
      return false;
    }
    const bool storesAfterLoad = inst.info().has(trait::Stores) && writes_.any();
    note(inst);
    if (!storesAfterLoad && (reads_ & writes_).none())
      return false;
    start(inst, kind);
    return true;
  }

private:
  void start(const Inst& inst, RunKind kind) {
    kind_ = kind;
    reads_.reset();
    writes_.reset();
    note(inst);
  }

  void note(const Inst& inst) {
    forEachRegister(inst.sources(), [&](unsigned reg) { reads_[reg] = true; });
    forEachRegister(inst.defs(), [&](unsigned reg) { writes_[reg] = true; });
  }

  RunKind kind_ = RunKind::None;
  std::bitset<reg::kEnd> reads_, writes_;
};

} // namespace

void planReplayBreaks(const ir::MachineFunction& fn, Prefixes& prefixes) {
  if (!fn.target.has(Feature::Xnack))
    return;
  Run run;
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index) {
    const std::vector<Inst>& insts = fn.blocks[index].insts;
    const std::span<Prefix> before = prefixes.of(index);
    for (size_t at = 0; at < insts.size(); ++at) {
      if (insts[at].opcode == Opcode::fence)
        continue;
      const RunKind kind = runKindOf(insts[at].info().unit);
      if (kind == RunKind::None || before[at].instructions(fn.target) != 0)
        run.end();
      if (kind != RunKind::None && run.add(insts[at], kind))
        before[at].idleStates = 1;
    }
  }
}

} // namespace swell::finalizer
