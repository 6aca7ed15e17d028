// From instructions to bits: operands and modifiers become fields, and the layout packs those.
#include "mc/Codec.h"
#include "mc/Legality.h"
#include "mc/Operands.h"
#include "support/Error.h"

#include <utility>

namespace swell::mc {
namespace {

constexpr uint32_t kRegisterNumberMask = 0xff;
constexpr int32_t kMaxShortScalarOffset = 0xff * 4;
constexpr std::string_view kDoesNotFit = "a modifier or an immediate does not fit the encoding";

bool hasLiteral(const Inst& inst) {
  for (unsigned index = inst.numDefs; index < inst.numOperands; ++index)
    if (inst.operands[index].isLiteral())
      return true;
  return false;
}

bool hasLiteralOffset(const Target& target, const Inst& inst, Shape shape) {
  return shape == Shape::Smem && target.isIn(isa::Gfx7) && inst.mods.imm > kMaxShortScalarOffset;
}

/// The dwords after the layout's own that hold an image's addresses beyond the first, four to each.
unsigned addressDwords(const Target& target, const Inst& inst, const InstructionInfo& info) {
  if (info.format != Format::Mimg || target.isIn(isa::Gfx12) || inst.sources().size() <= kImageAddressSource)
    return 0;
  return (inst.sources().size() - kImageAddressSource - 1 + 3) / 4;
}

/// An instruction's bits, or why it has none.
struct Encoded {
  std::string_view obstacle;
  unsigned dwords = 0;
  uint32_t words[kMaxDwords] = {};
};

/// Encodes one legal instruction, or one half of a pair.
class Encoder {
public:
  Encoder(const Target& target, const Inst& inst, const InstructionInfo& info, Shape shape)
      : target_(target), layouts_(layoutsOf(target.generation())), inst_(inst), info_(info), shape_(shape) {}

  void run(Encoded& encoded) {
    if (inst_.mods != Modifiers{})
      setModifiers();
    fields_[Field::op] = opcodeField();
    setOperands();
    setDerivedFields();
    if (inst_.mods.dpp != Dpp::None)
      announceControl();

    layouts_[shape_].pack(fields_, encoded.words);
    encoded.dwords = layouts_[shape_].dwords;
    if (inst_.mods.dpp != Dpp::None)
      layouts_[controlShapeOf(info_, inst_.mods.dpp)].pack(fields_, encoded.words + encoded.dwords++);
    else if (hasLiteral(inst_))
      encoded.words[encoded.dwords++] = inst_.literal;
    else if (hasLiteralOffset(target_, inst_, shape_))
      encoded.words[encoded.dwords++] = inst_.mods.imm / 4;
    for (unsigned index = 0; index < addressDwords(target_, inst_, info_); ++index)
      encoded.words[encoded.dwords++] = addressDword(index);
    if (!fields_.allZero())
      encoded.obstacle = kDoesNotFit;
  }

private:
  Operand source(unsigned index) const { return sourceOf(inst_, index); }

  uint32_t opcodeField() const {
    if (shape_ == Shape::DualX || shape_ == Shape::DualY)
      return *dualOpcodeNumber(inst_.opcode);
    if (isShortValu(shape_))
      return info_.number;
    return info_.number + (info_.format == Format::Vop1   ? layouts_.longVop1
                           : info_.format == Format::Vop2 ? kLongVop2
                                                          : 0);
  }

  /// A value out of range keeps bits for which the layout has no place.
  uint32_t immediateField() const {
    const int32_t imm = inst_.mods.imm;
    if (imm >= 0 && inst_.mods.symbolRef == SymbolRef::None)
      return imm > INT16_MAX && info_.has(trait::Branch) ? UINT32_MAX : imm;
    if (inst_.mods.symbolRef != SymbolRef::None)
      return 0;
    // Other than a distance, a scalar instruction's 16 bits may be given with or without their sign.
    const unsigned bits = info_.has(trait::Immediate) ? 16 : signedImmediateBits(target_, inst_.opcode);
    return bits != 0 && imm >= -(1 << (bits - 1)) ? imm & ((1 << bits) - 1) : UINT32_MAX;
  }

  void setModifiers() {
#define SWELL_SET(name) fields_[Field::name] = inst_.mods.name;
    SWELL_PLAIN_MODIFIERS(SWELL_SET)
#undef SWELL_SET
    fields_[Field::imm] = immediateField();
  }

  uint32_t codeOf(Operand operand) const {
    if (reg::isScalar(operand.code))
      return layouts_.registers.codeOf[operand.code];
    return reg::isAgpr(operand.code) ? operand.code - reg::kAgpr0 + reg::kVgpr0 : operand.code;
  }

  void setOperands() {
    const bool halvesInNumbers = isShortValu(shape_) && inst_.mods.opSel != 0;
    for (unsigned slot = 0; slot < info_.numDefs + info_.numSources; ++slot) {
      const Operand operand = operandAt(inst_, info_, slot);
      const Field field = fieldOf(shape_, info_, slot);
      if (field == Field::none) {
        if (isAccumulator(info_, slot) && is16Bit(info_.operands[slot].type))
          fields_[Field::opSel] &= ~opSelBit(info_, slot);
      } else if (operand.present()) {
        // The old data of a load with tfe has no class of its own.
        const bool isNumber =
            holdsVgprNumber(shape_, field, info_, slot) || (field == Field::dst && (inst_.mods.tfe || inst_.mods.lwe));
        fields_[field] = codeOf(operand) & (isNumber ? kRegisterNumberMask : ~0U);
        if (reg::isAgpr(operand.code))
          markAgpr(field);
        if (halvesInNumbers && inst_.mods.opSel & opSelBit(info_, slot)) {
          fields_[field] |= kHighHalfBit;
          fields_[Field::opSel] &= ~opSelBit(info_, slot);
        }
      } else if (info_.operands[slot].operandClass == OperandClass::Sgpr && target_.has(Feature::NullRegister)) {
        fields_[field] = layouts_.registers.codeOf[reg::kNull];
      }
    }
  }

  void markAgpr(Field field) {
    if (info_.isMfma() && (field == Field::src0 || field == Field::src1))
      fields_[Field::agprSources] |= field == Field::src0 ? 1 : 2;
    else if (info_.unit != Unit::Valu && target_.has(Feature::UnifiedVgprFile))
      fields_[Field::agprData] = 1;
  }

  /// Sets the fields that follow from the opcode or the operands.
  void setDerivedFields() {
    if (info_.isAtomic() && info_.format != Format::Ds)
      fields_[Field::glc] = inst_.numDefs;
    switch (shape_) {
    case Shape::Sop1:
    case Shape::Sopc:
      if (info_.has(trait::Immediate))
        std::swap(fields_[shape_ == Shape::Sop1 ? Field::src0 : Field::src1], fields_[Field::imm]);
      return;
    case Shape::Smem: return setScalarMemoryFields();
    case Shape::Vop3p: return setPackedFields();
    case Shape::Mfma:
    case Shape::MfmaScaled: return setMfmaFields();
    case Shape::Vintrp:
      if (info_.numSources == 0) {
        fields_[Field::src0] = attribute::kParameter.in(fields_[Field::imm]);
        fields_[Field::imm] &= ~attribute::kParameter.mask();
      }
      return;
    case Shape::DualY: fields_[Field::dst] &= ~1U; return; // the opposite of the X half's
    case Shape::Mubuf: fields_[Field::format] |= target_.isIn(isa::Gfx12); return;
    case Shape::Mimg:
    case Shape::Sample: return setImageFields();
    case Shape::Flat:
    case Shape::Global:
    case Shape::Scratch: return setFlatFields();
    case Shape::Exp: return setExportMask();
    default: return;
    }
  }

  void setScalarMemoryFields() {
    if (hasScalarMode(info_))
      std::swap(fields_[Field::dst], fields_[Field::format]);
    if (target_.isIn(isa::Rdna) || info_.numSources == 0)
      return;
    // One field holds either a constant or a register.
    if (source(kSoffsetSource).present() && inst_.mods.imm == 0)
      return std::swap(fields_[Field::imm], fields_[Field::src1]);
    fields_[Field::hasSoffset] = source(kSoffsetSource).present();
    if (hasLiteralOffset(target_, inst_, shape_)) {
      fields_[Field::imm] = Operand::kLiteral;
      return;
    }
    fields_[Field::hasOffset] = 1;
    fields_[Field::imm] /= target_.isIn(isa::Gfx67) ? 4 : 1;
  }

  void setPackedFields() {
    constexpr uint32_t kAllHighHalves = 7, kThirdHighHalf = 4;
    if (info_.unit == Unit::Matrix || !info_.has(trait::OpSel))
      fields_[Field::opSelHi] = kAllHighHalves;
    else if (info_.numSources == 2)
      fields_[Field::opSelHi] |= kThirdHighHalf;
  }

  void setMfmaFields() {
    fields_[Field::imm] |= mfma::kBlgp.with(0, std::exchange(fields_[Field::neg], 0));
    if (shape_ == Shape::Mfma) {
      fields_[Field::opSelHi] = 0;
      return;
    }
    fields_[Field::secondTag] = kMfmaTag;
    fields_[Field::imm] |= mfma::kAbid.with(0, 1); // turns the scales on
  }

  uint32_t addressDword(unsigned number) const {
    uint32_t dword = 0;
    for (unsigned byte = 0; byte < 4; ++byte)
      dword |= (source(kImageAddressSource + 1 + 4 * number + byte).code & kRegisterNumberMask) << 8 * byte;
    return dword;
  }

  void setImageFields() {
    constexpr uint32_t kAllChannels = 0xf, kArrayOf1d = 4;
    if (target_.isIn(isa::Gcn))
      fields_[Field::dim] = inst_.mods.da() ? kArrayOf1d : 0;
    fields_[Field::nsa] = addressDwords(target_, inst_, info_);
    if (target_.isIn(isa::Gfx12))
      fields_[Field::moreAddresses] = addressDword(0);
    if (isRay(info_)) {
      fields_[Field::dmask] = kAllChannels;
      fields_[Field::r128] = 1;
      fields_[Field::unorm] = !target_.isIn(isa::Gfx12);
    }
  }

  void setFlatFields() {
    if (!source(kSaddrSource).present() && (shape_ != Shape::Flat || target_.isIn(isa::Rdna)))
      fields_[Field::src2] = layouts_.noSaddr;
    if (shape_ != Shape::Scratch)
      return;
    if (target_.has(Feature::ScratchBothAddresses))
      fields_[Field::hasVaddr] = source(0).present();
    else if (!source(0).present() && fields_[Field::src2] == layouts_.noSaddr)
      fields_[Field::src2] = kNoScratchAddressCode;
  }

  void setExportMask() {
    fields_[Field::dmask] = 0;
    for (unsigned channel = 0; channel < info_.numSources; ++channel)
      fields_[Field::dmask] |= source(inst_.mods.compressed() ? channel / 2 : channel).present() << channel;
  }

  void announceControl() {
    fields_[Field::dppSrc] = fields_[Field::src0] & kRegisterNumberMask;
    if (inst_.mods.dpp == Dpp::Sdwa)
      setSdwaFields();
    else if (inst_.mods.dpp == Dpp::Row16)
      fields_[Field::src0] = kDpp16Code;
    else
      fields_[Field::src0] = std::exchange(fields_[Field::fetchInactive], 0) ? kDpp8FetchInactiveCode : kDpp8Code;
  }

  void setSdwaFields() {
    fields_[Field::src0] = kSdwaCode;
    fields_[Field::imm] &= sdwaMaskOf(info_);
    fields_[Field::scalarSources] = !source(0).isVectorReg() | (shape_ != Shape::Vop1 && !source(1).isVectorReg()) << 1;
    if (const Operand mask = operandAt(inst_, info_, 0);
        shape_ == Shape::Vopc && mask.present() && mask.code != impliedMask(info_)) {
      fields_[Field::carryOut] = codeOf(mask);
      fields_[Field::hasCarryOut] = 1;
    }
  }

  const Target& target_;
  const Layouts& layouts_;
  const Inst& inst_;
  const InstructionInfo& info_;
  const Shape shape_;
  Fields fields_;
};

Encoded encodeOne(const Target& target, const Inst& inst) {
  const InstructionInfo& info = infoOf(target, inst.opcode);
  Encoded encoded;
  if (info.format == Format::Pseudo)
    return encoded;
  const Shape shape = shapeOf(target, info, inst);
  encoded.obstacle = findIllegalUse({target, inst, info, shape});
  if (encoded.obstacle.empty())
    Encoder(target, inst, info, shape).run(encoded);
  return encoded;
}

Encoded encodePair(const Target& target, std::span<const Inst> code) {
  if (code.size() < 2 || code[0].encoding != Encoding::DualX || code[1].encoding != Encoding::DualY)
    return {"half of a pair stands alone"};
  const Encoded x = encodeOne(target, code[0]), y = encodeOne(target, code[1]);
  if (!x.obstacle.empty() || !y.obstacle.empty())
    return x.obstacle.empty() ? y : x;
  return {pairingObstacle(target, code[0], code[1]),
          std::max(x.dwords, y.dwords),
          {x.words[0] | y.words[0], x.words[1] | y.words[1], x.words[2] | y.words[2]}};
}

} // namespace

std::string_view encodingObstacle(const Target& target, const Inst& inst) { return encodeOne(target, inst).obstacle; }

unsigned encodedDwords(const Target& target, std::span<const Inst> code) {
  const Inst& inst = code[0];
  if (inst.encoding == Encoding::DualY)
    return 0;
  const InstructionInfo& info = infoOf(target, inst.opcode);
  const Shape shape = shapeOf(target, info, inst);
  const bool hasExtra = inst.mods.dpp != Dpp::None || hasLiteral(inst) || hasLiteralOffset(target, inst, shape) ||
                        (inst.encoding == Encoding::DualX && code.size() > 1 && hasLiteral(code[1]));
  return layoutsOf(target.generation())[shape].dwords + hasExtra + addressDwords(target, inst, info);
}

unsigned encode(const Target& target, std::span<const Inst> code, std::vector<uint32_t>& words) {
  const bool isPair = code[0].encoding == Encoding::DualX || code[0].encoding == Encoding::DualY;
  const Encoded encoded = isPair ? encodePair(target, code) : encodeOne(target, code[0]);
  if (!encoded.obstacle.empty()) {
    std::string text;
    print(target, code, text);
    internalError("cannot encode '" + text + "': " + std::string(encoded.obstacle));
  }
  for (unsigned index = 0; index < encoded.dwords; ++index)
    words.push_back(encoded.words[index]);
  return isPair ? 2 : 1;
}

} // namespace swell::mc
