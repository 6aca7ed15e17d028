// From instructions to bits: operands and modifiers become fields, and the layout packs those.
#include "mc/Codec.h"
#include "mc/Legality.h"
#include "mc/Operands.h"
#include "support/Error.h"

#include <utility>

namespace swell::mc {
namespace {

constexpr uint32_t kRegisterNumberMask = 0xff;
constexpr std::string_view kDoesNotFit = "a modifier or an immediate does not fit the encoding";

bool hasLiteral(const Inst& inst) {
  for (unsigned index = inst.numDefs; index < inst.numOperands; ++index)
    if (inst.operands[index].isLiteral())
      return true;
  return false;
}

bool hasAddressDword(const Inst& inst) {
  return inst.info().format == Format::Mimg && inst.sources().size() > kImageAddressSource + 1;
}

uint32_t opcodeField(const Target& target, const Layouts& layouts, const Inst& inst, Format format) {
  if (inst.encoding == Encoding::DualX || inst.encoding == Encoding::DualY)
    return *dualOpcodeNumber(inst.opcode);
  const uint32_t number = *opcodeNumber(target.generation(), inst.opcode);
  if (inst.encoding == Encoding::Native || format == Format::Vop3)
    return number;
  return number + (format == Format::Vop1   ? layouts.longVop1
                   : format == Format::Vop2 ? layouts.longVop2
                                            : layouts.longVopc);
}

/// A value out of range keeps bits for which the layout has no place.
uint32_t immediateField(const Inst& inst, const InstructionInfo& info) {
  const int32_t imm = inst.mods.imm;
  if (imm == 0 || inst.mods.symbolRef != SymbolRef::None)
    return 0;
  // Other than a distance, a scalar instruction's 16 bits may be given with or without their sign.
  if (info.has(trait::Immediate))
    return imm < 0 && imm >= INT16_MIN ? static_cast<uint16_t>(imm) : imm;
  const unsigned bits = signedImmediateBits(info);
  if (bits == 0)
    return imm;
  const int32_t limit = 1 << (bits - 1);
  return imm >= -limit && imm < limit ? imm & (2 * limit - 1) : UINT32_MAX;
}

void setOperands(Fields& fields, const Inst& inst, const InstructionInfo& info, Shape shape) {
  const bool halvesInNumbers = isShortValu(shape) && inst.mods.opSel != 0;
  for (unsigned slot = 0; slot < info.numDefs + info.numSources; ++slot) {
    const Operand operand = operandAt(inst, info, slot);
    const Field field = fieldOf(shape, info, slot);
    if (field == Field::none) {
      if (isAccumulator(info, slot) && is16Bit(info.operands[slot].type))
        fields[Field::opSel] &= ~opSelBit(info, slot);
    } else if (operand.present()) {
      fields[field] = holdsVgprNumber(shape, field, info, slot) ? operand.code & kRegisterNumberMask : operand.code;
      if (halvesInNumbers && inst.mods.opSel & opSelBit(info, slot)) {
        fields[field] |= kHighHalfBit;
        fields[Field::opSel] &= ~opSelBit(info, slot);
      }
    } else if (info.operands[slot].operandClass == OperandClass::Sgpr) {
      fields[field] = reg::kNull;
    }
  }
}

/// Sets the fields that follow from the opcode or the operands.
void setDerivedFields(Fields& fields, const Inst& inst, const InstructionInfo& info) {
  constexpr uint32_t kAllHighHalves = 7, kThirdHighHalf = 4, kAllChannels = 0xf;
  if (info.isAtomic() && info.format != Format::Ds)
    fields[Field::glc] = inst.numDefs;
  switch (info.format) {
  case Format::Sop1:
    if (info.has(trait::Immediate))
      std::swap(fields[Field::src0], fields[Field::imm]);
    break;
  case Format::Smem:
    if (info.numDefs == 0)
      std::swap(fields[Field::dst], fields[Field::format]);
    break;
  case Format::Vop3p:
    if (info.unit == Unit::Matrix || !info.has(trait::OpSel))
      fields[Field::opSelHi] = kAllHighHalves;
    else if (info.numSources == 2)
      fields[Field::opSelHi] |= kThirdHighHalf;
    break;
  case Format::Mimg:
    fields[Field::nsa] = hasAddressDword(inst);
    if (isRay(info)) {
      fields[Field::dmask] = kAllChannels;
      fields[Field::unorm] = fields[Field::r128] = 1;
    }
    break;
  case Format::Flat: fields[Field::src2] = reg::kNull; break;
  case Format::Scratch: fields[Field::hasVaddr] = sourceOf(inst, 0).present(); break;
  case Format::Exp:
    fields[Field::dmask] = 0;
    for (unsigned index = 0; index < info.numSources; ++index)
      fields[Field::dmask] |= sourceOf(inst, index).present() << index;
    break;
  default: break;
  }
}

Fields fieldsOf(const Target& target, const Layouts& layouts, const Inst& inst, Shape shape) {
  const InstructionInfo& info = inst.info();
  Fields fields;
  if (inst.mods != Modifiers{}) {
#define SWELL_SET(name) fields[Field::name] = inst.mods.name;
    SWELL_PLAIN_MODIFIERS(SWELL_SET)
#undef SWELL_SET
    fields[Field::imm] = immediateField(inst, info);
  }
  fields[Field::op] = opcodeField(target, layouts, inst, info.format);
  setOperands(fields, inst, info, shape);
  setDerivedFields(fields, inst, info);
  return fields;
}

void announceDpp(Fields& fields, Dpp dpp) {
  fields[Field::dppSrc] = fields[Field::src0] & kRegisterNumberMask;
  if (dpp == Dpp::Row16)
    fields[Field::src0] = kDpp16Code;
  else
    fields[Field::src0] = std::exchange(fields[Field::fetchInactive], 0) ? kDpp8FetchInactiveCode : kDpp8Code;
}

uint32_t addressDword(const Inst& inst) {
  uint32_t dword = 0;
  for (unsigned index = 1; index < kMaxImageAddresses; ++index)
    dword |= (sourceOf(inst, kImageAddressSource + index).code & kRegisterNumberMask) << 8 * (index - 1);
  return dword;
}

/// An instruction's bits, or why it has none.
struct Encoded {
  std::string_view obstacle;
  uint64_t bits = 0;
  unsigned dwords = 0;
  std::optional<uint32_t> extra; ///< a literal, DPP controls or image addresses
};

Encoded encodeOne(const Target& target, const Inst& inst) {
  if (inst.info().format == Format::Pseudo)
    return {};
  if (const std::string_view obstacle = findIllegalUse(target, inst); !obstacle.empty())
    return {obstacle};
  const Layouts& layouts = layoutsOf(target.generation());
  const Shape shape = shapeOf(inst.info(), inst.encoding);
  Fields fields = fieldsOf(target, layouts, inst, shape);
  if (shape == Shape::DualY)
    fields[Field::dst] &= ~1U; // the opposite of the X half's
  if (inst.mods.dpp != Dpp::None)
    announceDpp(fields, inst.mods.dpp);

  Encoded encoded{.bits = layouts[shape].pack(fields), .dwords = layouts[shape].dwords};
  if (inst.mods.dpp != Dpp::None)
    encoded.extra = layouts[inst.mods.dpp == Dpp::Row16 ? Shape::Dpp16 : Shape::Dpp8].pack(fields);
  else if (hasLiteral(inst))
    encoded.extra = inst.literal;
  else if (hasAddressDword(inst))
    encoded.extra = addressDword(inst);
  return fields.allZero() ? encoded : Encoded{kDoesNotFit};
}

Encoded encodePair(const Target& target, std::span<const Inst> code) {
  if (code.size() < 2 || code[0].encoding != Encoding::DualX || code[1].encoding != Encoding::DualY)
    return {"half of a pair stands alone"};
  const Encoded x = encodeOne(target, code[0]), y = encodeOne(target, code[1]);
  if (!x.obstacle.empty() || !y.obstacle.empty())
    return x.obstacle.empty() ? y : x;
  return {pairingObstacle(target, code[0], code[1]), x.bits | y.bits, x.dwords, x.extra ? x.extra : y.extra};
}

} // namespace

std::string_view encodingObstacle(const Target& target, const Inst& inst) { return encodeOne(target, inst).obstacle; }

unsigned encodedDwords(const Target& target, std::span<const Inst> code) {
  const Inst& inst = code[0];
  if (inst.encoding == Encoding::DualY)
    return 0;
  const bool hasExtra = inst.mods.dpp != Dpp::None || hasLiteral(inst) || hasAddressDword(inst) ||
                        (inst.encoding == Encoding::DualX && code.size() > 1 && hasLiteral(code[1]));
  return layoutsOf(target.generation())[shapeOf(inst.info(), inst.encoding)].dwords + hasExtra;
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
    words.push_back(static_cast<uint32_t>(encoded.bits >> 32 * index));
  if (encoded.extra)
    words.push_back(*encoded.extra);
  return isPair ? 2 : 1;
}

} // namespace swell::mc
