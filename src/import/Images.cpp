#include "import/Images.h"

#include "import/Texels.h"
#include "ir/Lanes.h"
#include "mc/Operands.h"
#include "support/Error.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

using ir::Tuple;
using ir::Value;
using llvm::StringRef;
using Operands = llvm::SmallVector<Tuple, 8>;

/// By `Modifiers::dim`.
constexpr StringRef kDimensions[] = {"1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"};
constexpr uint8_t kGradientAxes[] = {1, 2, 3, 2, 1, 2, 2, 2};

/// The intrinsics whose instructions go by other names.
constexpr std::pair<StringRef, StringRef> kRenamed[] = {
    {"getlod", "get_lod"},
    {"getresinfo", "get_resinfo"},
    {"atomic.min.flt", "atomic_fmin"},
    {"atomic.max.flt", "atomic_fmax"},
};

/// An operand that another instruction does without, if it is zero.
struct Shortcut {
  StringRef part, replacement; ///< of the name
  uint16_t trait;
};

constexpr Shortcut kShortcuts[] = {
    {"_l", "_lz", image_trait::Lod},
    {"_mip", "", image_trait::Lod},
    {"_b", "", image_trait::Bias},
    {"_o", "", image_trait::TexelOffset},
};

constexpr uint32_t kTfe = 1, kLwe = 2;
constexpr unsigned kResourceDwords = 8;

[[noreturn]] void refuse(const llvm::CallInst& call) {
  unsupported("on this processor, the image intrinsic " + call.getCalledOperand()->getName().str());
}

/// Cuts the address into the operands that an instruction takes: as many as it can, so that nothing is copied.
void appendAddress(const Target& target, const mc::Inst& model, Values dwords, Operands& operands) {
  for (unsigned next = 0; unsigned width : mc::imageAddressDwords(target, model, true)) {
    if (width == 0)
      return;
    // Even a lone address must be aligned, and only a tuple is.
    if (target.has(Feature::AlignedVgprTuples))
      width = std::max(width, 2U);
    dwords.resize(std::max<size_t>(dwords.size(), next + width), Value::undef());
    operands.emplace_back(std::span<const Value>(dwords).subspan(next, width));
    next += width;
  }
}

/// Appends values of 16 bits, two to a dword.
void appendPacked(ir::Builder& builder, std::span<const Component> halves, Values& dwords) {
  dwords.append(pack(builder, halves, {static_cast<unsigned>(halves.size()), 16}));
}

/// The operands are any data; dmask, but for atomics; the address; the resource; any sampler and unorm; the bits tfe
/// and lwe; and the cache policy.
class ImageCall {
public:
  ImageCall(Context& cx, const llvm::CallInst& call, StringRef name) : cx_(cx), target_(cx.fn.target), call_(call) {
    name.consume_back(".nortn");
    auto [operation, dimension] = name.rsplit('.');
    mods_.dim = llvm::find(kDimensions, dimension) - kDimensions;
    for (const auto& [intrinsic, instruction] : kRenamed)
      operation = operation == intrinsic ? instruction : operation;
    name_ = {"image_", operation};
    llvm::replace(name_, '.', '_');
    const std::optional<Opcode> opcode = findOpcode(name_.str());
    if (!opcode)
      refuse(call);
    opcode_ = *opcode;
    sortOperands();
    takeShortcuts();
    chooseAddressSizes();
    if (!hasInstruction(target_, opcode_))
      refuse(call);
  }

  void lower() {
    if (info().isAtomic())
      lowerAtomic();
    else if (info().has(trait::Stores))
      lowerStore();
    else if (!call_.use_empty())
      lowerLoad();
  }

private:
  const InstructionInfo& info() const { return infoOf(opcode_); }
  bool hasSampler() const { return info().source(mc::kSamplerSource).dwords != 0; }
  unsigned numData() const { return mc::isImageCompareSwap(opcode_) ? 2 : info().has(trait::Stores); }
  unsigned declaredMask() const { return immediateOperand(call_, numData()) & 0xf; }
  bool is16Bit(const llvm::Value* value) const { return cx_.shapeOf(value).elementBits == 16; }

  void sortOperands() {
    resource_ = call_.arg_size() - (hasSampler() ? 5 : 3);
    unsigned next = numData() + !info().isAtomic();
    const auto takeIf = [&](uint16_t trait) {
      return (info().imageTraits & trait) != 0 ? call_.getArgOperand(next++) : nullptr;
    };
    offset_ = takeIf(image_trait::TexelOffset);
    bias_ = takeIf(image_trait::Bias);
    reference_ = takeIf(image_trait::Compare);
    for (unsigned i = 0; (info().imageTraits & image_trait::Gradients) != 0 && i < 2U * kGradientAxes[mods_.dim]; ++i)
      gradients_.push_back(call_.getArgOperand(next++));
    while (next < resource_)
      body_.push_back(call_.getArgOperand(next++));
  }

  /// Changes to the instruction that has `replacement` for a part of the name, if the target has it.
  bool rename(StringRef part, StringRef replacement) {
    for (size_t at = name_.find(part); at != StringRef::npos; at = name_.find(part, at + 1)) {
      const StringRef rest = name_.substr(at + part.size());
      if (!rest.empty() && rest.front() != '_')
        continue;
      const llvm::SmallString<32> name({name_.substr(0, at), replacement, rest});
      const std::optional<Opcode> opcode = findOpcode(name.str());
      if (!opcode || !hasInstruction(target_, *opcode))
        return false;
      name_ = name;
      opcode_ = *opcode;
      return true;
    }
    return false;
  }

  bool isZero(const llvm::Value* operand) const {
    const unsigned bits = cx_.shapeOf(operand).elementBits - operand->getType()->isFloatingPointTy();
    const Component value = cx_.components(operand).front();
    return value.container().isConstant() && (value.container().bits() >> 8 * value.byte()) << (32 - bits) == 0;
  }

  void takeShortcuts() {
    for (const Shortcut& shortcut : kShortcuts) {
      const bool isLevel = shortcut.trait == image_trait::Lod;
      const llvm::Value*& operand = isLevel ? body_.back() : shortcut.trait == image_trait::Bias ? bias_ : offset_;
      if ((info().imageTraits & shortcut.trait) == 0 || !isZero(operand) ||
          !rename(shortcut.part, shortcut.replacement))
        continue;
      operand = nullptr;
      if (isLevel)
        body_.pop_back();
    }
  }

  /// Without instructions for 16-bit gradients, a16 covers the gradients too.
  void chooseAddressSizes() {
    mods_.a16 = is16Bit(body_.front());
    if ((mods_.a16 && !target_.has(Feature::ImageA16)) || (bias_ != nullptr && is16Bit(bias_) != mods_.a16))
      refuse(call_);
    if (gradients_.empty())
      return;
    if (!hasInstruction(target_, Opcode::image_sample_d_g16)) {
      if (is16Bit(gradients_.front()) != mods_.a16)
        refuse(call_);
    } else if (is16Bit(gradients_.front())) {
      name_ += "_g16";
      const std::optional<Opcode> narrow = findOpcode(name_.str());
      if (!narrow)
        refuse(call_);
      opcode_ = *narrow;
    }
  }

  void appendGroup(llvm::ArrayRef<const llvm::Value*> group, Values& dwords) const {
    Components halves;
    for (const llvm::Value* member : group) {
      if (is16Bit(member))
        halves.push_back(cx_.components(member).front());
      else
        dwords.push_back(cx_.scalar(member));
    }
    if (!halves.empty())
      appendPacked(cx_.builder, halves, dwords);
  }

  Values address() const {
    Values dwords;
    for (const llvm::Value* extra : {offset_, bias_, reference_})
      if (extra != nullptr)
        dwords.push_back(cx_.scalar(extra));
    appendGroup(llvm::ArrayRef(gradients_).take_front(gradients_.size() / 2), dwords);
    appendGroup(llvm::ArrayRef(gradients_).take_back(gradients_.size() / 2), dwords);
    appendGroup(body_, dwords);
    return dwords;
  }

  /// A short descriptor is still spelled as eight registers. Where a16 has taken r128's bit, zeros make up the rest.
  Tuple resource() {
    Values dwords = cx_.packed(call_.getArgOperand(resource_));
    if (dwords.size() != kResourceDwords && dwords.size() != kResourceDwords / 2)
      unsupported("an image descriptor that has neither 128 nor 256 bits");
    mods_.r128 = dwords.size() != kResourceDwords && (target_.has(Feature::Wave32) || !target_.has(Feature::ImageA16));
    dwords.resize(kResourceDwords, mods_.r128 ? Value::undef() : Value::constant(0));
    return std::span<const Value>(dwords);
  }

  ir::Inst& emit(Tuple data, unsigned resultDwords) {
    Operands operands{std::move(data), resource(), Tuple()};
    if (hasSampler()) {
      operands.back().append(cx_.packed(call_.getArgOperand(resource_ + 1)));
      if (operands.back().size() != info().source(mc::kSamplerSource).dwords)
        unsupported("a sampler that does not have 128 bits");
    }
    mods_.unorm = hasSampler() ? immediateOperand(call_, resource_ + 2) : !target_.has(Feature::TemporalHints);
    appendAddress(target_, {.opcode = opcode_, .mods = mods_}, address(), operands);
    ir::Inst& inst = cx_.builder.machine(ir::toOp(opcode_), operands, mods_, resultDwords);
    cx_.fn.usesQuads |= ir::takesDerivatives(inst);
    describeAccess(cx_, call_, ir::Space::Image, inst);
    return inst;
  }

  void lowerAtomic() {
    Tuple data;
    for (unsigned i = 0; i < numData(); ++i)
      data.append(cx_.packed(call_.getArgOperand(i)));
    const unsigned dwords = data.size() / numData();
    if (cx_.shapeOf(&call_).bits() != 32 * dwords || dwords > 2)
      refuse(call_);
    for (Value& slot : std::span(data).first(dwords))
      slot.tied = true;
    mods_.dmask = (1U << data.size()) - 1;
    cx_.definePacked(call_, resultsOf(emit(data, dwords)));
  }

  void lowerStore() {
    const Texel texel(cx_, call_.getArgOperand(0)->getType());
    mods_.dmask = declaredMask();
    mods_.d16 = texel.isD16();
    emit(texel.read(call_.getArgOperand(0), std::max(std::popcount(declaredMask()), 1)), 0);
  }

  /// The result's channel i is the image's that the i-th set bit of dmask names. Returns those that are loaded.
  unsigned chooseChannels(const Texel& texel) {
    if ((info().imageTraits & image_trait::Gather) != 0) {
      mods_.dmask = std::max(declaredMask() & -declaredMask(), 1U);
      return 0xf;
    }
    const unsigned used = texel.usedChannels(call_) & ((1U << std::popcount(declaredMask())) - 1);
    for (unsigned rest = declaredMask(), channel = 0; rest != 0; rest &= rest - 1, ++channel)
      mods_.dmask |= (used >> channel & 1) != 0 ? rest & -rest : 0;
    return used;
  }

  void lowerLoad() {
    const Texel texel(cx_, call_.getType());
    const uint32_t failure = call_.getType()->isStructTy() ? immediateOperand(call_, call_.arg_size() - 2) : 0;
    mods_.tfe = (failure & kTfe) != 0;
    if (mods_.tfe && !reportsResidency(target_))
      unsupported("on this processor, a load with a status word (tfe)");
    // From gfx12, only a sampler warns of a level of detail.
    mods_.lwe = (failure & kLwe) != 0 && (hasSampler() || !target_.has(Feature::TemporalHints));
    mods_.d16 = texel.isD16();
    if (mods_.d16 && (info().imageTraits & image_trait::NoD16) != 0)
      refuse(call_);
    const bool hasStatus = mods_.tfe || mods_.lwe;
    const unsigned present = chooseChannels(texel);
    if (present == 0 && !hasStatus)
      return texel.define(call_, {}, 0, Value::constant(0));
    if (present == 0)
      mods_.dmask = 1;
    const unsigned dwords = texel.dwordsFor(std::max(std::popcount(present), 1)) + hasStatus;
    const Values results = resultsOf(emit(hasStatus ? zeroedResult(dwords) : Tuple(), dwords));
    texel.define(call_, results, present, hasStatus ? results.back() : Value::constant(0));
  }

  Context& cx_;
  const Target& target_;
  const llvm::CallInst& call_;
  llvm::SmallString<32> name_;
  Opcode opcode_;
  mc::Modifiers mods_;
  unsigned resource_ = 0; ///< the operand's number
  const llvm::Value *offset_ = nullptr, *bias_ = nullptr, *reference_ = nullptr;
  llvm::SmallVector<const llvm::Value*, 6> gradients_; ///< all horizontal ones, then all vertical ones
  llvm::SmallVector<const llvm::Value*, 5> body_;      ///< the coordinates, then any level or clamp
};

/// The operands are the node, the ray's extent, origin, direction and inverse direction, and the resource.
void lowerRayIntersection(Context& cx, const llvm::CallInst& call) {
  const Target& target = cx.fn.target;
  Values address = cx.packed(call.getArgOperand(0));
  const Opcode opcode = address.size() == 2 ? Opcode::image_bvh64_intersect_ray : Opcode::image_bvh_intersect_ray;
  const Shape direction = cx.shapeOf(call.getArgOperand(3));
  if (!hasInstruction(target, opcode) || address.size() > 2 || direction.components() != 3)
    refuse(call);
  const mc::Inst model{
      .opcode = opcode,
      .mods = {
          .dmask = 0xf, .unorm = !target.has(Feature::TemporalHints), .r128 = 1, .a16 = direction.elementBits == 16}};
  address.push_back(cx.scalar(call.getArgOperand(1)));
  address.append(cx.elements(call.getArgOperand(2)));

  Components both;
  llvm::append_range(both, cx.components(call.getArgOperand(3)));
  llvm::append_range(both, cx.components(call.getArgOperand(4)));
  // Where each vector is an operand, a 16-bit direction and its inverse share one, axis by axis.
  const bool hasVectorOperands = mc::imageAddressDwords(target, model, true)[2] == 3;
  if (model.mods.a16)
    appendPacked(cx.builder,
                 hasVectorOperands ? Components{both[0], both[3], both[1], both[4], both[2], both[5]} : both, address);
  else
    llvm::append_range(address, llvm::map_range(both, std::mem_fn(&Component::container)));

  Operands operands(3);
  operands[1].append(cx.packed(call.getArgOperand(5)));
  appendAddress(target, model, address, operands);
  ir::Inst& inst = cx.builder.machine(ir::toOp(opcode), operands, model.mods);
  inst.access = {.bytes = 16, .space = ir::Space::Image};
  cx.defineElements(call, resultsOf(inst));
}

/// The operands are the node, the ray's extent, the instance mask, the ray's origin and direction, the offsets and the
/// resource. The instruction rewrites the origin and the direction, which so are tied, and lead its results.
void lowerWideRayIntersection(Context& cx, const llvm::CallInst& call, ir::Op op) {
  constexpr unsigned kRayDwords = 6, kVectorDwords = 3;
  if (!hasInstruction(cx.fn.target, ir::toOpcode(op)))
    refuse(call);
  const auto operand = [&](unsigned index) { return Tuple(cx.packed(call.getArgOperand(index))); };
  const ir::Pair extentAndMask{operand(1).front(), cx.builder.zeroExtend(operand(2).front(), 8)};
  Tuple origin = operand(3), direction = operand(4);
  for (Value& slot : llvm::concat<Value>(origin, direction))
    slot.tied = true;
  Values slots;
  for (const Tuple& tuple :
       {Tuple(), operand(6), Tuple(), operand(0), Tuple(extentAndMask), origin, direction, operand(5)})
    appendTuple(slots, tuple);
  ir::Inst& inst = cx.builder.emit(op, ir::Type::None, kRayDwords + infoOf(ir::toOpcode(op)).def(0).dwords, slots);
  for (unsigned i = 0; i < inst.numResults; ++i)
    inst.results()[i].joined = i > kRayDwords || i % kVectorDwords != 0;
  inst.mods = {.dmask = 0xf, .r128 = 1};
  inst.access = {.bytes = 16, .space = ir::Space::Image};
  Values results = resultsOf(inst);
  std::ranges::rotate(results, results.begin() + kRayDwords);
  cx.defineElements(call, results);
}

} // namespace

bool lowerImageIntrinsic(Context& cx, const llvm::CallInst& call) {
  StringRef name = llvm::Intrinsic::getBaseName(call.getIntrinsicID());
  if (!name.consume_front("llvm.amdgcn.image."))
    return false;
  if (call.getIntrinsicID() == llvm::Intrinsic::amdgcn_image_bvh_intersect_ray)
    lowerRayIntersection(cx, call);
  else if (call.getIntrinsicID() == llvm::Intrinsic::amdgcn_image_bvh8_intersect_ray)
    lowerWideRayIntersection(cx, call, ir::Op::image_bvh8_intersect_ray);
  else if (call.getIntrinsicID() == llvm::Intrinsic::amdgcn_image_bvh_dual_intersect_ray)
    lowerWideRayIntersection(cx, call, ir::Op::image_bvh_dual_intersect_ray);
  else
    ImageCall(cx, call, name).lower();
  return true;
}

} // namespace swell::import
