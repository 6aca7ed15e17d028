// Loop counters.
//
// A loop that tests its counter's old value keeps it beside the new one, and needs a copy on its back edge, and a block
// for that. A vector product of the counter can instead be a sum of its own, which is four times as fast.
#include "opt/Passes.h"

#include "ir/Builder.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::opt {
namespace {

using namespace ir;

/// Each takes a register throughout its loop.
constexpr unsigned kMaxNewCounters = 4;

/// A phi that adds an invariant step in each round.
struct Counter {
  Value current, next, start, step;
};

class LoopCounters {
public:
  LoopCounters(Builder& builder, const Loop& loop) : fn_(builder.function()), builder_(builder), loop_(loop) {}

  /// `current < limit` is `next < limit + step` if no sum wraps, as small constants show.
  void testNextValue() {
    Inst& branch = fn_.blocks[loop_.latch].terminator();
    const Inst* test = branch.op == Op::Branch ? fn_.match(branch.operand(0), Op::ICmp, loop_.latch) : nullptr;
    const std::optional<Counter> counter =
        test != nullptr && test->type == Type::I32 ? counterOf(test->operand(0)) : std::nullopt;
    if (!counter || !counter->step.isConstant() || !test->operand(1).isConstant())
      return;
    const auto predicate = static_cast<IntPredicate>(test->mods.imm);
    const IntPredicate goesOn = fn_.blocks[loop_.latch].succs[0] == loop_.header ? predicate : inverse(predicate);
    const auto isSmall = [](Value value) { return value.isConstant() && value.bits() < 1U << 29; };
    const bool isBounded = (goesOn == IntPredicate::Ult || goesOn == IntPredicate::Slt) && isSmall(counter->start) &&
                           isSmall(counter->step) && isSmall(test->operand(1));
    if (!isBounded && predicate != IntPredicate::Eq && predicate != IntPredicate::Ne)
      return;
    const Value limit = Value::constant(test->operand(1).bits() + counter->step.bits());
    branch.operands()[0].set(atEndOf(loop_.latch, [&] { return builder_.compare(predicate, counter->next, limit); }));
  }

  /// Of a loop of one block, where the products run in every round and registers are seldom short.
  void reduceProducts(Replacements& replacements) {
    llvm::SmallVector<std::pair<Inst*, unsigned>, kMaxNewCounters> products;
    for (Inst* inst : fn_.blocks[loop_.header].insts)
      if (inst->op == Op::Mul && inst->type == Type::I32 && fn_.isDivergent(inst->result()))
        for (unsigned i = 0; i < 2 && products.size() < kMaxNewCounters; ++i)
          if (counterOf(inst->operand(i)) && inst->operand(1 - i).isTemp() && isInvariant(inst->operand(1 - i)))
            products.emplace_back(inst, i);
    for (const auto& [product, index] : products)
      addCounterFor(*product, *counterOf(product->operand(index)), product->operand(1 - index), replacements);
  }

private:
  bool isInvariant(Value value) const { return !value.isTemp() || !loop_.contains(fn_.defOf(value)->block); }

  std::optional<Counter> counterOf(Value value) const {
    const Inst* phi = fn_.defOf(value);
    if (phi == nullptr || phi->op != Op::Phi || phi->block != loop_.header)
      return std::nullopt;
    const unsigned back = fn_.blocks[loop_.header].predIndex(loop_.latch);
    const Inst* sum = fn_.match(phi->operand(back), Op::Add, loop_.latch);
    for (unsigned i = 0; i < 2 && sum != nullptr && sum->type == Type::I32; ++i)
      if (sum->operand(i) == value && isInvariant(sum->operand(1 - i)))
        return Counter{value, sum->result(), phi->operand(1 - back), sum->operand(1 - i)};
    return std::nullopt;
  }

  Value atEndOf(BlockId block, llvm::function_ref<Value()> emit) {
    Inst& terminator = fn_.blocks[block].terminator();
    fn_.blocks[block].insts.pop_back();
    builder_.setBlock(block);
    builder_.setLocation(terminator.location);
    const Value result = emit();
    builder_.append(terminator);
    return result;
  }

  /// The sum of the product and an invariant, if that is all that the loop wants of the product.
  const Inst* onlySumOf(Value product) const {
    const Inst* user = nullptr;
    for (const Inst* inst : fn_.blocks[loop_.header].insts)
      if (llvm::is_contained(inst->operands(), product) && std::exchange(user, inst) != nullptr)
        return nullptr;
    return user != nullptr && user->op == Op::Add && user->type == Type::I32 &&
                   isInvariant(user->operand(user->operand(0) == product))
               ? user
               : nullptr;
  }

  void addCounterFor(const Inst& product, const Counter& counter, Value factor, Replacements& replacements) {
    const Inst* sum = onlySumOf(product.result());
    const Value base = sum != nullptr ? sum->operand(sum->operand(0) == product.result()) : Value::constant(0);
    const BlockId preheader = loop_.preheader();
    const Value start = atEndOf(preheader, [&] { return builder_.add(builder_.mul(counter.start, factor), base); });
    const Value step = atEndOf(preheader, [&] { return builder_.mul(counter.step, factor); });
    Inst& phi = builder_.phi(loop_.header, Type::I32, 2);
    fn_.info(phi.result()).divergent = true;
    const unsigned back = fn_.blocks[loop_.header].predIndex(loop_.latch);
    phi.operands()[1 - back] = start;
    phi.operands()[back] = atEndOf(loop_.latch, [&] { return builder_.add(phi.result(), step); });
    replacements.add((sum != nullptr ? *sum : product).result(), phi.result());
  }

  Function& fn_;
  Builder& builder_;
  const Loop& loop_;
};

} // namespace

void simplifyCounters(Function& fn) {
  Builder builder(fn);
  Replacements replacements;
  for (const Loop& loop : fn.loops) {
    LoopCounters counters(builder, loop);
    counters.testNextValue();
    // Whole-wave code can repeat a product in the inactive lanes, but not a sum over earlier rounds.
    if (loop.header == loop.latch && !fn.usesWholeWave)
      counters.reduceProducts(replacements);
  }
  replacements.applyToAll(fn);
}

} // namespace swell::opt
