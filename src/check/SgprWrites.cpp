// The hazards of rewritten SGPRs. They have no horizon, so the checker follows the paths forward.
//
// Source: LLVM's GCNHazardRecognizer.cpp and AMDGPUWaitSGPRHazards.cpp.
#include "check/Search.h"

#include <bitset>

namespace swell::check {
namespace {

using mc::Operand;

using Sgprs = std::bitset<reg::kVccHi + 1>;

Sgprs sgprsOf(Operand operand) {
  return operand.isScalarReg() ? Sgprs((1ULL << operand.dwords) - 1) << operand.code : Sgprs{};
}
Sgprs sgprsOf(std::span<const Operand> operands) {
  Sgprs sgprs;
  for (const Operand operand : operands)
    sgprs |= sgprsOf(operand);
  return sgprs;
}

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

/// On gfx12, a pair of SGPRs that any VALU instruction has read has no interlock from then on.
class PairWrites {
public:
  explicit PairWrites(bool followsOtherCode) : tracked_(followsOtherCode ? ~Sgprs{} : Sgprs{}) {}

  bool merge(const PairWrites& other) {
    const PairWrites before = *this;
    tracked_ |= other.tracked_;
    bySalu_ |= other.bySalu_;
    byValu_ |= other.byValu_;
    return *this != before;
  }
  bool operator==(const PairWrites&) const = default;

  void advance(const Steps& steps, const Step& step) {
    settle(step);
    if (!step.isValu() && !step.isSalu())
      return;
    const Sgprs read = step.isCall() || step.isReturn() ? ~Sgprs{} : sgprsOf(step.reads);
    if ((read & bySalu_).any())
      steps.report(step, "valu-read-sgpr", "the scalar unit rewrote an SGPR that VALU has read; it needs sa_sdst(0)");
    if ((read & byValu_).any())
      steps.report(step, "valu-read-sgpr", "VALU rewrote an SGPR that it has read; it needs va_sdst(0) or va_vcc(0)");
    for (const Operand source : step.reads)
      if (step.isValu() && source.isScalarReg())
        tracked_ |= sgprsOf(Operand::of(source.code & ~1U, 2));
    if (step.isCall())
      tracked_.set();
    else
      (step.isValu() ? byValu_ : bySalu_) |= sgprsOf(step.writes) & tracked_;
  }

private:
  void settle(const Step& step) {
    const Sgprs vcc = sgprsOf(Operand::of(reg::kVcc, 2));
    const bool waitsForAll = step.info->unit == Unit::Smem || (isVectorMemory(step) && step.info->unit != Unit::Lds &&
                                                               !mc::isFlatFamily(step.info->format));
    // The scalar unit waits for VALU by the same counters that s_wait_alu names.
    const Sgprs awaited = step.isSalu() ? sgprsOf(step.reads) & tracked_ : Sgprs{};
    if (waitsForAll || drains(step, mc::depctr::kSaSdst))
      bySalu_.reset();
    if (waitsForAll || drains(step, mc::depctr::kVaSdst) || (awaited & ~vcc).any())
      byValu_ &= vcc;
    if (waitsForAll || drains(step, mc::depctr::kVaVcc) || (awaited & vcc).any())
      byValu_ &= ~vcc;
  }

  Sgprs tracked_, bySalu_, byValu_;
};

} // namespace

void checkSgprWrites(const Steps& steps) {
  const Target& target = steps.target();
  const auto advance = [&](auto& state, const Step& step) { state.advance(steps, step); };
  if (target.has(Feature::ValuMaskWriteHazard) && target.waveSize == 64)
    steps.followEveryPath(MaskWrites{}, advance);
  if (target.has(Feature::ValuReadSgprHazard))
    steps.followEveryPath(PairWrites(!steps.function().isEntryPoint()), advance);
}

} // namespace swell::check
