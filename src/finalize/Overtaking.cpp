// Cures for gfx10.1's errata, in which one unit overtakes another.
//
//   VMEMtoScalarWrite   vector memory or LDS reads an SGPR, then scalar code writes it       wait for vm_vsrc
//   SMEMtoVectorWrite   a scalar load reads an SGPR, then VALU writes it                     any SALU instruction
//   VcmpxExecWAR        another unit reads EXEC, then VALU writes it                         wait for sa_sdst
//   LdsBranchVmemWAR    LDS and vector memory accesses, in either order, around a branch     wait for vscnt
//
// Source: LLVM's GCNHazardRecognizer.cpp and Mesa's README-ISA.md, under those names.
//
// Needs:      waits planned, and the final order of instructions.
// Guarantees: none of them is left open at a call or a return.
// Cost:       as `solveForward`; nothing on other processors.
#include "finalize/Dataflow.h"
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

constexpr FeatureSet kErrata = {Feature::VmemToScalarWriteHazard, Feature::SmemToVectorWriteHazard,
                                Feature::VcmpxExecWarHazard, Feature::LdsBranchVmemHazard};

enum Accesses : uint8_t { kLds = 1, kVmem = 2 };

struct State {
  ScalarSet readByVmem = 0;
  ScalarSet readBySmem = 0;
  bool execIsBeingRead = false;
  uint8_t lastAccess = 0;
  uint8_t accessBeforeBranch = 0;

  State operator|(const State& other) const {
    return {readByVmem | other.readByVmem, readBySmem | other.readBySmem, execIsBeingRead || other.execIsBeingRead,
            static_cast<uint8_t>(lastAccess | other.lastAccess),
            static_cast<uint8_t>(accessBeforeBranch | other.accessBeforeBranch)};
  }
  bool operator==(const State&) const = default;
};

uint8_t accessesOf(const InstructionInfo& info) {
  if (info.unit == Unit::Vmem || info.unit == Unit::Flat)
    return info.has(trait::LdsTransfer) ? kLds | kVmem : kVmem;
  return info.unit == Unit::Lds ? kLds : 0;
}

class OvertakingPlanner {
public:
  OvertakingPlanner(const ir::MachineFunction& fn, Prefixes& prefixes)
      : fn_(fn), prefixes_(prefixes), exec_(scalarsOf(Operand::of(reg::kExec, 2))), entryStates_(fn.blocks.size()) {}

  void assumeWorst(BlockIndex index) {
    entryStates_[index] = {kAllScalars, kAllScalars, true, kLds | kVmem, kLds | kVmem};
  }

  void visit(BlockIndex index) {
    const std::vector<Inst>& insts = fn_.blocks[index].insts;
    const std::span<Prefix> prefixes = prefixes_.of(index);
    state_ = entryStates_[index];
    for (size_t at = 0; at < insts.size(); ++at) {
      const ScalarEffects effects = scalarEffectsOf(fn_.target, insts[at]);
      passPrefix(prefixes[at]);
      prescribe(insts[at], effects, prefixes[at]);
      passPrefix(prefixes[at]);
      pass(insts[at], effects);
    }
  }

  bool flowInto(BlockIndex successor) {
    const State merged = entryStates_[successor] | state_;
    return std::exchange(entryStates_[successor], merged) != merged;
  }

private:
  void prescribe(const Inst& inst, ScalarEffects effects, Prefix& prefix) const {
    const InstructionInfo& info = inst.info();
    const bool leaves = isCall(inst) || isReturn(inst);
    const ScalarSet scalarWrites = leaves ? kAllScalars : isPerLane(info) ? 0 : effects.writes;
    const ScalarSet valuWrites = leaves ? kAllScalars : info.isValu() ? effects.writes : 0;
    if ((scalarWrites & state_.readByVmem) != 0)
      prefix.depctrZeros |= mc::depctr::kVmVsrc.mask();
    if ((valuWrites & state_.readBySmem) != 0)
      prefix.filler = std::max(prefix.filler, Filler::ScalarMove);
    if ((valuWrites & exec_) != 0 && state_.execIsBeingRead)
      prefix.depctrZeros |= mc::depctr::kSaSdst.mask();
    const unsigned accesses = accessesOf(info);
    const unsigned opposite = ((accesses & kLds) != 0 ? kVmem : 0) | ((accesses & kVmem) != 0 ? kLds : 0);
    if (leaves ? state_.lastAccess != 0 : (opposite & state_.accessBeforeBranch) != 0)
      prefix.wait.tighten(Counter::Store, 0);
  }

  void passPrefix(const Prefix& prefix) {
    if ((prefix.depctrZeros & mc::depctr::kVmVsrc.mask()) != 0)
      state_.readByVmem = 0;
    if (prefix.filler == Filler::ScalarMove || prefix.wait[Counter::Lgkm] == 0)
      state_.readBySmem = 0;
    if ((prefix.depctrZeros & mc::depctr::kSaSdst.mask()) != 0)
      state_.execIsBeingRead = false;
    if (prefix.wait[Counter::Store] == 0)
      state_.lastAccess = state_.accessBeforeBranch = 0;
  }

  void pass(const Inst& inst, ScalarEffects effects) {
    const InstructionInfo& info = inst.info();
    if (info.isValu()) {
      state_.readByVmem = 0;
      state_.execIsBeingRead &= effects.writes == 0;
      return;
    }
    state_.execIsBeingRead |= (effects.reads & exec_) != 0;
    if (info.unit == Unit::Salu) {
      state_.readBySmem = 0;
    } else if (info.unit == Unit::Smem) {
      state_.readBySmem |= effects.reads;
    } else if (isBranch(inst)) {
      state_.accessBeforeBranch = state_.lastAccess;
    } else if (const uint8_t accesses = accessesOf(info); accesses != 0) {
      state_.readByVmem |= effects.reads;
      // A flat instruction may turn out to be of either kind.
      state_.lastAccess = accesses | (info.unit == Unit::Flat ? state_.lastAccess : 0);
      state_.accessBeforeBranch &= state_.lastAccess & (info.unit == Unit::Flat ? kVmem : 0);
    }
  }

  const ir::MachineFunction& fn_;
  Prefixes& prefixes_;
  ScalarSet exec_;
  std::vector<State> entryStates_;
  State state_;
};

} // namespace

void planOvertakingCures(const ir::MachineFunction& fn, Prefixes& prefixes) {
  // A processor has all of these or none.
  if (!fn.target.features.hasAll(kErrata))
    return;
  OvertakingPlanner planner(fn, prefixes);
  solveForward(fn, planner);
}

} // namespace swell::finalizer
