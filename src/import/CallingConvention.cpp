#include "import/CallingConvention.h"

#include "import/Types.h"

#include <llvm/IR/Function.h>

namespace swell::import {
namespace {

using ir::Value;

constexpr unsigned kArgumentVgprs = 31;
constexpr unsigned kResultVgprs = 32;
constexpr unsigned kGraphicsArgumentVgprs = 32, kGraphicsResultVgprs = 136;
constexpr uint32_t kGraphicsArgumentSgprs = (1U << 30) - (1U << 4);
constexpr uint32_t kArgumentSgprs = (1U << 30) - 1;
constexpr uint32_t kScratchDescriptorSgprs = 0xf;

bool has16BitArithmetic(const Target& target) { return hasInstruction(target, Opcode::v_add_f16); }

bool isPassedPacked(const Target& target, Shape shape) {
  return shape.isNarrowVector() && shape.elementBits == 16 && has16BitArithmetic(target);
}

unsigned memberDwords(const Target& target, Shape shape) {
  return isPassedPacked(target, shape) ? shape.packedDwords() : shape.components();
}

/// The component that is passed in a place. Of raw fat pointers, all the resources come first, and then the offsets.
unsigned passedComponent(const llvm::Type& type, Shape shape, unsigned place) {
  constexpr unsigned kResource = 4, kPointer = 5;
  if (!type.isPtrOrPtrVectorTy() || shape.elementComponents() != kPointer)
    return place;
  const unsigned resources = kResource * shape.elements;
  return place < resources ? place / kResource * kPointer + 1 + place % kResource : (place - resources) * kPointer;
}

Value toPassedElement(Context& cx, const llvm::Type& type, Value dword, bool extendsSign) {
  if (dword.isUndef())
    return dword;
  if (type.isIntegerTy(1))
    return cx.builder.select(dword, Value::constant(extendsSign ? ~0U : 1), Value::constant(0));
  if (!type.is16bitFPTy() || has16BitArithmetic(cx.fn.target))
    return dword;
  return type.isHalfTy() ? cx.builder.machine(ir::Op::v_cvt_f32_f16, {dword}).result()
                         : cx.builder.shl(dword, Value::constant(16));
}

Value fromPassedElement(Context& cx, const llvm::Type& type, Value dword) {
  if (!type.is16bitFPTy() || has16BitArithmetic(cx.fn.target))
    return dword;
  return type.isHalfTy() ? cx.builder.machine(ir::Op::v_cvt_f16_f32, {dword}).result()
                         : cx.builder.lshr(dword, Value::constant(16));
}

/// A hidden input's registers are taken unless an attribute disclaims it, even if nothing reads it.
uint32_t freeSgprs(const Target& target, const FunctionPlan& callee) {
  if (callee.hasGraphicsConvention())
    return kGraphicsArgumentSgprs;
  ir::HiddenInputs inputs = callee.source != nullptr ? declaredInputs(*callee.source) : ir::HiddenInputs();
  inputs.add(callee.inputs);
  uint32_t free = kArgumentSgprs & ~(target.has(Feature::ArchitectedScratch) ? 0 : kScratchDescriptorSgprs);
  for (const HiddenRegister& hidden : kHiddenRegisters)
    if (inputs.has(hidden.input))
      free &= ~(((1U << hidden.dwords) - 1) << hidden.reg);
  return free;
}

std::string nameOf(const FunctionPlan& callee) {
  return callee.source != nullptr ? "'" + callee.source->getName().str() + "'" : "an indirect call";
}

void checkConvention(const FunctionPlan& callee) {
  const llvm::CallingConv::ID convention = callee.convention;
  if (convention != llvm::CallingConv::C && convention != llvm::CallingConv::Fast &&
      convention != llvm::CallingConv::Cold && !callee.hasGraphicsConvention())
    unsupported("the calling convention of " + nameOf(callee));
}

} // namespace

unsigned passedDwords(const Target& target, llvm::Type* type, const llvm::DataLayout& layout) {
  unsigned dwords = 0;
  forEachMember(type, layout, [&](Shape shape, uint64_t) { dwords += memberDwords(target, shape); });
  return dwords;
}

unsigned resultDwordsOf(const Target& target, const FunctionPlan& function, llvm::Type* type,
                        const llvm::DataLayout& layout) {
  const unsigned dwords = passedDwords(target, type, layout);
  return function.stage || dwords <= (function.hasGraphicsConvention() ? kGraphicsResultVgprs : kResultVgprs) ? dwords
                                                                                                              : 0;
}

Signature Signature::of(const Target& target, const FunctionPlan& callee, const llvm::FunctionType& type,
                        const llvm::AttributeList& attributes, const llvm::DataLayout& layout) {
  checkConvention(callee);
  Signature signature{.resultDwords = resultDwordsOf(target, callee, type.getReturnType(), layout)};
  const unsigned resultDwords = passedDwords(target, type.getReturnType(), layout);
  signature.returnsInMemory = resultDwords != signature.resultDwords;
  const unsigned argumentVgprs = callee.hasGraphicsConvention() ? kGraphicsArgumentVgprs : kArgumentVgprs;
  unsigned vgprs = signature.returnsInMemory ? 1 : 0;
  uint32_t sgprs = attributes.hasAttrSomewhere(llvm::Attribute::InReg) ? freeSgprs(target, callee) : 0;
  uint64_t stackBytes = 0;
  for (unsigned i = 0; i < type.getNumParams() + type.isVarArg(); ++i) {
    const bool isNamed = i < type.getNumParams();
    const llvm::AttributeSet own = isNamed ? attributes.getParamAttrs(i) : llvm::AttributeSet();
    Argument& argument = signature.arguments.emplace_back();
    uint64_t bytes = 0;
    if (llvm::Type* pointee = own.getByValType()) {
      stackBytes = llvm::alignTo(stackBytes, layout.getValueOrABITypeAlignment(own.getAlignment(), pointee));
      bytes = layout.getTypeAllocSize(pointee);
    } else if (i == 0 && callee.runsWholeWave()) {
      // It is EXEC.
    } else if (isNamed && callee.hasGraphicsConvention() && type.getParamType(i)->isIntegerTy(1)) {
      bytes = 4;
    } else {
      for (unsigned dwords = isNamed ? passedDwords(target, type.getParamType(i), layout) : 2; dwords != 0; --dwords) {
        if (own.hasAttribute(llvm::Attribute::InReg) && sgprs != 0)
          argument.registers.push_back(reg::sgpr(std::countr_zero(std::exchange(sgprs, sgprs & (sgprs - 1)))));
        else if (vgprs < argumentVgprs)
          argument.registers.push_back(reg::vgpr(vgprs++));
        else
          bytes += 4;
      }
    }
    argument.stackOffset = stackBytes;
    argument.stackBytes = bytes;
    stackBytes += llvm::alignTo<4>(own.getByValType() != nullptr ? std::max<uint64_t>(bytes, 1) : bytes);
    if (stackBytes > std::numeric_limits<int32_t>::max())
      fail("the arguments of " + nameOf(callee) + " do not fit in scratch memory");
  }
  signature.stackBytes = stackBytes;
  return signature;
}

Values toPassedDwords(Context& cx, const llvm::Value* value, llvm::AttributeSet attributes) {
  ir::Builder& builder = cx.builder;
  const bool extendsSign = attributes.hasAttribute(llvm::Attribute::SExt);
  Values dwords;
  std::span<const Component> rest = cx.components(value);
  forEachMemberType(value->getType(), cx.layout, [&](const llvm::Type* type, uint64_t) {
    const Shape shape = Shape::of(type, cx.layout);
    const std::span<const Component> member = rest.first(shape.components());
    rest = rest.subspan(member.size());
    if (isPassedPacked(cx.fn.target, shape))
      return dwords.append(pack(builder, member, shape));
    for (unsigned i = 0; i < member.size(); ++i)
      dwords.push_back(toPassedElement(cx, *type->getScalarType(),
                                       member[passedComponent(*type, shape, i)].read(builder), extendsSign));
  });

  const unsigned bits = value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 0;
  if (bits > 1 && bits % 32 != 0 && extendsSign)
    dwords.back() = builder.signExtend(dwords.back(), bits % 32);
  else if (bits > 1 && bits % 32 != 0 && attributes.hasAttribute(llvm::Attribute::ZExt))
    dwords.back() = builder.zeroExtend(dwords.back(), bits % 32);
  return dwords;
}

void defineFromPassedDwords(Context& cx, const llvm::Value& value, std::span<const Value> dwords,
                            llvm::AttributeSet attributes) {
  if (const unsigned bits = value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 32; bits < 32) {
    ir::ValueInfo& info = cx.fn.info(dwords.front());
    if (attributes.hasAttribute(llvm::Attribute::ZExt))
      info.knownZero = ~0U << bits;
    else if (attributes.hasAttribute(llvm::Attribute::SExt))
      info.signBits = 33 - bits;
  }
  Components components;
  forEachMemberType(value.getType(), cx.layout, [&](const llvm::Type* type, uint64_t) {
    const Shape shape = Shape::of(type, cx.layout);
    const std::span<const Value> member = dwords.first(memberDwords(cx.fn.target, shape));
    dwords = dwords.subspan(member.size());
    if (isPassedPacked(cx.fn.target, shape))
      return unpack(cx.builder, member, shape, components);
    Values ordered(member.size());
    for (unsigned i = 0; i < member.size(); ++i)
      ordered[passedComponent(*type, shape, i)] = member[i];
    for (const Value& dword : ordered) {
      const Value element = fromPassedElement(cx, *type->getScalarType(), dword);
      unpack(cx.builder, {&element, 1}, {1, std::min(shape.elementBits, 32U)}, components);
    }
  });
  cx.defineComponents(value, components);
}

void passIn(Values& operands, Reg reg, Value value) {
  if (!value.isUndef())
    operands.push_back(value.fixedTo(reg));
}

void passIn(Values& operands, Reg reg, Value value, ir::Builder& builder) {
  passIn(operands, reg, reg::isScalar(reg) ? readFirstLane(builder, value) : value);
}

void passScratchDescriptor(Context& cx, Reg first, Values& operands) {
  const Reg descriptor = cx.fn.scratchDescriptor();
  for (unsigned i = 0; descriptor != first && i < 4; ++i)
    passIn(operands, first + i, cx.builder.machine(ir::Op::s_mov_b32, {Value::physical(descriptor + i)}).result());
}

Value arrivingIn(ir::Function& fn, Reg reg) {
  const Value value = fn.addValue();
  fn.info(value).divergent = reg::isVector(reg);
  return value.fixedTo(reg);
}

} // namespace swell::import
