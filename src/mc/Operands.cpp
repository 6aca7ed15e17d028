#include "mc/Operands.h"

#include <algorithm>
#include <bit>

namespace swell::mc {
namespace {

constexpr Field sourceField(unsigned index) { return static_cast<Field>(static_cast<unsigned>(Field::src0) + index); }

Field aluSourceField(Shape shape, const InstructionInfo& info, unsigned index) {
  const OperandClass operandClass = info.source(index).operandClass;
  if (operandClass == OperandClass::Literal || isAccumulator(info, info.numDefs + index))
    return Field::none;
  if (operandClass == OperandClass::LaneMask && (isShortValu(shape) || info.has(trait::ReadsVcc)))
    return Field::none;
  if (shape == Shape::Sopk)
    return Field::dst;
  return sourceField(isShortValu(shape) ? std::min(index, 1U) : index);
}

Field memorySourceField(const InstructionInfo& info, unsigned index) {
  if (index == dataSourceOf(info.format)) {
    if (isBuffer(info.format) || info.format == Format::Mimg)
      return Field::dst;
    if (info.has(trait::TiedData))
      return Field::none;
  }
  return sourceField(index);
}

unsigned imageDataDwords(const Inst& inst, bool isResult) {
  const InstructionInfo& info = inst.info();
  const unsigned channels = info.imageTraits & image_trait::Gather ? 4 : std::max(std::popcount(inst.mods.dmask), 1);
  if (isResult && inst.opcode == Opcode::image_atomic_cmpswap)
    return (channels + 1) / 2;
  return (inst.mods.d16 ? (channels + 1) / 2 : channels) + inst.mods.tfe;
}

struct Dimension {
  uint8_t coordinates; ///< with the face, layer and sample
  uint8_t axes;        ///< that have gradients
};

/// Indexed by `Modifiers::dim`: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA and 2D MSAA array.
constexpr Dimension kDimensions[] = {{1, 1}, {2, 2}, {3, 3}, {3, 2}, {2, 1}, {3, 2}, {3, 2}, {4, 2}};

unsigned sampleAddressDwords(const Inst& inst) {
  using namespace image_trait;
  const unsigned traits = inst.info().imageTraits;
  const Dimension dimension = kDimensions[inst.mods.dim];
  const unsigned body = traits & LodOnly ? 1 : dimension.coordinates + (traits & Lod ? 1 : 0);
  unsigned dwords = std::popcount(traits & (TexelOffset | Bias | Compare)) + (inst.mods.a16 ? (body + 1) / 2 : body);
  if (traits & Gradients)
    dwords += 2 * (traits & G16 ? (dimension.axes + 1) / 2 : dimension.axes);
  return dwords;
}

} // namespace

Field fieldOf(Shape shape, const InstructionInfo& info, unsigned slot) {
  if (slot >= info.numDefs) {
    const unsigned index = slot - info.numDefs;
    return shape <= Shape::Vinterp || shape > Shape::Exp ? aluSourceField(shape, info, index)
                                                         : memorySourceField(info, index);
  }
  if (slot == 0)
    return shape == Shape::Vopc ? Field::none : Field::dst;
  return shape == Shape::Vop3Carry ? Field::carryOut : Field::none;
}

unsigned dwordsOf(const Target& target, const Inst& inst, unsigned slot, bool hasSaddr) {
  constexpr unsigned kMatrixElements = 16 * 16;
  const InstructionInfo& info = inst.info();
  const OperandInfo& operand = info.operands[slot];
  if (operand.dwords != 0)
    return operand.dwords + (slot < info.numDefs && info.format == Format::Mubuf ? inst.mods.tfe : 0);
  if (operand.operandClass == OperandClass::Absent)
    return 0;
  if (operand.operandClass == OperandClass::LaneMask)
    return target.maskDwords();
  if (info.unit == Unit::Matrix)
    return kMatrixElements / target.waveSize;
  if (isBuffer(info.format))
    return inst.mods.offen + inst.mods.idxen;
  if (info.format == Format::Global)
    return hasSaddr ? 1 : 2;
  return imageDataDwords(inst, slot < info.numDefs);
}

std::array<uint8_t, kMaxImageAddresses> imageAddressDwords(const Inst& inst, bool nonSequential) {
  std::array<uint8_t, kMaxImageAddresses> widths{};
  if (isRay(inst.info())) {
    // The node, the extent, the origin, the direction and its inverse; with a16 the last two share three dwords.
    const uint8_t node = inst.info().imageTraits & image_trait::Ray64 ? 2 : 1;
    widths = {node, 1, 3, 3, static_cast<uint8_t>(inst.mods.a16 ? 0 : 3)};
    if (!nonSequential)
      widths = {static_cast<uint8_t>(widths[0] + widths[1] + widths[2] + widths[3] + widths[4])};
    return widths;
  }
  unsigned dwords = sampleAddressDwords(inst);
  unsigned count = 0;
  for (; nonSequential && count + 1 < kMaxImageAddresses && dwords > 1; --dwords)
    widths[count++] = 1;
  constexpr unsigned kWidestExactTuple = 12;
  widths[count] = static_cast<uint8_t>(dwords > kWidestExactTuple ? 16 : dwords);
  return widths;
}

unsigned signedImmediateBits(const InstructionInfo& info) {
  if (info.has(trait::Branch) || (info.format == Format::Sopk && info.name.ends_with("_i32")))
    return 16;
  if (info.format == Format::Global || info.format == Format::Scratch)
    return 13;
  return info.format == Format::Smem ? 21 : 0;
}

} // namespace swell::mc
