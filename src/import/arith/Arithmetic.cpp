#include "import/arith/Arithmetic.h"

#include "import/arith/Elements.h"
#include "import/arith/Lowerings.h"
#include "support/Error.h"

namespace swell::import {
namespace {

using llvm::Instruction;
namespace id = llvm::Intrinsic;

struct Reduction {
  unsigned key;
  unsigned step;
};

constexpr Reduction kReductionRows[] = {
    {id::vector_reduce_add, instructionKey(Instruction::Add)},
    {id::vector_reduce_mul, instructionKey(Instruction::Mul)},
    {id::vector_reduce_and, instructionKey(Instruction::And)},
    {id::vector_reduce_or, instructionKey(Instruction::Or)},
    {id::vector_reduce_xor, instructionKey(Instruction::Xor)},
    {id::vector_reduce_smin, id::smin},
    {id::vector_reduce_smax, id::smax},
    {id::vector_reduce_umin, id::umin},
    {id::vector_reduce_umax, id::umax},
    {id::vector_reduce_fadd, instructionKey(Instruction::FAdd)},
    {id::vector_reduce_fmul, instructionKey(Instruction::FMul)},
    {id::vector_reduce_fmin, id::minnum},
    {id::vector_reduce_fmax, id::maxnum},
    {id::vector_reduce_fminimum, id::minimum},
    {id::vector_reduce_fmaximum, id::maximum},
};
constexpr RuleTable kReductions{kReductionRows};

/// Appends the type of each component of a value.
void appendComponentTypes(const Context& cx, const llvm::Type* type, llvm::SmallVectorImpl<ir::Type>& types) {
  if (type->isStructTy()) {
    for (const llvm::Type* member : type->subtypes())
      appendComponentTypes(cx, member, types);
  } else if (type->isArrayTy()) {
    for (uint64_t i = 0; i < type->getArrayNumElements(); ++i)
      appendComponentTypes(cx, type->getArrayElementType(), types);
  } else {
    const Shape shape = Shape::of(type, cx.layout);
    types.append(shape.components(), shape.isBoolean() ? ir::Type::Bool : ir::Type::I32);
  }
}

bool selectsWholeDwords(Context& cx, const llvm::SelectInst& select) {
  if (!select.getType()->isVectorTy() || select.getCondition()->getType()->isVectorTy())
    return false;
  const Shape shape = cx.shapeOf(&select);
  return isPairwise(cx, shape) ||
         (shape.isNarrowVector() && cx.isPacked(select.getTrueValue()) && cx.isPacked(select.getFalseValue()));
}

/// The dword whose high half is this 16-bit value, if there is one.
ir::Value holderOf(const Context& cx, ir::Value half) {
  if (half.isConstant())
    return dword(half.bits() << 16);
  const ir::Inst* shift = cx.fn.match(half, ir::Op::LShr, cx.builder.block());
  return shift != nullptr && shift->type == ir::Type::I32 && shift->operand(1).isConstant(16) ? shift->operand(0)
                                                                                              : ir::Value{};
}

/// High halves are chosen where they are, as most readers of the result can take it from there.
ir::Value selectHalf(Context& cx, ir::Value condition, ir::Value a, ir::Value b) {
  const ir::Value left = holderOf(cx, a), right = holderOf(cx, b);
  if (left.present() && right.present() && (a.isTemp() || b.isTemp()))
    return cx.builder.lshr(cx.builder.select(condition, left, right), dword(16));
  return cx.builder.select(condition, a, b);
}

void lowerSelect(Context& cx, const llvm::SelectInst& select) {
  ir::Builder& b = cx.builder;
  if (selectsWholeDwords(cx, select))
    return mapDwords(cx, select, 3, [&](Operands in) { return Words{b.select(in[0][0], in[1][0], in[2][0])}; });
  if (select.getType()->getScalarSizeInBits() == 16)
    return mapElements(cx, select, 3, [&](Operands in) { return Words{selectHalf(cx, in[0][0], in[1][0], in[2][0])}; });
  llvm::SmallVector<ir::Type, 16> types;
  appendComponentTypes(cx, select.getType(), types);
  const Values conditions = cx.elements(select.getCondition()), ifFalse = cx.elements(select.getFalseValue());
  Values results = cx.elements(select.getTrueValue());
  for (size_t i = 0; i < results.size(); ++i)
    results[i] =
        b.op(ir::Op::Select, types[i], {conditions[i * conditions.size() / results.size()], results[i], ifFalse[i]});
  cx.defineElements(select, results);
}

} // namespace

void lowerArithmetic(Context& cx, const Instruction& inst) {
  if (inst.isCast())
    return lowerCast(cx, inst, inst.getOpcode());
  if (const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&inst))
    return lowerIntegerCompare(cx, *compare);
  if (const auto* compare = llvm::dyn_cast<llvm::FCmpInst>(&inst))
    return lowerFloatCompare(cx, inst, compare->getPredicate());
  if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(&inst))
    return lowerSelect(cx, *select);
  const unsigned key = instructionKey(inst.getOpcode());
  if (!(inst.getType()->isFPOrFPVectorTy() ? lowerFloat(cx, inst, key) : lowerInteger(cx, inst, key)))
    unsupported(std::string("the instruction '") + inst.getOpcodeName() + "'");
}

bool lowerArithmeticIntrinsic(Context& cx, const llvm::CallInst& call) {
  const id::ID key = call.getIntrinsicID();
  if (lowerFloat(cx, call, key) || lowerInteger(cx, call, key))
    return true;
  if (const Reduction* reduction = kReductions.find(key)) {
    (call.getType()->isIntegerTy() ? reduceIntegers : reduceFloats)(cx, call, reduction->step);
    return true;
  }
  return lowerAluIntrinsic(cx, call) || lowerMatrixIntrinsic(cx, call) || lowerCrossLaneIntrinsic(cx, call) ||
         lowerNarrowFloatIntrinsic(cx, call) || lowerConversionIntrinsic(cx, call, key) ||
         lowerConstrainedIntrinsic(cx, call);
}

} // namespace swell::import
