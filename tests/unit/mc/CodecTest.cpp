// Symbols, labels, spellings and refusals.
#include "mc/Codec.h"
#include "mc/Immediates.h"
#include "support/Error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace swell::mc {
namespace {

Operand s(unsigned index, unsigned dwords = 1) { return Operand::of(reg::sgpr(index), dwords); }
Operand v(unsigned index, unsigned dwords = 1) { return Operand::of(reg::vgpr(index), dwords); }

class Codec : public testing::Test {
protected:
  std::string text(const Inst& inst, std::string_view name = {}) const {
    std::string result;
    print(target, {&inst, 1}, result, name);
    return result;
  }
  std::vector<uint32_t> words(const Inst& inst) const {
    std::vector<uint32_t> result;
    encode(target, {&inst, 1}, result);
    return result;
  }
  std::string_view obstacle(const Inst& inst) const { return encodingObstacle(target, inst); }

  Target target = Target::parse("gfx1100");
};

TEST_F(Codec, ASymbolIsALiteralEvenWithASmallAddend) {
  Inst add = Inst::make(Opcode::s_add_u32, {s(0)}, {s(0), Operand::of(Operand::kLiteral)},
                        {.imm = 7, .symbolRef = SymbolRef::Rel32Lo});
  add.literal = 4;
  EXPECT_EQ(text(add, "table"), "s_add_u32 s0, s0, table@rel32@lo+4");
  EXPECT_EQ(words(add), (std::vector<uint32_t>{0x8000ff00, 4}));
  add.literal = -12;
  add.mods.symbolRef = SymbolRef::GotRel32Hi;
  const std::string longName(5000, 'x');
  EXPECT_EQ(text(add, longName), "s_add_u32 s0, s0, " + longName + "@gotpcrel32@hi-12");
}

TEST_F(Codec, BranchesTakeALabelAndHaveARange) {
  EXPECT_EQ(text(Inst::make(Opcode::s_cbranch_vccz, {}, {}), ".L3"), "s_cbranch_vccz .L3");
  EXPECT_EQ(obstacle(Inst::make(Opcode::s_branch, {}, {}, {.imm = 32767})), "");
  EXPECT_NE(obstacle(Inst::make(Opcode::s_branch, {}, {}, {.imm = 32768})), "");
}

TEST_F(Codec, AFenceIsAComment) {
  const Inst fence = Inst::make(Opcode::fence, {}, {});
  EXPECT_EQ(text(fence), "; fence");
  EXPECT_TRUE(words(fence).empty());
  EXPECT_EQ(encodedDwords(target, {&fence, 1}), 0U);
}

TEST_F(Codec, WaitsAreSpelledOut) {
  const auto wait = [&](Opcode opcode, unsigned imm) {
    return text(Inst::make(opcode, {}, {}, {.imm = static_cast<int>(imm)}));
  };
  EXPECT_EQ(wait(Opcode::s_waitcnt, waitcnt::kVm.with(waitcnt::kNoWait, 3)), "s_waitcnt vmcnt(3)");
  EXPECT_EQ(wait(Opcode::s_waitcnt_depctr, depctr::kVaVdst.with(depctr::kNoWait, 0)),
            "s_waitcnt_depctr depctr_va_vdst(0)");
  EXPECT_EQ(wait(Opcode::s_delay_alu, 0x91), "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)");
}

TEST_F(Codec, AnAtomicWithAResultGetsGlc) {
  const Inst atomic = Inst::make(Opcode::global_atomic_add_u32, {v(0)}, {v(2, 2), v(1), {}});
  EXPECT_EQ(text(atomic), "global_atomic_add_u32 v0, v[2:3], v1, off glc");
  EXPECT_EQ(decode(target, words(atomic))->insts[0].numDefs, 1);
}

TEST_F(Codec, RefusesWhatWouldEncodeAsSomethingElse) {
  const Inst illegal[] = {
      Inst::make(Opcode::v_fma_f32, {v(0)}, {s(0), s(1), s(2)}),
      Inst::make(Opcode::v_lshlrev_b64, {v(0, 2)}, {s(0), s(2, 2)}),
      Inst::make(Opcode::v_fmac_f32, {v(0)}, {v(1), v(2), v(3)}),
      Inst::make(Opcode::v_add_f32, {v(0)}, {v(1)}),
      Inst::make(Opcode::v_add_nc_u32, {v(0)}, {v(1), v(2)}, {.neg = 1}),
      Inst::make(Opcode::v_add_f64, {v(255, 2)}, {v(0, 2), v(2, 2)}),
      Inst::make(Opcode::v_div_fmas_f32, {v(0)}, {v(1), v(2), v(3), s(0)}),
      Inst::make(Opcode::s_mov_b64, {s(1, 2)}, {s(2, 2)}),
      Inst::make(Opcode::s_mov_b32, {s(0)}, {v(0)}),
      Inst::make(Opcode::global_load_b32, {v(0)}, {v(1), {}, {}}),
      Inst::make(Opcode::global_load_b32, {v(0)}, {v(1), {}, s(0, 2)}, {.imm = 4096}),
      Inst::make(Opcode::ds_load_b32, {v(0)}, {v(1), {}, {}}, {.glc = 1}),
  };
  for (const Inst& inst : illegal)
    EXPECT_THROW(words(inst), Error) << text(inst);
}

TEST_F(Codec, ShortFormsReachOnlyLowHalfRegisters) {
  EXPECT_TRUE(fitsShortEncoding(Inst::make(Opcode::v_add_f16, {v(127)}, {s(0), v(1)}, {.opSel = 8})));
  EXPECT_FALSE(fitsShortEncoding(Inst::make(Opcode::v_add_f16, {v(128)}, {s(0), v(1)})));
  EXPECT_FALSE(fitsShortEncoding(Inst::make(Opcode::v_add_f32, {v(0)}, {v(1), s(0)})));
  EXPECT_FALSE(fitsShortEncoding(Inst::make(Opcode::v_cmp_eq_u32, {s(0)}, {v(1), v(2)})));
}

TEST_F(Codec, RefusesWhatTheGenerationLacks) {
  const Operand vcc = Operand::of(reg::kVcc, 2);
  const std::pair<const char*, Inst> illegal[] = {
      {"gfx900", Inst::make(Opcode::v_add_co_u32, {v(0), Operand::of(reg::kNull, 2)}, {v(1), v(2)})},
      {"gfx900", Inst::make(Opcode::v_fma_f32, {v(0)}, {v(1), v(2), Operand::of(Operand::kLiteral)})},
      {"gfx900", Inst::make(Opcode::v_cndmask_b32, {v(0)}, {s(0), v(1), vcc})},
      {"gfx900", Inst::make(Opcode::v_fmac_f32, {v(0)}, {v(1), v(2), v(0)})},
      {"gfx900", Inst::make(Opcode::scratch_load_b32, {v(0)}, {v(1), {}, s(0)})},
      {"gfx908", Inst::make(Opcode::global_atomic_add_f32, {v(0)}, {v(2, 2), v(1), {}})},
      {"gfx90a", Inst::make(Opcode::global_load_b64, {v(1, 2)}, {v(2, 2), {}, {}})},
      {"gfx803", Inst::make(Opcode::s_load_b32, {s(0)}, {s(2, 2), s(4)}, {.imm = 4})},
      {"gfx803", Inst::make(Opcode::flat_load_b32, {v(0)}, {v(2, 2), {}, {}}, {.imm = 4})},
      {"gfx600", Inst::make(Opcode::s_load_b32, {s(0)}, {s(2, 2), {}}, {.imm = 1024})},
      {"gfx700", Inst::make(Opcode::s_load_b32, {s(0)}, {s(2, 2), {}}, {.imm = 2})},
      {"gfx1200", Inst::make(Opcode::buffer_load_b32, {v(0)}, {{}, {}, s(0, 4), Operand::of(inline_constant::kZero)})},
  };
  for (const auto& [cpu, inst] : illegal)
    EXPECT_NE(encodingObstacle(Target::parse(cpu), inst), "") << cpu << ' ' << inst.info().name;
}

TEST_F(Codec, ArbitraryBitsDecodeSafely) {
  std::mt19937 random(1);
  for (const char* cpu :
       {"gfx600", "gfx700", "gfx803", "gfx908", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1200"}) {
    target = Target::parse(cpu);
    unsigned encodable = 0;
    for (unsigned round = 0; round < 30'000; ++round) {
      std::array<uint32_t, 5> bits;
      std::ranges::generate(bits, std::ref(random));
      const std::optional<Decoded> decoded = decode(target, bits);
      if (!decoded || decoded->count != 1)
        continue;
      const Inst& inst = decoded->insts[0];
      const std::string before = text(inst);
      if (obstacle(inst).empty()) {
        ++encodable;
        const std::optional<Decoded> again = decode(target, words(inst));
        EXPECT_EQ(again ? text(again->insts[0]) : "", before);
      }
    }
    EXPECT_GT(encodable, 3'000U);
  }
}

} // namespace
} // namespace swell::mc
