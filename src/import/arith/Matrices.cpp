// The matrix intrinsics: MFMA, SMFMAC, WMMA and SWMMAC. Source: LLVM's IntrinsicsAMDGPU.td.
#include "import/arith/Direct.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

using enum ir::Op;
using enum Role;
namespace id = llvm::Intrinsic;

constexpr Roles kDense = {Source0, Source1, Source2, Cbsz, Abid, Blgp};
constexpr Roles kScaled = {Source0, Source1, Source2, Cbsz, Blgp, ScaleByteA, Source3, ScaleByteB, Source4};
constexpr Roles kUnscaled = {Source0, Source1, Source2, Cbsz, Blgp};
constexpr Roles kSparse = {Source0, Source1, Source3, Source2, Cbsz, Abid};
constexpr Roles kInHalves = {Source0, Source1, Source2, AccumulatorHalf};
constexpr Roles kIntegers = {SignedA, Source0, SignedB, Source1, Source2, Clamp};
constexpr Roles kIndexed = {Source0, Source1, Source3, Source2};
constexpr Roles kIndexedIntegers = {SignedA, Source0, SignedB, Source1, Source3, Source2, Clamp};

// clang-format off
constexpr Direct kRows[] = {
    {id::amdgcn_mfma_f32_16x16x16bf16_1k,        v_mfma_f32_16x16x16_bf16,            kDense},
    {id::amdgcn_mfma_f32_16x16x16f16,            v_mfma_f32_16x16x16_f16,             kDense},
    {id::amdgcn_mfma_f32_16x16x1f32,             v_mfma_f32_16x16x1_4b_f32,           kDense},
    {id::amdgcn_mfma_f32_16x16x2bf16,            v_mfma_f32_16x16x2_4b_bf16,          kDense},
    {id::amdgcn_mfma_f32_16x16x32_bf16,          v_mfma_f32_16x16x32_bf16,            kDense},
    {id::amdgcn_mfma_f32_16x16x32_bf8_bf8,       v_mfma_f32_16x16x32_bf8_bf8,         kDense},
    {id::amdgcn_mfma_f32_16x16x32_bf8_fp8,       v_mfma_f32_16x16x32_bf8_fp8,         kDense},
    {id::amdgcn_mfma_f32_16x16x32_f16,           v_mfma_f32_16x16x32_f16,             kDense},
    {id::amdgcn_mfma_f32_16x16x32_fp8_bf8,       v_mfma_f32_16x16x32_fp8_bf8,         kDense},
    {id::amdgcn_mfma_f32_16x16x32_fp8_fp8,       v_mfma_f32_16x16x32_fp8_fp8,         kDense},
    {id::amdgcn_mfma_f32_16x16x4bf16_1k,         v_mfma_f32_16x16x4_4b_bf16,          kDense},
    {id::amdgcn_mfma_f32_16x16x4f16,             v_mfma_f32_16x16x4_4b_f16,           kDense},
    {id::amdgcn_mfma_f32_16x16x4f32,             v_mfma_f32_16x16x4_f32,              kDense},
    {id::amdgcn_mfma_f32_16x16x8_xf32,           v_mfma_f32_16x16x8_xf32,             kDense},
    {id::amdgcn_mfma_f32_16x16x8bf16,            v_mfma_f32_16x16x8_bf16,             kDense},
    {id::amdgcn_mfma_f32_32x32x16_bf16,          v_mfma_f32_32x32x16_bf16,            kDense},
    {id::amdgcn_mfma_f32_32x32x16_bf8_bf8,       v_mfma_f32_32x32x16_bf8_bf8,         kDense},
    {id::amdgcn_mfma_f32_32x32x16_bf8_fp8,       v_mfma_f32_32x32x16_bf8_fp8,         kDense},
    {id::amdgcn_mfma_f32_32x32x16_f16,           v_mfma_f32_32x32x16_f16,             kDense},
    {id::amdgcn_mfma_f32_32x32x16_fp8_bf8,       v_mfma_f32_32x32x16_fp8_bf8,         kDense},
    {id::amdgcn_mfma_f32_32x32x16_fp8_fp8,       v_mfma_f32_32x32x16_fp8_fp8,         kDense},
    {id::amdgcn_mfma_f32_32x32x1f32,             v_mfma_f32_32x32x1_2b_f32,           kDense},
    {id::amdgcn_mfma_f32_32x32x2bf16,            v_mfma_f32_32x32x2_2b_bf16,          kDense},
    {id::amdgcn_mfma_f32_32x32x2f32,             v_mfma_f32_32x32x2_f32,              kDense},
    {id::amdgcn_mfma_f32_32x32x4_xf32,           v_mfma_f32_32x32x4_xf32,             kDense},
    {id::amdgcn_mfma_f32_32x32x4bf16,            v_mfma_f32_32x32x4_bf16,             kDense},
    {id::amdgcn_mfma_f32_32x32x4bf16_1k,         v_mfma_f32_32x32x4_2b_bf16,          kDense},
    {id::amdgcn_mfma_f32_32x32x4f16,             v_mfma_f32_32x32x4_2b_f16,           kDense},
    {id::amdgcn_mfma_f32_32x32x8bf16_1k,         v_mfma_f32_32x32x8_bf16,             kDense},
    {id::amdgcn_mfma_f32_32x32x8f16,             v_mfma_f32_32x32x8_f16,              kDense},
    {id::amdgcn_mfma_f32_4x4x1f32,               v_mfma_f32_4x4x1_16b_f32,            kDense},
    {id::amdgcn_mfma_f32_4x4x2bf16,              v_mfma_f32_4x4x2_16b_bf16,           kDense},
    {id::amdgcn_mfma_f32_4x4x4bf16_1k,           v_mfma_f32_4x4x4_16b_bf16,           kDense},
    {id::amdgcn_mfma_f32_4x4x4f16,               v_mfma_f32_4x4x4_16b_f16,            kDense},
    {id::amdgcn_mfma_f64_16x16x4f64,             v_mfma_f64_16x16x4_f64,              kDense},
    {id::amdgcn_mfma_f64_4x4x4f64,               v_mfma_f64_4x4x4_4b_f64,             kDense},
    {id::amdgcn_mfma_i32_16x16x16i8,             v_mfma_i32_16x16x16_i8,              kDense},
    {id::amdgcn_mfma_i32_16x16x32_i8,            v_mfma_i32_16x16x32_i8,              kDense},
    {id::amdgcn_mfma_i32_16x16x4i8,              v_mfma_i32_16x16x4_4b_i8,            kDense},
    {id::amdgcn_mfma_i32_16x16x64_i8,            v_mfma_i32_16x16x64_i8,              kDense},
    {id::amdgcn_mfma_i32_32x32x16_i8,            v_mfma_i32_32x32x16_i8,              kDense},
    {id::amdgcn_mfma_i32_32x32x32_i8,            v_mfma_i32_32x32x32_i8,              kDense},
    {id::amdgcn_mfma_i32_32x32x4i8,              v_mfma_i32_32x32x4_2b_i8,            kDense},
    {id::amdgcn_mfma_i32_32x32x8i8,              v_mfma_i32_32x32x8_i8,               kDense},
    {id::amdgcn_mfma_i32_4x4x4i8,                v_mfma_i32_4x4x4_16b_i8,             kDense},
    {id::amdgcn_mfma_scale_f32_16x16x128_f8f6f4, v_mfma_scale_f32_16x16x128_f8f6f4,   kScaled},
    {id::amdgcn_mfma_scale_f32_32x32x64_f8f6f4,  v_mfma_scale_f32_32x32x64_f8f6f4,    kScaled},

    {id::amdgcn_smfmac_f32_16x16x128_bf8_bf8,    v_smfmac_f32_16x16x128_bf8_bf8,      kSparse},
    {id::amdgcn_smfmac_f32_16x16x128_bf8_fp8,    v_smfmac_f32_16x16x128_bf8_fp8,      kSparse},
    {id::amdgcn_smfmac_f32_16x16x128_fp8_bf8,    v_smfmac_f32_16x16x128_fp8_bf8,      kSparse},
    {id::amdgcn_smfmac_f32_16x16x128_fp8_fp8,    v_smfmac_f32_16x16x128_fp8_fp8,      kSparse},
    {id::amdgcn_smfmac_f32_16x16x32_bf16,        v_smfmac_f32_16x16x32_bf16,          kSparse},
    {id::amdgcn_smfmac_f32_16x16x32_f16,         v_smfmac_f32_16x16x32_f16,           kSparse},
    {id::amdgcn_smfmac_f32_16x16x64_bf16,        v_smfmac_f32_16x16x64_bf16,          kSparse},
    {id::amdgcn_smfmac_f32_16x16x64_bf8_bf8,     v_smfmac_f32_16x16x64_bf8_bf8,       kSparse},
    {id::amdgcn_smfmac_f32_16x16x64_bf8_fp8,     v_smfmac_f32_16x16x64_bf8_fp8,       kSparse},
    {id::amdgcn_smfmac_f32_16x16x64_f16,         v_smfmac_f32_16x16x64_f16,           kSparse},
    {id::amdgcn_smfmac_f32_16x16x64_fp8_bf8,     v_smfmac_f32_16x16x64_fp8_bf8,       kSparse},
    {id::amdgcn_smfmac_f32_16x16x64_fp8_fp8,     v_smfmac_f32_16x16x64_fp8_fp8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x16_bf16,        v_smfmac_f32_32x32x16_bf16,          kSparse},
    {id::amdgcn_smfmac_f32_32x32x16_f16,         v_smfmac_f32_32x32x16_f16,           kSparse},
    {id::amdgcn_smfmac_f32_32x32x32_bf16,        v_smfmac_f32_32x32x32_bf16,          kSparse},
    {id::amdgcn_smfmac_f32_32x32x32_bf8_bf8,     v_smfmac_f32_32x32x32_bf8_bf8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x32_bf8_fp8,     v_smfmac_f32_32x32x32_bf8_fp8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x32_f16,         v_smfmac_f32_32x32x32_f16,           kSparse},
    {id::amdgcn_smfmac_f32_32x32x32_fp8_bf8,     v_smfmac_f32_32x32x32_fp8_bf8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x32_fp8_fp8,     v_smfmac_f32_32x32x32_fp8_fp8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x64_bf8_bf8,     v_smfmac_f32_32x32x64_bf8_bf8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x64_bf8_fp8,     v_smfmac_f32_32x32x64_bf8_fp8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x64_fp8_bf8,     v_smfmac_f32_32x32x64_fp8_bf8,       kSparse},
    {id::amdgcn_smfmac_f32_32x32x64_fp8_fp8,     v_smfmac_f32_32x32x64_fp8_fp8,       kSparse},
    {id::amdgcn_smfmac_i32_16x16x128_i8,         v_smfmac_i32_16x16x128_i8,           kSparse},
    {id::amdgcn_smfmac_i32_16x16x64_i8,          v_smfmac_i32_16x16x64_i8,            kSparse},
    {id::amdgcn_smfmac_i32_32x32x32_i8,          v_smfmac_i32_32x32x32_i8,            kSparse},
    {id::amdgcn_smfmac_i32_32x32x64_i8,          v_smfmac_i32_32x32x64_i8,            kSparse},

    {id::amdgcn_wmma_bf16_16x16x16_bf16,         v_wmma_bf16_16x16x16_bf16,           kInHalves},
    {id::amdgcn_wmma_bf16_16x16x16_bf16_tied,    v_wmma_bf16_16x16x16_bf16,           kInHalves},
    {id::amdgcn_wmma_f16_16x16x16_f16,           v_wmma_f16_16x16x16_f16,             kInHalves},
    {id::amdgcn_wmma_f16_16x16x16_f16_tied,      v_wmma_f16_16x16x16_f16,             kInHalves},
    {id::amdgcn_wmma_f32_16x16x16_bf16,          v_wmma_f32_16x16x16_bf16},
    {id::amdgcn_wmma_f32_16x16x16_f16,           v_wmma_f32_16x16x16_f16},
    {id::amdgcn_wmma_i32_16x16x16_iu4,           v_wmma_i32_16x16x16_iu4,             kIntegers},
    {id::amdgcn_wmma_i32_16x16x16_iu8,           v_wmma_i32_16x16x16_iu8,             kIntegers},

    {id::amdgcn_wmma_bf16_16x16x16_bf16,         v_wmma_bf16_16x16x16_bf16_compact},
    {id::amdgcn_wmma_f16_16x16x16_f16,           v_wmma_f16_16x16x16_f16_compact},
    {id::amdgcn_wmma_f32_16x16x16_bf16,          v_wmma_f32_16x16x16_bf16_compact},
    {id::amdgcn_wmma_f32_16x16x16_bf8_bf8,       v_wmma_f32_16x16x16_bf8_bf8_compact},
    {id::amdgcn_wmma_f32_16x16x16_bf8_fp8,       v_wmma_f32_16x16x16_bf8_fp8_compact},
    {id::amdgcn_wmma_f32_16x16x16_f16,           v_wmma_f32_16x16x16_f16_compact},
    {id::amdgcn_wmma_f32_16x16x16_fp8_bf8,       v_wmma_f32_16x16x16_fp8_bf8_compact},
    {id::amdgcn_wmma_f32_16x16x16_fp8_fp8,       v_wmma_f32_16x16x16_fp8_fp8_compact},
    {id::amdgcn_wmma_i32_16x16x16_iu4,           v_wmma_i32_16x16x16_iu4_compact,     kIntegers},
    {id::amdgcn_wmma_i32_16x16x16_iu8,           v_wmma_i32_16x16x16_iu8_compact,     kIntegers},
    {id::amdgcn_wmma_i32_16x16x32_iu4,           v_wmma_i32_16x16x32_iu4_compact,     kIntegers},

    {id::amdgcn_swmmac_bf16_16x16x32_bf16,       v_swmmac_bf16_16x16x32_bf16,         kIndexed},
    {id::amdgcn_swmmac_f16_16x16x32_f16,         v_swmmac_f16_16x16x32_f16,           kIndexed},
    {id::amdgcn_swmmac_f32_16x16x32_bf16,        v_swmmac_f32_16x16x32_bf16,          kIndexed},
    {id::amdgcn_swmmac_f32_16x16x32_bf8_bf8,     v_swmmac_f32_16x16x32_bf8_bf8,       kIndexed},
    {id::amdgcn_swmmac_f32_16x16x32_bf8_fp8,     v_swmmac_f32_16x16x32_bf8_fp8,       kIndexed},
    {id::amdgcn_swmmac_f32_16x16x32_f16,         v_swmmac_f32_16x16x32_f16,           kIndexed},
    {id::amdgcn_swmmac_f32_16x16x32_fp8_bf8,     v_swmmac_f32_16x16x32_fp8_bf8,       kIndexed},
    {id::amdgcn_swmmac_f32_16x16x32_fp8_fp8,     v_swmmac_f32_16x16x32_fp8_fp8,       kIndexed},
    {id::amdgcn_swmmac_i32_16x16x32_iu4,         v_swmmac_i32_16x16x32_iu4,           kIndexedIntegers},
    {id::amdgcn_swmmac_i32_16x16x32_iu8,         v_swmmac_i32_16x16x32_iu8,           kIndexedIntegers},
    {id::amdgcn_swmmac_i32_16x16x64_iu4,         v_swmmac_i32_16x16x64_iu4,           kIndexedIntegers},
};

constexpr Direct kUnscaledRows[] = {
    {id::amdgcn_mfma_scale_f32_16x16x128_f8f6f4, v_mfma_f32_16x16x128_f8f6f4, kUnscaled},
    {id::amdgcn_mfma_scale_f32_32x32x64_f8f6f4,  v_mfma_f32_32x32x64_f8f6f4,  kUnscaled},
};
// clang-format on

constexpr RuleTable kRules{kRows};
constexpr RuleTable kUnscaledRules{kUnscaledRows};

/// Two scales that are the constant 0 stand for no scaling, and not for the least exponent.
bool asksForNoScales(const llvm::CallInst& call) {
  const auto isZero = [&](Role role) {
    const llvm::Value* argument = call.getArgOperand(std::ranges::find(kScaled, role) - kScaled.begin());
    return llvm::isa<llvm::ConstantInt>(argument) && llvm::cast<llvm::ConstantInt>(argument)->isZero();
  };
  return call.arg_size() == kScaled.size() && isZero(Source3) && isZero(Source4);
}

} // namespace

bool lowerMatrixIntrinsic(Context& cx, const llvm::CallInst& call) {
  const id::ID key = call.getIntrinsicID();
  return (asksForNoScales(call) && lowerDirect(cx, call, kUnscaledRules.findAll(key))) ||
         lowerDirect(cx, call, kRules.findAll(key));
}

} // namespace swell::import
