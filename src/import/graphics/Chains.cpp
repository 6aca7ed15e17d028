#include "import/graphics/Chains.h"

#include "import/AssemblyText.h"
#include "import/CallingConvention.h"
#include "import/Frame.h"
#include "import/Memory.h"
#include "import/arith/Lowerings.h"
#include "ir/BlockSplitter.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Op;
using ir::Value;

// The operands of llvm.amdgcn.cs.chain.
enum : uint8_t { kCallee, kLanes, kScalars, kVectors, kFlags, kVgprCount, kFallbackLanes, kFallback, kMostOperands };

constexpr unsigned kFewestPreservedVgprs = 24;

bool isIntrinsic(const llvm::Value& value, id::ID intrinsic) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return call != nullptr && call->getIntrinsicID() == intrinsic;
}

bool initializesWholeWave(const llvm::Function& function) {
  return llvm::any_of(function.getEntryBlock(),
                      [](const llvm::Instruction& inst) { return isIntrinsic(inst, id::amdgcn_init_whole_wave); });
}

bool endsInChain(const llvm::BasicBlock& block) {
  const llvm::Instruction* last = block.getTerminator()->getPrevNode();
  return last != nullptr && isIntrinsic(*last, id::amdgcn_cs_chain);
}

bool givesInactiveLanes(const llvm::Use& use) {
  return isIntrinsic(*use.getUser(), id::amdgcn_set_inactive_chain_arg) && use.getOperandNo() == 1;
}

/// Later code would copy and spill only the active lanes.
void keepWholeArguments(FunctionState& state) {
  Value active;
  for (const llvm::Argument& argument : state.source.args()) {
    if (llvm::none_of(argument.uses(), givesInactiveLanes))
      continue;
    if (!active.present())
      active = enableAllLanes(state);
    const Values dwords = state.packed(&argument);
    const Value place = state.wholeArguments[argument.getArgNo()] = allocateInFrame(state, 4 * dwords.size(), 4);
    storeBytes(state, Address::inScratch(place, 4), dwords, 4 * dwords.size());
  }
  if (active.present())
    restoreLanes(state, active);
}

/// The operands of the instructions that jump.
class Jump {
public:
  Jump(FunctionState& state, const llvm::CallInst& call) : state_(state), call_(call) {}

  /// Puts the first dwords of an operand of the call in SGPRs, and gives their name.
  std::string scalar(unsigned index, unsigned dwords, unsigned numResults) {
    const ir::Pair value = state_.zeroExtended(call_.getArgOperand(index));
    const std::string name = "$" + std::to_string(numResults + operands.size());
    operands.push_back(readFirstLane(state_.builder, value.lo));
    if (dwords == 2)
      operands.emplace_back(readFirstLane(state_.builder, value.hi)).joined = true;
    return name;
  }

  void passArguments() {
    const Values scalars = toPassedDwords(state_, call_.getArgOperand(kScalars), {});
    Values vectors = toPassedDwords(state_, call_.getArgOperand(kVectors), {});
    const ir::Function& fn = state_.fn;
    const bool hasDescriptor = !fn.target.has(Feature::ArchitectedScratch);
    const unsigned sgprs = !state_.plan.callees.empty() || state_.plan.callsIndirectly ? ir::convention::kReturnAddress
                           : hasDescriptor ? kChainDescriptor
                                           : fn.budget.sgprs - ir::Allocation::kTemporarySgprs;
    if (scalars.size() > sgprs || kFirstChainVgpr + vectors.size() > fn.budget.vgprs)
      fail("the arguments of llvm.amdgcn.cs.chain do not fit in registers");
    for (size_t i = vectors.size(); i < state_.preservedVgprs.size(); ++i)
      vectors.push_back(state_.preservedVgprs[i]);

    for (unsigned i = 0; i < scalars.size(); ++i)
      passIn(operands, reg::sgpr(i), scalars[i], state_.builder);
    for (unsigned i = 0; i < vectors.size(); ++i)
      passIn(operands, reg::vgpr(kFirstChainVgpr + i), vectors[i], state_.builder);
    if (hasDescriptor)
      passScratchDescriptor(state_, kChainDescriptor, operands);
  }

  Values operands;

private:
  FunctionState& state_;
  const llvm::CallInst& call_;
};

} // namespace

void describeChains(const FunctionState& state, ir::Shader& shader) {
  shader.isChained = llvm::is_contained(
      {llvm::CallingConv::AMDGPU_CS_Chain, llvm::CallingConv::AMDGPU_CS_ChainPreserve}, state.plan.convention);
  shader.chains = shader.stage == ir::ShaderStage::Cs && llvm::any_of(state.source, endsInChain);
  shader.keepsInactiveLanes = shader.isChained && shader.chains && !initializesWholeWave(state.source);
  if (shader.isChained)
    shader.userSgprs = 0;
}

unsigned countPreservedVgprs(FunctionState& state) {
  ir::Function& fn = state.fn;
  if (state.plan.convention != llvm::CallingConv::AMDGPU_CS_ChainPreserve || !fn.shader->chains)
    return 0;
  if (!state.plan.callees.empty() || state.plan.callsIndirectly)
    unsupported("a call or a dynamic alloca under amdgpu_cs_chain_preserve");
  fn.budget.vgprs = std::max<unsigned>(fn.shader->vgprs, kFirstChainVgpr + kFewestPreservedVgprs);
  fn.budget.freeVgprs = fn.budget.vgprs;
  return fn.budget.vgprs - kFirstChainVgpr;
}

void enterChainedShader(FunctionState& state) {
  keepWholeArguments(state);
  if (initializesWholeWave(state.source))
    state.entryLanes = enableAllLanes(state);
}

void lowerChain(FunctionState& state, const llvm::CallInst& call) {
  const unsigned maskDwords = state.fn.target.maskDwords();
  if (!state.fn.shader || !state.fn.shader->chains || !llvm::isa<llvm::UnreachableInst>(call.getNextNode()))
    unsupported("llvm.amdgcn.cs.chain anywhere but at an end of a compute shader");
  if (state.shapeOf(call.getArgOperand(kLanes)).bits() != state.fn.target.waveSize)
    fail("the mask of llvm.amdgcn.cs.chain is not as wide as the wave");
  const bool allocates = immediate(call, kFlags) != 0;
  if (immediate(call, kFlags) > 1 || call.arg_size() != (allocates ? kMostOperands : kVgprCount))
    fail("llvm.amdgcn.cs.chain has unknown flags, or not the operands that they ask for");

  Jump jump(state, call);
  const unsigned results = allocates ? 2 : 0;
  const std::string callee = jump.scalar(kCallee, 2, results), lanes = jump.scalar(kLanes, maskDwords, results);
  const std::string toExec = maskDwords == 2 ? "_b64 exec, " : "_b32 exec_lo, ";
  std::string text = "s_mov" + toExec + lanes + "\ns_setpc_b64 " + callee;
  if (allocates) {
    requireInstruction(state, call, Op::s_alloc_vgpr);
    text = "s_alloc_vgpr " + jump.scalar(kVgprCount, 1, results);
    text += "\ns_cselect" + toExec + lanes + ", " + jump.scalar(kFallbackLanes, maskDwords, results);
    text += "\ns_cselect_b64 $0, " + callee + ", " + jump.scalar(kFallback, 2, results) + "\ns_setpc_b64 $0";
  }
  jump.passArguments();
  emitAssembly(state, text, results, jump.operands);
}

void lowerInitWholeWave(FunctionState& state, const llvm::CallInst& call) {
  if (!state.fn.shader || !state.entryLanes.present() || !call.getParent()->isEntryBlock())
    unsupported("llvm.amdgcn.init.whole.wave outside the entry block of a chained shader");
  state.define(call, state.entryLanes);
}

void lowerInactiveFromArgument(FunctionState& state, const llvm::CallInst& call) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(call.getArgOperand(1));
  if (argument == nullptr || !state.wholeArguments.contains(argument->getArgNo()))
    fail("llvm.amdgcn.set.inactive.chain.arg needs an argument of a chained shader");
  Address place = Address::inScratch(state.wholeArguments[argument->getArgNo()], 4);
  place.access.invariant = true;
  Values dwords = state.packed(call.getArgOperand(0));
  const Values inactive = loadBytes(state, place, 4 * dwords.size());
  for (size_t i = 0; i < dwords.size(); ++i) {
    dwords[i] = state.builder.emit(Op::SetInactive, ir::Type::I32, 1, {dwords[i], inactive[i]}).result();
    state.fn.info(dwords[i]).divergent = true;
  }
  state.fn.usesWholeWave = true;
  state.definePacked(call, dwords);
}

Value enableAllLanes(Context& cx) {
  const Value lanes = cx.fn.addValue(ir::Bank::Mask);
  cx.fn.info(lanes).divergent = true;
  cx.builder.place(cx.fn.create(cx.fn.target.waveSize == 32 ? Op::s_or_saveexec_b32 : Op::s_or_saveexec_b64, {lanes},
                                {Value::boolean(true)}));
  ir::continueInNewBlock(cx.builder);
  return lanes;
}

void restoreLanes(Context& cx, Value lanes) {
  ir::continueInNewBlock(cx.builder);
  cx.builder.place(cx.fn.create(cx.fn.target.waveSize == 32 ? Op::s_mov_b32 : Op::s_mov_b64, {cx.fn.exec()}, {lanes}));
  ir::continueInNewBlock(cx.builder);
}

} // namespace swell::import
