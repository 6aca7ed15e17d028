// The forms that the builder promises. That they have the right values is for BuilderPropertyTest.
#include "ir/Builder.h"

#include <gtest/gtest.h>

namespace swell::ir {
namespace {

constexpr Value k(uint32_t bits) { return Value::constant(bits); }

class BuilderTest : public ::testing::Test {
protected:
  BuilderTest() {
    b.setBlock(fn.addBlock());
    const Inst& inputs = b.emit(Op::Inputs, Type::None, 3, {});
    x = inputs.result(0);
    y = inputs.result(1);
    z = inputs.result(2);
  }

  bool is(Value value, Op op, std::initializer_list<Value> operands) const {
    const Inst* def = fn.defOf(value);
    return def != nullptr && def->op == op && std::ranges::equal(def->operands(), operands);
  }
  Value byte(Value value, unsigned index) { return b.zeroExtend(b.lshr(value, k(8 * index)), 8); }

  Function fn;
  Builder b{fn};
  Value x, y, z;
};

TEST_F(BuilderTest, ReusesWithinABlockAndKeepsOnlyCommonFlags) {
  const Value sum = b.add(x, y, flag::NoUnsignedWrap | flag::NoSignedWrap);
  EXPECT_EQ(b.add(y, x, flag::NoSignedWrap), sum);
  EXPECT_EQ(fn.defOf(sum)->flags, flag::NoSignedWrap);
  EXPECT_NE(b.sub(x, y), b.sub(y, x));
  b.setBlock(fn.addBlock());
  EXPECT_NE(b.add(x, y), sum);
}

TEST_F(BuilderTest, ReusesAfterItsTableHasGrown) {
  const Value first = b.mul(x, y);
  for (uint32_t i = 1; i < 2000; ++i)
    b.bitXor(x, k(i));
  EXPECT_EQ(b.mul(x, y), first);
}

TEST_F(BuilderTest, MovesSmallAddendsOutward) {
  const Value scaled = b.shl(b.add(b.sub(x, k(3)), y), k(2));
  EXPECT_TRUE(is(scaled, Op::Add, {b.mul(k(4), b.add(x, y)), k(-12)}));
  const Value round = b.add(x, k(0x428a2f98));
  EXPECT_TRUE(is(b.add(round, y), Op::Add, {round, y}));
}

TEST_F(BuilderTest, MovesAnAddendOutOfAnExtensionOnlyIfItDoesNotWrap) {
  const Pair base{y, z};
  const Pair address = b.add(base, b.shl(b.signExtend64(b.add(x, k(5), flag::NoSignedWrap)), k(2)));
  EXPECT_EQ(address, b.add(b.add(base, b.shl(b.signExtend64(x), k(2))), Pair::constant(20)));
  const Value wrapping = b.add(x, k(6));
  EXPECT_TRUE(is(b.add(base, Builder::zeroExtend64(wrapping)).lo, Op::Add, {y, z, wrapping, k(0)}));
}

TEST_F(BuilderTest, DropsExtensionsThatChangeNothingOrThatNobodyReads) {
  const Value smallest = b.op(Op::UMin, Type::I32, {byte(x, 1), byte(y, 0)});
  EXPECT_EQ(b.signExtend(b.zeroExtend(smallest, 8), 16), smallest);
  EXPECT_TRUE(is(b.shl(b.signExtend(x, 8), k(24)), Op::Shl, {x, k(24)}));
  EXPECT_TRUE(is(b.op(Op::FAdd, Type::F16, {b.zeroExtend(x, 16), y}), Op::FAdd, {x, y}));
}

TEST_F(BuilderTest, TakesHalvesApartAndTogetherForFree) {
  EXPECT_EQ(b.pack(x, b.lshr(x, k(16))), x);
  EXPECT_EQ(b.lshr(b.pack(x, y), k(16)), b.zeroExtend(y, 16));
  EXPECT_EQ(b.pack(x, Value::undef()), x);
}

TEST_F(BuilderTest, GathersBytesOfTwoDwordsInOneInstruction) {
  const auto gather = [&](std::initializer_list<Value> highestFirst) {
    Value word = k(0);
    for (Value next : highestFirst)
      word = b.bitOr(b.shl(word, k(8)), next);
    return word;
  };
  EXPECT_EQ(gather({byte(x, 3), byte(x, 2), byte(x, 1), byte(x, 0)}), x);
  EXPECT_TRUE(is(gather({byte(y, 0), byte(x, 3), byte(y, 2), byte(x, 1)}), Op::Permute, {y, x, k(0x04030601)}));
}

TEST_F(BuilderTest, NarrowsWideOperationsThatFitADword) {
  const Value small = b.zeroExtend(x, 12), other = b.zeroExtend(y, 12);
  EXPECT_EQ(b.mul(Builder::zeroExtend64(small), Builder::zeroExtend64(other)),
            Builder::zeroExtend64(b.mul(small, other)));
  EXPECT_EQ(b.lshr(Pair{x, y}, k(40)), Builder::zeroExtend64(b.lshr(y, k(8))));
  EXPECT_EQ(b.compare(IntPredicate::Slt, b.signExtend64(x), b.signExtend64(y)), b.compare(IntPredicate::Slt, x, y));
}

TEST_F(BuilderTest, NegatesAComparisonByItsPredicate) {
  const Value less = b.compare(IntPredicate::Ult, x, k(7));
  EXPECT_EQ(b.logicNot(less), b.compare(IntPredicate::Ule, k(7), x));
  EXPECT_EQ(b.compare(IntPredicate::Ne, b.select(less, k(1), k(0)), k(0)), less);
}

TEST_F(BuilderTest, TestsACarryAgainstTheTermThatIsNoProduct) {
  const Pair product = b.mul(Builder::zeroExtend64(x), Builder::zeroExtend64(y)), sum = b.add(Pair{y, z}, product);
  EXPECT_TRUE(is(b.compare(IntPredicate::Ult, sum, product), Op::ICmp, {sum.lo, sum.hi, y, z}));
}

TEST_F(BuilderTest, GivesBothBoundsOfAClampOneSign) {
  const Value positive = b.op(Op::SMax, Type::I32, {x, k(0)}), clamped = b.op(Op::UMin, Type::I32, {positive, k(255)});
  EXPECT_TRUE(is(clamped, Op::SMin, {positive, k(255)}));
  EXPECT_EQ(b.zeroExtend(clamped, 8), clamped);
}

TEST_F(BuilderTest, FoldsFloatsExceptWhereTheModeMatters) {
  EXPECT_EQ(b.op(Op::FMul, Type::F32, {k(0x40000000), k(0x40400000)}), k(0x40c00000));
  EXPECT_TRUE(b.op(Op::FMul, Type::F32, {k(0x40000000), k(1)}).isTemp());
  EXPECT_EQ(b.op(Op::FNeg, Type::F32, {b.op(Op::FNeg, Type::F32, {x})}), x);
}

TEST_F(BuilderTest, DoesNotLookIntoALoopThatItHasLeft) {
  const Value sum = b.add(x, k(1));
  fn.loops.push_back({.header = 0, .latch = 0});
  fn.blocks[0].loop = 0;
  b.setBlock(fn.addBlock());
  EXPECT_TRUE(is(b.add(sum, k(1)), Op::Add, {sum, k(1)}));
}

TEST_F(BuilderTest, ShapesAMachineInstructionByTheTable) {
  fn.info(x).divergent = true;
  const Inst& mad = b.machine(Op::v_mad_u64_u32, {x, y, Pair{y, z}});
  ASSERT_EQ(mad.numResults, 3);
  EXPECT_EQ(tupleLength(mad.results(), 0), 2U);
  EXPECT_EQ(tupleLength(mad.operands(), 2), 2U);
  EXPECT_EQ(fn.bankOf(mad.result(2)), Bank::Mask);
  EXPECT_TRUE(fn.isDivergent(mad.result()));
  EXPECT_EQ(&b.machine(Op::v_mad_u64_u32, {x, y, Pair{y, z}}), &mad);
  EXPECT_TRUE(b.machine(Op::v_fmac_f32, {x, y, z}).operands()[2].tied);
  EXPECT_FALSE(fn.isDivergent(b.machine(Op::v_readlane_b32, {x, y}).result()));
}

} // namespace
} // namespace swell::ir
