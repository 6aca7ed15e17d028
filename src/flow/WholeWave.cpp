#include "flow/WholeWave.h"

#include "analysis/Cfg.h"
#include "analysis/Divergence.h"
#include "flow/PixelModes.h"
#include "ir/BlockSplitter.h"
#include "ir/Lanes.h"
#include "support/Error.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace swell {
namespace {

using namespace ir;

/// One block of whole-wave code.
class Window {
public:
  /// `unchanged` is the instructions before the window, since the last one that may write memory.
  Window(Builder& builder, BlockId home, std::span<Inst* const> unchanged, const std::vector<bool>& setsInactive,
         bool attributesOnly)
      : builder_(builder), fn_(builder.function()), home_(home), unchanged_(unchanged), setsInactive_(setsInactive),
        attributesOnly_(attributesOnly) {}

  /// Adds an instruction to run inside, after all that it needs.
  void add(const Inst& root) {
    llvm::SmallPtrSet<const Inst*, 16> seen;
    llvm::SmallVector<std::pair<const Inst*, unsigned>> path{{&root, 0}};
    while (!path.empty()) {
      auto& [inst, next] = path.back();
      if (next == inst->numOperands) {
        if (inst == &root || dependsOnLanes(*inst))
          insts_.insert(inst);
        path.pop_back();
      } else if (const unsigned index = next++; inst->op != Op::SetInactive || index != 0) {
        if (const Inst* def = fn_.defOf(inst->operand(index));
            def != nullptr && canRepeat(*def) && seen.insert(def).second)
          path.emplace_back(def, 0);
      }
    }
  }

  /// Emits the block, and then takes the results of `root` out of it under their own names.
  void emit(const Inst& root) {
    for (const Inst* inst : insts_)
      for (const Value& operand : inst->operands())
        prepareInput(operand.plain(), inst->op != Op::SetInactive || &operand != inst->operands().data());
    const bool wave32 = fn_.target.waveSize == 32;
    const BlockId block = continueInNewBlock(builder_);
    fn_.blocks[block].wholeWave = true;
    active_ = fn_.addValue(Bank::Mask);
    builder_.append(
        fn_.create(wave32 ? Op::s_or_saveexec_b32 : Op::s_or_saveexec_b64, {active_}, {Value::boolean(true)}));
    llvm::for_each(insts_, [&](const Inst* inst) { recompute(*inst); });
    builder_.append(fn_.create(wave32 ? Op::s_mov_b32 : Op::s_mov_b64, {fn_.exec()}, {active_}));

    continueInNewBlock(builder_);
    for (const Value& result : root.results()) {
      const bool isVector = fn_.isDivergent(result) && fn_.bankOf(result) != Bank::Mask;
      Inst& copy = fn_.create(isVector ? Op::Opaque : Op::Copy, {result.plain()}, {inside(result)});
      copy.type = fn_.bankOf(result) == Bank::Mask ? Type::Bool : Type::I32;
      copy.mods.imm = isVector ? static_cast<int32_t>(Bank::Vgpr) : 0;
      builder_.append(copy);
    }
  }

private:
  bool canRepeat(const Inst& inst) const {
    if (attributesOnly_)
      return inst.op == Op::lds_param_load;

    if (inst.op == Op::Phi || inst.op == Op::LoopValue || !inst.isRemovable() || !fn_.loopContains(inst.block, home_))
      return false;
    return !inst.hasEffect(effect::Loads) || inst.access.invariant || llvm::is_contained(unchanged_, &inst);
  }

  bool dependsOnLanes(const Inst& inst) const {
    return fn_.isDivergent(inst.result()) || inst.hasEffect(effect::Convergent) ||
           llvm::any_of(inst.operands(), [&](Value operand) { return insts_.contains(fn_.defOf(operand)); });
  }

  /// A uniform value may be in a VGPR, of which only the active lanes are valid.
  void prepareInput(Value value, bool needsAllLanes) {
    if (needsAllLanes && !attributesOnly_ && value.isTemp() && value.id() < setsInactive_.size() &&
        setsInactive_[value.id()] && !insts_.contains(fn_.defOf(value)))
      unsupported("a whole-wave value that passes through a phi, a call or writable memory");
    if (value.isTemp() && !attributesOnly_ && !fn_.isDivergent(value) && !insts_.contains(fn_.defOf(value)) &&
        !inside_.contains(value.id()))
      inside_[value.id()] = fn_.bankOf(value) == Bank::Mask
                                ? inAllLanes(value)
                                : builder_.emit(Op::ReadFirstLane, Type::I32, 1, {value}).result();
  }

  Value inAllLanes(Value uniformCondition) {
    const Value bits = builder_
                           .emit(Op::ReadFirstLane, Type::I32, 1,
                                 {builder_.select(uniformCondition, Value::constant(~0U), Value::constant(0))})
                           .result();
    return inverseBallot(builder_, fn_.target.waveSize == 32 ? Tuple(bits) : Tuple(Pair{bits, bits}));
  }

  Value inside(Value value) const { return value.isTemp() ? inside_.lookup_or(value.id(), value.plain()) : value; }

  void recompute(const Inst& inst) {
    llvm::SmallVector<Value> operands, results;
    for (const Value& operand : inst.operands())
      operands.push_back(inside(operand));
    if (inst.op == Op::SetInactive)
      results = {builder_.emit(Op::Select, Type::I32, 1, {active_, inst.operand(0), operands[1]}).result()};
    else if (inst.op == Op::WholeWave || inst.op == Op::Copy)
      results = operands;
    else
      llvm::append_range(results, cloneInst(builder_, inst, operands).results());
    for (unsigned i = 0; i < inst.numResults; ++i)
      inside_[inst.result(i).id()] = results[i].plain();
  }

  Builder& builder_;
  Function& fn_;
  BlockId home_;
  std::span<Inst* const> unchanged_;
  const std::vector<bool>& setsInactive_;
  bool attributesOnly_;
  llvm::SmallSetVector<const Inst*, 16> insts_;
  llvm::DenseMap<ValueId, Value> inside_;
  Value active_;
};

/// Tells which values are on the way from a SetInactive to a WholeWave. Front ends put Opaques among them to keep LLVM
/// from moving code, and these become Copies, which can be repeated.
std::vector<bool> followInactiveLanes(Function& fn) {
  std::vector<bool> reached(fn.values.size());
  const auto isReached = [&](Value value) { return value.isTemp() && reached[value.id()]; };
  for (Block& block : fn.blocks) {
    for (Inst* inst : block.insts) {
      if (inst->op != Op::SetInactive && (inst->op == Op::WholeWave || llvm::none_of(inst->operands(), isReached)))
        continue;
      for (const Value& result : inst->results())
        if (result.isTemp())
          reached[result.id()] = true;
      if (inst->op == Op::Opaque && static_cast<Bank>(inst->mods.imm) == Bank::Vgpr) {
        inst->op = Op::Copy;
        inst->mods.imm = 0;
      }
    }
  }
  return reached;
}

} // namespace

void isolateWholeWaveCode(Function& fn) {
  if (!fn.usesWholeWave)
    return;
  const std::vector<bool> setsInactive = followInactiveLanes(fn);
  Builder builder(fn);
  std::vector<Inst*> setInactives;
  const BlockId count = fn.blocks.size(), afterKill = firstBlockAfterKill(fn);
  for (BlockId id = 0; id < count; ++id) {
    const bool partialQuads = fn.blocks[id].lanesWait || id >= afterKill;
    const BlockSplitter splitter(builder, id);
    auto unchanged = splitter.insts().first(0);
    for (Inst* inst : splitter.insts()) {
      unchanged = {unchanged.data(), unchanged.size() + 1};
      if (!inst->isRemovable())
        unchanged = unchanged.last(0);
      if (inst->op == Op::WholeWave || (partialQuads && inst->isRemovable() && readsAttribute(fn, *inst))) {
        Window window(builder, id, unchanged, setsInactive, inst->op != Op::WholeWave);
        window.add(*inst);
        window.emit(*inst);
        continue;
      }
      if (inst->op == Op::SetInactive)
        setInactives.push_back(inst);
      builder.append(*inst);
    }
  }
  // Outside a window, only the active lanes count.
  for (Inst* inst : setInactives) {
    inst->op = Op::Copy;
    inst->numOperands = 1;
  }
  if (fn.blocks.size() != count || !setInactives.empty()) {
    normalizeCfg(fn);
    analyzeDivergence(fn);
  }
}

} // namespace swell
