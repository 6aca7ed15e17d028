#include "regalloc/Lifetimes.h"

#include <algorithm>

namespace swell::regalloc {

using namespace ir;

const Value* donorOf(const Inst& inst, unsigned resultIndex) {
  if (inst.op == Op::Copy || inst.op == Op::Opaque)
    return &inst.operands()[resultIndex];
  if (inst.op == Op::v_fma_f32 || inst.op == Op::v_mad_f32 || inst.op == Op::v_fma_f16 || inst.op == Op::v_dot2_f32_f16)
    return &inst.operands()[2];
  if (inst.op == Op::v_fma_f64 && inst.operands().back().joined)
    return &inst.operands().last(2)[resultIndex];
  return nullptr;
}

Lifetimes::Lifetimes(Function& fn, const RegisterClass& cls)
    : fn_(fn), cls_(cls), liveness_(fn, cls.file()), live_(fn.values.size()),
      wide_(cls.hasWideMasks() ? fn.values.size() : 0), intervals_(fn.values.size()), kinds_(fn.values.size()),
      blockPressures_(fn.blocks.size()), loopPressures_(fn.loops.size()) {
  blockStarts_.reserve(fn.blocks.size() + 1);
  blockStarts_.push_back(1);
  for (const Block& block : fn.blocks)
    blockStarts_.push_back(blockStarts_.back() + 1 + block.insts.size());
  demands_.resize(blockStarts_.back());
  definitions_.reserve(fn.values.size());
  for (ValueId id = 0; cls.hasWideMasks() && id < fn.values.size(); ++id)
    if (cls.width(id) == 2)
      wide_.add(id);

  for (BlockId id = fn.blocks.size(); id-- > 0;) {
    if (!cls.isOnGraph(id))
      continue;
    const unsigned pressure = blockPressures_[id] = sweepBlock(id);
    pressure_ = std::max(pressure_, pressure);
    if (const uint32_t loop = fn.blocks[id].loop; loop != kNone)
      loopPressures_[loop] = std::max(loopPressures_[loop], pressure);
  }
  std::ranges::reverse(calls_);

  DenseSet covered(fn.loops.empty() ? 0 : fn.values.size());
  for (uint32_t index = fn.loops.size(); index-- > 0;) {
    const Loop& loop = fn.loops[index];
    if (loop.parent != kNone)
      loopPressures_[loop.parent] = std::max(loopPressures_[loop.parent], loopPressures_[index]);
    coverLoop(loop, covered);
  }
}

/// What is live into a loop lasts to its end. The loop around it sees to what is live into both.
void Lifetimes::coverLoop(const Loop& loop, DenseSet& covered) {
  const ValueSet outer = loop.parent != kNone ? liveIn(fn_.loops[loop.parent].header) : ValueSet();
  covered.add(outer);
  for (ValueSet::Word word : liveIn(loop.header).words()) {
    word.bits &= ~covered.wordAt(word.index);
    ValueSet({&word, 1}).forEach([&](ValueId id) { intervals_[id].cover({.end = endOf(loop.latch)}); });
  }
  covered.remove(outer);
}

Value Lifetimes::constantOf(ValueId id) const {
  const Inst& copy = *fn_.values[id].def;
  return copy.operand(std::ranges::find(copy.results(), Value::temp(id)) - copy.results().begin());
}

uint32_t Lifetimes::outermostLoopWithout(ValueId id, BlockId block) const {
  uint32_t outermost = kNone;
  for (uint32_t loop = fn_.blocks[block].loop; loop != kNone && of(id).start < spanOf(fn_.loops[loop]).start;
       loop = fn_.loops[loop].parent)
    outermost = loop;
  return outermost;
}

Time Lifetimes::nextCall(Time time) const {
  const auto call = std::ranges::upper_bound(calls_, time);
  return call == calls_.end() ? kNever : *call;
}

/// Returns the block's greatest pressure.
unsigned Lifetimes::sweepBlock(BlockId id) {
  const ValueSet out = liveness_.liveOut(id);
  live_.add(out);
  unsigned live = 0;
  for (const auto [index, bits] : out.words())
    live += std::popcount(bits) + (cls_.hasWideMasks() ? std::popcount(bits & wide_.wordAt(index)) : 0);

  loopDepth_ = fn_.loopDepth(id);
  unsigned pressure = live;
  const std::vector<Inst*>& insts = fn_.blocks[id].insts;
  for (unsigned index = insts.size(); index-- > 0;) {
    Inst& inst = *insts[index];
    if (inst.op != Op::Phi) {
      pressure = std::max(pressure, stepBack(inst, timeOf(id, index), live));
    } else if (Value& result = inst.results()[0]; cls_.has(result)) {
      result.kill = !live_.has(result.id());
      live_.remove(result.id());
      define(inst, 0, startOf(id));
      coverPhiOperands(id, inst);
    }
  }
  live_.remove(liveIn(id));
  return pressure;
}

void Lifetimes::coverPhiOperands(BlockId id, const Inst& phi) {
  const BlockList& preds = cls_.preds(id);
  for (unsigned i = 0; i < preds.size(); ++i)
    if (const Value operand = phi.operand(i); operand.isTemp())
      intervals_[operand.id()].cover({.end = endOf(preds[i])});
}

void Lifetimes::define(Inst& inst, unsigned index, Time time) {
  Value& result = inst.results()[index];
  const ValueId id = result.id();
  if (!intervals_[id].empty()) {
    kinds_[id] = Kind::Redefined;
  } else {
    definitions_.push_back(id);
    const bool isConstant = inst.op == Op::Copy && inst.operands()[index].isConstant();
    // A constant for phis alone is better made on their edges, right where it belongs.
    result.kill |= isConstant && kinds_[id] == Kind::Unread && intervals_[id].end <= endOf(inst.block);
    kinds_[id] = isConstant ? Kind::Constant : Kind::Plain;
  }
  intervals_[id].cover({time, time});
}

void Lifetimes::noteConstraints(const Inst& inst, Time time) {
  demands_[time] = Demand::Constrained;
  sites_.push_back({&inst, time, loopDepth_});
  if (inst.op == Op::Call)
    calls_.push_back(time);
  for (const Value& slot : inst.slots())
    if (slot.fixed && slot.reg != reg::kVcc && slot.reg != reg::kVccHi && cls_.hasRegister(slot.reg))
      fixedTop_ = std::max(fixedTop_, cls_.index(slot.reg) + (cls_.has(slot) ? cls_.width(slot.id()) : 1));
}

/// Takes `live` from after the instruction to before it, and returns the registers that the instruction needs.
unsigned Lifetimes::stepBack(Inst& inst, Time time, unsigned& live) {
  llvm::SmallVector<Value*, 8> operands;
  unsigned results = 0, after = live;
  bool constrained = inst.op == Op::Call;
  for (Value& result : inst.results()) {
    if (!cls_.has(result))
      continue;
    constrained |= result.joined || result.fixed || ++results > 1;
    result.kill = !live_.has(result.id());
    if (result.kill)
      after += cls_.width(result.id());
    else
      live -= cls_.width(result.id());
    live_.remove(result.id());
    define(inst, &result - inst.results().data(), time);
  }

  for (Value& operand : inst.operands()) {
    if (cls_.has(operand)) {
      operands.push_back(&operand);
      operand.kill = !live_.has(operand.id());
      constrained |= operand.joined || operand.fixed || operand.tied || operand.late;
    } else if (!operand.isTemp()) {
      constrained |= operand.joined || operand.fixed || operand.tied;
    }
  }
  for (const Value* operand : operands) {
    const ValueId id = operand->id();
    kinds_[id] = std::max(kinds_[id], Kind::Plain);
    intervals_[id].end = std::max(intervals_[id].end, time);
    if (live_.has(id))
      continue;
    live_.add(id);
    live += cls_.width(id);
    after += operand->late ? cls_.width(id) : 0;
  }

  if (constrained) {
    noteConstraints(inst, time);
  } else if (results != 0 || !operands.empty()) {
    demands_[time] = Demand::Plain;
    if (results != 0 && donorOf(inst, 0) != nullptr)
      sites_.push_back({&inst, time, loopDepth_});
  }
  return std::max(live, after);
}

} // namespace swell::regalloc
