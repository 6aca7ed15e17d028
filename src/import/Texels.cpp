#include "import/Texels.h"

#include "import/CachePolicy.h"
#include "import/Fences.h"
#include "support/Error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

using ir::Value;

constexpr unsigned kMostChannels = 4, kAllChannels = (1U << kMostChannels) - 1;
constexpr unsigned kMostCastsFollowed = 3;

unsigned channelsReadFrom(const llvm::Value& texel, unsigned channels, unsigned depth);

unsigned channelsReadBy(const llvm::Use& use, unsigned channels, unsigned depth) {
  const llvm::User* user = use.getUser();
  if (const auto* member = llvm::dyn_cast<llvm::ExtractValueInst>(user))
    return member->getIndices().front() == 0 ? channelsReadFrom(*member, channels, depth) : 0;
  if (const auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(user);
      extract != nullptr && use.getOperandNo() == 0)
    if (const auto* index = llvm::dyn_cast<llvm::ConstantInt>(extract->getIndexOperand()))
      return 1U << index->getLimitedValue(kMostChannels);
  if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user)) {
    unsigned read = 0;
    for (const int index : shuffle->getShuffleMask())
      if (index >= 0 && index / channels == use.getOperandNo())
        read |= 1U << index % channels;
    return read;
  }
  if (llvm::isa<llvm::BitCastInst>(user) && user->getType()->getScalarSizeInBits() == 16 && depth < kMostCastsFollowed)
    return channelsReadFrom(*user, channels, depth + 1);
  return kAllChannels;
}

unsigned channelsReadFrom(const llvm::Value& texel, unsigned channels, unsigned depth) {
  unsigned read = 0;
  for (const llvm::Use& use : texel.uses())
    read |= channelsReadBy(use, channels, depth);
  return read;
}

} // namespace

void appendTuple(Values& slots, const ir::Tuple& tuple) {
  for (const auto [index, value] : llvm::enumerate(tuple))
    slots.emplace_back(value).joined = index != 0;
  if (tuple.empty())
    slots.emplace_back();
}

uint32_t immediateOperand(const llvm::CallInst& call, unsigned index) {
  return static_cast<uint32_t>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue());
}

Texel::Texel(Context& cx, llvm::Type* type) : cx_(cx) {
  if (type->isStructTy() && (type->getStructNumElements() != 2 || !type->getStructElementType(1)->isIntegerTy(32)))
    unsupported("a texel in a structure that is not of channels and a status word");
  llvm::Type* data = type->isStructTy() ? type->getStructElementType(0) : type;
  if (data->isAggregateType())
    unsupported("a texel that is an aggregate");
  shape_ = Shape::of(data, cx.layout);
  isPacked_ = isD16() && !cx.fn.target.has(Feature::UnpackedD16);
  const bool isByte = shape_.bits() == 8 && shape_.elements == 1;
  if ((shape_.elementBits % 32 != 0 && !isD16() && !isByte) || channels() > kMostChannels)
    unsupported("a texel that is not one to four channels of 16 or 32 bits");
  if (isD16() && !hasInstruction(cx.fn.target, Opcode::buffer_load_d16_format_x))
    unsupported("on this processor, a texel of 16-bit channels");
}

ir::Tuple Texel::read(const llvm::Value* value, unsigned channels) const {
  Values dwords = isPacked_ ? cx_.packed(value) : cx_.elements(value);
  dwords.resize(dwordsFor(channels), Value::undef());
  return std::span<const Value>(dwords);
}

unsigned Texel::usedChannels(const llvm::CallInst& load) const {
  return (isD16() ? channelsReadFrom(load, channels(), 0) : kAllChannels) & ((1U << channels()) - 1);
}

void Texel::define(const llvm::CallInst& load, std::span<const Value> dwords, unsigned present, Value status) const {
  Components components(channels());
  for (unsigned channel = 0, next = 0; channel < channels(); ++channel) {
    if ((present >> channel & 1) == 0)
      continue;
    components[channel] = isPacked_ ? Component(dwords[next / 2], next % 2 * 2) : Component(dwords[next]);
    ++next;
  }
  if (load.getType()->isStructTy())
    components.push_back(status);
  cx_.defineComponents(load, components);
}

ir::Tuple zeroedResult(unsigned dwords) {
  Value zero = Value::constant(0);
  zero.tied = true;
  ir::Tuple tuple;
  tuple.assign(dwords, zero);
  return tuple;
}

void describeAccess(Context& cx, const llvm::CallInst& call, ir::Space space, ir::Inst& inst) {
  const InstructionInfo& info = inst.info();
  if (!info.has(trait::Loads | trait::Stores))
    return;
  const Target& target = cx.fn.target;
  const CachePolicy policy = CachePolicy::of(target, call);
  const bool isVolatile = policy.isVolatile, onlyLoads = !info.has(trait::Stores);
  const bool isInvariant = onlyLoads && !isVolatile &&
                           (call.doesNotAccessMemory() || call.hasMetadata(llvm::LLVMContext::MD_invariant_load));
  inst.access = {.bytes = 16,
                 .space = space,
                 .scope = info.isAtomic() ? ir::Scope::Agent : ir::Scope::None,
                 .isVolatile = isVolatile,
                 .invariant = isInvariant,
                 .unclobbered = isInvariant};

  // In an atomic, the first bit asks for the result.
  mc::Modifiers& mods = inst.mods;
  mods.glc = policy.mods.glc && !info.isAtomic();
  mods.slc = policy.mods.slc;
  mods.dlc = policy.mods.dlc;
  if (target.has(Feature::TemporalHints)) {
    mods.setScope(isVolatile ? mc::CacheScope::System : policy.mods.scope());
  } else if (target.has(Feature::CacheScopeBits)) {
    mods.setScopeBits(mods.sc0() || (isVolatile && !info.isAtomic()), mods.sc1() || isVolatile, mods.nt());
  } else {
    mods.glc |= isVolatile && onlyLoads;
    mods.dlc |= target.has(Feature::Wave32) && isVolatile && !info.isAtomic();
  }
  completeIfVolatile(cx, {.access = inst.access});
}

} // namespace swell::import
