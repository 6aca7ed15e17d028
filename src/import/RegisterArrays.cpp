#include "import/RegisterArrays.h"

#include "import/Vectors.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

namespace swell::import {
namespace {

using ir::Value;

constexpr uint64_t kLargestArray = 32 * 4;
/// An access at a variable offset takes about one select for each dword that it may touch. Beyond so many, scratch
/// memory is faster.
constexpr uint64_t kMostSelects = 16;
/// The phis that a function's arrays may need, were every dword live in every block.
constexpr uint64_t kMostPhis = 1 << 18;

/// The bytes that `use` reads or writes through its pointer, if it is an access that registers can serve.
std::optional<uint64_t> accessedBytes(const llvm::Use& use, const llvm::DataLayout& layout) {
  const llvm::User* user = use.getUser();
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(user); load != nullptr && load->isSimple())
    return layout.getTypeStoreSize(load->getType()).getKnownMinValue();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user); store != nullptr && store->isSimple())
    if (use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex())
      return layout.getTypeStoreSize(store->getValueOperand()->getType()).getKnownMinValue();
  if (const auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(user); call != nullptr && !call->isVolatile())
    if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call->getLength()))
      return length->getLimitedValue();
  return std::nullopt;
}

bool suitsVariableOffset(const llvm::User& user, uint64_t bytes, uint64_t arrayBytes, llvm::Align arrayAlignment) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(user) || llvm::getLoadStoreType(&user)->isAggregateType())
    return false;
  const uint64_t step = std::min(llvm::getLoadStoreAlignment(&user), arrayAlignment).value();
  if (bytes < 4)
    return bytes <= step && llvm::divideCeil(arrayBytes, 4) <= kMostSelects && arrayAlignment >= 4;
  return step >= 4 && bytes % 4 == 0 && llvm::divideCeil(arrayBytes, step) * (bytes / 4) <= kMostSelects;
}

bool suitsRegisters(const llvm::AllocaInst& alloca, uint64_t bytes, const llvm::DataLayout& layout) {
  struct Pointer {
    const llvm::Value* value;
    bool isVariable;
  };
  llvm::SmallVector<Pointer> pointers{{&alloca, false}};
  while (!pointers.empty()) {
    const Pointer pointer = pointers.pop_back_val();
    for (const llvm::Use& use : pointer.value->uses()) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (const auto* gep = llvm::dyn_cast<llvm::GetElementPtrInst>(user); gep && gep->getType()->isPointerTy()) {
        pointers.push_back({gep, pointer.isVariable || !gep->hasAllConstantIndices()});
      } else if (!user->isLifetimeStartOrEnd()) {
        const std::optional<uint64_t> accessed = accessedBytes(use, layout);
        if (!accessed || *accessed > bytes ||
            (pointer.isVariable && !suitsVariableOffset(*user, *accessed, bytes, alloca.getAlign())))
          return false;
      }
    }
  }
  return true;
}

} // namespace

std::optional<uint32_t> RegisterArrays::tryAdd(const llvm::AllocaInst& alloca, uint64_t bytes,
                                               const llvm::DataLayout& layout) {
  const ir::Function& fn = builder_.function();
  const auto dwords = static_cast<uint32_t>(llvm::divideCeil(bytes, 4));
  // Scalars are as many as the program's variables, and mostly short-lived; arrays tend to live throughout.
  const bool fitsBudget = dwords <= 4 || variables_ + dwords <= fn.budget.vgprs / 2U;
  if (bytes > kLargestArray || !fitsBudget || (variables_ + dwords) * fn.blocks.size() > kMostPhis ||
      !suitsRegisters(alloca, bytes, layout))
    return std::nullopt;
  arrays_.push_back({variables_, dwords, static_cast<unsigned>(std::min(alloca.getAlign().value(), kLargestArray))});
  variables_ += dwords;
  return arrays_.size() - 1;
}

Value RegisterArrays::readAtEnd(ir::BlockId block, uint32_t variable) {
  Value& value = latest_[{block, variable}];
  if (!value.present()) {
    value = block == 0 ? Value::undef() : builder_.function().addValue();
    if (value.isTemp())
      pending_.push_back({block, variable, value});
  }
  return value;
}

Value RegisterArrays::read(const Array& array, uint32_t dword) {
  return dword < array.dwords ? readAtEnd(builder_.block(), array.firstVariable + dword) : Value::undef();
}

void RegisterArrays::write(const Array& array, uint32_t dword, Value value) {
  if (dword < array.dwords)
    latest_[{builder_.block(), array.firstVariable + dword}] = value;
}

Value RegisterArrays::dwordAround(const Array& array, Value offset) {
  Values choices;
  for (uint32_t dword = 0; dword < array.dwords; ++dword)
    choices.push_back(read(array, dword));
  return selectByIndex(builder_, ir::Type::I32, std::move(choices), offset, 2);
}

Value RegisterArrays::bitOf(Value offset) {
  return builder_.bitAnd(builder_.shl(offset, Value::constant(3)), Value::constant(24));
}

Values RegisterArrays::load(Place place, unsigned bytes) {
  const Array& array = arrays_[place.array];
  const Value offset = builder_.add(place.variable, Value::constant(place.constant));
  if (!offset.isTemp()) {
    Components parts;
    for (uint32_t byte = offset.bits(); parts.size() < bytes; ++byte)
      parts.emplace_back(read(array, byte / 4), byte % 4);
    return bytes == 1 ? Values{parts.front().read(builder_)} : pack(builder_, parts, {bytes, 8});
  }
  if (bytes < 4) {
    const Value dword = dwordAround(array, offset);
    return {builder_.zeroExtend(builder_.lshr(dword, bitOf(offset)), 8 * bytes)};
  }
  const unsigned step = std::min(place.alignment, array.alignment);
  Values result;
  for (unsigned i = 0; i < bytes / 4; ++i) {
    Values choices;
    for (uint32_t start = 0; start + bytes <= 4 * array.dwords; start += step)
      choices.push_back(read(array, start / 4 + i));
    result.push_back(selectByIndex(builder_, ir::Type::I32, std::move(choices), offset, std::countr_zero(step)));
  }
  return result;
}

void RegisterArrays::storeAtConstant(const Array& array, uint32_t offset, std::span<const Value> data, unsigned bytes) {
  for (uint64_t dword = offset / 4; 4 * dword < uint64_t{offset} + bytes; ++dword) {
    std::array<Component, 4> parts;
    for (unsigned byte = 0; byte < 4; ++byte) {
      const uint64_t index = 4 * dword + byte - offset;
      parts[byte] = index < bytes ? Component(data[index / 4], index % 4) : Component(read(array, dword), byte);
    }
    write(array, dword, pack(builder_, parts, {4, 8}).front());
  }
}

void RegisterArrays::store(Place place, std::span<const Value> data, unsigned bytes) {
  const Array& array = arrays_[place.array];
  const Value offset = builder_.add(place.variable, Value::constant(place.constant));
  if (!offset.isTemp())
    return storeAtConstant(array, offset.bits(), data, bytes);
  if (bytes < 4) {
    const Value old = dwordAround(array, offset), bit = bitOf(offset);
    const Value change = builder_.zeroExtend(builder_.bitXor(builder_.lshr(old, bit), data[0]), 8 * bytes);
    const Value merged = builder_.bitXor(old, builder_.shl(change, bit));
    return store({place.array, builder_.bitAnd(offset, Value::constant(~3U)), 0, 4}, {&merged, 1}, 4);
  }
  for (uint32_t start = 0; start + bytes <= 4 * array.dwords; start += std::min(place.alignment, array.alignment)) {
    const Value isHere = builder_.compare(ir::IntPredicate::Eq, offset, Value::constant(start));
    for (unsigned i = 0; i < bytes / 4; ++i)
      write(array, start / 4 + i, builder_.select(isHere, data[i], read(array, start / 4 + i)));
  }
}

void RegisterArrays::finish() {
  if (pending_.empty())
    return;
  ir::Function& fn = builder_.function();
  std::vector<std::vector<ir::Inst*>> phis(fn.blocks.size());
  while (!pending_.empty()) {
    const PendingPhi pending = pending_.back();
    pending_.pop_back();
    Values incoming;
    for (ir::BlockId pred : fn.blocks[pending.block].preds)
      incoming.push_back(readAtEnd(pred, pending.variable));
    ir::Inst& phi = fn.create(ir::Op::Phi, {&pending.result, 1}, incoming);
    phi.type = ir::Type::I32;
    phi.block = pending.block;
    phis[pending.block].push_back(&phi);
  }
  for (ir::BlockId block = 0; block < phis.size(); ++block)
    fn.blocks[block].insts.insert(fn.blocks[block].insts.begin(), phis[block].begin(), phis[block].end());
}

} // namespace swell::import
