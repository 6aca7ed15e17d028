#include "emu/semantics/Semantics.h"

#include <gtest/gtest.h>

namespace swell::emu {
namespace {

/// Instructions that only a graphics shader, the trap handler or a user of the global data share can run.
bool isOutsideCompute(const InstructionInfo& info) {
  constexpr std::string_view kNames[] = {"s_rfe_b64",
                                         "s_endpgm_saved",
                                         "s_endpgm_ordered_ps_done",
                                         "s_subvector_loop_begin",
                                         "s_subvector_loop_end",
                                         "ds_bvh_stack_rtn_b32",
                                         "ds_add_gs_reg_rtn",
                                         "ds_sub_gs_reg_rtn"};
  return info.has(trait::GdsOnly) || std::ranges::count(kNames, info.name) != 0;
}

/// Those of the processors that the emulator runs.
template <class Visit>
void forEachOpcode(Visit visit) {
  const Target target = Target::parse("gfx1100");
  for (size_t i = 0; i < kInstructions.size(); ++i)
    if (hasInstruction(target, static_cast<Opcode>(i)) || canBeDualY(static_cast<Opcode>(i)))
      visit(static_cast<Opcode>(i), kInstructions[i]);
}

TEST(Semantics, CoverEveryComputeInstruction) {
  const Target target = Target::parse("gfx1100");
  forEachOpcode([&](Opcode opcode, const InstructionInfo& info) {
    if (hasInstruction(target, opcode) && !isOutsideCompute(info))
      EXPECT_TRUE(semanticsOf(opcode)) << info.name;
  });
}

void expectSameWidth(Type type, const OperandInfo& operand, std::string_view name) {
  EXPECT_EQ(type == Type::Mask, operand.operandClass == OperandClass::LaneMask) << name;
  if (type == Type::Mask)
    return;
  EXPECT_EQ(isWide(type), operand.dwords == 2) << name;
  EXPECT_EQ(isHalf(type), is16Bit(operand.type)) << name;
  EXPECT_EQ(type == Type::F16, operand.type == DataType::F16) << name;
  EXPECT_EQ(type == Type::PairF16, operand.type == DataType::V2F16) << name;
  EXPECT_EQ(type == Type::F64, operand.type == DataType::F64) << name;
}

// The emulator and the instruction table each say what an instruction's operands are.
TEST(Semantics, AgreeWithTheInstructionTable) {
  forEachOpcode([&](Opcode opcode, const InstructionInfo& info) {
    const std::optional<Semantics> semantics = semanticsOf(opcode);
    if (!semantics)
      return;
    EXPECT_EQ(semantics->has(quirk::Transcendental), info.unit == Unit::Trans) << info.name;
    if (semantics->memory.access != Access::None) {
      EXPECT_EQ(semantics->memory.access != Access::Store, info.has(trait::Loads)) << info.name;
      EXPECT_EQ(semantics->memory.access != Access::Load, info.has(trait::Stores)) << info.name;
    }
    if ((!semantics->lanes && !semantics->scalar) || semantics->has(quirk::MixedSources))
      return;
    // The table does not list an immediate, or the EXEC of s_*_saveexec, as an operand.
    const bool hasUnlisted =
        semantics->has(quirk::SignedImmediate | quirk::UnsignedImmediate) || info.has(trait::ReadsExec);
    const size_t sources = kMaxSources - std::ranges::count(semantics->sources, Type::None) - hasUnlisted;
    ASSERT_EQ(sources, info.numSources) << info.name;
    // The table calls their shift count a dword, although op_sel can choose its high half.
    const bool isAlign = opcode == Opcode::v_alignbit_b32 || opcode == Opcode::v_alignbyte_b32;
    for (unsigned i = 0; i < sources - isAlign; ++i)
      expectSameWidth(semantics->sources[i], info.source(i), info.name);
    if (semantics->result != Type::None && info.numDefs != 0)
      expectSameWidth(semantics->result, info.def(0), info.name);
  });
}

} // namespace
} // namespace swell::emu
