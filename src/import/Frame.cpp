#include "import/Frame.h"

#include "import/Overlays.h"
#include "import/Stack.h"
#include "ir/Allocation.h"

#include <llvm/IR/Instructions.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using ir::Value;

using ir::convention::kStackAlignment;

/// The stack is aligned, and far smaller than 1 MiB.
constexpr uint32_t kStackKnownZero = ~0U << 20 | (kStackAlignment - 1);

void requireSupported(const llvm::AllocaInst& alloca) {
  if (alloca.getAllocatedType()->isScalableTy())
    unsupported("an alloca of a scalable type");
  if (alloca.getAddressSpace() != llvm::AMDGPUAS::PRIVATE_ADDRESS)
    unsupported("an alloca outside address space 5");
}

uint64_t bytesOf(const llvm::AllocaInst& alloca, const llvm::DataLayout& layout) {
  const std::optional<llvm::TypeSize> size = alloca.getAllocationSize(layout);
  return size ? size->getFixedValue() : std::numeric_limits<uint64_t>::max();
}

void placeTogether(FunctionState& state, std::span<const llvm::AllocaInst* const> overlay) {
  uint64_t bytes = 0, alignment = 1;
  for (const llvm::AllocaInst* alloca : overlay) {
    bytes = std::max(bytes, bytesOf(*alloca, state.layout));
    alignment = std::max(alignment, alloca->getAlign().value());
  }
  const Value address = allocateInFrame(state, bytes, alignment);
  for (const llvm::AllocaInst* alloca : overlay) {
    state.origins.setSameObject(*alloca, *overlay.front());
    state.define(*alloca, address);
  }
}

} // namespace

Value stackAddress(Context& cx, Value address) {
  cx.fn.info(address).knownZero = kStackKnownZero;
  return address;
}

Value frameAddress(Context& cx, uint32_t offset) {
  if (cx.plan.isEntryPoint())
    return Value::constant(offset);
  const Value base = stackAddress(cx, cx.builder.op(ir::Op::FrameBase, ir::Type::I32, {}));
  return cx.builder.add(base, Value::constant(offset), ir::flag::NoUnsignedWrap | ir::flag::NoSignedWrap);
}

Value allocateInFrame(Context& cx, uint64_t bytes, uint64_t alignment) {
  // Only a kernel knows where its frame is. Other functions find stricter alignment as they run.
  const uint64_t certain = cx.plan.isEntryPoint() ? alignment : std::min<uint64_t>(alignment, kStackAlignment);
  const uint64_t slack = alignment - certain;
  const uint64_t offset = llvm::alignTo(cx.fn.frameBytes, std::max<uint64_t>(certain, 4));
  const uint64_t limit = cx.fn.target.maxScratchBytes();
  if (bytes > limit || offset + slack + bytes > limit)
    fail("its private variables need more than the " + std::to_string(limit) +
         " bytes of scratch memory that a lane has");
  cx.fn.frameBytes = llvm::alignTo<4>(offset + slack + bytes);
  const Value address = frameAddress(cx, offset + slack);
  return slack == 0 ? address : cx.builder.bitAnd(address, Value::constant(-alignment));
}

void placeStaticAllocas(FunctionState& state) {
  llvm::SmallVector<const llvm::AllocaInst*> inFrame;
  for (const llvm::Instruction& inst : state.source.getEntryBlock()) {
    const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&inst);
    if (alloca == nullptr || !alloca->isStaticAlloca() || alloca->use_empty())
      continue;
    requireSupported(*alloca);
    if (const std::optional<uint32_t> array =
            state.arrays.tryAdd(*alloca, bytesOf(*alloca, state.layout), state.layout)) {
      state.origins.setArray(*alloca, *array);
      state.define(*alloca, Value::constant(0));
    } else {
      inFrame.push_back(alloca);
    }
  }
  if (!inFrame.empty())
    for (const std::vector<const llvm::AllocaInst*>& overlay : findOverlays(inFrame))
      placeTogether(state, overlay);
}

void lowerAlloca(FunctionState& state, const llvm::AllocaInst& alloca) {
  if (alloca.isStaticAlloca())
    return;
  requireSupported(alloca);
  lowerDynamicAlloca(state, alloca);
}

} // namespace swell::import
