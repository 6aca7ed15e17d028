#include "import/Origins.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

namespace as = llvm::AMDGPUAS;

/// All that a kernel's plain pointer arguments may point into: the host's buffers, global variables and dynamic LDS.
constexpr uint8_t kOutsideObject = 1;
/// Most pointers are a few offsets from their root. Following so many costs less than remembering them.
constexpr unsigned kUnrememberedSteps = 8;

std::optional<ir::Space> findSpace(unsigned addressSpace) {
  switch (addressSpace) {
  case as::FLAT_ADDRESS: return ir::Space::Flat;
  case as::GLOBAL_ADDRESS: return ir::Space::Global;
  case as::REGION_ADDRESS:
  case as::LOCAL_ADDRESS: return ir::Space::Lds;
  case as::BUFFER_FAT_POINTER:
  case as::BUFFER_STRIDED_POINTER: return ir::Space::Buffer;
  case as::CONSTANT_ADDRESS:
  case as::CONSTANT_ADDRESS_32BIT: return ir::Space::Constant;
  case as::PRIVATE_ADDRESS: return ir::Space::Scratch;
  default: return std::nullopt;
  }
}

ir::Space declaredSpace(const llvm::Value& pointer) {
  const llvm::Type* type = pointer.getType();
  return type->isPointerTy() ? findSpace(type->getPointerAddressSpace()).value_or(ir::Space::Flat) : ir::Space::Flat;
}

/// The one pointer from which this is derived, if there is just one.
const llvm::Value* parentOf(const llvm::Value* pointer) {
  if (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(pointer))
    return llvm::cast<llvm::User>(pointer)->getOperand(0);
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(pointer))
    if (call->getIntrinsicID() == llvm::Intrinsic::amdgcn_make_buffer_rsrc ||
        call->getIntrinsicID() == llvm::Intrinsic::amdgcn_addrspacecast_nonnull ||
        call->getIntrinsicID() == llvm::Intrinsic::ptrmask)
      return call->getArgOperand(0);
  return nullptr;
}

Origin merge(const std::optional<Origin>& a, const Origin& b) {
  if (!a)
    return b;
  return {.space = a->space == b.space ? b.space : ir::Space::Flat,
          .object = a->object == b.object ? b.object : uint8_t{0},
          .isInvariant = a->isInvariant && b.isInvariant};
}

} // namespace

ir::Space spaceOf(unsigned addressSpace) {
  const std::optional<ir::Space> space = findSpace(addressSpace);
  if (!space)
    unsupported("an access to address space " + std::to_string(addressSpace));
  return *space;
}

Origin Origins::of(const llvm::Value* pointer) {
  ir::Space space = declaredSpace(*pointer);
  for (unsigned step = 0; step < kUnrememberedSteps; ++step) {
    const llvm::Value* parent = parentOf(pointer);
    if (parent == nullptr)
      break;
    pointer = parent;
    if (space == ir::Space::Flat)
      space = declaredSpace(*pointer);
  }
  const auto found = known_.find(pointer);
  Origin origin = found != known_.end() ? found->second : search(pointer);
  if (space != ir::Space::Flat)
    origin.space = space;
  return origin;
}

Origin Origins::search(const llvm::Value* pointer) {
  std::optional<Origin> origin;
  llvm::SmallSetVector<const llvm::Value*, 16> reached;
  reached.insert(pointer);
  for (size_t i = 0; i < reached.size(); ++i) {
    const llvm::Value* value = reached[i];
    if (const auto found = known_.find(value); found != known_.end())
      origin = merge(origin, found->second);
    else if (const llvm::Value* parent = parentOf(value))
      reached.insert(parent);
    else if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value))
      reached.insert_range(phi->operand_values());
    else if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(value))
      reached.insert_range(std::array{select->getTrueValue(), select->getFalseValue()});
    else if (!llvm::isa<llvm::UndefValue>(value))
      origin = merge(origin, known_[value] = ofRoot(*value));
  }
  // What holds for all the roots holds for the pointers on the way, which have only some of them.
  for (const llvm::Value* value : reached)
    if (!llvm::isa<llvm::UndefValue>(value))
      known_.try_emplace(value, origin.value_or(Origin{}));
  return origin.value_or(Origin{});
}

Origin Origins::ofRoot(const llvm::Value& root) {
  Origin origin{.space = declaredSpace(root)};
  bool isFromHost = false;
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&root)) {
    const bool isDistinct = argument->hasNoAliasAttr() || argument->hasByValAttr();
    origin.object = isDistinct ? newObject() : plan_.isKernel ? kOutsideObject : 0;
    origin.isInvariant = plan_.isKernel && isDistinct && argument->onlyReadsMemory() && origin.space != ir::Space::Lds;
    isFromHost = plan_.isKernel;
  } else if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&root)) {
    const bool isStaticLds = origin.space == ir::Space::Lds && !variable->getValueType()->isEmptyTy();
    origin.object = isStaticLds ? newObject() : kOutsideObject;
    origin.isInvariant = variable->isConstant() && origin.space != ir::Space::Lds;
  } else if (llvm::isa<llvm::AllocaInst>(root)) {
    origin.object = newObject();
  } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&root)) {
    isFromHost = load->getPointerAddressSpace() == as::CONSTANT_ADDRESS;
  }
  // The host cannot know an address in LDS or scratch.
  if (isFromHost && origin.space == ir::Space::Flat)
    origin.space = ir::Space::Global;
  return origin;
}

uint8_t Origins::newObject() { return lastObject_ < std::numeric_limits<uint8_t>::max() ? ++lastObject_ : 0; }

} // namespace swell::import
