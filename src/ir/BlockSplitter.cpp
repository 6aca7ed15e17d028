#include "ir/BlockSplitter.h"

#include <algorithm>
#include <utility>

namespace swell::ir {

BlockSplitter::BlockSplitter(Builder& builder, BlockId block)
    : builder_(builder), original_(block), succs_(std::exchange(builder.function().blocks[block].succs, {})),
      insts_(builder.rebuild(block)) {}

BlockSplitter::~BlockSplitter() {
  std::vector<Block>& blocks = builder_.function().blocks;
  for (BlockId succ : succs_)
    *std::ranges::find(blocks[succ].preds, original_) = builder_.block();
  blocks[builder_.block()].succs = std::move(succs_);
}

BlockId addBlockBeside(Builder& builder) {
  Function& fn = builder.function();
  const BlockId id = fn.addBlock();
  fn.blocks[id].loop = fn.blocks[builder.block()].loop;
  return id;
}

BlockId continueInNewBlock(Builder& builder) {
  const BlockId next = addBlockBeside(builder);
  builder.jump(next);
  builder.setBlock(next);
  return next;
}

static Value addValueLike(Function& fn, Value model) {
  const Value value = fn.addValue();
  fn.info(value) = fn.info(model);
  return value;
}

Value detachResult(Function& fn, Inst& inst, unsigned index) {
  const Value old = inst.result(index);
  inst.results()[index].set(addValueLike(fn, old));
  return old;
}

Inst& definePhi(Function& fn, BlockId block, Value result, std::span<const Value> operands) {
  Inst& phi = fn.create(Op::Phi, {&result, 1}, operands);
  phi.type = fn.bankOf(result) == Bank::Mask ? Type::Bool : Type::I32;
  fn.append(block, phi);
  return phi;
}

Inst& cloneInst(Builder& builder, const Inst& inst, std::span<const Value> operands) {
  Function& fn = builder.function();
  Inst& clone = fn.create(inst.op, inst.numResults, inst.numOperands);
  clone = inst;
  std::ranges::copy(inst.slots(), clone.slots().begin());
  for (unsigned i = 0; i < clone.numOperands; ++i)
    clone.operands()[i].set(operands[i]);
  for (Value& result : clone.results()) {
    if (result.isTemp()) {
      result.set(addValueLike(fn, result));
      fn.info(result).def = &clone;
    }
  }
  builder.append(clone);
  return clone;
}

} // namespace swell::ir
