// Builds random programs, and checks on sample inputs that each value is what was asked for, and that all that the
// builder claims about its instructions is true.
#include "Evaluator.h"
#include "ir/Builder.h"
#include "ir/Text.h"

#include <gtest/gtest.h>

#include <random>

namespace swell::ir::test {
namespace {

constexpr unsigned kSamples = 12;
using Samples = std::array<uint32_t, kSamples>;

constexpr uint32_t kEdges[] = {0,     1,        2,          3,          4,          7,          8,          15,
                               16,    24,       31,         32,         33,         0x7f,       0x80,       0xff,
                               0x100, 0x7fff,   0x8000,     0xff00,     0xffff,     0xff0000,   0xff00ff,   0xffffff,
                               ~0U,   ~0U << 1, 0xffffff80, 0xff000000, 0xffff0000, 0x7fffffff, 0x80000000, 0xffff8000};

class RandomProgram {
public:
  explicit RandomProgram(unsigned seed) : random_(seed), b_(fn_) {
    b_.setBlock(fn_.addBlock());
    for (const Value& input : b_.emit(Op::Inputs, Type::None, 3, {}).results()) {
      dwords_.push_back(input);
      std::ranges::generate(samples_.emplace_back(), [&] { return below(2) == 0 ? pick(kEdges) : random_(); });
    }
    evaluated_ = 1;
    pairs_.push_back({dwords_[0], dwords_[1]});
    booleans_.push_back(request(Op::ICmp, Type::I32, {dwords_[0], dwords_[2]}, predicate()).lo);
  }

  void step() {
    switch (below(8)) {
    case 0: return stepBoolean();
    case 1:
    case 2: return stepWide();
    case 3:
    case 4: return stepBytes();
    default: return stepDword();
    }
  }

private:
  unsigned below(unsigned bound) { return random_() % bound; }
  template <class T, size_t Size>
  T pick(const T (&choices)[Size]) {
    return choices[below(Size)];
  }
  /// Mostly a recent one, so that chains form.
  template <class T>
  T recent(const std::vector<T>& all) {
    return all[all.size() - 1 - below(below(4) == 0 ? all.size() : std::min<size_t>(all.size(), 3))];
  }
  Value constant() { return Value::constant(below(8) == 0 ? random_() : pick(kEdges)); }
  Value operand() { return below(2) == 0 ? constant() : recent(dwords_); }
  Value amount() { return below(5) == 0 ? recent(dwords_) : Value::constant(below(2) == 0 ? 8 * below(5) : below(64)); }
  int32_t predicate() { return pick({1, 2, 3, 4, 5, 6, 9, 11, 12, 14}); }

  Pair pair() {
    const Value low = operand();
    switch (below(6)) {
    case 0: return Builder::zeroExtend64(low);
    case 1: return {low, request(Op::AShr, Type::I32, {low, Value::constant(31)}).lo};
    case 2: return {low, operand()};
    default: return recent(pairs_);
    }
  }

  void keep(Value value) {
    if (value.isTemp())
      dwords_.push_back(value);
  }
  void binary(Op op, Value a, Value b) { keep(request(op, Type::I32, {a, b}).lo); }

  void stepDword() {
    using enum Op;
    switch (below(9)) {
    case 0: return binary(pick({Shl, LShr, AShr}), recent(dwords_), amount());
    case 1: return keep(request(pick({ExtractU, ExtractS}), Type::I32, {recent(dwords_), amount(), amount()}).lo);
    case 2: return keep(request(Select, Type::I32, {recent(booleans_), operand(), operand()}).lo);
    case 3: return binary(pick({SMin, SMax, UMin, UMax, USubSat, MulHiU, MulHiS}), recent(dwords_), operand());
    case 4:
      if (below(2) == 0)
        return keep(
            request(pick({Add, Sub, Shl, LShr, AShr, UMin, UMax, SMax}), Type::V2I16, {operand(), operand()}).lo);
      return keep(request(pick({Abs, CountOnes, LeadingZeros, TrailingZeros}), Type::I32, {operand()}).lo);
    default: return binary(pick({Add, Add, Sub, Mul, And, And, Or, Xor}), operand(), operand());
    }
  }

  void stepBytes() {
    using enum Op;
    uint32_t selectors = 0, mask = 0;
    for (unsigned i = 0; i < 4; ++i) {
      selectors = selectors << 8 | (below(4) == 0 ? pick({12, 12, 12, 12, 9, 13}) : below(8));
      mask = mask << 8 | 0xff * below(2);
    }
    switch (below(7)) {
    case 0: return keep(request(Permute, Type::I32, {operand(), recent(dwords_), Value::constant(selectors)}).lo);
    case 1: return keep(request(FunnelShr, Type::I32, {operand(), recent(dwords_), amount()}).lo);
    case 2: return binary(Pack, operand(), operand());
    case 3: return binary(And, recent(dwords_), Value::constant(mask));
    case 4: return binary(pick({Shl, LShr}), recent(dwords_), Value::constant(8 * below(4)));
    default:
      const Value left = request(And, Type::I32, {recent(dwords_), Value::constant(mask)}).lo;
      return binary(Or, left, request(And, Type::I32, {operand(), Value::constant(~mask)}).lo);
    }
  }

  void stepWide() {
    using enum Op;
    const Pair a = pair(), b = pair();
    const unsigned kind = below(8);
    const Pair result = kind == 0  ? request(pick({ExtractU, ExtractS}), Type::I64, {a.lo, a.hi, amount(), amount()})
                        : kind < 4 ? request(pick({Shl, Shl, LShr, AShr}), Type::I64, {a.lo, a.hi, amount()})
                                   : request(pick({Add, Add, Sub, Mul}), Type::I64, {a.lo, a.hi, b.lo, b.hi});
    pairs_.push_back(result);
    keep(below(2) == 0 ? result.lo : result.hi);
  }

  void stepBoolean() {
    const auto boolean = [&] { return below(4) == 0 ? Value::boolean(below(2) == 0) : recent(booleans_); };
    Value result;
    switch (below(4)) {
    case 0: result = request(Op::ICmp, Type::I32, {operand(), operand()}, predicate()).lo; break;
    case 1: result = request(pick({Op::And, Op::Or, Op::Xor}), Type::Bool, {boolean(), boolean()}).lo; break;
    case 2: result = request(Op::Select, Type::Bool, {boolean(), boolean(), boolean()}).lo; break;
    default:
      const Pair a = pair(), b = pair();
      result = request(Op::ICmp, Type::I64, {a.lo, a.hi, b.lo, b.hi}, predicate()).lo;
    }
    if (result.isTemp()) {
      EXPECT_EQ(fn_.bankOf(result), Bank::Mask);
      booleans_.push_back(result);
    }
  }

  uint32_t sample(Value value, unsigned index) const {
    return value.isTemp() ? samples_[value.id()][index] : value.bits();
  }
  Outcome run(Op op, Type type, int32_t imm, std::span<const Value> operands, unsigned index) const {
    std::array<uint32_t, 4> in{};
    std::ranges::transform(operands, in.begin(), [&](Value operand) { return sample(operand, index); });
    return evaluate(op, type, imm, in);
  }

  void evaluateAndCheck(const Inst& inst) {
    for (unsigned index = 0; index < kSamples; ++index) {
      const Outcome outcome = run(inst.op, inst.type, inst.mods.imm, inst.operands(), index);
      ASSERT_EQ(inst.flags & ~outcome.wrapFlags, 0) << toString(fn_, inst) << " wraps\n" << toString(fn_);
      for (unsigned i = 0; i < inst.numResults; ++i) {
        const uint32_t bits = samples_[inst.result(i).id()][index] = outcome.bits >> 32 * i;
        ASSERT_TRUE((bits & fn_.knownZero(inst.result(i))) == 0 &&
                    fn_.signBits(Value::constant(bits)) >= fn_.signBits(inst.result(i)))
            << "wrong known bits of " << toString(fn_, inst) << "\n"
            << toString(fn_);
      }
    }
  }

  /// Promises some of the wrap flags that all samples bear out.
  Pair request(Op op, Type type, std::initializer_list<Value> operands, int32_t imm = 0) {
    std::array<uint64_t, kSamples> expected{};
    uint8_t flags = below(4);
    for (unsigned index = 0; index < kSamples; ++index) {
      const Outcome outcome = run(op, type, imm, operands, index);
      expected[index] = outcome.bits;
      flags &= outcome.wrapFlags;
    }
    const bool isWide = type == Type::I64 && op != Op::ICmp;
    const Pair result = isWide ? b_.op64(op, type, operands, flags, imm) : Pair{b_.op(op, type, operands, flags, imm)};
    samples_.resize(fn_.values.size());
    for (const std::vector<Inst*>& insts = fn_.blocks[0].insts; evaluated_ < insts.size(); ++evaluated_)
      evaluateAndCheck(*insts[evaluated_]);
    for (unsigned index = 0; index < kSamples && !::testing::Test::HasFailure(); ++index)
      EXPECT_EQ(uint64_t{sample(result.hi, index)} << 32 | sample(result.lo, index), expected[index])
          << toString(fn_, fn_.create(op, {}, operands)) << " gave %" << result.lo.id() << "\n"
          << toString(fn_);
    return result;
  }

  std::mt19937 random_;
  Function fn_;
  Builder b_;
  std::vector<Samples> samples_; ///< by value
  size_t evaluated_ = 0;
  std::vector<Value> dwords_, booleans_;
  std::vector<Pair> pairs_;
};

TEST(BuilderProperty, RandomProgramsKeepTheirValues) {
  for (unsigned seed = 0; seed < 10000 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    RandomProgram program(seed);
    for (unsigned step = 0; step < 30 && !HasFailure(); ++step)
      program.step();
  }
}

} // namespace
} // namespace swell::ir::test
