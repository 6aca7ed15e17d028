// From text to instructions: the mnemonic finds rows, and each row takes the arguments in the order in which the
// printer writes its operands. The encoder then judges the result.
#include "mc/Parse.h"

#include "mc/Arguments.h"
#include "mc/Codec.h"
#include "mc/Operands.h"
#include "mc/Syntax.h"
#include "target/Spellings.h"

#include <llvm/ADT/APFloat.h>

#include <algorithm>
#include <utility>

namespace swell::mc {
namespace {

using Kind = Argument::Kind;

constexpr bool fitsBits(int64_t value, unsigned bits) {
  return value >= -(int64_t{1} << (bits - 1)) && value < int64_t{1} << bits;
}

std::optional<uint16_t> inlineFloatCode(const Target& target, double value, DataType type) {
  const std::optional<uint16_t> code =
      is64Bit(type) ? inlineConstantCode(target, std::bit_cast<uint64_t>(value), DataType::F64)
                    : inlineConstantCode(target, std::bit_cast<uint32_t>(static_cast<float>(value)), DataType::F32);
  return value == 0 || (code && inline_constant::isFloat(*code)) ? code : std::nullopt;
}

uint32_t floatLiteral(const Argument& argument, DataType type) {
  using llvm::APFloat;
  if (type == DataType::F64 && static_cast<uint32_t>(std::bit_cast<uint64_t>(argument.real)) == 0)
    return std::bit_cast<uint64_t>(argument.real) >> 32;
  APFloat value(argument.real);
  bool isInexact = false;
  const APFloat::opStatus status =
      value.convert(type == DataType::F16 || type == DataType::V2F16     ? APFloat::IEEEhalf()
                    : type == DataType::Bf16 || type == DataType::V2Bf16 ? APFloat::BFloat()
                                                                         : APFloat::IEEEsingle(),
                    APFloat::rmNearestTiesToEven, &isInexact);
  if (is64Bit(type) || type == DataType::B16 || status & (APFloat::opOverflow | APFloat::opUnderflow))
    throw ParseError{argument.column, "the number does not fit a literal of this operand"};
  return value.bitcastToAPInt().getZExtValue();
}

/// Makes one instruction of the arguments.
class Binder {
public:
  Binder(const Target& target, Opcode opcode, bool isDual, const Arguments& arguments, unsigned endColumn)
      : target_(target), info_(infoOf(target, opcode)), rest_(arguments.positional), endColumn_(endColumn),
        isDual_(isDual), inst_{.opcode = opcode, .mods = arguments.mods} {
    inst_.numDefs = info_.numDefs;
    inst_.numOperands = info_.numDefs + info_.numSources;
  }

  Inst run() {
    switch (info_.format) {
    case Format::Smem: bindSmem(); break;
    case Format::LdsDir: bindLdsDir(); break;
    case Format::Mubuf:
    case Format::Mtbuf: bindBuffer(); break;
    case Format::Mimg: bindImage(); break;
    case Format::Exp: bindExport(); break;
    default: info_.isValu() ? bindValu() : info_.format >= Format::Ds ? bindMemory() : bindSalu();
    }
    if (!rest_.empty())
      throw ParseError{rest_[0].column, "the instruction takes no such operand or modifier"};
    if (info_.isAtomic() && info_.format != Format::Ds && !inst_.mods.glc) {
      std::shift_left(inst_.operands.begin(), inst_.operands.end(), 1);
      inst_.numDefs = 0, --inst_.numOperands;
    }
    return inst_;
  }

  std::string_view name() const { return name_; }

private:
  unsigned sourceSlot(unsigned index) const { return info_.numDefs + index; }
  unsigned slots() const { return info_.numDefs + info_.numSources; }

  const Argument& next() {
    if (rest_.empty())
      throw ParseError{endColumn_, "too few operands"};
    return std::exchange(rest_, rest_.subspan(1))[0];
  }

  int32_t nextInteger(int64_t min, int64_t max) {
    const Argument& argument = next();
    if (argument.kind != Kind::Integer || argument.neg || argument.abs || argument.integer < min ||
        argument.integer > max)
      throw ParseError{argument.column,
                       "expected an integer from " + std::to_string(min) + " to " + std::to_string(max)};
    return argument.integer;
  }

  uint16_t literal(const Argument& argument, uint32_t value) {
    if (hasLiteral_ && (inst_.literal != value || argument.kind == Kind::Symbol || !name_.empty()))
      throw ParseError{argument.column, "an instruction has room for only one literal"};
    hasLiteral_ = true;
    inst_.literal = value;
    return Operand::kLiteral;
  }

  uint16_t constantCode(const Argument& argument, const OperandInfo& slot) {
    const DataType type = isMix(inst_.opcode) ? DataType::F16 : slot.type;
    const bool mayInline = !argument.forcedLiteral && slot.operandClass != OperandClass::Literal;
    if (argument.kind == Kind::Float) {
      const std::optional<uint16_t> code = mayInline ? inlineFloatCode(target_, argument.real, type) : std::nullopt;
      return code ? *code : literal(argument, floatLiteral(argument, type));
    }
    const bool fits = fitsBits(argument.integer, is16Bit(type) ? 16 : 32);
    if (const auto code = inlineConstantCode(target_, argument.integer, type);
        code && mayInline && (fits || is64Bit(type)))
      return *code;
    if (!fits)
      throw ParseError{argument.column, "the number does not fit a literal of this operand"};
    const uint16_t code = literal(argument, argument.integer);
    if (is16Bit(type) && !hasNegative16(inst_, type))
      inst_.literal &= UINT16_MAX;
    return code;
  }

  Operand operandFor(const Argument& argument, unsigned slot) {
    const unsigned dwords = std::max(dwordsOf(target_, inst_, slot, true), 1U);
    switch (argument.kind) {
    case Kind::Off: return {};
    case Kind::Registers: {
      const uint16_t code = argument.registers.code;
      const bool hasAnyWidth = code == reg::kNull || (!reg::isScalar(code) && !reg::isVector(code));
      return hasAnyWidth ? Operand::of(code, dwords) : argument.registers;
    }
    case Kind::Symbol: {
      if (argument.symbolRef == SymbolRef::None)
        throw ParseError{argument.column,
                         "'" + std::string(argument.symbol) + "' is no register, modifier or relocation"};
      const uint16_t code = literal(argument, argument.integer);
      inst_.mods.symbolRef = argument.symbolRef;
      name_ = argument.symbol;
      return Operand::of(code, dwords);
    }
    default: return Operand::of(constantCode(argument, info_.operands[slot]), dwords);
    }
  }

  void bindOperandModifiers(const Argument& argument, unsigned slot) {
    const unsigned index = slot - info_.numDefs, bit = opSelBit(info_, slot);
    const bool takesSigns = info_.isValu() && index < 3 && (info_.format != Format::Vop3p || isMix(inst_.opcode));
    if (((argument.neg || argument.abs) && !takesSigns) ||
        (argument.signExtend && (index >= 2 || !info_.has(trait::Sdwa))) ||
        (argument.highHalf && !is16Bit(info_.operands[slot].type)))
      throw ParseError{argument.column, "the operand takes no such modifier"};
    inst_.mods.neg |= argument.neg ? bit : 0;
    inst_.mods.abs |= argument.abs ? bit : 0;
    inst_.mods.opSel |= argument.highHalf ? bit : 0;
    if (argument.signExtend) {
      startSdwa(target_, inst_.opcode, inst_.mods);
      inst_.mods.imm |= sdwa::kSignExtend[index].mask();
    }
  }

  void bind(unsigned slot) {
    const Argument& argument = next();
    inst_.operands[slot] = operandFor(argument, slot);
    bindOperandModifiers(argument, slot);
  }

  void bindImmediate() {
    const int32_t imm = nextInteger(INT16_MIN, UINT16_MAX);
    inst_.mods.imm = hasSignedImmediate(info_) ? static_cast<int16_t>(imm) : static_cast<uint16_t>(imm);
  }

  void bindSalu() {
    const bool immediateFirst = hasImmediateFirst(inst_.opcode);
    if (immediateFirst)
      bindImmediate();
    for (unsigned slot = 0; slot < slots(); ++slot) {
      if (isAccumulator(info_, slot))
        inst_.operands[slot] = inst_.operands[0];
      else if (info_.format == Format::Sopp)
        inst_.operands[slot] = Operand::of(reg::kVcc, target_.maskDwords());
      else
        bind(slot);
    }
    const bool hasLabel = !rest_.empty() && rest_[0].kind == Kind::Symbol && rest_[0].integer == 0 &&
                          rest_[0].symbolRef == SymbolRef::None && !rest_[0].neg && !rest_[0].abs;
    if (info_.has(trait::Branch) && hasLabel)
      name_ = next().symbol;
    else if (info_.has(trait::Branch | trait::Immediate) && !immediateFirst &&
             (inst_.opcode != Opcode::s_endpgm || !rest_.empty()))
      bindImmediate();
  }

  void bindAttribute() {
    const Argument& argument = next();
    const std::string_view text = argument.symbol;
    const bool isShaped = text.starts_with("attr") && text.size() > 6 && text[text.size() - 2] == '.';
    const std::optional<unsigned> number = isShaped ? numberIn(text.substr(4, text.size() - 6)) : std::nullopt;
    const size_t channel = isShaped ? std::string_view("xyzw").find(text.back()) : 0;
    if (!number || *number > attribute::kLast || channel > attribute::kChannel.max())
      throw ParseError{argument.column, "expected an attribute such as attr0.x"};
    inst_.mods.imm = attribute::kNumber.with(attribute::kChannel.with(inst_.mods.imm, channel), *number);
  }

  void bindParameter() {
    const Argument& argument = next();
    const auto* found = std::ranges::find(kParameters, argument.symbol);
    if (found == std::end(kParameters))
      throw ParseError{argument.column, "expected p10, p20 or p0"};
    inst_.mods.imm = attribute::kParameter.with(inst_.mods.imm, found - kParameters);
  }

  void bindImplied(unsigned slot) {
    if (info_.operands[slot].operandClass == OperandClass::LaneMask) {
      inst_.operands[slot] = Operand::of(impliedMask(info_), target_.maskDwords());
    } else if (isAccumulator(info_, slot)) {
      inst_.operands[slot] = inst_.operands[0];
      if (is16Bit(info_.operands[slot].type) && inst_.mods.opSel & kResultOpSel)
        inst_.mods.opSel |= opSelBit(info_, slot);
    }
  }

  void bindValu() {
    // A comparison's or a selection's VCC may be left out.
    const bool omitsMask =
        rest_.size() + 1 == slots() && (info_.format == Format::Vopc || inst_.opcode == Opcode::v_cndmask_b32);
    for (unsigned slot = 0; slot < slots(); ++slot) {
      const bool isMask = info_.operands[slot].operandClass == OperandClass::LaneMask;
      if (isWritten(info_, slot) && !(isMask && (omitsMask || isDual_)))
        bind(slot);
      else
        bindImplied(slot);
      if (info_.has(trait::Attribute) && info_.numSources == 0)
        bindParameter();
      if (info_.has(trait::Attribute) && slot == std::min<unsigned>(info_.numSources, 1))
        bindAttribute();
    }
    if (info_.numDefs == 2 && info_.def(1).operandClass == OperandClass::Vgpr)
      inst_.operands[1] = inst_.operands[sourceSlot(0)];
  }

  void bindLdsDir() {
    bind(0);
    if (inst_.opcode == Opcode::lds_param_load)
      bindAttribute();
  }

  /// The registers of the one data field, which a result shares with the data that is stored or kept.
  void bindData() {
    const unsigned source = sourceSlot(dataSourceOf(info_.format));
    bind(info_.has(trait::Stores) ? source : 0);
    if (info_.isAtomic())
      inst_.operands[0] = Operand::of(inst_.operands[source].code, dwordsOf(target_, inst_, 0, false));
    else if (info_.numDefs != 0 && (info_.has(trait::TiedData) || inst_.mods.tfe))
      inst_.operands[source] = inst_.operands[0];
  }

  void bindScalarOffset() {
    const ImmediateRange range = offsetRangeOf(target_, inst_.opcode);
    inst_.mods.imm = nextInteger(range.min / range.step, range.max / range.step) * range.step;
  }

  void bindSoffset() {
    bind(sourceSlot(kSoffsetSource));
    if (Operand& soffset = inst_.operands[sourceSlot(kSoffsetSource)];
        soffset.code == reg::kNull && target_.has(Feature::NullRegister))
      soffset = {};
  }

  void bindSmem() {
    constexpr int kMaxMode = 127;
    if (hasScalarMode(info_) && !isPrefetch(info_))
      inst_.mods.format = nextInteger(0, kMaxMode);
    else if (info_.numDefs != 0 || info_.has(trait::Stores))
      bindData();
    if (info_.numSources == 0)
      return;
    if (info_.source(0).operandClass != OperandClass::Absent)
      bind(sourceSlot(0));
    if (isPrefetch(info_)) {
      bindScalarOffset();
      bindSoffset();
      inst_.mods.format = nextInteger(0, kMaxMode);
    } else if (!rest_.empty()) {
      rest_[0].kind == Kind::Integer ? bindScalarOffset() : bindSoffset();
    }
  }

  void bindMemory() {
    if (info_.numDefs != 0 && (!info_.isAtomic() || info_.format == Format::Ds || inst_.mods.glc))
      bind(0);
    for (unsigned slot = info_.numDefs; slot < slots(); ++slot) {
      if (info_.operands[slot].operandClass == OperandClass::Absent)
        continue;
      if (fieldOf(static_cast<Shape>(info_.format), info_, slot) == Field::none)
        inst_.operands[slot] = inst_.operands[0];
      else
        bind(slot);
    }
    if (info_.numDefs == 2)
      inst_.operands[1] = inst_.operands[sourceSlot(0)];
  }

  void bindBuffer() {
    if (info_.numSources == 0)
      return;
    if (!info_.has(trait::LdsTransfer))
      bindData();
    for (const unsigned index : {0U, 2U, kBufferSoffsetSource})
      if (info_.source(index).operandClass != OperandClass::Absent)
        bind(sourceSlot(index));
  }

  void bindImage() {
    bindData();
    inst_.numOperands = sourceSlot(kImageAddressSource);
    do {
      const Argument& address = next();
      if (address.kind != Kind::Registers || inst_.numOperands == Inst::kMaxOperands)
        throw ParseError{address.column, "expected at most " + std::to_string(kMaxImageAddresses) + " registers"};
      inst_.operands[inst_.numOperands++] = address.registers;
    } while (!rest_.empty() && rest_[0].inList);
    for (const unsigned index : {1U, kSamplerSource})
      if (info_.source(index).operandClass != OperandClass::Absent)
        bind(sourceSlot(index));
  }

  void bindExport() {
    std::array<Operand, Inst::kMaxOperands>& sources = inst_.operands;
    for (unsigned slot = 0; slot < slots(); ++slot)
      bind(slot);
    if (inst_.mods.compressed())
      sources = {sources[0], sources[2]};
    for (unsigned channel = 0; channel < slots(); ++channel)
      inst_.mods.dmask |= sources[inst_.mods.compressed() ? channel / 2 : channel].present() << channel;
  }

  const Target& target_;
  const InstructionInfo& info_;
  std::span<const Argument> rest_;
  const unsigned endColumn_;
  const bool isDual_;
  Inst inst_;
  std::string_view name_;
  bool hasLiteral_ = false;
};

struct Suffix {
  std::string_view text;
  std::optional<Encoding> encoding;
  Dpp dpp;
};

constexpr Suffix kSuffixes[] = {{"_e64_dpp", Encoding::Vop3, Dpp::Row16}, {"_e32", Encoding::Native, Dpp::None},
                                {"_e64", Encoding::Vop3, Dpp::None},      {"_dpp", std::nullopt, Dpp::Row16},
                                {"_sdwa", Encoding::Native, Dpp::Sdwa},   {"", std::nullopt, Dpp::None}};

/// The target's rows of this spelling, or failing that of the latest generation before it that has such a spelling.
std::vector<Opcode> rowsSpelled(const Target& target, std::string_view mnemonic, bool isDual) {
  std::vector<Opcode> rows;
  for (size_t generation = static_cast<size_t>(target.generation()) + 1; generation-- > 0 && rows.empty();) {
    rows = rowsNamed(static_cast<Generation>(generation), mnemonic);
    std::erase_if(rows, [&](Opcode opcode) {
      const InstructionSets sets = (*kInstructionsByGeneration[generation])[static_cast<size_t>(opcode)].sets;
      return !(isDual ? canBeDualY(opcode) : sets & isa::kOfGeneration[generation] && target.isIn(sets));
    });
  }
  return rows;
}

/// Without a suffix, the short form is taken if it can be.
std::string_view chooseEncoding(const Target& target, std::optional<Encoding> asked, Inst& inst) {
  const InstructionInfo& info = infoOf(target, inst.opcode);
  if (asked >= Encoding::DualX || !info.hasTwoForms()) {
    inst.encoding = asked >= Encoding::DualX ? *asked : info.format == Format::Vop3 ? Encoding::Vop3 : Encoding::Native;
    return encodingObstacle(target, inst);
  }
  const bool mayBeLong = inst.mods.dpp == Dpp::None || target.isIn(isa::Rdna3Up);
  if (asked == Encoding::Vop3 && !mayBeLong)
    return "its long form has no DPP or SDWA";
  inst.encoding = asked.value_or(Encoding::Native);
  if (!asked && mayBeLong && !encodingObstacle(target, inst).empty())
    inst.encoding = Encoding::Vop3;
  return encodingObstacle(target, inst);
}

/// Reads an instruction, or a half of a pair.
Inst readInstruction(const Target& target, Scanner& in, Encoding half, std::string_view& name) {
  constexpr std::string_view kDualPrefix = "v_dual_";
  const unsigned column = in.column();
  std::string mnemonic(in.word());
  for (char& letter : mnemonic)
    letter |= letter >= 'A' && letter <= 'Z' ? ' ' : 0;
  const Suffix& suffix =
      *std::ranges::find_if(kSuffixes, [&](const Suffix& each) { return mnemonic.ends_with(each.text); });
  std::string stem = mnemonic.substr(0, mnemonic.size() - suffix.text.size());
  const bool isDual = stem.starts_with(kDualPrefix);
  if (isDual)
    stem.replace(0, kDualPrefix.size(), "v_");
  if (stem == "v_accvgpr_read" || stem == "v_accvgpr_write")
    stem += "_b32";
  const std::vector<Opcode> rows = rowsSpelled(target, stem, isDual);
  if (rows.empty())
    throw ParseError{column, mnemonic.empty()
                                 ? "expected an instruction"
                                 : std::string(target.processor->name) + " has no instruction '" + mnemonic + "'"};

  // Only a load and its transfer to LDS share a spelling.
  const Arguments arguments = readArguments(target, rows[0], suffix.dpp, in);
  const Opcode opcode = arguments.toLds ? rows.back() : rows.front();
  if (arguments.toLds && !infoOf(opcode).has(trait::LdsTransfer))
    throw ParseError{column, "it cannot transfer to LDS"};
  Binder binder(target, opcode, isDual, arguments, in.column());
  Inst inst = binder.run();
  if (const std::string_view obstacle = chooseEncoding(target, isDual ? half : suffix.encoding, inst);
      !obstacle.empty())
    throw ParseError{column, std::string(obstacle)};
  if (!binder.name().empty() && !name.empty() && binder.name() != name)
    throw ParseError{column, "a pair has two literals"};
  name = binder.name().empty() ? name : binder.name();
  return inst;
}

void readLine(const Target& target, Scanner& in, Parsed& parsed) {
  if (Scanner ahead = in; !ahead.word().empty() && ahead.accept(":")) {
    parsed.label = in.word();
    in = ahead;
  }
  if (in.atEnd())
    return;
  const Inst& first = parsed.insts[0] = readInstruction(target, in, Encoding::DualX, parsed.name);
  if (first.encoding == Encoding::DualX) {
    in.expect("::");
    const unsigned column = in.column();
    const Inst& second = parsed.insts[1] = readInstruction(target, in, Encoding::DualY, parsed.name);
    const std::string_view obstacle =
        second.encoding == Encoding::DualY ? pairingObstacle(target, first, second) : "expected a v_dual_ instruction";
    if (!obstacle.empty())
      throw ParseError{column, std::string(obstacle)};
  }
  if (!in.atEnd())
    in.fail("expected the end of the line");
  parsed.count = first.encoding == Encoding::DualX ? 2 : 1;
}

} // namespace

Parsed parse(const Target& target, std::string_view line) {
  Parsed parsed;
  Scanner in(line);
  try {
    readLine(target, in, parsed);
  } catch (ParseError& error) {
    parsed.error = std::move(error);
  }
  return parsed;
}

} // namespace swell::mc
