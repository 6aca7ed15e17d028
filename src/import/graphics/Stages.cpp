#include "import/graphics/Stages.h"

#include "import/CallingConvention.h"
#include "import/Texels.h"
#include "import/graphics/Chains.h"
#include "ir/BlockSplitter.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

using ir::Op;
using ir::Value;

/// By ir::ShaderStage.
constexpr llvm::CallingConv::ID kConventions[] = {llvm::CallingConv::AMDGPU_LS, llvm::CallingConv::AMDGPU_HS,
                                                  llvm::CallingConv::AMDGPU_ES, llvm::CallingConv::AMDGPU_GS,
                                                  llvm::CallingConv::AMDGPU_VS, llvm::CallingConv::AMDGPU_PS,
                                                  llvm::CallingConv::AMDGPU_CS};

constexpr unsigned kMostVgprs = 256;

// The bits of SPI_PS_INPUT_ENA. Source: Mesa's register descriptions.
constexpr unsigned kPixelInputs = 16;
constexpr uint16_t kPerspectiveWeights = 0xf, kAnyWeights = 0x7f, kPositionW = 1 << 11;
constexpr uint16_t kPerspectiveSample = 1;
constexpr unsigned kWeightVgprs = 2;

/// The hardware hangs if it computes no interpolation weights, or W without perspective ones.
bool lacksWeights(uint16_t inputs) {
  return (inputs & kAnyWeights) == 0 || ((inputs & kPerspectiveWeights) == 0 && (inputs & kPositionW) != 0);
}

/// Only the inputs that are read, or that the driver has named in advance, get registers.
void choosePixelInputs(const FunctionState& state, ir::Shader& shader) {
  const llvm::Function& source = state.source;
  shader.addressedInputs = source.getFnAttributeAsParsedInteger("InitialPSInputAddr");
  for (unsigned input = 0; const llvm::Argument& argument : source.args())
    if (!argument.hasInRegAttr() && input < kPixelInputs)
      shader.enabledInputs |= unsigned{!argument.use_empty()} << input++;
  shader.addressedInputs |= shader.enabledInputs;
  shader.exportsColor = source.getFnAttributeAsParsedInteger("amdgpu-color-export", 1) != 0;
  shader.exportsDepth = source.getFnAttributeAsParsedInteger("amdgpu-depth-export") != 0;
}

/// Mesa mends the enabled inputs itself, once it knows its prolog's. PAL does not.
void addWeights(const FunctionState& state, ir::Shader& shader, bool wereLacking) {
  if (wereLacking) {
    shader.addressedInputs |= kPerspectiveSample;
    shader.enabledInputs |= kPerspectiveSample;
  }
  if (state.module.abi == ir::Abi::Pal && lacksWeights(shader.enabledInputs))
    shader.enabledInputs |= shader.addressedInputs & -shader.addressedInputs;
}

/// Gives the first register of each argument, and counts them all. One that has none is not read.
llvm::SmallVector<Reg, 32> assignRegisters(const FunctionState& state, ir::Shader& shader) {
  const bool isPixel = shader.stage == ir::ShaderStage::Ps;
  if (isPixel)
    choosePixelInputs(state, shader);
  const bool needsWeights = isPixel && lacksWeights(shader.addressedInputs);
  unsigned sgprs = shader.userSgprs,
           vgprs = shader.isChained ? kFirstChainVgpr
                   : needsWeights   ? kWeightVgprs
                                    : 0,
           input = 0;
  llvm::SmallVector<Reg, 32> registers;
  for (const llvm::Argument& argument : state.source.args()) {
    const unsigned dwords = passedDwords(state.fn.target, argument.getType(), state.layout);
    if (argument.hasInRegAttr()) {
      registers.push_back(reg::sgpr(std::exchange(sgprs, sgprs + dwords)));
      continue;
    }
    registers.push_back(reg::vgpr(vgprs));
    if (!isPixel || input >= kPixelInputs || (shader.addressedInputs >> input & 1) != 0)
      vgprs += dwords;
    ++input;
  }
  if (sgprs > state.fn.target.processor->sgprs || vgprs > kMostVgprs)
    fail("its arguments do not fit in registers");
  if (isPixel)
    addWeights(state, shader, needsWeights);
  shader.sgprs = sgprs;
  shader.vgprs = vgprs;
  return registers;
}

/// The first `count` lanes.
ir::Tuple firstLanes(ir::Builder& builder, Value count) {
  const Value isAll = builder.compare(ir::IntPredicate::Eq, count, Value::constant(builder.function().target.waveSize));
  const Value zero = Value::constant(0);
  if (builder.function().target.waveSize == 32)
    return builder.select(isAll, Value::constant(~0U), builder.machine(Op::s_bfm_b32, {count, zero}).result());
  return builder.select(isAll, ir::Pair::constant(~uint64_t{0}),
                        builder.machine(Op::s_bfm_b64, {count, zero}).resultPair());
}

ir::Tuple initialLanes(FunctionState& state, const llvm::CallInst& call) {
  constexpr unsigned kCountBits = 7;
  if (call.getIntrinsicID() == llvm::Intrinsic::amdgcn_init_exec) {
    const ir::Pair lanes = state.pair(call.getArgOperand(0));
    return state.fn.target.waveSize == 32 ? ir::Tuple(lanes.lo) : ir::Tuple(lanes);
  }
  const auto* input = llvm::dyn_cast<llvm::Argument>(call.getArgOperand(0));
  if (input == nullptr || !input->hasInRegAttr())
    fail("llvm.amdgcn.init.exec.from.input needs an inreg argument");
  const Value field = state.builder.lshr(state.scalar(input), Value::constant(immediateOperand(call, 1) % 32));
  return firstLanes(state.builder, state.builder.zeroExtend(field, kCountBits));
}

/// Wherever in the entry block the call stands, it takes effect before all else.
void initializeExec(FunctionState& state) {
  for (const llvm::Instruction& inst : state.source.getEntryBlock()) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&inst);
    if (call == nullptr || (call->getIntrinsicID() != llvm::Intrinsic::amdgcn_init_exec &&
                            call->getIntrinsicID() != llvm::Intrinsic::amdgcn_init_exec_from_input))
      continue;
    ir::Tuple lanes = initialLanes(state, *call);
    lanes.back().joined = lanes.size() == 2;
    state.builder.append(state.fn.create(lanes.size() == 2 ? Op::s_mov_b64 : Op::s_mov_b32, {{state.fn.exec()}},
                                         std::span<const Value>(lanes)));
    ir::continueInNewBlock(state.builder);
  }
}

void appendResultRegisters(const Context& cx, llvm::Type* type, Reg& sgpr, Reg& vgpr,
                           llvm::SmallVectorImpl<Reg>& registers) {
  if (type->isAggregateType()) {
    const uint64_t members = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
    for (uint64_t i = 0; i < members && registers.size() <= reg::kEnd; ++i)
      appendResultRegisters(cx, type->getContainedType(type->isArrayTy() ? 0 : i), sgpr, vgpr, registers);
    return;
  }
  const bool isVector = type->getScalarType()->isFloatTy() || type->getScalarType()->isHalfTy() || type->isBFloatTy();
  for (unsigned dwords = passedDwords(cx.fn.target, type, cx.layout); dwords != 0; --dwords)
    registers.push_back(isVector ? vgpr++ : sgpr++);
}

} // namespace

std::optional<ir::ShaderStage> stageOf(const llvm::Function& function) {
  if (function.getCallingConv() == llvm::CallingConv::AMDGPU_CS_Chain ||
      function.getCallingConv() == llvm::CallingConv::AMDGPU_CS_ChainPreserve)
    return ir::ShaderStage::Cs;
  const auto* found = std::ranges::find(kConventions, function.getCallingConv());
  if (found == std::end(kConventions))
    return std::nullopt;
  return static_cast<ir::ShaderStage>(found - kConventions);
}

void enterShader(FunctionState& state) {
  // Mesa's first two SGPRs point to its scratch and ring descriptors.
  ir::Shader& shader =
      state.fn.shader.emplace(ir::Shader{.stage = *state.plan.stage,
                                         .userSgprs = static_cast<uint8_t>(state.module.abi == ir::Abi::Mesa ? 2 : 0),
                                         .hasEpilog = !state.source.getReturnType()->isVoidTy(),
                                         .maxGroupLanes = state.plan.bounds.maxGroupLanes});
  describeChains(state, shader);
  const llvm::SmallVector<Reg, 32> registers = assignRegisters(state, shader);

  Values inputs;
  const auto arrival = [&](Reg where) { return inputs.emplace_back(arrivingIn(state.fn, where)).plain(); };
  if (shader.userSgprs != 0)
    state.implicitBuffer = {arrival(reg::sgpr(0)), arrival(reg::sgpr(1))};
  for (const unsigned i : llvm::seq(countPreservedVgprs(state)))
    state.preservedVgprs.push_back(arrival(reg::vgpr(kFirstChainVgpr + i)));
  std::vector<Values> arguments(state.source.arg_size());
  for (const llvm::Argument& argument : state.source.args()) {
    const unsigned dwords = argument.use_empty() ? 0 : passedDwords(state.fn.target, argument.getType(), state.layout);
    const Reg first = registers[argument.getArgNo()];
    for (Reg where = first; where < first + dwords; ++where)
      arguments[argument.getArgNo()].push_back(reg::isVector(where) && !state.preservedVgprs.empty()
                                                   ? state.preservedVgprs[where - reg::vgpr(kFirstChainVgpr)]
                                                   : arrival(where));
  }
  state.builder.append(state.fn.create(Op::Inputs, inputs, {}));

  for (const llvm::Argument& argument : state.source.args())
    if (!argument.use_empty())
      defineFromPassedDwords(state, argument, arguments[argument.getArgNo()],
                             state.source.getAttributes().getParamAttrs(argument.getArgNo()));
  if (shader.isChained)
    enterChainedShader(state);
  initializeExec(state);
}

llvm::SmallVector<Reg, 16> shaderResultRegisters(const Context& cx) {
  llvm::SmallVector<Reg, 16> registers;
  Reg sgpr = reg::sgpr(0), vgpr = reg::vgpr(0);
  appendResultRegisters(cx, cx.source.getReturnType(), sgpr, vgpr, registers);
  if (sgpr > cx.fn.budget.sgprs - ir::Allocation::kTemporarySgprs || vgpr > reg::vgpr(cx.fn.budget.vgprs))
    fail("its result does not fit in registers");
  return registers;
}

} // namespace swell::import
