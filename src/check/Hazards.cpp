// The hazard checker, and its rules for RDNA 3 and later. docs/hazards.md lists all rules.
//
// Most rules are about the last few instructions, so from each instruction that could be a victim they search backward
// along every path.
//
// Whoever calls or returns must leave no transcendental's result and no rewritten mask unsettled; a function and the
// code after a call then start afresh.
//
// Source: "RDNA 3 Instruction Set Architecture", 5.2, 7.2 and 7.6; LLVM's GCNHazardRecognizer.cpp; Mesa's
//         README-ISA.md.
// Cost:   each search ends within 15 VALU instructions, and enters a block once for each of its few states.
#include "check/Hazards.h"

#include "check/Search.h"
#include "mc/Codec.h"
#include "mc/Immediates.h"

namespace swell {
namespace {

using namespace check;
using mc::Operand;

/// Memory instructions and exports are issued only when all earlier VALU results are written.
bool waitsForValu(const Step& step) {
  return isVectorMemory(step) || step.info->unit == Unit::Export || drains(step, mc::depctr::kVaVdst);
}

/// Whether `reader` uses any part of the result. One half of a VGPR does not depend on the other.
bool readsResultOf(const Step& reader, const mc::Inst& writer) {
  constexpr unsigned kResultBit = 3;
  for (const mc::Inst& inst : reader.insts) {
    for (unsigned index = 0; index < inst.sources().size(); ++index) {
      if (!inst.sources()[index].overlaps(writer.operands[0]))
        continue;
      const bool areHalves = is16Bit(writer.info().def(0).type) && index < inst.info().numSources &&
                             is16Bit(inst.info().source(index).type);
      if (!areHalves || (inst.mods.opSel >> index & 1) == writer.mods.opSel >> kResultBit)
        return true;
    }
  }
  return false;
}

bool usesYoungTranscendental(const Steps& steps, const Step& victim) {
  constexpr unsigned kSafeValus = 6, kSafeTranscendentals = 2;
  const bool leaves = victim.isCall() || victim.isReturn();
  if (!victim.isValu() && !leaves)
    return false;
  struct Passed {
    unsigned valus = 0, transcendentals = 0;
    auto operator<=>(const Passed&) const = default;
  };
  return onSomePathTo(steps, victim, Passed{}, [&](Passed& passed, const Step& step) {
    const bool isTranscendental = step.info->unit == Unit::Trans;
    if (isTranscendental && (leaves || readsResultOf(victim, step.inst())))
      return Verdict::Hazard;
    passed.valus += step.isValu();
    passed.transcendentals += isTranscendental;
    const bool settled =
        waitsForValu(step) || passed.valus == kSafeValus || passed.transcendentals == kSafeTranscendentals;
    return settled ? Verdict::Safe : Verdict::Undecided;
  });
}

/// A bit for each VGPR source of `reader` that `writer` writes.
unsigned sourcesWritten(const Step& reader, const Step& writer) {
  unsigned mask = 0;
  for (unsigned index = 0; index < reader.reads.size(); ++index)
    if (reader.reads[index].isVectorReg() && anyOverlaps(writer.writes, reader.reads[index]))
      mask |= 1U << index;
  return mask;
}

bool forwardsAcrossExecWrite(const Steps& steps, const Step& victim) {
  constexpr int kMaxAfterWrites = 4, kMaxBetweenWrites = 2;
  if (!victim.isValu() || std::ranges::count_if(victim.reads, &Operand::isVectorReg) < 2)
    return false;
  /// Each distance counts VALU instructions back from the victim.
  struct Search {
    unsigned written = 0; ///< the sources whose last writer has been seen
    int distance = 0;
    int laterWrite = -1; ///< the distance of the first such writer
    bool passedExecWrite = false;
    auto operator<=>(const Search&) const = default;
  };
  return onSomePathTo(steps, victim, Search{}, [&](Search& search, const Step& step) {
    if (!step.isValu()) {
      search.passedExecWrite |=
          search.written != 0 && step.isSalu() && anyOverlaps(step.writes, Operand::of(reg::kExec, 2));
      return waitsForValu(step) ? Verdict::Safe : Verdict::Undecided;
    }
    const unsigned fresh = sourcesWritten(victim, step) & ~search.written;
    if (fresh != 0 && search.passedExecWrite)
      return Verdict::Hazard;
    if (fresh != 0 && search.written == 0)
      search.laterWrite = search.distance;
    search.written |= fresh;
    const int horizon = search.written == 0 ? kMaxAfterWrites : search.laterWrite + 1 + kMaxBetweenWrites;
    return ++search.distance > horizon ? Verdict::Safe : Verdict::Undecided;
  });
}

bool permutesAfterVcmpx(const Steps& steps, const Step& victim) {
  if (!victim.info->name.starts_with("v_permlane"))
    return false;
  return onSomePathTo(steps, victim, [](const Step& step) {
    if (!step.isValu() || step.is(Opcode::v_nop))
      return Verdict::Undecided;
    return step.info->has(trait::WritesExec) ? Verdict::Hazard : Verdict::Safe;
  });
}

bool multipliesFreshMatrix(const Steps& steps, const Step& victim) {
  return victim.info->unit == Unit::Matrix && onSomePathTo(steps, victim, [&](const Step& step) {
           if (!step.isValu())
             return Verdict::Undecided;
           const bool feeds = step.info->unit == Unit::Matrix &&
                              anyOverlaps(victim.reads.first(isSparse(*victim.info) ? 3 : 2), step.writes[0]);
           return feeds ? Verdict::Hazard : Verdict::Safe;
         });
}

bool overtakesValu(const Steps& steps, const Step& victim) {
  constexpr unsigned kMaxInFlight = 15;
  const unsigned allowed = victim.inst().mods.wait;
  if (victim.info->format != Format::LdsDir || allowed == 0)
    return false;
  struct Passed {
    unsigned valus = 0;
    bool transcendental = false; ///< it finishes out of order, so that only a count of 0 proves anything
    auto operator<=>(const Passed&) const = default;
  };
  return onSomePathTo(steps, victim, Passed{}, [&](Passed& passed, const Step& step) {
    if (!step.isValu())
      return waitsForValu(step) ? Verdict::Safe : Verdict::Undecided;
    passed.transcendental |= step.info->unit == Unit::Trans;
    if (touches(step, victim.writes[0]))
      return passed.transcendental || passed.valus < allowed ? Verdict::Hazard : Verdict::Safe;
    return ++passed.valus == kMaxInFlight ? Verdict::Safe : Verdict::Undecided;
  });
}

bool overtakesMemory(const Steps& steps, const Step& victim) {
  const auto waitsByItself = [&](const Step& step) {
    return step.info->format == Format::LdsDir && steps.target().isIn(isa::Gfx12) && !step.inst().mods.skipsVmemWait();
  };
  return victim.info->format == Format::LdsDir && !waitsByItself(victim) &&
         onSomePathTo(steps, victim, [&](const Step& step) {
           if (isVectorMemory(step) && touches(step, victim.writes[0]))
             return Verdict::Hazard;
           const bool settles = step.isValu() || step.info->unit == Unit::Export || drains(step, mc::depctr::kVmVsrc) ||
                                (step.is(Opcode::s_waitcnt) && step.inst().mods.imm == 0) || waitsByItself(step);
           return settles ? Verdict::Safe : Verdict::Undecided;
         });
}

bool overlapsItsSources(const Steps&, const Step& step) {
  const InstructionInfo& info = *step.info;
  if (!info.has(trait::EarlyClobber))
    return false;
  const bool accumulates = info.unit == Unit::Matrix || info.has(trait::TiedAccumulator);
  const mc::Operand accumulator = mc::sourceOf(step.inst(), info.has(trait::TiedAccumulator) ? info.numSources - 1 : 2);
  for (unsigned index = 0; index < step.reads.size(); ++index)
    if (step.reads[index].overlaps(step.writes[0]) &&
        !(accumulates && step.reads[index] == accumulator && accumulator == step.writes[0]))
      return true;
  return false;
}

/// The addend's high dword is exempt: it is left undefined, in any register, where only the low result is wanted.
bool madOverlapsItsSources(const Steps&, const Step& step) {
  if (!step.is(Opcode::v_mad_u64_u32) && !step.is(Opcode::v_mad_i64_i32))
    return false;
  return std::ranges::any_of(step.reads, [&](Operand read) { return Operand::of(read.code).overlaps(step.writes[0]); });
}

/// The first 32 lanes write the low half of a mask before the others read their sources.
bool clobbersSecondHalfsSource(const Steps&, const Step& step) {
  const mc::Inst& inst = step.inst();
  if (!step.isValu() || inst.numDefs == 0 || step.info->def(inst.numDefs - 1).operandClass != OperandClass::LaneMask)
    return false;
  const Operand lowHalf = Operand::of(inst.defs().back().code);
  for (unsigned index = 0; index < std::min<size_t>(inst.sources().size(), step.info->numSources); ++index)
    if (step.info->source(index).operandClass != OperandClass::LaneMask && inst.sources()[index].overlaps(lowHalf))
      return true;
  return false;
}

bool isIllegalPair(const Steps& steps, const Step& step) {
  if (step.insts.size() == 1)
    return step.inst().encoding == mc::Encoding::DualX || step.inst().encoding == mc::Encoding::DualY;
  const mc::Inst &x = step.insts[0], &y = step.insts[1];
  return y.encoding != mc::Encoding::DualY || !mc::encodingObstacle(steps.target(), x).empty() ||
         !mc::encodingObstacle(steps.target(), y).empty() || !mc::pairingObstacle(steps.target(), x, y).empty();
}

bool pairSharesParity(const Steps&, const Step& step) {
  if (step.insts.size() != 2)
    return false;
  const std::span<const Operand> x = step.insts[0].sources(), y = step.insts[1].sources();
  for (size_t index = 0; index < std::min(x.size(), y.size()); ++index)
    if (x[index].isVectorReg() && y[index].isVectorReg() && x[index].code % 2 == y[index].code % 2)
      return true;
  return false;
}

/// Equal for instructions that may share a clause, and nothing for one that may be in none.
std::optional<std::pair<Format, unsigned>> clauseType(const Step& step) {
  constexpr unsigned kSample = 1, kRay = 2;
  const InstructionInfo& info = *step.info;
  const unsigned access = info.traits & (trait::Loads | trait::Stores);
  if (step.isValu())
    return {{Format::Vop1, 0}};
  if (info.format == Format::Smem || (info.format == Format::Ds && !step.inst().mods.gds))
    return {{info.format, 0}};
  if (mc::isRay(info))
    return {{info.format, kRay}};
  if (step.isSample())
    return {{info.format, kSample}};
  if (info.format == Format::Mimg || info.format == Format::Flat)
    return {{info.format, access != 0 ? access : trait::Loads}};
  if (info.unit == Unit::Vmem && access != 0)
    return {{Format::Global, access}};
  return std::nullopt;
}

bool opensIllegalClause(const Steps& steps, const Step& step) {
  if (!step.is(Opcode::s_clause))
    return false;
  const unsigned length = mc::clause::kLengthMinusOne.in(step.inst().mods.imm) + 1;
  const std::span<const Step> rest = steps.after(step);
  if (length == 1 || length > mc::clause::kLengthMinusOne.max() || length > rest.size() || !clauseType(rest[0]))
    return true;
  return !std::ranges::all_of(rest.first(length), [&](const Step& member) {
    return clauseType(member) == clauseType(rest[0]) || member.is(Opcode::s_nop) || member.is(Opcode::s_sleep) ||
           (member.is(Opcode::s_delay_alu) && !rest[0].isValu());
  });
}

bool deallocatesOutOfPlace(const Steps& steps, const Step& step) {
  if (!step.is(Opcode::s_sendmsg) || step.inst().mods.imm != mc::message::kDeallocVgprs)
    return false;
  const bool followsNop = &step != steps.of(step.block).data() && (&step - 1)->is(Opcode::s_nop);
  return !followsNop || steps.after(step).empty() || !steps.after(step)[0].is(Opcode::s_endpgm);
}

constexpr Rule kRules[] = {
    // clang-format off
    {"valu-trans-use", {Feature::ValuTransUseHazard}, false, usesYoungTranscendental,
     "a transcendental's result may not be ready; it needs va_vdst(0)"},
    {"valu-partial-forwarding", {Feature::ValuPartialForwardingHazard}, true, forwardsAcrossExecWrite,
     "its sources were written on either side of a change to EXEC; it needs va_vdst(0)"},
    {"vcmpx-permlane", {Feature::VcmpxPermlaneHazard}, false, permutesAfterVcmpx,
     "it follows v_cmpx with no VALU instruction between"},
    {"wmma-after-wmma", {Feature::WmmaOverlapHazard}, false, multipliesFreshMatrix, "a factor is the last VALU instruction's result"},
    {"lds-direct-valu", {}, false, overtakesValu, "a VALU instruction may still use its register; wait_vdst is too high"},
    {"lds-direct-vmem", {}, false, overtakesMemory, "a memory instruction may still use its register; it needs vm_vsrc(0)"},
    {"early-clobber", {}, false, overlapsItsSources, "its result overlaps a source"},
    {"mad-intra-forward", {Feature::MadIntraForwardBug}, false, madOverlapsItsSources, "its result overlaps a source"},
    {"wave64-sgpr-overwrite", {Feature::Wave32}, true, clobbersSecondHalfsSource, "its first half overwrites what its second half reads"},
    {"vopd-operands", {}, false, isIllegalPair, "these instructions cannot be encoded as a pair"},
    {"clause", {}, false, opensIllegalClause, "a clause is 2 to 63 instructions of one type"},
    {"dealloc", {Feature::VgprRelease}, false, deallocatesOutOfPlace, "it must stand between s_nop and s_endpgm"},
    {"vopd-source-parity", {Feature::VopdSourceParityBug}, false, pairSharesParity, "sources in one position must be one even and one odd"},
    // clang-format on
};

} // namespace

void checkHazards(const ir::MachineFunction& function) {
  const Steps steps(function);
  checkSgprWrites(steps);
  checkWaitStates(steps);
  checkErrata(steps);
  checkRules(steps, kRules);
}

} // namespace swell
