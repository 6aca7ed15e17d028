// Checks the instruction table, the encoder, the decoder and the printer against llvm-mc.
#include "Forms.h"
#include "LlvmMc.h"
#include "mc/Codec.h"
#include "mc/Operands.h"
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
TEST(Oracle, TraitsAreComplete) {
  const Target target = Target::parse("gfx1100");
  Comparison comparison(target);
  for (Opcode opcode : opcodesOf(target)) {
    const InstructionInfo& info = infoOf(opcode);
    if (!info.isValu() || info.numSources == 0)
      continue;
    const auto expectRefusalUnless = [&](bool allowed, auto change) {
      Inst inst = plainForm(target, opcode);
      change(inst);
      if (!allowed)
        comparison.expectRefusal({&inst, 1});
    };
    // llvm-mc also takes modifiers that mean nothing: omod on integers, neg on packed ones and clamp on v_align*.
    const DataType result = info.def(0).type;
    const bool scalable = result == DataType::F16 || result == DataType::F32 || result == DataType::F64;
    expectRefusalUnless(info.has(trait::Dpp), [](Inst& inst) { inst.mods.dpp = Dpp::Lanes8; });
    expectRefusalUnless(info.has(trait::Clamp) || info.name.starts_with("v_align"),
                        [](Inst& inst) { inst.mods.clamp = 1; });
    expectRefusalUnless(info.has(trait::OutputModifier) || !scalable, [](Inst& inst) { inst.mods.omod = 1; });
    expectRefusalUnless(info.has(trait::SourceModifiers | trait::NegOnly) || info.format == Format::Vop3p,
                        [](Inst& inst) { inst.mods.neg = 1; });
    expectRefusalUnless(info.source(0).operandClass != OperandClass::Vgpr,
                        [](Inst& inst) { inst.sources()[0].code = 0; });
  }
  comparison.finish(500);
}

TEST(Oracle, EveryDualPair) {
  const Target target = Target::parse("gfx1100");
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

/// An encoding's opcode field, with enough choices for the other bits that each opcode is valid with one of them.
struct Sweep {
  uint32_t tag;
  unsigned low, width;
  std::vector<Words> fillings;
};

TEST(Oracle, NoOpcodeIsMissing) {
  const std::vector<Words> zeros = {{0, 0}};
  const std::vector<Words> flat = {{0, 0x7c0000}, {1 << 14, 0x7c0000}};
  const std::vector<Words> vgprs = {{0, 0}, {0, 0x100}, {0, 0x4020100}, {0x7e, 0x20100}};
  const Sweep sweeps[] = {{0xbe800000, 8, 8, {{0}}},
                          {0x80000000, 23, 7, {{0}, {0, 0}}},
                          {0xbf000000, 16, 7, {{0}}},
                          {0xbf800000, 16, 7, {{0}}},
                          {0xf4000000, 18, 8, zeros},
                          {0x7e000000, 9, 8, {{0}, {0x100}}},
                          {0x00000000, 25, 6, zeros},
                          {0x7c000000, 17, 8, {{0}}},
                          {0xd4000000, 16, 10, vgprs},
                          {0xcc000000, 16, 7, {{0x4000, 0x18000000}, {0x4000, 0x1c020100}}},
                          {0xcd000000, 16, 7, {{0, 0x4020100}}},
                          {0xce000000, 20, 2, {{0}}},
                          {0xd8000000, 18, 8, {{0, 0}, {1 << 17, 0}}},
                          {0xe0000000, 18, 8, {{0, 0}, {1 << 14, 0}}},
                          {0xe8000000, 15, 4, zeros},
                          {0xf0000000, 18, 8, {{0x100, 0}, {0x8f80, 0}}},
                          {0xdc000000, 18, 7, flat},
                          {0xdc010000, 18, 7, flat},
                          {0xdc020000, 18, 7, flat},
                          {0xf8000000, 0, 0, zeros}};
  std::vector<Words> candidates;
  for (const Sweep& sweep : sweeps) {
    for (uint32_t number = 0; number < 1U << sweep.width; ++number) {
      for (Words words : sweep.fillings) {
        words[0] |= sweep.tag | number << sweep.low;
        candidates.push_back(words);
      }
    }
  }
  const Target target = Target::parse("gfx1100");
  std::set<Opcode> seen;
  for (const Listing& listing : disassemble(target, candidates)) {
    const std::optional<Decoded> decoded = decode(target, listing.words);
    if (listing.text == "v_illegal") // llvm-mc's name for a dword of zeros
      continue;
    ASSERT_TRUE(decoded) << listing.text;
    std::string name = listing.text.substr(0, listing.text.find(' '));
    if (name.ends_with("_e32") || name.ends_with("_e64"))
      name.resize(name.rfind('_'));
    EXPECT_EQ(decoded->insts[0].info().name, name);
    seen.insert(decoded->insts[0].opcode);
  }
  EXPECT_EQ(seen.size(), opcodesOf(target).size());
}

} // namespace
} // namespace swell::mc::test
