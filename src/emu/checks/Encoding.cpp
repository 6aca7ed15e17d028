// Source: "RDNA 3 Instruction Set Architecture", 3.3, 7.2, 7.6 and 7.9, unless a rule names another.

#include "emu/checks/Encoding.h"

#include "emu/Fault.h"
#include "emu/checks/PairRules.h"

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

/// The codes above these are other registers.
unsigned generalSgprs(const Target& target) {
  return target.isIn(isa::Rdna) ? reg::kVcc : target.isIn(isa::Gfx67) ? reg::kFlatScratch : reg::kXnackMask;
}

bool isGroupIdTemporary(const Instruction& instruction, mc::Operand operand, const Target& target) {
  return target.has(Feature::ArchitectedGroupIds) && operand.code >= reg::kTtmp0 + 7 &&
         operand.code + operand.dwords <= reg::kTtmp0 + 10 && !instruction.writes.overlaps(operand);
}

std::string registerLimit(const Instruction& instruction, const Limits& limits) {
  return checkRegisters(instruction, [&](mc::Operand operand) -> std::string {
    const unsigned last = operand.code + operand.dwords - 1;
    if (operand.isAgpr() && last - reg::kAgpr0 >= limits.agprs)
      return registerName(last) + " is used, and the descriptor declares " + std::to_string(limits.agprs) + " AGPRs";
    if (operand.isVectorReg() && !operand.isAgpr() && last - reg::kVgpr0 >= limits.vgprs)
      return registerName(last) + " is used, and the descriptor declares " + std::to_string(limits.vgprs) + " VGPRs";
    if (operand.code < generalSgprs(limits.target) && limits.sgprs && last >= *limits.sgprs)
      return registerName(last) + " is used, and the metadata declares " + std::to_string(*limits.sgprs) + " SGPRs";
    if (operand.code < reg::kNull && last >= reg::kTtmp0 && !isGroupIdTemporary(instruction, operand, limits.target))
      return registerName(last) + " belongs to the trap handler";
    return {};
  });
}

std::string extraSgprs(const Instruction&, const Limits& limits) {
  const unsigned extra = limits.target.extraSgprs(limits.usesVcc, limits.usesFlatScratch);
  if (!limits.target.isIn(isa::Gcn) || !limits.sgprs || limits.sgprsUsed + extra <= *limits.sgprs)
    return {};
  return std::to_string(limits.sgprsUsed) + " SGPRs are used and " + std::to_string(extra) +
         " more go to VCC, XNACK_MASK and FLAT_SCRATCH, but the kernel declares " + std::to_string(*limits.sgprs);
}

std::string vgprAlignment(const Instruction& instruction, const Limits& limits) {
  return checkRegisters(instruction, [&](mc::Operand operand) -> std::string {
    if (!limits.target.has(Feature::AlignedVgprTuples) || !operand.isVectorReg() || operand.dwords == 1 ||
        operand.code % 2 == 0 || instruction.opcode() == Opcode::ds_load_b96_tr_b6)
      return {};
    return "a tuple cannot start at " + registerName(operand.code);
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

  // As a lane select, M0 takes another way.
  const bool selectsByM0 = instruction.opcode() == Opcode::v_writelane_b32 && instruction.source(1).code == reg::kM0;
  const unsigned limit = constantBusLimit(limits.target, instruction.opcode()) + selectsByM0;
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

std::string vopdBanks(const Instruction& instruction, const Limits& limits) {
  // On gfx12, the second of two moves reads through the third port.
  if (limits.target.isIn(isa::Gfx12) && instruction.partner && instruction.opcode() == Opcode::v_mov_b32 &&
      instruction.partner->opcode() == Opcode::v_mov_b32)
    return {};
  const std::string breach = portConflict(instruction, {0, 1}, 4);
  return breach.empty() ? portConflict(instruction, {2}, 2) : breach;
}

/// The interlock on one of the two sources can be lost. Source: LLVM pull request 220348.
std::string vopdSourceParity(const Instruction& instruction, const Limits& limits) {
  return limits.target.has(Feature::VopdSourceParityBug) ? portConflict(instruction, {0, 1}, 2) : "";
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
  if (limits.target.waveSize != 64 || !limits.target.has(Feature::Wave32) || !instruction.isValu())
    return {};
  for (mc::Operand mask : instruction.writes)
    for (unsigned i = 0; i < kMaxSources; ++i)
      if (mask.isScalarReg() && mask.dwords == 2 && instruction.sources[i].type != Type::Mask &&
          instruction.source(i).overlaps(mc::Operand::of(mask.code)))
        return "the first half of the wave overwrites " + registerName(mask.code) + ", which the second half reads";
  return {};
}

/// An instruction that processors with a feature get wrong.
struct Erratum {
  Feature feature;
  bool (*strikes)(const Instruction&, const Limits&);
  std::string_view message;
};

using I = const Instruction&;
using L = const Limits&;

bool shiftsByLastVgpr(I i, L limits) {
  const bool isShift =
      i.opcode() == Opcode::v_lshlrev_b64 || i.opcode() == Opcode::v_lshrrev_b64 || i.opcode() == Opcode::v_ashrrev_i64;
  // The hardware reads the next register too, which must be allocated.
  const unsigned next = i.source(0).code + 1 - reg::kVgpr0;
  return isShift && i.source(0).isVectorReg() && next % 8 == 0 && next >= std::min(limits.vgprs + limits.agprs, 256u);
}

bool isScratchBelow(I i) { return i.info->format == Format::Scratch && i.mods().imm < 0; }

/// Source: LLVM's AMDGPU.td, and Mesa's README-ISA.md.
constexpr Erratum kErrata[] = {
    {Feature::Shift64HighRegBug, shiftsByLastVgpr, "a 64-bit shift's amount is in the last allocated VGPR"},
    {Feature::CvtFp8ShortFormBug,
     [](I i, L) {
       return (i.opcode() == Opcode::v_cvt_f32_fp8 || i.opcode() == Opcode::v_cvt_f32_bf8) && i.bytes == 4;
     },
     "the short form of this conversion is unreliable"},
    {Feature::MfmaInlineConstantBug, [](I i, L) { return i.info->isMfma() && !i.source(2).isVectorReg(); },
     "an MFMA's C may not be a constant"},
    {Feature::DotOpSelBug,
     [](I i, L) { return i.info->name.starts_with("v_dot") && i.info->format == Format::Vop3p && i.mods().opSel != 0; },
     "a dot product takes no op_sel"},
    {Feature::NegativeScratchOffsetBug, [](I i, L) { return isScratchBelow(i) && i.source(2).present(); },
     "a negative offset from a scalar scratch address faults"},
    {Feature::NegativeUnalignedScratchOffsetBug,
     [](I i, L) { return isScratchBelow(i) && i.source(0).present() && i.mods().imm % 4 != 0; },
     "a negative offset from a vector scratch address must be a multiple of 4"},
    {Feature::BranchOffset3fBug, [](I i, L) { return i.info->has(trait::Branch) && i.mods().imm == 0x3f; },
     "a branch may not skip 0x3f dwords"},
    {Feature::FlatOffsetBug, [](I i, L) { return i.info->format == Format::Flat && i.mods().imm != 0; },
     "a flat instruction's offset is ignored"},
    {Feature::InstPrefetchBug, [](I i, L) { return i.opcode() == Opcode::s_set_inst_prefetch_distance; },
     "s_inst_prefetch can hang"},
    {Feature::NsaClauseBug, [](I i, L) { return isNonSequential(i) && i.bytes > 12; },
     "an image instruction of more than 3 dwords is unreliable"},
    {Feature::RegisterSoffset,
     [](I i, L) {
       return (i.info->format == Format::Mubuf || i.info->format == Format::Mtbuf) && i.source(3).isInlineConstant();
     },
     "a buffer instruction's scalar offset may not be a constant"},
    {Feature::SplitCounters,
     [](I i, L) {
       return i.info->name.starts_with("v_s_") && i.sources[0].type == Type::F16 && i.source(0).isInlineConstant();
     },
     "a scalar half-precision transcendental takes no inline constant"},
};

std::string erratum(const Instruction& instruction, const Limits& limits) {
  for (const Erratum& row : kErrata)
    if (limits.target.has(row.feature) && row.strikes(instruction, limits))
      return std::string(row.message);
  return {};
}

/// Stores and atomics bypass the cache that dlc is about. Source: Mesa's README-ISA.md.
std::string dlcOnStore(const Instruction& instruction, const Limits& limits) {
  const bool isBad = limits.target.isIn(isa::Gfx10) && instruction.info->has(trait::Stores) && instruction.mods().dlc;
  return isBad ? "dlc on a store or an atomic can hang" : "";
}

std::string missingConstant(const Instruction& instruction, const Limits& limits) {
  const bool uses = std::ranges::any_of(instruction.inst.sources(), [](mc::Operand source) {
    return source.present() && source.code == inline_constant::kLastFloat;
  });
  return uses && !limits.target.has(Feature::InverseTwoPi) ? "the processor has no constant 1 / (2 pi)" : "";
}

constexpr EncodingRule kRules[] = {
    {"register-limit", registerLimit},
    {"register-limit", extraSgprs},
    {"vgpr-alignment", vgprAlignment},
    {"illegal-instruction", missingConstant},
    {"erratum", erratum},
    {"erratum", dlcOnStore},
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

void Limits::noteUse(const Instruction& instruction) {
  for (const RegisterList* list : {&instruction.reads, &instruction.writes}) {
    for (mc::Operand operand : *list)
      if (operand.code < generalSgprs(target))
        sgprsUsed = std::max<unsigned>(sgprsUsed, operand.code + operand.dwords);
    usesVcc |= list->overlaps(mc::Operand::of(reg::kVcc, 2));
    usesFlatScratch |= list->overlaps(mc::Operand::of(reg::kFlatScratch, 2));
  }
}

std::span<const EncodingRule> encodingRules() { return kRules; }

} // namespace swell::emu
