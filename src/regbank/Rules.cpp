// The table of bank rules. The first row that matches wins.
#include "regbank/Rules.h"

#include "regbank/Lowerings.h"
#include "support/Error.h"

#include <algorithm>

namespace swell::regbank {
namespace {

using ir::Op;
using enum ir::Bank;
using enum ir::Type;
using enum Uniformity;
using Operands = ScalarOperands;

// clang-format off
constexpr BankRule kIntegerRules[] = {
    {.types = {I32, I64}, .when = Scalar, .result = Sgpr, .operands = Operands::All},
    {.types = V2I16, .when = Scalar, .lowering = unpackHalves},
    {.types = {I32, I64}, .result = Vgpr},
    {.types = V2I16, .needs = Op::v_pk_add_u16, .result = Vgpr},
    {.types = V2I16, .lowering = unpackHalves},
};

// The vector unit multiplies at a quarter of its rate, so a uniform product is worth reading a lane for. That also
// brings a uniform division back to the scalar unit after its reciprocal.
constexpr BankRule kMulRules[] = {
    {.types = I32, .when = Uniform, .result = Sgpr, .operands = Operands::All},
    {.types = I32, .result = Vgpr},
    {.types = I64, .when = Scalar, .needs = Op::s_mul_u64, .only = hasWideFactor, .result = Sgpr, .operands = Operands::All},
    {.types = I64, .when = Scalar, .lowering = multiplyByHalves},
    {.types = I64, .needs = Op::v_mad_u64_u32, .result = Vgpr},
    {.types = I64, .lowering = multiplyByHalves},
    {.types = V2I16, .when = Scalar, .lowering = unpackHalves},
    {.types = V2I16, .needs = Op::v_pk_mul_lo_u16, .result = Vgpr},
    {.types = V2I16, .lowering = unpackHalves},
};

constexpr BankRule kMulHiRules[] = {
    {.types = I32, .when = Uniform, .needs = Op::s_mul_hi_u32, .result = Sgpr, .operands = Operands::All},
    {.types = I32, .when = Uniform, .lowering = computeAndReadLane},
    {.types = I32, .result = Vgpr},
};

constexpr BankRule kLogicRules[] = {
    {.types = Bool, .result = Mask},
    {.types = I32, .when = Scalar, .result = Sgpr, .operands = Operands::All},
    {.types = I32, .result = Vgpr},
};

// A boolean is extended to an integer by a select between constants.
constexpr BankRule kSelectRules[] = {
    {.types = Bool, .only = hasUniformCondition, .result = Mask},
    {.types = Bool, .lowering = selectMaskByLogic},
    {.types = I32, .when = Scalar, .only = hasScalarCondition, .result = Sgpr, .operands = Operands::All},
    {.types = I32, .result = Vgpr},
};

constexpr BankRule kExtractRules[] = {
    {.types = {I32, I64}, .when = Scalar, .only = hasConstantField, .result = Sgpr, .operands = Operands::All},
    {.types = {I32, I64}, .when = Scalar, .lowering = packFieldOperands},
    {.types = I32, .result = Vgpr},
    {.types = I64, .only = hasConstantField, .lowering = extractFromHalves},
    {.types = I64, .lowering = extractByShifts},
};

constexpr BankRule kDwordRules[] = {
    {.types = I32, .when = Scalar, .result = Sgpr, .operands = Operands::All},
    {.types = I32, .result = Vgpr},
};

// What takes the scalar unit several instructions stays in a VGPR, uniform or not.
constexpr BankRule kVectorOnlyRules[] = {{.types = I32, .result = Vgpr}};

constexpr BankRule kSaturatingRules[] = {
    {.types = {I32, V2I16}, .needs = Op::v_add_nc_i32, .result = Vgpr},
    {.types = I32, .only = saturatesByClamp, .result = Vgpr},
    {.types = I32, .lowering = saturateDword},
    {.types = V2I16, .lowering = saturateHalves},
};

constexpr BankRule kIntegerCompareRules[] = {
    {.types = {I32, I64}, .when = Scalar, .result = Mask, .operands = Operands::All},
    {.types = I64, .only = comparesIndexWithScalar, .lowering = compareWithSaturatedBound},
    {.types = {I32, I64}, .result = Mask},
};

constexpr BankRule kFloatRules[] = {
    {.types = {F16, F32}, .when = Scalar, .needs = Op::s_add_f32, .result = Sgpr, .operands = Operands::All},
    {.types = {F16, F32, F64}, .result = Vgpr},
    {.types = V2F16, .needs = Op::v_pk_add_f16, .result = Vgpr},
    {.types = V2F16, .lowering = unpackFloatHalves},
};

constexpr BankRule kFloatCompareRules[] = {
    {.types = {F16, F32}, .when = Scalar, .needs = Op::s_cmp_lt_f32, .result = Mask, .operands = Operands::All},
    {.types = {F16, F32, F64}, .result = Mask},
};

constexpr BankRule kSignRules[] = {
    {.types = F64, .lowering = changeSignOfHighHalf},
    {.types = {F16, F32, V2F16}, .when = Scalar, .result = Sgpr, .operands = Operands::All},
    {.types = {F16, F32, V2F16}, .result = Vgpr},
};

// A uniform address in VGPRs is worth reading only for a load that would fill many more of them.
constexpr BankRule kLoadRules[] = {
    {.when = Scalar, .only = isScalarLoad, .lowering = widenOrSplitScalarLoad},
    {.when = Scalar, .needs = Op::s_load_u8, .only = isNarrowScalarLoad, .lowering = placeScalarLoad},
    {.when = Scalar, .only = isScalarLoadWithinDword, .lowering = loadEnclosingDword},
    {.when = Uniform, .only = isWideScalarLoad, .lowering = widenOrSplitScalarLoad},
    {.only = isTooWide, .lowering = splitAccess},
    {.only = isMisaligned, .lowering = splitBelowDword},
    {.only = hasIllegalAddress, .lowering = legalizeAddress},
    {.only = isBufferAccess, .result = Vgpr, .operands = Operands::Descriptor},
    {.only = hasBaseAndOffset, .result = Vgpr, .operands = Operands::Base},
    {.result = Vgpr},
};
constexpr std::span<const BankRule> kStoreRules = std::span(kLoadRules).last(6);
constexpr std::span<const BankRule> kAtomicRules = std::span(kLoadRules).last(4);

constexpr BankRule kCopyRules[] = {
    {.types = Bool, .result = Mask},
    {.when = Scalar, .result = Sgpr, .operands = Operands::All},
    {.result = Vgpr},
};

constexpr BankRule kOpaqueRules[] = {
    {.only = opaqueIsMask, .result = Mask},
    {.only = opaqueIsScalar, .result = Sgpr, .operands = Operands::All},
    {.result = Vgpr},
};

constexpr BankRule kReadFirstLaneRules[] = {{.when = Scalar, .lowering = forwardOperand}, {.result = Sgpr}};
constexpr BankRule kLoopValueRules[] = {{.result = Vgpr}};
constexpr BankRule kInverseBallotRules[] = {{.result = Mask, .operands = Operands::All}};
constexpr BankRule kScalarResultRules[] = {{.result = Sgpr}};
constexpr BankRule kFixedRegisterRules[] = {{.operands = Operands::Fixed}};
constexpr BankRule kNoRegisterRules[] = {{}};

#define TWIN(name) {Op::v_##name, Op::s_##name}
constexpr std::pair<Op, Op> kScalarCounterparts[] = {
    TWIN(cvt_f32_i32), TWIN(cvt_f32_u32), TWIN(cvt_i32_f32), TWIN(cvt_u32_f32), TWIN(cvt_f16_f32), TWIN(cvt_f32_f16),
    TWIN(ceil_f32), TWIN(floor_f32), TWIN(trunc_f32), TWIN(rndne_f32), TWIN(minimum_f32), TWIN(maximum_f32),
    TWIN(ceil_f16), TWIN(floor_f16), TWIN(trunc_f16), TWIN(rndne_f16), TWIN(minimum_f16), TWIN(maximum_f16),
    TWIN(cvt_pk_rtz_f16_f32),
    {Op::v_exp_f32, Op::v_s_exp_f32}, {Op::v_log_f32, Op::v_s_log_f32}, {Op::v_rcp_f32, Op::v_s_rcp_f32},
    {Op::v_rsq_f32, Op::v_s_rsq_f32}, {Op::v_sqrt_f32, Op::v_s_sqrt_f32},
};
#undef TWIN
// clang-format on

constexpr size_t indexOf(Op op) { return static_cast<size_t>(op) - static_cast<size_t>(Op::Phi); }

constexpr auto kRules = [] {
  std::array<std::span<const BankRule>, indexOf(Op::Count)> table;
  const auto use = [&](std::span<const BankRule> rules, std::initializer_list<Op> ops) {
    for (Op op : ops)
      table[indexOf(op)] = rules;
  };
  using enum Op;
  use(kIntegerRules, {Add, Sub, Shl, LShr, AShr, SMin, SMax, UMin, UMax});
  use(kMulRules, {Mul});
  use(kMulHiRules, {MulHiU, MulHiS});
  use(kLogicRules, {And, Or, Xor});
  use(kSelectRules, {Select});
  use(kExtractRules, {ExtractU, ExtractS});
  use(kDwordRules, {Abs, Pack, CountOnes, LeadingZeros, TrailingZeros, ReverseBits});
  use(kVectorOnlyRules, {FunnelShr, Permute});
  use(kSaturatingRules, {UAddSat, SAddSat, USubSat, SSubSat});
  use(kIntegerCompareRules, {ICmp});
  use(kFloatRules, {FAdd, FMul, Fma, FMin, FMax});
  use(kFloatCompareRules, {FCmp});
  use(kSignRules, {FNeg, FAbs});
  use(kLoadRules, {Load});
  use(kStoreRules, {Store});
  for (size_t i = indexOf(AtomicSwap); i <= indexOf(AtomicFMax); ++i)
    table[i] = kAtomicRules;
  use(kCopyRules, {Copy, Undefined});
  use(kOpaqueRules, {Opaque});
  use(kReadFirstLaneRules, {ReadFirstLane});
  use(kLoopValueRules, {LoopValue});
  use(kInverseBallotRules, {InverseBallot});
  use(kScalarResultRules, {Ballot, SymbolAddress, FrameBase, StackTop});
  use(kFixedRegisterRules, {Inputs, Call, Return});
  use(kNoRegisterRules, {Jump, Branch, Abandon, ScheduleBarrier, Assembly, PureAssembly});
  return table;
}();

constexpr bool shadows(const BankRule& earlier, const BankRule& later) {
  return earlier.types.hasAll(later.types) && earlier.when <= later.when &&
         (earlier.needs == Op::Count || earlier.needs == later.needs) &&
         (earlier.only == nullptr || earlier.only == later.only);
}

constexpr bool allReachable(std::span<const BankRule> rules) {
  for (size_t later = 1; later < rules.size(); ++later)
    for (const BankRule& earlier : rules.first(later))
      if (shadows(earlier, rules[later]))
        return false;
  return true;
}
static_assert(std::ranges::all_of(kRules, allReachable));

} // namespace

std::optional<Op> scalarCounterpartOf(const Target& target, const ir::Inst& inst) {
  if (!hasInstruction(target, Opcode::s_add_f32) || inst.mods != mc::Modifiers{})
    return std::nullopt;
  const auto* row = std::ranges::find(kScalarCounterparts, inst.op, &std::pair<Op, Op>::first);
  return row != std::end(kScalarCounterparts) && hasInstruction(target, toOpcode(row->second))
             ? std::optional(row->second)
             : std::nullopt;
}

const BankRule& findRule(const ir::Function& fn, const ir::Inst& inst, Uniformity uniformity) {
  for (const BankRule& rule : kRules[indexOf(inst.op)])
    if (rule.types.has(inst.type) && uniformity >= rule.when &&
        (rule.needs == Op::Count || hasInstruction(fn.target, toOpcode(rule.needs))) &&
        (rule.only == nullptr || rule.only(fn, inst)))
      return rule;
  unsupported("the operation " + std::string(nameOf(inst.op)) + " on this type, for which no bank rule matches");
}

} // namespace swell::regbank
