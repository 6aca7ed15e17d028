#include "import/Memory.h"

#include "import/Addresses.h"
#include "import/Fences.h"
#include "import/Types.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

using ir::Space;
using ir::Value;

constexpr unsigned kWidestAccess = 64;
constexpr unsigned kStrictestAlignmentLog2 = 6;
constexpr unsigned kHiddenArgumentBytes = 256;
constexpr unsigned kDispatchPacketBytes = 64;

uint8_t alignmentLog2Of(uint64_t multiple) {
  return std::min<unsigned>(std::countr_zero(multiple), kStrictestAlignmentLog2);
}

/// Whether the bytes are in what the runtime sets up for the launch, where any lane may load whole dwords at any time.
bool isLaunchData(FunctionState& state, const Address& address, uint64_t bytes) {
  const auto isWithin = [&](ir::HiddenInput input, uint32_t size) {
    return address.base() == state.hidden(input) && address.mods.imm >= 0 && address.mods.imm + bytes <= size;
  };
  return isWithin(ir::HiddenInput::DispatchPtr, kDispatchPacketBytes) ||
         (state.fn.kernel ? isWithin(ir::HiddenInput::KernargPtr, state.fn.kernel->kernargBytes)
                          : isWithin(ir::HiddenInput::ImplicitArgPtr, kHiddenArgumentBytes));
}

RegisterArrays::Place placeOf(const Address& address) {
  return {address.array, address.base().lo, address.mods.imm, address.access.alignment()};
}

/// The size of the next access, when so many bytes are left.
unsigned nextAccess(unsigned bytes) { return bytes >= 4 ? std::min(bytes & ~3U, kWidestAccess) : bytes >= 2 ? 2 : 1; }

Values loadExactly(Context& cx, const Address& address, unsigned bytes) {
  Values dwords;
  for (unsigned done = 0, size = 0; done < bytes; done += size) {
    size = nextAccess(bytes - done);
    const ir::Inst& load = emitAccess(cx, ir::Op::Load, ir::Type::None, done == 0 ? address : address + done, size);
    if (size < 4 && address.access.signExtend)
      cx.fn.info(load.result()).signBits = 33 - 8 * size;
    else if (size < 4)
      cx.fn.info(load.result()).knownZero = ~0U << 8 * size;
    if (done % 4 != 0)
      dwords.back() = cx.builder.pack(dwords.back(), load.result());
    else
      dwords.append(resultsOf(load));
  }
  return dwords;
}

/// Loads the dwords around the bytes, which the scalar unit can do.
Values loadFromWholeDwords(Context& cx, Address address, unsigned bytes) {
  const unsigned skipped = address.mods.imm % 4;
  address.mods.imm -= static_cast<int32_t>(skipped);
  address.access.alignmentLog2 = std::max<uint8_t>(address.access.alignmentLog2, 2);
  Values dwords = loadExactly(cx, address, llvm::alignTo<4>(skipped + bytes));
  const Value shift = Value::constant(8 * skipped);
  for (unsigned i = 0; skipped != 0 && i < dwords.size(); ++i)
    dwords[i] = i + 1 < dwords.size()
                    ? cx.builder.op(ir::Op::FunnelShr, ir::Type::I32, {dwords[i + 1], dwords[i], shift})
                    : cx.builder.lshr(dwords[i], shift);
  dwords.truncate(llvm::divideCeil(bytes, 4));
  return dwords;
}

void applyKind(Address& address, const llvm::Instruction& inst, bool isVolatile) {
  address.access.isVolatile = isVolatile;
  // See ir/LdsCopies.h.
  address.access.nontemporal =
      address.access.space != Space::Lds && inst.hasMetadata(llvm::LLVMContext::MD_nontemporal);
}

bool isOnlySignExtended(const llvm::LoadInst& load) {
  const auto extendsSign = [](const llvm::User* user) { return llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(user); };
  return (load.getType()->isIntegerTy(8) || load.getType()->isIntegerTy(16)) && llvm::all_of(load.users(), extendsSign);
}

/// The dwords of `value` that an instruction has just made, and that stand for nothing else.
void addKnownZero(Context& cx, const llvm::Value& value, uint64_t zeros) {
  const std::span<const Component> components = cx.components(&value);
  for (unsigned i = 0; i < components.size(); ++i) {
    const ir::Inst* def = cx.fn.defOf(components[i].container());
    const bool isOwn = def != nullptr && (def->op == ir::Op::Load || def->op == ir::Op::Inputs);
    if (isOwn && components[i].byte() == 0)
      cx.fn.info(components[i].container()).knownZero |= static_cast<uint32_t>(zeros >> 32 * i);
  }
}

/// `pointer` is only needed if it is fat.
Address locate(Context& cx, Space space, unsigned addressSpace, SplitPointer split, std::span<const Value> pointer,
               llvm::Align alignment) {
  auto [base, displacement] = split;
  if (space == Space::Buffer) {
    // The resource's base has its share in the alignment, so the offset tells nothing.
    Address address = Address::at(space, {}, alignment.value());
    const std::span<const Value> resource = pointer.last(ir::buffer::kIndex);
    address.slots.assign(resource.begin(), resource.end());
    address.slots.append({pointer.size() > resource.size() + 1 ? pointer[1] : Value(), base.lo, Value::constant(0)});
    address.mods.imm = displacement;
    return address;
  }
  if (space == Space::Lds || space == Space::Scratch)
    base.hi = {};
  else if (!base.hi.present())
    base.hi = constantSpaceHighBits(cx);

  const uint32_t mayBeSet = ~cx.fn.knownZero(base.lo) | displacement | 1U << kStrictestAlignmentLog2;
  Address address = Address::at(space, base, std::max<uint64_t>(alignment.value(), mayBeSet & -mayBeSet));
  address.mods.imm = displacement;
  address.access.invariant = space == Space::Constant;
  if (addressSpace == llvm::AMDGPUAS::REGION_ADDRESS) {
    if (!cx.fn.target.has(Feature::Gds))
      unsupported("on this processor, an access to address space 2 (GDS)");
    address.mods.gds = 1;
  }
  return address;
}

} // namespace

Address Address::at(Space space, ir::Pair base, uint64_t alignment) {
  return {.slots = {base.lo, base.hi, Value()},
          .access = {.space = space, .alignmentLog2 = alignmentLog2Of(alignment)}};
}

void Address::setBase(ir::Pair base) {
  slots[isInBuffer() ? +ir::buffer::kOffset : +ir::address::kBase] = base.lo;
  if (!isInBuffer())
    slots[ir::address::kBaseHi] = base.hi;
}

Address Address::operator+(uint64_t bytes) const {
  Address result = *this;
  result.mods.imm += static_cast<int32_t>(bytes);
  result.access.alignmentLog2 = alignmentLog2Of(access.alignment() | bytes);
  return result;
}

Address Address::advanced(ir::Builder& builder, ir::Pair offset, unsigned step) const {
  Address result = *this;
  result.setBase(base().hi.present() ? builder.add(base(), offset) : ir::Pair{builder.add(base().lo, offset.lo)});
  result.access.alignmentLog2 = alignmentLog2Of(access.alignment() | step);
  return result;
}

Address addressOf(FunctionState& state, const llvm::Value* pointer, llvm::Align alignment) {
  const unsigned addressSpace = pointer->getType()->getPointerAddressSpace();
  const Space declared = spaceOf(addressSpace);
  const Origin origin = state.origins.of(pointer);
  Values fat;
  if (declared == Space::Buffer) {
    fat = state.elements(pointer);
    fat.truncate(state.shapeOf(pointer).components());
  }
  Address address = locate(state, declared == Space::Flat ? origin.space : declared, addressSpace,
                           readPointer(state, pointer), fat, alignment);
  address.array = origin.array;
  address.access.object = origin.object;
  address.access.invariant |= origin.isInvariant;
  return address;
}

Address addressOfElement(FunctionState& state, const llvm::Value* pointers, unsigned index, llvm::Align alignment) {
  const unsigned addressSpace = pointers->getType()->getPointerAddressSpace();
  const unsigned dwords = state.shapeOf(pointers).elementComponents();
  Values pointer;
  for (const Component& component : state.components(pointers).subspan(index * dwords, dwords))
    pointer.push_back(component.read(state.builder));
  return locate(state, spaceOf(addressSpace), addressSpace, {{pointer[0], dwords == 2 ? pointer[1] : Value()}}, pointer,
                alignment);
}

Address withLegalOffset(Context& cx, Address address, ir::Op op) {
  if (offsetRangeOf(cx.fn.target, ir::toOpcode(op)).has(address.mods.imm))
    return address;
  const int64_t offset = std::exchange(address.mods.imm, 0);
  return address.advanced(cx.builder, ir::Pair::constant(offset), address.access.alignment());
}

ir::Inst& emitAccess(Context& cx, ir::Op op, ir::Type type, const Address& address, unsigned bytes,
                     std::span<const Value> data) {
  llvm::SmallVector<Value, 24> operands(address.slots.begin(), address.slots.end());
  operands.append(data.begin(), data.end());
  ir::Inst& inst = cx.builder.emit(op, type, op == ir::Op::Store ? 0 : llvm::divideCeil(bytes, 4), operands);
  inst.mods = address.mods;
  inst.access = address.access;
  inst.access.bytes = bytes;
  if (op != ir::Op::Load || !inst.access.isPlain()) {
    inst.access.invariant = inst.access.unclobbered = inst.access.dereferenceable = false;
    if (inst.access.space == Space::Constant)
      inst.access.space = Space::Global;
  }
  inst.access.unclobbered |= inst.access.invariant;
  return inst;
}

Values loadHiddenArgument(Context& cx, uint32_t offset, unsigned dwords) {
  // Code object version 4 has the apertures in the queue, amd_queue_t.
  constexpr uint32_t kQueueSharedBase = 0x40, kQueuePrivateBase = 0x44;
  const bool isInQueue = cx.module.codeObjectVersion == 4;
  const ir::HiddenInput input = isInQueue ? ir::HiddenInput::QueuePtr : ir::HiddenInput::ImplicitArgPtr;
  if (!cx.plan.inputs.has(input))
    unsupported("outside HSA on " + std::string(cx.fn.target.processor->name) + ", a flat pointer to LDS or scratch");
  if (isInQueue && offset == hidden_argument::kQueuePointer)
    return {cx.hidden(input).lo, cx.hidden(input).hi};
  if (isInQueue)
    offset = offset == hidden_argument::kSharedBase ? kQueueSharedBase : kQueuePrivateBase;
  Address address = Address::at(Space::Constant, cx.hidden(input), 4) + offset;
  address.access.invariant = true;
  return loadExactly(cx, address, 4 * dwords);
}

Values loadBytes(FunctionState& state, const Address& address, unsigned bytes) {
  if (address.array != ir::kNone)
    return state.arrays.load(placeOf(address), bytes);
  if (address.access.space != Space::Constant || !address.access.isPlain() || !isLaunchData(state, address, bytes))
    return loadExactly(state, address, bytes);
  Address launchData = address;
  launchData.access.dereferenceable = true;
  launchData.access.signExtend = false;
  return loadFromWholeDwords(state, launchData, bytes);
}

void storeBytes(FunctionState& state, const Address& address, std::span<const Value> data, unsigned bytes) {
  if (address.array != ir::kNone)
    return state.arrays.store(placeOf(address), data, bytes);
  for (unsigned done = 0, size = 0; done < bytes; done += size) {
    size = nextAccess(bytes - done);
    Values part(llvm::ArrayRef(&data[done / 4], llvm::divideCeil(size, 4)));
    if (size < 4 && !part.front().isUndef())
      part.front() = state.builder.demand(Component(part.front(), done % 4).read(state.builder), (1U << 8 * size) - 1);
    if (!address.access.isPlain() || !llvm::all_of(part, std::mem_fn(&Value::isUndef)))
      emitAccess(state, ir::Op::Store, ir::Type::None, done == 0 ? address : address + done, size, part);
  }
}

void loadValue(FunctionState& state, const Address& address, const llvm::Value& result) {
  Components components;
  forEachMember(result.getType(), state.layout, [&](Shape shape, uint64_t offset) {
    unpack(state.builder, loadBytes(state, offset == 0 ? address : address + offset, shape.bytes()), shape, components);
  });
  state.defineComponents(result, components);
}

void storeValue(FunctionState& state, const Address& address, const llvm::Value* value) {
  forEachMemberOf(state.components(value), value->getType(), state.layout,
                  [&](Shape shape, uint64_t offset, std::span<const Component> member) {
                    Values dwords = pack(state.builder, member, shape);
                    if (shape.bits() % 8 != 0)
                      dwords.back() = state.builder.zeroExtend(dwords.back(), shape.bits() % 32);
                    storeBytes(state, offset == 0 ? address : address + offset, dwords, shape.bytes());
                  });
}

void lowerLoad(FunctionState& state, const llvm::LoadInst& load) {
  Address address = addressOf(state, load.getPointerOperand(), load.getAlign());
  applyKind(address, load, load.isVolatile());
  address.access.signExtend = isOnlySignExtended(load);
  address.access.invariant |= load.hasMetadata(llvm::LLVMContext::MD_invariant_load);
  address.access.unclobbered = load.hasMetadata(state.module.metadataKinds.noClobber);

  const OrderedAccess ordered(state, load, address);
  loadValue(state, address, load);
  ordered.finish();

  // What comes out of a register array is another instruction's result, of which this load promises nothing.
  if (address.array != ir::kNone)
    return;
  if (const llvm::MDNode* range = load.getMetadata(llvm::LLVMContext::MD_range))
    assumeRange(state, load, llvm::getConstantRangeFromMetadata(*range));
  if (const llvm::MDNode* alignment = load.getMetadata(llvm::LLVMContext::MD_align))
    assumeAligned(state, load,
                  llvm::Align(llvm::mdconst::extract<llvm::ConstantInt>(alignment->getOperand(0))->getZExtValue()));
}

void lowerStore(FunctionState& state, const llvm::StoreInst& store) {
  Address address = addressOf(state, store.getPointerOperand(), store.getAlign());
  applyKind(address, store, store.isVolatile());
  const OrderedAccess ordered(state, store, address);
  storeValue(state, address, store.getValueOperand());
  ordered.finish();
}

void assumeRange(Context& cx, const llvm::Value& value, const llvm::ConstantRange& range) {
  const unsigned bits = range.getBitWidth();
  if (value.getType()->isIntegerTy() && bits > 1 && bits <= 64)
    addKnownZero(cx, value, llvm::APInt::getBitsSetFrom(bits, range.getUnsignedMax().getActiveBits()).getZExtValue());
}

void assumeAligned(Context& cx, const llvm::Value& pointer, llvm::Align alignment) {
  if (pointer.getType()->isPointerTy() && cx.shapeOf(&pointer).bits() <= 64)
    addKnownZero(cx, pointer, alignment.value() - 1);
}

} // namespace swell::import
