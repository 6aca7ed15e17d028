// Source: LLVM's IntrinsicsAMDGPU.td, and the chapters on data share operations of AMD's instruction set manuals.
#include "import/DataShare.h"

#include "import/Control.h"
#include "import/Memory.h"
#include "import/arith/Lowerings.h"
#include "mc/Immediates.h"

#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Op;
using ir::Tuple;
using ir::Value;
using llvm::CallInst;

/// M0 has sixteen bits for the size.
constexpr uint64_t kMostGdsBytes = 0xffff;
constexpr uint32_t kLargestOffset = 0xffff;

Value scalarOperand(Context& cx, const CallInst& call, unsigned index) {
  return readFirstLane(cx.builder, cx.scalar(call.getArgOperand(index)));
}

int32_t offsetOperand(const CallInst& call, unsigned index) {
  if (immediate(call, index) > kLargestOffset)
    fail(call.getCalledOperand()->getName().str() + " has an offset of more than 16 bits");
  return static_cast<int32_t>(immediate(call, index));
}

/// ds.append and ds.consume. The operands are the counter's address, which is uniform, and whether it is volatile.
void lowerLaneCount(FunctionState& state, const CallInst& call, Op op) {
  Address address = addressOf(state, call.getArgOperand(0), llvm::Align(4));
  if (address.access.space != ir::Space::Lds)
    refuseOnTarget(state, call);
  const Value place = state.builder.add(address.base().lo, dword(std::exchange(address.mods.imm, 0)));
  ir::Inst& count = state.builder.machine(op, {{}, {}, {}, readFirstLane(state.builder, place)}, address.mods);
  count.access = {.bytes = 4, .object = address.access.object, .space = ir::Space::Lds, .scope = ir::Scope::Wave};
  state.define(call, count.result());
}

/// The operands are any count of waves, and the number of the semaphore or barrier.
void lowerWaveSync(FunctionState& state, const CallInst& call, Op op) {
  constexpr unsigned kResourceShift = 16;
  constexpr unsigned kViolation = mc::hwreg::bits(mc::hwreg::kTrapStatus, 8, 1);
  ir::Builder& builder = state.builder;
  Tuple count;
  if (call.arg_size() == 2) {
    const Value waves = state.scalar(call.getArgOperand(0));
    // It is read as if it began a pair.
    count = state.fn.target.has(Feature::AlignedVgprTuples) ? waves.fixedTo(reg::vgpr(0)) : waves;
  }
  const Value resource = scalarOperand(state, call, call.arg_size() - 1);
  const bool isOffset = resource.isConstant() && resource.bits() <= kLargestOffset;
  const Value m0 = isOffset ? dword(0) : builder.shl(resource, dword(kResourceShift));
  const auto emit = [&] {
    builder.machine(op, {count, {}, {}, m0}, {.imm = isOffset ? static_cast<int32_t>(resource.bits()) : 0, .gds = 1});
  };
  if (!state.fn.target.has(Feature::GwsNeedsRetry))
    return emit();
  emitLoop(builder, {}, [&](Words&) {
    writeHardwareRegister(state, kViolation, dword(0));
    emit();
    return builder.compare(ir::IntPredicate::Ne, readHardwareRegister(state, kViolation), dword(0));
  });
}

/// Before gfx11, the instruction names the stage that runs it.
unsigned orderedCountStage(const FunctionState& state, const CallInst& call) {
  using enum ir::ShaderStage;
  constexpr ir::ShaderStage kStages[] = {Cs, Ps, Vs, Gs};
  if (state.fn.target.generation() >= Generation::Gfx11)
    return 0;
  const ir::ShaderStage* stage = std::ranges::find(kStages, state.plan.stage.value_or(Cs));
  if (stage == std::end(kStages))
    unsupported("in this shader stage, the intrinsic " + call.getCalledOperand()->getName().str());
  return stage - kStages;
}

/// The operands are M0, the data, three that mean nothing, the counter, and whether the wave releases it and is done.
template <bool kSwaps>
void lowerOrderedCount(FunctionState& state, const CallInst& call, Op op) {
  using mc::ImmediateField;
  constexpr ImmediateField kGivenIndex{"index", 0, 6}, kGivenDwords{"dwords", 24, 4};
  constexpr ImmediateField kIndex{"index", 2, 6}, kRelease{"release", 8, 1}, kDone{"done", 9, 1};
  constexpr ImmediateField kStage{"stage", 10, 2}, kSwap{"swap", 12, 1}, kMoreDwords{"dwords", 14, 2};
  const bool hasDwords = state.fn.target.has(Feature::OrderedCountDwords);
  const uint32_t counter = immediate(call, 5), moreDwords = hasDwords ? kGivenDwords.in(counter)-1 : 0;
  const uint32_t releases = immediate(call, 6), isDone = immediate(call, 7);
  if ((counter & ~kGivenIndex.mask() & ~(hasDwords ? kGivenDwords.mask() : 0)) != 0 || moreDwords > kMoreDwords.max())
    fail(call.getCalledOperand()->getName().str() + " has a bad index, or a count of dwords that is not 1 to 4");
  if (isDone > releases)
    fail(call.getCalledOperand()->getName().str() + " cannot be done with a counter that it does not release");
  const unsigned offset = kIndex.with(0, kGivenIndex.in(counter)) | kRelease.with(0, releases) | kDone.with(0, isDone) |
                          kStage.with(0, orderedCountStage(state, call)) | kSwap.with(0, kSwaps) |
                          kMoreDwords.with(0, moreDwords);
  const Value data = state.scalar(call.getArgOperand(1)), m0 = scalarOperand(state, call, 0);
  state.define(call,
               state.builder.machine(op, {data, {}, {}, m0}, {.imm = static_cast<int32_t>(offset), .gds = 1}).result());
}

/// The operands are the data and the register's offset.
void lowerStreamOutRegister(FunctionState& state, const CallInst& call, Op op) {
  if (!call.getType()->isIntegerTy(32) && !call.getType()->isIntegerTy(64))
    refuseOnTarget(state, call);
  const Value data = state.scalar(call.getArgOperand(0));
  const ir::Inst& update = state.builder.machine(op, {{}, data, {}}, {.imm = offsetOperand(call, 1), .gds = 1});
  state.definePacked(call, resultsOf(update));
}

/// The operands are the stack's address, the last node, the nodes to push, and the offset. The instruction updates the
/// address in place, and only its first result could be tied.
void lowerRayStack(FunctionState& state, const CallInst& call, Op op) {
  constexpr Reg kAddress = reg::vgpr(0);
  const Value address = state.scalar(call.getArgOperand(0)), last = state.scalar(call.getArgOperand(1));
  ir::Inst& stack =
      state.builder.machine(op, {address.fixedTo(kAddress), last, Tuple(state.packed(call.getArgOperand(2)))},
                            {.imm = offsetOperand(call, 3)});
  stack.results().back() = stack.results().back().fixedTo(kAddress);
  stack.access = {.bytes = 4, .space = ir::Space::Lds, .scope = ir::Scope::Wave};
  state.defineElements(call, resultsOf(stack));
}

struct DataShareRule {
  id::ID key;
  void (*lower)(FunctionState&, const CallInst&, Op);
  Op op;
};

constexpr DataShareRule kRows[] = {
    // clang-format off
    {id::amdgcn_ds_append,                   lowerLaneCount,           Op::ds_append},
    {id::amdgcn_ds_consume,                  lowerLaneCount,           Op::ds_consume},
    {id::amdgcn_ds_gws_init,                 lowerWaveSync,            Op::ds_gws_init},
    {id::amdgcn_ds_gws_barrier,              lowerWaveSync,            Op::ds_gws_barrier},
    {id::amdgcn_ds_gws_sema_br,              lowerWaveSync,            Op::ds_gws_sema_br},
    {id::amdgcn_ds_gws_sema_p,               lowerWaveSync,            Op::ds_gws_sema_p},
    {id::amdgcn_ds_gws_sema_v,               lowerWaveSync,            Op::ds_gws_sema_v},
    {id::amdgcn_ds_gws_sema_release_all,     lowerWaveSync,            Op::ds_gws_sema_release_all},
    {id::amdgcn_ds_ordered_add,              lowerOrderedCount<false>, Op::ds_ordered_count},
    {id::amdgcn_ds_ordered_swap,             lowerOrderedCount<true>,  Op::ds_ordered_count},
    {id::amdgcn_ds_add_gs_reg_rtn,           lowerStreamOutRegister,   Op::ds_add_gs_reg_rtn},
    {id::amdgcn_ds_sub_gs_reg_rtn,           lowerStreamOutRegister,   Op::ds_sub_gs_reg_rtn},
    {id::amdgcn_ds_bvh_stack_rtn,            lowerRayStack,            Op::ds_bvh_stack_rtn_b32},
    {id::amdgcn_ds_bvh_stack_push4_pop1_rtn, lowerRayStack,            Op::ds_bvh_stack_rtn_b32},
    {id::amdgcn_ds_bvh_stack_push8_pop1_rtn, lowerRayStack,            Op::ds_bvh_stack_push8_pop1_rtn_b32},
    {id::amdgcn_ds_bvh_stack_push8_pop2_rtn, lowerRayStack,            Op::ds_bvh_stack_push8_pop2_rtn_b64},
    // clang-format on
};
constexpr RuleTable kRules(kRows);

uint32_t withinGds(uint64_t bytes) {
  if (bytes > kMostGdsBytes)
    fail("it needs " + std::to_string(bytes) + " bytes of GDS, and the limit is " + std::to_string(kMostGdsBytes));
  return static_cast<uint32_t>(bytes);
}

} // namespace

bool lowerDataShareIntrinsic(FunctionState& state, const CallInst& call) {
  const DataShareRule* rule = kRules.find(call.getIntrinsicID());
  if (rule == nullptr)
    return false;
  requireInstruction(state, call, rule->op);
  rule->lower(state, call, rule->op);
  return true;
}

uint32_t addressInGds(Context& cx, const llvm::GlobalVariable& variable) {
  if (!cx.plan.isEntryPoint())
    unsupported("outside a kernel or a shader, the GDS variable '" + variable.getName().str() + "'");
  if (!variable.getValueType()->isSized() ||
      (variable.hasInitializer() && !llvm::isa<llvm::UndefValue>(variable.getInitializer())))
    fail("the GDS variable '" + variable.getName().str() + "' must have a size and no initial value");
  const llvm::Align alignment = cx.layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
  const uint32_t address = withinGds(llvm::alignTo(cx.fn.gdsBytes, alignment));
  cx.fn.gdsBytes = withinGds(address + cx.layout.getTypeAllocSize(variable.getValueType()));
  return address;
}

uint32_t reservedGdsBytes(const llvm::Function& function) {
  uint64_t bytes = 0;
  const llvm::StringRef text = function.getFnAttribute("amdgpu-gds-size").getValueAsString();
  if (!text.empty() && text.getAsInteger(0, bytes))
    fail("its attribute \"amdgpu-gds-size\" is not a number");
  return withinGds(bytes);
}

} // namespace swell::import
