#include "regbank/WaterfallKeys.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::waterfall {
namespace {

using namespace ir;

constexpr size_t kMaxRecipe = 24;

class KeySearch {
public:
  KeySearch(const Function& fn, const Inst& user, BlockId block) : fn_(fn), user_(user), block_(block) {}

  /// Replaces keys by the operands of their definitions, one definition at a time, and keeps the smallest set seen.
  Keys run(const Values& scalars) const {
    Keys best{scalars, {}}, keys = best;
    while (best.values.size() > 1 && keys.recipe.size() < kMaxRecipe) {
      const Inst* next = latestRepeatable(keys);
      if (next == nullptr)
        break;
      keys.recipe.insert(keys.recipe.begin(), next);
      llvm::erase_if(keys.values, [&](Value key) { return fn_.defOf(key) == next; });
      for (const Value& operand : next->operands())
        if (fn_.isDivergent(operand) && !llvm::is_contained(keys.values, operand))
          keys.values.push_back(operand.plain());
      // A key that an earlier step had replaced would put the recipe out of order.
      if (llvm::any_of(keys.values, [&](Value key) { return llvm::is_contained(keys.recipe, fn_.defOf(key)); }))
        break;
      if (keys.values.size() < best.values.size())
        best = keys;
    }
    return best;
  }

private:
  bool canRepeat(const Inst& inst) const {
    if (inst.isMachine() || !fn_.loopContains(inst.block, block_))
      return false;
    if (inst.op != Op::Load)
      return inst.hasEffect(effect::Pure) &&
             llvm::none_of(inst.operands(), [&](Value v) { return fn_.bankOf(v) == Bank::Mask; });
    const bool readOnly = inst.access.invariant || (inst.access.unclobbered && user_.access.unclobbered);
    return readOnly && inst.access.isPlain() &&
           (inst.access.space == Space::Global || inst.access.space == Space::Constant);
  }

  /// Loads come first; among the rest, values are numbered roughly in program order.
  const Inst* latestRepeatable(const Keys& keys) const {
    const Inst* latest = nullptr;
    const auto rank = [](const Inst& inst) { return std::pair(inst.op == Op::Load, inst.result().id()); };
    for (Value key : keys.values)
      if (const Inst& def = *fn_.defOf(key); canRepeat(def) && (latest == nullptr || rank(def) > rank(*latest)))
        latest = &def;
    return latest;
  }

  const Function& fn_;
  const Inst& user_;
  BlockId block_;
};

} // namespace

void forEachScalarSlot(Inst& inst, llvm::function_ref<void(Value&)> visit) {
  const std::span<Value> slots = inst.operands();
  if (!inst.isMachine()) {
    if (inst.op == Op::Call)
      llvm::for_each(slots.first(2), visit);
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

Keys chooseKeys(const Function& fn, const Values& scalars, const Inst& user, BlockId block) {
  return KeySearch(fn, user, block).run(scalars);
}

} // namespace swell::waterfall
