// Checks the order of instructions, along the path that a wave takes, for what the hardware does not interlock.
#pragma once

#include "emu/Instruction.h"
#include "emu/checks/Sequences.h"

#include <bitset>

namespace swell::emu {

class Program;
class WaitChecker;

class HazardChecker {
public:
  HazardChecker(const Target& target, Program& program);

  void issue(const Instruction& instruction, const WaitChecker& waits);

private:
  /// A VALU instruction whose result may not have reached the register file.
  struct RecentValu {
    const Instruction* instruction;
    bool followsExecWrite; ///< the scalar unit wrote EXEC between the VALU before and this one
  };
  /// The field of s_waitcnt_depctr that makes a write to an SGPR safe.
  enum class SgprWait : uint8_t { None, SaSdst, VaSdst, VaVcc };

  static constexpr unsigned kWindow = 16;

  /// Age 0 is the last.
  const RecentValu& recent(unsigned age) const { return recent_[(valus_ - 1 - age) % kWindow]; }
  std::optional<unsigned> ageOfWrite(mc::Operand registers) const;
  bool precedesCall(unsigned age) const { return age >= valus_ - valusAtLastCall_; }
  std::string at(const Instruction& instruction) const;

  void issueValu(const Instruction& instruction);
  void checkTransUse(const Instruction& instruction) const;
  void checkPartialForwarding(const Instruction& instruction) const;
  void checkPermlane() const;
  void checkMatrixInputs(const Instruction& instruction) const;
  void checkParameterLoad(const Instruction& instruction) const;
  void checkSgprReads(const Instruction& instruction, std::string_view rule, std::string_view history) const;
  void requireWaitAfter(const Instruction& writer, unsigned reg);
  void trackSgprReads(const Instruction& instruction);
  void trackMaskWrites(const Instruction& instruction);
  void applyDependencyWait(unsigned fields);
  void checkClause(const Instruction& instruction);
  void checkDeallocation(const Instruction& instruction, const WaitChecker& waits) const;

  Program& program_;
  const bool hasTransUse_;
  const bool hasPartialForwarding_;
  const bool hasMaskWrite_;
  const bool hasCmpxPermlane_;
  const bool hasSgprRead_;
  const Target& target_;
  SequenceChecker sequences_;

  const Instruction* previous_ = nullptr;
  const Instruction* lastValu_ = nullptr;
  const Instruction* lastValuButNop_ = nullptr;

  std::array<RecentValu, kWindow> recent_{};
  uint64_t valus_ = 0;
  uint64_t valusAtLastTrans_ = 0;
  uint64_t valusAtLastCall_ = 0;
  unsigned undrained_ = 0; ///< entries of `recent_` since va_vdst was last 0
  bool execWritten_ = false;

  std::bitset<reg::kTtmp0> readByValu_; ///< on gfx11, only as a lane mask
  std::bitset<reg::kTtmp0> readByValuSinceCall_;
  std::bitset<reg::kTtmp0> waitSpansCall_; ///< a call came between that read and the write
  std::array<SgprWait, reg::kTtmp0> neededWait_{};

  unsigned clauseLeft_ = 0;
  const Instruction* clauseLeader_ = nullptr;
};

} // namespace swell::emu
