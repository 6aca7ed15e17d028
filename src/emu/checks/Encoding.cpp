// Source: "RDNA 3 Instruction Set Architecture", 3.3, 7.2, 7.6 and 7.9, unless a rule names another.

#include "emu/checks/Encoding.h"

#include "emu/Fault.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace swell::emu {
namespace {

/// The first complaint about any register operand.
template <class Check>
std::string checkRegisters(const Instruction& instruction, Check check) {
  for (const RegisterList* list : {&instruction.reads, &instruction.writes})
    for (mc::Operand operand : *list)
      if (std::string breach = check(operand); !breach.empty())
        return breach;
  return {};
}

std::string registerLimit(const Instruction& instruction, const Limits& limits) {
  return checkRegisters(instruction, [&](mc::Operand operand) -> std::string {
    const unsigned last = operand.code + operand.dwords - 1;
    if (operand.isVectorReg() && last - reg::kVgpr0 >= limits.vgprs)
      return registerName(last) + " is used, and the descriptor declares " + std::to_string(limits.vgprs) + " VGPRs";
    if (operand.code < reg::kVcc && limits.sgprs && last >= *limits.sgprs)
      return registerName(last) + " is used, and the metadata declares " + std::to_string(*limits.sgprs) + " SGPRs";
    if (operand.code < reg::kNull && last >= reg::kTtmp0)
      return registerName(last) + " belongs to the trap handler";
    return {};
  });
}

std::string sgprAlignment(const Instruction& instruction, const Limits&) {
  return checkRegisters(instruction, [](mc::Operand operand) -> std::string {
    const unsigned alignment = std::min(std::bit_ceil(unsigned{operand.dwords}), 4u);
    if (!operand.isScalarReg() || operand.code % alignment == 0)
      return {};
    return "a tuple of " + std::to_string(operand.dwords) + " SGPRs cannot start at " + registerName(operand.code);
  });
}

std::string scalarLoadResult(const Instruction& instruction, const Limits&) {
  const bool isBad = instruction.info->unit == Unit::Smem && instruction.writes.overlaps(mc::Operand::of(reg::kM0, 3));
  return isBad ? "a scalar load cannot write M0 or EXEC" : "";
}

std::string constantBus(const Instruction& instruction, const Limits& limits) {
  if (!instruction.isValu())
    return {};
  std::vector<unsigned> values;
  for (const Instruction* half : {&instruction, instruction.partner})
    for (mc::Operand source : half ? half->inst.sources() : std::span<const mc::Operand>{})
      if ((source.isScalarReg() && source.code != reg::kNull) || source.isLiteral() || source.code == reg::kScc)
        if (std::ranges::find(values, unsigned{source.code}) == values.end())
          values.push_back(source.code);

  const unsigned limit = constantBusLimit(limits.target, instruction.opcode());
  if (values.size() <= limit)
    return {};
  return "the instruction reads " + std::to_string(values.size()) + " scalar values, and may read " +
         std::to_string(limit);
}

/// The VGPR that one half of a VOPD pair reads through a port. v_fmamk's addend is its third source.
std::optional<unsigned> portRegister(const Instruction& half, unsigned port) {
  return half.source(port).isVectorReg() ? std::optional<unsigned>(half.source(port).code) : std::nullopt;
}

/// Two sources, on one of the ports, whose numbers are equal modulo `banks`.
std::string portConflict(const Instruction& instruction, std::initializer_list<unsigned> ports, unsigned banks) {
  if (!instruction.partner)
    return {};
  for (unsigned port : ports) {
    const std::optional<unsigned> x = portRegister(instruction, port), y = portRegister(*instruction.partner, port);
    if (x && y && *x % banks == *y % banks)
      return registerName(*x) + " and " + registerName(*y) + ", source " + std::to_string(port) +
             " of each half, have the same " + (banks == 2 ? "parity" : "bank");
  }
  return {};
}

std::string vopdWaveSize(const Instruction& instruction, const Limits& limits) {
  return instruction.partner && limits.target.waveSize != 32 ? "a wave64 skips dual-issue instructions" : "";
}

std::string vopdBanks(const Instruction& instruction, const Limits&) {
  const std::string breach = portConflict(instruction, {0, 1}, 4);
  return breach.empty() ? portConflict(instruction, {2}, 2) : breach;
}

/// The interlock on one of the two sources can be lost. Source: LLVM pull request 220348.
std::string vopdSourceParity(const Instruction& instruction, const Limits&) {
  return portConflict(instruction, {0, 1}, 2);
}

bool resultOverlaps(const Instruction& instruction, unsigned source) {
  return instruction.def(0).overlaps(instruction.source(source));
}

/// The addend's high dword is exempt: llc leaves it undefined, in any register, when it wants only the low half.
/// Source: LLVM's feature "mad-intra-fwd-bug".
std::string madIntraForward(const Instruction& instruction, const Limits& limits) {
  const bool applies = limits.target.has(Feature::MadIntraForwardBug) &&
                       (instruction.opcode() == Opcode::v_mad_u64_u32 || instruction.opcode() == Opcode::v_mad_i64_i32);
  const bool overlaps = resultOverlaps(instruction, 0) || resultOverlaps(instruction, 1) ||
                        instruction.def(0).overlaps(mc::Operand::of(instruction.source(2).code));
  return applies && overlaps ? "the result overlaps a source" : "";
}

/// Matrix products and quad sums of differences write part of their result before they have read all of their sources.
std::string earlyClobber(const Instruction& instruction, const Limits&) {
  for (unsigned i = 0; instruction.info->has(trait::EarlyClobber) && i < 3; ++i)
    if (resultOverlaps(instruction, i) && !(i == 2 && instruction.def(0) == instruction.source(i)))
      return "the result overlaps source " + std::to_string(i);
  return {};
}

/// A wave64 runs as two passes, and the first writes the low half of a lane mask before the second reads its sources.
std::string wave64SgprOverlap(const Instruction& instruction, const Limits& limits) {
  if (limits.target.waveSize != 64 || !instruction.isValu())
    return {};
  for (mc::Operand mask : instruction.writes)
    for (unsigned i = 0; i < kMaxSources; ++i)
      if (mask.isScalarReg() && mask.dwords == 2 && instruction.sources[i].type != Type::Mask &&
          instruction.source(i).overlaps(mc::Operand::of(mask.code)))
        return "the first half of the wave overwrites " + registerName(mask.code) + ", which the second half reads";
  return {};
}

constexpr EncodingRule kRules[] = {
    {"register-limit", registerLimit},
    {"sgpr-alignment", sgprAlignment},
    {"illegal-instruction", scalarLoadResult},
    {"constant-bus", constantBus},
    {"vopd-wave64", vopdWaveSize},
    {"vopd-banks", vopdBanks},
    {"vopd-source-parity", vopdSourceParity, /*isWaived=*/true},
    {"mad-intra-forward", madIntraForward},
    {"early-clobber", earlyClobber},
    {"wave64-sgpr-overlap", wave64SgprOverlap, /*isWaived=*/true},
};

} // namespace

std::span<const EncodingRule> encodingRules() { return kRules; }

} // namespace swell::emu
