// The checker of the errata that neither wait states nor RDNA 3's counters describe.
//
// A call or a return must leave none of gfx10.1's open, and is checked as if it were their victim.
//
// Source: LLVM's GCNHazardRecognizer.cpp and SIInsertWaitcnts.cpp, and Mesa's README-ISA.md.
// Cost:   a search goes back to the nearest cure or cause, which in ordinary code is a few instructions away.
#include "check/Search.h"
#include "mc/Codec.h"

namespace swell::check {
namespace {

using enum Opcode;
using enum Verdict;
using mc::Operand;

constexpr Operand kExec = Operand::of(reg::kExec, 2), kVcc = Operand::of(reg::kVcc, 2);

bool leaves(const Step& step) { return step.isCall() || step.isReturn(); }
bool isSmem(const Step& step) { return step.info->unit == Unit::Smem; }
bool writesScalar(const Step& step) { return std::ranges::any_of(step.writes, &Operand::isScalarReg); }

bool overwritesSource(const Step& writer, const Step& reader) {
  return std::ranges::any_of(writer.writes, [&](Operand write) { return anyOverlaps(reader.reads, write); });
}

bool drainsLgkm(const Target& target, const Step& step) {
  const unsigned imm = step.inst().mods.imm;
  return (step.is(s_waitcnt) && mc::waitcnt::countersOf(target.generation()).lgkm.in(imm) == 0) ||
         (step.is(s_waitcnt_lgkmcnt) && imm == 0);
}

/// The instructions of a run are replayed together. gfx10 replays only scalar loads so.
bool spoilsReplay(const Steps& steps, const Step& last) {
  constexpr unsigned kMaxRun = 64; // no counter allows more in flight
  if (!isSmem(last) && !(last.isVmem() && steps.target().isIn(isa::Gcn)))
    return false;
  bool followsLoad = false, isSpoiled = false;
  const Step* step = steps.before(last);
  for (unsigned length = 0; length < kMaxRun && step != nullptr && (isSmem(last) ? isSmem(*step) : step->isVmem());
       ++length, step = steps.before(*step)) {
    followsLoad |= !step->writes.empty();
    isSpoiled |= overwritesSource(last, *step) || overwritesSource(*step, last) || overwritesSource(*step, *step);
  }
  return followsLoad && (isSpoiled || overwritesSource(last, last) || last.info->has(trait::Stores));
}

/// VCCZ follows only a write to all of VCC, and on gfx6 and gfx7 only while no scalar load is in flight.
bool testsStaleVccz(const Steps& steps, const Step& branch) {
  if (!branch.is(s_cbranch_vccz) && !branch.is(s_cbranch_vccnz))
    return false;
  const bool loadsSpoil = steps.target().has(Feature::ScalarLoadVcczBug);
  return onSomePathTo(steps, branch, false, [&](bool& isWritten, const Step& step) {
    if (loadsSpoil && isSmem(step))
      return Hazard;
    if (isWritten)
      return drainsLgkm(steps.target(), step) ? Safe : Undecided;
    isWritten = anyOverlaps(step.writes, kVcc);
    if (isWritten && std::ranges::find(step.writes, kVcc) == step.writes.end())
      return Hazard;
    return isWritten && !loadsSpoil ? Safe : Undecided;
  });
}

bool shiftsByLastVgpr(const Steps& steps, const Step& step) {
  constexpr unsigned kGranule = 8;
  if (!step.is(v_lshlrev_b64) && !step.is(v_lshrrev_b64) && !step.is(v_ashrrev_i64))
    return false;
  const Operand amount = step.inst().sources()[0];
  const unsigned allocated = (steps.function().resources.vgprs + kGranule - 1) / kGranule * kGranule;
  return amount.isVectorReg() && amount.code + 1U == reg::vgpr(allocated);
}

bool convertsFp8InShortForm(const Steps&, const Step& step) {
  const mc::Inst& inst = step.inst();
  return mc::isFp8Source(inst.opcode) && inst.encoding == mc::Encoding::Native && inst.mods.dpp == mc::Dpp::None;
}

bool setsModeAfterAtomic(const Steps& steps, const Step& victim) {
  constexpr unsigned kStates = 3;
  return victim.is(s_denorm_mode) && onSomePathTo(steps, victim, 0U, [](unsigned& passed, const Step& step) {
           const std::string_view name = step.info->name;
           if (step.isVmem() && step.info->isAtomic() &&
               (name.ends_with("_f32") || name.ends_with("_f64") || name.starts_with("image_atomic_f")))
             return Hazard;
           passed += step.is(s_nop) ? step.inst().mods.imm + 1 : 1;
           return passed >= kStates || step.isValu() || name.starts_with("s_waitcnt") ? Safe : Undecided;
         });
}

bool scalarWriteOvertakesVmem(const Steps& steps, const Step& victim) {
  if (!leaves(victim) && (victim.isValu() || !writesScalar(victim)))
    return false;
  return onSomePathTo(steps, victim, [&](const Step& step) {
    if (isVectorMemory(step) && (leaves(victim) || overwritesSource(victim, step) || anyOverlaps(victim.writes, kExec)))
      return Hazard;
    const bool cures =
        step.isValu() || drains(step, mc::depctr::kVmVsrc) || (step.is(s_waitcnt) && step.inst().mods.imm == 0);
    return cures ? Safe : Undecided;
  });
}

bool vectorWriteOvertakesSmem(const Steps& steps, const Step& victim) {
  if (!leaves(victim) && !(victim.isValu() && writesScalar(victim)))
    return false;
  return onSomePathTo(steps, victim, [&](const Step& step) {
    if (isSmem(step) && (leaves(victim) ? !step.reads.empty() : overwritesSource(victim, step)))
      return Hazard;
    return step.info->unit == Unit::Salu || drainsLgkm(steps.target(), step) ? Safe : Undecided;
  });
}

bool execWriteOvertakesRead(const Steps& steps, const Step& victim) {
  if (!leaves(victim) && !(victim.isValu() && anyOverlaps(victim.writes, kExec)))
    return false;
  return onSomePathTo(steps, victim, [](const Step& step) {
    if (step.isValu())
      return std::ranges::any_of(step.inst().defs(), &Operand::isScalarReg) ? Safe : Undecided;
    if (isVectorMemory(step) || anyOverlaps(step.reads, kExec))
      return Hazard;
    return drains(step, mc::depctr::kSaSdst) ? Safe : Undecided;
  });
}

bool accessOvertakesAcrossBranch(const Steps& steps, const Step& victim) {
  if (!leaves(victim) && !isVectorMemory(victim))
    return false;
  return onSomePathTo(steps, victim, leaves(victim), [&](bool& hasBranched, const Step& step) {
    hasBranched |= step.info->has(trait::Branch);
    if (isVectorMemory(step))
      return hasBranched && (leaves(victim) || step.isVmem() != victim.isVmem()) ? Hazard : Safe;
    return step.is(s_waitcnt_vscnt) && step.inst().mods.imm == 0 ? Safe : Undecided;
  });
}

bool clauseHoldsNonSequentialImage(const Steps& steps, const Step& step) {
  if (!step.is(s_clause))
    return false;
  const std::span<const Step> rest = steps.after(step);
  const size_t length = std::min<size_t>(mc::clause::kLengthMinusOne.in(step.inst().mods.imm) + 1, rest.size());
  return std::ranges::any_of(rest.first(length), [&](const Step& member) {
    return member.info->format == Format::Mimg && mc::encodedDwords(steps.target(), member.insts) > 2;
  });
}

bool branchesBadDistance(const Steps& steps, const Step& branch) {
  constexpr unsigned kBadDistance = 0x3f;
  if (!branch.info->has(trait::Branch) || branch.isCall())
    return false;
  const auto target = static_cast<uint32_t>(branch.inst().mods.imm);
  unsigned distance = 0;
  for (const Step* step = &branch + 1;
       step != std::to_address(steps.all().end()) && step->block < target && distance <= kBadDistance; ++step)
    distance += mc::encodedDwords(steps.target(), step->insts);
  return distance == kBadDistance;
}

/// A run of exports is followed by a drop in priority, which a shader must have raised at its start.
bool exportsAtOnePriority(const Steps& steps, const Step& step) {
  constexpr int kNormal = 2;
  if (step.info->unit != Unit::Export)
    return false;
  const Step& entry = steps.all().front();
  if (steps.function().isEntryPoint() && !(entry.is(s_setprio) && entry.inst().mods.imm >= kNormal))
    return true;
  const std::span<const Step> rest = steps.after(step);
  const auto next =
      std::ranges::find_if_not(rest, [](const Step& later) { return later.info->name.starts_with("s_wait"); });
  return next == rest.end() ||
         !(next->info->unit == Unit::Export || (next->is(s_setprio) && next->inst().mods.imm == 0));
}

constexpr Rule kRules[] = {
    // clang-format off
    {"xnack-replay", {Feature::Xnack}, false, spoilsReplay,
     "its run of memory instructions overwrites what a replay would read"},
    {"stale-vccz", {Feature::StaleVcczBug}, false, testsStaleVccz, "all of VCC must be written again"},
    {"shift64-high-register", {Feature::Shift64HighRegBug}, false, shiftsByLastVgpr,
     "its amount is in the last allocated VGPR"},
    {"fp8-short-form", {Feature::CvtFp8ShortFormBug}, false, convertsFp8InShortForm, "it needs the long form"},
    {"atomic-denorm-mode", {Feature::FloatAtomicDenormModeHazard}, false, setsModeAfterAtomic,
     "it needs 3 wait states after a floating-point atomic"},
    {"nsa-clause", {Feature::NsaClauseBug}, false, clauseHoldsNonSequentialImage,
     "it holds a non-sequential image instruction"},
    {"branch-3f", {Feature::BranchOffset3fBug}, false, branchesBadDistance, "its distance is 0x3f"},
    {"export-priority", {Feature::ExportPriorityBug}, false, exportsAtOnePriority,
     "the priority must be raised at the start, and dropped after it"},
    {"smem-vector-write", {Feature::SmemToVectorWriteHazard}, false, vectorWriteOvertakesSmem,
     "a scalar load may not have read the SGPR; it needs an SALU instruction"},
    {"vmem-scalar-write", {Feature::VmemToScalarWriteHazard}, false, scalarWriteOvertakesVmem,
     "a memory instruction may not have read the SGPR; it needs vm_vsrc(0)"},
    {"vcmpx-exec-war", {Feature::VcmpxExecWarHazard}, false, execWriteOvertakesRead,
     "another unit may not have read EXEC; it needs sa_sdst(0)"},
    {"lds-branch-vmem", {Feature::LdsBranchVmemHazard}, false, accessOvertakesAcrossBranch,
     "LDS and vector memory accesses can pass each other at a branch; it needs vscnt(0)"},
    // clang-format on
};

} // namespace

void checkErrata(const Steps& steps) { checkRules(steps, kRules); }

} // namespace swell::check
