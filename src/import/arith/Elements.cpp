#include "import/arith/Elements.h"

#include "import/InlineAssembly.h"
#include "support/Error.h"

#include <llvm/IR/IntrinsicInst.h>

namespace swell::import {
namespace {

constexpr unsigned kMaxOperands = 3;

unsigned countElements(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

/// Holds a constrained operation in its place among changes of the mode, and keeps it from being folded or reused.
void pinIfConstrained(Context& cx, const llvm::Instruction& inst, const llvm::Value& value, Words& words) {
  if (llvm::isa<llvm::ConstrainedFPIntrinsic>(inst) && !value.getType()->isIntOrIntVectorTy(1)) [[unlikely]]
    for (ir::Value& word : words)
      word = emitOpaque(cx, ir::Bank::Vgpr, {word}).front();
}

} // namespace

void mapElements(Context& cx, const llvm::Instruction& inst, unsigned numOperands, ElementRule rule) {
  std::array<Words, kMaxOperands> whole;
  for (unsigned i = 0; i < numOperands; ++i) {
    whole[i] = cx.elements(inst.getOperand(i));
    pinIfConstrained(cx, inst, *inst.getOperand(i), whole[i]);
  }
  const llvm::Type* type = inst.getType()->isStructTy() ? inst.getType()->getStructElementType(0) : inst.getType();
  const unsigned count = countElements(type);
  if (count == 1) {
    Words result = rule({whole.data(), numOperands});
    pinIfConstrained(cx, inst, inst, result);
    return cx.defineElements(inst, result);
  }

  const unsigned firstMemberWords = Shape::of(type, cx.layout).elementComponents();
  std::array<Words, kMaxOperands> element;
  Values results, secondMember;
  for (unsigned index = 0; index < count; ++index) {
    for (unsigned i = 0; i < numOperands; ++i) {
      const bool isVector = inst.getOperand(i)->getType()->isVectorTy();
      const unsigned size = whole[i].size() / (isVector ? count : 1);
      const ir::Value* first = whole[i].begin() + (isVector ? index * size : 0);
      element[i].assign(first, first + size);
    }
    const Words result = rule({element.data(), numOperands});
    results.append(result.begin(), result.begin() + firstMemberWords);
    secondMember.append(result.begin() + firstMemberWords, result.end());
  }
  results.append(secondMember);
  pinIfConstrained(cx, inst, inst, results);
  cx.defineElements(inst, results);
}

void mapDwords(Context& cx, const llvm::Instruction& inst, unsigned numOperands, ElementRule rule) {
  std::array<Words, kMaxOperands> whole, one;
  for (unsigned i = 0; i < numOperands; ++i) {
    const llvm::Value* operand = inst.getOperand(i);
    whole[i] = operand->getType()->isVectorTy() ? cx.packed(operand) : cx.elements(operand);
    pinIfConstrained(cx, inst, *operand, whole[i]);
  }
  Values results;
  for (unsigned index = 0, count = cx.shapeOf(&inst).packedDwords(); index < count; ++index) {
    for (unsigned i = 0; i < numOperands; ++i)
      one[i].assign(1, whole[i][std::min<size_t>(index, whole[i].size() - 1)]);
    results.append(rule({one.data(), numOperands}));
  }
  pinIfConstrained(cx, inst, inst, results);
  cx.definePacked(inst, results);
}

void refuseOnTarget(const Context& cx, const llvm::CallInst& call) {
  fail(std::string(cx.fn.target.processor->name) + " has no instruction for " +
       call.getCalledOperand()->getName().str());
}

void requireInstruction(const Context& cx, const llvm::CallInst& call, ir::Op op) {
  if (!hasInstruction(cx.fn.target, ir::toOpcode(op)))
    refuseOnTarget(cx, call);
}

bool hasPackedHalves(const Target& target) { return hasInstruction(target, Opcode::v_pk_add_u16); }

bool isPairwise(const Context& cx, Shape shape) {
  return shape.elements > 1 && shape.elementBits == 16 && hasPackedHalves(cx.fn.target);
}

Words emitChoice(ir::Builder& builder, ir::Value condition, llvm::function_ref<Words()> ifTrue,
                 llvm::function_ref<Words()> ifFalse) {
  if (!condition.isTemp())
    return condition.isUndef() || condition.isConstant(0) ? ifFalse() : ifTrue();
  ir::Function& fn = builder.function();
  const ir::BlockId first = fn.addBlock(), second = fn.addBlock(), join = fn.addBlock();
  builder.branch(condition, first, second);
  builder.setBlock(first);
  const Words chosen = ifTrue();
  builder.jump(join);
  builder.setBlock(second);
  Words result = ifFalse();
  builder.jump(join);
  builder.setBlock(join);
  for (unsigned i = 0; i < result.size(); ++i) {
    ir::Inst& phi = builder.phi(join, ir::Type::I32, 2);
    std::ranges::copy(std::array{chosen[i], result[i]}, phi.operands().begin());
    result[i] = phi.result();
  }
  return result;
}

Words emitLoop(ir::Builder& builder, const Words& initial, llvm::function_ref<ir::Value(Words&)> body) {
  ir::Function& fn = builder.function();
  const ir::BlockId loop = fn.addBlock(), exit = fn.addBlock();
  builder.jump(loop);
  builder.setBlock(loop);
  Words carried;
  for (ir::Value value : initial) {
    ir::Inst& phi = builder.phi(loop, ir::Type::I32, 2);
    phi.operands()[0] = value;
    carried.push_back(phi.result());
  }
  const ir::Value again = body(carried);
  for (unsigned i = 0; i < carried.size(); ++i)
    fn.blocks[loop].insts[i]->operands()[1] = carried[i];
  builder.branch(again, loop, exit);
  builder.setBlock(exit);
  return carried;
}

ir::Value inAllLanes(Context& cx, ir::Value value, ir::Value inactive) {
  cx.fn.usesWholeWave = true;
  const ir::Value result = cx.builder.emit(ir::Op::SetInactive, ir::Type::I32, 1, {value, inactive}).result();
  cx.fn.info(result).divergent = true;
  return result;
}

} // namespace swell::import
