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

/// What a whole function's windows share.
struct Carried {
  /// By value: it is on the way from a SetInactive to a WholeWave.
  std::vector<bool> reached;
  /// The stores that all lanes make for the sake of a phi, and the loads that stand for one.
  llvm::SmallPtrSet<const Inst*, 4> accesses;

  bool isReached(Value value) const { return value.isTemp() && value.id() < reached.size() && reached[value.id()]; }
};

bool leavesDivergentLoop(const Function& fn, BlockId from, BlockId to) {
  for (uint32_t loop = fn.blocks[from].loop; loop != kNone && !fn.loops[loop].contains(to);
       loop = fn.loops[loop].parent)
    if (fn.loops[loop].divergent)
      return true;
  return false;
}

/// One block of whole-wave code.
class Window {
public:
  /// `unchanged` is the instructions before the window, since the last one that may write memory.
  Window(Builder& builder, BlockId home, std::span<Inst* const> unchanged, const Carried& carried, bool attributesOnly)
      : builder_(builder), fn_(builder.function()), home_(home), unchanged_(unchanged), carried_(carried),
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

    if (inst.op == Op::Phi || inst.op == Op::LoopValue || !inst.isRemovable() ||
        leavesDivergentLoop(fn_, inst.block, home_))
      return false;
    return !inst.hasEffect(effect::Loads) || inst.access.invariant || llvm::is_contained(unchanged_, &inst) ||
           carried_.accesses.contains(&inst);
  }

  bool dependsOnLanes(const Inst& inst) const {
    return fn_.isDivergent(inst.result()) || inst.hasEffect(effect::Convergent) ||
           llvm::any_of(inst.operands(), [&](Value operand) { return insts_.contains(fn_.defOf(operand)); });
  }

  /// A uniform value may be in a VGPR, of which only the active lanes are valid.
  void prepareInput(Value value, bool needsAllLanes) {
    if (needsAllLanes && !attributesOnly_ && carried_.isReached(value) && !insts_.contains(fn_.defOf(value)))
      unsupported("a whole-wave value that passes through a call, writable memory or a divergent loop");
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
  const Carried& carried_;
  bool attributesOnly_;
  llvm::SmallSetVector<const Inst*, 16> insts_;
  llvm::DenseMap<ValueId, Value> inside_;
  Value active_;
};

/// One sweep, which says whether it found more. Front ends put Opaques among the values to keep LLVM from
/// moving code, and these become Copies, which can be repeated.
bool followInactiveLanes(Function& fn, Carried& carried) {
  const auto isReached = [&](Value value) { return carried.isReached(value); };
  bool foundMore = false;
  for (Block& block : fn.blocks) {
    for (Inst* inst : block.insts) {
      if (inst->op != Op::SetInactive && (inst->op == Op::WholeWave || llvm::none_of(inst->operands(), isReached)))
        continue;
      for (const Value& result : inst->results()) {
        if (result.isTemp()) {
          foundMore |= !isReached(result);
          carried.reached[result.id()] = true;
        }
      }
      if (inst->op == Op::Opaque && static_cast<Bank>(inst->mods.imm) == Bank::Vgpr) {
        inst->op = Op::Copy;
        inst->mods.imm = 0;
      }
    }
  }
  return foundMore;
}

/// The phis whose inactive lanes some WholeWave reads.
std::vector<Inst*> findCarriedPhis(const Function& fn, const Carried& carried) {
  llvm::SetVector<Inst*> needed;
  for (const Block& block : fn.blocks)
    needed.insert_range(llvm::make_filter_range(block.insts, [](Inst* inst) { return inst->op == Op::WholeWave; }));
  std::vector<Inst*> phis;
  for (size_t i = 0; i < needed.size(); ++i) {
    Inst& inst = *needed[i];
    if (inst.op == Op::Phi)
      phis.push_back(&inst);
    for (const Value& operand : inst.operands().subspan(inst.op == Op::SetInactive))
      if (carried.isReached(operand))
        needed.insert(fn.defOf(operand));
  }
  return phis;
}

/// The operands through which code for a WholeWave reads other lanes of an argument or of a loaded value, where some
/// of those lanes have left.
std::vector<std::pair<Inst*, unsigned>> findStrandedInputs(const Function& fn) {
  // Each with whether a cross-lane operation lies between it and the WholeWave.
  llvm::SetVector<std::pair<Inst*, unsigned>> needed;
  const BlockId afterKill = firstBlockAfterKill(fn);
  for (BlockId id = 0; id < fn.blocks.size(); ++id)
    for (Inst* inst : fn.blocks[id].insts)
      if (inst->op == Op::WholeWave && (fn.blocks[id].lanesWait || id >= afterKill))
        needed.insert({inst, false});
  std::vector<std::pair<Inst*, unsigned>> uses;
  for (size_t next = 0; next < needed.size(); ++next) {
    const auto [inst, crossedLater] = needed[next];
    const bool crossed = crossedLater || (inst->isMachine() && inst->hasEffect(effect::Convergent));
    for (unsigned i = inst->op == Op::SetInactive; i < inst->numOperands; ++i) {
      Inst* def = fn.defOf(inst->operand(i));
      if (!fn.isDivergent(inst->operand(i)) || def->op == Op::Phi || def->op == Op::LoopValue)
        continue;
      const bool mayChange = def->op == Op::Load && def->isRemovable() && !def->access.invariant;
      if (crossed && (def->op == Op::Inputs || mayChange) && fn.bankOf(inst->operand(i)) != Bank::Mask)
        uses.emplace_back(inst, i);
      else if (def->isRemovable())
        needed.insert({def, crossed});
    }
  }
  return uses;
}

/// No register keeps its inactive lanes from one window to the next, so such a phi lives in scratch memory. It has a
/// second dword for its operands to arrive in, since they may be computed from the old values of the block's phis.
class Carrier {
public:
  Carrier(Function& fn, Carried& carried) : fn_(fn), builder_(fn), carried_(carried) {}

  void carry(Inst& phi) {
    const Block& block = fn_.blocks[phi.block];
    const bool headsDivergentLoop =
        block.loop != kNone && fn_.loops[block.loop].header == phi.block && fn_.loops[block.loop].divergent;
    if (block.masked || headsDivergentLoop || phi.type == Type::Bool)
      unsupported("a whole-wave value that passes through a phi of booleans, or one where lanes part or meet");
    const uint32_t arrival = llvm::alignTo<4>(fn_.frameBytes), home = arrival + 4;
    fn_.frameBytes = home + 4;
    for (unsigned i = 0; i < phi.numOperands; ++i)
      insertAt(block.preds[i], fn_.blocks[block.preds[i]].insts.size() - 1, [&] { store(arrival, phi.operand(i)); });
    std::erase(fn_.blocks[phi.block].insts, &phi);
    insertAt(phi.block, block.phis().size(), [&] {
      store(home, access(Op::Load, arrival, {}).result());
      const Inst& load = access(Op::Load, home, {});
      carried_.accesses.insert(&load);
      Inst& copy =
          fn_.create(fn_.isDivergent(phi.result()) ? Op::Copy : Op::ReadFirstLane, {phi.result()}, {load.result()});
      copy.type = Type::I32;
      builder_.append(copy);
    });
  }

  /// Saves all lanes of an operand where it is defined, and reads it back for this user.
  void carry(Inst& user, unsigned index) {
    const Value value = user.operand(index);
    if (carried_.accesses.contains(fn_.defOf(value)))
      return;
    const auto [slot, isNew] = slots_.try_emplace(value.id(), llvm::alignTo<4>(fn_.frameBytes));
    const uint32_t offset = slot->second;
    if (isNew) {
      fn_.frameBytes = offset + 4;
      insertAt(fn_.defOf(value)->block, positionOf(*fn_.defOf(value)) + 1, [&] { store(offset, value); });
    }
    insertAt(user.block, positionOf(user), [&] {
      const Inst& load = access(Op::Load, offset, {});
      carried_.accesses.insert(&load);
      user.operands()[index].set(load.result());
    });
  }

private:
  size_t positionOf(const Inst& inst) const {
    const std::vector<Inst*>& insts = fn_.blocks[inst.block].insts;
    return std::ranges::find(insts, &inst) - insts.begin();
  }

  void insertAt(BlockId block, size_t position, llvm::function_ref<void()> emit) {
    std::vector<Inst*>& insts = fn_.blocks[block].insts;
    const size_t end = insts.size();
    builder_.setBlock(block);
    emit();
    std::rotate(insts.begin() + position, insts.begin() + end, insts.end());
  }

  void store(uint32_t offset, Value value) { carried_.accesses.insert(&access(Op::Store, offset, value)); }

  Inst& access(Op op, uint32_t offset, Value data) {
    const Value base = fn_.isEntryPoint() ? Value::constant(0) : builder_.op(Op::FrameBase, Type::I32, {});
    const std::array operands{base, Value(), Value(), data};
    Inst& inst =
        builder_.emit(op, Type::None, op == Op::Load, std::span(operands).first(address::kSlots + data.present()));
    inst.mods.imm = static_cast<int32_t>(offset);
    inst.access = {.bytes = 4, .space = Space::Scratch, .alignmentLog2 = 2};
    if (op == Op::Load)
      fn_.info(inst.result()).divergent = true;
    return inst;
  }

  Function& fn_;
  Builder builder_;
  Carried& carried_;
  llvm::DenseMap<ValueId, uint32_t> slots_;
};

Carried carryInactiveLanes(Function& fn) {
  constexpr unsigned kMaxSweeps = 16;
  Carried carried{.reached = std::vector<bool>(fn.values.size())};
  for (unsigned sweep = 1; followInactiveLanes(fn, carried) && !fn.loops.empty(); ++sweep)
    if (sweep == kMaxSweeps)
      unsupported("a whole-wave value that passes through a chain of " + std::to_string(kMaxSweeps) + " loop phis");
  Carrier carrier(fn, carried);
  for (const auto& [user, index] : findStrandedInputs(fn))
    carrier.carry(*user, index);
  for (Inst* phi : findCarriedPhis(fn, carried))
    carrier.carry(*phi);
  return carried;
}

} // namespace

void isolateWholeWaveCode(Function& fn) {
  if (!fn.usesWholeWave)
    return;
  const Carried carried = carryInactiveLanes(fn);
  Builder builder(fn);
  std::vector<Inst*> setInactives;
  const BlockId count = fn.blocks.size(), afterKill = firstBlockAfterKill(fn);
  for (BlockId id = 0; id < count; ++id) {
    const bool partialQuads = fn.blocks[id].lanesWait || id >= afterKill;
    const BlockSplitter splitter(builder, id);
    auto unchanged = splitter.insts().first(0);
    for (Inst* inst : splitter.insts()) {
      unchanged = {unchanged.data(), unchanged.size() + 1};
      if (!inst->isRemovable() && !carried.accesses.contains(inst))
        unchanged = unchanged.last(0);
      const bool isForAllLanes =
          inst->op == Op::WholeWave || (inst->op == Op::Store && carried.accesses.contains(inst));
      if (isForAllLanes || (partialQuads && inst->isRemovable() && readsAttribute(fn, *inst))) {
        Window window(builder, id, unchanged, carried, !isForAllLanes);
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
