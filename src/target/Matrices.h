// The shapes of matrix instructions: D = A x B + C, where A is m by k and B is k by n, for each of `blocks` products.
#pragma once

#include "target/Instructions.h"

namespace swell {

/// `Chosen` is that of the _f8f6f4 instructions, where cbsz gives A's and blgp B's.
enum class MatrixElement : uint8_t { F64, F32, Xf32, I32, F16, Bf16, I8, Fp8, Bf8, Chosen, Fp6, Bf6, I4, Fp4 };

constexpr unsigned bitsOf(MatrixElement element) {
  constexpr uint8_t kBits[] = {64, 32, 32, 32, 16, 16, 8, 8, 8, 8, 6, 6, 4, 4};
  return kBits[static_cast<size_t>(element)];
}

struct MatrixShape {
  Opcode opcode;
  uint8_t m, n, k, blocks;
  MatrixElement a, b, c;
  uint8_t passes[4]; ///< on gfx908, gfx90a, gfx942 and gfx950
};

/// Of an instruction of `Unit::Matrix`.
const MatrixShape& matrixShapeOf(Opcode opcode);
std::optional<MatrixElement> chosenElement(unsigned choice);

/// Only two of each four elements of A are stored, and the third source says which. C is tied to the result.
constexpr bool isSparse(const InstructionInfo& info) {
  return info.unit == Unit::Matrix && info.has(trait::TiedAccumulator);
}
/// The last two sources hold scales for A and B, in the bytes that opSel and opSelHi give (low and high bit).
constexpr bool isScaled(const InstructionInfo& info) { return info.unit == Unit::Matrix && info.numSources == 5; }

/// The steps of four cycles that an MFMA takes, which decide its hazards.
unsigned mfmaPasses(const Target& target, Opcode opcode, unsigned cbsz = 0, unsigned blgp = 0);

} // namespace swell
