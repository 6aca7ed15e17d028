// The intrinsics that convert to and from floats of 8, 6 and 4 bits, with a scale or with stochastic rounding.
// Source: LLVM's IntrinsicsAMDGPU.td.
#include "import/arith/Direct.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

using enum ir::Op;
using enum Role;
namespace id = llvm::Intrinsic;

constexpr Roles kWiden = {Source0, SourcePart};
constexpr Roles kWidenScaled = {Source0, Source1, SourcePart};
constexpr Roles kNarrowTwo = {Source0, Source1, Source2, ResultHalf};
constexpr Roles kDither = {Source0, Source1, Source2, ResultByte};

// These take the old result first.
constexpr Roles kTwoIntoHalf = {Source2, Source0, Source1, ResultHalf};
constexpr Roles kTwoIntoByte = {Source2, Source0, Source1, ResultByte};
constexpr Roles kThreeIntoHalf = {Source3, Source0, Source1, Source2, ResultHalf};
constexpr Roles kThreeIntoByte = {Source3, Source0, Source1, Source2, ResultByte};
constexpr Roles kScaleIntoHalf = {Source2, Source0, Source1, SourcePart, ResultHalf};

// clang-format off
constexpr Direct kRows[] = {
    {id::amdgcn_cvt_f32_bf8,                   v_cvt_f32_bf8,                   kWiden},
    {id::amdgcn_cvt_f32_fp8,                   v_cvt_f32_fp8,                   kWiden},
    {id::amdgcn_cvt_pk_bf8_f32,                v_cvt_pk_bf8_f32,                kNarrowTwo},
    {id::amdgcn_cvt_pk_f32_bf8,                v_cvt_pk_f32_bf8,                kWiden},
    {id::amdgcn_cvt_pk_f32_fp8,                v_cvt_pk_f32_fp8,                kWiden},
    {id::amdgcn_cvt_pk_fp8_f32,                v_cvt_pk_fp8_f32,                kNarrowTwo},
    {id::amdgcn_cvt_scalef32_2xpk16_bf6_f32,   v_cvt_scalef32_2xpk16_bf6_f32},
    {id::amdgcn_cvt_scalef32_2xpk16_fp6_f32,   v_cvt_scalef32_2xpk16_fp6_f32},
    {id::amdgcn_cvt_scalef32_f16_bf8,          v_cvt_scalef32_f16_bf8,          kScaleIntoHalf},
    {id::amdgcn_cvt_scalef32_f16_fp8,          v_cvt_scalef32_f16_fp8,          kScaleIntoHalf},
    {id::amdgcn_cvt_scalef32_f32_bf8,          v_cvt_scalef32_f32_bf8,          kWidenScaled},
    {id::amdgcn_cvt_scalef32_f32_fp8,          v_cvt_scalef32_f32_fp8,          kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk32_bf16_bf6,    v_cvt_scalef32_pk32_bf16_bf6},
    {id::amdgcn_cvt_scalef32_pk32_bf16_fp6,    v_cvt_scalef32_pk32_bf16_fp6},
    {id::amdgcn_cvt_scalef32_pk32_bf6_bf16,    v_cvt_scalef32_pk32_bf6_bf16},
    {id::amdgcn_cvt_scalef32_pk32_bf6_f16,     v_cvt_scalef32_pk32_bf6_f16},
    {id::amdgcn_cvt_scalef32_pk32_f16_bf6,     v_cvt_scalef32_pk32_f16_bf6},
    {id::amdgcn_cvt_scalef32_pk32_f16_fp6,     v_cvt_scalef32_pk32_f16_fp6},
    {id::amdgcn_cvt_scalef32_pk32_f32_bf6,     v_cvt_scalef32_pk32_f32_bf6},
    {id::amdgcn_cvt_scalef32_pk32_f32_fp6,     v_cvt_scalef32_pk32_f32_fp6},
    {id::amdgcn_cvt_scalef32_pk32_fp6_bf16,    v_cvt_scalef32_pk32_fp6_bf16},
    {id::amdgcn_cvt_scalef32_pk32_fp6_f16,     v_cvt_scalef32_pk32_fp6_f16},
    {id::amdgcn_cvt_scalef32_pk_bf16_bf8,      v_cvt_scalef32_pk_bf16_bf8,      kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_bf16_fp4,      v_cvt_scalef32_pk_bf16_fp4,      kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_bf16_fp8,      v_cvt_scalef32_pk_bf16_fp8,      kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_bf8_bf16,      v_cvt_scalef32_pk_bf8_bf16,      kTwoIntoHalf},
    {id::amdgcn_cvt_scalef32_pk_bf8_f16,       v_cvt_scalef32_pk_bf8_f16,       kTwoIntoHalf},
    {id::amdgcn_cvt_scalef32_pk_bf8_f32,       v_cvt_scalef32_pk_bf8_f32,       kThreeIntoHalf},
    {id::amdgcn_cvt_scalef32_pk_f16_bf8,       v_cvt_scalef32_pk_f16_bf8,       kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_f16_fp4,       v_cvt_scalef32_pk_f16_fp4,       kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_f16_fp8,       v_cvt_scalef32_pk_f16_fp8,       kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_f32_bf8,       v_cvt_scalef32_pk_f32_bf8,       kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_f32_fp4,       v_cvt_scalef32_pk_f32_fp4,       kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_f32_fp8,       v_cvt_scalef32_pk_f32_fp8,       kWidenScaled},
    {id::amdgcn_cvt_scalef32_pk_fp4_bf16,      v_cvt_scalef32_pk_fp4_bf16,      kTwoIntoByte},
    {id::amdgcn_cvt_scalef32_pk_fp4_f16,       v_cvt_scalef32_pk_fp4_f16,       kTwoIntoByte},
    {id::amdgcn_cvt_scalef32_pk_fp4_f32,       v_cvt_scalef32_pk_fp4_f32,       kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_pk_fp8_bf16,      v_cvt_scalef32_pk_fp8_bf16,      kTwoIntoHalf},
    {id::amdgcn_cvt_scalef32_pk_fp8_f16,       v_cvt_scalef32_pk_fp8_f16,       kTwoIntoHalf},
    {id::amdgcn_cvt_scalef32_pk_fp8_f32,       v_cvt_scalef32_pk_fp8_f32,       kThreeIntoHalf},
    {id::amdgcn_cvt_scalef32_sr_bf8_bf16,      v_cvt_scalef32_sr_bf8_bf16,      kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_bf8_f16,       v_cvt_scalef32_sr_bf8_f16,       kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_bf8_f32,       v_cvt_scalef32_sr_bf8_f32,       kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_fp8_bf16,      v_cvt_scalef32_sr_fp8_bf16,      kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_fp8_f16,       v_cvt_scalef32_sr_fp8_f16,       kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_fp8_f32,       v_cvt_scalef32_sr_fp8_f32,       kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_pk32_bf6_bf16, v_cvt_scalef32_sr_pk32_bf6_bf16},
    {id::amdgcn_cvt_scalef32_sr_pk32_bf6_f16,  v_cvt_scalef32_sr_pk32_bf6_f16},
    {id::amdgcn_cvt_scalef32_sr_pk32_bf6_f32,  v_cvt_scalef32_sr_pk32_bf6_f32},
    {id::amdgcn_cvt_scalef32_sr_pk32_fp6_bf16, v_cvt_scalef32_sr_pk32_fp6_bf16},
    {id::amdgcn_cvt_scalef32_sr_pk32_fp6_f16,  v_cvt_scalef32_sr_pk32_fp6_f16},
    {id::amdgcn_cvt_scalef32_sr_pk32_fp6_f32,  v_cvt_scalef32_sr_pk32_fp6_f32},
    {id::amdgcn_cvt_scalef32_sr_pk_fp4_bf16,   v_cvt_scalef32_sr_pk_fp4_bf16,   kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_pk_fp4_f16,    v_cvt_scalef32_sr_pk_fp4_f16,    kThreeIntoByte},
    {id::amdgcn_cvt_scalef32_sr_pk_fp4_f32,    v_cvt_scalef32_sr_pk_fp4_f32,    kThreeIntoByte},
    {id::amdgcn_cvt_sr_bf16_f32,               v_cvt_sr_bf16_f32,               kTwoIntoHalf},
    {id::amdgcn_cvt_sr_bf8_f32,                v_cvt_sr_bf8_f32,                kDither},
    {id::amdgcn_cvt_sr_f16_f32,                v_cvt_sr_f16_f32,                kTwoIntoHalf},
    {id::amdgcn_cvt_sr_fp8_f32,                v_cvt_sr_fp8_f32,                kDither},
};
// clang-format on

constexpr RuleTable kRules{kRows};

} // namespace

bool lowerNarrowFloatIntrinsic(Context& cx, const llvm::CallInst& call) {
  return lowerDirect(cx, call, kRules.findAll(call.getIntrinsicID()));
}

} // namespace swell::import
