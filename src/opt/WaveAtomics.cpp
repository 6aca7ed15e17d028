// Memory serves the lanes of an atomic on one address one after another. If they also add the same amount, the first
// lane can add for all, and each can work out what it would have seen.
#include "opt/Passes.h"

#include "ir/BlockSplitter.h"
#include "ir/Lanes.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

bool isCombinable(const Function& fn, const Inst& inst) {
  return (inst.op == Op::AtomicAdd || inst.op == Op::AtomicSub) && !inst.access.isVolatile &&
         inst.access.space != Space::Flat &&
         std::ranges::none_of(inst.operands(), [&](Value operand) { return fn.isDivergent(operand); });
}

/// A guess, for `if (id == 0)` and its kin.
bool hasOneLane(const Function& fn, BlockId id) {
  constexpr unsigned kMaxSteps = 8;
  for (unsigned step = 0; step < kMaxSteps && id != 0; ++step, id = fn.blocks[id].idom) {
    const Block& above = fn.blocks[fn.blocks[id].idom];
    if (fn.blocks[id].preds.size() != 1 || above.succs.size() != 2 || above.terminator().op != Op::Branch)
      continue;
    const Inst* test = fn.match(above.terminator().operand(0), Op::ICmp, id);
    const IntPredicate wanted = above.succs[0] == id ? IntPredicate::Eq : IntPredicate::Ne;
    if (test != nullptr && fn.isDivergent(test->result()) && static_cast<IntPredicate>(test->mods.imm) == wanted)
      return true;
  }
  return false;
}

void combine(Builder& builder, Inst& atomic) {
  Function& fn = builder.function();
  builder.setLocation(atomic.location);
  const bool wide = atomic.numResults == 2;
  const Pair step{atomic.data()[0].plain(), wide ? atomic.data()[1].plain() : Value::constant(0)};
  const auto times = [&](Value count) {
    return wide ? builder.mul(step, Builder::zeroExtend64(count)) : Builder::zeroExtend64(builder.mul(step.lo, count));
  };

  const Tuple active = ballot(builder, Value::boolean(true));
  Value count = Value::constant(0), rank = count;
  for (unsigned i = 0; i < active.size(); ++i) {
    count = builder.add(count, builder.op(Op::CountOnes, Type::I32, {active[i]}));
    rank = builder.machine(i == 0 ? Op::v_mbcnt_lo_u32_b32 : Op::v_mbcnt_hi_u32_b32, {active[i], rank}).result();
  }
  const Pair total = times(count);
  const BlockId first = addBlockBeside(builder), all = addBlockBeside(builder);
  builder.branch(builder.compare(IntPredicate::Eq, rank, Value::constant(0)), first, all);
  builder.setBlock(first);
  fn.blocks[first].neverEmpty = true;
  builder.append(atomic);
  builder.jump(all);

  builder.setBlock(all);
  std::array<Value, 2> names, old{Value{}, Value::constant(0)};
  for (unsigned i = 0; i < atomic.numResults; ++i) {
    atomic.data()[i].set(i == 0 ? total.lo : total.hi);
    names[i] = detachResult(fn, atomic, i);
    Inst& phi = builder.phi(all, Type::I32, 2);
    phi.operands()[1] = atomic.result(i);
    old[i] = builder.emit(Op::ReadFirstLane, Type::I32, 1, {phi.result()}).result();
  }
  const Pair ahead = times(rank);
  const Op op = atomic.op == Op::AtomicAdd ? Op::Add : Op::Sub;
  const Pair seen = wide ? builder.op64(op, Type::I64, {old[0], old[1], ahead.lo, ahead.hi})
                         : Pair{builder.op(op, Type::I32, {old[0], ahead.lo}), {}};
  for (unsigned i = 0; i < atomic.numResults; ++i)
    builder.append(fn.create(Op::Copy, {names[i]}, {i == 0 ? seen.lo : seen.hi}));
}

} // namespace

bool combineAtomics(Function& fn) {
  const auto combinable = [&](const Inst* inst) { return isCombinable(fn, *inst); };
  std::vector<BlockId> blocks;
  for (BlockId id = 0; id < fn.blocks.size(); ++id)
    if (std::ranges::any_of(fn.blocks[id].insts, combinable) && !hasOneLane(fn, id))
      blocks.push_back(id);
  Builder builder(fn);
  for (BlockId id : blocks) {
    const BlockSplitter splitter(builder, id);
    for (Inst* inst : splitter.insts()) {
      if (combinable(inst))
        combine(builder, *inst);
      else
        builder.append(*inst);
    }
  }
  return !blocks.empty();
}

} // namespace swell::opt
