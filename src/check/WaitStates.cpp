// The checker of wait states.
//
// From each instruction it walks back along every path, as far as the longest hazard reaches, and asks of each earlier
// instruction how many wait states must lie between the two. Every instruction is one, and s_nop several.
//
// Across a call or a return, the code that follows takes every VGPR to have just been written by VALU, and the code
// that leaves must let all else run out. It may count on the wait with which every function starts.
//
// Source: the Vega and CDNA manuals, 4.5; "CDNA 3 Instruction Set Architecture", 7.5; LLVM's GCNHazardRecognizer.cpp.
// Cost:   up to 20 earlier instructions on each path to each instruction.
#include "check/Search.h"
#include "mc/Codec.h"
#include "support/Error.h"

namespace swell::check {
namespace {

using enum Opcode;
using mc::Operand;

constexpr Operand kExec = Operand::of(reg::kExec, 2), kVcc = Operand::of(reg::kVcc, 2), kM0 = Operand::of(reg::kM0);

/// Two instructions, in the order in which they run.
struct Pair {
  const Target& target;
  const Step &first, &then;

  Operand result() const { return first.writes.empty() ? Operand{} : first.writes[0]; }
  Operand source(unsigned index) const { return mc::sourceOf(then.inst(), index); }
  bool valuWrites(Operand operand) const { return first.isValu() && anyOverlaps(first.writes, operand); }
  bool valuWritesSgprSource() const {
    return std::ranges::any_of(then.reads, [&](Operand read) { return read.isScalarReg() && valuWrites(read); });
  }
  bool valuWritesVectorSource() const {
    return std::ranges::any_of(then.reads, [&](Operand read) { return read.isVectorReg() && valuWrites(read); });
  }
  bool readsResult() const { return anyOverlaps(then.reads, result()); }
  bool overwritesResult() const { return anyOverlaps(then.writes, result()); }
};

bool readsLane(const Step& step) { return step.is(v_readlane_b32) || step.is(v_readfirstlane_b32); }
bool selectsLane(const Step& step) { return step.is(v_readlane_b32) || step.is(v_writelane_b32); }
bool setsRegister(const Step& step) { return step.is(s_setreg_b32) || step.is(s_setreg_imm32_b32); }
bool isMfma(const Step& step) { return step.info->unit == Unit::Matrix; }
bool isDot(const Step& step) { return step.info->name.starts_with("v_dot"); }
bool isDpp(const Step& step) { return step.inst().mods.dpp == mc::Dpp::Row16; }
bool isMemory(const Step& step) { return isVectorMemory(step) || step.info->unit == Unit::Export; }
bool isLongImage(const Target& target, const Step& step) {
  return step.info->format == Format::Mimg && mc::encodedDwords(target, step.insts) >= 4;
}

// GCN.

unsigned sgprToVmem(const Pair& p) {
  return p.then.isVmem() && (p.valuWritesSgprSource() || p.valuWrites(kExec)) ? 5 : 0;
}
unsigned sgprToLaneSelect(const Pair& p) { return selectsLane(p.then) && p.valuWrites(p.source(1)) ? 4 : 0; }
unsigned vccToDivFmas(const Pair& p) {
  return (p.then.is(v_div_fmas_f32) || p.then.is(v_div_fmas_f64)) && p.valuWrites(kVcc) ? 4 : 0;
}

unsigned maskToZeroFlag(const Pair& p) {
  const auto isStale = [&](Operand source) {
    return (source.code == reg::kVccz && p.valuWrites(kVcc)) || (source.code == reg::kExecz && p.valuWrites(kExec));
  };
  return p.then.isValu() && std::ranges::any_of(p.then.inst().sources(), isStale) ? 5 : 0;
}

unsigned valuToDpp(const Pair& p) {
  return !isDpp(p.then) ? 0 : p.valuWrites(kExec) ? 5 : p.valuWritesVectorSource() ? 2 : 0;
}

unsigned setRegisterToUse(const Pair& p) {
  if (!setsRegister(p.first) || mc::hwreg::kId.in(p.first.inst().mods.imm ^ p.then.inst().mods.imm) != 0)
    return 0;
  return p.then.is(s_getreg_b32) ? 2 : !setsRegister(p.then) ? 0 : p.target.isIn(isa::Gfx67) ? 1 : 2;
}

unsigned m0ToUse(const Pair& p) {
  if (!p.first.isSalu() || !anyOverlaps(p.first.writes, kM0))
    return 0;
  const bool sends =
      p.then.is(s_sendmsg) || p.then.is(s_sendmsghalt) || p.then.is(s_ttracedata) || p.then.inst().mods.gds;
  if (sends)
    return p.target.has(Feature::M0MessageHazard);
  return p.target.has(Feature::M0ReadHazard) && p.then.info->has(trait::ReadsM0) &&
         !p.then.info->name.starts_with("s_set_gpr_idx");
}

/// How long a store of more than 64 bits goes on reading its data.
unsigned wideStoreStates(const Target& target, const Step& step) {
  const mc::Inst& inst = step.inst();
  if (!target.has(Feature::WideStoreHazard) || !step.isVmem() || !step.info->has(trait::Stores) ||
      mc::sourceOf(inst, mc::dataSourceOf(step.info->format)).dwords <= 2 ||
      (step.info->format == Format::Mimg && !inst.mods.r128))
    return 0;
  const bool hasSgprOffset =
      mc::isBuffer(step.info->format) && mc::sourceOf(inst, mc::kBufferSoffsetSource).isScalarReg();
  return unsigned{target.has(Feature::CacheScopeBits)} + !hasSgprOffset;
}

unsigned storeToOverwrite(const Pair& p) {
  const Operand data = mc::sourceOf(p.first.inst(), mc::dataSourceOf(p.first.info->format));
  return p.then.isValu() && anyOverlaps(p.then.writes, data) ? wideStoreStates(p.target, p.first) : 0;
}

unsigned sgprToScalarLoad(const Pair& p) {
  if (p.then.info->unit != Unit::Smem || !(p.first.isValu() || (p.first.isSalu() && p.source(0).dwords == 4)))
    return 0;
  return p.readsResult() || p.valuWritesSgprSource() ? 4 : 0;
}

unsigned interpolationToLaneRead(const Pair& p) {
  return p.first.info->has(trait::Attribute) && readsLane(p.then) && p.readsResult();
}

// gfx942 and gfx950.

unsigned transToValu(const Pair& p) {
  return p.first.info->unit == Unit::Trans && p.then.isValu() && p.then.info->unit != Unit::Trans && p.readsResult();
}

unsigned placedResultToValu(const Pair& p) {
  const mc::Modifiers& mods = p.first.inst().mods;
  if (!p.first.isValu() || !p.then.isValu() || !p.result().isVectorReg() || !touches(p.then, p.result()))
    return 0;
  if (mods.dpp == mc::Dpp::Sdwa)
    return mc::sdwa::kResult.in(mods.imm) != mc::sdwa::Dword;
  const bool choosesByte = (p.first.info->selectors & 0b0100) != 0;
  return (mods.opSel & (choosesByte ? 0b1100 : 0b1000)) != 0 ||
         (choosesByte && p.first.info->name.find("fp4") != std::string_view::npos);
}

unsigned sgprToValu(const Pair& p) { return p.then.isValu() && p.valuWritesSgprSource() ? 2 : 0; }

unsigned valuToLaneAccess(const Pair& p) {
  if ((readsLane(p.then) || selectsLane(p.then)) && p.valuWrites(kExec))
    return 4;
  return readsLane(p.then) && p.valuWritesVectorSource();
}

unsigned valuToPermlaneSwap(const Pair& p) {
  return !mc::isPermlaneSwap(p.then.inst().opcode) ? 0 : p.valuWrites(kExec) ? 4 : p.valuWritesVectorSource() ? 2 : 0;
}

// Matrix instructions.

/// The wait states after an MFMA, by what the later instruction does.
struct MfmaTimes {
  uint8_t sameAddend, overlappingAddend, use, memoryRead, overwrite, addendOverwrite;
};

enum class Core : uint8_t { Xdl, Sgemm, Dgemm };

struct MfmaRow {
  InstructionSets sets;
  Core core;
  uint8_t passes;
  MfmaTimes times;
};

constexpr InstructionSets kLike950 = isa::Gfx950 | isa::Gfx94Generic;

/// Before gfx942, all but the f64 instructions count as XDL. On gfx908, `use` is that by v_accvgpr_read_b32.
constexpr MfmaRow kMfmaRows[] = {
    // clang-format off
    {isa::Gfx908,               Core::Xdl,   2,  {0, 2,  4,  0,  1,  0}},
    {isa::Gfx908,               Core::Xdl,   8,  {0, 2,  10, 0,  7,  5}},
    {isa::Gfx908,               Core::Xdl,   16, {0, 2,  18, 0,  15, 13}},
    {isa::Gfx90a,               Core::Xdl,   2,  {0, 2,  5,  5,  5,  1}},
    {isa::Gfx90a,               Core::Xdl,   8,  {0, 8,  11, 11, 11, 7}},
    {isa::Gfx90a,               Core::Xdl,   16, {0, 16, 19, 19, 19, 15}},
    {isa::Gfx942,               Core::Xdl,   2,  {2, 3,  5,  5,  5,  1}},
    {isa::Gfx942,               Core::Xdl,   4,  {0, 5,  7,  7,  7,  3}},
    {isa::Gfx942,               Core::Xdl,   8,  {0, 9,  11, 11, 11, 7}},
    {isa::Gfx942,               Core::Xdl,   16, {0, 17, 19, 19, 19, 15}},
    {kLike950,                  Core::Xdl,   2,  {2, 4,  5,  5,  5,  1}},
    {kLike950,                  Core::Xdl,   4,  {0, 6,  8,  8,  8,  3}},
    {kLike950,                  Core::Xdl,   8,  {0, 10, 12, 12, 12, 7}},
    {kLike950,                  Core::Xdl,   16, {0, 18, 20, 20, 20, 15}},
    {isa::Gfx94,                Core::Sgemm, 2,  {2, 2,  4,  4,  4,  0}},
    {isa::Gfx94,                Core::Sgemm, 8,  {0, 8,  10, 10, 10, 0}},
    {isa::Gfx94,                Core::Sgemm, 16, {0, 16, 18, 18, 18, 0}},
    {isa::Cdna2Up,              Core::Dgemm, 4,  {4, 4,  6,  9,  6,  0}},
    {isa::Gfx90a | isa::Gfx942, Core::Dgemm, 8,  {0, 9,  11, 18, 11, 0}},
    {kLike950,                  Core::Dgemm, 16, {0, 17, 19, 18, 11, 0}},
    // clang-format on
};

Core coreOf(const Target& target, const Step& mfma) {
  const MatrixElement factor = matrixShapeOf(mfma.inst().opcode).a;
  if (factor == MatrixElement::F64)
    return Core::Dgemm;
  return factor == MatrixElement::F32 && target.isIn(isa::Gfx94) ? Core::Sgemm : Core::Xdl;
}

MfmaTimes timesOf(const Target& target, const Step& mfma) {
  const unsigned control = mfma.inst().mods.imm;
  const unsigned passes =
      mfmaPasses(target, mfma.inst().opcode, mc::mfma::kCbsz.in(control), mc::mfma::kBlgp.in(control));
  for (const MfmaRow& row : kMfmaRows)
    if (target.isIn(row.sets) && row.passes == passes && row.core == coreOf(target, mfma))
      return row.times;
  internalError("no hazards are known for " + std::string(mfma.info->name));
}

unsigned addendIndex(const Step& mfma) { return isSparse(*mfma.info) ? 3 : 2; }

bool multipliesResult(const Pair& p) {
  for (unsigned index = 0; index < p.then.inst().sources().size(); ++index)
    if (index != addendIndex(p.then) && p.source(index).overlaps(p.result()))
      return true;
  return false;
}

unsigned valuToMfma(const Pair& p) {
  if (!isMfma(p.then) && !(p.then.is(v_accvgpr_write_b32) && p.target.isIn(isa::Gfx908)))
    return 0;
  const bool hasOwnRule = isMfma(p.first) || (p.result().isAgpr() && p.target.isIn(isa::Gfx908));
  return p.valuWrites(kExec) ? 4 : !hasOwnRule && p.valuWritesVectorSource() ? 2 : 0;
}

unsigned mfmaToMfma(const Pair& p) {
  if (!isMfma(p.first) || !isMfma(p.then) || !p.readsResult())
    return 0;
  const MfmaTimes times = timesOf(p.target, p.first);
  if (multipliesResult(p))
    return p.target.isIn(isa::Gfx908) ? 4 : times.use;
  const Core from = coreOf(p.target, p.first), to = coreOf(p.target, p.then);
  if (from == Core::Dgemm && to == Core::Xdl)
    return 0;
  if (p.source(addendIndex(p.then)) == p.result())
    return times.sameAddend;
  return times.overlappingAddend + (p.target.isIn(isa::Gfx90a) && from == Core::Xdl && to == Core::Dgemm);
}

unsigned mfmaToOther(const Pair& p) {
  if (!isMfma(p.first) || isMfma(p.then) || !touches(p.then, p.result()))
    return 0;
  const MfmaTimes times = timesOf(p.target, p.first);
  return std::max<unsigned>(!p.readsResult()   ? 0
                            : isMemory(p.then) ? times.memoryRead
                                               : times.use,
                            p.overwritesResult() ? times.overwrite : 0);
}

unsigned addendToOverwrite(const Pair& p) {
  const bool overwrites = isMfma(p.first) && !isMfma(p.then) &&
                          anyOverlaps(p.then.writes, mc::sourceOf(p.first.inst(), addendIndex(p.first)));
  return overwrites ? timesOf(p.target, p.first).addendOverwrite : 0;
}

unsigned agprMoveToUse(const Pair& p) {
  if (!p.target.isIn(isa::Gfx908) || !p.readsResult())
    return 0;
  if (p.first.is(v_accvgpr_write_b32))
    return isMfma(p.then) && !multipliesResult(p) ? 1 : 3;
  return p.first.is(v_accvgpr_read_b32) && isMemory(p.then) ? 2 : 0;
}

unsigned dotToUse(const Pair& p) {
  if (!isDot(p.first) || !touches(p.then, p.result()))
    return 0;
  const bool accumulates =
      p.then.is(p.first.inst().opcode) && !p.source(0).overlaps(p.result()) && !p.source(1).overlaps(p.result());
  return accumulates ? 0 : 3;
}

unsigned dgemmToFma(const Pair& p) {
  const bool isFma = p.then.is(v_fma_f64) || p.then.is(v_fmac_f64);
  return isFma && isMfma(p.first) && coreOf(p.target, p.first) == Core::Dgemm ? 2 : 0;
}

/// Hardware delays a memory instruction for a VALU result, unless certain instructions stand between them.
unsigned valuPastMatrixToMemory(const Pair& p) {
  if (!isMemory(p.then) || isMfma(p.first) || !p.valuWritesVectorSource() || &p.first + 2 != &p.then)
    return 0;
  const Step& between = (&p.first)[1];
  if (p.target.isIn(isa::Gfx908))
    return between.is(v_accvgpr_read_b32) || between.is(v_accvgpr_write_b32) ? 2 : 0;
  return p.target.isIn(isa::Gfx90a) && isMfma(between) && coreOf(p.target, between) == Core::Dgemm ? 2 : 0;
}

// gfx10.

unsigned execToLongImage(const Pair& p) {
  return p.first.isSalu() && anyOverlaps(p.first.writes, kExec) && isLongImage(p.target, p.then);
}

struct PairRule {
  std::string_view name;
  Feature needs;
  uint8_t longest;
  unsigned (*statesBetween)(const Pair&);
};

constexpr PairRule kPairRules[] = {
    // clang-format off
    {"valu-sgpr-vmem",      Feature::GcnWaitStates,            5,  sgprToVmem},
    {"valu-lane-select",    Feature::GcnWaitStates,            4,  sgprToLaneSelect},
    {"valu-div-fmas",       Feature::GcnWaitStates,            4,  vccToDivFmas},
    {"valu-zero-flag",      Feature::GcnWaitStates,            5,  maskToZeroFlag},
    {"valu-dpp",            Feature::GcnWaitStates,            5,  valuToDpp},
    {"setreg",              Feature::GcnWaitStates,            2,  setRegisterToUse},
    {"m0-write",            Feature::GcnWaitStates,            1,  m0ToUse},
    {"wide-store",          Feature::WideStoreHazard,          2,  storeToOverwrite},
    {"scalar-load-sgpr",    Feature::ScalarLoadSgprHazard,     4,  sgprToScalarLoad},
    {"interp-readlane",     Feature::InterpReadLaneHazard,     1,  interpolationToLaneRead},
    {"trans-forwarding",    Feature::TransForwardingHazard,    1,  transToValu},
    {"dst-sel-forwarding",  Feature::DstSelForwardingHazard,   1,  placedResultToValu},
    {"valu-sgpr-valu",      Feature::ValuSgprForwardingHazard, 2,  sgprToValu},
    {"valu-lane-access",    Feature::ValuSgprForwardingHazard, 4,  valuToLaneAccess},
    {"permlane-swap",       Feature::PermlaneSwapHazard,       4,  valuToPermlaneSwap},
    {"valu-mfma",           Feature::Agprs,                    4,  valuToMfma},
    {"mfma-mfma",           Feature::Agprs,                    20, mfmaToMfma},
    {"mfma-result",         Feature::Agprs,                    20, mfmaToOther},
    {"mfma-addend",         Feature::Agprs,                    15, addendToOverwrite},
    {"agpr-move",           Feature::Agprs,                    3,  agprMoveToUse},
    {"valu-matrix-memory",  Feature::Agprs,                    2,  valuPastMatrixToMemory},
    {"dot-result",          Feature::UnifiedVgprFile,          3,  dotToUse},
    {"mfma-fma-f64",        Feature::UnifiedVgprFile,          2,  dgemmToFma},
    {"nsa-exec",            Feature::NsaExecHazard,            1,  execToLongImage},
    // clang-format on
};

unsigned statesOf(const Target& target, const Step& step) {
  return step.is(s_nop) ? (step.inst().mods.imm & (target.isIn(isa::Gfx67) ? 7 : 15)) + 1 : 1;
}

void checkPairs(const Steps& steps, std::span<const PairRule> rules, unsigned horizon, const Step& victim) {
  onSomePathTo(steps, victim, 0U, [&](unsigned& passed, const Step& step) {
    for (const PairRule& rule : rules)
      if (passed < rule.longest)
        if (const unsigned needed = rule.statesBetween({steps.target(), step, victim}); passed < needed)
          steps.report(victim, rule.name,
                       "it has " + std::to_string(passed) + " of the " + std::to_string(needed) +
                           " wait states that it needs after " + std::string(step.info->name));
    passed += statesOf(steps.target(), step);
    return passed >= horizon ? Verdict::Safe : Verdict::Undecided;
  });
}

/// The most that any later instruction needs, other than for a plain VALU result in a VGPR.
unsigned statesToSettle(const Target& target, const Step& step) {
  if (isMfma(step))
    return std::max(timesOf(target, step).use, timesOf(target, step).memoryRead);
  if (std::ranges::any_of(step.writes, &Operand::isScalarReg))
    return step.isValu() ? 5 : step.isSalu() && target.has(Feature::ScalarLoadSgprHazard) ? 4 : 0;
  if (target.isIn(isa::Gfx908) ? step.is(v_accvgpr_write_b32) : target.has(Feature::UnifiedVgprFile) && isDot(step))
    return 3;
  return setsRegister(step) ? 2 : wideStoreStates(target, step);
}

bool leavesTooSoon(const Steps& steps, const Step& transfer) {
  constexpr unsigned kLongest = 20;
  if (!transfer.isCall() && !transfer.isReturn())
    return false;
  const unsigned toCome = transfer.isCall() ? 2 : transfer.reads.empty() ? 0 : 1;
  return onSomePathTo(steps, transfer, toCome, [&](unsigned& passed, const Step& step) {
    if (passed < statesToSettle(steps.target(), step))
      return Verdict::Hazard;
    passed += statesOf(steps.target(), step);
    return passed >= kLongest ? Verdict::Safe : Verdict::Undecided;
  });
}

bool arrivesTooSoon(const Steps& steps, const Step& victim) {
  const Step* previous = steps.before(victim);
  const bool needsTwo = isDpp(victim) || isMfma(victim) || mc::isPermlaneSwap(victim.inst().opcode);
  return needsTwo && (previous != nullptr ? previous->isCall() : !steps.function().isEntryPoint());
}

constexpr Rule kCallRules[] = {
    {"states-across-call", {Feature::GcnWaitStates}, false, leavesTooSoon, "a hazard has not run out"},
    {"states-across-call",
     {Feature::GcnWaitStates},
     false,
     arrivesTooSoon,
     "other code may just have written its source"},
};

} // namespace

void checkWaitStates(const Steps& steps) {
  std::vector<PairRule> rules;
  std::ranges::copy_if(kPairRules, std::back_inserter(rules),
                       [&](const PairRule& rule) { return steps.target().has(rule.needs); });
  if (rules.empty())
    return;
  constexpr unsigned kWithoutMfma = 5;
  const unsigned longest = std::ranges::max(rules, {}, &PairRule::longest).longest;
  const unsigned horizon = std::ranges::any_of(steps.all(), isMfma) ? longest : std::min(longest, kWithoutMfma);
  for (const Step& step : steps.all())
    checkPairs(steps, rules, horizon, step);
  checkRules(steps, kCallRules);
}

} // namespace swell::check
