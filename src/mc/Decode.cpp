// From bits to instructions: the layout unpacks the fields, and those become operands and modifiers.
#include "mc/Codec.h"
#include "mc/Operands.h"

#include <algorithm>
#include <utility>

namespace swell::mc {
namespace {

bool isOperandCode(uint16_t code) {
  return code <= inline_constant::kMinusSixteen || (code >= reg::kSharedBase && code <= reg::kPopsExitingWaveId) ||
         inline_constant::isFloat(code) || (code >= reg::kVccz && code <= reg::kScc) || code >= Operand::kLiteral;
}

/// Whether the registers end within the file in which they start.
bool staysInFile(uint16_t code, unsigned dwords) {
  return code + dwords <= (reg::isAgpr(code) ? reg::kEnd : reg::kAgpr0);
}

std::optional<Shape> findShape(const Layouts& layouts, uint32_t word) {
  for (Shape shape : layouts.matchOrder)
    if ((word & layouts[shape].tagMask) == layouts[shape].tag && layouts[shape].dwords != 0)
      return shape;
  return std::nullopt;
}

/// Decodes one instruction, or one half of a pair.
class Decoder {
public:
  Decoder(const Target& target, const Layouts& layouts, Shape shape, std::span<const uint32_t> words, Inst& inst)
      : target_(target), layouts_(layouts), shape_(shape), words_(words), inst_(inst) {}

  /// The dwords that it takes, or 0 if they are no instruction. `parity` is the low bit of a Y half's result.
  unsigned run(unsigned parity = 0) {
    if (!unpack() || !identify())
      return 0;
    if (const Shape exact = shapeOf(target_, info(), inst_); exact != shape_) {
      if (layouts_[exact].dwords != layouts_[shape_].dwords || layouts_[exact].tag != layouts_[shape_].tag)
        return 0;
      shape_ = exact;
      fields_ = {};
      unpack();
    }
    fields_[Field::dst] |= parity;
    readControl();
    undoDerivedFields();
    readModifiers();
    readOperands();
    if (fields_[Field::agprData])
      valid_ &= std::ranges::any_of(inst_.operands, &Operand::isAgpr);
    const unsigned dwords = layouts_[shape_].dwords + extraDwords_;
    return valid_ && dwords <= words_.size() ? dwords : 0;
  }

private:
  const InstructionInfo& info() const { return *info_; }

  bool unpack() {
    if (words_.size() < layouts_[shape_].dwords)
      return false;
    layouts_[shape_].unpack(words_.data(), fields_);
    return true;
  }

  std::optional<Opcode> findLongForm(unsigned number) const {
    if (const std::optional<Opcode> own = findOpcode(target_, Format::Vop3, number))
      return own;
    const std::optional<Opcode> opcode = number >= layouts_.longVop1
                                             ? findOpcode(target_, Format::Vop1, number - layouts_.longVop1)
                                         : number >= kLongVop2 ? findOpcode(target_, Format::Vop2, number - kLongVop2)
                                                               : findOpcode(target_, Format::Vopc, number);
    return opcode && infoOf(target_, *opcode).hasTwoForms() ? opcode : std::nullopt;
  }

  /// Sets the opcode and the encoding.
  bool identify() {
    const unsigned number = fields_[Field::op];
    std::optional<Opcode> opcode;
    if (shape_ == Shape::DualX || shape_ == Shape::DualY) {
      inst_.encoding = shape_ == Shape::DualX ? Encoding::DualX : Encoding::DualY;
      opcode = findDualOpcode(number);
    } else if (shape_ == Shape::Vop3) {
      inst_.encoding = Encoding::Vop3;
      opcode = findLongForm(number);
    } else if (shape_ == Shape::MfmaScaled) {
      opcode = fields_[Field::secondTag] == kMfmaTag ? findOpcode(target_, Format::Vop3p, number) : std::nullopt;
    } else {
      opcode = findOpcode(target_, shape_ == Shape::Sample ? Format::Mimg : static_cast<Format>(shape_), number);
    }
    inst_.opcode = opcode.value_or(Opcode{});
    info_ = &infoOf(target_, inst_.opcode);
    return opcode.has_value();
  }

  /// A dword after the layout's own.
  uint32_t extra(unsigned index = 0) {
    extraDwords_ = std::max(extraDwords_, index + 1);
    return layouts_[shape_].dwords + index < words_.size() ? words_[layouts_[shape_].dwords + index] : 0;
  }

  Dpp announcedControl() const {
    const uint32_t code = fields_[Field::src0];
    if (inst_.encoding >= Encoding::DualX || (inst_.encoding == Encoding::Vop3 && !target_.isIn(isa::Rdna3Up)))
      return Dpp::None;
    if (code == kSdwaCode || code == kDpp16Code)
      return !info().has(code == kSdwaCode ? trait::Sdwa : trait::Dpp) ? Dpp::None
             : code == kSdwaCode                                       ? Dpp::Sdwa
                                                                       : Dpp::Row16;
    const bool isDpp8 = code == kDpp8Code || code == kDpp8FetchInactiveCode;
    return isDpp8 && info().has(trait::Dpp) && target_.has(Feature::Dpp8) ? Dpp::Lanes8 : Dpp::None;
  }

  void readControl() {
    inst_.mods.dpp = announcedControl();
    if (inst_.mods.dpp == Dpp::None)
      return;
    const uint32_t control = extra();
    layouts_[controlShapeOf(info(), inst_.mods.dpp)].unpack(&control, fields_);
    fields_[Field::fetchInactive] |= fields_[Field::src0] == kDpp8FetchInactiveCode;
    fields_[Field::src0] = fields_[Field::dppSrc] + (fields_[Field::scalarSources] & 1 ? 0 : reg::kVgpr0);
    if (inst_.mods.dpp == Dpp::Sdwa)
      fields_[Field::imm] = (fields_[Field::imm] & sdwaMaskOf(info())) | (sdwa::kWhole & ~sdwaMaskOf(info()));
  }

  void undoDerivedFields() {
    switch (shape_) {
    case Shape::Sop1:
    case Shape::Sopc:
      if (info().has(trait::Immediate))
        std::swap(fields_[shape_ == Shape::Sop1 ? Field::src0 : Field::src1], fields_[Field::imm]);
      return;
    case Shape::Smem: return readScalarOffsets();
    case Shape::Mfma:
      if (info().has(trait::NegOnly)) {
        fields_[Field::neg] = mfma::kBlgp.in(fields_[Field::imm]);
        fields_[Field::imm] &= ~mfma::kBlgp.mask();
      }
      return;
    case Shape::MfmaScaled: fields_[Field::imm] &= ~mfma::kAbid.mask(); return;
    case Shape::Vintrp:
      if (info().numSources == 0)
        fields_[Field::imm] |= attribute::kParameter.with(0, fields_[Field::src0] & attribute::kParameter.max());
      return;
    case Shape::Mubuf: fields_[Field::format] = 0; return;
    case Shape::Flat:
    case Shape::Global:
    case Shape::Scratch: return readAddressMode();
    default: return;
    }
  }

  void readScalarOffsets() {
    if (hasScalarMode(info()))
      std::swap(fields_[Field::dst], fields_[Field::format]);
    if (target_.isIn(isa::Rdna)) {
      fields_[Field::hasSoffset] = fields_[Field::src1] != layouts_.registers.codeOf[reg::kNull];
      return;
    }
    if (!fields_[Field::hasOffset] && fields_[Field::imm] == Operand::kLiteral && target_.isIn(isa::Gfx7)) {
      fields_[Field::imm] = extra();
    } else if (!fields_[Field::hasOffset]) {
      const uint32_t soffset = std::exchange(fields_[Field::imm], 0) & 0xff;
      if (!std::exchange(fields_[Field::hasSoffset], 1))
        fields_[Field::src1] = soffset;
    }
    fields_[Field::imm] *= target_.isIn(isa::Gfx67) ? 4 : 1;
  }

  void readAddressMode() {
    const uint32_t saddr = fields_[Field::src2];
    hasSaddr_ = saddr != layouts_.noSaddr && saddr != kNoScratchAddressCode;
    if (shape_ != Shape::Scratch || !target_.has(Feature::ScratchBothAddresses))
      fields_[Field::hasVaddr] = shape_ != Shape::Scratch || saddr == layouts_.noSaddr;
  }

  void readModifiers() {
#define SWELL_GET(name) inst_.mods.name = fields_[Field::name];
    SWELL_PLAIN_MODIFIERS(SWELL_GET)
#undef SWELL_GET
    if (fields_[Field::imm] == 0)
      return;
    const unsigned unused = (32 - signedImmediateBits(target_, inst_.opcode)) % 32;
    inst_.mods.imm = static_cast<int32_t>(fields_[Field::imm] << unused) >> unused;
  }

  void readOperands() {
    const bool isImage = info().format == Format::Mimg;
    const bool returnsNothing = info().isAtomic() && shape_ != Shape::Ds && !inst_.mods.glc;
    const unsigned slots = info().numDefs + (isImage ? kImageAddressSource : info().numSources);
    inst_.numDefs = returnsNothing ? 0 : info().numDefs;
    for (unsigned slot = info().numDefs - inst_.numDefs; slot < slots; ++slot)
      inst_.operands[inst_.numOperands++] = readOperand(slot);
    if (isImage)
      readImageAddresses();
    // A load that reports failure keeps the old data in the lanes that fail.
    if (inst_.mods.tfe && inst_.numDefs != 0 && !info().has(trait::Stores))
      inst_.sources()[dataSourceOf(info().format)] = inst_.operands[0];
  }

  bool isSwitchedOff(Field field, unsigned slot) const {
    if (shape_ == Shape::Exp)
      return (inst_.mods.compressed() ? inst_.mods.dmask >> 2 * slot & 3 : inst_.mods.dmask >> slot & 1) == 0;
    if (shape_ == Shape::Smem)
      return field == Field::src1 && !fields_[Field::hasSoffset];
    if (!isFlatFamily(info().format))
      return false;
    return field == Field::src2 ? !hasSaddr_ : field == Field::src0 && !fields_[Field::hasVaddr];
  }

  Operand readOperand(unsigned slot) {
    const Field field = fields_[Field::hasCarryOut] && slot == 0 ? Field::carryOut : fieldOf(shape_, info(), slot);
    const unsigned dwords = dwordsOf(target_, inst_, slot, hasSaddr_);
    if (dwords == 0 || isSwitchedOff(field, slot))
      return {};
    const uint16_t code = field == Field::none ? impliedCode(slot) : codeIn(field, slot);
    if (code == Operand::kLiteral) {
      valid_ &= inst_.mods.dpp == Dpp::None && info().unit != Unit::Vmem && info().unit != Unit::Smem &&
                (layouts_[shape_].dwords == 1 || target_.has(Feature::Vop3Literal));
      inst_.literal = extra();
    }
    valid_ &= isOperandCode(code) && staysInFile(code, dwords);
    return Operand::of(code, dwords);
  }

  bool isAgpr(Field field, unsigned slot) const {
    if (info().operands[slot].operandClass == OperandClass::Agpr)
      return true;
    if (!takesAgprs(target_, inst_.opcode, slot))
      return false;
    if (info().isMfma() && (field == Field::src0 || field == Field::src1))
      return fields_[Field::agprSources] & (field == Field::src0 ? 1 : 2);
    return fields_[Field::agprData] || !target_.has(Feature::UnifiedVgprFile);
  }

  uint16_t codeIn(Field field, unsigned slot) {
    if (slot == 0 && writesOnlyExec(info()))
      return reg::kExec;
    const bool isScalarSdwa = field == Field::src1 && fields_[Field::scalarSources] & 2;
    const uint16_t code =
        holdsVgprNumber(shape_, field, info(), slot) && !isScalarSdwa ? reg::vgpr(fields_[field]) : fields_[field];
    if (reg::isScalar(code)) {
      valid_ &= layouts_.registers.registerOf[code] != RegisterCodes::kNone;
      return layouts_.registers.registerOf[code];
    }
    if (!reg::isVector(code))
      return code;
    if (target_.has(Feature::Agprs) && isAgpr(field, slot))
      return code - reg::kVgpr0 + reg::kAgpr0;
    if (!isShortValu(shape_) || !is16Bit(info().operands[slot].type) || !(code & kHighHalfBit) ||
        !target_.has(Feature::True16))
      return code;
    inst_.mods.opSel |= opSelBit(info(), slot);
    return code & ~kHighHalfBit;
  }

  uint16_t impliedCode(unsigned slot) {
    const OperandInfo& operand = info().operands[slot];
    if (operand.operandClass == OperandClass::Literal)
      return Operand::kLiteral;
    if (operand.operandClass == OperandClass::LaneMask)
      return impliedMask(info());
    if (slot < info().numDefs) // a second result is in the first source's register
      return codeIn(Field::src0, info().numDefs);
    if (is16Bit(operand.type) && inst_.mods.opSel & kResultOpSel)
      inst_.mods.opSel |= opSelBit(info(), slot);
    return inst_.operands[0].code;
  }

  uint8_t addressNumber(unsigned index) {
    if (index-- == 0)
      return fields_[Field::src3];
    return (target_.isIn(isa::Gfx12) ? fields_[Field::moreAddresses] : extra(index / 4)) >> 8 * (index % 4);
  }

  void readImageAddresses() {
    for (unsigned index = 0; const unsigned dwords : imageAddressDwords(target_, inst_, fields_[Field::nsa] != 0)) {
      if (dwords == 0)
        break;
      const Reg first = reg::vgpr(addressNumber(index++));
      valid_ &= staysInFile(first, dwords);
      inst_.operands[inst_.numOperands++] = Operand::of(first, dwords);
    }
    valid_ &= extraDwords_ <= fields_[Field::nsa] && (extraDwords_ != 0) == (fields_[Field::nsa] != 0);
    extraDwords_ = fields_[Field::nsa];
  }

  const Target& target_;
  const Layouts& layouts_;
  Shape shape_;
  std::span<const uint32_t> words_;
  Inst& inst_;
  const InstructionInfo* info_ = nullptr;
  Fields fields_;
  unsigned extraDwords_ = 0;
  bool hasSaddr_ = false;
  bool valid_ = true;
};

} // namespace

std::optional<Decoded> decode(const Target& target, std::span<const uint32_t> words) {
  const Layouts& layouts = layoutsOf(target.generation());
  const std::optional<Shape> shape = words.empty() ? std::nullopt : findShape(layouts, words[0]);
  if (!shape)
    return std::nullopt;
  Decoded decoded{.count = 1};
  decoded.dwords = Decoder(target, layouts, *shape, words, decoded.insts[0]).run();
  if (decoded.dwords != 0 && shape == Shape::DualX) {
    const unsigned parity = ~decoded.insts[0].operands[0].code & 1;
    const uint8_t dwords = Decoder(target, layouts, Shape::DualY, words, decoded.insts[1]).run(parity);
    decoded.dwords = dwords == 0 ? 0 : std::max(decoded.dwords, dwords);
    decoded.count = 2;
  }
  return decoded.dwords != 0 ? std::optional(decoded) : std::nullopt;
}

} // namespace swell::mc
