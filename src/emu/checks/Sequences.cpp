// Sources: LLVM's GCNHazardRecognizer.cpp and SIInsertWaitcnts.cpp, and Mesa's README-ISA.md.

#include "emu/checks/Sequences.h"

#include "emu/Program.h"
#include "emu/checks/PairRules.h"
#include "emu/checks/Waits.h"

#include <bit>

namespace swell::emu {
namespace {

/// How far back hazards that only a cure ends are remembered, and runs that may be replayed.
constexpr size_t kMaxRemembered = 64;
constexpr size_t kRunSeenByLlc = 5;

unsigned waitStatesOf(const Target& target, const Instruction& instruction) {
  return instruction.opcode() != Opcode::s_nop ? 1 : (instruction.mods().imm & (target.isIn(isa::Gfx67) ? 7 : 15)) + 1;
}

bool isVmem(const Instruction& instruction) {
  return instruction.info->unit == Unit::Vmem || instruction.info->unit == Unit::Flat;
}

bool overwritesSource(const Instruction& writer, const Instruction& reader) {
  // The data of an atomic may be its own result.
  const mc::Operand tied = &writer == &reader && writer.info->has(trait::TiedData) ? writer.def(0) : mc::Operand{};
  return std::ranges::any_of(reader.reads,
                             [&](mc::Operand read) { return writer.writes.overlaps(read) && !read.overlaps(tied); });
}

} // namespace

bool isCallOrReturn(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  return opcode == Opcode::s_swappc_b64 || opcode == Opcode::s_call_b64 || opcode == Opcode::s_setpc_b64;
}

SequenceChecker::SequenceChecker(const Target& target, Program& program) : target_(target), program_(program) {}

void SequenceChecker::issue(const Instruction& instruction, const WaitChecker& waits) {
  if (started_ & (instruction.hazards.ends | instruction.hazards.cures))
    checkPairs(instruction);
  if (target_.has(Feature::Xnack))
    checkReplay(instruction);
  if (target_.has(Feature::StaleVcczBug))
    trackVccz(instruction, waits);
  if (target_.has(Feature::LdsBranchVmemHazard))
    trackLdsAndVmem(instruction);

  now_ += waitStatesOf(target_, instruction);
  if (instruction.hazards.starts != 0)
    start(instruction);
  if (isCallOrReturn(instruction))
    lastCall_ = now_;
  previous_ = &instruction;
}

bool SequenceChecker::isOver(const Start& start) const {
  return start.rules == 0 || now_ - start.time >= start.instruction->hazards.reach;
}

void SequenceChecker::checkPairs(const Instruction& instruction) {
  size_t kept = 0;
  started_ = 0;
  for (Start start : starts_) {
    // An instruction that both ends and cures a hazard is in time, unless it is a VALU's own write that cures.
    const uint64_t open = start.rules & ~(instruction.isValu() ? 0 : instruction.hazards.cures);
    for (uint64_t rules = open & instruction.hazards.ends; rules != 0; rules &= rules - 1)
      checkPair(start, instruction, std::countr_zero(rules));
    start.rules &= ~instruction.hazards.cures;
    if (isOver(start))
      continue;
    starts_[kept++] = start;
    started_ |= start.rules;
  }
  starts_.resize(kept);
}

void SequenceChecker::checkPair(const Start& start, const Instruction& instruction, unsigned index) {
  const PairRule& rule = pairRules()[index];
  const InstructionPair pair{*start.instruction, instruction, *previous_, target_};
  const uint64_t distance = now_ - start.time;
  if (distance >= rule.waitStates || (rule.conflict && !rule.conflict(pair)))
    return;
  const unsigned needed = rule.exactStates ? rule.exactStates(pair) : rule.waitStates;
  if (distance >= needed)
    return;
  const std::string message = (needed == kForever ? "it needs " + std::string(rule.cureName)
                                                  : "it has " + std::to_string(distance) + " of the " +
                                                        std::to_string(needed) + " wait states that it needs") +
                              " after " + program_.describe(start.instruction->address);
  if (rule.isWaived)
    program_.waive(rule.name, message, instruction.address);
  else
    program_.reportHazard(rule.name, message, instruction, lastCall_ > start.time);
}

void SequenceChecker::start(const Instruction& instruction) {
  if (starts_.size() == kMaxRemembered && std::erase_if(starts_, [&](const Start& old) { return isOver(old); }) == 0)
    starts_.erase(starts_.begin());
  starts_.push_back({&instruction, instruction.hazards.starts, now_});
  started_ |= instruction.hazards.starts;
}

/// After a page fault, a whole run of memory instructions starts again, so all of their sources must survive it.
void SequenceChecker::checkReplay(const Instruction& instruction) {
  const bool isScalar = instruction.info->unit == Unit::Smem;
  if (!isScalar && !(isVmem(instruction) && target_.isIn(isa::Gcn)))
    return run_.clear();
  if (!run_.empty() && (run_.back()->info->unit == Unit::Smem) != isScalar)
    run_.clear();
  if (run_.size() == kMaxRemembered)
    run_.erase(run_.begin());
  for (size_t age = 0; age < run_.size(); ++age) {
    const Instruction& earlier = *run_[run_.size() - 1 - age];
    if (!overwritesSource(instruction, earlier) && !overwritesSource(earlier, earlier) &&
        !overwritesSource(instruction, instruction))
      continue;
    const std::string message =
        "a source is overwritten in a run of memory instructions that includes " + program_.describe(earlier.address);
    if (age < kRunSeenByLlc)
      fault("xnack-replay", message);
    program_.waive("xnack-long-replay", message, instruction.address);
  }
  // Stores before the first load are not replayed with it.
  if (!run_.empty() || !instruction.writes.empty())
    run_.push_back(&instruction);
}

/// VCCZ is a bit of its own, which only a write to the whole of VCC brings up to date.
void SequenceChecker::trackVccz(const Instruction& instruction, const WaitChecker& waits) {
  const bool branches =
      instruction.opcode() == Opcode::s_cbranch_vccz || instruction.opcode() == Opcode::s_cbranch_vccnz;
  if (branches && spoiledVccz_)
    fault("stale-vccz", "the whole of VCC must be written again after " + program_.describe(spoiledVccz_->address));
  const bool loadsSpoil = target_.has(Feature::ScalarLoadVcczBug);
  for (mc::Operand write : instruction.writes)
    if (write.overlaps(mc::Operand::of(reg::kVcc, 2)))
      spoiledVccz_ = write.dwords == 1 ? &instruction : nullptr;
  if (loadsSpoil && !waits.inFlight(Queue::ScalarLoad).empty())
    spoiledVccz_ = waits.inFlight(Queue::ScalarLoad).back();
}

/// An LDS access and a vector memory access can pass each other if a branch is between them.
void SequenceChecker::trackLdsAndVmem(const Instruction& instruction) {
  hasBranched_ |= instruction.info->has(trait::Branch);
  if (instruction.opcode() == Opcode::s_waitcnt_vscnt && instruction.mods().imm == 0)
    lastAccess_ = nullptr;
  if (instruction.info->unit != Unit::Lds && !isVmem(instruction))
    return;
  if (lastAccess_ && hasBranched_ && isVmem(*lastAccess_) != isVmem(instruction))
    program_.reportHazard("lds-branch-vmem",
                          "it needs a wait for vscnt(0), as a branch has come after " +
                              program_.describe(lastAccess_->address),
                          instruction, lastCall_ > lastAccessTime_);
  lastAccess_ = &instruction;
  lastAccessTime_ = now_;
  hasBranched_ = false;
}

} // namespace swell::emu
