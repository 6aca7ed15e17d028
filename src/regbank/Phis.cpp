// The banks of phis, and the copies that bring their operands there.
#include "regbank/Assigner.h"

#include "analysis/CfgEdit.h"

#include <algorithm>
#include <ranges>

namespace swell::regbank {

using namespace ir;

namespace {

/// How many definitions are examined to tell whether a loop keeps a phi in scalar registers.
constexpr unsigned kLookAhead = 24;

bool isLoopHeader(const Function& fn, BlockId block) {
  const uint32_t loop = fn.blocks[block].loop;
  return loop != kNone && fn.loops[loop].header == block;
}

} // namespace

Bank Assigner::bankOfPhi(const Inst& phi) const {
  const Block& block = fn_.blocks[phi.block];
  if (fn_.bankOf(phi.result()) == Bank::Mask)
    return Bank::Mask;
  if (block.masked || fn_.isDivergent(phi.result()))
    return Bank::Vgpr;
  const bool scalar = isLoopHeader(fn_, phi.block)
                          ? staysScalarAroundLoop(phi)
                          : std::ranges::none_of(phi.operands(), [&](Value value) { return isOnlyInVgpr(value); });
  return scalar ? Bank::Sgpr : Bank::Vgpr;
}

/// Whether the back edge would bring a scalar if the phi were one. A wrong guess costs a copy in each iteration.
bool Assigner::staysScalarAroundLoop(const Inst& phi) const {
  const Block& header = fn_.blocks[phi.block];
  llvm::SmallVector<Value, kLookAhead> seen{phi.result(), phi.operand(header.predIndex(fn_.loops[header.loop].latch))};
  for (unsigned next = 1; next < std::min<size_t>(seen.size(), kLookAhead); ++next) {
    const Value value = seen[next];
    if (isOnlyInVgpr(value))
      return false;
    if (!value.isTemp() || fn_.bankOf(value) != Bank::Unassigned)
      continue;
    const Inst& def = *fn_.defOf(value);
    if (def.isMachine() && !scalarCounterpartOf(fn_.target, def)) {
      if (def.info().def(0).operandClass == OperandClass::Vgpr)
        return false;
      continue;
    }
    if (!def.isMachine() && def.op != Op::Phi) {
      const BankRule& rule = findRule(fn_, def, Uniformity::Scalar);
      if (rule.when == Uniformity::Any && rule.result != Bank::Sgpr)
        return false;
      if (rule.when != Uniformity::Scalar || def.op == Op::ReadFirstLane)
        continue;
    }
    for (const Value& operand : def.operands())
      if (seen.size() < kLookAhead && operand.isTemp() && std::ranges::find(seen, operand) == seen.end())
        seen.push_back(operand.plain());
  }
  return true;
}

/// Backward, so that the join after a loop comes before its header.
void Assigner::copyPhiOperands() {
  for (Block& block : std::views::reverse(fn_.blocks))
    // By index, since a block may be its own predecessor.
    for (size_t index = 0; block.insts[index]->op == Op::Phi; ++index)
      if (fn_.bankOf(block.insts[index]->result()) != Bank::Mask)
        copyOperandsOf(*block.insts[index]);
}

void Assigner::copyOperandsOf(Inst& phi) {
  const Bank bank = fn_.bankOf(phi.result());
  for (unsigned i = 0; i < phi.numOperands; ++i) {
    const Value value = phi.operand(i);
    if (value.isUndef() || fn_.bankOf(value) == bank)
      continue;
    Value copy = value.isConstant() ? guardCopyFor(phi, i) : Value{};
    if (!copy.present())
      copy = addTransfer(fn_.bankOf(value) == Bank::Vgpr ? Op::ReadFirstLane : Op::Copy, value, bank,
                         fn_.blocks[phi.block].preds[i]);
    phi.operands()[i].set(copy);
    if (value.isConstant() && phi.numOperands == 2 && !fn_.loops.empty() && phi.operand(1 - i).isTemp())
      alternatives_[phi.operand(1 - i).id()] = copy;
  }
}

/// The sum of a loop that may be skipped starts from the constant that stands in for it if the loop is. One copy,
/// before the guard, serves both.
Value Assigner::guardCopyFor(const Inst& phi, unsigned index) {
  if (!isLoopHeader(fn_, phi.block))
    return {};
  const BlockId pred = fn_.blocks[phi.block].preds[index];
  for (const Value sum : {phi.operand(1 - index), phi.result()}) {
    const Value copy = sum.isTemp() ? alternatives_.lookup(sum.id()) : Value{};
    Inst* def = fn_.defOf(copy);
    if (def == nullptr || def->operand(0) != phi.operand(index) || fn_.bankOf(copy) != fn_.bankOf(phi.result()) ||
        fn_.blocks[def->block].loop != fn_.blocks[pred].loop)
      continue;
    // The way around the loop may have a block of its own.
    const BlockId guard = dominates(def->block, pred) ? def->block : fn_.blocks[def->block].idom;
    if (!dominates(guard, pred) || fn_.blocks[guard].loop != fn_.blocks[pred].loop)
      continue;
    if (guard != def->block && !fn_.usesQuads && !fn_.usesWholeWave) {
      std::erase(fn_.blocks[def->block].insts, def);
      insertBeforeTerminator(fn_, guard, *def);
    }
    if (guard == def->block)
      return copy;
  }
  return {};
}

} // namespace swell::regbank
