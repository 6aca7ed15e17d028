// What llvm-mc cannot check of the instruction table.
#include "target/Instructions.h"
#include "target/Costs.h"
#include "target/Matrices.h"
#include "target/Register.h"

#include <gtest/gtest.h>

namespace swell {
namespace {

TEST(Instructions, SwappingTwiceChangesNothing) {
  for (const InstructionInfo& info : kInstructions) {
    const InstructionInfo& swapped = infoOf(info.swapped);
    EXPECT_EQ(&infoOf(swapped.swapped), &info) << info.name;
    EXPECT_EQ(swapped.traits, info.traits) << info.name;
    EXPECT_TRUE(!info.has(trait::Commutes) || info.source(0).type == info.source(1).type) << info.name;
  }
  EXPECT_EQ(infoOf(Opcode::v_cmp_nlt_f32).swapped, Opcode::v_cmp_ngt_f32);
  EXPECT_EQ(infoOf(Opcode::v_sub_co_ci_u32).swapped, Opcode::v_subrev_co_ci_u32);
  EXPECT_FALSE(infoOf(Opcode::v_sub_nc_u16).has(trait::Commutes));
}

TEST(Instructions, AreFoundByName) {
  EXPECT_EQ(findOpcode("v_add_f32"), Opcode::v_add_f32);
  EXPECT_EQ(findOpcode("v_add_f32_e32"), std::nullopt);
}

TEST(Instructions, AreFoundByNumberOnEachProcessor) {
  for (const Processor& processor : allProcessors()) {
    const Target target = Target::parse(processor.name);
    for (size_t index = 0; index < kInstructions.size(); ++index) {
      const auto opcode = static_cast<Opcode>(index);
      const InstructionInfo& info = infoOf(target, opcode);
      if (hasInstruction(target, opcode))
        EXPECT_EQ(findOpcode(target, info.format, info.number), opcode) << processor.name << ' ' << info.name;
    }
  }
}

TEST(Matrices, ShapesAgreeWithOperands) {
  for (size_t index = 0; index < kInstructions.size(); ++index) {
    const InstructionInfo& info = kInstructions[index];
    if (info.unit != Unit::Matrix)
      continue;
    const MatrixShape& shape = matrixShapeOf(static_cast<Opcode>(index));
    ASSERT_EQ(shape.opcode, static_cast<Opcode>(index));
    if (info.isMfma())
      EXPECT_EQ(info.def(0).dwords * 32 * 64, shape.m * shape.n * shape.blocks * bitsOf(shape.c)) << info.name;
  }
}

TEST(Matrices, PassesDependOnTheProcessorAndTheFormats) {
  const Target gfx950 = Target::parse("gfx950");
  EXPECT_EQ(mfmaPasses(Target::parse("gfx90a"), Opcode::v_mfma_f32_32x32x8_f16), 16U);
  EXPECT_EQ(issueCostOf(gfx950, Opcode::v_mfma_f32_32x32x8_f16).issue, 8U);
  EXPECT_EQ(mfmaPasses(gfx950, Opcode::v_mfma_f32_16x16x128_f8f6f4, 4, 0), 8U);
  EXPECT_EQ(mfmaPasses(gfx950, Opcode::v_mfma_f32_16x16x128_f8f6f4, 4, 2), 4U);
}

TEST(Constants, CodesAndBitsAreInverses) {
  for (DataType type : {DataType::B32, DataType::B64, DataType::F16, DataType::F32, DataType::F64, DataType::V2F16})
    for (uint16_t code = 0; code < reg::kVgpr0; ++code)
      if (inline_constant::isInteger(code) || inline_constant::isFloat(code))
        EXPECT_EQ(inlineConstantCode(inlineConstantBits(code, type), type), code);
}

TEST(Constants, DependOnTheOperandType) {
  EXPECT_EQ(inlineConstantCode(0x3c00, DataType::F16), 242);
  EXPECT_EQ(inlineConstantCode(0x3c00, DataType::B16), std::nullopt);
  EXPECT_EQ(inlineConstantCode(0x3c003c00, DataType::V2F16), std::nullopt);
  EXPECT_EQ(inlineConstantCode(0xffffffff, DataType::B32), inline_constant::kMinusOne);
  EXPECT_EQ(inlineConstantCode(0xffffffff, DataType::B64), std::nullopt);
  EXPECT_EQ(inlineConstantCode(65, DataType::B32), std::nullopt);
}

TEST(Constants, WideLiteralsMustLoseNothing) {
  EXPECT_EQ(literalFor(0x4008000000000000, DataType::F64), 0x40080000U);
  EXPECT_EQ(literalFor(0x4008000000000001, DataType::F64), std::nullopt);
  EXPECT_EQ(literalFor(0x7fffffff, DataType::B64), 0x7fffffffU);
  EXPECT_EQ(literalFor(0x80000000, DataType::B64), std::nullopt);
}

} // namespace
} // namespace swell
