// The matrix instructions that hold each element once: CDNA's MFMA and SMFMAC, and gfx12's WMMA and SWMMAC.
// D = A B + C, whatever EXEC is.
//
// A lane's registers are a list of items. A row of A, or a column of B, is in one lane of each of several groups of
// lanes, and k goes round the groups in runs of items. The two families differ in the length of a run, and in C and D.
// Source: "CDNA 4 Instruction Set Architecture", 7.1, 7.2 and 7.5, "RDNA 4 Instruction Set Architecture", 7.12, and
// AMD's matrix instruction calculator.

#include "emu/Wave.h"
#include "emu/semantics/MatrixProduct.h"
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

/// The most elements that a factor or a result has.
constexpr size_t kMaxElements = 2048;
using Elements = std::array<double, kMaxElements>;

/// Every measure of a shape is a power of two, and a shift costs much less than a division.
unsigned over(unsigned value, unsigned powerOfTwo) { return value >> std::countr_zero(powerOfTwo); }
unsigned modulo(unsigned value, unsigned powerOfTwo) { return value & (powerOfTwo - 1); }

bool isInteger(MatrixElement element) { return element == I32 || element == I8 || element == I4; }

/// C is a square of `Side`. Loops of a fixed length become vector code.
template <unsigned Side>
class Product {
public:
  Product(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), mods_(instruction.mods()), shape_(matrixShapeOf(instruction.opcode())),
        isMfma_(instruction.info->isMfma()), isSparse_(isSparse(*instruction.info)) {}

  void run() {
    alignas(32) Elements a, b, sums;
    readFactor(kA, a);
    readFactor(kB, b);
    forEachRow(sums, [&](double* row, Place place) { readAddends(place, row); });
    for (size_t block = 0; block < shape_.blocks; ++block) {
      const size_t first = block * shape_.k * Side;
      addProduct<std::min(Side, 8u)>(&sums[block * Side * Side], &a[first], &b[first], Side, shape_.k);
    }
    forEachRow(sums, [&](double* row, Place place) { writeResults(place, row); });
  }

private:
  /// Visits the rows of A, or the columns of B or C.
  template <class Visit>
  static void forEachLine(Visit visit) {
    for (size_t line = 0; line < Side; ++line)
      visit(line);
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
    return {place.lane + 32 * over(place.item, items), modulo(place.item, items)};
  }

  /// Of the first row or column.
  Place placeOfFactor(unsigned factor, unsigned bits, unsigned block, unsigned k) const {
    const unsigned depth = storedDepth(factor), groups = isMfma_ ? over(64, Side * shape_.blocks) : 2;
    const unsigned runBits = isMfma_ || (isSparse_ && factor == kB) ? 128 : 64;
    const unsigned run = std::min(over(depth, groups), bits == 6 ? 32 : over(runBits, bits));
    const Place place{Side * (block + shape_.blocks * modulo(over(k, run), groups)),
                      modulo(k, run) + over(k, run * groups) * run};
    return isMfma_ ? place : spreadOverWave(place, depth, bits);
  }

  Place placeOfResult(unsigned block, unsigned row) const {
    if (!isMfma_)
      return spreadOverWave({16 * (row / 8), row % 8}, 16, 32);
    const unsigned height = shape_.c == F64 ? 1 : 4;
    const unsigned blocksInItem = std::max(over(64 * height, Side * Side), 1u),
                   rowsInItem = over(64, blocksInItem * Side);
    const unsigned rowGroups = over(Side, height * rowsInItem);
    // The four blocks of f64 lie side by side, as in A and B.
    const unsigned group = shape_.c == F64
                               ? block + shape_.blocks * modulo(row, rowsInItem)
                               : modulo(over(row, height), rowsInItem) + rowsInItem * modulo(block, blocksInItem);
    return {Side * group,
            modulo(row, height) + height * (over(row, height * rowsInItem) + rowGroups * over(block, blocksInItem))};
  }

  /// Visits each row of each block, with the place of its first column.
  template <class Visit>
  void forEachRow(Elements& sums, Visit visit) const {
    for (unsigned row = 0; row < shape_.blocks * Side; ++row)
      visit(&sums[row * Side], placeOfResult(over(row, Side), modulo(row, Side)));
  }

  bool broadcasts(unsigned factor) const {
    return isMfma_ && !isSparse_ && shape_.a != Chosen && shape_.a != F64 &&
           control(factor == kA ? mc::mfma::kCbsz : mc::mfma::kBlgp) != 0;
  }

  /// cbsz and abid broadcast a block of A, and blgp rearranges B.
  unsigned broadcast(unsigned factor, unsigned lane) const {
    if (!broadcasts(factor))
      return lane;
    if (factor == kA) {
      // Among each 2^cbsz blocks, as the calculator has it. CDNA 4's manual agrees only if that is all of them.
      const unsigned blocks = std::min<unsigned>(1 << control(mc::mfma::kCbsz), shape_.blocks);
      return lane + Side * (control(mc::mfma::kAbid) % blocks - lane / Side % blocks);
    }
    const unsigned pattern = control(mc::mfma::kBlgp);
    return pattern < 3    ? lane % 32 + 32 * (pattern - 1)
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

  /// One element of each row of A or column of B.
  [[gnu::always_inline]] void readElements(unsigned factor, MatrixElement element, const SmallFloat format, Place first,
                                           double* __restrict values) const {
    const Source& source = instruction_.sources[factor];
    const unsigned width = bitsOf(element), offset = first.item * width;
    const bool hasNeg = (width == 16 && first.item % 2 ? mods_.abs : mods_.neg) >> factor & 1;
    const double sign = hasNeg ? -1 : 1;
    if (element == F64)
      return forEachLine(
          [&](unsigned line) { values[line] = sign * readDouble(source, {first.lane + line, first.item}); });
    std::array<u32, Side> bits;
    if (broadcasts(factor) || width == 6) {
      for (unsigned line = 0; line < Side; ++line)
        bits[line] = readBits(source, broadcast(factor, first.lane + line), offset, width);
    } else {
      const u32* words = wave_.lanes(source.reg + offset / 32) + first.lane;
      const u32 mask = ~0u >> (32 - width);
      forEachLine([&](size_t line) { bits[line] = words[line] >> offset % 32 & mask; });
    }
    if (element == Xf32)
      forEachLine([&](size_t line) { bits[line] &= 0xffff'e000; });
    if (element == F32 && !wave_.mode.keepsInputDenormals(true))
      forEachLine([&](size_t line) { bits[line] = toBits(flushed(fromBits<float>(bits[line]))); });
    const unsigned unused = isMfma_ || hasNeg ? 32 - width : 0;
    if (isInteger(element))
      forEachLine([&](size_t line) { values[line] = static_cast<i32>(bits[line] << unused) >> unused; });
    else if (element == F16)
      forEachLine([&](size_t line) { values[line] = sign * fromBits<Half>(bits[line]); });
    else if (element == Bf16 || width == 32)
      forEachLine([&](size_t line) { values[line] = sign * fromBits<float>(bits[line] << (32 - width)); });
    else
      forEachLine([&](size_t line) { values[line] = sign * format.decode(bits[line]); });
  }

  /// Which of its four places a stored element of a sparse A is in. Its lane has two bits for each item, in several
  /// sets.
  unsigned sparseIndex(Place place, unsigned bits) const {
    const unsigned items = isMfma_ ? storedDepth(kA) * Side / 64 : itemsInWmmaLane(storedDepth(kA), bits);
    const unsigned set = !isMfma_ ? mods_.opSel : control(mc::mfma::kCbsz) % 4 == 0 ? control(mc::mfma::kAbid) : 0;
    return readBits(instruction_.sources[kIndices], place.lane, 2 * (set * items + place.item) % 32, 2);
  }

  /// Each group of lanes has the scales of 32 values of k. A float constant gives its exponent.
  double scaleOf(unsigned factor, unsigned line, unsigned k) const {
    const Source& source = instruction_.sources[kScales + factor];
    const unsigned byte = (mods_.opSel >> factor & 1) | (mods_.opSelHi >> factor & 1) << 1;
    if (source.kind == Source::Kind::Vgpr)
      return blockScale(readBits(source, line + Side * (k / 32), 8 * byte, 8));
    return blockScale(wave_.read(source) >> (inline_constant::isFloat(source.reg) ? 23 : 8 * byte));
  }

  /// By block, then k, and then the row of A or the column of B.
  void readFactor(unsigned factor, Elements& values) const {
    const MatrixElement element = elementOf(factor);
    const SmallFloat format = SmallFloat::of(element, wave_.target.has(Feature::OcpFp8));
    const bool expands = isSparse_ && factor == kA, scales = isScaled(*instruction_.info);
    if (expands)
      std::fill_n(values.begin(), shape_.blocks * shape_.k * Side, 0);
    for (unsigned block = 0; block < shape_.blocks; ++block) {
      for (unsigned k = 0; k < storedDepth(factor); ++k) {
        const Place first = placeOfFactor(factor, bitsOf(element), block, k);
        double* lines = &values[(block * shape_.k + (expands ? k / 2 * 4 : k)) * Side];
        std::array<double, Side> compressed;
        double* stored = expands ? compressed.data() : lines;
        readElements(factor, element, format, first, stored);
        for (unsigned line = 0; scales && line < Side; ++line)
          stored[line] *= scaleOf(factor, line, k);
        for (unsigned line = 0; expands && line < Side; ++line)
          lines[sparseIndex({first.lane + line, first.item}, bitsOf(element)) * Side + line] += stored[line];
      }
    }
  }

  const Source& addend() const { return instruction_.sources[isSparse_ ? 3 : 2]; }

  void readAddends(Place first, double* row) const {
    if (shape_.c == F32 && addend().kind == Source::Kind::Vgpr && !((mods_.abs | mods_.neg) & 4)) {
      const u32* words = wave_.lanes(addend().reg + first.item) + first.lane;
      return forEachLine([&](size_t column) { row[column] = fromBits<float>(words[column]); });
    }
    for (unsigned column = 0; column < Side; ++column)
      row[column] = readAddend({first.lane + column, first.item});
  }

  void writeResults(Place first, const double* row) const {
    if (shape_.c == F32) {
      u32* words = wave_.lanes(instruction_.def(0).code + first.item) + first.lane;
      return forEachLine([&](size_t column) { words[column] = toBits(static_cast<float>(row[column])); });
    }
    for (unsigned column = 0; column < Side; ++column)
      writeResult({first.lane + column, first.item}, row[column]);
  }

  double readAddend(Place place) const {
    const Source& source = addend();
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
};

template <unsigned Side>
void multiply(Wave& wave, const Instruction& instruction) {
  Product<Side>(wave, instruction).run();
}

Type typeOfAddend(MatrixElement element) {
  return element == F64 ? Type::F64 : element == F16 ? Type::F16 : element == Bf16 ? Type::Bf16 : Type::F32;
}

} // namespace

std::optional<Semantics> compactMatrixSemantics(Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  if (info.unit != Unit::Matrix || (info.sets & isa::Gfx11) != 0)
    return std::nullopt;
  const MatrixShape& shape = matrixShapeOf(opcode);
  return Semantics{.opcode = opcode,
                   .execute = shape.m == 4    ? multiply<4>
                              : shape.m == 16 ? multiply<16>
                                              : multiply<32>,
                   .quirks = quirk::OwnModifiers,
                   .sources = {Type::None, Type::None, typeOfAddend(shape.c)}};
}

} // namespace swell::emu
