#include "emu/semantics/Valu.h"

#include <gtest/gtest.h>

namespace swell::emu {
namespace {

/// Instructions of the trap handler, the global data share and fixed-function units, and those that no compiler emits.
bool isNotEmulated(const InstructionInfo& info) {
  constexpr std::string_view kPrefixes[] = {"s_rfe_",
                                            "s_endpgm_",
                                            "s_subvector_loop_",
                                            "ds_bvh_stack_",
                                            "ds_add_gs_reg",
                                            "ds_sub_gs_reg",
                                            "s_cbranch_join",
                                            "s_cbranch_g_fork",
                                            "s_cbranch_i_fork",
                                            "s_setvskip",
                                            "s_barrier_init",
                                            "s_barrier_join",
                                            "s_barrier_leave",
                                            "s_get_barrier_state",
                                            "s_alloc_vgpr",
                                            "s_get_waveid",
                                            "v_screen_partition",
                                            "buffer_store_lds",
                                            "global_atomic_ordered_add",
                                            "image_bvh_dual",
                                            "image_bvh8"};
  return info.has(trait::GdsOnly) ||
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return info.name.starts_with(prefix); });
}

template <class Visit>
void forEachOpcode(Visit visit) {
  for (size_t i = 0; i < kInstructions.size(); ++i)
    visit(static_cast<Opcode>(i), kInstructions[i]);
}

TEST(Semantics, CoverEveryInstructionOfEveryProcessor) {
  forEachOpcode([&](Opcode opcode, const InstructionInfo& info) {
    if (info.sets != 0 && !isNotEmulated(info))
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
    // A query of an image counts as a load, though it reads no texel.
    if (semantics->memory.access != Access::None && !info.name.starts_with("image_get")) {
      EXPECT_EQ(semantics->memory.access != Access::Store, info.has(trait::Loads)) << info.name;
      EXPECT_EQ(semantics->memory.access != Access::Load, info.has(trait::Stores)) << info.name;
    }
    if ((!semantics->lanes && !semantics->scalar) || semantics->has(quirk::MixedSources | quirk::TwoPasses))
      return;
    // The table does not list an immediate, or the EXEC of s_*_saveexec, as an operand.
    const bool hasUnlisted =
        semantics->has(quirk::SignedImmediate | quirk::UnsignedImmediate) || info.has(trait::ReadsExec);
    const size_t sources = kMaxSources - std::ranges::count(semantics->sources, Type::None) - hasUnlisted;
    ASSERT_EQ(sources, info.numSources) << info.name;
    // The table calls every scalar register a dword.
    if (semantics->execute == executeOnScalars)
      return;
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
