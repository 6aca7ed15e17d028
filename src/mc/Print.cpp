// From instructions to text that llvm-mc assembles to the same bytes. An instruction that cannot be encoded still
// prints, because diagnostics quote it.
#include "mc/Codec.h"
#include "mc/Line.h"
#include "mc/Operands.h"
#include "mc/Syntax.h"

#include <algorithm>

namespace swell::mc {
namespace {

constexpr std::string_view kFloatConstants[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                                "-2.0", "4.0",  "-4.0", "0.15915494"};
constexpr std::string_view kOutputModifiers[] = {"", " mul:2", " mul:4", " div:2"};

class Printer {
public:
  Printer(const Target& target, const Inst& inst, std::string_view name, Line& line)
      : target_(target), inst_(inst), info_(infoOf(target, inst.opcode)), mods_(inst.mods),
        shape_(shapeOf(target, info_, inst)), name_(name), line_(line) {}

  void run() {
    printMnemonic();
    switch (info_.format) {
    case Format::Pseudo: return;
    case Format::Smem: return printSmem();
    case Format::LdsDir: return printLdsDir();
    case Format::Ds: return printDs();
    case Format::Mubuf:
    case Format::Mtbuf: return printBuffer();
    case Format::Mimg: return printImage();
    case Format::Flat:
    case Format::Global:
    case Format::Scratch: return printFlat();
    case Format::Exp: return printExport();
    default: return info_.isValu() ? printValu() : printSalu();
    }
  }

private:
  bool isDual() const { return shape_ == Shape::DualX || shape_ == Shape::DualY; }
  Operand source(unsigned index) const { return sourceOf(inst_, index); }

  void printMnemonic() {
    if (isDual()) {
      line_ << "v_dual_" << info_.name.substr(2);
      return;
    }
    line_ << (info_.format == Format::Pseudo ? "; " : "") << info_.name;
    const bool hasTwoForms = info_.hasTwoForms();
    if (mods_.dpp == Dpp::Sdwa)
      line_ << "_sdwa";
    else if (mods_.dpp != Dpp::None)
      line_ << (isShortValu(shape_) ? "_dpp" : "_e64_dpp");
    else if (hasTwoForms && !isShortValu(shape_))
      line_ << "_e64";
    else if (hasTwoForms && info_.numDefs != 0)
      line_ << "_e32";
  }

  /// Starts the next operand.
  Line& next() {
    if (started_)
      line_ << ',';
    started_ = true;
    return line_ << ' ';
  }

  void printTuple(std::string_view prefix, unsigned first, unsigned dwords) {
    if (dwords == 1)
      line_ << prefix << first;
    else
      line_ << prefix << '[' << first << ':' << first + dwords - 1 << ']';
  }

  void printSpecialRegister(Operand operand) {
    if (const NamedRange* pair = findRange(target_, kRegisterPairs, operand.code & ~1))
      line_ << pair->prefix << (operand.dwords == 2 ? "" : operand.code % 2 == 0 ? "_lo" : "_hi");
    else if (operand.code < reg::kVcc)
      printTuple("s", operand.code, operand.dwords);
    else
      printNamed(kSingleRegisters, operand.code);
  }

  void printLiteral(const OperandInfo& slot) {
    if (mods_.symbolRef != SymbolRef::None) {
      const auto addend = static_cast<int32_t>(inst_.literal);
      line_.appendName(name_);
      line_ << kSymbolSuffixes[static_cast<size_t>(mods_.symbolRef)];
      if (addend != 0)
        line_ << (addend > 0 ? "+" : "") << addend;
      return;
    }
    // llvm-mc would turn a value that has an inline constant into that, unless it is told not to.
    const DataType type = isMix(inst_.opcode) ? DataType::F16 : slot.type;
    const bool wouldInline = inlineConstantCode(target_, inst_.literal, type) ||
                             (type == DataType::F64 && inlineConstantCode(uint64_t{inst_.literal} << 32, type));
    if (wouldInline && slot.operandClass != OperandClass::Literal)
      line_ << "lit(" << Hex{inst_.literal} << ')';
    else if (hasNegative16(inst_, type))
      line_ << static_cast<int32_t>(inst_.literal);
    else
      line_ << Hex{inst_.literal};
  }

  void printValue(Operand operand, const OperandInfo& slot = {}) {
    const unsigned code = operand.code;
    if (!operand.present())
      line_ << "off";
    else if (reg::isVector(code))
      printTuple(reg::isAgpr(code) ? "a" : "v", code % reg::kVgpr0, operand.dwords);
    else if (code < reg::kXnackMask)
      printTuple("s", code, operand.dwords);
    else if (inline_constant::isInteger(code))
      line_ << inline_constant::integerOf(code);
    else if (operand.isLiteral())
      printLiteral(slot);
    else if (code == inline_constant::kLastFloat && slot.dwords != 1)
      line_ << "0.15915494309189532";
    else if (inline_constant::isFloat(code))
      line_ << kFloatConstants[code - inline_constant::kFirstFloat];
    else if (code >= reg::kTtmp0 && code < reg::kNull)
      printTuple("ttmp", code - reg::kTtmp0, operand.dwords);
    else
      printSpecialRegister(operand);
  }

  void printOperand(Operand operand, const OperandInfo& slot = {}) {
    next();
    printValue(operand, slot);
  }

  void printFlag(bool set, std::string_view name) {
    if (set)
      line_ << name;
  }

  /// Prints `count` fields of `width` bits each as a list.
  void printList(std::string_view name, unsigned bits, unsigned count, unsigned width = 1) {
    line_ << name << ":[";
    for (unsigned index = 0; index < count; ++index)
      line_ << static_cast<char>('0' + (bits >> index * width & ((1U << width) - 1)))
            << (index + 1 < count ? ',' : ']');
  }

  void printNamed(std::span<const NamedRange> ranges, int value) {
    const NamedRange* range = findRange(target_, ranges, value);
    line_ << (range ? range->prefix : "invalid");
    if (!range || range->first != range->last)
      line_ << value - (range ? range->base : 0);
  }

  void printSalu() {
    const auto imm = static_cast<uint16_t>(mods_.imm);
    const bool immediateFirst = hasImmediateFirst(inst_.opcode);
    if (immediateFirst)
      printScalarImmediate(next(), target_, inst_.opcode, imm);
    for (unsigned slot = 0; slot < info_.numDefs + info_.numSources; ++slot) {
      const Operand operand = operandAt(inst_, info_, slot);
      if (!isAccumulator(info_, slot) && shape_ != Shape::Sopp)
        printOperand(operand.present() ? operand : Operand::of(reg::kNull), info_.operands[slot]);
    }
    if (info_.has(trait::Branch) && name_.empty())
      next() << mods_.imm;
    else if (info_.has(trait::Branch))
      next().appendName(name_);
    else if (info_.has(trait::Immediate) && !immediateFirst && (inst_.opcode != Opcode::s_endpgm || imm != 0))
      printScalarImmediate(next(), target_, inst_.opcode, imm);
  }

  bool isWritten(unsigned slot) const {
    return mc::isWritten(info_, slot) && !(isDual() && info_.operands[slot].operandClass == OperandClass::LaneMask);
  }

  bool hasHalfSuffixes() const { return info_.has(trait::OpSel) && target_.isIn(isa::Gfx11); }

  void printValuOperand(unsigned slot) {
    const OperandInfo& slotInfo = info_.operands[slot];
    Operand operand = operandAt(inst_, info_, slot);
    if (!operand.present() && slotInfo.operandClass == OperandClass::LaneMask)
      operand = Operand::of(reg::kVcc, target_.maskDwords());
    if (isUnmodified_ && !is16Bit(slotInfo.type))
      return printOperand(operand, slotInfo);
    const bool takesSigns = slot >= info_.numDefs && (info_.format != Format::Vop3p || isMix(inst_.opcode));
    const bool neg = takesSigns && mods_.neg & opSelBit(info_, slot);
    const bool abs = takesSigns && mods_.abs & opSelBit(info_, slot);
    // Before a constant, a minus sign would be part of it.
    const bool spellsNeg = neg && !abs && (operand.isLiteral() || operand.isInlineConstant());
    const unsigned index = slot - info_.numDefs;
    const bool extends = mods_.dpp == Dpp::Sdwa && index < 2 && sdwa::kSignExtend[index].in(mods_.imm);
    next();
    printFlag(extends, "sext(");
    printFlag(neg, spellsNeg ? "neg(" : "-");
    printFlag(abs, "|");
    printValue(operand, slotInfo);
    if (is16Bit(slotInfo.type) && operand.isVectorReg() && hasHalfSuffixes())
      line_ << (mods_.opSel & opSelBit(info_, slot) ? ".h" : ".l");
    printFlag(abs, "|");
    printFlag(spellsNeg || extends, ")");
  }

  void printNumber(std::string_view name, unsigned value) {
    if (value != 0)
      line_ << ' ' << name << ':' << value;
  }

  /// op_sel is spelled out only where the suffixes of VGPRs do not say it all.
  void printOpSel() {
    if (isPermlaneSwap(inst_.opcode)) {
      printNumber("bound_ctrl", mods_.opSel >> 1);
      return printNumber("fi", mods_.opSel & 1);
    }
    if (hasByteSelect(target_, info_))
      return printNumber("byte_sel", info_.selectors & 1 ? opSelForByte(info_, mods_.opSel) : mods_.opSel >> 2);
    if (info_.selectors != 0 && info_.has(trait::CrossLane))
      return printList(" op_sel", mods_.opSel, 2);
    unsigned unsaid = hasHalfSuffixes() ? 0 : mods_.opSel;
    for (unsigned index = 0; index < info_.numSources; ++index)
      if (source(index).present() && !source(index).isVectorReg())
        unsaid |= mods_.opSel & 1U << index;
    if (unsaid == 0)
      return;
    const unsigned result = mods_.opSel / kResultOpSel, place = std::min(resultPlaceInOpSel(info_), 3U);
    const bool hasTiedHalf = info_.has(trait::TiedAccumulator) && info_.selectors == 0;
    const unsigned sources = hasTiedHalf ? mods_.opSel % 4 | result << 2 : mods_.opSel % kResultOpSel;
    printList(" op_sel", sources | result << place, place + 1);
  }

  void printMfmaModifiers() {
    if (isScaled(info_)) {
      printList(" op_sel", mods_.opSel, 3);
      printList(" op_sel_hi", mods_.opSelHi, 3);
    }
    for (const ImmediateField& field : {mfma::kCbsz, mfma::kAbid, mfma::kBlgp})
      printNumber(field.name, field.in(mods_.imm));
    if (mods_.neg != 0)
      printList(" neg", mods_.neg, 3);
  }

  void printPackedModifiers() {
    const unsigned count = std::min<unsigned>(info_.numSources, 3), all = (1U << count) - 1;
    const bool mix = isMix(inst_.opcode);
    if (isSparse(info_))
      printNumber("index_key", mods_.opSel);
    else if (mods_.opSel != 0)
      printList(" op_sel", mods_.opSel, count);
    if (info_.has(trait::OpSel) && info_.unit != Unit::Matrix && (mods_.opSelHi & all) != (mix ? 0 : all))
      printList(" op_sel_hi", mods_.opSelHi, count);
    if (mods_.neg != 0 && !mix)
      printList(" neg_lo", mods_.neg, count);
    if (mods_.abs != 0 && !mix)
      printList(" neg_hi", mods_.abs, count);
  }

  void printDpp() {
    if (mods_.dpp == Dpp::Lanes8) {
      printList(" dpp8", mods_.imm, 8, 3);
    } else {
      if (mods_.imm <= kLastQuadPermutation) {
        printList(" quad_perm", mods_.imm, 4, 2);
      } else {
        line_ << ' ';
        printNamed(kDppControls, mods_.imm);
      }
      line_ << " row_mask:" << Hex{mods_.rowMask} << " bank_mask:" << Hex{mods_.bankMask};
      printFlag(mods_.boundCtrl, " bound_ctrl:1");
    }
    printFlag(mods_.fetchInactive, " fi:1");
  }

  void printSdwa() {
    using namespace sdwa;
    if (shape_ != Shape::Vopc && !isFp8Source(inst_.opcode))
      line_ << " dst_sel:" << kSdwaSelections[kResult.in(mods_.imm)]
            << " dst_unused:" << kSdwaUnused[kUnused.in(mods_.imm)];
    for (const ImmediateField& field : std::span(kSource, shape_ == Shape::Vop1 ? 1 : 2))
      line_ << ' ' << field.name << ':' << kSdwaSelections[field.in(mods_.imm)];
  }

  void printAttribute() {
    next() << "attr" << attribute::kNumber.in(mods_.imm) << '.' << "xyzw"[attribute::kChannel.in(mods_.imm)];
  }

  void printInterpolationOperands() {
    printValuOperand(0);
    if (info_.numSources == 0)
      next() << kParameters[attribute::kParameter.in(mods_.imm) % std::size(kParameters)];
    else
      printValuOperand(1);
    printAttribute();
    if (info_.numSources == 2 && isWritten(2))
      printValuOperand(2);
    printFlag(shape_ == Shape::Vop3Attribute && attribute::kHigh.in(mods_.imm), " high");
  }

  void printValu() {
    if (info_.has(trait::Attribute))
      printInterpolationOperands();
    else
      for (unsigned slot = 0; slot < info_.numDefs + info_.numSources; ++slot)
        if (isWritten(slot))
          printValuOperand(slot);
    if (isUnmodified_ && shape_ <= Shape::Vop3)
      return;
    if (shape_ == Shape::Vop3Table)
      printNumber("bitop3", mods_.imm);
    if (info_.isMfma())
      printMfmaModifiers();
    else if (shape_ == Shape::Vop3p)
      printPackedModifiers();
    else if (mods_.opSel != 0)
      printOpSel();
    printFlag(mods_.clamp, " clamp");
    printFlag(mods_.omod != 0, kOutputModifiers[mods_.omod]);
    if (shape_ == Shape::Vinterp)
      line_ << " wait_exp:" << mods_.wait;
    if (mods_.dpp == Dpp::Sdwa)
      printSdwa();
    else if (mods_.dpp != Dpp::None)
      printDpp();
  }

  void printOffset() {
    if (mods_.imm != 0)
      line_ << " offset:" << mods_.imm;
  }

  void printCachePolicy() {
    const unsigned bits = mods_.temporalHint() | (info_.isAtomic() && inst_.numDefs != 0);
    if (bits != 0 && target_.has(Feature::TemporalHints))
      line_ << " th:" << temporalHintName(inst_);
    else if (bits != 0)
      for (unsigned index = 0; const std::string_view name : cacheBitNames(target_, info_))
        if (bits >> index++ & 1)
          line_ << ' ' << name;
    if (mods_.scope() != CacheScope::ComputeUnit)
      line_ << " scope:" << kScopes[static_cast<size_t>(mods_.scope())];
  }

  /// A transfer that has an opcode number of its own goes without the flag.
  void printLdsFlag() { printFlag(info_.has(trait::LdsTransfer) && info_.number > UINT8_MAX, " lds"); }

  /// The registers in the one data field of a buffer or image instruction.
  Operand data() const { return info_.has(trait::Stores) ? source(dataSourceOf(info_.format)) : inst_.operands[0]; }

  void printPrefetch() {
    if (source(0).present())
      printOperand(source(0));
    next() << Hex{mods_.imm};
    printOperand(source(kSoffsetSource).present() ? source(kSoffsetSource) : Operand::of(reg::kNull));
    next() << mods_.format;
  }

  void printSmem() {
    if (isPrefetch(info_))
      return printPrefetch();
    if (hasScalarMode(info_))
      next() << mods_.format;
    else if (info_.numDefs != 0 || info_.has(trait::Stores))
      printOperand(data());
    if (info_.numSources == 0)
      return;
    printOperand(source(0));
    const Operand soffset = source(kSoffsetSource);
    if (soffset.present() && soffset.code != reg::kNull) {
      printOperand(soffset);
      if (mods_.imm != 0)
        line_ << " offset:" << Hex{mods_.imm};
    } else {
      next() << Hex{target_.isIn(isa::Gfx67) ? mods_.imm / 4 : mods_.imm};
    }
    printCachePolicy();
  }

  void printLdsDir() {
    printOperand(inst_.operands[0]);
    if (inst_.opcode == Opcode::lds_param_load)
      printAttribute();
    if (target_.isIn(isa::Gfx12))
      line_ << " wait_va_vdst:" << mods_.wait << " wait_vm_vsrc:" << int{mods_.skipsVmemWait()};
    else
      line_ << " wait_vdst:" << mods_.wait;
  }

  /// Prints the result and the sources that have a field of their own.
  void printMemoryOperands() {
    if (inst_.numDefs != 0)
      printOperand(inst_.operands[0]);
    for (unsigned index = 0; index < info_.numSources; ++index)
      if (info_.source(index).operandClass != OperandClass::Absent &&
          fieldOf(shape_, info_, info_.numDefs + index) != Field::none)
        printOperand(source(index).code == reg::kNull ? Operand{} : source(index));
  }

  void printDs() {
    printMemoryOperands();
    if (info_.has(trait::TwoOffsets)) {
      if ((mods_.imm & 0xff) != 0)
        line_ << " offset0:" << (mods_.imm & 0xff);
      if (mods_.imm >> 8 != 0)
        line_ << " offset1:" << (mods_.imm >> 8);
    } else {
      printOffset();
    }
    printFlag(mods_.gds, " gds");
  }

  void printFlat() {
    printMemoryOperands();
    printOffset();
    printCachePolicy();
    printLdsFlag();
  }

  void printBuffer() {
    if (info_.numSources == 0)
      return printCachePolicy();
    if (!info_.has(trait::LdsTransfer))
      printOperand(data());
    if (info_.source(0).operandClass != OperandClass::Absent)
      printOperand(source(0));
    printOperand(source(2));
    printOperand(source(kBufferSoffsetSource));
    if (info_.format == Format::Mtbuf)
      line_ << " format:" << mods_.format;
    printFlag(mods_.idxen, " idxen");
    printFlag(mods_.offen, " offen");
    printFlag(mods_.addr64(), " addr64");
    printOffset();
    if (info_.has(trait::Stores))
      printLdsFlag();
    printCachePolicy();
    if (!info_.has(trait::Stores))
      printLdsFlag();
    printFlag(mods_.tfe, " tfe");
  }

  void printImageAddresses() {
    const bool isList = source(kImageAddressSource + 1).present();
    next();
    printFlag(isList, "[");
    for (unsigned index = kImageAddressSource; source(index).present(); ++index) {
      printFlag(index != kImageAddressSource, ", ");
      printValue(source(index));
    }
    printFlag(isList, "]");
  }

  void printImage() {
    printOperand(data());
    printImageAddresses();
    printOperand(source(1));
    if (source(kSamplerSource).present())
      printOperand(source(kSamplerSource));
    if (isRay(info_))
      return printFlag(mods_.a16, " a16");
    line_ << " dmask:" << Hex{mods_.dmask};
    if (target_.isIn(isa::Rdna))
      line_ << " dim:SQ_RSRC_IMG_" << kDimensions[mods_.dim];
    printFlag(mods_.unorm, " unorm");
    printCachePolicy();
    printFlag(mods_.r128, " r128");
    printFlag(mods_.a16, " a16");
    printFlag(mods_.tfe, " tfe");
    printFlag(mods_.lwe, " lwe");
    printFlag(mods_.da() && target_.isIn(isa::Gcn), " da");
    printFlag(mods_.d16, " d16");
  }

  void printExport() {
    line_ << ' ';
    printNamed(kExportTargets, mods_.imm);
    for (unsigned index = 0; index < info_.numSources; ++index)
      printOperand(source(mods_.compressed() ? index / 2 : index));
    printFlag(mods_.done, " done");
    printFlag(mods_.compressed(), " compr");
    printFlag(mods_.validMask(), " vm");
    printFlag(mods_.rowEnable, " row_en");
  }

  const Target& target_;
  const Inst& inst_;
  const InstructionInfo& info_;
  const Modifiers& mods_;
  const Shape shape_;
  const std::string_view name_;
  Line& line_;
  const bool isUnmodified_ = mods_ == Modifiers{};
  bool started_ = false;
};

} // namespace

unsigned print(const Target& target, std::span<const Inst> code, std::string& text, std::string_view name) {
  const bool isPair = code[0].encoding == Encoding::DualX && code.size() > 1;
  Line line(text);
  Printer(target, code[0], name, line).run();
  if (isPair)
    Printer(target, code[1], name, line << " :: ").run();
  line.flush();
  return isPair ? 2 : 1;
}

} // namespace swell::mc
