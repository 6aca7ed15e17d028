// From bits to instructions: the layout unpacks the fields, and those become operands and modifiers.
#include "mc/Codec.h"
#include "mc/Operands.h"

#include <algorithm>
#include <utility>

namespace swell::mc {
namespace {

bool isOperandCode(uint16_t code) {
  return code <= inline_constant::kMinusSixteen || (code >= reg::kSharedBase && code <= reg::kPrivateLimit) ||
         inline_constant::isFloat(code) || code == reg::kScc || code >= Operand::kLiteral;
}

std::optional<Shape> findShape(const Layouts& layouts, uint32_t word) {
  for (Shape shape : layouts.matchOrder)
    if ((word & layouts[shape].tagMask) == layouts[shape].tag)
      return shape;
  return std::nullopt;
}

/// Sets the opcode and the encoding.
bool identify(Generation generation, const Layouts& layouts, Shape shape, unsigned number, Inst& inst) {
  std::optional<Opcode> opcode;
  if (shape == Shape::DualX || shape == Shape::DualY) {
    inst.encoding = shape == Shape::DualX ? Encoding::DualX : Encoding::DualY;
    opcode = findDualOpcode(number);
  } else if (shape == Shape::Vop3 && number < layouts.firstVop3) {
    inst.encoding = Encoding::Vop3;
    opcode = number >= layouts.longVop1   ? findOpcode(generation, Format::Vop1, number - layouts.longVop1)
             : number >= layouts.longVop2 ? findOpcode(generation, Format::Vop2, number - layouts.longVop2)
                                          : findOpcode(generation, Format::Vopc, number - layouts.longVopc);
    if (opcode && infoOf(*opcode).has(trait::ShortOnly))
      return false;
  } else {
    opcode = findOpcode(generation, static_cast<Format>(shape), number);
  }
  inst.opcode = opcode.value_or(Opcode{});
  return opcode.has_value();
}

/// Decodes one instruction, or one half of a pair.
class Decoder {
public:
  Decoder(const Target& target, const Layouts& layouts, Shape shape, std::span<const uint32_t> words, Inst& inst)
      : target_(target), layouts_(layouts), shape_(shape), words_(words), inst_(inst) {}

  /// The dwords that it takes, or 0 if they are no instruction. `parity` is the low bit of a Y half's result.
  unsigned run(unsigned parity = 0) {
    const unsigned dwords = layouts_[shape_].dwords;
    if (words_.size() < dwords)
      return 0;
    const uint64_t bits = words_[0] | (dwords == 2 ? uint64_t{words_[1]} << 32 : 0);
    layouts_[shape_].unpack(bits, fields_);
    if (!identify(target_.generation(), layouts_, shape_, fields_[Field::op], inst_))
      return 0;
    if (const Shape exact = shapeOf(info(), inst_.encoding); exact != shape_) {
      shape_ = exact;
      fields_ = {};
      layouts_[shape_].unpack(bits, fields_);
    }
    fields_[Field::dst] |= parity;
    readDpp();
    readModifiers();
    readOperands();
    return valid_ && dwords + usesExtra_ <= words_.size() ? dwords + usesExtra_ : 0;
  }

private:
  const InstructionInfo& info() const { return inst_.info(); }

  /// The dword after the layout's own.
  uint32_t extra() {
    usesExtra_ = true;
    return layouts_[shape_].dwords < words_.size() ? words_[layouts_[shape_].dwords] : 0;
  }

  void readDpp() {
    const uint32_t code = fields_[Field::src0];
    if (!info().has(trait::Dpp) || inst_.encoding >= Encoding::DualX ||
        (code != kDpp16Code && code != kDpp8Code && code != kDpp8FetchInactiveCode))
      return;
    inst_.mods.dpp = code == kDpp16Code ? Dpp::Row16 : Dpp::Lanes8;
    layouts_[code == kDpp16Code ? Shape::Dpp16 : Shape::Dpp8].unpack(extra(), fields_);
    fields_[Field::fetchInactive] |= code == kDpp8FetchInactiveCode;
    fields_[Field::src0] = reg::vgpr(fields_[Field::dppSrc]);
  }

  void readModifiers() {
    if (shape_ == Shape::Sop1 && info().has(trait::Immediate))
      std::swap(fields_[Field::src0], fields_[Field::imm]);
    if (shape_ == Shape::Smem && info().numDefs == 0)
      std::swap(fields_[Field::dst], fields_[Field::format]);
#define SWELL_GET(name) inst_.mods.name = fields_[Field::name];
    SWELL_PLAIN_MODIFIERS(SWELL_GET)
#undef SWELL_GET
    const unsigned unused = (32 - signedImmediateBits(info())) % 32;
    inst_.mods.imm = static_cast<int32_t>(fields_[Field::imm] << unused) >> unused;
  }

  void readOperands() {
    const bool returnsNothing = info().isAtomic() && shape_ != Shape::Ds && !inst_.mods.glc;
    const unsigned slots = info().numDefs + (shape_ == Shape::Mimg ? kImageAddressSource : info().numSources);
    inst_.numDefs = returnsNothing ? 0 : info().numDefs;
    for (unsigned slot = info().numDefs - inst_.numDefs; slot < slots; ++slot)
      inst_.operands[inst_.numOperands++] = readOperand(slot);
    if (shape_ == Shape::Mimg)
      readImageAddresses();
    // A load that reports failure keeps the old data in the lanes that fail.
    if (inst_.mods.tfe && inst_.numDefs != 0 && !info().has(trait::Stores))
      inst_.sources()[dataSourceOf(info().format)] = inst_.operands[0];
  }

  bool isSwitchedOff(Field field, unsigned slot) const {
    if (shape_ == Shape::Exp)
      return (inst_.mods.dmask >> slot & 1) == 0;
    if (shape_ == Shape::Smem)
      return field == Field::src1 && fields_[field] == reg::kNull;
    if (!isFlatFamily(info().format))
      return false;
    return field == Field::src2 ? fields_[field] == reg::kNull
                                : field == Field::src0 && shape_ == Shape::Scratch && !fields_[Field::hasVaddr];
  }

  Operand readOperand(unsigned slot) {
    const Field field = fieldOf(shape_, info(), slot);
    const unsigned dwords = dwordsOf(target_, inst_, slot, fields_[Field::src2] != reg::kNull);
    if (dwords == 0 || isSwitchedOff(field, slot))
      return {};
    const uint16_t code = field == Field::none ? impliedCode(slot) : codeIn(field, slot);
    if (code == Operand::kLiteral) {
      valid_ &= inst_.mods.dpp == Dpp::None && info().unit != Unit::Vmem;
      inst_.literal = extra();
    }
    valid_ &= isOperandCode(code) && code + dwords <= reg::kAgpr0;
    return Operand::of(code, dwords);
  }

  uint16_t codeIn(Field field, unsigned slot) {
    if (field == Field::dst && info().format == Format::Vopc && info().has(trait::WritesExec))
      return reg::kExec;
    const uint16_t code = holdsVgprNumber(shape_, field, info(), slot) ? reg::vgpr(fields_[field]) : fields_[field];
    if (!isShortValu(shape_) || !is16Bit(info().operands[slot].type) || !reg::isVector(code) || !(code & kHighHalfBit))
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

  void readImageAddresses() {
    const bool nonSequential = fields_[Field::nsa] != 0;
    uint64_t numbers = fields_[Field::src3] | (nonSequential ? uint64_t{extra()} << 8 : 0);
    for (const unsigned dwords : imageAddressDwords(inst_, nonSequential)) {
      if (dwords == 0)
        break;
      const Reg first = reg::vgpr(static_cast<uint8_t>(numbers));
      valid_ &= first + dwords <= reg::kAgpr0;
      inst_.operands[inst_.numOperands++] = Operand::of(first, dwords);
      numbers >>= 8;
    }
  }

  const Target& target_;
  const Layouts& layouts_;
  Shape shape_;
  std::span<const uint32_t> words_;
  Inst& inst_;
  Fields fields_;
  bool usesExtra_ = false;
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
