// Checks wait states, and the other hazards of a sequence of instructions that the processors before gfx11 have.
#pragma once

#include "emu/Instruction.h"

#include <vector>

namespace swell::emu {

class Program;
class WaitChecker;

bool isCallOrReturn(const Instruction& instruction);

class SequenceChecker {
public:
  SequenceChecker(const Target& target, Program& program);

  void issue(const Instruction& instruction, const WaitChecker& waits);

private:
  /// An instruction that has started hazards which may not be over.
  struct Start {
    const Instruction* instruction;
    uint64_t rules;
    uint64_t time; ///< of the first wait state after it
  };

  void checkPairs(const Instruction& instruction);
  void checkPair(const Start& start, const Instruction& instruction, unsigned rule);
  bool isOver(const Start& start) const;
  void start(const Instruction& instruction);
  void checkReplay(const Instruction& instruction);
  void trackVccz(const Instruction& instruction, const WaitChecker& waits);
  void trackLdsAndVmem(const Instruction& instruction);

  const Target& target_;
  Program& program_;
  const Instruction* previous_ = nullptr;
  uint64_t now_ = 0; ///< in wait states
  uint64_t lastCall_ = 0;
  std::vector<Start> starts_;
  uint64_t started_ = 0;                ///< all of their rules
  std::vector<const Instruction*> run_; ///< of scalar or of vector memory instructions, up to the last
  const Instruction* spoiledVccz_ = nullptr;
  const Instruction* lastAccess_ = nullptr; ///< to LDS or vector memory
  uint64_t lastAccessTime_ = 0;
  bool hasBranched_ = false; ///< since then
};

} // namespace swell::emu
