// The matrix instructions that hold each element once: CDNA's MFMA and SMFMAC, and gfx12's WMMA and SWMMAC.
// D = A B + C, whatever EXEC is.
//
// A lane's registers are a list of items. A row of A, or a column of B, is in one lane of each of several groups of
// lanes, and k goes round the groups in runs of items. The two families differ in the length of a run, and in C and D.
// Source: "CDNA 4 Instruction Set Architecture", 7.1, 7.2 and 7.5, "RDNA 4 Instruction Set Architecture", 7.12, and
// AMD's matrix instruction calculator.

#include "emu/Wave.h"
#include "emu/semantics/SmallFloat.h"
#include "mc/Immediates.h"

namespace swell::emu {
namespace {

using enum MatrixElement;

enum : unsigned { kA, kB, kIndices = 2, kScales = 3 };

struct Place {
  unsigned lane;
  unsigned item;
};

bool isInteger(MatrixElement element) { return element == I32 || element == I8 || element == I4; }

class Product {
public:
  Product(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), mods_(instruction.mods()), shape_(matrixShapeOf(instruction.opcode())),
        isMfma_(instruction.info->isMfma()), isSparse_(isSparse(*instruction.info)), side_(shape_.m) {}

  void run() {
    const std::vector<double> a = readFactor(kA), b = readFactor(kB);
    std::vector<double> sums(size_t{shape_.blocks} * side_ * side_);
    forEachResult([&](size_t index, Place place) { sums[index] = readAddend(place); });
    for (size_t row = 0; row < size_t{shape_.blocks} * side_; ++row) {
      const size_t block = row / side_ * shape_.k * side_;
      for (size_t k = 0; k < shape_.k; ++k)
        addMultiple(&sums[row * side_], a[block + k * side_ + row % side_], &b[block + k * side_]);
    }
    forEachResult([&](size_t index, Place place) { writeResult(place, sums[index]); });
  }

private:
  void addMultiple(double* __restrict sums, double factor, const double* __restrict row) const {
    for (size_t first = 0; first < side_; first += 4)
      for (size_t i = 0; i < 4; ++i)
        sums[first + i] = std::fma(factor, row[first + i], sums[first + i]);
  }

  unsigned control(const mc::ImmediateField& field) const { return field.in(mods_.imm); }

  MatrixElement elementOf(unsigned factor) const {
    if (shape_.a != Chosen)
      return factor == kA ? shape_.a : shape_.b;
    if (const std::optional<MatrixElement> chosen =
            chosenElement(control(factor == kA ? mc::mfma::kCbsz : mc::mfma::kBlgp)))
      return *chosen;
    fault("illegal-instruction", "cbsz or blgp names no format");
  }

  /// The elements that a row or a column keeps.
  unsigned storedDepth(unsigned factor) const { return shape_.k / (isSparse_ && factor == kA ? 2 : 1); }

  /// In wave64, gfx12 moves the second half of each lane's items to the upper lanes, unless they fit in a dword.
  unsigned itemsInWmmaLane(unsigned depth, unsigned bits) const {
    return wave_.size == 64 && depth / 2 * bits > 32 ? depth / 4 : depth / 2;
  }
  Place spreadOverWave(Place place, unsigned depth, unsigned bits) const {
    const unsigned items = itemsInWmmaLane(depth, bits);
    return {place.lane + 32 * (place.item / items), place.item % items};
  }

  /// Of the first row or column.
  Place placeOfFactor(unsigned factor, unsigned bits, unsigned block, unsigned k) const {
    const unsigned depth = storedDepth(factor), groups = isMfma_ ? 64 / (side_ * shape_.blocks) : 2;
    const unsigned runBits = isMfma_ ? (bits == 6 ? 192 : 128) : isSparse_ && factor == kB ? 128 : 64;
    const unsigned run = std::min(depth / groups, runBits / bits);
    const Place place{side_ * (block + shape_.blocks * (k / run % groups)), k % run + k / (run * groups) * run};
    return isMfma_ ? place : spreadOverWave(place, depth, bits);
  }

  Place placeOfResult(unsigned block, unsigned row) const {
    if (!isMfma_)
      return spreadOverWave({16 * (row / 8), row % 8}, 16, 32);
    const unsigned height = shape_.c == F64 ? 1 : 4;
    const unsigned blocksInItem = std::max(64 * height / (side_ * side_), 1u), rowsInItem = 64 / blocksInItem / side_;
    const unsigned rowGroups = side_ / (height * rowsInItem);
    // The four blocks of f64 lie side by side, as in A and B.
    const unsigned group = shape_.c == F64 ? block + shape_.blocks * (row % rowsInItem)
                                           : row / height % rowsInItem + rowsInItem * (block % blocksInItem);
    return {side_ * group, row % height + height * (row / (height * rowsInItem) + rowGroups * (block / blocksInItem))};
  }

  template <class Visit>
  void forEachResult(Visit visit) const {
    for (unsigned row = 0; row < shape_.blocks * side_; ++row) {
      const Place place = placeOfResult(row / side_, row % side_);
      for (unsigned column = 0; column < side_; ++column)
        visit(row * side_ + column, Place{place.lane + column, place.item});
    }
  }

  /// cbsz and abid broadcast a block of A, and blgp rearranges B.
  unsigned broadcast(unsigned factor, unsigned lane) const {
    if (!isMfma_ || isSparse_ || shape_.a == Chosen || shape_.a == F64)
      return lane;
    if (factor == kA) {
      // Among each 2^cbsz blocks, as the calculator has it. CDNA 4's manual agrees only if that is all of them.
      const unsigned blocks = std::min<unsigned>(1 << control(mc::mfma::kCbsz), shape_.blocks);
      return lane + side_ * (control(mc::mfma::kAbid) % blocks - lane / side_ % blocks);
    }
    const unsigned pattern = control(mc::mfma::kBlgp);
    return pattern == 0   ? lane
           : pattern < 3  ? lane % 32 + 32 * (pattern - 1)
           : pattern == 3 ? (lane + 16) % 64
                          : lane % 16 + 16 * (pattern - 4);
  }

  u32 readBits(const Source& source, unsigned lane, unsigned offset, unsigned width) const {
    return bitsInLane(wave_.lanes(source.reg) + lane, wave_.size, offset, width);
  }

  double readDouble(const Source& source, Place place) const {
    return fromBits<double>(readBits(source, place.lane, 64 * place.item, 32) |
                            u64{readBits(source, place.lane, 64 * place.item + 32, 32)} << 32);
  }

  double readElement(unsigned factor, MatrixElement element, const SmallFloat& format, Place place) const {
    const Source& source = instruction_.sources[factor];
    const bool hasNeg = (bitsOf(element) == 16 && place.item % 2 ? mods_.abs : mods_.neg) >> factor & 1;
    if (element == F64)
      return hasNeg ? -readDouble(source, place) : readDouble(source, place);
    u32 bits = readBits(source, place.lane, place.item * bitsOf(element), bitsOf(element));
    if (isInteger(element))
      return isMfma_ || hasNeg ? extractField(static_cast<i32>(bits), 0, bitsOf(element)) : static_cast<i32>(bits);
    if (element == Xf32)
      bits &= 0xffff'e000;
    if (element == F32 && !wave_.mode.keepsInputDenormals(true))
      bits = toBits(flushed(fromBits<float>(bits)));
    return hasNeg ? -format.decode(bits) : format.decode(bits);
  }

  /// Which of its four places a stored element of a sparse A is in. Its lane has two bits for each item, in several
  /// sets.
  unsigned sparseIndex(Place place, unsigned bits) const {
    const unsigned items = isMfma_ ? storedDepth(kA) * side_ / 64 : itemsInWmmaLane(storedDepth(kA), bits);
    const unsigned set = !isMfma_ ? mods_.opSel : control(mc::mfma::kCbsz) % 4 == 0 ? control(mc::mfma::kAbid) : 0;
    return readBits(instruction_.sources[kIndices], place.lane, 2 * (set * items + place.item) % 32, 2);
  }

  /// Each group of lanes has the scales of 32 values of k. A float constant gives its exponent.
  double scaleOf(unsigned factor, unsigned line, unsigned k) const {
    const Source& source = instruction_.sources[kScales + factor];
    const unsigned byte = (mods_.opSel >> factor & 1) | (mods_.opSelHi >> factor & 1) << 1;
    if (source.kind == Source::Kind::Vgpr)
      return blockScale(readBits(source, line + side_ * (k / 32), 8 * byte, 8));
    return blockScale(wave_.read(source) >> (inline_constant::isFloat(source.reg) ? 23 : 8 * byte));
  }

  /// By block, then k, and then the row of A or the column of B.
  std::vector<double> readFactor(unsigned factor) const {
    const MatrixElement element = elementOf(factor);
    const SmallFloat format = SmallFloat::of(element, wave_.target.has(Feature::OcpFp8));
    const bool expands = isSparse_ && factor == kA, scales = isScaled(*instruction_.info);
    std::vector<double> values(size_t{shape_.blocks} * shape_.k * side_);
    for (unsigned block = 0; block < shape_.blocks; ++block) {
      for (unsigned k = 0; k < storedDepth(factor); ++k) {
        const Place first = placeOfFactor(factor, bitsOf(element), block, k);
        for (unsigned line = 0; line < side_; ++line) {
          const Place place{broadcast(factor, first.lane + line), first.item};
          const unsigned depth = expands ? k / 2 * 4 + sparseIndex(place, bitsOf(element)) : k;
          values[(block * shape_.k + depth) * side_ + line] +=
              readElement(factor, element, format, place) * (scales ? scaleOf(factor, line, k) : 1);
        }
      }
    }
    return values;
  }

  double readAddend(Place place) const {
    const Source& source = instruction_.sources[isSparse_ ? 3 : 2];
    const unsigned width = bitsOf(shape_.c);
    const u64 bits = source.kind != Source::Kind::Vgpr ? wave_.read(source)
                     : shape_.c == F64                 ? toBits(readDouble(source, place))
                                                       : readBits(source, place.lane, place.item * width, width);
    if (shape_.c == I32)
      return static_cast<i32>(bits);
    const double value = shape_.c == F64   ? fromBits<double>(bits)
                         : shape_.c == F32 ? fromBits<float>(bits)
                                           : SmallFloat::of(shape_.c, true).decode(bits);
    const double magnitude = mods_.abs & 4 ? std::abs(value) : value;
    return mods_.neg & 4 ? -magnitude : magnitude;
  }

  void writeResult(Place place, double sum) const {
    const unsigned offset = place.item * bitsOf(shape_.c);
    u32* word = wave_.lanes(instruction_.def(0).code + offset / 32) + place.lane;
    if (shape_.c == F64) {
      word[0] = static_cast<u32>(toBits(sum));
      word[wave_.size] = static_cast<u32>(toBits(sum) >> 32);
    } else if (shape_.c == F32) {
      *word = toBits(static_cast<float>(sum));
    } else if (shape_.c == I32) {
      *word = mods_.clamp ? saturate<i32>(static_cast<i64>(sum)) : static_cast<u32>(static_cast<i64>(sum));
    } else {
      *word = (*word & ~(0xffffu << offset % 32)) | SmallFloat::of(shape_.c, true).encode(sum, {}) << offset % 32;
    }
  }

  Wave& wave_;
  const Instruction& instruction_;
  const mc::Modifiers mods_;
  const MatrixShape& shape_;
  const bool isMfma_;
  const bool isSparse_;
  const unsigned side_; ///< of C, which is square
};

Type typeOfAddend(MatrixElement element) {
  return element == F64 ? Type::F64 : element == F16 ? Type::F16 : element == Bf16 ? Type::Bf16 : Type::F32;
}

} // namespace

std::optional<Semantics> compactMatrixSemantics(Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  if (info.unit != Unit::Matrix || (info.sets & isa::Gfx11) != 0)
    return std::nullopt;
  return Semantics{.opcode = opcode,
                   .execute = [](Wave& wave, const Instruction& instruction) { Product(wave, instruction).run(); },
                   .quirks = quirk::OwnModifiers,
                   .sources = {Type::None, Type::None, typeOfAddend(matrixShapeOf(opcode).c)}};
}

} // namespace swell::emu
