// The llvm.amdgcn intrinsics that compute within a lane. Most are one machine instruction.
// Source: LLVM's IntrinsicsAMDGPU.td.
#include "import/arith/Conversions.h"
#include "import/arith/Direct.h"
#include "support/Error.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

#include <cfloat>

namespace swell::import {
namespace {

using ir::Op;
using ir::Type;
using enum ir::Op;
using enum Role;
namespace id = llvm::Intrinsic;

constexpr Roles kClamped = {Source0, Source1, Source2, Clamp};
constexpr Roles kWithSigns = {SignedA, Source0, SignedB, Source1, Source2, Clamp};
constexpr uint8_t kBothSigned = 3;

// clang-format off
constexpr Direct kDirectRows[] = {
    {id::amdgcn_rcp,         opcodes::kReciprocal},
    {id::amdgcn_rsq,         opcodes::kReciprocalRoot},
    {id::amdgcn_sqrt,        opcodes::kRoot},
    {id::amdgcn_exp2,        opcodes::kExp2},
    {id::amdgcn_log,         opcodes::kLog2},
    {id::amdgcn_sin,         opcodes::kSine},
    {id::amdgcn_cos,         opcodes::kCosine},
    {id::amdgcn_frexp_mant,  opcodes::kMantissa},
    {id::amdgcn_frexp_exp,   opcodes::kExponent},
    {id::amdgcn_class,       opcodes::kClass},
    {id::amdgcn_div_fmas,    opcodes::kDivisionFma},
    {id::amdgcn_fract,       FloatOpcodes{v_fract_f16, v_fract_f32, v_fract_f64}},
    {id::amdgcn_fmed3,       FloatOpcodes{v_med3_f16, v_med3_f32}},
    {id::amdgcn_trig_preop,  FloatOpcodes{.f64 = v_trig_preop_f64}},
    {id::amdgcn_fmad_ftz,    FloatOpcodes{v_mad_legacy_f16, v_mad_f32}},
    {id::amdgcn_log_clamp,   FloatOpcodes{.f32 = v_log_clamp_f32}},
    {id::amdgcn_rcp_legacy,  v_rcp_legacy_f32},
    {id::amdgcn_rsq_legacy,  v_rsq_legacy_f32},
    {id::amdgcn_fmul_legacy, v_mul_dx9_zero_f32},
    {id::amdgcn_fma_legacy,  v_fma_dx9_zero_f32},
    {id::amdgcn_cubeid,      v_cubeid_f32},
    {id::amdgcn_cubema,      v_cubema_f32},
    {id::amdgcn_cubesc,      v_cubesc_f32},
    {id::amdgcn_cubetc,      v_cubetc_f32},

    {id::amdgcn_cvt_off_f32_i4, v_cvt_off_f32_i4},
    {id::amdgcn_cvt_pk_i16,     v_cvt_pk_i16_i32},
    {id::amdgcn_cvt_pk_u16,     v_cvt_pk_u16_u32},
    {id::amdgcn_cvt_pk_u8_f32,  v_cvt_pk_u8_f32},
    {id::amdgcn_cvt_pknorm_i16, v_cvt_pk_norm_i16_f32},
    {id::amdgcn_cvt_pknorm_u16, v_cvt_pk_norm_u16_f32},
    {id::amdgcn_cvt_pkrtz,      v_cvt_pk_rtz_f16_f32},

    {id::amdgcn_alignbyte,       v_alignbyte_b32},
    {id::amdgcn_lerp,            v_lerp_u8},
    {id::amdgcn_sffbh,           v_cls_i32},
    {id::amdgcn_mulhi_i24,       v_mul_hi_i32_i24},
    {id::amdgcn_mulhi_u24,       v_mul_hi_u32_u24},
    {id::amdgcn_sad_u8,          v_sad_u8},
    {id::amdgcn_sad_hi_u8,       v_sad_hi_u8},
    {id::amdgcn_sad_u16,         v_sad_u16},
    {id::amdgcn_msad_u8,         v_msad_u8},
    {id::amdgcn_qsad_pk_u16_u8,  v_qsad_pk_u16_u8},
    {id::amdgcn_mqsad_pk_u16_u8, v_mqsad_pk_u16_u8},
    {id::amdgcn_mqsad_u32_u8,    v_mqsad_u32_u8},

    {id::amdgcn_ashr_pk_i8_i32,  v_ashr_pk_i8_i32},
    {id::amdgcn_ashr_pk_u8_i32,  v_ashr_pk_u8_i32},
    {id::amdgcn_prng_b32,        v_prng_b32},
    {id::amdgcn_bitop3,          v_bitop3_b32, {Source0, Source1, Source2, TruthTable}},

    {id::amdgcn_fdot2,            v_dot2_f32_f16,  kClamped},
    {id::amdgcn_fdot2_f32_bf16,   v_dot2_f32_bf16, kClamped},
    {id::amdgcn_fdot2c_f32_bf16,  v_dot2_f32_bf16, kClamped},
    {id::amdgcn_fdot2_f16_f16,    v_dot2_f16_f16},
    {id::amdgcn_fdot2_bf16_bf16,  v_dot2_bf16_bf16},
    {id::amdgcn_udot2,            v_dot2_u32_u16,  kClamped},
    {id::amdgcn_udot4,            v_dot4_u32_u8,   kClamped},
    {id::amdgcn_udot8,            v_dot8_u32_u4,   kClamped},
    {id::amdgcn_sdot2,            v_dot2_i32_i16,  kClamped},
    {id::amdgcn_sdot4,            v_dot4_i32_i8,   kClamped},
    {id::amdgcn_sdot4,            v_dot4_i32_iu8,  kClamped, kBothSigned},
    {id::amdgcn_sdot8,            v_dot8_i32_i4,   kClamped},
    {id::amdgcn_sdot8,            v_dot8_i32_iu4,  kClamped, kBothSigned},
    {id::amdgcn_sudot4,           v_dot4_i32_iu8,  kWithSigns},
    {id::amdgcn_sudot8,           v_dot8_i32_iu4,  kWithSigns},
    {id::amdgcn_dot4_f32_bf8_bf8, v_dot4_f32_bf8_bf8},
    {id::amdgcn_dot4_f32_bf8_fp8, v_dot4_f32_bf8_fp8},
    {id::amdgcn_dot4_f32_fp8_bf8, v_dot4_f32_fp8_bf8},
    {id::amdgcn_dot4_f32_fp8_fp8, v_dot4_f32_fp8_fp8},
};
// clang-format on

constexpr RuleTable kDirect{kDirectRows};

Words bitField(const IntegerOps& ops, Op op, Operands in) {
  if (ops.bits() == 64)
    return wordsOf(ops.builder().op64(op, Type::I64, {in[0][0], in[0][1], in[1][0], in[2][0]}));
  if (ops.bits() != 32)
    unsupported("a bit-field extract of neither 32 nor 64 bits");
  return {ops.builder().op(op, Type::I32, {in[0][0], in[1][0], in[2][0]})};
}

void lowerBitField(Context& cx, const llvm::CallInst& call) {
  const IntegerOps ops(cx.builder, cx.shapeOf(&call).elementBits);
  const Op op = call.getIntrinsicID() == id::amdgcn_sbfe ? ExtractS : ExtractU;
  mapElements(cx, call, 3, [&](Operands in) { return bitField(ops, op, in); });
}

void lowerPermute(Context& cx, const llvm::CallInst& call) {
  mapElements(cx, call, 3,
              [&](Operands in) { return Words{cx.builder.op(Permute, Type::I32, {in[0][0], in[1][0], in[2][0]})}; });
}

void lowerMultiply24(Context& cx, const llvm::CallInst& call) {
  const bool isSigned = call.getIntrinsicID() == id::amdgcn_mul_i24;
  const unsigned bits = cx.shapeOf(&call).elementBits;
  mapElements(cx, call, 2, [&](Operands in) {
    const auto half = [&](Op op) { return emitFor(cx, call, op, {in[0][0], in[1][0]}).result(); };
    const Words product{half(isSigned ? v_mul_i32_i24 : v_mul_u32_u24),
                        half(isSigned ? v_mul_hi_i32_i24 : v_mul_hi_u32_u24)};
    return IntegerOps(cx.builder, 64).resize(product, isSigned ? Sign::Signed : Sign::Unsigned, bits);
  });
}

/// The arguments are the dividend, the divisor, and whether to scale the first.
void lowerDivisionScale(Context& cx, const llvm::CallInst& call) {
  const Op op = opcodeFor(cx, call, opcodes::kDivisionScale);
  const auto source = [&](unsigned argument) { return ir::Tuple(cx.packed(call.getArgOperand(argument))); };
  const ir::Inst& scaling = emitFor(cx, call, op, {source(immediate(call, 2) != 0 ? 0 : 1), source(1), source(0)});
  cx.defineElements(call, resultsOf(scaling));
}

void lowerDivisionFixup(Context& cx, const llvm::CallInst& call) {
  opcodeFor(cx, call, opcodes::kReciprocal); // fails on a type that the target has no arithmetic for
  const FloatOps ops(cx.builder, computedAs(formatOf(call.getType())));
  mapElements(cx, call, 3,
              [&](Operands in) { return wordsOf(ops.fixQuotient(pairOf(in[0]), pairOf(in[2]), pairOf(in[1]))); });
}

void lowerFastDivision(Context& cx, const llvm::CallInst& call) {
  const FloatOps ops(cx.builder, Type::F32);
  mapElements(cx, call, 2, [&](Operands in) { return wordsOf(ops.divideFlushed(pairOf(in[0]), pairOf(in[1]))); });
}

void lowerClampedRoot(Context& cx, const llvm::CallInst& call) {
  const Op op = opcodeFor(cx, call, opcodes::kReciprocalRoot);
  const FloatOps ops(cx.builder, computedAs(formatOf(call.getType())));
  const double largest = ops.type() == Type::F64 ? DBL_MAX : ops.type() == Type::F32 ? FLT_MAX : 65504;
  mapElements(cx, call, 1, [&](Operands in) {
    const Float root = ops.machine(op, {pairOf(in[0])});
    return wordsOf(ops.maximumNumber(ops.minimumNumber(root, ops.constant(largest)), ops.constant(-largest)));
  });
}

constexpr IntrinsicRule kComposedRows[] = {
    {id::amdgcn_ubfe, lowerBitField},
    {id::amdgcn_sbfe, lowerBitField},
    {id::amdgcn_perm, lowerPermute},
    {id::amdgcn_mul_i24, lowerMultiply24},
    {id::amdgcn_mul_u24, lowerMultiply24},
    {id::amdgcn_div_scale, lowerDivisionScale},
    {id::amdgcn_fdiv_fast, lowerFastDivision},
    {id::amdgcn_rsq_clamp, lowerClampedRoot},
    {id::amdgcn_div_fixup, lowerDivisionFixup},
};
constexpr RuleTable kComposed{kComposedRows};

} // namespace

const ir::Inst& emitFor(Context& cx, const llvm::CallInst& call, Op op, std::span<const ir::Tuple> operands,
                        mc::Modifiers mods) {
  requireInstruction(cx, call, op);
  return cx.builder.machine(op, operands, mods);
}

bool lowerAluIntrinsic(Context& cx, const llvm::CallInst& call) {
  const IntrinsicRule* rule = kComposed.find(call.getIntrinsicID());
  if (rule != nullptr)
    rule->lower(cx, call);
  return rule != nullptr || lowerDirect(cx, call, kDirect.findAll(call.getIntrinsicID()));
}

} // namespace swell::import
