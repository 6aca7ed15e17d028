#include "import/Fences.h"

#include <llvm/IR/MemoryModelRelaxationAnnotations.h>

namespace swell::import {
namespace {

using ir::Scope;
using ir::Space;

struct NamedScope {
  llvm::StringRef name;
  Scope scope;
};

// Where there are no clusters, a cluster is as wide as the agent.
constexpr NamedScope kScopes[] = {{"", Scope::System},        {"agent", Scope::Agent},
                                  {"cluster", Scope::Agent},  {"workgroup", Scope::Workgroup},
                                  {"wavefront", Scope::Wave}, {"singlethread", Scope::Wave}};

struct SyncScope {
  Scope scope;
  bool isOneSpace; ///< an atomic orders only accesses to its own address space
};

SyncScope syncScopeOf(const FunctionState& state, const llvm::Instruction& inst) {
  const llvm::StringRef fullName = inst.getContext().getSyncScopeName(*llvm::getAtomicSyncScopeID(&inst)).value_or("");
  llvm::StringRef name = fullName;
  const bool isOneSpace = name == "one-as" ? name.consume_back("one-as") : name.consume_back("-one-as");
  const NamedScope* found = std::ranges::find(kScopes, name, &NamedScope::name);
  if (found == std::end(kScopes))
    unsupported("the synchronization scope '" + fullName.str() + "'");
  return {found->scope == Scope::Workgroup && state.isGroupOneWave() ? Scope::Wave : found->scope, isOneSpace};
}

llvm::AtomicOrdering orderingOf(const llvm::Instruction& inst) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&inst))
    return load->getOrdering();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&inst))
    return store->getOrdering();
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&inst))
    return update->getOrdering();
  return llvm::cast<llvm::AtomicCmpXchgInst>(inst).getMergedOrdering();
}

llvm::Type* accessedType(const llvm::Instruction& inst) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(inst) ? llvm::getLoadStoreType(&inst)
                                                          : inst.getOperand(1)->getType();
}

void emitFence(Context& cx, ir::Fence fence) { cx.builder.machine(ir::Op::fence, {}, {.imm = fence.pack()}); }

} // namespace

void lowerFence(FunctionState& state, const llvm::FenceInst& inst) {
  ir::Fence fence{.scope = syncScopeOf(state, inst).scope,
                  .acquire = llvm::isAcquireOrStronger(inst.getOrdering()),
                  .release = llvm::isReleaseOrStronger(inst.getOrdering())};
  constexpr llvm::StringRef kSpaces = "amdgpu-synchronize-as";
  const llvm::MMRAMetadata tags(inst);
  fence.global = tags.hasTag(kSpaces, "global");
  fence.lds = tags.hasTag(kSpaces, "local");
  if (!fence.global && !fence.lds)
    fence.global = fence.lds = true;
  emitFence(state, fence);
}

void completeIfVolatile(Context& cx, const Address& address) {
  const ir::MemoryAccess& access = address.access;
  if (access.isVolatile && access.scope == Scope::None && access.space != Space::Lds && access.space != Space::Scratch)
    emitFence(cx, {.scope = Scope::System, .global = true});
}

void OrderedAccess::begin(const llvm::Instruction& inst, Address& address) {
  const uint64_t bytes = state_.layout.getTypeStoreSize(accessedType(inst));
  if (bytes > 8)
    unsupported("an atomic access of " + std::to_string(bytes) + " bytes");
  if (bytes > address.access.alignment())
    unsupported("a misaligned atomic access");

  // No other lane sees scratch memory, and no other work-group sees LDS.
  const Space space = address.access.space;
  if (space == Space::Scratch)
    return;
  const auto [scope, isOneSpace] = syncScopeOf(state_, inst);
  address.access.scope = space == Space::Lds && !address.mods.gds ? std::min(scope, Scope::Workgroup) : scope;

  const ir::Fence fence{.scope = address.access.scope,
                        .global = !isOneSpace || space != Space::Lds,
                        .lds = !isOneSpace || space == Space::Lds || space == Space::Flat,
                        .ofLdsAtomic = isOneSpace && space == Space::Lds};
  const llvm::AtomicOrdering ordering = orderingOf(inst);
  // A sequentially consistent load counts as a release here, so that it waits for earlier stores.
  if (llvm::isReleaseOrStronger(ordering)) {
    ir::Fence before = fence;
    before.release = true;
    emitFence(state_, before);
  }
  after_ = fence;
  after_.acquire = llvm::isAcquireOrStronger(ordering) && !llvm::isa<llvm::StoreInst>(inst);
}

void OrderedAccess::finish() const {
  if (after_.acquire)
    emitFence(state_, after_);
  completeIfVolatile(state_, address_);
}

} // namespace swell::import
