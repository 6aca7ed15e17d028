// From instructions to text that llvm-mc assembles to the same bytes. An instruction that cannot be encoded still
// prints, because diagnostics quote it.
#include "mc/Codec.h"
#include "mc/Line.h"
#include "mc/Operands.h"

#include <algorithm>

namespace swell::mc {
namespace {

constexpr std::string_view kFloatConstants[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                                "-2.0", "4.0",  "-4.0", "0.15915494"};
constexpr std::string_view kApertures[] = {"src_shared_base", "src_shared_limit", "src_private_base",
                                           "src_private_limit"};
/// Indexed by SymbolRef.
constexpr std::string_view kSymbolSuffixes[] = {
    "", "@rel32@lo", "@rel32@hi", "@gotpcrel32@lo", "@gotpcrel32@hi", "@abs32@lo", "@abs32@hi"};
constexpr std::string_view kOutputModifiers[] = {"", " mul:2", " mul:4", " div:2"};
constexpr std::string_view kDimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                            "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};

/// A run of values that print as a prefix and, if there are several, the distance from `base`.
struct NamedRange {
  uint16_t first, last, base;
  std::string_view prefix;
};

constexpr NamedRange kDppControls[] = {{0x101, 0x10f, 0x100, "row_shl:"},    {0x111, 0x11f, 0x110, "row_shr:"},
                                       {0x121, 0x12f, 0x120, "row_ror:"},    {0x140, 0x140, 0, "row_mirror"},
                                       {0x141, 0x141, 0, "row_half_mirror"}, {0x150, 0x15f, 0x150, "row_share:"},
                                       {0x160, 0x16f, 0x160, "row_xmask:"}};
constexpr NamedRange kExportTargets[] = {
    {0, 7, 0, "mrt"}, {8, 8, 0, "mrtz"}, {12, 16, 12, "pos"}, {20, 20, 0, "prim"}, {21, 22, 21, "dual_src_blend"}};

class Printer {
public:
  Printer(const Target& target, const Inst& inst, std::string_view name, Line& line)
      : target_(target), inst_(inst), info_(inst.info()), mods_(inst.mods), shape_(shapeOf(info_, inst.encoding)),
        name_(name), line_(line) {}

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
    const bool hasTwoForms =
        info_.format >= Format::Vop1 && info_.format <= Format::Vopc && !info_.has(trait::ShortOnly);
    if (mods_.dpp != Dpp::None)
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
    switch (operand.code) {
    case reg::kVcc: line_ << (operand.dwords == 2 ? "vcc" : "vcc_lo"); return;
    case reg::kVccHi: line_ << "vcc_hi"; return;
    case reg::kNull: line_ << "null"; return;
    case reg::kM0: line_ << "m0"; return;
    case reg::kExec: line_ << (operand.dwords == 2 ? "exec" : "exec_lo"); return;
    case reg::kExecHi: line_ << "exec_hi"; return;
    case reg::kScc: line_ << "src_scc"; return;
    default:
      if (operand.code >= reg::kSharedBase && operand.code <= reg::kPrivateLimit)
        line_ << kApertures[operand.code - reg::kSharedBase];
      else
        printTuple("invalid", operand.code, 1);
    }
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
    const bool wouldInline = inlineConstantCode(inst_.literal, type) ||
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
      printTuple("v", code - reg::kVgpr0, operand.dwords);
    else if (code < reg::kVcc)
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
    for (const NamedRange& range : ranges) {
      if (value >= range.first && value <= range.last) {
        line_ << range.prefix;
        if (range.first != range.last)
          line_ << value - range.base;
        return;
      }
    }
    line_ << "invalid" << value;
  }

  void printSalu() {
    const auto imm = static_cast<uint16_t>(mods_.imm);
    const bool immediateFirst = inst_.opcode == Opcode::s_setreg_b32 || inst_.opcode == Opcode::s_setreg_imm32_b32;
    if (immediateFirst)
      printScalarImmediate(next(), inst_.opcode, imm);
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
      printScalarImmediate(next(), inst_.opcode, imm);
  }

  bool isWritten(unsigned slot) const {
    if (info_.operands[slot].operandClass == OperandClass::LaneMask)
      return !isDual() && !info_.has(trait::WritesExec | trait::ReadsVcc);
    return !isAccumulator(info_, slot) && (slot != 1 || info_.numDefs != 2);
  }

  void printValuOperand(unsigned slot) {
    const OperandInfo& slotInfo = info_.operands[slot];
    Operand operand = operandAt(inst_, info_, slot);
    if (!operand.present() && slotInfo.operandClass == OperandClass::LaneMask)
      operand = Operand::of(reg::kVcc, target_.maskDwords());
    const bool takesSigns = slot >= info_.numDefs && (shape_ != Shape::Vop3p || isMix(inst_.opcode));
    const bool neg = takesSigns && mods_.neg & opSelBit(info_, slot);
    const bool abs = takesSigns && mods_.abs & opSelBit(info_, slot);
    // Before a constant, a minus sign would be part of it.
    const bool spellsNeg = neg && !abs && (operand.isLiteral() || operand.isInlineConstant());
    next();
    printFlag(neg, spellsNeg ? "neg(" : "-");
    printFlag(abs, "|");
    printValue(operand, slotInfo);
    if (is16Bit(slotInfo.type) && operand.isVectorReg() && info_.has(trait::OpSel))
      line_ << (mods_.opSel & opSelBit(info_, slot) ? ".h" : ".l");
    printFlag(abs, "|");
    printFlag(spellsNeg, ")");
  }

  /// op_sel is spelled out only where the suffixes of VGPRs do not say it all.
  void printOpSel() {
    if (!info_.has(trait::OpSel))
      return printList(" op_sel", mods_.opSel, 2);
    unsigned unsaid = 0;
    for (unsigned index = 0; index < info_.numSources; ++index)
      if (source(index).present() && !source(index).isVectorReg())
        unsaid |= mods_.opSel & 1U << index;
    if (unsaid == 0)
      return;
    const unsigned result = mods_.opSel / kResultOpSel;
    const unsigned sources =
        info_.has(trait::TiedAccumulator) ? mods_.opSel % 4 | result << 2 : mods_.opSel % kResultOpSel;
    printList(" op_sel", sources | result << info_.numSources, info_.numSources + 1);
  }

  void printPackedModifiers() {
    const unsigned count = std::min<unsigned>(info_.numSources, 3), all = (1U << count) - 1;
    const bool mix = isMix(inst_.opcode);
    if (mods_.opSel != 0)
      printList(" op_sel", mods_.opSel, count);
    if (info_.has(trait::OpSel) && info_.unit != Unit::Matrix && (mods_.opSelHi & all) != (mix ? 0 : all))
      printList(" op_sel_hi", mods_.opSelHi, count);
    if (mods_.neg != 0 && !mix)
      printList(" neg_lo", mods_.neg, count);
    if (mods_.abs != 0 && !mix)
      printList(" neg_hi", mods_.abs, count);
  }

  void printDpp() {
    constexpr int kLastQuadPermutation = 0xff;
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

  void printValu() {
    for (unsigned slot = 0; slot < info_.numDefs + info_.numSources; ++slot)
      if (isWritten(slot))
        printValuOperand(slot);
    if (shape_ == Shape::Vop3p)
      printPackedModifiers();
    else if (mods_.opSel != 0)
      printOpSel();
    printFlag(mods_.clamp, " clamp");
    printFlag(mods_.omod != 0, kOutputModifiers[mods_.omod]);
    if (shape_ == Shape::Vinterp)
      line_ << " wait_exp:" << mods_.wait;
    if (mods_.dpp != Dpp::None)
      printDpp();
  }

  void printOffset() {
    if (mods_.imm != 0)
      line_ << " offset:" << mods_.imm;
  }

  void printCachePolicy() {
    printFlag(mods_.glc || (info_.isAtomic() && inst_.numDefs != 0), " glc");
    printFlag(mods_.slc, " slc");
    printFlag(mods_.dlc, " dlc");
  }

  /// The registers in the one data field of a buffer or image instruction.
  Operand data() const { return info_.has(trait::Stores) ? source(dataSourceOf(info_.format)) : inst_.operands[0]; }

  void printSmem() {
    if (info_.numSources == 0)
      return;
    if (info_.numDefs == 0)
      next() << mods_.format;
    else
      printOperand(inst_.operands[0]);
    printOperand(source(0));
    const Operand soffset = source(kSoffsetSource);
    if (soffset.present() && soffset.code != reg::kNull) {
      printOperand(soffset);
      if (mods_.imm != 0)
        line_ << " offset:" << Hex{mods_.imm};
    } else {
      next() << Hex{mods_.imm};
    }
    printCachePolicy();
  }

  void printLdsDir() {
    printOperand(inst_.operands[0]);
    if (inst_.opcode == Opcode::lds_param_load)
      next() << "attr" << (mods_.imm >> 2) << '.' << "xyzw"[mods_.imm & 3];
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
  }

  void printBuffer() {
    if (info_.numSources == 0)
      return;
    for (Operand operand : {data(), source(0), source(2), source(3)})
      printOperand(operand);
    if (info_.format == Format::Mtbuf)
      line_ << " format:" << mods_.format;
    printFlag(mods_.idxen, " idxen");
    printFlag(mods_.offen, " offen");
    printOffset();
    printCachePolicy();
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
    line_ << " dmask:" << Hex{mods_.dmask} << " dim:SQ_RSRC_IMG_" << kDimensions[mods_.dim];
    printFlag(mods_.unorm, " unorm");
    printCachePolicy();
    printFlag(mods_.r128, " r128");
    printFlag(mods_.a16, " a16");
    printFlag(mods_.tfe, " tfe");
    printFlag(mods_.lwe, " lwe");
    printFlag(mods_.d16, " d16");
  }

  void printExport() {
    line_ << ' ';
    printNamed(kExportTargets, mods_.imm);
    for (unsigned index = 0; index < info_.numSources; ++index)
      printOperand(source(index));
    printFlag(mods_.done, " done");
    printFlag(mods_.rowEnable, " row_en");
  }

  const Target& target_;
  const Inst& inst_;
  const InstructionInfo& info_;
  const Modifiers& mods_;
  const Shape shape_;
  const std::string_view name_;
  Line& line_;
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
