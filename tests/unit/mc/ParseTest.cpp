// Text that the printer does not write. OracleTest.cpp parses all that it does.
#include "mc/Parse.h"
#include "Forms.h"
#include "LlvmMc.h"
#include "mc/Codec.h"

#include <gtest/gtest.h>

#include <random>

namespace swell::mc::test {
namespace {

Words wordsOf(const Target& target, const Parsed& parsed) {
  Words words;
  if (parsed.count != 0)
    encode(target, std::span(parsed.insts.data(), parsed.count), words);
  return words;
}

void expectSameAsLlvmMc(const char* cpu, const std::vector<std::string>& lines) {
  const Target target = Target::parse(cpu);
  const std::vector<Listing> listings = assemble(target, lines);
  for (size_t index = 0; index < lines.size(); ++index) {
    const Parsed parsed = parse(target, lines[index]);
    EXPECT_FALSE(parsed.error) << lines[index] << ": " << parsed.error->message;
    EXPECT_EQ(wordsOf(target, parsed), listings[index].words) << lines[index];
  }
}

TEST(Parse, ChoosesEncodingsAndConstantsAsLlvmMcDoes) {
  expectSameAsLlvmMc("gfx1100", {"V_ADD_F32 v0, 1.0, v1 ; a comment",
                                 "v_add_f32 v0, v1, s0 // another",
                                 "v_add_f32 v0, -v1, |v2| mul:2",
                                 "v_add_f32 v0, neg(abs(v1)), -|2.0| div:2",
                                 "v_mul_f32 v0, 3.14159, v1",
                                 "v_mul_f32 v0, 0x3f800000, v1",
                                 "v_mul_f32 v0, 1e-3, v1",
                                 "v_add_f16 v0.l, 3.5, v1.h",
                                 "v_add_f64 v[0:1], 3.0, v[2:3]",
                                 "v_mov_b32 v[1+2], 0.0",
                                 "v_mov_b32 v0, -0.0",
                                 "v_cmp_eq_u32 v0, v1",
                                 "v_cmp_eq_u32 s0, v0, v1",
                                 "v_cndmask_b32 v0, v1, v2, vcc_lo",
                                 "s_mov_b32 s0, 1 + 2 * 3 << 4 | ~0 & 0b101",
                                 "s_mov_b32 s0, (010 - 0x1f) / 4 % 3",
                                 "s_mov_b64 s[0:1], -17",
                                 "s_mov_b64 [s2, s3], exec",
                                 "s_movk_i32 s0, -1",
                                 "s_mov_b32 s0, scc",
                                 "s_waitcnt vmcnt(0) & lgkmcnt(1)",
                                 "s_waitcnt 0",
                                 "s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)",
                                 "s_load_b32 s0, s[0:1]",
                                 "s_endpgm",
                                 "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0",
                                 "v_fma_f32 v0, v1, v2, v3 quad_perm:[1,0,3,2]",
                                 "v_pk_add_f16 v0, v1, 1.0 op_sel_hi:[1,0]",
                                 "global_load_dwordx2 v[0:1], v[2:3], off offset:-8 glc",
                                 "ds_read2_b32 v[0:1], v2 offset1:3",
                                 "v_add_u32 v0, v1, v2",
                                 "s_andn2_b32 s0, s1, s2",
                                 "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 4)",
                                 "ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 8)",
                                 "ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)",
                                 "ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 3, 0, 1, 2)",
                                 "ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, \"01pi0\")",
                                 "image_load v0, v[1:2], s[0:7] dmask:1 dim:2D",
                                 "tbuffer_load_format_x v0, off, s[0:3], 0",
                                 "buffer_load_b32 v[1:2], off, s[0:3], 0 tfe",
                                 "image_load v[1:2], v3, s[0:7] dmask:1 dim:1D tfe"});
  expectSameAsLlvmMc("gfx942", {"v_add_u32 v0, v1, v2 src0_sel:WORD_1", "v_mov_b32_sdwa v0, sext(v1)",
                                "v_add_co_u32 v0, vcc, v1, v2", "v_add_co_u32 v0, s[0:1], v1, v2",
                                "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], 0", "v_accvgpr_read_b32 v0, acc3",
                                "global_load_dword v0, v[0:1], off sc0 nt sc1", "s_waitcnt vmcnt(35)",
                                "s_set_gpr_idx_on s0, gpr_idx(SRC0,DST)", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)",
                                "v_mov_b32 v0, v1 row_bcast:31"});
  expectSameAsLlvmMc("gfx1200", {"v_max_f32 v0, v1, v2", "s_add_u32 s0, s1, s2", "s_load_dword s0, s[0:1], null",
                                 "s_getreg_b32 s0, hwreg(HW_REG_WAVE_HW_ID1)"});
}

TEST(Parse, HandsNamesBack) {
  const Target target = Target::parse("gfx1100");
  const Parsed branch = parse(target, ".Lagain: s_cbranch_scc1 .Lagain");
  EXPECT_EQ(branch.label, ".Lagain");
  EXPECT_EQ(branch.name, ".Lagain");
  EXPECT_EQ(parse(target, "s_branch 1f").name, "1f");
  const Parsed add = parse(target, "s_add_u32 s0, s0, table@rel32@lo+4");
  EXPECT_EQ(add.name, "table");
  EXPECT_EQ(add.insts[0].mods.symbolRef, SymbolRef::Rel32Lo);
  EXPECT_EQ(add.insts[0].literal, 4U);
  const Parsed label = parse(target, " 1: ; nothing else");
  EXPECT_TRUE(label.label == "1" && label.count == 0 && !label.error);
}

TEST(Parse, SaysWhereAnErrorIs) {
  const std::pair<std::string, const char*> cases[] = {
      {"  v_mad_f32 v0, v1, v2, v3", "3: gfx1100 has no instruction 'v_mad_f32'"},
      {"v_add_f32 v0, v1", "17: too few operands"},
      {"v_add_f32 v0, v1, v256", "19: there is no such register"},
      {"v_add_f32 v0, v1, v2 glc", "22: the instruction takes no such operand or modifier"},
      {"v_fma_f32 v0, 100, 200, v1", "20: an instruction has room for only one literal"},
      {"v_fma_f32 v0, s0, s1, s2", "1: it reads too many scalar values"},
      {"s_mov_b32 s0, 0x100000000", "15: the number does not fit a literal of this operand"},
      {"s_mov_b32 s0, 1/0", "17: division by zero"},
      {"global_load_b32 v0, v[0:1], off offset:5000", "40: expected a value from -4096 to 4095"},
      {"s_nop " + std::string(100'000, '('), "40: the expression is nested too deeply"}};
  for (const auto& [line, expected] : cases) {
    const Parsed parsed = parse(Target::parse("gfx1100"), line);
    EXPECT_EQ(parsed.error ? std::to_string(parsed.error->column) + ": " + parsed.error->message : "", expected);
  }
}

TEST(Parse, DamagedLinesGiveAnErrorOrCanBeEncoded) {
  constexpr std::string_view kLetters = "vsa0189[]():,|-. @x_";
  std::mt19937 random(1);
  for (const char* cpu : {"gfx700", "gfx950", "gfx1030", "gfx1200"}) {
    const Target target = Target::parse(cpu);
    for (size_t index = 0; index < kInstructions.size(); ++index) {
      if (!hasInstruction(target, static_cast<Opcode>(index)))
        continue;
      const std::vector<Inst> forms = formsOf(target, static_cast<Opcode>(index));
      for (unsigned round = 0; round < 4; ++round) {
        std::string line;
        print(target, {&forms[random() % forms.size()], 1}, line);
        const size_t at = line.size() - random() % (line.size() * 2 / 3), erased = random() % 4;
        line.replace(at, erased, random() % 2, kLetters[random() % kLetters.size()]);
        const Parsed parsed = parse(target, line);
        if (parsed.error)
          EXPECT_LE(parsed.error->column - 1, line.size()) << line;
        else
          EXPECT_NO_THROW(wordsOf(target, parsed)) << line;
      }
    }
  }
}

} // namespace
} // namespace swell::mc::test
