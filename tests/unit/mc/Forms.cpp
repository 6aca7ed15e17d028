#include "Forms.h"

#include "mc/Operands.h"
#include "mc/Syntax.h"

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
  const InstructionInfo& info = infoOf(target, inst.opcode);
  const unsigned odd = !target.has(Feature::AlignedVgprTuples);
  inst.operands = {};
  inst.numDefs = info.numDefs;
  inst.numOperands = slotCount(info) - (info.format == Format::Mimg);
  for (unsigned slot = 0; slot < inst.numOperands; ++slot) {
    const OperandClass operandClass = info.operands[slot].operandClass;
    const unsigned dwords = dwordsOf(target, inst, slot, true);
    const Reg code =
        operandClass == OperandClass::Literal    ? Operand::kLiteral
        : operandClass == OperandClass::LaneMask ? impliedMask(info)
        : operandClass == OperandClass::Agpr || (info.isMfma() && slot % 3 == 0 && !(slot == 3 && isSparse(info)))
            ? reg::agpr(4 + 34 * slot)
        : operandClass >= OperandClass::Vgpr ? reg::vgpr(4 + odd + (info.unit == Unit::Matrix ? 34 : 20) * slot)
                                             : reg::sgpr(16 + 16 * slot);
    if (dwords != 0)
      inst.operands[slot] = Operand::of(code, dwords);
    if (code == Operand::kLiteral)
      inst.literal = 0x1234;
  }
  if (info.format == Format::Mimg)
    for (const unsigned dwords : imageAddressDwords(target, inst, nonSequential))
      if (dwords != 0)
        inst.operands[inst.numOperands] = Operand::of(reg::vgpr(130 + 6 * inst.numOperands), dwords),
        ++inst.numOperands;
  if (info.format == Format::Scratch && !target.has(Feature::ScratchBothAddresses))
    inst.sources()[kSaddrSource] = {};
  retie(inst);
  return inst;
}

void dropResult(Inst& inst) {
  std::shift_left(inst.operands.begin(), inst.operands.end(), 1);
  inst.numDefs = inst.mods.glc = 0, --inst.numOperands;
}

template <class Change>
void add(Forms& forms, Inst inst, Change change) {
  change(inst);
  retie(inst);
  forms.push_back(inst);
}

void addOperandForms(Forms& forms, const Inst& base) {
  constexpr uint16_t kCodes[] = {0,           7,          104,          reg::kVcc,      reg::kVccHi,    reg::kTtmp0,
                                 reg::kM0,    reg::kExec, reg::kExecHi, reg::vgpr(127), reg::vgpr(248), 102,
                                 reg::agpr(6)};
  constexpr uint16_t kSourceCodes[] = {reg::kSharedBase,
                                       reg::kVccz,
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

void addSdwaForms(Forms& forms, const Target& target, Inst base) {
  using namespace sdwa;
  const unsigned mask = sdwaMaskOf(infoOf(target, base.opcode)), variety = static_cast<unsigned>(base.opcode);
  base.mods.dpp = Dpp::Sdwa, base.mods.imm = kWhole;
  forms.push_back(base);
  for (const auto& [field, value] : {std::pair{kResult, variety % 6},
                                     {kUnused, 1 + variety % 2},
                                     {kSource[0], variety % 5},
                                     {kSource[1], variety % 6},
                                     {kSignExtend[0], 1},
                                     {kSignExtend[1], 1}})
    if (field.mask() & mask)
      add(forms, base, [&](Inst& inst) { inst.mods.imm = field.with(kWhole, value); });
  addValuModifierForms(forms, base);
  for (unsigned index = 0; index < base.numOperands; ++index)
    for (const uint16_t code : {reg::sgpr(2), reg::kM0, inline_constant::kMinusOne})
      add(forms, base, [&](Inst& inst) { inst.operands[index].code = code; });
}

void addMfmaForms(Forms& forms, const Target& target, const Inst& base) {
  for (const unsigned imm : {2U, 4U, mfma::kAbid.with(1, 5), mfma::kBlgp.with(0, 3), mfma::kBlgp.with(1, 4)}) {
    Inst inst = base;
    inst.mods.imm = imm;
    forms.push_back(withRegisters(target, inst));
  }
  if (isScaled(base.info()))
    add(forms, base, [](Inst& inst) { inst.mods.opSelHi = 2; });
}

/// Moves all that can move between VGPRs and AGPRs.
void addOtherFileForm(Forms& forms, const Target& target, const Inst& base) {
  add(forms, base, [&](Inst& inst) {
    for (unsigned slot = 0; slot < slotCount(base.info()); ++slot)
      if (inst.operands[slot].present() && takesAgprs(target, base.opcode, slot))
        inst.operands[slot].code ^= reg::kVgpr0 ^ reg::kAgpr0;
  });
}

void addValuForms(Forms& forms, const Target& target, const Inst& base) {
  constexpr int kControls[] = {0x1b, 0x101, 0x11f, 0x128, 0x140, 0x141, 0x150, 0x16f, 0x130, 0x13c, 0x143};
  const InstructionInfo& info = infoOf(target, base.opcode);
  const unsigned variety = static_cast<unsigned>(base.opcode);
  addValuModifierForms(forms, base);
  if (info.has(trait::Sdwa) && base.encoding == Encoding::Native)
    addSdwaForms(forms, target, base);
  if (info.isMfma())
    addMfmaForms(forms, target, base);
  if (info.has(trait::Attribute | trait::Immediate))
    for (const int imm : {0x36, 0xc9, 0x107, 0x207})
      add(forms, base, [&](Inst& inst) { inst.mods.imm = imm; });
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
  row.mods.fetchInactive &= target.has(Feature::DppRowShare);
  forms.insert(forms.end(), {row, lanes});
  add(forms, row, [](Inst& inst) { inst.mods.imm = kFirstRowShare + 3; });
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
  for (unsigned hint = 0; hint < 8 && target.has(Feature::TemporalHints); ++hint)
    add(forms, base, [&](Inst& inst) {
      inst.mods.setTemporalHint(hint | base.mods.glc);
      inst.mods.setScope(static_cast<CacheScope>((hint + static_cast<unsigned>(inst.opcode)) % 4));
    });
  if (info.format == Format::LdsDir)
    add(forms, base, [](Inst& inst) { inst.mods.wait = 3, inst.mods.setSkipsVmemWait(true); });
  if (info.isAtomic() && info.format != Format::Ds && base.numDefs != 0)
    add(forms, base, dropResult);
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
  if (info.format == Format::Scratch)
    for (const Operand saddr : {Operand{}, Operand::of(9)})
      add(forms, base, [&](Inst& inst) { inst.sources()[0] = {}, inst.sources()[kSaddrSource] = saddr; });
  if (info.format == Format::Smem)
    for (const int imm : {8, 1020, 1024, -8})
      add(forms, base, [&](Inst& inst) {
        inst.sources()[kSoffsetSource] = {}, inst.mods.imm = imm, inst.mods.format = hasScalarMode(info) ? 5 : 0;
      });
  if (isBuffer(info.format)) {
    for (unsigned choice : {1, 2, 3, 4, 8}) {
      Inst inst = base;
      inst.mods.offen = choice, inst.mods.idxen = choice / 2, inst.mods.tfe = choice / 4;
      inst.mods.setAddr64(choice == 8);
      inst.mods.format = info.format == Format::Mtbuf ? 13 * choice : 0;
      inst.mods.glc = info.isAtomic();
      forms.push_back(withRegisters(target, inst));
    }
  }
  if (info.format == Format::Mimg)
    addImageForms(forms, target, base);
  if (info.format == Format::Exp) {
    add(forms, base, [](Inst& inst) { inst.mods.done = 1; });
    add(forms, base, [](Inst& inst) { inst.mods.rowEnable = 1; });
    add(forms, base, [](Inst& inst) { inst.mods.setValidMask(true); });
    add(forms, base, [](Inst& inst) { inst.mods.setCompressed(true), inst.operands[2] = inst.operands[3] = {}; });
  }
}

void addImmediateForms(Forms& forms, const Inst& base) {
  const InstructionInfo& info = base.info();
  const auto addImmediate = [&](int imm) { add(forms, base, [&](Inst& inst) { inst.mods.imm = imm; }); };
  if (!info.has(trait::Immediate)) {
    for (const int imm : {1,
                          9,
                          12,
                          16,
                          20,
                          22,
                          40,
                          130,
                          2047,
                          4095,
                          4096,
                          65535,
                          (1 << 20) - 1,
                          (1 << 23) - 1,
                          -1,
                          -2048,
                          -4096,
                          -32768,
                          -(1 << 20),
                          -(1 << 23)})
      addImmediate(imm);
    return;
  }
  for (int imm = 1; imm <= UINT16_MAX; imm += imm < 140 ? 1 : 131)
    addImmediate(hasSignedImmediate(info) ? static_cast<int16_t>(imm) : imm);
}

} // namespace

Inst plainForm(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(target, opcode);
  Inst inst{.opcode = opcode,
            .encoding = info.hasTwoForms() || info.format == Format::Vop3 ? Encoding::Vop3 : Encoding::Native};
  inst.mods.glc = info.isAtomic() && info.format != Format::Ds;
  inst.mods.gds = info.has(trait::GdsOnly);
  inst.mods.opSelHi = info.format == Format::Vop3p && !isMix(opcode) && !info.isMfma() ? 7 : 0;
  inst.mods.r128 = isRay(info);
  inst.mods.unorm = isRay(info) && !target.isIn(isa::Gfx12);
  if (info.format == Format::Mimg || info.format == Format::Exp)
    inst.mods.dmask = isRay(info) || info.format == Format::Exp ? 15 : isImageCompareSwap(opcode) ? 3 : 1;
  if (info.name == "image_msaa_load")
    inst.mods.dim = 6;
  inst = withRegisters(target, inst);
  if (info.name.starts_with("s_waitcnt_") && info.numSources != 0)
    inst.operands[0].code = reg::kNull;
  if (info.name.find("barrier_") != std::string_view::npos && info.numSources != 0)
    inst.sources()[0].code = reg::kM0;
  if (opcode == Opcode::v_writelane_b32 && target.constantBusLimit() == 1)
    inst.sources()[1].code = reg::kM0;
  if (info.has(trait::NeverReturns))
    dropResult(inst);
  return inst;
}

std::vector<Inst> formsOf(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(target, opcode);
  Forms bases = {plainForm(target, opcode)};
  if (info.hasTwoForms())
    add(bases, bases[0], [](Inst& inst) { inst.encoding = Encoding::Native; });
  Forms forms = bases;
  for (const Inst& base : bases) {
    addOperandForms(forms, base);
    if (info.isValu())
      addValuForms(forms, target, base);
    else
      addImmediateForms(forms, base);
    if (info.format == Format::Smem || info.format >= Format::LdsDir)
      addMemoryForms(forms, target, base);
    if (target.has(Feature::Agprs) && base.numDefs == info.numDefs)
      addOtherFileForm(forms, target, base);
  }
  // Before gfx11, these are other ways to ask for the short form.
  if (!target.isIn(isa::Rdna3Up))
    std::erase_if(forms,
                  [](const Inst& inst) { return inst.encoding == Encoding::Vop3 && inst.mods.dpp != Dpp::None; });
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
