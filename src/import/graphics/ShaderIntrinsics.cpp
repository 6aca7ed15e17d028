#include "import/graphics/ShaderIntrinsics.h"

#include "import/InlineAssembly.h"
#include "import/Texels.h"
#include "import/arith/Elements.h"
#include "ir/Lanes.h"
#include "mc/Immediates.h"
#include "mc/Syntax.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Op;
using ir::Tuple;
using ir::Value;
using llvm::CallInst;

constexpr unsigned kExportChannels = 4;
constexpr int32_t kBlendEven = 21, kBlendOdd = 22;
constexpr uint32_t kParameterP0 = 2;
/// `finalize` lowers these where it must.
constexpr uint32_t kNoValuWait = 15, kNoExportWait = 7;

[[noreturn]] void refuse(const CallInst& call, const std::string& where = "on this processor") {
  unsupported(where + ", the intrinsic " + call.getCalledOperand()->getName().str());
}

Value operand(Context& cx, const CallInst& call, unsigned index) {
  return cx.packed(call.getArgOperand(index)).front();
}

/// The last operand, for M0. It is nearly always an argument that is in an SGPR already.
Value lastAsScalar(Context& cx, const CallInst& call) {
  const Value value = operand(cx, call, call.arg_size() - 1);
  const bool isScalar = value.isTemp() && !cx.fn.isDivergent(value) && cx.fn.defOf(value) != nullptr &&
                        cx.fn.defOf(value)->op == Op::Inputs;
  return isScalar ? value : readFirstLane(cx.builder, value);
}

bool kills(const llvm::Function& source) {
  return llvm::any_of(llvm::instructions(source), [](const llvm::Instruction& inst) {
    const auto* call = llvm::dyn_cast<CallInst>(&inst);
    return call != nullptr && call->getIntrinsicID() == id::amdgcn_kill;
  });
}

/// A copy that stays in the vector unit even if the value is uniform.
Value copyInEachLane(FunctionState& state, Value value) {
  constexpr int32_t kSameLane = 0b11'10'01'00;
  mc::Modifiers mods{.imm = kSameLane, .dpp = mc::Dpp::Row16};
  mods.rowMask = mods.bankMask = 15;
  mods.boundCtrl = 1;
  Value old = Value::undef();
  old.tied = true;
  return state.builder.machine(Op::v_mov_b32, {value, old}, mods).result();
}

/// With two sources for blending, an export reads a pixel's second colour from the next lane, even if that is inactive.
/// So helper lanes compute the data too, or all lanes if some may have been killed.
/// Source: "RDNA 3 Instruction Set Architecture", 14.1, and LLVM's SIWholeQuadMode.cpp.
void computeInNeighbours(FunctionState& state, const CallInst& call, std::span<Tuple> channels) {
  Values data;
  for (const Tuple& channel : channels)
    llvm::append_range(data, channel);
  if (data.empty())
    return;
  state.fn.usesQuads = true;
  if (kills(*call.getFunction())) {
    state.fn.usesWholeWave = true;
    for (Value& dword : data)
      dword = copyInEachLane(state, dword);
    data = resultsOf(state.builder.emit(Op::WholeWave, ir::Type::I32, data.size(), data));
  } else {
    data = emitOpaque(state, ir::Bank::Vgpr, data);
  }
  data = resultsOf(state.builder.emit(Op::WholeQuad, ir::Type::I32, data.size(), data));
  for (Tuple& channel : llvm::reverse(channels))
    if (!channel.empty())
      channel = data.pop_back_val();
}

/// The operands are the target, the mask of channels, the data, done, and vm or the row.
void lowerExport(FunctionState& state, const CallInst& call, Op op) {
  // The compressed form and the valid mask went with the null target.
  const bool hasOldForms = state.fn.target.has(Feature::NullExport);
  const bool isCompressed = call.getIntrinsicID() == id::amdgcn_exp_compr,
             hasRow = call.getIntrinsicID() == id::amdgcn_exp_row;
  if ((hasOldForms ? hasRow : isCompressed) || state.shapeOf(call.getArgOperand(2)).bits() > 32)
    refuse(call);
  if (!mc::findRange(state.fn.target, mc::kExportTargets, immediateOperand(call, 0) & 0x3f))
    unsupported("on this processor, the export target " + std::to_string(immediateOperand(call, 0)));
  const unsigned sources = call.arg_size() - 4, channelsPerSource = kExportChannels / sources;
  llvm::SmallVector<Tuple, kExportChannels + 1> operands(kExportChannels);
  for (unsigned i = 0; i < sources; ++i)
    if ((immediateOperand(call, 1) >> i * channelsPerSource) % (1U << channelsPerSource) != 0)
      operands[i] = operand(state, call, 2 + i);
  mc::Modifiers mods{.imm = static_cast<int32_t>(immediateOperand(call, 0) & 0x3f),
                     .done = immediateOperand(call, 2 + sources),
                     .rowEnable = hasRow};
  if (mods.imm == kBlendEven || mods.imm == kBlendOdd)
    computeInNeighbours(state, call, operands);
  mods.setCompressed(isCompressed);
  mods.setValidMask(hasOldForms && immediateOperand(call, 3 + sources) != 0);
  if (hasRow)
    operands.push_back(lastAsScalar(state, call));
  state.builder.machine(op, operands, mods);
}

/// From the operands that give the channel and then the attribute.
int32_t attributeAt(const CallInst& call, unsigned index) {
  using namespace mc::attribute;
  if (immediateOperand(call, index) > kChannel.max() || immediateOperand(call, index + 1) > kLast)
    fail(call.getCalledOperand()->getName().str() + " names an attribute or a channel that does not exist");
  return static_cast<int32_t>(
      kNumber.with(kChannel.with(0, immediateOperand(call, index)), immediateOperand(call, index + 1)));
}

void lowerParameterLoad(FunctionState& state, const CallInst& call, Op op) {
  state.fn.usesQuads = state.fn.usesWholeWave = true;
  state.define(
      call, state.builder.machine(op, {lastAsScalar(state, call)}, {.imm = attributeAt(call, 0), .wait = kNoValuWait})
                .result());
}

void lowerDirectLoad(FunctionState& state, const CallInst& call, Op op) {
  if (state.shapeOf(&call).bits() > 32)
    refuse(call);
  ir::Inst& load = state.builder.machine(op, {lastAsScalar(state, call)});
  load.access = {.bytes = 4, .space = ir::Space::Lds};
  // It writes whole quads, which only code for all lanes may do.
  state.fn.usesWholeWave = true;
  state.definePacked(call, resultsOf(state.builder.emit(Op::WholeWave, ir::Type::I32, 1, {load.result()})));
}

/// The operands are the parameters, a weight and an addend, and for 16 bits whether they are the high halves.
void lowerInterpolation(FunctionState& state, const CallInst& call, Op op) {
  const bool addendIsParameter = infoOf(ir::toOpcode(op)).source(2).type == DataType::F16;
  const bool isHigh = call.arg_size() == 4 && immediateOperand(call, 3) != 0;
  const mc::Modifiers mods{.opSel = !isHigh ? 0U : addendIsParameter ? 0b101U : 0b001U, .wait = kNoExportWait};
  state.define(
      call, state.builder.machine(op, {operand(state, call, 0), operand(state, call, 1), operand(state, call, 2)}, mods)
                .result());
}

Value moveParameter(FunctionState& state, const CallInst& call, uint32_t parameter, int32_t attribute) {
  const auto imm = static_cast<int32_t>(mc::attribute::kParameter.with(attribute, parameter));
  return state.builder.machine(Op::v_interp_mov_f32, {lastAsScalar(state, call)}, {.imm = imm}).result();
}

void lowerParameterMove(FunctionState& state, const CallInst& call, Op) {
  if (immediateOperand(call, 0) > kParameterP0)
    fail("llvm.amdgcn.interp.mov names a parameter that does not exist");
  state.define(call, moveParameter(state, call, immediateOperand(call, 0), attributeAt(call, 1)));
}

/// The operands are any result of the first step, the weight, the channel, the attribute, for 16 bits the half, and M0.
void lowerInterpolationFromLds(FunctionState& state, const CallInst& call, Op op) {
  const Target& target = state.fn.target;
  const unsigned weight = infoOf(ir::toOpcode(op)).numSources - 1;
  llvm::SmallVector<Tuple, 3> operands{operand(state, call, weight)};
  int32_t imm = attributeAt(call, weight + 1);
  if (weight != 0)
    operands.push_back(operand(state, call, 0));
  if (op == Op::v_interp_p1ll_f16 && target.has(Feature::Lds16Banks)) {
    op = Op::v_interp_p1lv_f16;
    operands.push_back(moveParameter(state, call, kParameterP0, imm));
  }
  if (call.arg_size() == weight + 5)
    imm = static_cast<int32_t>(mc::attribute::kHigh.with(imm, immediateOperand(call, weight + 3)));
  operands.front().front().late = op == Op::v_interp_p1_f32 && target.has(Feature::Lds16Banks);
  operands.push_back(lastAsScalar(state, call));
  state.define(call, state.builder.machine(op, operands, {.imm = imm}).result());
}

void lowerKill(FunctionState& state, const CallInst& call, Op op) {
  state.fn.usesQuads = true;
  const Value survives = state.scalar(call.getArgOperand(0));
  if (!survives.isUndef() && survives != Value::boolean(true))
    state.builder.emit(op, ir::Type::None, 0, {survives});
}

void lowerIsLive(FunctionState& state, const CallInst& call, Op op) {
  state.fn.usesQuads = true;
  const Value live = state.builder.emit(op, ir::Type::Bool, 1, {}).result();
  state.fn.info(live).divergent = true;
  state.define(call, live);
}

/// A value's dwords, or its boolean.
Values slotsOf(Context& cx, const llvm::Value* value) {
  return cx.shapeOf(value).isBoolean() ? cx.elements(value) : cx.packed(value);
}

void defineFromSlots(Context& cx, const llvm::Value& value, const Values& slots) {
  if (cx.shapeOf(&value).isBoolean())
    cx.defineElements(value, slots);
  else
    cx.definePacked(value, slots);
}

/// A copy, whose operand more lanes compute than are active.
void lowerWiderCopy(FunctionState& state, const CallInst& call, Op op) {
  if (call.getType()->isAggregateType())
    refuse(call, "for an aggregate");
  (op == Op::WholeQuad ? state.fn.usesQuads : state.fn.usesWholeWave) = true;
  const Values slots = slotsOf(state, call.getArgOperand(0));
  const ir::Type type = state.shapeOf(&call).isBoolean() ? ir::Type::Bool : ir::Type::I32;
  defineFromSlots(state, call, resultsOf(state.builder.emit(op, type, slots.size(), slots)));
}

/// It asks for helper lanes only where a shader has them anyway.
void lowerSoftQuadCopy(FunctionState& state, const CallInst& call, Op op) {
  if (state.fn.isPixelShader())
    lowerWiderCopy(state, call, op);
  else
    state.defineAsPartOf(call, call.getArgOperand(0));
}

void lowerSetInactive(FunctionState& state, const CallInst& call, Op) {
  if (call.getType()->isAggregateType())
    refuse(call, "for an aggregate");
  const Values active = state.packed(call.getArgOperand(0)), inactive = state.packed(call.getArgOperand(1));
  Values results;
  for (size_t i = 0; i < active.size(); ++i)
    results.push_back(inAllLanes(state, active[i], inactive[i]));
  state.definePacked(call, results);
}

void lowerQuadVote(FunctionState& state, const CallInst& call, Op) {
  state.define(call, ir::anyInQuad(state.builder, state.scalar(call.getArgOperand(0))));
}

/// `enterShader` has done the work.
void checkInitExec(FunctionState& state, const CallInst& call, Op) {
  if (!state.fn.shader || !call.getParent()->isEntryBlock())
    refuse(call, "outside a shader's entry block");
}

void lowerImplicitBuffer(FunctionState& state, const CallInst& call, Op) {
  if (!state.implicitBuffer.lo.present())
    refuse(call, "outside a shader for Mesa");
  state.define(call, state.implicitBuffer);
}

struct Rule {
  id::ID key;
  void (*lower)(FunctionState&, const CallInst&, Op);
  Op op = Op::Copy;
};

constexpr Rule kRules[] = {
    // clang-format off
    {id::amdgcn_exp,                  lowerExport,               Op::exp},
    {id::amdgcn_exp_compr,            lowerExport,               Op::exp},
    {id::amdgcn_exp_row,              lowerExport,               Op::exp},

    {id::amdgcn_lds_param_load,       lowerParameterLoad,        Op::lds_param_load},
    {id::amdgcn_lds_direct_load,      lowerDirectLoad,           Op::lds_direct_load},
    {id::amdgcn_interp_inreg_p10,     lowerInterpolation,        Op::v_interp_p10_f32},
    {id::amdgcn_interp_inreg_p2,      lowerInterpolation,        Op::v_interp_p2_f32},
    {id::amdgcn_interp_inreg_p10_f16, lowerInterpolation,        Op::v_interp_p10_f16_f32},
    {id::amdgcn_interp_inreg_p2_f16,  lowerInterpolation,        Op::v_interp_p2_f16_f32},
    {id::amdgcn_interp_p10_rtz_f16,   lowerInterpolation,        Op::v_interp_p10_rtz_f16_f32},
    {id::amdgcn_interp_p2_rtz_f16,    lowerInterpolation,        Op::v_interp_p2_rtz_f16_f32},
    {id::amdgcn_interp_mov,           lowerParameterMove,        Op::v_interp_mov_f32},
    {id::amdgcn_interp_p1,            lowerInterpolationFromLds, Op::v_interp_p1_f32},
    {id::amdgcn_interp_p2,            lowerInterpolationFromLds, Op::v_interp_p2_attr_f32},
    {id::amdgcn_interp_p1_f16,        lowerInterpolationFromLds, Op::v_interp_p1ll_f16},
    {id::amdgcn_interp_p2_f16,        lowerInterpolationFromLds, Op::v_interp_p2_f16},

    {id::amdgcn_kill,                 lowerKill,                 Op::Kill},
    {id::amdgcn_wqm_demote,           lowerKill,                 Op::Demote},
    {id::amdgcn_ps_live,              lowerIsLive,               Op::IsLive},
    {id::amdgcn_live_mask,            lowerIsLive,               Op::IsLive},
    {id::amdgcn_wqm,                  lowerWiderCopy,            Op::WholeQuad},
    {id::amdgcn_softwqm,              lowerSoftQuadCopy,         Op::WholeQuad},
    {id::amdgcn_strict_wqm,           lowerWiderCopy,            Op::WholeWave},
    {id::amdgcn_strict_wwm,           lowerWiderCopy,            Op::WholeWave},
    {id::amdgcn_wwm,                  lowerWiderCopy,            Op::WholeWave},
    {id::amdgcn_set_inactive,         lowerSetInactive},
    {id::amdgcn_wqm_vote,             lowerQuadVote},

    {id::amdgcn_init_exec,            checkInitExec},
    {id::amdgcn_init_exec_from_input, checkInitExec},
    {id::amdgcn_implicit_buffer_ptr,  lowerImplicitBuffer},
    // clang-format on
};
constexpr RuleTable kRulesByIntrinsic(kRules);

} // namespace

bool lowerShaderIntrinsic(FunctionState& state, const CallInst& call) {
  const Rule* rule = kRulesByIntrinsic.find(call.getIntrinsicID());
  if (rule == nullptr)
    return false;
  const Target& target = state.fn.target;
  const Op op = rule->op == Op::v_interp_p2_f16 && !hasInstruction(target, Opcode::v_interp_p2_f16)
                    ? Op::v_interp_p2_legacy_f16
                    : rule->op;
  if (ir::isMachine(op) && !hasInstruction(target, ir::toOpcode(op)))
    refuse(call);
  rule->lower(state, call, op);
  return true;
}

} // namespace swell::import
