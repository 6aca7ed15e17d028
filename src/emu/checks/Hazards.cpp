// Sources: LLVM's GCNHazardRecognizer.cpp and Mesa's README-ISA.md, which give the hazards their names, and "RDNA 3
// Instruction Set Architecture", 5.2, 5.3 and 7.9.

#include "emu/checks/Hazards.h"

#include "emu/Program.h"
#include "emu/checks/PairRules.h"
#include "emu/checks/Waits.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace swell::emu {
namespace {

/// The fields of s_waitcnt_depctr.
constexpr unsigned kSaSdst = 0x0001, kVaVcc = 0x0002, kVaSdst = 0x0e00, kVaVdst = 0xf000;

constexpr unsigned kTransUseValus = 6, kTransUseTranscendentals = 2;
constexpr unsigned kForwardingMaxAge = 4, kForwardingMaxGap = 2;

bool isTranscendental(const Instruction& instruction) { return instruction.semantics->has(quirk::Transcendental); }

/// The halves of a VGPR count as two registers.
bool readsResult(const Instruction& reader, const Instruction& writer) {
  if (!isHalf(writer.semantics->result) || reader.partner)
    return reader.reads.overlaps(writer.def(0));
  const unsigned writtenShift = 16 * (writer.mods().opSel >> 3);
  for (unsigned i = 0; i < kMaxSources; ++i)
    if (reader.source(i).overlaps(writer.def(0)) &&
        (!isHalf(reader.sources[i].type) || reader.sources[i].lowShift == writtenShift))
      return true;
  return false;
}

bool isDeallocation(const Instruction& instruction) {
  return instruction.opcode() == Opcode::s_sendmsg && (instruction.mods().imm & 0xff) == kDeallocateVgprsMessage;
}

bool canLeadClause(const Instruction& instruction) {
  return instruction.isValu() || (instruction.queues != 0 && !instruction.isScalarAlu());
}

bool canShareClause(const Instruction& leader, const Instruction& member) {
  if (member.opcode() == Opcode::s_nop || member.opcode() == Opcode::s_sleep)
    return true;
  if (leader.isValu())
    return member.isValu();
  if (member.opcode() == Opcode::s_delay_alu)
    return true;
  return member.info->unit == leader.info->unit &&
         (leader.info->unit == Unit::Lds || member.semantics->memory.access == leader.semantics->memory.access);
}

/// Visits the SGPRs and halves of VCC in an operand.
template <class Visit>
void forEachSgpr(mc::Operand operand, Visit visit) {
  for (unsigned reg = operand.code; reg < std::min<unsigned>(operand.code + operand.dwords, reg::kTtmp0); ++reg)
    visit(reg);
}

} // namespace

HazardChecker::HazardChecker(const Target& target, Program& program)
    : program_(program), hasTransUse_(target.has(Feature::ValuTransUseHazard)),
      hasPartialForwarding_(target.has(Feature::ValuPartialForwardingHazard) && target.waveSize == 64),
      hasMaskWrite_(target.has(Feature::ValuMaskWriteHazard) && target.waveSize == 64),
      hasCmpxPermlane_(target.has(Feature::VcmpxPermlaneHazard)), hasSgprRead_(target.has(Feature::ValuReadSgprHazard)),
      target_(target), sequences_(target, program) {}

void HazardChecker::issue(const Instruction& instruction, const WaitChecker& waits) {
  sequences_.issue(instruction, waits);
  if (hasSgprRead_)
    trackSgprReads(instruction);
  if (clauseLeft_ != 0)
    checkClause(instruction);
  if (hasMaskWrite_)
    trackMaskWrites(instruction);
  if ((isDeallocation(instruction) || (previous_ && isDeallocation(*previous_))) && target_.has(Feature::VgprRelease))
    checkDeallocation(instruction, waits);

  if (instruction.isValu()) {
    issueValu(instruction);
  } else if (instruction.info->format == Format::LdsDir) {
    checkParameterLoad(instruction);
    undrained_ = std::min<unsigned>(undrained_, instruction.mods().wait == 0 ? 0 : kWindow);
  } else if (instruction.isVectorMemory()) {
    undrained_ = 0; // these wait for every VALU result
  } else if (instruction.opcode() == Opcode::s_waitcnt_depctr) {
    applyDependencyWait(instruction.mods().imm);
  } else if (instruction.opcode() == Opcode::s_clause) {
    clauseLeft_ = (instruction.mods().imm & 63) + 1;
    clauseLeader_ = nullptr;
  } else if (isCallOrReturn(instruction)) {
    valusAtLastCall_ = valus_;
    readByValuSinceCall_.reset();
  } else {
    execWritten_ |= instruction.writesExec;
  }
  previous_ = &instruction;
}

void HazardChecker::issueValu(const Instruction& instruction) {
  if (hasTransUse_ && valus_ - valusAtLastTrans_ < kTransUseValus)
    checkTransUse(instruction);
  if (hasPartialForwarding_)
    checkPartialForwarding(instruction);
  if (hasCmpxPermlane_ && lastValuButNop_ && lastValuButNop_->writesExec && isPermlane(instruction))
    checkPermlane();
  if (instruction.info->unit == Unit::Matrix && target_.has(Feature::WmmaOverlapHazard))
    checkMatrixInputs(instruction);

  recent_[valus_++ % kWindow] = {&instruction, std::exchange(execWritten_, false)};
  undrained_ = std::min(undrained_ + 1, kWindow);
  if (isTranscendental(instruction))
    valusAtLastTrans_ = valus_;
  lastValu_ = &instruction;
  if (instruction.opcode() != Opcode::v_nop)
    lastValuButNop_ = &instruction;
}

std::string HazardChecker::at(const Instruction& instruction) const { return program_.describe(instruction.address); }

/// The transcendental unit runs beside the main VALU, and a close reader can miss its result.
void HazardChecker::checkTransUse(const Instruction& instruction) const {
  unsigned transcendentals = 0;
  for (unsigned age = 0; age < std::min(undrained_, kTransUseValus); ++age) {
    const Instruction& writer = *recent(age).instruction;
    if (!isTranscendental(writer))
      continue;
    if (readsResult(instruction, writer))
      program_.reportHazard("valu-trans-use",
                            registerName(writer.def(0).code) +
                                " is read too soon, without a wait for va_vdst(0); it is written at " + at(writer),
                            instruction, precedesCall(age));
    if (++transcendentals == kTransUseTranscendentals)
      return;
  }
}

std::optional<unsigned> HazardChecker::ageOfWrite(mc::Operand registers) const {
  for (unsigned age = 0; age < undrained_; ++age)
    if (recent(age).instruction->writes.overlaps(registers))
      return age;
  return std::nullopt;
}

/// Two results that were written under different masks cannot both be forwarded to the halves of a wave64.
void HazardChecker::checkPartialForwarding(const Instruction& instruction) const {
  uint32_t execWrites = 0;
  for (unsigned age = 0; age < undrained_; ++age)
    execWrites |= uint32_t{recent(age).followsExecWrite} << age;
  if (execWrites == 0)
    return;

  uint32_t sourceWrites = 0;
  for (mc::Operand read : instruction.reads)
    if (const std::optional<unsigned> age = read.isVectorReg() ? ageOfWrite(read) : std::nullopt)
      sourceWrites |= 1u << *age;
  const unsigned later = std::countr_zero(sourceWrites);
  if (later > kForwardingMaxAge || execWrites >> later == 0)
    return;
  const unsigned firstBeforeExec = later + std::countr_zero(execWrites >> later) + 1;
  const unsigned earlier = firstBeforeExec + std::countr_zero(sourceWrites >> firstBeforeExec);
  if (earlier - later - 1 <= kForwardingMaxGap)
    program_.reportHazard(
        "valu-partial-forwarding",
        "two sources were written on either side of a write to EXEC, without a wait for va_vdst(0); the first at " +
            at(*recent(earlier).instruction),
        instruction, precedesCall(earlier));
}

void HazardChecker::checkPermlane() const {
  fault("vcmpx-permlane", "no VALU instruction other than v_nop comes between this and " + at(*lastValuButNop_));
}

void HazardChecker::checkMatrixInputs(const Instruction& instruction) const {
  if (!lastValu_ || lastValu_->info->unit != Unit::Matrix)
    return;
  if (lastValu_->writes.overlaps(instruction.source(0)) || lastValu_->writes.overlaps(instruction.source(1)))
    fault("wmma-forwarding", "matrix A or B is the result, with no VALU instruction between, of " + at(*lastValu_));
  if (instruction.info->has(trait::TiedAccumulator) && lastValu_->writes.overlaps(instruction.source(2)))
    fault("wmma-forwarding", "the indices are the result, with no VALU instruction between, of " + at(*lastValu_));
}

/// A parameter load can overtake the VALU. Its count proves nothing across a transcendental, which runs beside the
/// rest.
void HazardChecker::checkParameterLoad(const Instruction& instruction) const {
  constexpr unsigned kNoWait = 15;
  bool isOrdered = true;
  for (unsigned age = 0; age < std::min(undrained_, kNoWait); ++age) {
    const Instruction& user = *recent(age).instruction;
    isOrdered &= !isTranscendental(user);
    const unsigned needed = isOrdered ? age : 0;
    if (!user.reads.overlaps(instruction.def(0)) && !user.writes.overlaps(instruction.def(0)))
      continue;
    if (instruction.mods().wait > needed)
      fault("lds-direct-valu", registerName(instruction.def(0).code) + " is overwritten without wait_vdst:" +
                                   std::to_string(needed) + "; it is used at " + at(user));
    return;
  }
}

void HazardChecker::checkSgprReads(const Instruction& instruction, std::string_view rule,
                                   std::string_view history) const {
  for (mc::Operand read : instruction.reads)
    forEachSgpr(read, [&](unsigned reg) {
      constexpr const char* kFields[] = {"", "sa_sdst", "va_sdst", "va_vcc"};
      const SgprWait wait = neededWait_[reg];
      if (wait != SgprWait::None && (instruction.isValu() || wait == SgprWait::SaSdst))
        program_.reportHazard(rule,
                              registerName(reg) + " was read " + std::string(history) +
                                  ", then written, and is read without a wait for " +
                                  kFields[static_cast<size_t>(wait)] + "(0)",
                              instruction, waitSpansCall_[reg]);
    });
}

void HazardChecker::requireWaitAfter(const Instruction& writer, unsigned reg) {
  neededWait_[reg] = !writer.isValu() ? SgprWait::SaSdst : reg >= reg::kVcc ? SgprWait::VaVcc : SgprWait::VaSdst;
}

/// Once the VALU has read either SGPR of a pair, no later write to the pair is interlocked. A scalar or buffer memory
/// instruction waits for all writes, and a scalar read for those of the VALU. Source: LLVM's AMDGPUWaitSGPRHazards.cpp.
void HazardChecker::trackSgprReads(const Instruction& instruction) {
  const Format format = instruction.info->format;
  if (format == Format::Smem || (format >= Format::Mubuf && format <= Format::Mimg))
    neededWait_.fill(SgprWait::None);
  if (!instruction.isValu() && !instruction.isScalarAlu())
    return;
  checkSgprReads(instruction, "valu-read-sgpr", "by the VALU");
  for (mc::Operand read : instruction.reads)
    forEachSgpr(read, [&](unsigned reg) {
      if (!instruction.isValu())
        std::ranges::replace(neededWait_, reg >= reg::kVcc ? SgprWait::VaVcc : SgprWait::VaSdst, SgprWait::None);
      else
        readByValu_[reg] = readByValu_[reg ^ 1] = true;
    });
  for (mc::Operand write : instruction.writes)
    forEachSgpr(write, [&](unsigned reg) {
      // No wait can come between a call and the callee, so the return address must need none.
      if (readByValu_[reg] && !isCallOrReturn(instruction))
        requireWaitAfter(instruction, reg);
    });
}

/// Once the VALU has read an SGPR as a lane mask, the next write to it is not interlocked with the reads that follow.
/// The exception is a write by the VALU and a read by the scalar unit.
void HazardChecker::trackMaskWrites(const Instruction& instruction) {
  const bool isValu = instruction.isValu();
  const bool isAlu = isValu || instruction.isScalarAlu();
  if (isAlu)
    checkSgprReads(instruction, "valu-mask-write", "as a lane mask");
  for (mc::Operand write : instruction.writes)
    forEachSgpr(write, [&](unsigned reg) {
      if (isAlu && readByValu_[reg]) {
        requireWaitAfter(instruction, reg);
        waitSpansCall_[reg] = !readByValuSinceCall_[reg];
      }
      readByValu_[reg] = false;
    });

  // An instruction that takes and gives a carry starts the hazard for the next write, not for its own.
  for (unsigned i = 0; isValu && i < kMaxSources; ++i)
    if (instruction.sources[i].type == Type::Mask)
      forEachSgpr(instruction.source(i), [&](unsigned reg) { readByValu_[reg] = readByValuSinceCall_[reg] = true; });
}

void HazardChecker::applyDependencyWait(unsigned fields) {
  if ((fields & kVaVdst) == 0)
    undrained_ = 0;
  if (!hasMaskWrite_ && !hasSgprRead_)
    return;
  constexpr std::pair<unsigned, SgprWait> kWaits[] = {
      {kSaSdst, SgprWait::SaSdst}, {kVaSdst, SgprWait::VaSdst}, {kVaVcc, SgprWait::VaVcc}};
  for (const auto& [field, wait] : kWaits)
    if ((fields & field) == 0)
      std::ranges::replace(neededWait_, wait, SgprWait::None);
}

void HazardChecker::checkClause(const Instruction& instruction) {
  --clauseLeft_;
  if (target_.has(Feature::NsaClauseBug) && isNonSequential(instruction))
    fault("clause", "a non-sequential image instruction may not be in a clause");
  const bool curesHazard =
      (instruction.opcode() == Opcode::s_waitcnt_vscnt && target_.has(Feature::LdsBranchVmemHazard)) ||
      (instruction.opcode() == Opcode::s_waitcnt_depctr && target_.has(Feature::VmemToScalarWriteHazard));
  if (curesHazard) {
    program_.waive("wait-in-clause", "a clause may not hold a wait", instruction.address);
  } else if (!clauseLeader_) {
    if (!canLeadClause(instruction))
      fault("clause", "a clause must start with a memory or VALU instruction");
    clauseLeader_ = &instruction;
  } else if (!canShareClause(*clauseLeader_, instruction)) {
    fault("clause", "the instruction is not of the same type as the first of its clause, at " + at(*clauseLeader_));
  }
}

void HazardChecker::checkDeallocation(const Instruction& instruction, const WaitChecker& waits) const {
  if (previous_ && isDeallocation(*previous_)) {
    if (instruction.opcode() != Opcode::s_endpgm)
      fault("dealloc-vgprs", "only s_endpgm may follow the release of the VGPRs");
    return;
  }
  if (!previous_ || previous_->opcode() != Opcode::s_nop)
    fault("dealloc-vgprs", "s_nop must come just before the release of the VGPRs");
  for (const Instruction* store : waits.inFlight(Queue::VectorStore))
    if (store->info->format == Format::Scratch)
      fault("dealloc-vgprs", "the VGPRs are released while a scratch store may be in flight, from " + at(*store));
}

} // namespace swell::emu
