// Checks the instruction table, the encoder, the decoder and the printer against llvm-mc.
#include "Forms.h"
#include "LlvmMc.h"
#include "mc/Codec.h"
#include "mc/Operands.h"
#include "mc/Parse.h"
#include "support/Error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace swell::mc::test {
namespace {

std::vector<Opcode> opcodesOf(const Target& target) {
  std::vector<Opcode> opcodes;
  for (size_t index = 0; index < kInstructions.size(); ++index)
    if (hasInstruction(target, static_cast<Opcode>(index)))
      opcodes.push_back(static_cast<Opcode>(index));
  return opcodes;
}

std::string textOf(const Target& target, std::span<const Inst> code) {
  std::string text;
  EXPECT_EQ(print(target, code, text), code.size());
  return text;
}

/// Before gfx10, an image instruction's bits tell neither its dimension nor how many addresses it has.
Inst asDecoded(const Target& target, Inst inst) {
  if (inst.info().format == Format::Mimg && target.isIn(isa::Gcn)) {
    inst.mods.dim = inst.mods.da() ? 4 : 0;
    inst.sources()[kImageAddressSource].dwords = imageAddressDwords(target, inst, false)[0];
  }
  return inst;
}

/// Gathers instructions, so that one run of llvm-mc judges them all.
class Comparison {
public:
  explicit Comparison(const Target& target) : target_(target) {}

  void expectSameBytes(std::span<const Inst> code) {
    Words words;
    encode(target_, code, words);
    const std::string text = textOf(target_, code);
    EXPECT_EQ(encodedDwords(target_, code), words.size()) << text;
    const std::optional<Decoded> decoded = decode(target_, words);
    EXPECT_TRUE(decoded && decoded->dwords == words.size() &&
                std::ranges::equal(std::span(decoded->insts.data(), decoded->count), code, {}, {},
                                   [&](const Inst& inst) { return asDecoded(target_, inst); }))
        << "decodes to something else: " << text;
    EXPECT_FALSE(decode(target_, std::span(words).first(words.size() - 1))) << "decodes though cut short: " << text;
    expectParses(text, code);
    lines_.push_back(text);
    expected_.push_back(std::move(words));
  }

  void expectRefusal(std::span<const Inst> code) {
    lines_.push_back(textOf(target_, code));
    expected_.emplace_back();
  }

  void finish(size_t atLeast) {
    EXPECT_GE(lines_.size(), atLeast);
    const std::vector<Listing> listings = assemble(target_, lines_);
    for (size_t index = 0; index < lines_.size(); ++index)
      EXPECT_EQ(listings[index].words, expected_[index]) << "llvm-mc disagrees on: " << lines_[index];
  }

private:
  void expectParses(const std::string& text, std::span<const Inst> code) const {
    const Parsed parsed = parse(target_, text);
    const auto withDa = [&](Inst inst) { return inst.mods.dim = asDecoded(target_, inst).mods.dim, inst; };
    EXPECT_TRUE(std::ranges::equal(std::span(parsed.insts.data(), parsed.count), code, {}, {}, withDa))
        << "parses to something else: " << text << ' ' << (parsed.error ? parsed.error->message : "");
  }

  Target target_;
  std::vector<std::string> lines_;
  std::vector<Words> expected_;
};

struct Sample {
  const char* cpu;
  const char* attributes = "";
  /// A processor whose run covers most of the opcodes, which are then left out.
  const char* beside = nullptr;
};

/// Every instruction set but the generic ones, which are intersections of others.
constexpr Sample kSamples[] = {{"gfx600", "", "gfx700"},
                               {"gfx700"},
                               {"gfx803"},
                               {"gfx810", "", "gfx803"},
                               {"gfx900", "", "gfx908"},
                               {"gfx908"},
                               {"gfx90a"},
                               {"gfx942", "", "gfx950"},
                               {"gfx950"},
                               {"gfx1010", "+wavefrontsize64", "gfx1030"},
                               {"gfx1013", "", "gfx1030"},
                               {"gfx1030"},
                               {"gfx1100"},
                               {"gfx1100", "+wavefrontsize64", "gfx1100"},
                               {"gfx1150", "", "gfx1100"},
                               {"gfx1200"},
                               {"gfx1200", "+wavefrontsize64", "gfx1200"}};

class EachTarget : public testing::TestWithParam<Sample> {
protected:
  /// Beside another run, those that it lacks, those of unusual widths and a sample of the rest.
  std::vector<Opcode> opcodesToVary() const {
    std::vector<Opcode> opcodes = opcodesOf(target);
    if (GetParam().beside)
      std::erase_if(opcodes, [&, other = Target::parse(GetParam().beside)](Opcode opcode) {
        return hasInstruction(other, opcode) && infoOf(opcode).unit != Unit::Matrix &&
               static_cast<unsigned>(opcode) % 7 != 0;
      });
    return opcodes;
  }

  const Target target = Target::parse(GetParam().cpu, GetParam().attributes);
};
INSTANTIATE_TEST_SUITE_P(Oracle, EachTarget, testing::ValuesIn(kSamples), [](const auto& sample) {
  return std::string(sample.param.cpu) + (*sample.param.attributes ? "_wave64" : "");
});

TEST_P(EachTarget, EveryFormOfEveryOpcode) {
  Comparison comparison(target);
  for (Opcode opcode : opcodesOf(target)) {
    const Inst plain = plainForm(target, opcode);
    const std::string_view obstacle = encodingObstacle(target, plain);
    EXPECT_EQ(obstacle, "") << textOf(target, {&plain, 1});
    if (obstacle.empty())
      comparison.expectSameBytes({&plain, 1});
  }
  for (Opcode opcode : opcodesToVary())
    for (const Inst& inst : formsOf(target, opcode))
      if (encodingObstacle(target, inst).empty())
        comparison.expectSameBytes({&inst, 1});
  comparison.finish(GetParam().beside ? 4'000 : 30'000);
}

// The test above shows that no row claims too much. This one shows that none claims too little.
TEST_P(EachTarget, TraitsAreComplete) {
  Comparison comparison(target);
  for (Opcode opcode : opcodesToVary()) {
    const InstructionInfo& info = infoOf(target, opcode);
    // The long forms of the f32 interpolations are left out of the table.
    if (!info.isValu() || info.numSources == 0 || info.format == Format::Vintrp)
      continue;
    const auto expectRefusalUnless = [&](bool allowed, auto change) {
      Inst inst = plainForm(target, opcode);
      change(inst);
      if (!allowed)
        comparison.expectRefusal({&inst, 1});
    };
    // llvm-mc also takes modifiers that mean nothing, or that the manuals deny: omod on integers and dot products, neg
    // on packed integers, clamp on instructions that cannot overflow, and DPP on conversions to f64.
    const DataType result = info.def(0).type;
    const bool scalable = (result == DataType::F16 || result == DataType::F32 || result == DataType::F64) &&
                          !info.name.starts_with("v_dot");
    const bool clampMeansNothing = info.name.starts_with("v_align") || opcode == Opcode::v_pk_mov_b32 ||
                                   isFp8Source(opcode) || (target.isIn(isa::Gfx10) && result == DataType::B16);
    expectRefusalUnless(info.has(trait::Dpp) || (target.isIn(isa::Gfx8 | isa::Gfx9) && result == DataType::F64),
                        [](Inst& inst) { inst.mods.dpp = Dpp::Row16, inst.mods.imm = 0x101; });
    expectRefusalUnless(info.has(trait::Sdwa | trait::ReadsM0),
                        [](Inst& inst) { inst.mods.dpp = Dpp::Sdwa, inst.mods.imm = sdwa::kWhole; });
    expectRefusalUnless(info.has(trait::Clamp) || clampMeansNothing, [](Inst& inst) { inst.mods.clamp = 1; });
    expectRefusalUnless(info.has(trait::OutputModifier) || !scalable, [](Inst& inst) { inst.mods.omod = 1; });
    expectRefusalUnless(info.has(trait::SourceModifiers | trait::NegOnly) || info.format == Format::Vop3p,
                        [](Inst& inst) { inst.mods.neg = 1; });
    expectRefusalUnless(info.source(0).operandClass != OperandClass::Vgpr,
                        [](Inst& inst) { inst.sources()[0].code = 0; });
  }
  comparison.finish(100);
}

class EachDualIssuer : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Oracle, EachDualIssuer, testing::Values("gfx1100", "gfx1200"));

TEST_P(EachDualIssuer, EveryPair) {
  const Target target = Target::parse(GetParam());
  std::vector<Inst> xs, ys;
  for (size_t index = 0; index < kInstructions.size(); ++index) {
    const auto opcode = static_cast<Opcode>(index);
    for (auto [halves, half] : {std::pair{&xs, Encoding::DualX}, std::pair{&ys, Encoding::DualY}})
      if (canBeDualY(opcode))
        std::ranges::copy_if(dualFormsOf(target, opcode, half), std::back_inserter(*halves),
                             [&](const Inst& inst) { return encodingObstacle(target, inst).empty(); });
  }
  Comparison comparison(target);
  for (const Inst& x : xs) {
    for (const Inst& y : ys) {
      const Inst pair[] = {x, y};
      if (pairingObstacle(target, x, y).empty())
        comparison.expectSameBytes(pair);
      else
        comparison.expectRefusal(pair);
    }
  }
  comparison.finish(5'000);
}

/// Every number that fits the layout's opcode field, with enough choices for the other fields that each instruction
/// is valid with one of them.
void addCandidates(const Target& target, Shape shape, std::vector<Words>& candidates) {
  using enum Field;
  using Filling = std::vector<std::pair<Field, uint32_t>>;
  const Layouts& layouts = layoutsOf(target.generation());
  const uint32_t v0 = reg::kVgpr0, null = target.has(Feature::NullRegister) ? layouts.registers.codeOf[reg::kNull] : 0,
                 m0 = layouts.registers.codeOf[reg::kM0];
  const std::vector<Filling> alu = {{},
                                    {{src0, m0}},
                                    {{dst, null}},
                                    {{src0, v0}},
                                    {{src1, v0}},
                                    {{src1, v0}, {src2, v0}},
                                    {{src0, v0}, {src1, v0}, {src2, v0}},
                                    {{dst, reg::kExec}, {src0, v0}, {src1, v0}},
                                    {{opSelHi, 7}, {src0, v0}},
                                    {{opSelHi, 7}},
                                    {{opSelHi, 7}, {src0, v0}, {src1, v0}, {src2, v0}}};
  const std::vector<Filling> memory = {{},
                                       {{gds, 1}},
                                       {{glc, 1}},
                                       {{src2, layouts.noSaddr}},
                                       {{src2, layouts.noSaddr}, {glc, 1}},
                                       {{format, 1}},
                                       {{dmask, 1}},
                                       {{dmask, 1}, {dim, 6}},
                                       {{dmask, 15}, {r128, 1}},
                                       {{dmask, 15}, {r128, 1}, {unorm, 1}}};
  for (uint32_t number = 0; number < 1024; ++number) {
    for (const Filling& filling : shape < Shape::Vintrp && shape != Shape::Smem ? alu : memory) {
      Fields fields;
      fields[op] = number;
      for (const auto& [field, value] : filling)
        fields[field] = value;
      Words words(layouts[shape].dwords);
      layouts[shape].pack(fields, words.data());
      if (!fields.allZero())
        continue;
      candidates.push_back(words);
      words.push_back(0x1234);
      if (words.size() == 2 && filling.empty())
        candidates.push_back(words);
    }
  }
}

TEST_P(EachTarget, NoOpcodeIsMissing) {
  if (target.isIn(isa::Gfx67) || *GetParam().attributes)
    return; // llvm-mc cannot disassemble gfx6 and gfx7, and the wave size changes no opcode
  std::vector<Words> candidates;
  const Layouts& layouts = layoutsOf(target.generation());
  for (const Shape shape : layouts.matchOrder)
    if (layouts[shape].dwords != 0 && shape <= Shape::Sample)
      addCandidates(target, shape, candidates);
  std::set<Opcode> seen;
  std::set<std::string> undecoded;
  for (const Listing& listing : disassemble(target, candidates)) {
    std::string name = listing.text.substr(0, listing.text.find(' '));
    if (name.ends_with("_e32") || name.ends_with("_e64"))
      name.resize(name.rfind('_'));
    if (const std::optional<Decoded> decoded = decode(target, listing.words); decoded && decoded->count == 1) {
      EXPECT_EQ(infoOf(target, decoded->insts[0].opcode).name, name);
      seen.insert(decoded->insts[0].opcode);
    } else {
      undecoded.insert(name);
    }
  }
  // Some forms do not decode, such as the long one of v_interp_p1_f32, but each name must. v_illegal is llvm-mc's name
  // for a dword of zeros, and v_mfma_ld_scale_b32 is the first half of a scaled MFMA.
  for (Opcode opcode : seen)
    undecoded.erase(std::string(infoOf(target, opcode).name));
  for (const std::string& name : undecoded)
    EXPECT_TRUE(name == "v_illegal" || name == "v_mfma_ld_scale_b32") << "missing: " << name;
  EXPECT_GE(seen.size(), opcodesOf(target).size() - 20);
}

} // namespace
} // namespace swell::mc::test
