// The code that one kernel reaches, decoded and checked the first time that each instruction runs.
#pragma once

#include "emu/CodeObject.h"
#include "emu/Fault.h"
#include "emu/Instruction.h"
#include "emu/checks/Encoding.h"

#include <deque>
#include <map>

namespace swell::emu {

class Program {
public:
  Program(const CodeObject& object, const Kernel& kernel, bool strict);

  void requireCodeAt(uint64_t address) const {
    if (address % 4 != 0 || (address - code_.address) / 4 >= decoded_.size())
      reportBadJump(address);
  }

  /// There must be code at `address`. Faults if it is not a valid instruction.
  const Instruction& at(uint64_t address) {
    const size_t position = (address - code_.address) / 4;
    const Instruction* known = decoded_[position];
    if (!known)
      return decode(address);
    prefetch(decoded_[std::min<size_t>(position + known->bytes / 4, decoded_.size() - 1)]);
    return *known;
  }

  /// The instruction as it acts in this wave's state: with its registers displaced by M0 or, for a flat instruction of
  /// a processor that has no global ones, as a global one if no lane's address is in an aperture.
  const Instruction& variant(const Instruction& instruction, Wave& wave);

  /// The address and the text of an instruction, for messages.
  std::string describe(uint64_t address) const;

  /// Reports the breach of a rule that llc is known to break: a fault if the run is strict, and otherwise a warning.
  void waive(std::string_view rule, std::string message, uint64_t address);
  /// llc looks for hazards within one function only, so one that spans a call or a return is waived.
  void reportHazard(std::string_view rule, std::string message, const Instruction& instruction, bool spansCall);
  /// The first breach of each waived rule.
  const std::vector<std::string>& warnings() const { return warnings_; }

private:
  /// A long loop does not fit in the host's nearest cache.
  static void prefetch(const Instruction* next) {
    constexpr size_t kLineBytes = 64;
    for (size_t offset = 0; next && offset < sizeof *next; offset += kLineBytes)
      __builtin_prefetch(reinterpret_cast<const char*>(next) + offset);
  }

  [[noreturn]] static void reportBadJump(uint64_t address);
  const Instruction& decode(uint64_t address);
  const Instruction& displaced(const Instruction& relative, uint32_t m0);
  const Instruction& asGlobal(const Instruction& flat);
  Instruction& prepare(const mc::Inst& inst, uint64_t address, unsigned bytes);
  void check(const Instruction& instruction);

  const CodeObject& object_;
  const Region& code_;
  Limits limits_;
  bool strict_;
  std::vector<const Instruction*> decoded_; ///< by dword
  std::deque<Instruction> instructions_;
  std::map<Opcode, Semantics> semantics_;
  std::map<std::pair<uint64_t, uint32_t>, const Instruction*> variants_; ///< by address and M0
  std::vector<std::string> warnings_;
};

} // namespace swell::emu
