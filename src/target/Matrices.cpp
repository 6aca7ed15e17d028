// Source: the CDNA and RDNA manuals, chapter 7, and for the passes LLVM's SISchedule.td.
#include "target/Matrices.h"

#include <algorithm>

namespace swell {
namespace {

using enum Opcode;
using enum MatrixElement;

constexpr MatrixShape kShapes[] = {
    // clang-format off
    {v_wmma_f32_16x16x16_f16,               16, 16,  16,  1, F16,    F16,    F32,  { 0,  0,  0,  0}},
    {v_wmma_f32_16x16x16_bf16,              16, 16,  16,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  0}},
    {v_wmma_f16_16x16x16_f16,               16, 16,  16,  1, F16,    F16,    F16,  { 0,  0,  0,  0}},
    {v_wmma_bf16_16x16x16_bf16,             16, 16,  16,  1, Bf16,   Bf16,   Bf16, { 0,  0,  0,  0}},
    {v_wmma_i32_16x16x16_iu8,               16, 16,  16,  1, I8,     I8,     I32,  { 0,  0,  0,  0}},
    {v_wmma_i32_16x16x16_iu4,               16, 16,  16,  1, I4,     I4,     I32,  { 0,  0,  0,  0}},
    {v_mfma_i32_32x32x8_i8,                 32, 32,   8,  1, I8,     I8,     I32,  {16, 16,  0,  0}},
    {v_mfma_i32_16x16x16_i8,                16, 16,  16,  1, I8,     I8,     I32,  { 8,  8,  0,  0}},
    {v_mfma_f32_32x32x2_2b_bf16,            32, 32,   2,  2, Bf16,   Bf16,   F32,  {16, 16,  0,  0}},
    {v_mfma_f32_16x16x2_4b_bf16,            16, 16,   2,  4, Bf16,   Bf16,   F32,  { 8,  8,  0,  0}},
    {v_mfma_f32_4x4x2_16b_bf16,              4,  4,   2, 16, Bf16,   Bf16,   F32,  { 2,  2,  0,  0}},
    {v_mfma_f32_32x32x4_bf16,               32, 32,   4,  1, Bf16,   Bf16,   F32,  {16, 16,  0,  0}},
    {v_mfma_f32_16x16x8_bf16,               16, 16,   8,  1, Bf16,   Bf16,   F32,  { 8,  8,  0,  0}},
    {v_mfma_f32_16x16x8_xf32,               16, 16,   8,  1, Xf32,   Xf32,   F32,  { 0,  0,  4,  0}},
    {v_mfma_f32_32x32x4_xf32,               32, 32,   4,  1, Xf32,   Xf32,   F32,  { 0,  0,  8,  0}},
    {v_mfma_f32_16x16x128_f8f6f4,           16, 16, 128,  1, Chosen, Chosen, F32,  { 0,  0,  0,  8}},
    {v_mfma_f32_32x32x64_f8f6f4,            32, 32,  64,  1, Chosen, Chosen, F32,  { 0,  0,  0, 16}},
    {v_mfma_f32_16x16x32_bf16,              16, 16,  32,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  4}},
    {v_mfma_i32_16x16x64_i8,                16, 16,  64,  1, I8,     I8,     I32,  { 0,  0,  0,  4}},
    {v_mfma_f32_32x32x16_bf16,              32, 32,  16,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  8}},
    {v_mfma_i32_32x32x32_i8,                32, 32,  32,  1, I8,     I8,     I32,  { 0,  0,  0,  8}},
    {v_smfmac_f32_16x16x64_bf16,            16, 16,  64,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  4}},
    {v_smfmac_i32_16x16x128_i8,             16, 16, 128,  1, I8,     I8,     I32,  { 0,  0,  0,  4}},
    {v_smfmac_f32_16x16x128_bf8_bf8,        16, 16, 128,  1, Bf8,    Bf8,    F32,  { 0,  0,  0,  4}},
    {v_smfmac_f32_16x16x128_bf8_fp8,        16, 16, 128,  1, Bf8,    Fp8,    F32,  { 0,  0,  0,  4}},
    {v_smfmac_f32_16x16x128_fp8_bf8,        16, 16, 128,  1, Fp8,    Bf8,    F32,  { 0,  0,  0,  4}},
    {v_smfmac_f32_16x16x128_fp8_fp8,        16, 16, 128,  1, Fp8,    Fp8,    F32,  { 0,  0,  0,  4}},
    {v_smfmac_f32_32x32x32_bf16,            32, 32,  32,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  8}},
    {v_smfmac_i32_32x32x64_i8,              32, 32,  64,  1, I8,     I8,     I32,  { 0,  0,  0,  8}},
    {v_smfmac_f32_32x32x64_bf8_bf8,         32, 32,  64,  1, Bf8,    Bf8,    F32,  { 0,  0,  0,  8}},
    {v_smfmac_f32_32x32x64_bf8_fp8,         32, 32,  64,  1, Bf8,    Fp8,    F32,  { 0,  0,  0,  8}},
    {v_smfmac_f32_32x32x64_fp8_bf8,         32, 32,  64,  1, Fp8,    Bf8,    F32,  { 0,  0,  0,  8}},
    {v_smfmac_f32_32x32x64_fp8_fp8,         32, 32,  64,  1, Fp8,    Fp8,    F32,  { 0,  0,  0,  8}},
    {v_mfma_f32_16x16x32_f16,               16, 16,  32,  1, F16,    F16,    F32,  { 0,  0,  0,  4}},
    {v_mfma_f32_32x32x16_f16,               32, 32,  16,  1, F16,    F16,    F32,  { 0,  0,  0,  8}},
    {v_smfmac_f32_16x16x64_f16,             16, 16,  64,  1, F16,    F16,    F32,  { 0,  0,  0,  4}},
    {v_smfmac_f32_32x32x32_f16,             32, 32,  32,  1, F16,    F16,    F32,  { 0,  0,  0,  8}},
    {v_mfma_f32_16x16x32_bf8_bf8,           16, 16,  32,  1, Bf8,    Bf8,    F32,  { 0,  0,  4,  4}},
    {v_mfma_f32_16x16x32_bf8_fp8,           16, 16,  32,  1, Bf8,    Fp8,    F32,  { 0,  0,  4,  4}},
    {v_mfma_f32_16x16x32_fp8_bf8,           16, 16,  32,  1, Fp8,    Bf8,    F32,  { 0,  0,  4,  4}},
    {v_mfma_f32_16x16x32_fp8_fp8,           16, 16,  32,  1, Fp8,    Fp8,    F32,  { 0,  0,  4,  4}},
    {v_mfma_f32_32x32x16_bf8_bf8,           32, 32,  16,  1, Bf8,    Bf8,    F32,  { 0,  0,  8,  8}},
    {v_mfma_f32_32x32x16_bf8_fp8,           32, 32,  16,  1, Bf8,    Fp8,    F32,  { 0,  0,  8,  8}},
    {v_mfma_f32_32x32x16_fp8_bf8,           32, 32,  16,  1, Fp8,    Bf8,    F32,  { 0,  0,  8,  8}},
    {v_mfma_f32_32x32x16_fp8_fp8,           32, 32,  16,  1, Fp8,    Fp8,    F32,  { 0,  0,  8,  8}},
    {v_smfmac_f32_16x16x64_bf8_bf8,         16, 16,  64,  1, Bf8,    Bf8,    F32,  { 0,  0,  4,  4}},
    {v_smfmac_f32_16x16x64_bf8_fp8,         16, 16,  64,  1, Bf8,    Fp8,    F32,  { 0,  0,  4,  4}},
    {v_smfmac_f32_16x16x64_fp8_bf8,         16, 16,  64,  1, Fp8,    Bf8,    F32,  { 0,  0,  4,  4}},
    {v_smfmac_f32_16x16x64_fp8_fp8,         16, 16,  64,  1, Fp8,    Fp8,    F32,  { 0,  0,  4,  4}},
    {v_smfmac_f32_32x32x32_bf8_bf8,         32, 32,  32,  1, Bf8,    Bf8,    F32,  { 0,  0,  8,  8}},
    {v_smfmac_f32_32x32x32_bf8_fp8,         32, 32,  32,  1, Bf8,    Fp8,    F32,  { 0,  0,  8,  8}},
    {v_smfmac_f32_32x32x32_fp8_bf8,         32, 32,  32,  1, Fp8,    Bf8,    F32,  { 0,  0,  8,  8}},
    {v_smfmac_f32_32x32x32_fp8_fp8,         32, 32,  32,  1, Fp8,    Fp8,    F32,  { 0,  0,  8,  8}},
    {v_mfma_scale_f32_16x16x128_f8f6f4,     16, 16, 128,  1, Chosen, Chosen, F32,  { 0,  0,  0,  8}},
    {v_mfma_scale_f32_32x32x64_f8f6f4,      32, 32,  64,  1, Chosen, Chosen, F32,  { 0,  0,  0, 16}},
    {v_mfma_f32_32x32x1_2b_f32,             32, 32,   1,  2, F32,    F32,    F32,  {16, 16, 16, 16}},
    {v_mfma_f32_16x16x1_4b_f32,             16, 16,   1,  4, F32,    F32,    F32,  { 8,  8,  8,  8}},
    {v_mfma_f32_4x4x1_16b_f32,               4,  4,   1, 16, F32,    F32,    F32,  { 2,  2,  2,  2}},
    {v_mfma_f32_32x32x2_f32,                32, 32,   2,  1, F32,    F32,    F32,  {16, 16, 16, 16}},
    {v_mfma_f32_16x16x4_f32,                16, 16,   4,  1, F32,    F32,    F32,  { 8,  8,  8,  8}},
    {v_mfma_f32_32x32x4_2b_f16,             32, 32,   4,  2, F16,    F16,    F32,  {16, 16, 16, 16}},
    {v_mfma_f32_16x16x4_4b_f16,             16, 16,   4,  4, F16,    F16,    F32,  { 8,  8,  8,  8}},
    {v_mfma_f32_4x4x4_16b_f16,               4,  4,   4, 16, F16,    F16,    F32,  { 2,  2,  2,  2}},
    {v_mfma_f32_32x32x8_f16,                32, 32,   8,  1, F16,    F16,    F32,  {16, 16,  8,  8}},
    {v_mfma_f32_16x16x16_f16,               16, 16,  16,  1, F16,    F16,    F32,  { 8,  8,  4,  4}},
    {v_mfma_i32_32x32x4_2b_i8,              32, 32,   4,  2, I8,     I8,     I32,  {16, 16, 16, 16}},
    {v_mfma_i32_16x16x4_4b_i8,              16, 16,   4,  4, I8,     I8,     I32,  { 8,  8,  8,  8}},
    {v_mfma_i32_4x4x4_16b_i8,                4,  4,   4, 16, I8,     I8,     I32,  { 2,  2,  2,  2}},
    {v_mfma_i32_32x32x16_i8,                32, 32,  16,  1, I8,     I8,     I32,  { 0,  0,  8,  8}},
    {v_mfma_i32_16x16x32_i8,                16, 16,  32,  1, I8,     I8,     I32,  { 0,  0,  4,  4}},
    {v_mfma_f32_32x32x4_2b_bf16,            32, 32,   4,  2, Bf16,   Bf16,   F32,  { 0, 16, 16, 16}},
    {v_mfma_f32_16x16x4_4b_bf16,            16, 16,   4,  4, Bf16,   Bf16,   F32,  { 0,  8,  8,  8}},
    {v_mfma_f32_4x4x4_16b_bf16,              4,  4,   4, 16, Bf16,   Bf16,   F32,  { 0,  2,  2,  2}},
    {v_mfma_f32_32x32x8_bf16,               32, 32,   8,  1, Bf16,   Bf16,   F32,  { 0, 16,  8,  8}},
    {v_mfma_f32_16x16x16_bf16,              16, 16,  16,  1, Bf16,   Bf16,   F32,  { 0,  8,  4,  4}},
    {v_smfmac_f32_16x16x32_f16,             16, 16,  32,  1, F16,    F16,    F32,  { 0,  0,  4,  4}},
    {v_smfmac_f32_32x32x16_f16,             32, 32,  16,  1, F16,    F16,    F32,  { 0,  0,  8,  8}},
    {v_smfmac_f32_16x16x32_bf16,            16, 16,  32,  1, Bf16,   Bf16,   F32,  { 0,  0,  4,  4}},
    {v_smfmac_f32_32x32x16_bf16,            32, 32,  16,  1, Bf16,   Bf16,   F32,  { 0,  0,  8,  8}},
    {v_smfmac_i32_16x16x64_i8,              16, 16,  64,  1, I8,     I8,     I32,  { 0,  0,  4,  4}},
    {v_smfmac_i32_32x32x32_i8,              32, 32,  32,  1, I8,     I8,     I32,  { 0,  0,  8,  8}},
    {v_mfma_f64_16x16x4_f64,                16, 16,   4,  1, F64,    F64,    F64,  { 0,  8,  8, 16}},
    {v_mfma_f64_4x4x4_4b_f64,                4,  4,   4,  4, F64,    F64,    F64,  { 0,  4,  4,  4}},
    {v_wmma_f32_16x16x16_f16_compact,       16, 16,  16,  1, F16,    F16,    F32,  { 0,  0,  0,  0}},
    {v_wmma_f32_16x16x16_bf16_compact,      16, 16,  16,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  0}},
    {v_wmma_f16_16x16x16_f16_compact,       16, 16,  16,  1, F16,    F16,    F16,  { 0,  0,  0,  0}},
    {v_wmma_bf16_16x16x16_bf16_compact,     16, 16,  16,  1, Bf16,   Bf16,   Bf16, { 0,  0,  0,  0}},
    {v_wmma_i32_16x16x16_iu8_compact,       16, 16,  16,  1, I8,     I8,     I32,  { 0,  0,  0,  0}},
    {v_wmma_i32_16x16x16_iu4_compact,       16, 16,  16,  1, I4,     I4,     I32,  { 0,  0,  0,  0}},
    {v_wmma_f32_16x16x16_fp8_fp8_compact,   16, 16,  16,  1, Fp8,    Fp8,    F32,  { 0,  0,  0,  0}},
    {v_wmma_f32_16x16x16_fp8_bf8_compact,   16, 16,  16,  1, Fp8,    Bf8,    F32,  { 0,  0,  0,  0}},
    {v_wmma_f32_16x16x16_bf8_fp8_compact,   16, 16,  16,  1, Bf8,    Fp8,    F32,  { 0,  0,  0,  0}},
    {v_wmma_f32_16x16x16_bf8_bf8_compact,   16, 16,  16,  1, Bf8,    Bf8,    F32,  { 0,  0,  0,  0}},
    {v_wmma_i32_16x16x32_iu4_compact,       16, 16,  32,  1, I4,     I4,     I32,  { 0,  0,  0,  0}},
    {v_swmmac_f32_16x16x32_f16,             16, 16,  32,  1, F16,    F16,    F32,  { 0,  0,  0,  0}},
    {v_swmmac_f32_16x16x32_bf16,            16, 16,  32,  1, Bf16,   Bf16,   F32,  { 0,  0,  0,  0}},
    {v_swmmac_f16_16x16x32_f16,             16, 16,  32,  1, F16,    F16,    F16,  { 0,  0,  0,  0}},
    {v_swmmac_bf16_16x16x32_bf16,           16, 16,  32,  1, Bf16,   Bf16,   Bf16, { 0,  0,  0,  0}},
    {v_swmmac_i32_16x16x32_iu8,             16, 16,  32,  1, I8,     I8,     I32,  { 0,  0,  0,  0}},
    {v_swmmac_i32_16x16x32_iu4,             16, 16,  32,  1, I4,     I4,     I32,  { 0,  0,  0,  0}},
    {v_swmmac_i32_16x16x64_iu4,             16, 16,  64,  1, I4,     I4,     I32,  { 0,  0,  0,  0}},
    {v_swmmac_f32_16x16x32_fp8_fp8,         16, 16,  32,  1, Fp8,    Fp8,    F32,  { 0,  0,  0,  0}},
    {v_swmmac_f32_16x16x32_fp8_bf8,         16, 16,  32,  1, Fp8,    Bf8,    F32,  { 0,  0,  0,  0}},
    {v_swmmac_f32_16x16x32_bf8_fp8,         16, 16,  32,  1, Bf8,    Fp8,    F32,  { 0,  0,  0,  0}},
    {v_swmmac_f32_16x16x32_bf8_bf8,         16, 16,  32,  1, Bf8,    Bf8,    F32,  { 0,  0,  0,  0}},
    // clang-format on
};
static_assert(std::ranges::is_sorted(kShapes, {}, &MatrixShape::opcode));

/// Indexed by cbsz for A, and by blgp for B.
constexpr MatrixElement kChoices[] = {Fp8, Bf8, Fp6, Bf6, Fp4};

} // namespace

const MatrixShape& matrixShapeOf(Opcode opcode) {
  return *std::ranges::lower_bound(kShapes, opcode, {}, &MatrixShape::opcode);
}

std::optional<MatrixElement> chosenElement(unsigned choice) {
  return choice < std::size(kChoices) ? std::optional(kChoices[choice]) : std::nullopt;
}

unsigned mfmaPasses(const Target& target, Opcode opcode, unsigned cbsz, unsigned blgp) {
  const MatrixShape& shape = matrixShapeOf(opcode);
  const unsigned column = target.isIn(isa::Gfx908)   ? 0
                          : target.isIn(isa::Gfx90a) ? 1
                          : target.isIn(isa::Gfx942) ? 2
                                                     : 3;
  const auto isNarrow = [](unsigned choice) { return bitsOf(chosenElement(choice).value_or(Fp8)) < 8; };
  return shape.passes[column] / (shape.a == Chosen && isNarrow(cbsz) && isNarrow(blgp) ? 2 : 1);
}

} // namespace swell
