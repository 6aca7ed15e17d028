#include "regbank/Banks.h"

#include "regbank/Assigner.h"

#include <algorithm>

namespace swell::regbank {

using namespace ir;

namespace {

/// How many values are on offer for sharing, and over how many blocks one may be kept for it.
constexpr unsigned kMaxShared = 8, kMaxSharingBlocks = 32;

bool mustBeScalar(OperandClass operandClass) {
  return operandClass == OperandClass::Sgpr || operandClass == OperandClass::ScalarSource;
}

} // namespace

void Assigner::run() {
  for (BlockId block = 0; block < fn_.blocks.size(); ++block) {
    for (Inst* inst : builder_.rebuild(block)) {
      replacements_.apply(*inst);
      builder_.setLocation(inst->location);
      if (inst->op == Op::Phi) {
        fn_.info(inst->result()).bank = bankOfPhi(*inst);
        builder_.append(*inst);
      } else {
        place(*inst);
      }
    }
  }
  replacements_.applyToPhis(fn_);
  copyPhiOperands();
}

void Assigner::place(Inst& inst) {
  if (inst.isMachine())
    return placeMachine(inst);
  const BankRule& rule = findRule(fn_, inst, uniformityOf(inst));
  if (rule.lowering != nullptr)
    rule.lowering(*this, inst);
  else
    place(inst, rule.result, rule.operands);
}

void Assigner::place(Inst& inst, Bank result, ScalarOperands operands) {
  const std::span<Value> slots = inst.operands();
  switch (operands) {
  case ScalarOperands::None: break;
  case ScalarOperands::All:
    makeScalar(slots);
    inst.flags |= flag::Scalar;
    break;
  case ScalarOperands::Base: makeScalar(slots.first(address::kOffset)); break;
  case ScalarOperands::Descriptor:
    makeScalar(slots.first(buffer::kIndex));
    makeScalar(slots.subspan(buffer::kScalarOffset, 1));
    break;
  case ScalarOperands::Fixed:
    for (Value& slot : slots)
      if (!slot.fixed || reg::isScalar(slot.reg))
        makeScalar({&slot, 1});
    break;
  }
  for (const Value& slot : inst.results())
    if (slot.isTemp() && fn_.bankOf(slot) != Bank::Mask && !isAssembly(inst.op))
      fn_.info(slot).bank = result != Bank::Unassigned ? result : reg::isScalar(slot.reg) ? Bank::Sgpr : Bank::Vgpr;
  builder_.append(inst);
}

/// The instruction table is the rule. Past its sources come M0's value, or vector registers.
void Assigner::placeMachine(Inst& inst) {
  if (const std::optional<Op> scalar = scalarCounterpartOf(fn_.target, inst);
      scalar && uniformityOf(inst) == Uniformity::Scalar)
    inst.op = *scalar;
  const InstructionInfo& info = inst.info();
  const std::span<Value> operands = inst.operands(), results = inst.results();
  for (unsigned slot = 0, source = 0; slot < operands.size(); ++source) {
    const unsigned length = tupleLength(operands, slot);
    if (source < info.numSources ? mustBeScalar(info.source(source).operandClass) : info.has(trait::ReadsM0))
      makeScalar(operands.subspan(slot, length));
    slot += length;
  }
  for (int def = -1; const Value& slot : results) {
    def += !slot.joined;
    if (slot.isTemp() && fn_.bankOf(slot) != Bank::Mask)
      fn_.info(slot).bank =
          info.unit == Unit::Vmem || info.def(def).operandClass == OperandClass::Vgpr ? Bank::Vgpr : Bank::Sgpr;
  }
  builder_.append(inst);
}

void Assigner::placeBuilt(size_t first) {
  std::vector<Inst*>& insts = fn_.blocks[builder_.block()].insts;
  const llvm::SmallVector<Inst*, 16> built(insts.begin() + first, insts.end());
  insts.resize(first);
  for (Inst* inst : built) {
    replacements_.apply(*inst);
    place(*inst);
  }
}

bool Assigner::isOnlyInVgpr(Value value) const {
  return fn_.bankOf(value) == Bank::Vgpr && (value.id() >= scalarTwins_.size() || !scalarTwins_[value.id()].present());
}

Uniformity Assigner::uniformityOf(const Inst& inst) const {
  if (inst.numResults != 0 && fn_.isDivergent(inst.result()))
    return Uniformity::Any;
  Uniformity uniformity = Uniformity::Scalar;
  for (const Value& operand : inst.operands()) {
    if (fn_.isDivergent(operand))
      return Uniformity::Any;
    if (isOnlyInVgpr(operand))
      uniformity = Uniformity::Uniform;
  }
  return uniformity;
}

void Assigner::makeScalar(std::span<Value> slots) {
  for (Value& slot : slots)
    if (fn_.bankOf(slot) == Bank::Vgpr)
      slot.set(toScalar(slot.plain()));
}

/// A uniform value is read in the block that defines it, and so once for all its users and outside their loops.
Value Assigner::toScalar(Value value) {
  if (fn_.bankOf(value) != Bank::Vgpr)
    return value;
  if (!isOnlyInVgpr(value))
    return scalarTwins_[value.id()];
  const BlockId home = fn_.defOf(value)->block;
  if (fn_.isDivergent(value) || !fn_.loopContains(home, builder_.block()))
    return addTransfer(Op::ReadFirstLane, value, Bank::Sgpr, builder_.block());
  scalarTwins_.resize(fn_.values.size());
  return scalarTwins_[value.id()] = addTransfer(Op::ReadFirstLane, value, Bank::Sgpr, home);
}

/// Moves a uniform value to another bank, at the end of a block as far as it has been built.
Value Assigner::addTransfer(Op op, Value value, Bank bank, BlockId block) {
  const Value result = fn_.addValue(bank);
  fn_.info(result).knownZero = fn_.knownZero(value);
  fn_.info(result).signBits = fn_.signBits(value);
  Inst& inst = fn_.create(op, {result}, {value});
  inst.type = Type::I32;
  inst.block = block;
  std::vector<Inst*>& insts = fn_.blocks[block].insts;
  const bool finished = !insts.empty() && insts.back()->hasEffect(effect::Terminator);
  insts.insert(insts.end() - finished, &inst);
  return result;
}

bool Assigner::dominates(BlockId a, BlockId b) {
  if (!dominators_)
    dominators_.emplace(fn_);
  return dominators_->dominates(a, b);
}

Pair Assigner::buildShared(Pair source, int64_t variant, llvm::function_ref<Pair(Builder&)> emit) {
  const BlockId current = builder_.block();
  for (const Shared& shared : shared_)
    if (shared.source == source && shared.variant == variant && current - shared.block <= kMaxSharingBlocks &&
        fn_.loopContains(shared.block, current) && dominates(shared.block, current))
      return shared.result;

  // Before the branch to this block, it is there for the blocks after the join too.
  const Block& block = fn_.blocks[current];
  const auto isLocal = [&](Value value) { return value.isTemp() && fn_.defOf(value)->block == current; };
  const bool hoists = block.preds.size() == 1 && fn_.blocks[block.preds[0]].succs.size() == 2 &&
                      fn_.blocks[block.preds[0]].loop == block.loop && !isLocal(source.lo) && !isLocal(source.hi);
  const BlockId home = hoists ? block.preds[0] : current;
  Pair result;
  if (hoists) {
    Inst& branch = fn_.blocks[home].terminator();
    fn_.blocks[home].insts.pop_back();
    builder_.setBlock(home);
    result = build(emit);
    builder_.append(branch);
    builder_.setBlock(current);
  } else {
    result = build(emit);
  }
  if (shared_.size() == kMaxShared)
    shared_.erase(shared_.begin());
  shared_.push_back({source, result, variant, home});
  return result;
}

} // namespace swell::regbank

void swell::assignBanks(ir::Function& fn) { regbank::Assigner(fn).run(); }
