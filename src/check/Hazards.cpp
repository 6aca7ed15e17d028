// The hazard checker.
//
// Most rules are about the last few instructions, so from each instruction that could be a victim they search backward
// along every path. The rule on lane masks has no such horizon, and follows the paths forward.
//
// Whoever calls or returns must leave no transcendental's result and no rewritten mask unsettled; a function and the
// code after a call then start afresh.
//
// Source: "RDNA 3 Instruction Set Architecture", 5.2, 7.2 and 7.6; LLVM's GCNHazardRecognizer.cpp; Mesa's
// README-ISA.md. Cost:   each search ends within 15 VALU instructions, and enters a block once for each of its few
// states.
#include "check/Hazards.h"

#include "check/Steps.h"
#include "mc/Codec.h"
#include "mc/Immediates.h"
#include "support/Error.h"

#include <bitset>
#include <tuple>

namespace swell {
namespace {

using check::anyOverlaps;
using check::Step;
using check::Steps;
using mc::Operand;

enum class Verdict : uint8_t { Undecided, Safe, Hazard };

/// Shows `judge(state, step)` the steps before `victim`, latest first, until it has decided every path.
template <class State, class Judge>
bool onSomePathTo(const Steps& steps, const Step& victim, State state, Judge judge) {
  using Visit = std::pair<uint32_t, State>;
  std::vector<Visit> work;
  std::set<Visit> seen;
  uint32_t block = victim.block;
  for (std::span<const Step> earlier(steps.of(block).data(), &victim);;) {
    Verdict verdict = Verdict::Undecided;
    for (auto step = earlier.rbegin(); step != earlier.rend() && verdict == Verdict::Undecided; ++step)
      verdict = step->isCall() ? Verdict::Safe : judge(state, *step);
    if (verdict == Verdict::Hazard)
      return true;
    if (verdict == Verdict::Undecided)
      for (const uint32_t predecessor : steps.predecessors(block))
        if (seen.emplace(predecessor, state).second)
          work.emplace_back(predecessor, state);
    if (work.empty())
      return false;
    std::tie(block, state) = work.back();
    work.pop_back();
    earlier = steps.of(block);
  }
}

template <class Judge>
bool onSomePathTo(const Steps& steps, const Step& victim, Judge judge) {
  return onSomePathTo(steps, victim, 0, [&](int, const Step& step) { return judge(step); });
}

bool drains(const Step& step, const mc::ImmediateField& counter) {
  return step.is(Opcode::s_waitcnt_depctr) && counter.in(step.inst().mods.imm) == 0;
}

bool isVectorMemory(const Step& step) {
  return step.info->format >= Format::Ds && step.info->format <= Format::Scratch;
}

/// Memory instructions and exports are issued only when all earlier VALU results are written.
bool waitsForValu(const Step& step) {
  return isVectorMemory(step) || step.info->unit == Unit::Export || drains(step, mc::depctr::kVaVdst);
}

bool touches(const Step& step, Operand operand) {
  return anyOverlaps(step.reads, operand) || anyOverlaps(step.writes, operand);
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
  if (!victim.is(Opcode::v_permlane16_b32) && !victim.is(Opcode::v_permlanex16_b32) &&
      !victim.is(Opcode::v_permlane64_b32))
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
           const bool feeds = step.info->unit == Unit::Matrix && anyOverlaps(victim.reads.first(2), step.writes[0]);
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
  return victim.info->format == Format::LdsDir && onSomePathTo(steps, victim, [&](const Step& step) {
           if (isVectorMemory(step) && touches(step, victim.writes[0]))
             return Verdict::Hazard;
           const bool settles = step.isValu() || step.info->unit == Unit::Export || drains(step, mc::depctr::kVmVsrc) ||
                                (step.is(Opcode::s_waitcnt) && step.inst().mods.imm == 0);
           return settles ? Verdict::Safe : Verdict::Undecided;
         });
}

bool overlapsItsSources(const Steps&, const Step& step) {
  const bool isMatrix = step.info->unit == Unit::Matrix;
  if (!step.info->has(trait::EarlyClobber))
    return false;
  for (unsigned index = 0; index < step.reads.size(); ++index)
    if (step.reads[index].overlaps(step.writes[0]) && !(isMatrix && index == 2 && step.reads[index] == step.writes[0]))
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

struct Rule {
  std::string_view name;
  FeatureSet needs;
  bool wave64Only;
  bool (*isBrokenBy)(const Steps&, const Step&);
  std::string_view problem;
};

constexpr Rule kRules[] = {
    // clang-format off
    {"valu-trans-use", {Feature::ValuTransUseHazard}, false, usesYoungTranscendental,
     "a transcendental's result may not be ready; it needs va_vdst(0)"},
    {"valu-partial-forwarding", {Feature::ValuPartialForwardingHazard}, true, forwardsAcrossExecWrite,
     "its sources were written on either side of a change to EXEC; it needs va_vdst(0)"},
    {"vcmpx-permlane", {Feature::VcmpxPermlaneHazard}, false, permutesAfterVcmpx,
     "it follows v_cmpx with no VALU instruction between"},
    {"wmma-after-wmma", {}, false, multipliesFreshMatrix, "a factor is the last VALU instruction's result"},
    {"lds-direct-valu", {}, false, overtakesValu, "a VALU instruction may still use its register; wait_vdst is too high"},
    {"lds-direct-vmem", {}, false, overtakesMemory, "a memory instruction may still use its register; it needs vm_vsrc(0)"},
    {"early-clobber", {}, false, overlapsItsSources, "its result overlaps a source"},
    {"mad-intra-forward", {Feature::MadIntraForwardBug}, false, madOverlapsItsSources, "its result overlaps a source"},
    {"wave64-sgpr-overwrite", {}, true, clobbersSecondHalfsSource, "its first half overwrites what its second half reads"},
    {"vopd-operands", {}, false, isIllegalPair, "these instructions cannot be encoded as a pair"},
    {"clause", {}, false, opensIllegalClause, "a clause is 2 to 63 instructions of one type"},
    {"dealloc", {}, false, deallocatesOutOfPlace, "it must stand between s_nop and s_endpgm"},
    {"vopd-source-parity", {}, false, pairSharesParity, "sources in one position must be one even and one odd"},
    // clang-format on
};

/// In wave64, an SGPR that a VALU instruction has read as a lane mask, and that is then rewritten, may give the next
/// reader its old value.
class MaskWrites {
public:
  bool merge(const MaskWrites& other) {
    const MaskWrites before = *this;
    readAsMask_ |= other.readAsMask_;
    bySalu_ |= other.bySalu_;
    byValu_ |= other.byValu_;
    return *this != before;
  }
  bool operator==(const MaskWrites&) const = default;

  void advance(const Steps& steps, const Step& step) {
    const Sgprs vcc = sgprsOf(Operand::of(reg::kVcc, 2));
    if (drains(step, mc::depctr::kSaSdst))
      bySalu_.reset();
    if (drains(step, mc::depctr::kVaSdst))
      byValu_ &= vcc;
    if (drains(step, mc::depctr::kVaVcc))
      byValu_ &= ~vcc;
    checkReads(steps, step);

    const Sgprs written = sgprsOf(step.writes);
    if (step.isValu() || (step.isSalu() && !step.isCall()))
      (step.isValu() ? byValu_ : bySalu_) |= written & readAsMask_;
    readAsMask_ &= ~written;
    if (step.isValu())
      readAsMask_ |= masksReadBy(step);
  }

private:
  using Sgprs = std::bitset<reg::kVccHi + 1>;

  static Sgprs sgprsOf(Operand operand) {
    return operand.isScalarReg() ? Sgprs((1ULL << operand.dwords) - 1) << operand.code : Sgprs{};
  }
  static Sgprs sgprsOf(std::span<const Operand> operands) {
    Sgprs sgprs;
    for (const Operand operand : operands)
      sgprs |= sgprsOf(operand);
    return sgprs;
  }

  static Sgprs masksReadBy(const Step& step) {
    const unsigned count = step.info->numSources;
    if (count == 0 || step.info->source(count - 1).operandClass != OperandClass::LaneMask)
      return {};
    return sgprsOf(count <= step.inst().sources().size() ? step.inst().sources()[count - 1]
                                                         : Operand::of(reg::kVcc, 2));
  }

  /// The scalar unit always waits for what the vector unit writes.
  void checkReads(const Steps& steps, const Step& step) const {
    const bool leaves = step.isCall() || step.isReturn();
    const Sgprs read = leaves ? ~Sgprs{} : sgprsOf(step.reads);
    if ((step.isValu() || step.isSalu()) && (read & bySalu_).any())
      steps.report(step, "valu-mask-write", "a lane mask was rewritten by the scalar unit; it needs sa_sdst(0)");
    if ((step.isValu() || leaves) && (read & byValu_).any())
      steps.report(step, "valu-mask-write",
                   "a lane mask was rewritten by the vector unit; it needs va_sdst(0) or va_vcc(0)");
  }

  Sgprs readAsMask_, bySalu_, byValu_;
};

} // namespace

void checkHazards(const ir::MachineFunction& function) {
  if (function.target.generation() != Generation::Gfx11)
    unsupported("checking hazards on " + function.target.id());
  const Steps steps(function);
  const Target& target = function.target;
  for (const Rule& rule : kRules)
    if (target.features.hasAll(rule.needs) && (!rule.wave64Only || target.waveSize == 64))
      for (const Step& step : steps.all())
        if (rule.isBrokenBy(steps, step))
          steps.report(step, rule.name, rule.problem);
  if (target.has(Feature::ValuMaskWriteHazard) && target.waveSize == 64)
    steps.followEveryPath(MaskWrites{}, [&](MaskWrites& state, const Step& step) { state.advance(steps, step); });
}

} // namespace swell
