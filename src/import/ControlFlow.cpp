#include "import/ControlFlow.h"

#include "import/Switch.h"
#include "import/Types.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

using ir::BlockId;
using ir::Value;

constexpr unsigned kMostSearchedPredecessors = 16;

std::vector<const llvm::BasicBlock*> reversePostOrder(const llvm::Function& function) {
  struct Visit {
    const llvm::Instruction* terminator;
    unsigned successorsLeft;
  };
  std::vector<const llvm::BasicBlock*> order;
  std::vector<bool> seen(function.getMaxBlockNumber());
  llvm::SmallVector<Visit, 32> stack;
  const auto visit = [&](const llvm::BasicBlock* block) {
    if (!seen[block->getNumber()])
      stack.push_back({block->getTerminator(), block->getTerminator()->getNumSuccessors()});
    seen[block->getNumber()] = true;
  };
  visit(&function.getEntryBlock());
  while (!stack.empty()) {
    if (Visit& top = stack.back(); top.successorsLeft != 0)
      visit(top.terminator->getSuccessor(--top.successorsLeft));
    else
      order.push_back(stack.pop_back_val().terminator->getParent());
  }
  std::ranges::reverse(order);
  return order;
}

/// No lane of a correct program gets there.
bool isImpossible(const llvm::BasicBlock* block) { return llvm::isa<llvm::UnreachableInst>(block->front()); }

/// Whether the phi ends a branch that loads one element of a short vector.
bool takesLoadedElement(const llvm::PHINode& phi) {
  constexpr unsigned kMostElements = 16;
  const auto insertsLoad = [&](const llvm::Use& incoming) {
    const auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(incoming);
    return insert != nullptr && llvm::isa<llvm::LoadInst>(insert->getOperand(1)) &&
           insert->getParent()->getSinglePredecessor() != nullptr &&
           llvm::cast<llvm::FixedVectorType>(insert->getType())->getNumElements() <= kMostElements;
  };
  return phi.getNumIncomingValues() == 2 && llvm::any_of(phi.incoming_values(), insertsLoad);
}

/// Whether the phi is an i64 that only extensions of this kind reach, and so needs no high half of its own.
template <class Extension>
bool joinsExtensions(const llvm::PHINode& phi) {
  return phi.getType()->isIntegerTy(64) && llvm::all_of(phi.incoming_values(), [](const llvm::Use& incoming) {
           const auto* extension = llvm::dyn_cast<Extension>(incoming);
           return extension != nullptr && extension->getSrcTy()->getIntegerBitWidth() <= 32;
         });
}

/// Narrow vectors are packed, to save registers, unless packing would have a branch wait for its load. All else is a
/// phi for each component.
bool isPacked(const llvm::PHINode& phi, Shape shape) { return shape.isNarrowVector() && !takesLoadedElement(phi); }

} // namespace

ControlFlow::ControlFlow(FunctionState& state)
    : state_(state), order_(reversePostOrder(state.source)), blocks_(state.source.getMaxBlockNumber(), ir::kNone) {
  state.fn.blocks.reserve(2 * order_.size());
  for (const llvm::BasicBlock* block : order_)
    blocks_[block->getNumber()] = state.fn.addBlock();
  joins_.resize(state.fn.blocks.size());
}

BlockId ControlFlow::blockOf(const llvm::BasicBlock* block) const { return blocks_[block->getNumber()]; }

void ControlFlow::enter(const llvm::BasicBlock& block) {
  current_ = &block;
  const BlockId id = blockOf(&block);
  if (!block.isEntryBlock()) // which goes on from the code that receives the arguments
    state_.builder.setBlock(id);
  std::vector<Value>& results = joins_[id].results;
  for (const llvm::PHINode& phi : block.phis()) {
    Components components;
    forEachMember(phi.getType(), state_.layout, [&](Shape shape, uint64_t) {
      const size_t first = results.size();
      const bool packed = isPacked(phi, shape);
      for (unsigned i = 0; i < (packed ? shape.packedDwords() : shape.components()); ++i)
        results.push_back(state_.fn.addValue(shape.isBoolean() ? ir::Bank::Mask : ir::Bank::Unassigned));
      if (packed)
        unpack(state_.builder, std::span(results).subspan(first), shape, components);
      else
        llvm::append_range(components, std::span(results).subspan(first));
    });
    if (joinsExtensions<llvm::SExtInst>(phi))
      components[1] = state_.builder.signExtend64(results[results.size() - 2]).hi;
    else if (joinsExtensions<llvm::ZExtInst>(phi))
      components[1] = Value::constant(0);
    state_.defineComponents(phi, components);
  }
}

unsigned ControlFlow::incomingIndex(const llvm::PHINode& phi) {
  if (phi.getNumIncomingValues() <= kMostSearchedPredecessors)
    return phi.getBasicBlockIndex(current_);
  const auto key = std::pair(&phi, current_);
  if (!incomingIndices_.contains(key))
    for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i)
      incomingIndices_[{&phi, phi.getIncomingBlock(i)}] = i;
  return incomingIndices_[key];
}

void ControlFlow::readIncoming(BlockId target) {
  if (target >= order_.size())
    return;
  std::vector<Value>& incoming = joins_[target].incoming;
  unsigned index = 0;
  for (const llvm::PHINode& phi : order_[target]->phis()) {
    // A block's phis mostly list its predecessors in one order.
    if (phi.getIncomingBlock(index) != current_)
      index = incomingIndex(phi);
    forEachMemberOf(state_.components(phi.getIncomingValue(index)), phi.getType(), state_.layout,
                    [&](Shape shape, uint64_t, std::span<const Component> member) {
                      if (isPacked(phi, shape))
                        llvm::append_range(incoming, pack(state_.builder, member, shape));
                      else
                        for (const Component& component : member)
                          incoming.push_back(component.read(state_.builder));
                    });
  }
}

void ControlFlow::jump(BlockId target) {
  readIncoming(target);
  state_.builder.jump(target);
}

void ControlFlow::branch(Value condition, BlockId ifTrue, BlockId ifFalse) {
  if (!condition.isTemp() || ifTrue == ifFalse)
    return jump(condition.isConstant(0) ? ifFalse : ifTrue);
  readIncoming(ifTrue);
  readIncoming(ifFalse);
  state_.builder.branch(condition, ifTrue, ifFalse);
}

void ControlFlow::lowerSwitch(const llvm::SwitchInst& inst) {
  std::vector<SwitchCase> cases;
  cases.reserve(inst.getNumCases());
  for (const auto& entry : inst.cases())
    if (!isImpossible(entry.getCaseSuccessor()))
      cases.push_back({entry.getCaseValue(), blockOf(entry.getCaseSuccessor())});
  const bool hasDefault = !isImpossible(inst.getDefaultDest()) || cases.empty();
  const BlockId otherwise = hasDefault ? blockOf(inst.getDefaultDest()) : cases.back().target;
  emitSwitch(state_, inst.getCondition(), cases, otherwise,
             [&](Value condition, BlockId ifTrue, BlockId ifFalse) { branch(condition, ifTrue, ifFalse); });
}

void ControlFlow::leave(const llvm::BasicBlock& block) {
  const llvm::Instruction* terminator = block.getTerminator();
  if (const auto* br = llvm::dyn_cast<llvm::BranchInst>(terminator)) {
    if (br->isUnconditional() || isImpossible(br->getSuccessor(1)))
      jump(blockOf(br->getSuccessor(0)));
    else if (isImpossible(br->getSuccessor(0)))
      jump(blockOf(br->getSuccessor(1)));
    else
      branch(state_.scalar(br->getCondition()), blockOf(br->getSuccessor(0)), blockOf(br->getSuccessor(1)));
  } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(terminator)) {
    lowerSwitch(*choice);
  } else {
    unsupported(std::string("the instruction '") + terminator->getOpcodeName() + "'");
  }
}

void ControlFlow::finish() {
  for (BlockId block = 0; block < joins_.size(); ++block)
    insertPhis(state_.fn, block, joins_[block].results, joins_[block].incoming);
}

void insertPhis(ir::Function& fn, BlockId block, std::span<const Value> results, std::span<const Value> incoming) {
  std::vector<ir::Inst*>& insts = fn.blocks[block].insts;
  insts.insert(insts.begin(), results.size(), nullptr);
  for (size_t i = 0; i < results.size(); ++i) {
    ir::Inst& phi = *(insts[i] = &fn.create(ir::Op::Phi, 1, fn.blocks[block].preds.size()));
    phi.type = fn.bankOf(results[i]) == ir::Bank::Mask ? ir::Type::Bool : ir::Type::I32;
    phi.block = block;
    fn.define(phi, 0, results[i]);
    for (size_t edge = 0; edge < phi.numOperands; ++edge)
      phi.operands()[edge] = incoming[edge * results.size() + i];
  }
}

} // namespace swell::import
