// The words of llvm-mc's syntax, which the printer writes and the parser reads.
// Source: LLVM's "AMDGPU Instruction Operand Syntax" and "AMDGPU Instruction Modifiers".
#pragma once

#include "mc/Operands.h"

#include <bit>
#include <span>
#include <string_view>

namespace swell::mc {

/// A run of values that are written as a prefix and, if there are several, the distance from `base`.
struct NamedRange {
  uint16_t first, last, base;
  std::string_view prefix;
  InstructionSets sets = isa::All;
};

constexpr NamedRange named(uint16_t value, std::string_view name, InstructionSets sets = isa::All) {
  return {value, value, 0, name, sets};
}

inline const NamedRange* findRange(const Target& target, std::span<const NamedRange> ranges, int value) {
  for (const NamedRange& range : ranges)
    if (value >= range.first && value <= range.last && target.isIn(range.sets))
      return &range;
  return nullptr;
}

/// Each is a pair, whose halves add "_lo" and "_hi".
inline constexpr NamedRange kRegisterPairs[] = {named(reg::kVcc, "vcc"), named(reg::kExec, "exec"),
                                                named(reg::kFlatScratch, "flat_scratch", isa::Gfx7 | isa::Gcn3Up),
                                                named(reg::kXnackMask, "xnack_mask", isa::Gcn3Up)};
/// Those with "src_" are also known without it.
inline constexpr NamedRange kSingleRegisters[] = {named(reg::kNull, "null"),
                                                  named(reg::kM0, "m0"),
                                                  named(reg::kScc, "src_scc"),
                                                  named(reg::kVccz, "src_vccz"),
                                                  named(reg::kExecz, "src_execz"),
                                                  named(reg::kSharedBase, "src_shared_base"),
                                                  named(reg::kSharedLimit, "src_shared_limit"),
                                                  named(reg::kPrivateBase, "src_private_base"),
                                                  named(reg::kPrivateLimit, "src_private_limit"),
                                                  named(reg::kPopsExitingWaveId, "src_pops_exiting_wave_id")};

/// Indexed by SymbolRef.
inline constexpr std::string_view kSymbolSuffixes[] = {
    "", "@rel32@lo", "@rel32@hi", "@gotpcrel32@lo", "@gotpcrel32@hi", "@abs32@lo", "@abs32@hi"};
inline constexpr std::string_view kDimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                                   "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
inline constexpr std::string_view kParameters[] = {"p10", "p20", "p0"};
inline constexpr std::string_view kSdwaSelections[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                                       "WORD_0", "WORD_1", "DWORD",  "INVALID"};
inline constexpr std::string_view kSdwaUnused[] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE", "INVALID"};
inline constexpr std::string_view kScopes[] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"};

constexpr int kLastQuadPermutation = 0xff, kFirstRowShare = 0x150;
inline constexpr NamedRange kDppControls[] = {{0x101, 0x10f, 0x100, "row_shl:"},
                                              {0x111, 0x11f, 0x110, "row_shr:"},
                                              {0x121, 0x12f, 0x120, "row_ror:"},
                                              named(0x130, "wave_shl:1", isa::Gcn),
                                              named(0x134, "wave_rol:1", isa::Gcn),
                                              named(0x138, "wave_shr:1", isa::Gcn),
                                              named(0x13c, "wave_ror:1", isa::Gcn),
                                              named(0x140, "row_mirror"),
                                              named(0x141, "row_half_mirror"),
                                              named(0x142, "row_bcast:15", isa::Gcn),
                                              named(0x143, "row_bcast:31", isa::Gcn),
                                              {kFirstRowShare, 0x15f, 0x150, "row_newbcast:", isa::Cdna2Up},
                                              {kFirstRowShare, 0x15f, 0x150, "row_share:", isa::Rdna},
                                              {0x160, 0x16f, 0x160, "row_xmask:", isa::Rdna}};

inline constexpr NamedRange kExportTargets[] = {{0, 7, 0, "mrt"},
                                                named(8, "mrtz"),
                                                named(9, "null", isa::Before11),
                                                {12, 15, 12, "pos"},
                                                named(16, "pos4", isa::Rdna),
                                                named(20, "prim", isa::Rdna),
                                                {21, 22, 21, "dual_src_blend", isa::Rdna3Up},
                                                {32, 63, 32, "param", isa::Before11}};

inline constexpr NamedRange kHardwareRegisters[] = {
    named(hwreg::kMode, "HW_REG_MODE"),
    named(hwreg::kStatus, "HW_REG_STATUS"),
    named(hwreg::kTrapStatus, "HW_REG_TRAPSTS", ~isa::Gfx12),
    named(4, "HW_REG_HW_ID", isa::Gcn),
    named(5, "HW_REG_GPR_ALLOC"),
    named(6, "HW_REG_LDS_ALLOC"),
    named(7, "HW_REG_IB_STS"),
    named(hwreg::kApertureBases, "HW_REG_SH_MEM_BASES", isa::Gcn5Up | isa::Gfx10 | isa::Gfx11),
    named(20, "HW_REG_XCC_ID", isa::Gfx94),
    named(hwreg::kFlatScratchLo, "HW_REG_FLAT_SCR_LO", isa::Gfx10 | isa::Gfx11),
    named(hwreg::kFlatScratchHi, "HW_REG_FLAT_SCR_HI", isa::Gfx10 | isa::Gfx11),
    named(23, "HW_REG_HW_ID1", isa::Rdna),
    named(24, "HW_REG_HW_ID2", isa::Rdna),
    named(hwreg::kShaderCycles, "HW_REG_SHADER_CYCLES", isa::Gfx1030 | isa::Gfx11),
    named(hwreg::kShaderCycles, "HW_REG_SHADER_CYCLES_LO", isa::Gfx12),
    named(hwreg::kShaderCyclesHi, "HW_REG_SHADER_CYCLES_HI", isa::Gfx12),
    named(hwreg::kMode, "HW_REG_WAVE_MODE", isa::Gfx12),
    named(hwreg::kStatus, "HW_REG_WAVE_STATUS", isa::Gfx12),
    named(5, "HW_REG_WAVE_GPR_ALLOC", isa::Gfx12),
    named(6, "HW_REG_WAVE_LDS_ALLOC", isa::Gfx12),
    named(23, "HW_REG_WAVE_HW_ID1", isa::Gfx12),
    named(24, "HW_REG_WAVE_HW_ID2", isa::Gfx12)};

/// Those that take no operation.
inline constexpr NamedRange kMessages[] = {named(1, "MSG_INTERRUPT"),
                                           named(2, "MSG_HS_TESSFACTOR", isa::Rdna3Up),
                                           named(message::kDeallocVgprs, "MSG_DEALLOC_VGPRS", isa::Rdna3Up),
                                           named(5, "MSG_STALL_WAVE_GEN", isa::Gcn5Up | isa::Gfx10 | isa::Gfx11),
                                           named(6, "MSG_HALT_WAVES", isa::Gcn5Up | isa::Gfx10 | isa::Gfx11),
                                           named(9, "MSG_GS_ALLOC_REQ", isa::Gcn5Up | isa::Rdna),
                                           named(10, "MSG_GET_DOORBELL", isa::Gcn5Up | isa::Gfx10),
                                           named(128, "MSG_RTN_GET_DOORBELL", isa::Rdna3Up),
                                           named(129, "MSG_RTN_GET_DDID", isa::Rdna3Up),
                                           named(130, "MSG_RTN_GET_TMA", isa::Rdna3Up),
                                           named(131, "MSG_RTN_GET_REALTIME", isa::Rdna3Up),
                                           named(132, "MSG_RTN_SAVE_WAVE", isa::Rdna3Up),
                                           named(133, "MSG_RTN_GET_TBA", isa::Rdna3Up)};

inline constexpr std::string_view kDelays[] = {
    "NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",        "VALU_DEP_3",   "VALU_DEP_4",   "TRANS32_DEP_1",
    "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"};
inline constexpr std::string_view kSkips[] = {"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"};

/// gfx10.1 lacks the first.
inline constexpr ImmediateField kDependencyCounters[] = {depctr::kHoldCount, depctr::kSaSdst, depctr::kVaVdst,
                                                         depctr::kVaSdst,    depctr::kVaSsrc, depctr::kVaVcc,
                                                         depctr::kVmVsrc};
inline std::span<const ImmediateField> dependencyCountersOf(const Target& target) {
  return std::span(kDependencyCounters).subspan(target.isIn(isa::Gfx101) ? 1 : 0);
}

/// The names of glc, slc and dlc, before gfx12.
inline std::array<std::string_view, 3> cacheBitNames(const Target& target, const InstructionInfo& info) {
  if (target.has(Feature::CacheScopeBits) && info.format != Format::Smem)
    return {"sc0", "nt", "sc1"};
  return {"glc", "slc", target.isIn(isa::Gcn) ? "scc" : "dlc"};
}

/// Indexed by hint. At system scope, the fourth of a load or store is a bypass.
inline constexpr std::string_view kLoadHints[] = {"TH_LOAD_RT",    "TH_LOAD_NT",    "TH_LOAD_HT",    "TH_LOAD_LU",
                                                  "TH_LOAD_NT_RT", "TH_LOAD_RT_NT", "TH_LOAD_NT_HT", ""};
inline constexpr std::string_view kStoreHints[] = {"TH_STORE_RT",    "TH_STORE_NT",    "TH_STORE_HT",
                                                   "TH_STORE_WB",    "TH_STORE_NT_RT", "TH_STORE_RT_NT",
                                                   "TH_STORE_NT_HT", "TH_STORE_NT_WB"};
inline constexpr std::string_view kAtomicHints[] = {"TH_ATOMIC_RT",         "TH_ATOMIC_RETURN",
                                                    "TH_ATOMIC_NT",         "TH_ATOMIC_NT_RETURN",
                                                    "TH_ATOMIC_CASCADE_RT", "",
                                                    "TH_ATOMIC_CASCADE_NT", ""};

inline std::span<const std::string_view> temporalHintsOf(const InstructionInfo& info) {
  return info.isAtomic() ? kAtomicHints : info.has(trait::Stores) ? kStoreHints : kLoadHints;
}
constexpr std::string_view bypassHintOf(const InstructionInfo& info) {
  return info.has(trait::Stores) ? "TH_STORE_BYPASS" : "TH_LOAD_BYPASS";
}

/// Empty if the instruction's hint is reserved, or llvm-mc refuses it at this scope.
inline std::string_view temporalHintName(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  const unsigned hint = inst.mods.temporalHint() | (info.isAtomic() && inst.numDefs != 0);
  if (hint == temporal_hint::kLastUse && inst.mods.scope() == CacheScope::System)
    return info.isAtomic() ? "" : bypassHintOf(info);
  return temporalHintsOf(info)[hint];
}

constexpr bool hasImmediateFirst(Opcode opcode) {
  return opcode == Opcode::s_setreg_b32 || opcode == Opcode::s_setreg_imm32_b32;
}
constexpr bool isPrefetch(const InstructionInfo& info) {
  return hasScalarMode(info) && !info.name.starts_with("s_atc");
}

/// Whether the text names this operand of a VALU instruction. That of a VOPD half also leaves out VCC.
constexpr bool isWritten(const InstructionInfo& info, unsigned slot) {
  if (info.operands[slot].operandClass == OperandClass::LaneMask)
    return !info.has(trait::ReadsVcc) && !writesOnlyExec(info);
  return !isAccumulator(info, slot) && (slot != 1 || info.numDefs != 2);
}

/// gfx12 writes the opSel of its fp8 conversions as byte_sel. That of a source has its two bits exchanged.
inline bool hasByteSelect(const Target& target, const InstructionInfo& info) {
  return target.isIn(isa::Gfx12) && std::popcount(info.selectors) == 2 && !info.has(trait::CrossLane);
}
constexpr unsigned opSelForByte(const InstructionInfo& info, unsigned byte) {
  return info.selectors & 1 ? byte >> 1 | (byte & 1) << 1 : byte << 2;
}

/// The place of the result's bit in an op_sel list: after the sources that are written.
constexpr unsigned resultPlaceInOpSel(const InstructionInfo& info) {
  return info.numSources - (info.has(trait::TiedAccumulator) && info.selectors != 0 && !(info.selectors & 4));
}

} // namespace swell::mc
