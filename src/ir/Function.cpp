#include "ir/Function.h"

#include "support/Error.h"

#include <algorithm>
#include <limits>

namespace swell::ir {

std::span<Inst* const> Block::phis() const {
  return {insts.begin(), std::ranges::find_if(insts, [](const Inst* inst) { return inst->op != Op::Phi; })};
}

unsigned Block::predIndex(BlockId pred) const { return std::ranges::find(preds, pred) - preds.begin(); }

BlockId Function::addBlock() {
  blocks.emplace_back();
  return blocks.size() - 1;
}

void Function::addEdge(BlockId from, BlockId to) {
  blocks[from].succs.push_back(to);
  blocks[to].preds.push_back(from);
}

void Function::reorderBlocks(std::span<const BlockId> order) {
  std::vector<BlockId> newId(blocks.size(), kNone);
  for (BlockId id = 0; id < order.size(); ++id)
    newId[order[id]] = id;
  std::vector<Block> reordered;
  reordered.reserve(order.size());
  for (BlockId old : order) {
    Block& block = reordered.emplace_back(std::move(blocks[old]));
    for (BlockList* list : {&block.preds, &block.succs, &block.wavePreds, &block.waveSuccs})
      for (BlockId& id : *list)
        id = newId[id];
    if (block.idom != kNone)
      block.idom = newId[block.idom];
    if (newId[old] != old)
      for (Inst* inst : block.insts)
        inst->block = newId[old];
  }
  blocks = std::move(reordered);
}

Value Function::addValue(Bank bank) {
  values.push_back({.bank = bank});
  return Value::temp(values.size() - 1);
}

Inst& Function::create(Op op, unsigned numResults, unsigned numOperands) {
  if (std::max(numResults, numOperands) > std::numeric_limits<uint16_t>::max())
    unsupported("an instruction with more than 65535 operands");
  void* memory = arena_.Allocate(sizeof(Inst) + (numResults + numOperands) * sizeof(Value), alignof(uint64_t));
  Inst& inst = *new (memory) Inst{
      .op = op, .numResults = static_cast<uint16_t>(numResults), .numOperands = static_cast<uint16_t>(numOperands)};
  std::ranges::uninitialized_value_construct(inst.slots());
  return inst;
}

Inst& Function::create(Op op, std::span<const Value> results, std::span<const Value> operands) {
  Inst& inst = create(op, results.size(), operands.size());
  for (unsigned i = 0; i < results.size(); ++i)
    define(inst, i, results[i]);
  std::ranges::copy(operands, inst.operands().begin());
  return inst;
}

void Function::define(Inst& inst, unsigned index, Value value) {
  inst.results()[index] = value;
  if (value.isTemp())
    info(value).def = &inst;
}

unsigned Function::signBits(Value value) const {
  if (value.isConstant())
    return std::max(std::countl_zero(value.bits()), std::countl_one(value.bits()));
  return value.isTemp() ? std::max<unsigned>(info(value).signBits, std::countl_one(info(value).knownZero)) : 1;
}

void Replacements::add(Value from, Value to) {
  if (from.id() >= to_.size())
    to_.resize(std::max<size_t>(from.id() + 1, 2 * to_.size()));
  to = resolve(to);
  if (to != from)
    to_[from.id()] = to.plain();
}

void Replacements::applyToPhis(Function& fn) const {
  if (!to_.empty())
    for (Block& block : fn.blocks)
      for (Inst* phi : block.phis())
        apply(*phi);
}

void Replacements::applyToAll(Function& fn) const {
  if (!to_.empty())
    for (Block& block : fn.blocks)
      for (Inst* inst : block.insts)
        apply(*inst);
}

} // namespace swell::ir
