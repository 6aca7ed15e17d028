#include "regbank/Waterfall.h"

#include "analysis/Cfg.h"
#include "analysis/Divergence.h"
#include "ir/BlockSplitter.h"
#include "ir/Lanes.h"
#include "regbank/WaterfallKeys.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace swell {
namespace {

using namespace ir;
using namespace waterfall;

/// Bounds both the instructions that share a loop and those between two of them.
constexpr size_t kMaxRun = 16;

/// What goes into one loop, and the instructions among it that do not depend on it, and so can come first.
struct Run {
  Values scalars;
  std::vector<Inst*> before, inside;
};

Run findRun(const Function& fn, std::span<Inst* const> insts) {
  Run run{.scalars = divergentScalars(fn, *insts.front()), .inside = {insts.front()}};
  size_t numBefore = 0;
  const auto comesFromRun = [&](Value operand) { return llvm::is_contained(run.inside, fn.defOf(operand)); };
  for (Inst* inst : insts.subspan(1)) {
    if (llvm::any_of(inst->operands(), comesFromRun) || run.inside.size() == kMaxRun ||
        run.before.size() == numBefore + kMaxRun)
      break;
    // A loop with derivatives runs some lanes with the wrong descriptor, which only a load can bear.
    if (divergentScalars(fn, *inst) == run.scalars && takesDerivatives(*inst) == takesDerivatives(*insts.front())) {
      run.inside.push_back(inst);
      numBefore = run.before.size();
    } else if (inst->hasEffect(effect::Pure) && divergentScalars(fn, *inst).empty()) {
      run.before.push_back(inst);
    } else {
      break;
    }
  }
  run.before.resize(numBefore);
  return run;
}

/// Builds one loop:
///
///     header: read one lane's keys; if this lane has the same
///     body:     run the instructions
///     latch:  go round again unless served
class LoopBuilder {
public:
  LoopBuilder(Builder& builder, const Run& run, BlockId home)
      : builder_(builder), fn_(builder.function()), run_(run),
        keys_(chooseKeys(fn_, run.scalars, *run.inside.front(), home)), header_(addBlockBeside(builder)),
        body_(addBlockBeside(builder)), latch_(addBlockBeside(builder)), exit_(addBlockBeside(builder)) {
    builder_.setLocation(run.inside.front()->location);
    builder_.jump(header_);
    builder_.setBlock(header_);
  }

  void serveLanes() {
    const Value served =
        readKeys([&](Value key) { return builder_.emit(Op::ReadFirstLane, Type::I32, 1, {key}).result(); });
    emitBody(served);
    for (const auto [outer, inner] : results_)
      definePhi(fn_, latch_, outer, {{Value::undef(), inner}});
    enterLatch();
    builder_.branch(served, exit_, header_);
    builder_.setBlock(exit_);
  }

  /// A derivative needs the coordinates of the whole quad, so its lanes run the body together, and stay until all four
  /// are served. Each keeps the result of its own round.
  void serveQuads() {
    Inst& waiting = builder_.phi(header_, Type::Bool, 2);
    const Value lane = firstLaneWhere(builder_, waiting.result());
    const Value served =
        readKeys([&](Value key) { return builder_.machine(Op::v_readlane_b32, {key, lane}).result(); });
    emitBody(anyInQuad(builder_, served));
    for (const auto [outer, inner] : results_) {
      Inst& earlier = builder_.phi(header_, Type::I32, 2);
      earlier.operands()[1] = outer;
      definePhi(fn_, latch_, outer, {{earlier.result(), builder_.select(served, inner, earlier.result())}});
    }
    enterLatch();
    waiting.operands()[0] = Value::boolean(true);
    waiting.operands()[1] = builder_.logicAnd(waiting.result(), builder_.logicNot(served));
    builder_.branch(anyInQuad(builder_, waiting.operand(1)), header_, exit_);
    builder_.setBlock(exit_);
  }

private:
  /// Returns which lanes have the keys that `read` gives.
  Value readKeys(llvm::function_ref<Value(Value)> read) {
    const Values& keys = keys_.values;
    for (Value key : keys)
      uniform_[key.id()] = read(key);
    Value same = Value::boolean(true);
    for (size_t i = 0; i < keys.size(); i += 2) {
      const Value equal = i + 1 == keys.size() ? builder_.compare(IntPredicate::Eq, keys[i], uniformFor(keys[i]))
                                               : builder_.compare(IntPredicate::Eq, Pair{keys[i], keys[i + 1]},
                                                                  Pair{uniformFor(keys[i]), uniformFor(keys[i + 1])});
      same = builder_.logicAnd(same, equal);
    }
    return same;
  }

  Value uniformFor(Value value) const { return value.isTemp() ? uniform_.lookup_or(value.id(), value) : value; }

  void emitBody(Value condition) {
    builder_.branch(condition, body_, latch_);
    builder_.setBlock(body_);
    fn_.blocks[body_].neverEmpty = true;
    for (const Inst* step : keys_.recipe) {
      Values operands;
      for (const Value& operand : step->operands())
        operands.push_back(uniformFor(operand));
      const Inst& clone = cloneInst(builder_, *step, operands);
      for (unsigned i = 0; i < clone.numResults; ++i)
        uniform_[step->result(i).id()] = clone.result(i);
    }
    for (Inst* inst : run_.inside) {
      forEachScalarSlot(*inst, [&](Value& slot) { slot.set(uniformFor(slot)); });
      builder_.append(*inst);
      for (unsigned i = 0; i < inst->numResults; ++i) {
        const Value outer = detachResult(fn_, *inst, i);
        results_.emplace_back(outer, inst->result(i));
      }
    }
  }

  void enterLatch() {
    builder_.jump(latch_);
    builder_.setBlock(latch_);
  }

  Builder& builder_;
  Function& fn_;
  const Run& run_;
  Keys keys_;
  BlockId header_, body_, latch_, exit_;
  llvm::SmallDenseMap<ValueId, Value, 16> uniform_;
  llvm::SmallVector<std::pair<Value, Value>> results_; ///< each one's name after the loop, and in its body
};

void wrapInLoops(Builder& builder, BlockId id) {
  const Function& fn = builder.function();
  const BlockSplitter splitter(builder, id);
  for (std::span<Inst* const> rest = splitter.insts(); !rest.empty();) {
    if (divergentScalars(fn, *rest.front()).empty()) {
      builder.append(*rest.front());
      rest = rest.subspan(1);
      continue;
    }
    const Run run = findRun(fn, rest);
    rest = rest.subspan(run.before.size() + run.inside.size());
    for (Inst* inst : run.before)
      builder.append(*inst);
    LoopBuilder loop(builder, run, id);
    if (takesDerivatives(*run.inside.front()))
      loop.serveQuads();
    else
      loop.serveLanes();
  }
}

} // namespace

void insertWaterfallLoops(Function& fn) {
  Builder builder(fn);
  const auto needsLoop = [&](Inst* inst) {
    return (inst->isMachine() || inst->op == Op::Call || inst->access.space == Space::Buffer) &&
           !divergentScalars(fn, *inst).empty();
  };
  const BlockId count = fn.blocks.size();
  for (BlockId id = 0; id < count; ++id)
    if (llvm::any_of(fn.blocks[id].insts, needsLoop))
      wrapInLoops(builder, id);
  if (fn.blocks.size() != count) {
    normalizeCfg(fn);
    analyzeDivergence(fn);
  }
}

} // namespace swell
