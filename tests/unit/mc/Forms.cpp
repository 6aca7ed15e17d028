#include "Forms.h"

#include "mc/Operands.h"

#include <algorithm>

namespace swell::mc::test {
namespace {

using Forms = std::vector<Inst>;

unsigned slotCount(const InstructionInfo& info) { return info.numDefs + info.numSources; }

/// Makes tied operands and their halves agree with the others.
void retie(Inst& inst) {
  const InstructionInfo& info = inst.info();
  if (inst.numDefs == 0)
    return;
  if (info.has(trait::TiedAccumulator)) {
    const unsigned last = slotCount(info) - 1;
    inst.operands[last] = inst.operands[0];
    if (is16Bit(info.operands[last].type))
      inst.mods.opSel =
          (inst.mods.opSel & ~opSelBit(info, last)) | (inst.mods.opSel & kResultOpSel ? opSelBit(info, last) : 0);
  }
  if (info.numDefs == 2 && info.def(1).operandClass == OperandClass::Vgpr)
    inst.operands[1] = inst.operands[2];
  if (info.has(trait::TiedData))
    inst.sources()[dataSourceOf(info.format)].code = inst.operands[0].code;
  if (inst.mods.tfe && !info.has(trait::Stores))
    inst.sources()[dataSourceOf(info.format)] = inst.operands[0];
}

/// Gives the instruction registers of the widths that its modifiers call for.
Inst withRegisters(const Target& target, Inst inst, bool nonSequential = false) {
  const InstructionInfo& info = inst.info();
  inst.operands = {};
  inst.numDefs = info.numDefs;
  inst.numOperands = slotCount(info) - (info.format == Format::Mimg);
  for (unsigned slot = 0; slot < inst.numOperands; ++slot) {
    const OperandClass operandClass = info.operands[slot].operandClass;
    const unsigned dwords = dwordsOf(target, inst, slot, true);
    const Reg code = operandClass == OperandClass::Literal    ? Operand::kLiteral
                     : operandClass == OperandClass::LaneMask ? impliedMask(info)
                     : operandClass >= OperandClass::Vgpr     ? reg::vgpr(5 + 21 * slot)
                                                              : reg::sgpr(16 + 16 * slot);
    if (dwords != 0)
      inst.operands[slot] = Operand::of(code, dwords);
    if (code == Operand::kLiteral)
      inst.literal = 0x1234;
  }
  if (info.format == Format::Mimg)
    for (const unsigned dwords : imageAddressDwords(inst, nonSequential))
      if (dwords != 0)
        inst.operands[inst.numOperands] = Operand::of(reg::vgpr(150 + 9 * inst.numOperands), dwords),
        ++inst.numOperands;
  retie(inst);
  return inst;
}

template <class Change>
void add(Forms& forms, Inst inst, Change change) {
  change(inst);
  retie(inst);
  forms.push_back(inst);
}

void addOperandForms(Forms& forms, const Inst& base) {
  constexpr uint16_t kCodes[] = {0,        7,          104,          reg::kVcc,      reg::kVccHi,   reg::kTtmp0,
                                 reg::kM0, reg::kExec, reg::kExecHi, reg::vgpr(127), reg::vgpr(248)};
  constexpr uint16_t kSourceCodes[] = {reg::kSharedBase,
                                       inline_constant::kZero,
                                       inline_constant::kMinusOne - 1,
                                       inline_constant::kMinusSixteen,
                                       inline_constant::kFirstFloat + 3,
                                       inline_constant::kLastFloat};
  const InstructionInfo& info = base.info();
  for (unsigned index = 0; index < base.numOperands; ++index) {
    const bool isTiedData = info.has(trait::TiedData) && index == base.numDefs + dataSourceOf(info.format);
    if (!base.operands[index].present() || isTiedData)
      continue;
    const auto addCode = [&](uint16_t code) {
      add(forms, base, [&](Inst& inst) { inst.operands[index].code = code; });
    };
    std::ranges::for_each(kCodes, addCode);
    if (info.isValu() || info.unit == Unit::Salu)
      addCode(reg::kNull);
    if (index < base.numDefs || isAccumulator(info, index))
      continue;
    std::ranges::for_each(kSourceCodes, addCode);
    for (const uint32_t literal : {0x4321U, 0xc0490fdbU, 0xffffe800U, 1U, 0x3f800000U})
      add(forms, base, [&](Inst& inst) { inst.operands[index].code = Operand::kLiteral, inst.literal = literal; });
  }
}

void addValuModifierForms(Forms& forms, const Inst& base) {
  for (const unsigned bit : {1, 2, 4}) {
    add(forms, base, [&](Inst& inst) { inst.mods.neg = bit; });
    add(forms, base, [&](Inst& inst) { inst.mods.abs = bit; });
    add(forms, base, [&](Inst& inst) { inst.mods.opSel = bit; });
  }
  add(forms, base, [&](Inst& inst) { inst.mods.opSel = kResultOpSel; });
  add(forms, base, [&](Inst& inst) { inst.mods.clamp = 1; });
  add(forms, base, [&](Inst& inst) { inst.mods.omod = 1 + static_cast<unsigned>(inst.opcode) % 3; });
  add(forms, base, [&](Inst& inst) { inst.mods.neg = inst.mods.abs = inst.mods.clamp = 1, inst.mods.omod = 1; });
}

void addValuForms(Forms& forms, const Inst& base) {
  constexpr int kControls[] = {0x1b, 0x101, 0x11f, 0x128, 0x140, 0x141, 0x150, 0x16f};
  const InstructionInfo& info = base.info();
  const unsigned variety = static_cast<unsigned>(base.opcode);
  addValuModifierForms(forms, base);
  for (unsigned index = 0; index < info.numSources; ++index) {
    for (const uint16_t code : {reg::sgpr(2), inline_constant::kFirstFloat}) {
      Inst scalar = base;
      scalar.sources()[index].code = code;
      add(forms, scalar, [&](Inst& inst) { inst.mods.neg = 1 << index & 7; });
      add(forms, scalar, [&](Inst& inst) { inst.mods.opSel = 1 << index; });
      add(forms, scalar, [&](Inst& inst) { inst.mods.opSel = 1 << index | kResultOpSel; });
      add(forms, scalar, [&](Inst& inst) { inst.mods.dpp = Dpp::Lanes8; });
    }
  }
  add(forms, base, [](Inst& inst) {
    for (uint16_t code = 2; Operand& source : inst.sources())
      source.code = code += 2;
  });
  Inst row = base, lanes = base;
  row.mods.dpp = Dpp::Row16, row.mods.imm = kControls[variety % std::size(kControls)];
  row.mods.rowMask = 0xa, row.mods.bankMask = 3, row.mods.boundCtrl = variety / 8,
  row.mods.fetchInactive = variety / 16;
  lanes.mods.dpp = Dpp::Lanes8, lanes.mods.imm = 076543012, lanes.mods.fetchInactive = variety;
  forms.insert(forms.end(), {row, lanes});
  if (info.has(trait::Dpp))
    addValuModifierForms(forms, variety % 4 == 0 ? lanes : row);
  if (info.format == Format::Vop3p && info.has(trait::OpSel) && info.unit != Unit::Matrix)
    for (const unsigned high : {4, 5, 6})
      add(forms, base, [&](Inst& inst) { inst.mods.opSelHi = high; });
  if (info.format == Format::Vinterp)
    add(forms, base, [](Inst& inst) { inst.mods.wait = 5; });
}

void addImageForms(Forms& forms, const Target& target, const Inst& base) {
  const InstructionInfo& info = base.info();
  const auto addSized = [&](auto change, bool nonSequential = false) {
    Inst inst = base;
    change(inst.mods);
    forms.push_back(withRegisters(target, inst, nonSequential));
  };
  for (unsigned dim = 0; dim < (isRay(info) ? 1 : 8); ++dim)
    for (unsigned choice = 0; choice < 4; ++choice)
      addSized([&](Modifiers& mods) { mods.dim = dim, mods.a16 = choice & 1; }, choice >= 2);
  if (isRay(info))
    return;
  for (const unsigned dmask : {2, 3, 13, 15}) {
    addSized([&](Modifiers& mods) { mods.dmask = dmask; });
    addSized([&](Modifiers& mods) { mods.dmask = dmask, mods.d16 = 1; });
  }
  addSized([](Modifiers& mods) { mods.tfe = 1; });
  addSized([](Modifiers& mods) { mods.lwe = 1; });
  addSized([](Modifiers& mods) { mods.unorm = 1; });
  addSized([](Modifiers& mods) { mods.r128 = 1; });
}

void addMemoryForms(Forms& forms, const Target& target, const Inst& base) {
  const InstructionInfo& info = base.info();
  add(forms, base, [](Inst& inst) { inst.mods.glc = 1; });
  add(forms, base, [](Inst& inst) { inst.mods.slc = 1; });
  add(forms, base, [](Inst& inst) { inst.mods.dlc = 1; });
  add(forms, base, [](Inst& inst) { inst.mods.gds = 1; });
  if (info.isAtomic() && info.format != Format::Ds) {
    add(forms, base, [](Inst& inst) {
      std::shift_left(inst.operands.begin(), inst.operands.end(), 1);
      inst.numDefs = inst.mods.glc = 0, --inst.numOperands;
    });
  }
  if (info.numSources == 0)
    return;
  for (unsigned index = 0; index < info.numSources; ++index) {
    if (info.has(trait::TiedData) && index == dataSourceOf(info.format))
      continue;
    add(forms, base, [&](Inst& inst) {
      inst.sources()[index] = {};
      if (info.format == Format::Global && index == kSaddrSource && inst.sources()[0].present())
        inst.sources()[0].dwords = 2;
      if (info.format == Format::Exp)
        inst.mods.dmask ^= 1 << index;
    });
  }
  if (isBuffer(info.format)) {
    for (unsigned choice = 1; choice < 5; ++choice) {
      Inst inst = base;
      inst.mods.offen = choice, inst.mods.idxen = choice / 2, inst.mods.tfe = choice / 4;
      inst.mods.format = info.format == Format::Mtbuf ? 13 * choice : 0;
      forms.push_back(withRegisters(target, inst));
    }
  }
  if (info.format == Format::Mimg)
    addImageForms(forms, target, base);
  if (info.format == Format::Exp) {
    add(forms, base, [](Inst& inst) { inst.mods.done = 1; });
    add(forms, base, [](Inst& inst) { inst.mods.rowEnable = 1; });
  }
}

void addImmediateForms(Forms& forms, const Inst& base) {
  const InstructionInfo& info = base.info();
  const auto addImmediate = [&](int imm) { add(forms, base, [&](Inst& inst) { inst.mods.imm = imm; }); };
  if (!info.has(trait::Immediate)) {
    for (const int imm : {1, 8, 12, 20, 22, 130, 4095, 4096, 65535, (1 << 20) - 1, -1, -4096, -32768, -(1 << 20)})
      addImmediate(imm);
    return;
  }
  for (int imm = 1; imm <= UINT16_MAX; imm += imm < 140 ? 1 : 131)
    addImmediate(signedImmediateBits(info) != 0 ? static_cast<int16_t>(imm) : imm);
}

} // namespace

Inst plainForm(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  Inst inst = Inst::make(opcode, {}, {});
  inst.mods.glc = info.isAtomic() && info.format != Format::Ds;
  inst.mods.gds = info.has(trait::GdsOnly);
  inst.mods.opSelHi = info.format == Format::Vop3p && !isMix(opcode) ? 7 : 0;
  inst.mods.unorm = inst.mods.r128 = isRay(info);
  if (info.format == Format::Mimg || info.format == Format::Exp)
    inst.mods.dmask = isRay(info) || info.format == Format::Exp ? 15 : opcode == Opcode::image_atomic_cmpswap ? 3 : 1;
  if (opcode == Opcode::image_msaa_load)
    inst.mods.dim = 6;
  inst = withRegisters(target, inst);
  if (info.name.starts_with("s_waitcnt_") && info.numSources != 0)
    inst.operands[0].code = reg::kNull;
  return inst;
}

std::vector<Inst> formsOf(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  Forms bases = {plainForm(target, opcode)};
  if (bases[0].encoding == Encoding::Vop3)
    add(bases, bases[0], [](Inst& inst) { inst.encoding = Encoding::Native; });
  Forms forms = bases;
  for (const Inst& base : bases) {
    addOperandForms(forms, base);
    if (info.isValu())
      addValuForms(forms, base);
    else
      addImmediateForms(forms, base);
    if (info.format == Format::Smem || info.format >= Format::LdsDir)
      addMemoryForms(forms, target, base);
  }
  return forms;
}

std::vector<Inst> dualFormsOf(const Target& target, Opcode opcode, Encoding half) {
  Inst base = plainForm(target, opcode);
  base.encoding = half;
  for (Operand& operand : base.operands)
    if (half == Encoding::DualY && operand.isVectorReg())
      operand.code += 129;
  Forms forms = {base};
  for (const uint16_t code :
       {reg::sgpr(half == Encoding::DualX), inline_constant::kFirstFloat, Operand::kLiteral, reg::vgpr(2)})
    add(forms, base, [&](Inst& inst) {
      inst.sources()[0].code = code;
      inst.literal = code == Operand::kLiteral ? 0x1234 : inst.literal;
    });
  add(forms, base, [](Inst& inst) { inst.operands[0].code = reg::vgpr(8); });
  add(forms, base, [](Inst& inst) { inst.sources().back().code = reg::vgpr(6); });
  return forms;
}

} // namespace swell::mc::test
