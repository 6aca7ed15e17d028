#include "import/Exits.h"

#include "import/CallingConvention.h"
#include "import/Calls.h"
#include "import/ControlFlow.h"
#include "import/Stack.h"
#include "ir/Lanes.h"

#include <llvm/IR/CFG.h>

namespace swell::import {
namespace {

using ir::Value;

/// The call of a function that the block ends with, if it is marked as a tail call.
const llvm::CallInst* markedCall(const llvm::BasicBlock& block) {
  if (!llvm::isa<llvm::ReturnInst>(block.getTerminator()))
    return nullptr;
  const auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(block.getTerminator()->getPrevNode());
  if (call == nullptr) // a cast may follow it
    call = block.getTerminatingMustTailCall();
  if (call == nullptr || !call->isTailCall() || call->isInlineAsm())
    return nullptr;
  const llvm::Function* callee = calleeOf(*call);
  return callee != nullptr && callee->isIntrinsic() ? nullptr : call;
}

} // namespace

Exits::Exits(FunctionState& state, std::span<const llvm::BasicBlock* const> blocks) : state_(state) {
  unsigned exits = 0;
  bool mustJump = false, isIndirect = false;
  for (const llvm::BasicBlock* block : blocks) {
    if (!llvm::succ_empty(block))
      continue;
    ++exits;
    if (const llvm::CallInst* call = markedCall(*block); call != nullptr && call->isMustTailCall()) {
      mustJump = true;
      isIndirect |= calleeOf(*call) == nullptr;
    }
  }
  if (exits > 1 || isIndirect) {
    join_ = state.fn.addBlock();
    hasDoubtfulJumps_ = mustJump;
  }
}

void Exits::start() {
  if (!hasDoubtfulJumps_)
    return;
  entryLanes_ = ir::ballot(state_.builder, Value::boolean(true));
  returnAddress_ = returnAddress(state_);
}

const llvm::Instruction* Exits::find(const llvm::BasicBlock& block) const {
  if (!llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(block.getTerminator()))
    return nullptr;
  const llvm::CallInst* call = markedCall(block);
  if (call != nullptr &&
      (call->isMustTailCall() || (join_ == ir::kNone && calleeOf(*call) != nullptr && canJump(state_, *call))))
    return call;
  return block.getTerminator();
}

void Exits::lower(const llvm::Instruction& exit) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&exit);
  if (call == nullptr)
    return lowerReturn(exit.getNumOperands() != 0 ? exit.getOperand(0) : nullptr);
  if (!canJump(state_, *call))
    unsupported("a musttail call with this convention, these arguments or this result");
  state_.fn.tailCallee = calleeSymbol(state_, *call);
  if (hasDoubtfulJumps_)
    return lowerDoubtfulJump(*call);
  const Values operands = passToTailCallee(state_, *call);
  emitJump(state_, calleeAddress(state_, *call), operands);
}

void Exits::lowerReturn(const llvm::Value* result) {
  const Values dwords = prepareResult(state_, result);
  if (join_ == ir::kNone)
    return emitReturn(state_, dwords);
  if (!hasDoubtfulJumps_) {
    llvm::append_range(incoming_, dwords);
    return state_.builder.jump(join_);
  }
  Values operands;
  for (unsigned i = 0; i < dwords.size(); ++i)
    passIn(operands, reg::vgpr(i), dwords[i]);
  depart(returnAddress_, std::move(operands));
}

void Exits::lowerDoubtfulJump(const llvm::CallInst& call) {
  ir::Builder& builder = state_.builder;
  const auto equal = [&](Value a, Value b) { return builder.compare(ir::IntPredicate::Eq, a, b); };
  const ir::Pair target = calleeAddress(state_, call);
  const auto strays = [&](Value half) { return builder.bitXor(half, readFirstLane(builder, half)); };
  const ir::Tuple going =
      ir::ballot(builder, equal(builder.bitOr(strays(target.lo), strays(target.hi)), Value::constant(0)));
  Value missing = Value::constant(0);
  for (const auto [entered, goes] : llvm::zip(entryLanes_, going))
    missing = builder.bitOr(missing, builder.bitXor(entered, goes));

  const ir::BlockId jumping = state_.fn.addBlock(), calling = state_.fn.addBlock();
  builder.branch(equal(missing, Value::constant(0)), jumping, calling);
  builder.setBlock(jumping);
  depart(target, passToTailCallee(state_, call));
  builder.setBlock(calling);
  lowerCall(state_, call);
  lowerReturn(call.use_empty() ? nullptr : &call);
}

void Exits::depart(ir::Pair target, Values operands) {
  departures_.push_back({target, std::move(operands)});
  state_.builder.jump(join_);
}

Values Exits::joinIncoming() {
  Values results(incoming_.size() / state_.fn.blocks[join_].preds.size());
  std::ranges::generate(results, [&] { return state_.fn.addValue(); });
  insertPhis(state_.fn, join_, results, incoming_);
  return results;
}

/// Either all lanes come from one jump or all return, so they agree on the target and on what goes in SGPRs.
void Exits::joinDepartures() {
  llvm::SmallVector<Reg, 64> registers;
  for (const Departure& departure : departures_)
    for (const Value& operand : departure.operands)
      if (!llvm::is_contained(registers, operand.reg))
        registers.push_back(operand.reg);
  for (const auto& [target, operands] : departures_) {
    for (const Reg where : registers) {
      const Value* operand = llvm::find_if(operands, [&](const Value& each) { return each.reg == where; });
      incoming_.push_back(operand != operands.end() ? operand->plain()
                          : reg::isScalar(where)    ? Value::constant(0)
                                                    : Value::undef());
    }
    incoming_.insert(incoming_.end(), {target.lo, target.hi});
  }
  const Values joined = joinIncoming();
  Values operands;
  for (const auto [where, value] : llvm::zip(registers, joined))
    passIn(operands, where, value, state_.builder);
  emitJump(state_, {joined[registers.size()], joined.back()}, operands);
}

void Exits::finish() {
  if (join_ == ir::kNone)
    return;
  state_.builder.setBlock(join_);
  if (hasDoubtfulJumps_)
    joinDepartures();
  else
    emitReturn(state_, joinIncoming());
}

} // namespace swell::import
