#include "import/Entry.h"

#include "import/CallingConvention.h"
#include "import/Frame.h"
#include "import/Memory.h"
#include "import/ScratchPlan.h"
#include "import/graphics/Chains.h"
#include "import/graphics/Stages.h"
#include "ir/Allocation.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>

namespace swell::import {
namespace {

using ir::HiddenInput;
using ir::Value;

constexpr unsigned kItemIdBits = 10;
constexpr uint32_t kItemIdMask = (1U << kItemIdBits) - 1;
constexpr unsigned kMostUserSgprs = 16;
constexpr unsigned kKernargAlignment = 16;
constexpr unsigned kHiddenArgumentAlignment = 8;
constexpr unsigned kDispatchPacketAlignment = 4;

/// Gathers the results of the Inputs instruction.
class Arrivals {
public:
  explicit Arrivals(FunctionState& state) : state_(state) {}

  Value in(Reg reg) { return results_.emplace_back(arrivingIn(state_.fn, reg)).plain(); }

  void hidden(HiddenInput input, Reg reg, unsigned dwords) {
    if (!state_.plan.inputs.has(input) || isArchitected(state_.fn.target, input))
      return;
    const Value low = in(reg);
    state_.hidden(input) = {low, dwords == 2 ? in(reg + 1) : Value()};
    const unsigned alignment = input == HiddenInput::KernargPtr ? kKernargAlignment
                               : input == HiddenInput::ImplicitArgPtr
                                   ? (state_.module.abi == ir::Abi::Hsa ? kHiddenArgumentAlignment : 4)
                               : input == HiddenInput::DispatchPtr ? kDispatchPacketAlignment
                                                                   : 1;
    state_.fn.info(low).knownZero = alignment - 1;
  }

  /// The hardware clears the fields that it does not set up. A caller may leave anything in those not asked for.
  void itemIds(Reg reg) {
    const FunctionPlan& plan = state_.plan;
    const unsigned dimensions = plan.isKernel ? state_.fn.kernel->registers(plan.target).itemDimensions : 3;
    uint32_t mayBeSet = plan.isKernel ? 0 : ~0U << 3 * kItemIdBits;
    for (unsigned i = 0; i < dimensions; ++i) {
      const bool isSetUp = plan.isKernel || plan.inputs.has(kItemIds[i]);
      mayBeSet |= (isSetUp ? std::bit_ceil(plan.bounds.maxItemId(i) + 1) - 1 : kItemIdMask) << i * kItemIdBits;
    }
    state_.itemIds = in(reg);
    state_.fn.info(state_.itemIds).knownZero = ~mayBeSet;
  }

  void separateItemIds(const ir::KernelRegisters& registers) {
    for (unsigned i = 0; i < registers.itemDimensions; ++i) {
      const Value id = state_.hidden(kItemIds[i]).lo = in(registers[kItemIds[i]]);
      state_.fn.info(id).knownZero = ~(std::bit_ceil(state_.plan.bounds.maxItemId(i) + 1) - 1);
    }
  }

  void finish() { state_.builder.append(state_.fn.create(ir::Op::Inputs, results_, {})); }

private:
  FunctionState& state_;
  Values results_;
};

void applyPromises(Context& cx, const llvm::Argument& argument) {
  if (const std::optional<llvm::ConstantRange> range = argument.getRange())
    assumeRange(cx, argument, *range);
  // An LDS argument's alignment is a request to the runtime, and so holds too.
  if (argument.getType()->isPointerTy())
    assumeAligned(cx, argument, argument.getParamAlign().valueOrOne());
}

/// Source: AMDGPUUsage, "Initial Kernel Execution State".
Value architectedGroupId(ir::Builder& builder, HiddenInput input) {
  const Reg holder = reg::kTtmp0 + (input == HiddenInput::GroupIdX ? 9 : 7);
  const Value ids = builder.machine(ir::Op::s_mov_b32, {Value::physical(holder)}).result();
  if (input == HiddenInput::GroupIdX)
    return ids;
  return input == HiddenInput::GroupIdY ? builder.zeroExtend(ids, 16) : builder.lshr(ids, Value::constant(16));
}

/// As a callee takes them.
Value packItemIds(FunctionState& state) {
  Value ids = Value::constant(0);
  for (unsigned i = 0; i < kItemIds.size() && state.hidden(kItemIds[i]).lo.present(); ++i)
    ids = state.builder.bitOr(ids, state.builder.shl(state.hidden(kItemIds[i]).lo, Value::constant(i * kItemIdBits)));
  return ids;
}

/// The leading `inreg` arguments arrive in user SGPRs, as far as those reach and as far as any is used.
unsigned countPreloadedDwords(const FunctionState& state) {
  if (!state.fn.target.has(Feature::KernargPreload) || state.module.abi != ir::Abi::Hsa)
    return 0;
  const unsigned room = kMostUserSgprs - state.fn.kernel->registers(state.fn.target).userSgprs;
  unsigned dwords = 0;
  for (const llvm::Argument& argument : state.source.args()) {
    const KernargLayout::Slot slot = state.plan.kernargs.arguments[argument.getArgNo()];
    const unsigned end = llvm::divideCeil(slot.offset + slot.size, 4U);
    if (!argument.hasInRegAttr() || argument.hasByRefAttr() || argument.getType()->isAggregateType() || end > room)
      break;
    if (!argument.use_empty())
      dwords = end;
  }
  return dwords;
}

/// Only an argument smaller than a dword can start within one.
void definePreloaded(FunctionState& state, const llvm::Argument& argument, uint32_t offset, const Values& preloaded) {
  const Shape shape = state.shapeOf(&argument);
  Values dwords(llvm::ArrayRef(preloaded).slice(offset / 4, shape.packedDwords()));
  dwords.front() = state.builder.lshr(dwords.front(), Value::constant(8 * (offset % 4)));
  state.definePacked(argument, dwords);
}

/// Gives the preloaded dwords.
Values receiveKernelInputs(FunctionState& state) {
  const Target& target = state.fn.target;
  const unsigned preloadedDwords = state.fn.kernel->preloadedDwords = countPreloadedDwords(state);
  const ir::KernelRegisters registers = state.fn.kernel->registers(target);
  Arrivals arrivals(state);
  for (HiddenInput input :
       {HiddenInput::DispatchPtr, HiddenInput::QueuePtr, HiddenInput::KernargPtr, HiddenInput::DispatchId})
    arrivals.hidden(input, registers[input], 2);
  Values preloaded;
  for (unsigned i = 0; i < preloadedDwords; ++i)
    preloaded.push_back(arrivals.in(registers.firstPreloaded + i));
  for (HiddenInput input : {HiddenInput::GroupIdX, HiddenInput::GroupIdY, HiddenInput::GroupIdZ})
    arrivals.hidden(input, registers[input], 1);
  if (target.has(Feature::PackedWorkItemIds))
    arrivals.itemIds(registers[HiddenInput::ItemIdX]);
  else
    arrivals.separateItemIds(registers);
  arrivals.finish();
  if (!target.has(Feature::PackedWorkItemIds))
    state.itemIds = packItemIds(state);
  return preloaded;
}

/// IR whose LDS has been laid out already finds it through a table, which this number indexes.
Value ldsKernelId(const FunctionState& state) {
  const llvm::MDNode* node = state.source.getMetadata(state.module.metadataKinds.ldsKernelId);
  const auto* id = node != nullptr && node->getNumOperands() == 1
                       ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(0))
                       : nullptr;
  return id != nullptr ? Value::constant(static_cast<uint32_t>(id->getLimitedValue())) : Value::undef();
}

void enterKernel(FunctionState& state) {
  state.hidden(HiddenInput::LdsKernelId).lo = ldsKernelId(state);
  const Values preloaded = receiveKernelInputs(state);
  const KernargLayout& layout = state.plan.kernargs;
  const ir::Pair kernargs = state.hidden(HiddenInput::KernargPtr);
  const auto addressAt = [&](uint32_t offset) { return state.builder.add(kernargs, ir::Pair::constant(offset)); };
  if (state.plan.inputs.has(HiddenInput::ImplicitArgPtr))
    state.hidden(HiddenInput::ImplicitArgPtr) = addressAt(layout.hiddenOffset);

  Address segment = Address::at(ir::Space::Constant, kernargs, kKernargAlignment);
  segment.access.invariant = true;
  for (const llvm::Argument& argument : state.source.args()) {
    if (argument.use_empty())
      continue;
    const auto [offset, size] = layout.arguments[argument.getArgNo()];
    if (!argument.hasByRefAttr()) {
      if (size != 0 && offset + size <= 4 * preloaded.size() && !argument.getType()->isAggregateType())
        definePreloaded(state, argument, offset, preloaded);
      else
        loadValue(state, segment + offset, argument);
      applyPromises(state, argument);
    } else if (const unsigned bits = state.shapeOf(&argument).bits(); bits == 64 || bits == 32) {
      const ir::Pair address = addressAt(offset);
      state.definePacked(argument, std::array{address.lo, address.hi});
    } else {
      unsupported("a byref argument in this address space");
    }
  }
}

/// An argument's dwords, given those that came in registers.
Values withStackDwords(FunctionState& state, Values dwords, const Signature::Argument& place) {
  if (place.stackBytes != 0) {
    const Address stack = Address::inScratch(frameAddress(state, 0), ir::convention::kStackAlignment);
    dwords.append(loadBytes(state, stack + place.stackOffset, place.stackBytes));
  }
  return dwords;
}

void enterFunction(FunctionState& state) {
  const llvm::AttributeList attributes = state.source.getAttributes();
  const Signature signature =
      Signature::of(state.fn.target, state.plan, *state.source.getFunctionType(), attributes, state.layout);
  state.fn.frameBytes = state.argumentBytes = signature.stackBytes;
  state.fn.resultVgprs = signature.resultDwords;

  Arrivals arrivals(state);
  for (const HiddenRegister& hidden : kHiddenRegisters)
    arrivals.hidden(hidden.input, hidden.reg, hidden.dwords);
  if (readsItemIds(state.plan.inputs))
    arrivals.itemIds(kItemIdRegister);
  if (signature.returnsInMemory)
    state.resultAddress = arrivals.in(reg::vgpr(0));
  std::vector<Values> inRegisters(signature.arguments.size());
  const size_t named = state.source.arg_size();
  for (const auto [index, place] : llvm::enumerate(signature.arguments))
    if (index == named || !state.source.getArg(index)->use_empty())
      for (Reg reg : place.registers)
        inRegisters[index].push_back(arrivals.in(reg));
  arrivals.finish();
  if (state.fn.runsWholeWave)
    state.entryLanes = enableAllLanes(state);

  for (const llvm::Argument& argument : state.source.args()) {
    const unsigned index = argument.getArgNo();
    if (argument.use_empty())
      continue;
    if (argument.hasByValAttr()) {
      state.define(argument, frameAddress(state, signature.arguments[index].stackOffset));
    } else if (index == 0 && state.fn.runsWholeWave) {
      state.define(argument, state.entryLanes);
    } else {
      const Values dwords = withStackDwords(state, inRegisters[index], signature.arguments[index]);
      const bool isExtended = !state.fn.hasGraphicsConvention;
      defineFromPassedDwords(state, argument, dwords,
                             isExtended ? attributes.getParamAttrs(index) : llvm::AttributeSet());
      applyPromises(state, argument);
    }
  }
  if (state.source.isVarArg()) {
    const Values list = withStackDwords(state, inRegisters[named], signature.arguments[named]);
    state.variableArguments = {list[0], list[1]};
  }
}

} // namespace

void lowerEntry(FunctionState& state) {
  state.builder.setBlock(0);
  if (!state.plan.takesHiddenInputs()) {
    state.hiddenInputs.fill({Value::undef(), Value::undef()});
    state.itemIds = Value::undef();
  }
  if (state.plan.stage)
    enterShader(state);
  else if (state.plan.isKernel)
    enterKernel(state);
  else
    enterFunction(state);
  if (state.fn.isEntryPoint())
    state.fn.scratchSource = scratchSourceOf(state.module, state.plan, state.fn);
}

void lowerHiddenInput(FunctionState& state, const llvm::CallInst& call, HiddenInput input) {
  const unsigned dimension = std::ranges::find(kItemIds, input) - kItemIds.begin();
  if (isArchitected(state.fn.target, input)) {
    state.define(call, architectedGroupId(state.builder, input));
  } else if (dimension == kItemIds.size()) {
    // As in llc, only a kernel has a kernarg pointer.
    const ir::Pair value = state.plan.inputs.has(input) ? state.hidden(input) : ir::Pair::constant(0);
    state.definePacked(call, std::array{value.lo, value.hi});
  } else if (state.plan.bounds.maxItemId(dimension) == 0) {
    state.define(call, Value::constant(0));
  } else if (state.plan.isKernel && state.hidden(input).lo.present()) {
    state.define(call, state.hidden(input).lo);
  } else {
    const Value shifted = state.builder.lshr(state.itemIds, Value::constant(dimension * kItemIdBits));
    state.define(call, state.builder.zeroExtend(shifted, kItemIdBits));
  }
}

} // namespace swell::import
