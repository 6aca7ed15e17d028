// Source: the chapters on operands of AMD's instruction set manuals, and what llvm-mc refuses. All that the encoder
// accepts must also assemble from its text.
#include "mc/Legality.h"

#include <algorithm>
#include <bit>

namespace swell::mc {
namespace {

constexpr bool isSingleWait(Opcode opcode) {
  return opcode >= Opcode::s_waitcnt_vscnt && opcode <= Opcode::s_waitcnt_lgkmcnt;
}

/// Whether the target has an inline constant or a read-only register of this code.
bool hasValueCode(const Target& target, uint16_t code) {
  if (code >= reg::kSharedBase && code <= reg::kPrivateLimit)
    return target.has(Feature::ApertureRegisters);
  if (code == reg::kPopsExitingWaveId)
    return target.has(Feature::PopsExitingWaveId);
  if (code == reg::kVccz || code == reg::kExecz)
    return target.isIn(isa::Before11);
  if (code == inline_constant::kLastFloat)
    return target.has(Feature::InverseTwoPi);
  return inline_constant::isInteger(code) || inline_constant::isFloat(code) || code == reg::kScc;
}

bool isOfClass(const Use& use, unsigned slot, Operand operand) {
  const OperandClass operandClass = use.info.operands[slot].operandClass;
  if (operand.isAgpr())
    return operandClass == OperandClass::Agpr || takesAgprs(use.target, use.inst.opcode, slot);
  if (operand.isVectorReg())
    return operandClass == OperandClass::Vgpr || operandClass == OperandClass::VectorSource;
  if (operandClass == OperandClass::Literal)
    return operand.isLiteral();
  const bool takesConstants = operandClass == OperandClass::ScalarSource || operandClass == OperandClass::VectorSource;
  if (operand.isScalarReg())
    return takesConstants || operandClass == OperandClass::Sgpr || operandClass == OperandClass::LaneMask;
  if (use.info.unit == Unit::Matrix && slot == 3 && !isSparse(use.info))
    return operand.isInlineConstant() && !use.target.has(Feature::MfmaInlineConstantBug);
  return takesConstants && (operand.isLiteral() || hasValueCode(use.target, operand.code));
}

/// Before gfx10, the two pairs below VCC are not all SGPRs.
Obstacle checkLastSgprs(const Target& target, Operand operand) {
  const Reg firstSpecial = target.isIn(isa::Gfx67) ? reg::kFlatScratch : reg::kXnackMask;
  if (operand.code >= reg::kVcc || operand.code + operand.dwords <= firstSpecial)
    return {};
  if (operand.dwords > 2)
    return "a tuple mixes kinds of scalar register";
  return operand.code < reg::kFlatScratch && !target.has(Feature::Xnack) ? "the target has no such register"
                                                                         : Obstacle{};
}

Obstacle checkScalarRegisters(const Target& target, Operand operand) {
  const unsigned end = operand.code + operand.dwords;
  if (operand.code % std::min(std::bit_ceil<unsigned>(operand.dwords), 4U) != 0)
    return "scalar registers are misaligned";
  if (end <= reg::kXnackMask)
    return {};
  if (operand.dwords == 3 && operand.code >= reg::kTtmp0)
    return "llvm-mc has no triples of trap temporaries";
  for (Reg boundary : {reg::kVcc, reg::kTtmp0, reg::kNull, Reg{reg::kExecHi + 1}})
    if (operand.code < boundary && end > boundary)
      return "a tuple mixes kinds of scalar register";
  if (layoutsOf(target.generation()).registers.codeOf[end - 1] == RegisterCodes::kNone)
    return "the target has no such register";
  return target.isIn(isa::Gcn) ? checkLastSgprs(target, operand) : Obstacle{};
}

Obstacle checkRegisters(const Use& use, Operand operand, unsigned dwords) {
  if (operand.code == reg::kNull)
    return use.target.has(Feature::NullRegister) ? Obstacle{} : "the target has no null register";
  if (!operand.isScalarReg() && !operand.isVectorReg())
    return {};
  if (operand.dwords != dwords)
    return "an operand has the wrong number of registers";
  if (operand.isScalarReg())
    return checkScalarRegisters(use.target, operand);
  if (dwords > 1 && operand.code % 2 != 0 && use.target.has(Feature::AlignedVgprTuples) &&
      use.inst.opcode != Opcode::ds_load_b96_tr_b6)
    return "vector registers are misaligned";
  return operand.code + dwords > (operand.isAgpr() ? reg::kEnd : reg::kAgpr0) ? "an operand reaches past the last VGPR"
                                                                              : Obstacle{};
}

/// An operand that the encoding implies may be left out, but if it is there it must be the implied one.
Obstacle checkImplied(const Use& use, unsigned slot, Operand operand) {
  const OperandClass operandClass = use.info.operands[slot].operandClass;
  if (operandClass == OperandClass::Literal)
    return {};
  if (operandClass == OperandClass::LaneMask) {
    const bool isNamed = use.inst.mods.dpp == Dpp::Sdwa && use.shape == Shape::Vopc &&
                         use.target.has(Feature::SdwaScalars) && !writesOnlyExec(use.info);
    return operand.code != impliedMask(use.info) && !isNamed ? "a lane mask is not in the register that is implied"
                                                             : Obstacle{};
  }
  const Operand tiedTo = slot < use.info.numDefs ? use.source(0) : use.inst.operands[0];
  return operand.code != tiedTo.code ? "tied operands are in different registers" : Obstacle{};
}

bool mayBeAbsent(const Use& use, unsigned slot) {
  const InstructionInfo& info = use.info;
  if (slot < info.numDefs)
    return info.isAtomic() && info.format != Format::Ds;
  const unsigned index = slot - info.numDefs;
  if (isBuffer(info.format) || info.format == Format::Mimg)
    return index == dataSourceOf(info.format) && !info.has(trait::Stores);
  if (isFlatFamily(info.format))
    return index == kSaddrSource || (index == 0 && info.format == Format::Scratch);
  return info.format == Format::Exp || (info.format == Format::Smem && index == kSoffsetSource) ||
         isSingleWait(use.inst.opcode);
}

Obstacle checkLiteral(const Use& use, unsigned index) {
  const Inst& inst = use.inst;
  const bool isLaneSelect =
      index == 1 && (inst.opcode == Opcode::v_readlane_b32 || inst.opcode == Opcode::v_writelane_b32);
  const bool hasRoom =
      layoutsOf(use.target.generation())[use.shape].dwords == 1 || use.target.has(Feature::Vop3Literal);
  if (isLaneSelect || use.info.unit == Unit::Vmem || !hasRoom || inst.opcode == Opcode::s_cbranch_g_fork)
    return "an operand takes no literal";
  // llvm-mc also takes the sources of v_fma_mix*, whatever op_sel_hi says, and v_align*'s amount to have 16 bits.
  const bool isAlignAmount = index == 2 && use.target.isIn(isa::Rdna3Up) &&
                             (inst.opcode == Opcode::v_alignbit_b32 || inst.opcode == Opcode::v_alignbyte_b32);
  const DataType type = use.info.source(index).type;
  if ((is16Bit(type) || isMix(inst.opcode) || isAlignAmount || readsHalfOfFp8s(use)) && inst.literal > UINT16_MAX &&
      !hasNegative16(inst, type))
    return "the literal must fit 16 bits";
  if ((inst.opcode == Opcode::v_dot2acc_f32_f16 || inst.opcode == Opcode::v_pk_fmac_f16) &&
      inlineConstantCode(inst.literal, type))
    return "the literal must be an inline constant";
  return {};
}

/// The commonest operand by far, in which there is nothing more to check.
bool isPlainVgpr(const Use& use, unsigned slot) {
  const Operand operand = use.at(slot);
  const OperandInfo& wanted = use.info.operands[slot];
  return operand.dwords == 1 && wanted.dwords == 1 && operand.isVectorReg() && !operand.isAgpr() &&
         (wanted.operandClass == OperandClass::Vgpr || wanted.operandClass == OperandClass::VectorSource) &&
         use.info.isValu() && !use.info.has(trait::TiedAccumulator);
}

Obstacle checkOperand(const Use& use, unsigned slot, bool hasSaddr) {
  const InstructionInfo& info = use.info;
  const Operand operand = use.at(slot);
  const Field field = fieldOf(use.shape, info, slot);
  const unsigned dwords = dwordsOf(use.target, use.inst, slot, hasSaddr);
  if (!operand.present()) {
    const bool isImplied = field == Field::none && info.operands[slot].operandClass != OperandClass::Literal;
    return dwords == 0 || isImplied || mayBeAbsent(use, slot) ? Obstacle{} : "an operand is missing";
  }
  if (field == Field::dst && slot >= info.numDefs && use.inst.numDefs != 0) {
    if (operand.code != use.inst.operands[0].code)
      return "the result is not in the data's registers";
    if (!info.has(trait::Stores))
      return {};
  }
  if (!isOfClass(use, slot, operand))
    return "an operand is of the wrong kind";
  if (operand.isLiteral() && (field != Field::none || info.operands[slot].operandClass == OperandClass::Literal))
    return checkLiteral(use, slot - info.numDefs);
  if (field == Field::none || (slot == 0 && writesOnlyExec(info)))
    if (const Obstacle obstacle = checkImplied(use, slot, operand); !obstacle.empty())
      return obstacle;
  return checkRegisters(use, operand, dwords);
}

Obstacle checkEncodingExists(const Use& use) {
  const Inst& inst = use.inst;
  if (inst.encoding == Encoding::DualX || inst.encoding == Encoding::DualY) {
    if (!use.target.has(Feature::Vopd) || use.target.waveSize != 32)
      return "the target has no dual issue";
    const bool exists = inst.encoding == Encoding::DualX ? canBeDualX(inst.opcode) : canBeDualY(inst.opcode);
    return exists && inst.mods.dpp == Dpp::None ? Obstacle{} : "it cannot be this half of a pair";
  }
  if (!use.target.isIn(use.info.sets))
    return "the processor has no such instruction";
  if (inst.mods.dpp != Dpp::None && !use.info.has(inst.mods.dpp == Dpp::Sdwa ? trait::Sdwa : trait::Dpp))
    return inst.mods.dpp == Dpp::Sdwa ? "it has no SDWA form" : "it has no DPP form";
  const bool mayBeLong = use.info.format >= Format::Vop1 && use.info.format <= Format::Vop3;
  return inst.encoding == Encoding::Vop3 && !mayBeLong ? "it has no long form" : Obstacle{};
}

Obstacle checkScalar(const Use& use) {
  constexpr int kIndexModes = 16;
  const Inst& inst = use.inst;
  if (inst.mods.imm != 0 && inst.mods.symbolRef == SymbolRef::None && !use.info.has(trait::Immediate | trait::Branch))
    return "it takes no immediate";
  switch (inst.opcode) {
  case Opcode::s_set_gpr_idx_on:
  case Opcode::s_set_gpr_idx_mode:
    return inst.mods.imm < 0 || inst.mods.imm >= kIndexModes ? "there is no such mode" : "";
  case Opcode::s_barrier_signal:
  case Opcode::s_barrier_signal_isfirst:
  case Opcode::s_barrier_init:
  case Opcode::s_barrier_join:
  case Opcode::s_get_barrier_state:
    return inline_constant::isInteger(use.source(0).code) || use.source(0).code == reg::kM0
               ? ""
               : "a barrier is named by a small integer or M0";
  default: break;
  }
  if (isSingleWait(inst.opcode) && use.source(0).present() && use.source(0).code != reg::kNull)
    return "its register must be null";
  return {};
}

} // namespace

Obstacle findIllegalUse(const Use& use) {
  const InstructionInfo& info = use.info;
  if (const Obstacle obstacle = checkEncodingExists(use); !obstacle.empty())
    return obstacle;
  if (use.inst.numDefs > info.numDefs)
    return "it has too many results";
  const bool hasSaddr = use.source(kSaddrSource).present() && use.source(kSaddrSource).code != reg::kNull;
  const unsigned slots = info.numDefs + (info.format == Format::Mimg ? kImageAddressSource : info.numSources);
  for (unsigned slot = 0; slot < slots; ++slot)
    if (const Obstacle obstacle = isPlainVgpr(use, slot) ? Obstacle{} : checkOperand(use, slot, hasSaddr);
        !obstacle.empty())
      return obstacle;
  if (info.isValu())
    return checkValu(use);
  return info.unit == Unit::Control || info.unit == Unit::Salu ? checkScalar(use) : checkMemory(use);
}

} // namespace swell::mc
