#include "import/Addresses.h"

#include "import/Memory.h"
#include "import/ScratchPlan.h"
#include "import/arith/Elements.h"
#include "support/Error.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace swell::import {
namespace {

namespace as = llvm::AMDGPUAS;
using ir::Pair;
using ir::Value;

constexpr unsigned kDeepestIndex = 6;
/// Leaves room to add an offset within an access.
constexpr int64_t kLargestDisplacement = 1 << 30;

/// Arithmetic on pointers of either width. A 32-bit one is a Pair with no high half.
bool isWide(Pair pointer) { return pointer.hi.present(); }

/// The part of a pointer to which offsets are added. Of a fat pointer, that is the first dword.
Pair movingPart(const Values& pointer) { return pointer.size() > 2 ? Pair{pointer[0], {}} : pairOf(pointer); }

Values movedTo(Values pointer, Pair part) {
  std::ranges::copy(wordsOf(part), pointer.begin());
  return pointer;
}

Pair addTo(ir::Builder& builder, Pair pointer, Pair offset, uint8_t flags) {
  return isWide(pointer) ? builder.add(pointer, offset, flags) : Pair{builder.add(pointer.lo, offset.lo, flags), {}};
}

Pair scaled(ir::Builder& builder, Pair index, uint64_t scale, bool wide, uint8_t flags) {
  if (scale == 1)
    return index;
  const Pair factor = Pair::constant(scale);
  return wide ? builder.mul(index, factor, flags) : Pair{builder.mul(index.lo, factor.lo, flags), {}};
}

/// The hardware checks a scratch address, and picks a flat one's aperture, before it adds an instruction's offset. A
/// 32-bit constant address would not wrap once it is widened.
bool takesAnyBase(unsigned space) {
  return space == as::GLOBAL_ADDRESS || space == as::CONSTANT_ADDRESS || space == as::LOCAL_ADDRESS;
}

struct Addend {
  int64_t constant = 0;
  bool noUnsignedWrap = true;
};

/// Takes the constant off a sum.
Addend takeAddend(const Context& cx, Pair& value) {
  const ir::BlockId block = cx.builder.block();
  if (!isWide(value) && value.lo.isConstant())
    return {static_cast<int32_t>(std::exchange(value.lo, Value::constant(0)).bits())};
  const ir::Inst* add =
      isWide(value) ? cx.fn.match(value, ir::Op::Add, block) : cx.fn.match(value.lo, ir::Op::Add, block);
  if (add == nullptr || add->type != (isWide(value) ? ir::Type::I64 : ir::Type::I32))
    return {};
  const bool noWrap = add->has(ir::flag::NoUnsignedWrap);
  if (isWide(value) && add->operandPair(2).isConstant()) {
    value = add->operandPair(0);
    return {static_cast<int64_t>(add->operandPair(2).bits()), noWrap};
  }
  if (!isWide(value) && add->operand(1).isConstant()) {
    value.lo = add->operand(0);
    return {static_cast<int32_t>(add->operand(1).bits()), noWrap};
  }
  return {};
}

/// `extension(value) * scale + constant`, in the pointer's width.
struct Term {
  enum class Extension : uint8_t { None, Zero, Sign };

  const llvm::Value* value;
  uint64_t scale;
  Extension extension = Extension::None;
  uint64_t constant = 0;
  bool noUnsignedWrap = true; ///< in all that the constant was drawn out of
  bool fitsDword = false;     ///< the scaled value, which is extended with zeros
};

/// Looks through one operation with a constant operand, if the term's extension distributes over it.
bool stepInto(Term& term, const llvm::Instruction& op, bool isNonNegative) {
  using llvm::Instruction;
  using enum Term::Extension;
  const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&op);
  const bool isDisjoint = disjoint != nullptr && disjoint->isDisjoint();
  const bool adds = isDisjoint || op.getOpcode() == Instruction::Add;
  if (!adds && op.getOpcode() != Instruction::Shl && op.getOpcode() != Instruction::Mul)
    return false;
  const auto* operand = llvm::dyn_cast<llvm::ConstantInt>(op.getOperand(1));
  if (operand == nullptr)
    return false;

  const bool nuw = isDisjoint || op.hasNoUnsignedWrap(), nsw = isDisjoint || op.hasNoSignedWrap();
  // An unscaled, unsigned dword is worth more than a shared address, since instructions take one as it is.
  if (term.extension == Zero && !nuw && isNonNegative && !term.fitsDword)
    term.extension = Sign;
  if ((term.extension == Zero && !nuw) || (term.extension == Sign && !nsw))
    return false;

  const uint64_t number = term.extension == Zero ? operand->getZExtValue() : operand->getSExtValue();
  if (adds)
    term.constant += number * term.scale;
  else
    term.scale *= op.getOpcode() == Instruction::Shl ? uint64_t{1} << (number & 63) : number;
  term.noUnsignedWrap &= nuw && !operand->isNegative();
  term.value = op.getOperand(0);
  return true;
}

/// Draws constants out of an index of 32 or 64 bits.
Term analyzeIndex(const llvm::Value* index, uint64_t scale, bool wide) {
  using enum Term::Extension;
  Term best{index, scale, wide && index->getType()->isIntegerTy(32) ? Sign : None};
  Term term = best;
  bool isNonNegative = false;
  for (unsigned depth = 0; depth < kDeepestIndex; ++depth) {
    const auto* op = llvm::dyn_cast<llvm::Instruction>(term.value);
    if (op == nullptr)
      break;
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(op) && op->getOperand(0)->getType()->isIntegerTy(32)) {
      term.value = op->getOperand(0);
      term.extension = llvm::isa<llvm::SExtInst>(op) ? Sign : Zero;
      term.fitsDword = term.extension == Zero && term.scale == 1;
      isNonNegative = term.extension == Zero && op->hasNonNeg();
      continue;
    }
    if (!stepInto(term, *op, std::exchange(isNonNegative, false)))
      break;
    if (term.constant != best.constant)
      best = term;
  }
  return best;
}

/// An integer of any width, extended by its sign or cut to that of the pointer.
Pair fitIndex(ir::Builder& builder, std::span<const Value> dwords, unsigned bits, bool wide) {
  if (bits == 1)
    return fitIndex(builder, std::array{builder.select(dwords[0], Value::constant(~0U), Value::constant(0))}, 32, wide);
  const Value low = bits < 32 ? builder.signExtend(dwords[0], bits) : dwords[0];
  if (!wide)
    return {low, {}};
  if (bits <= 32)
    return builder.signExtend64(low);
  return {low, bits < 64 ? builder.signExtend(dwords[1], bits - 32) : dwords[1]};
}

/// A scalar GEP as `variable + constant`.
class GepSum {
public:
  GepSum(Context& cx, const llvm::GEPOperator& gep)
      : cx_(cx), noUnsignedWrap_(gep.hasNoUnsignedWrap()), staysInObject_(gep.isInBounds()) {
    pointer_ = cx.elements(gep.getPointerOperand());
    variable_ = movingPart(pointer_);
    anyBaseWillDo_ = takesAnyBase(gep.getPointerAddressSpace());
    if (anyBaseWillDo_)
      addConstant(takeAddend(cx, variable_), 1);
    // What is within an object lies above its start.
    isAtStart_ = gep.isInBounds() && llvm::isa<llvm::AllocaInst>(gep.getPointerOperand());

    for (auto step = llvm::gep_type_begin(gep); step != llvm::gep_type_end(gep); ++step) {
      const auto* number = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
      if (llvm::StructType* structure = step.getStructTypeOrNull())
        constant_ += cx.layout.getStructLayout(structure)->getElementOffset(number->getZExtValue());
      else if (number != nullptr)
        constant_ += number->getValue().sextOrTrunc(64).getZExtValue() * stride(cx, step);
      else
        addIndex(step.getOperand(), stride(cx, step));
    }
  }

  static uint64_t stride(const Context& cx, const llvm::gep_type_iterator& step) {
    const llvm::TypeSize size = step.getSequentialElementStride(cx.layout);
    if (size.isScalable())
      unsupported("a scalable vector");
    return size.getFixedValue();
  }

  Values total() const {
    return movedTo(pointer_,
                   constant_ == 0 ? variable_ : addTo(cx_.builder, variable_, Pair::constant(constant_), flags()));
  }

  /// The pointer without its constant, and then that. If an instruction may not add it, the total.
  Values split() const {
    const int64_t constant = isWide(variable_) ? static_cast<int64_t>(constant_) : static_cast<int32_t>(constant_);
    if ((!anyBaseWillDo_ && !staysInObject_) || constant < -kLargestDisplacement || constant > kLargestDisplacement)
      return total();
    Values components = movedTo(pointer_, variable_);
    components.push_back(Value::constant(static_cast<uint32_t>(constant)));
    return components;
  }

private:
  uint8_t flags() const { return noUnsignedWrap_ ? ir::flag::NoUnsignedWrap : 0; }

  void addConstant(Addend addend, uint64_t scale) {
    constant_ += addend.constant * scale;
    noUnsignedWrap_ &= addend.noUnsignedWrap && addend.constant >= 0;
  }

  void addIndex(const llvm::Value* index, uint64_t scale) {
    using enum Term::Extension;
    ir::Builder& builder = cx_.builder;
    const bool wide = isWide(variable_);
    const unsigned bits = index->getType()->getIntegerBitWidth();
    const Term term = bits == 32 || bits == 64 ? analyzeIndex(index, scale, wide) : Term{index, scale};
    addConstant({static_cast<int64_t>(term.constant), term.noUnsignedWrap && (wide || bits == 32)}, 1);

    const Values dwords = cx_.elements(term.value);
    Pair offset;
    if (term.extension != Zero || !wide) {
      offset = fitIndex(builder, dwords, term.value->getType()->getIntegerBitWidth(), wide);
      addConstant(takeAddend(cx_, offset), term.scale);
      offset = scaled(builder, offset, term.scale, wide, flags());
    } else if (term.fitsDword) {
      offset = ir::Builder::zeroExtend64(builder.mul(dwords[0], Value::constant(term.scale), ir::flag::NoUnsignedWrap));
    } else {
      offset = scaled(builder, ir::Builder::zeroExtend64(dwords[0]), term.scale, wide, flags());
    }

    // An inbounds GEP promises only that its own partial sums are within the object.
    staysInObject_ &= constant_ == 0;
    const bool ascends = std::exchange(isAtStart_, false) && staysInObject_;
    variable_ = addTo(builder, variable_, offset, ascends ? uint8_t{ir::flag::NoUnsignedWrap} : flags());
  }

  Context& cx_;
  Values pointer_;
  Pair variable_;
  uint64_t constant_ = 0;
  bool noUnsignedWrap_;
  bool staysInObject_; ///< `variable_` is a valid address
  bool anyBaseWillDo_ = false;
  bool isAtStart_ = false;
};

Values computeVectorGep(Context& cx, const llvm::GEPOperator& gep) {
  const Values bases = cx.elements(gep.getPointerOperand());
  const Shape baseShape = cx.shapeOf(gep.getPointerOperand());
  std::vector<Pair> pointers;
  for (unsigned i = 0; i < cx.shapeOf(&gep).elements; ++i)
    pointers.push_back(movingPart(elementOf(bases, baseShape, i)));
  for (auto step = llvm::gep_type_begin(gep); step != llvm::gep_type_end(gep); ++step) {
    const Values indices = cx.elements(step.getOperand());
    const Shape shape = cx.shapeOf(step.getOperand());
    for (unsigned i = 0; i < pointers.size(); ++i) {
      const bool wide = isWide(pointers[i]);
      Pair offset = fitIndex(cx.builder, elementOf(indices, shape, i), shape.elementBits, wide);
      if (llvm::StructType* structure = step.getStructTypeOrNull())
        offset = Pair::constant(cx.layout.getStructLayout(structure)->getElementOffset(offset.lo.bits()));
      else
        offset = scaled(cx.builder, offset, GepSum::stride(cx, step), wide, 0);
      pointers[i] = addTo(cx.builder, pointers[i], offset, 0);
    }
  }
  Values result;
  for (unsigned i = 0; i < pointers.size(); ++i)
    result.append(movedTo(elementOf(bases, baseShape, i), pointers[i]));
  return result;
}

bool isOnlyAccessed(const llvm::GetElementPtrInst& gep) {
  return llvm::all_of(gep.uses(), [](const llvm::Use& use) {
    return llvm::isa<llvm::LoadInst>(use.getUser()) ||
           (llvm::isa<llvm::StoreInst>(use.getUser()) &&
            use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
  });
}

bool isSegment(unsigned space) { return space == as::LOCAL_ADDRESS || space == as::PRIVATE_ADDRESS; }

bool isWideSpace(unsigned space) {
  return space == as::FLAT_ADDRESS || space == as::GLOBAL_ADDRESS || space == as::CONSTANT_ADDRESS;
}

/// LDS and scratch have memory at 0, so their null pointer is all ones.
Pair castPointer(Context& cx, Pair pointer, unsigned from, unsigned to, bool isNonNull) {
  ir::Builder& builder = cx.builder;
  const Value segmentNull = Value::constant(~0U);
  if (isWideSpace(from) && isWideSpace(to))
    return pointer;
  if (isWideSpace(from) && to == as::CONSTANT_ADDRESS_32BIT)
    return {pointer.lo, {}};
  if (from == as::CONSTANT_ADDRESS_32BIT && isWideSpace(to))
    return {pointer.lo, constantSpaceHighBits(cx)};
  if (isSegment(from) && to == as::FLAT_ADDRESS) {
    const Pair flat{pointer.lo, aperture(cx, from == as::LOCAL_ADDRESS ? ir::Space::Lds : ir::Space::Scratch)};
    if (isNonNull)
      return flat;
    return builder.select(builder.compare(ir::IntPredicate::Ne, pointer.lo, segmentNull), flat, Pair::constant(0));
  }
  if (from == as::FLAT_ADDRESS && isSegment(to)) {
    if (isNonNull)
      return {pointer.lo, {}};
    const Value isValid = builder.compare(ir::IntPredicate::Ne, pointer, Pair::constant(0));
    return {builder.select(isValid, pointer.lo, segmentNull), {}};
  }
  unsupported("a cast from address space " + std::to_string(from) + " to " + std::to_string(to));
}

bool pointsIntoVariable(const llvm::Value* pointer) {
  for (unsigned depth = 0; depth < kDeepestIndex; ++depth) {
    const auto* gep = llvm::dyn_cast<llvm::GEPOperator>(pointer);
    if (gep == nullptr || !gep->isInBounds())
      break;
    pointer = gep->getPointerOperand();
  }
  return llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(pointer);
}

} // namespace

Values computeGep(Context& cx, const llvm::GEPOperator& gep) {
  if (gep.getPointerAddressSpace() == as::BUFFER_RESOURCE)
    unsupported("an offset from a buffer resource");
  return gep.getType()->isVectorTy() ? computeVectorGep(cx, gep) : GepSum(cx, gep).total();
}

void lowerGep(Context& cx, const llvm::GetElementPtrInst& gep) {
  const auto& op = llvm::cast<llvm::GEPOperator>(gep);
  const bool splits = isOnlyAccessed(gep) && gep.getAddressSpace() != as::BUFFER_RESOURCE;
  cx.defineElements(gep, splits ? GepSum(cx, op).split() : computeGep(cx, op));
}

SplitPointer readPointer(Context& cx, const llvm::Value* pointer) {
  const Values components = cx.elements(pointer);
  const unsigned dwords = cx.shapeOf(pointer).components();
  SplitPointer split{{components[0], dwords == 2 ? components[1] : Value()}};
  if (components.size() > dwords) {
    split.displacement = static_cast<int32_t>(components.back().bits());
  } else if (takesAnyBase(pointer->getType()->getPointerAddressSpace())) {
    Pair base = split.base;
    const int64_t constant = takeAddend(cx, base).constant;
    if (constant >= -kLargestDisplacement && constant <= kLargestDisplacement)
      split = {base, static_cast<int32_t>(constant)};
  }
  return split;
}

Values computeSpaceCast(Context& cx, const llvm::User& cast, bool isNonNull) {
  const llvm::Value* operand = cast.getOperand(0);
  const unsigned from = operand->getType()->getPointerAddressSpace(), to = cast.getType()->getPointerAddressSpace();
  const Shape shape = cx.shapeOf(operand);
  const Values pointers = cx.elements(operand);
  isNonNull |= pointsIntoVariable(operand);
  // A constant points to no variable.
  if (from == as::PRIVATE_ADDRESS && to == as::FLAT_ADDRESS && !llvm::isa<llvm::Constant>(operand) &&
      hasInstruction(cx.fn.target, Opcode::flat_load_b32) && !reachesScratchByFlat(cx.module, cx.plan))
    unsupported("on this processor, a flat pointer to private memory outside a kernel for HSA or Mesa");
  const unsigned dwords = cx.shapeOf(&cast).elementComponents();
  Values result;
  for (unsigned i = 0; i < shape.elements; ++i) {
    const Values pointer = elementOf(pointers, shape, i);
    if (from == as::BUFFER_RESOURCE && isFatPointer(cast.getType()))
      result.append(fatPointerTo(pointer, dwords));
    else if (isFatPointer(cast.getType()) && llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(operand))
      result.append(dwords, Value::constant(0));
    else
      result.append(wordsOf(castPointer(cx, pairOf(pointer), from, to, isNonNull)));
  }
  return result;
}

bool isFatPointer(const llvm::Type* type) {
  return type->isPtrOrPtrVectorTy() && (type->getPointerAddressSpace() == as::BUFFER_FAT_POINTER ||
                                        type->getPointerAddressSpace() == as::BUFFER_STRIDED_POINTER);
}

Values fatPointerTo(const Values& resource, unsigned dwords) {
  Values pointer(dwords - resource.size(), Value::constant(0));
  pointer.append(resource);
  return pointer;
}

Value aperture(Context& cx, ir::Space space) {
  using namespace hidden_argument;
  // Where no instruction takes a flat address and no runtime names apertures, any two beyond global memory will do.
  if (cx.module.abi != ir::Abi::Hsa && !hasInstruction(cx.fn.target, Opcode::flat_load_b32))
    return Value::constant(space == ir::Space::Lds ? 1 << 16 : 2 << 16);
  if (!cx.fn.target.has(Feature::ApertureRegisters))
    return loadHiddenArgument(cx, space == ir::Space::Lds ? kSharedBase : kPrivateBase, 1).front();
  // Only a 64-bit read of these registers gives the aperture.
  const Value source = Value::physical(space == ir::Space::Lds ? reg::kSharedBase : reg::kPrivateBase, 2);
  return cx.builder.machine(ir::Op::s_mov_b64, {source}).result(1);
}

Value constantSpaceHighBits(const Context& cx) {
  return Value::constant(cx.source.getFnAttributeAsParsedInteger("amdgpu-32bit-address-high-bits"));
}

} // namespace swell::import
