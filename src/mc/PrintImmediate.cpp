// The syntax of scalar instructions' immediates.
#include "mc/Line.h"
#include "mc/Syntax.h"

#include <algorithm>
#include <span>

namespace swell::mc {
namespace {

bool printWait(Line& line, std::span<const ImmediateField> counters, unsigned imm) {
  unsigned noWait = 0;
  for (const ImmediateField& counter : counters)
    noWait |= counter.mask();
  if (imm == noWait || (imm & ~noWait) != 0)
    return false;
  std::string_view separator = "";
  for (const ImmediateField& counter : counters) {
    if (counter.in(imm) != counter.max()) {
      line << separator << counter.name << '(' << counter.in(imm) << ')';
      separator = " ";
    }
  }
  return true;
}

bool printDelay(Line& line, unsigned imm) {
  using namespace delay_alu;
  if (imm == 0 || (imm & ~(kFirst.mask() | kSkip.mask() | kSecond.mask())) != 0 ||
      std::max(kFirst.in(imm), kSecond.in(imm)) >= std::size(kDelays) || kSkip.in(imm) >= std::size(kSkips))
    return false;
  std::string_view separator = "";
  const auto printField = [&](const ImmediateField& field, std::span<const std::string_view> names) {
    if (field.in(imm) != 0) {
      line << separator << field.name << '(' << names[field.in(imm)] << ')';
      separator = " | ";
    }
  };
  printField(kFirst, kDelays);
  printField(kSkip, kSkips);
  printField(kSecond, kDelays);
  return true;
}

bool printHardwareRegister(Line& line, const Target& target, unsigned imm) {
  using namespace hwreg;
  line << "hwreg(";
  if (const NamedRange* name = findRange(target, kHardwareRegisters, kId.in(imm)))
    line << name->prefix;
  else
    line << kId.in(imm);
  if (kOffset.in(imm) != 0 || kSizeMinusOne.in(imm) != kSizeMinusOne.max())
    line << ", " << kOffset.in(imm) << ", " << kSizeMinusOne.in(imm) + 1;
  line << ')';
  return true;
}

bool printMessage(Line& line, const Target& target, unsigned imm) {
  const NamedRange* name = findRange(target, kMessages, imm);
  if (name)
    line << "sendmsg(" << name->prefix << ')';
  return name;
}

bool printSymbolically(Line& line, const Target& target, Opcode opcode, unsigned imm) {
  const waitcnt::Counters counters = waitcnt::countersOf(target.generation());
  switch (opcode) {
  case Opcode::s_waitcnt: return printWait(line, std::array{counters.vm, counters.exp, counters.lgkm}, imm);
  case Opcode::s_waitcnt_depctr: return printWait(line, dependencyCountersOf(target), imm);
  case Opcode::s_delay_alu: return printDelay(line, imm);
  case Opcode::s_getreg_b32:
  case Opcode::s_setreg_b32:
  case Opcode::s_setreg_imm32_b32: return printHardwareRegister(line, target, imm);
  case Opcode::s_sendmsg:
  case Opcode::s_sendmsghalt:
  case Opcode::s_sendmsg_rtn_b32:
  case Opcode::s_sendmsg_rtn_b64: return printMessage(line, target, imm);
  case Opcode::s_nop:
  case Opcode::s_sleep:
  case Opcode::s_setprio:
  case Opcode::s_trap: line << imm; return true;
  default: return false;
  }
}

} // namespace

void printScalarImmediate(Line& line, const Target& target, Opcode opcode, uint16_t imm) {
  if (!printSymbolically(line, target, opcode, imm))
    line << Hex{imm};
}

} // namespace swell::mc
