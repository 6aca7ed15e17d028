// The syntax of scalar instructions' immediates.
#include "mc/Immediates.h"
#include "mc/Line.h"

#include <algorithm>
#include <span>

namespace swell::mc {
namespace {

struct Name {
  unsigned value;
  std::string_view text;
};

constexpr Name kHardwareRegisters[] = {
    {1, "HW_REG_MODE"},         {2, "HW_REG_STATUS"},  {3, "HW_REG_TRAPSTS"},       {5, "HW_REG_GPR_ALLOC"},
    {6, "HW_REG_LDS_ALLOC"},    {7, "HW_REG_IB_STS"},  {15, "HW_REG_SH_MEM_BASES"}, {20, "HW_REG_FLAT_SCR_LO"},
    {21, "HW_REG_FLAT_SCR_HI"}, {23, "HW_REG_HW_ID1"}, {24, "HW_REG_HW_ID2"},       {29, "HW_REG_SHADER_CYCLES"}};

constexpr Name kMessages[] = {
    {1, "MSG_INTERRUPT"},          {2, "MSG_HS_TESSFACTOR"},   {message::kDeallocVgprs, "MSG_DEALLOC_VGPRS"},
    {5, "MSG_STALL_WAVE_GEN"},     {6, "MSG_HALT_WAVES"},      {9, "MSG_GS_ALLOC_REQ"},
    {128, "MSG_RTN_GET_DOORBELL"}, {129, "MSG_RTN_GET_DDID"},  {130, "MSG_RTN_GET_TMA"},
    {131, "MSG_RTN_GET_REALTIME"}, {132, "MSG_RTN_SAVE_WAVE"}, {133, "MSG_RTN_GET_TBA"}};

constexpr std::string_view kDelays[] = {
    "NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",        "VALU_DEP_3",   "VALU_DEP_4",   "TRANS32_DEP_1",
    "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"};
constexpr std::string_view kSkips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};

constexpr ImmediateField kCounters[] = {waitcnt::kVm, waitcnt::kExp, waitcnt::kLgkm};
constexpr ImmediateField kDependencyCounters[] = {depctr::kHoldCount, depctr::kSaSdst, depctr::kVaVdst, depctr::kVaSdst,
                                                  depctr::kVaSsrc,    depctr::kVaVcc,  depctr::kVmVsrc};

std::string_view nameOf(std::span<const Name> names, unsigned value) {
  const auto found = std::ranges::find(names, value, &Name::value);
  return found == names.end() ? std::string_view{} : found->text;
}

bool printWait(Line& line, std::span<const ImmediateField> counters, unsigned noWait, unsigned imm) {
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

bool printHardwareRegister(Line& line, unsigned imm) {
  using namespace hwreg;
  line << "hwreg(";
  if (const std::string_view name = nameOf(kHardwareRegisters, kId.in(imm)); !name.empty())
    line << name;
  else
    line << kId.in(imm);
  if (kOffset.in(imm) != 0 || kSizeMinusOne.in(imm) != kSizeMinusOne.max())
    line << ", " << kOffset.in(imm) << ", " << kSizeMinusOne.in(imm) + 1;
  line << ')';
  return true;
}

bool printMessage(Line& line, unsigned imm) {
  const std::string_view name = nameOf(kMessages, imm);
  if (!name.empty())
    line << "sendmsg(" << name << ')';
  return !name.empty();
}

bool printSymbolically(Line& line, Opcode opcode, unsigned imm) {
  switch (opcode) {
  case Opcode::s_waitcnt: return printWait(line, kCounters, waitcnt::kNoWait, imm);
  case Opcode::s_waitcnt_depctr: return printWait(line, kDependencyCounters, depctr::kNoWait, imm);
  case Opcode::s_delay_alu: return printDelay(line, imm);
  case Opcode::s_getreg_b32:
  case Opcode::s_setreg_b32:
  case Opcode::s_setreg_imm32_b32: return printHardwareRegister(line, imm);
  case Opcode::s_sendmsg:
  case Opcode::s_sendmsghalt:
  case Opcode::s_sendmsg_rtn_b32:
  case Opcode::s_sendmsg_rtn_b64: return printMessage(line, imm);
  case Opcode::s_nop:
  case Opcode::s_sleep:
  case Opcode::s_setprio:
  case Opcode::s_trap: line << imm; return true;
  default: return false;
  }
}

} // namespace

void printScalarImmediate(Line& line, Opcode opcode, uint16_t imm) {
  if (!printSymbolically(line, opcode, imm))
    line << Hex{imm};
}

} // namespace swell::mc
