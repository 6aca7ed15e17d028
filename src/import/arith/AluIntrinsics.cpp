// The llvm.amdgcn intrinsics that compute within a lane, and the matrix ones. Most are one machine instruction, whose
// sources are their arguments in order. Source: LLVM's IntrinsicsAMDGPU.td.
#include "import/arith/Conversions.h"
#include "import/arith/Lowerings.h"
#include "support/Error.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

#include <cfloat>

namespace swell::import {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;
using enum ir::Op;
namespace id = llvm::Intrinsic;

/// What the arguments beside the instruction's sources are.
enum class Extras : uint8_t {
  None,
  Clamp,      ///< the last one
  Signed,     ///< that too, and the integers that the instruction multiplies have signs
  SignFlags,  ///< that too, and each factor is preceded by whether it has a sign
  HighHalves, ///< the last one says in which half of each dword the accumulator is
};

struct Direct {
  unsigned key;
  FloatOpcodes opcodes; ///< by the type of the first argument
  Extras extras = Extras::None;

  constexpr Direct(unsigned key, FloatOpcodes opcodes) : key(key), opcodes(opcodes) {}
  constexpr Direct(unsigned key, Op op, Extras extras = Extras::None) : key(key), opcodes{op, op, op}, extras(extras) {}
};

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
    {id::amdgcn_div_fixup,   opcodes::kDivisionFixup},
    {id::amdgcn_fract,       FloatOpcodes{v_fract_f16, v_fract_f32, v_fract_f64}},
    {id::amdgcn_fmed3,       FloatOpcodes{v_med3_f16, v_med3_f32}},
    {id::amdgcn_trig_preop,  FloatOpcodes{.f64 = v_trig_preop_f64}},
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

    {id::amdgcn_fdot2,           v_dot2_f32_f16,  Extras::Clamp},
    {id::amdgcn_fdot2_f32_bf16,  v_dot2_f32_bf16, Extras::Clamp},
    {id::amdgcn_fdot2_f16_f16,   v_dot2_f16_f16},
    {id::amdgcn_fdot2_bf16_bf16, v_dot2_bf16_bf16},
    {id::amdgcn_udot4,           v_dot4_u32_u8,   Extras::Clamp},
    {id::amdgcn_udot8,           v_dot8_u32_u4,   Extras::Clamp},
    {id::amdgcn_sdot4,           v_dot4_i32_iu8,  Extras::Signed},
    {id::amdgcn_sdot8,           v_dot8_i32_iu4,  Extras::Signed},
    {id::amdgcn_sudot4,          v_dot4_i32_iu8,  Extras::SignFlags},
    {id::amdgcn_sudot8,          v_dot8_i32_iu4,  Extras::SignFlags},

    {id::amdgcn_wmma_f32_16x16x16_f16,        v_wmma_f32_16x16x16_f16},
    {id::amdgcn_wmma_f32_16x16x16_bf16,       v_wmma_f32_16x16x16_bf16},
    {id::amdgcn_wmma_f16_16x16x16_f16,        v_wmma_f16_16x16x16_f16,   Extras::HighHalves},
    {id::amdgcn_wmma_f16_16x16x16_f16_tied,   v_wmma_f16_16x16x16_f16,   Extras::HighHalves},
    {id::amdgcn_wmma_bf16_16x16x16_bf16,      v_wmma_bf16_16x16x16_bf16, Extras::HighHalves},
    {id::amdgcn_wmma_bf16_16x16x16_bf16_tied, v_wmma_bf16_16x16x16_bf16, Extras::HighHalves},
    {id::amdgcn_wmma_i32_16x16x16_iu8,        v_wmma_i32_16x16x16_iu8,   Extras::SignFlags},
    {id::amdgcn_wmma_i32_16x16x16_iu4,        v_wmma_i32_16x16x16_iu4,   Extras::SignFlags},
};
// clang-format on

constexpr RuleTable kDirect{kDirectRows};

[[noreturn]] void refuse(const Context& cx, const llvm::CallInst& call) {
  fail(std::string(cx.fn.target.processor->name) + " has no instruction for " +
       call.getCalledFunction()->getName().str());
}

/// Of the first argument. The opcodes of an intrinsic that takes integers are all the same.
Op opcodeFor(const Context& cx, const llvm::CallInst& call, FloatOpcodes opcodes) {
  if (opcodes.f16 == opcodes.f64 && opcodes.f16 == opcodes.f32)
    return opcodes.f32;
  const llvm::Type* type = call.getArgOperand(0)->getType();
  if (type->isVectorTy() || type->isBFloatTy())
    refuse(cx, call);
  return opcodes.of(computedAs(formatOf(type)));
}

mc::Modifiers modifiersFor(const llvm::CallInst& call, Op op, Extras extras) {
  mc::Modifiers mods;
  if (infoOf(ir::toOpcode(op)).format == Format::Vop3p)
    mods.opSelHi = 7;
  if (extras == Extras::None)
    return mods;
  const uint32_t last = immediate(call, call.arg_size() - 1);
  if (extras == Extras::HighHalves)
    mods.opSel = last << 2;
  else
    mods.clamp = last;
  if (extras == Extras::Signed || extras == Extras::SignFlags)
    mods.neg = extras == Extras::Signed ? 3 : immediate(call, 0) | immediate(call, 2) << 1;
  return mods;
}

ir::Tuple sourceFor(Context& cx, const llvm::CallInst& call, unsigned argument, const OperandInfo& operand) {
  const llvm::Value* value = call.getArgOperand(argument);
  if (operand.operandClass == OperandClass::LaneMask)
    return cx.scalar(value);
  Values dwords = cx.packed(value);
  // Only a matrix accumulator's width is open: 256 elements, each in a dword.
  if (dwords.size() != (operand.dwords != 0 ? operand.dwords : 256U / cx.fn.target.waveSize))
    refuse(cx, call);
  if (is16Bit(operand.type))
    dwords[0] = dwords[0].isConstant() ? cx.builder.zeroExtend(dwords[0], 16) : cx.builder.demand(dwords[0], 0xffff);
  for (Value& slot : dwords)
    slot.tied = operand.dwords == 0;
  return std::span<const Value>(dwords);
}

void lowerDirect(Context& cx, const llvm::CallInst& call, const Direct& row) {
  const Op op = opcodeFor(cx, call, row.opcodes);
  if (op == FloatOpcodes::kMissing)
    refuse(cx, call);
  // Mesa packs the channels that a shader does not write, too.
  if (op == Op::v_cvt_pk_rtz_f16_f32 && cx.scalar(call.getArgOperand(0)).isUndef() &&
      cx.scalar(call.getArgOperand(1)).isUndef())
    return cx.definePacked(call, std::array{Value::undef()});
  const InstructionInfo& info = infoOf(ir::toOpcode(op));
  llvm::SmallVector<ir::Tuple, 4> sources;
  for (unsigned i = 0; i < info.numSources; ++i)
    sources.push_back(
        sourceFor(cx, call, row.extras == Extras::SignFlags ? std::min(2 * i + 1, 4U) : i, info.source(i)));
  Values results;
  for (const Value& result : emitFor(cx, call, op, sources, modifiersFor(call, op, row.extras)).results())
    results.push_back(result.plain());
  if (call.getType()->isIntegerTy(1))
    return cx.define(call, results[0]);
  if (info.def(0).type == DataType::B16 && call.getType()->isIntegerTy())
    results = IntegerOps(cx.builder, 16).resize(results, Sign::Signed, call.getType()->getIntegerBitWidth());
  if (results.size() != cx.shapeOf(&call).packedDwords())
    refuse(cx, call);
  cx.definePacked(call, results);
}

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
  if (op == FloatOpcodes::kMissing)
    refuse(cx, call);
  const auto source = [&](unsigned argument) {
    return sourceFor(cx, call, argument, infoOf(ir::toOpcode(op)).source(0));
  };
  Values results;
  for (const Value& result :
       emitFor(cx, call, op, {source(immediate(call, 2) != 0 ? 0 : 1), source(1), source(0)}).results())
    results.push_back(result.plain());
  cx.defineElements(call, results);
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
    {id::amdgcn_ubfe, lowerBitField},          {id::amdgcn_sbfe, lowerBitField},
    {id::amdgcn_perm, lowerPermute},           {id::amdgcn_mul_i24, lowerMultiply24},
    {id::amdgcn_mul_u24, lowerMultiply24},     {id::amdgcn_div_scale, lowerDivisionScale},
    {id::amdgcn_fdiv_fast, lowerFastDivision}, {id::amdgcn_rsq_clamp, lowerClampedRoot},
};
constexpr RuleTable kComposed{kComposedRows};

} // namespace

const ir::Inst& emitFor(Context& cx, const llvm::CallInst& call, Op op, std::span<const ir::Tuple> operands,
                        mc::Modifiers mods) {
  if (!hasInstruction(cx.fn.target, ir::toOpcode(op)))
    refuse(cx, call);
  // A result whose width the table leaves open is as wide as its accumulator.
  return cx.builder.machine(op, operands, mods, operands.back().size());
}

bool lowerAluIntrinsic(Context& cx, const llvm::CallInst& call) {
  if (const Direct* row = kDirect.find(call.getIntrinsicID()))
    lowerDirect(cx, call, *row);
  else if (const IntrinsicRule* rule = kComposed.find(call.getIntrinsicID()))
    rule->lower(cx, call);
  else
    return false;
  return true;
}

} // namespace swell::import
