#include "import/Intrinsics.h"

#include "import/Addresses.h"
#include "import/Atomics.h"
#include "import/Barriers.h"
#include "import/BlockMemory.h"
#include "import/Buffers.h"
#include "import/Constants.h"
#include "import/Control.h"
#include "import/DataShare.h"
#include "import/Entry.h"
#include "import/FloatEnvironment.h"
#include "import/FormattedBuffers.h"
#include "import/Images.h"
#include "import/InlineAssembly.h"
#include "import/MaskedMemory.h"
#include "import/Stack.h"
#include "import/Transfers.h"
#include "import/Variadic.h"
#include "import/VectorIntrinsics.h"
#include "import/arith/Elements.h"
#include "import/graphics/Chains.h"
#include "import/graphics/ShaderIntrinsics.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/IntrinsicsR600.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Value;

/// A hint that Swell has no use for. Any result is undefined.
void ignore(FunctionState& state, const llvm::CallInst& call) {
  if (!call.use_empty())
    state.defineComponents(call, Components(countComponents(call.getType(), state.layout)));
}

void giveFirstOperand(FunctionState& state, const llvm::CallInst& call) {
  state.defineAsPartOf(call, call.getArgOperand(0));
}

void giveTrue(FunctionState& state, const llvm::CallInst& call) { state.define(call, Value::boolean(true)); }

void giveWaveSize(FunctionState& state, const llvm::CallInst& call) {
  state.define(call, Value::constant(state.fn.target.waveSize));
}

void giveStaticLdsSize(FunctionState& state, const llvm::CallInst& call) {
  state.define(call, Value::constant(state.plan.ldsBytes));
}

void lowerIsConstant(FunctionState& state, const llvm::CallInst& call) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(call.getArgOperand(0));
  state.define(call, Value::boolean(constant != nullptr && constant->isManifestConstant()));
}

/// The size is unknown: 0 if a lower bound is asked for, and otherwise all ones.
void lowerObjectSize(FunctionState& state, const llvm::CallInst& call) {
  const bool isLowerBound = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->isOne();
  state.defineElements(call, Values(state.shapeOf(&call).components(), Value::constant(isLowerBound ? 0 : ~0U)));
}

/// The mask is as wide as the part of the pointer to which offsets are added.
void lowerPointerMask(FunctionState& state, const llvm::CallInst& call) {
  Values pointers = state.elements(call.getArgOperand(0));
  const Values masks = state.elements(call.getArgOperand(1));
  const Shape shape = state.shapeOf(call.getArgOperand(1));
  const unsigned maskDwords = shape.elementComponents(), pointerDwords = pointers.size() / shape.elements;
  for (unsigned i = 0; i < masks.size(); ++i) {
    const unsigned bits = shape.elementBits - 32 * (i % maskDwords);
    Value& part = pointers[i / maskDwords * pointerDwords + i % maskDwords];
    part = state.builder.bitAnd(part, state.builder.bitOr(masks[i], dword(bits < 32 ? ~0U << bits : 0)));
  }
  state.defineElements(call, pointers);
}

/// Only other tokens and operand bundles read it, and Swell keeps convergent operations in their blocks anyway.
void ignoreToken(FunctionState&, const llvm::CallInst&) {}

/// With no operating system, a kernel's arguments start with the grid's size in groups and in items, and the group's.
template <unsigned kDword>
void lowerGridSize(FunctionState& state, const llvm::CallInst& call) {
  if (state.module.abi != ir::Abi::Unknown || !state.plan.isKernel ||
      !state.plan.inputs.has(ir::HiddenInput::KernargPtr))
    refuseIntrinsic(call);
  Address segment = Address::at(ir::Space::Constant, state.hidden(ir::HiddenInput::KernargPtr), 4);
  segment.access.invariant = true;
  loadValue(state, segment + 4 * kDword, call);
}

void lowerRelocatedConstant(FunctionState& state, const llvm::CallInst& call) {
  state.define(call, absoluteAddress(state, state.module.symbols.idOfRelocation(call), mc::SymbolRef::Abs32Lo));
}

template <ir::Space kSpace>
void lowerIsInSpace(FunctionState& state, const llvm::CallInst& call) {
  const Value high = state.pair(call.getArgOperand(0)).hi;
  state.define(call, state.builder.compare(ir::IntPredicate::Eq, high, aperture(state, kSpace)));
}

void lowerNonNullCast(FunctionState& state, const llvm::CallInst& call) {
  state.defineElements(call, computeSpaceCast(state, call, true));
}

void lowerArithmeticFence(FunctionState& state, const llvm::CallInst& call) {
  state.definePacked(call, emitOpaque(state, ir::Bank::Vgpr, state.packed(call.getArgOperand(0))));
}

struct IntrinsicRule {
  id::ID key;
  void (*lower)(FunctionState&, const llvm::CallInst&);
};

constexpr IntrinsicRule kIntrinsicRules[] = {
    // clang-format off
    {id::memcpy,                          lowerBlockMemory},
    {id::memcpy_inline,                   lowerBlockMemory},
    {id::memmove,                         lowerBlockMemory},
    {id::memset,                          lowerBlockMemory},
    {id::memset_inline,                   lowerBlockMemory},
    {id::experimental_memset_pattern,     lowerPatternFill},
    {id::amdgcn_make_buffer_rsrc,         lowerMakeResource},
    {id::amdgcn_s_buffer_load,            lowerScalarBufferLoad},

    {id::ptrmask,                         lowerPointerMask},
    {id::amdgcn_is_shared,                lowerIsInSpace<ir::Space::Lds>},
    {id::amdgcn_is_private,               lowerIsInSpace<ir::Space::Scratch>},
    {id::amdgcn_addrspacecast_nonnull,    lowerNonNullCast},
    {id::stacksave,                       lowerStackSave},
    {id::stackrestore,                    lowerStackRestore},
    {id::frameaddress,                    lowerFrameAddress},
    {id::returnaddress,                   lowerReturnAddress},
    {id::vastart,                         lowerListStart},
    {id::vacopy,                          lowerListCopy},
    {id::vaend,                           ignore},
    {id::amdgcn_cs_chain,                 lowerChain},
    {id::amdgcn_init_whole_wave,          lowerInitWholeWave},
    {id::amdgcn_set_inactive_chain_arg,   lowerInactiveFromArgument},

    {id::r600_read_ngroups_x,             lowerGridSize<0>},
    {id::r600_read_ngroups_y,             lowerGridSize<1>},
    {id::r600_read_ngroups_z,             lowerGridSize<2>},
    {id::r600_read_global_size_x,         lowerGridSize<3>},
    {id::r600_read_global_size_y,         lowerGridSize<4>},
    {id::r600_read_global_size_z,         lowerGridSize<5>},
    {id::r600_read_local_size_x,          lowerGridSize<6>},
    {id::r600_read_local_size_y,          lowerGridSize<7>},
    {id::r600_read_local_size_z,          lowerGridSize<8>},
    {id::amdgcn_reloc_constant,           lowerRelocatedConstant},

    {id::arithmetic_fence,                lowerArithmeticFence},
    {id::amdgcn_wavefrontsize,            giveWaveSize},
    {id::amdgcn_groupstaticsize,          giveStaticLdsSize},
    {id::is_constant,                     lowerIsConstant},
    {id::objectsize,                      lowerObjectSize},
    {id::allow_runtime_check,             giveTrue},
    {id::allow_ubsan_check,               giveTrue},
    {id::experimental_widenable_condition, giveTrue},

    {id::annotation,                      giveFirstOperand},
    {id::expect,                          giveFirstOperand},
    {id::expect_with_probability,         giveFirstOperand},
    {id::launder_invariant_group,         giveFirstOperand},
    {id::ptr_annotation,                  giveFirstOperand},
    {id::ssa_copy,                        giveFirstOperand},
    {id::strip_invariant_group,           giveFirstOperand},

    {id::experimental_convergence_anchor, ignoreToken},
    {id::experimental_convergence_entry,  ignoreToken},
    {id::experimental_convergence_loop,   ignoreToken},
    {id::amdgcn_dead,                     ignore},
    {id::amdgcn_s_buffer_prefetch_data,   ignore},
    {id::amdgcn_s_prefetch_data,          ignore},
    {id::amdgcn_unreachable,              ignore},
    {id::assume,                          ignore},
    {id::codeview_annotation,             ignore},
    {id::dbg_assign,                      ignore},
    {id::dbg_declare,                     ignore},
    {id::dbg_label,                       ignore},
    {id::dbg_value,                       ignore},
    {id::donothing,                       ignore},
    {id::experimental_noalias_scope_decl, ignore},
    {id::fake_use,                        ignore},
    {id::invariant_end,                   ignore},
    {id::invariant_start,                 ignore},
    {id::lifetime_end,                    ignore},
    {id::lifetime_start,                  ignore},
    {id::prefetch,                        ignore},
    {id::pseudoprobe,                     ignore},
    {id::sideeffect,                      ignore},
    {id::var_annotation,                  ignore},
    // clang-format on
};
constexpr RuleTable kIntrinsicRulesByIntrinsic(kIntrinsicRules);

} // namespace

bool lowerIntrinsic(FunctionState& state, const llvm::CallInst& call) {
  if (const IntrinsicRule* rule = kIntrinsicRulesByIntrinsic.find(call.getIntrinsicID())) {
    rule->lower(state, call);
    return true;
  }
  if (!llvm::Intrinsic::isTargetIntrinsic(call.getIntrinsicID()))
    return lowerControlIntrinsic(state, call) || lowerFloatEnvironment(state, call) || lowerMaskedAccess(state, call) ||
           lowerVectorIntrinsic(state, call);
  if (const std::optional<ir::HiddenInput> input = inputReadBy(call.getIntrinsicID())) {
    lowerHiddenInput(state, call, *input);
    return true;
  }
  return lowerShaderIntrinsic(state, call) || lowerFormattedBufferAccess(state, call) ||
         lowerImageIntrinsic(state, call) || lowerBufferAccess(state, call) || lowerTransfer(state, call) ||
         lowerBarrierIntrinsic(state, call) || lowerControlIntrinsic(state, call) ||
         lowerDataShareIntrinsic(state, call);
}

/// LLVM's reader upgrades all others.
void lowerRetiredIntrinsic(FunctionState& state, const llvm::CallInst& call) {
  const bool isUpdate = call.getType()->isIntegerTy(32) && call.arg_size() == 2 &&
                        call.getArgOperand(0)->getType()->isPointerTy() &&
                        call.getArgOperand(1)->getType() == call.getType();
  if (!isUpdate || !call.getCalledOperand()->getName().starts_with("llvm.amdgcn.global.atomic.csub"))
    refuseIntrinsic(call);
  lowerAtomicIntrinsic(state, call, ir::Op::AtomicSubSat);
}

void refuseIntrinsic(const llvm::CallInst& call) {
  unsupported("the intrinsic " + call.getCalledOperand()->getName().str());
}

} // namespace swell::import
