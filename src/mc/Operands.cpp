#include "mc/Operands.h"

#include <algorithm>
#include <bit>
#include <numeric>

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
  return sourceField(isShortValu(shape) || shape == Shape::Sop2 ? std::min(index, 1U) : index);
}

Field memorySourceField(const InstructionInfo& info, unsigned index) {
  if (index == dataSourceOf(info.format)) {
    if (isBuffer(info.format) || info.format == Format::Mimg || info.format == Format::Smem)
      return Field::dst;
    if (info.has(trait::TiedData))
      return Field::none;
  }
  return sourceField(index);
}

unsigned imageDataDwords(const Target& target, const Inst& inst, bool isResult) {
  const InstructionInfo& info = inst.info();
  const unsigned channels = info.imageTraits & image_trait::Gather ? 4 : std::max(std::popcount(inst.mods.dmask), 1);
  if (isResult && isImageCompareSwap(inst.opcode))
    return (channels + 1) / 2;
  return (inst.mods.d16 && !target.has(Feature::UnpackedD16) ? (channels + 1) / 2 : channels) + inst.mods.tfe;
}

unsigned bufferDwords(const Target& target, const Inst& inst, unsigned slot) {
  constexpr unsigned kFirstD16Format = 8, kLastD16Format = 15;
  const InstructionInfo& info = infoOf(target, inst.opcode);
  const OperandInfo& operand = info.operands[slot];
  if (slot == info.numDefs)
    return inst.mods.addr64() ? 2 : inst.mods.offen + inst.mods.idxen;
  const bool isUnpacked = target.has(Feature::UnpackedD16) && operand.operandClass == OperandClass::Vgpr &&
                          info.number >= kFirstD16Format && info.number <= kLastD16Format;
  return (isUnpacked ? info.number % 4 + 1 : operand.dwords) + (slot < info.numDefs ? inst.mods.tfe : 0);
}

unsigned matrixDwords(const Target& target, const Inst& inst, unsigned slot) {
  const MatrixShape& shape = matrixShapeOf(inst.opcode);
  const auto dwordsFor = [&](unsigned elements, MatrixElement element) {
    return std::max(elements * bitsOf(element) / 32 / target.waveSize, 1U);
  };
  // gfx11 gives each element of C a dword.
  if (slot != 1 && slot != 2)
    return dwordsFor(shape.m * shape.n, target.isIn(isa::Gfx11) ? MatrixElement::F32 : shape.c);
  MatrixElement element = slot == 1 ? shape.a : shape.b;
  if (element == MatrixElement::Chosen)
    element = chosenElement((slot == 1 ? mfma::kCbsz : mfma::kBlgp).in(inst.mods.imm)).value_or(element);
  return dwordsFor(shape.m * shape.k / (slot == 1 && isSparse(inst.info()) ? 2 : 1), element);
}

struct Dimension {
  uint8_t coordinates; ///< with the face, layer and sample
  uint8_t axes;        ///< that have gradients
};

/// Indexed by `Modifiers::dim`: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA and 2D MSAA array.
constexpr Dimension kDimensions[] = {{1, 1}, {2, 2}, {3, 3}, {3, 2}, {2, 1}, {3, 2}, {3, 2}, {4, 2}};

unsigned sampleAddressDwords(const Target& target, const Inst& inst) {
  using namespace image_trait;
  const unsigned traits = inst.info().imageTraits;
  const Dimension dimension = kDimensions[inst.mods.dim];
  const unsigned body = traits & LodOnly ? 1 : dimension.coordinates + (traits & Lod ? 1 : 0);
  unsigned dwords = std::popcount(traits & (TexelOffset | Bias | Compare)) + (inst.mods.a16 ? (body + 1) / 2 : body);
  const bool narrowGradients = traits & G16 || (inst.mods.a16 && target.isIn(isa::Gcn));
  if (traits & Gradients)
    dwords += 2 * (narrowGradients ? (dimension.axes + 1) / 2 : dimension.axes);
  return dwords;
}

using AddressWidths = std::array<uint8_t, kMaxImageAddresses>;

/// The node, the extent, the origin, the direction and its inverse; with a16 the last two share three dwords. The
/// instructions of gfx12 alone have a mask with the extent, and offsets in the place of the inverse.
AddressWidths rayParts(const Inst& inst) {
  using namespace image_trait;
  const unsigned traits = inst.info().imageTraits;
  if (traits & (TwoNodes | WideNode))
    return {2, 2, 3, 3, static_cast<uint8_t>(traits & TwoNodes ? 2 : 1)};
  return {static_cast<uint8_t>(traits & Ray64 ? 2 : 1), 1, 3, 3, static_cast<uint8_t>(inst.mods.a16 ? 0 : 3)};
}

} // namespace

Field fieldOf(Shape shape, const InstructionInfo& info, unsigned slot) {
  if (slot >= info.numDefs) {
    const unsigned index = slot - info.numDefs;
    return (shape <= Shape::Vintrp && shape != Shape::Smem) || shape > Shape::Sample
               ? aluSourceField(shape, info, index)
               : memorySourceField(info, index);
  }
  if (slot == 0)
    return shape == Shape::Vopc ? Field::none : Field::dst;
  return shape == Shape::Vop3Carry ? Field::carryOut : Field::none;
}

unsigned variableDwordsOf(const Target& target, const Inst& inst, unsigned slot, bool hasSaddr) {
  const InstructionInfo& info = inst.info();
  if (info.operands[slot].operandClass == OperandClass::LaneMask)
    return target.maskDwords();
  if (info.unit == Unit::Matrix)
    return matrixDwords(target, inst, slot);
  if (isBuffer(info.format))
    return bufferDwords(target, inst, slot);
  if (info.format == Format::Global && slot < info.numDefs) // a transposing load
    return (inst.opcode == Opcode::global_load_tr_b128 ? 4 : 2) / target.maskDwords();
  if (info.format == Format::Global)
    return hasSaddr ? 1 : 2;
  return imageDataDwords(target, inst, slot < info.numDefs);
}

unsigned maxImageAddresses(const Target& target, Opcode opcode) {
  if (target.isIn(isa::Gcn | isa::Gfx1030))
    return target.isIn(isa::Gcn) ? 1 : kMaxImageAddresses;
  return target.isIn(isa::Gfx12) && shapeOf(target, infoOf(opcode), {.opcode = opcode}) == Shape::Sample ? 4 : 5;
}

AddressWidths imageAddressDwords(const Target& target, const Inst& inst, bool nonSequential) {
  constexpr unsigned kWidestExactTuple = 12;
  nonSequential |= target.isIn(isa::Gfx12);
  const AddressWidths parts = isRay(inst.info()) ? rayParts(inst) : AddressWidths{};
  if (isRay(inst.info()) && nonSequential && target.isIn(isa::Rdna3Up))
    return parts;
  unsigned dwords =
      isRay(inst.info()) ? std::reduce(parts.begin(), parts.end(), 0U) : sampleAddressDwords(target, inst);
  const unsigned most = maxImageAddresses(target, inst.opcode);
  nonSequential &= dwords <= most || target.isIn(isa::Rdna3Up);
  AddressWidths widths{};
  unsigned count = 0;
  for (; nonSequential && count + 1 < most && dwords > 1; --dwords)
    widths[count++] = 1;
  widths[count] = static_cast<uint8_t>(dwords > kWidestExactTuple ? 16 : dwords);
  return widths;
}

unsigned signedImmediateBits(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  if (info.format != Format::Smem && !isFlatFamily(info.format))
    return hasSignedImmediate(info) ? 16 : 0;
  const ImmediateRange range = offsetRangeOf(target, opcode);
  return range.min < 0 ? std::bit_width(static_cast<unsigned>(-range.min)) : 0;
}

} // namespace swell::mc
