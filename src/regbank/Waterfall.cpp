#include "regbank/Waterfall.h"

#include "analysis/Cfg.h"
#include "analysis/Divergence.h"
#include "ir/Builder.h"

#include "llvm/ADT/STLExtras.h"

namespace swell {
namespace {

using namespace ir;
using Values = llvm::SmallVector<Value, 8>;

/// How many other instructions may lie between two that share a loop.
constexpr size_t kMaxGap = 16;

/// Calls `visit` on each slot of a memory instruction that the hardware reads from SGPRs.
template <class Visit>
void forEachScalarSlot(Inst& inst, Visit visit) {
  const std::span<Value> slots = inst.operands();
  if (!inst.isMachine()) {
    if (inst.access.space == Space::Buffer) {
      llvm::for_each(slots.first(buffer::kIndex), visit);
      visit(slots[buffer::kScalarOffset]);
    }
    return;
  }
  const InstructionInfo& info = inst.info();
  if (info.unit != Unit::Vmem)
    return;
  for (unsigned source = 0, first = 0; source < info.numSources && first < slots.size(); ++source) {
    const unsigned length = tupleLength(slots, first);
    const OperandClass kind = info.source(source).operandClass;
    if (kind == OperandClass::Sgpr || kind == OperandClass::ScalarSource)
      llvm::for_each(slots.subspan(first, length), visit);
    first += length;
  }
}

Values divergentScalars(const Function& fn, Inst& inst) {
  Values values;
  forEachScalarSlot(inst, [&](const Value& slot) {
    if (fn.isDivergent(slot) && !llvm::is_contained(values, slot))
      values.push_back(slot.plain());
  });
  return values;
}

/// What goes into one loop, and the instructions among it that do not depend on it, and so can come first.
struct Run {
  Values keys;
  std::vector<Inst*> before, inside;
};

class Wrapper {
public:
  explicit Wrapper(Function& fn) : fn_(fn), builder_(fn) {}

  bool run() {
    const BlockId count = fn_.blocks.size();
    for (BlockId id = 0; id < count; ++id)
      if (llvm::any_of(fn_.blocks[id].insts, [&](Inst* inst) { return !divergentScalars(fn_, *inst).empty(); }))
        splitBlock(id);
    return fn_.blocks.size() != count;
  }

private:
  void splitBlock(BlockId id) {
    const BlockList succs = std::exchange(fn_.blocks[id].succs, {});
    const std::vector<Inst*> insts = builder_.rebuild(id);
    for (std::span<Inst* const> rest = insts; !rest.empty();) {
      if (divergentScalars(fn_, *rest.front()).empty()) {
        builder_.append(*rest.front());
        rest = rest.subspan(1);
        continue;
      }
      const Run run = findRun(rest);
      rest = rest.subspan(run.before.size() + run.inside.size());
      wrap(run);
    }
    fn_.blocks[builder_.block()].succs = succs;
    for (BlockId succ : succs)
      *llvm::find(fn_.blocks[succ].preds, id) = builder_.block();
  }

  Run findRun(std::span<Inst* const> insts) const {
    Run run{.keys = divergentScalars(fn_, *insts.front()), .inside = {insts.front()}};
    size_t numBefore = 0, gap = 0;
    const auto comesFromRun = [&](Value operand) { return llvm::is_contained(run.inside, fn_.defOf(operand)); };
    for (Inst* inst : insts.subspan(1)) {
      if (llvm::any_of(inst->operands(), comesFromRun) || run.inside.size() == kMaxGap)
        break;
      if (divergentScalars(fn_, *inst) == run.keys) {
        run.inside.push_back(inst);
        numBefore = run.before.size();
        gap = 0;
      } else if (inst->hasEffect(effect::Pure) && ++gap <= kMaxGap) {
        run.before.push_back(inst);
      } else {
        break;
      }
    }
    run.before.resize(numBefore);
    return run;
  }

  /// Reads the first lane's keys, and returns which lanes have the same.
  Value readKeys(const Values& keys, Values& scalars) {
    for (Value key : keys)
      scalars.push_back(builder_.emit(Op::ReadFirstLane, Type::I32, 1, {key}).result());
    Value same = Value::boolean(true);
    for (size_t i = 0; i < keys.size(); i += 2) {
      const Value equal = i + 1 == keys.size() ? builder_.compare(IntPredicate::Eq, keys[i], scalars[i])
                                               : builder_.compare(IntPredicate::Eq, Pair{keys[i], keys[i + 1]},
                                                                  Pair{scalars[i], scalars[i + 1]});
      same = builder_.logicAnd(same, equal);
    }
    return same;
  }

  void wrap(const Run& run) {
    for (Inst* inst : run.before)
      builder_.append(*inst);
    const BlockId header = fn_.addBlock(), body = fn_.addBlock(), latch = fn_.addBlock(), exit = fn_.addBlock();
    builder_.setLocation(run.inside.front()->location);
    builder_.jump(header);

    builder_.setBlock(header);
    Values scalars;
    const Value served = readKeys(run.keys, scalars);
    builder_.branch(served, body, latch);

    builder_.setBlock(body);
    fn_.blocks[body].neverEmpty = true;
    for (Inst* inst : run.inside) {
      forEachScalarSlot(*inst, [&](Value& slot) {
        if (fn_.isDivergent(slot))
          slot.set(scalars[llvm::find(run.keys, slot) - run.keys.begin()]);
      });
      builder_.append(*inst);
      for (unsigned i = 0; i < inst->numResults; ++i)
        passThroughPhi(*inst, i, latch);
    }
    builder_.jump(latch);

    builder_.setBlock(latch);
    builder_.branch(served, exit, header);
    builder_.setBlock(exit);
  }

  /// The phi takes over the result's name, so that its users need not change.
  void passThroughPhi(Inst& inst, unsigned index, BlockId latch) {
    const Value outer = inst.result(index), inner = fn_.addValue();
    fn_.info(inner) = fn_.info(outer);
    inst.results()[index].set(inner);
    Inst& phi = fn_.create(Op::Phi, {outer}, {Value::undef(), inner});
    phi.type = Type::I32;
    fn_.append(latch, phi);
  }

  Function& fn_;
  Builder builder_;
};

} // namespace

void insertWaterfallLoops(Function& fn) {
  if (Wrapper(fn).run()) {
    normalizeCfg(fn);
    analyzeDivergence(fn);
  }
}

} // namespace swell
