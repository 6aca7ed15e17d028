#include "Functions.h"

#include "check/Allocation.h"
#include "regalloc/Allocate.h"

#include <random>

namespace swell::test {
namespace {

using namespace ir;

/// From register to register, but for those into `exempt`.
unsigned copiesInLoops(const Function& fn, Reg exempt) {
  unsigned copies = 0;
  for (const Block& block : fn.blocks)
    for (const Inst* inst : block.insts)
      for (unsigned i = 0; block.loop != kNone && inst->op == Op::Move && i < inst->numResults; ++i)
        copies +=
            reg::isVector(inst->result(i).reg) && reg::isVector(inst->operand(i).reg) && inst->result(i).reg != exempt
                ? 1
                : 0;
  return copies;
}

unsigned movesInLoops(const Function& fn) {
  unsigned moves = 0;
  for (const Block& block : fn.blocks)
    for (const Inst* inst : block.insts)
      if (block.loop != kNone && inst->op == Op::Move)
        moves += inst->numResults;
  return moves;
}

/// A loop that scales `tiles` accumulators element by element, and then feeds them to matrix instructions. After it,
/// `extra` more values are live beside them.
std::string matrixLoop(unsigned tiles, unsigned extra) {
  constexpr unsigned kPhis = 1000, kScaled = 2000, kSums = 3000, kExtra = 4000;
  std::string text = "bb0: succs bb1\n%0:s@s0 %1:s@s1 %2:v@v0 = Inputs\nJump\nbb1: preds bb0 bb1, succs bb1 bb2\n";
  for (unsigned i = 8 * tiles; i-- > 0;)
    text += values(kPhis + i, 1, ":v") + " = Phi 0, " + values(kSums + i, 1) + "\n";
  for (unsigned first = 100; first < 116; first += 4)
    text += tuple(first, 4, ":v") + " = ds_load_b128 %2, _, _\n";
  for (unsigned tile = 0; tile < tiles; ++tile) {
    for (unsigned i = 8 * tile + 8; i-- > 8 * tile;)
      text += values(kScaled + i, 1, ":v") + " = v_mul_f32 %2, " + values(kPhis + i, 1) + "\n";
    text += tuple(kSums + 8 * tile, 8, ":v") + " = v_wmma_f32_16x16x16_f16 " + tuple(100, 8, "+late") + ", " +
            tuple(108, 8, "+late") + ", " + tuple(kScaled + 8 * tile, 8, "+tied") + "\n";
  }
  text += "s_cmp_eq_u32 %0, 0\nBranch %0\nbb2: preds bb1\n";
  for (unsigned i = 0; i < extra; ++i)
    text += values(kExtra + i, 1, ":v") + " = ds_load_b32 %2, _, _\n";
  for (unsigned i = 0; i < extra; ++i)
    text += "ds_store_b32 %2, " + values(kExtra + i, 1) + ", _\n";
  for (unsigned i = 0; i < 8 * tiles; i += 4)
    text += "global_store_b128 %2, " + tuple(kSums + i, 4) + ", [%0 %1]\n";
  return text + "Return\n";
}

TEST(Allocate, AccumulatorsStayInPlaceInExactlyTheRegistersThatTheyNeed) {
  Function fn;
  prepare(fn, matrixLoop(16, 0));
  fn.budget.vgprs = 16 * 8 + 16 + 1;
  allocateRegisters(fn);
  checkAllocation(fn);
  EXPECT_EQ(movesInLoops(fn), 0U) << toString(fn);
  EXPECT_EQ(fn.allocation.vectorSlots, 0U);
}

TEST(Allocate, PressureAfterALoopPutsNoSpillInIt) {
  Function fn;
  prepare(fn, matrixLoop(8, 60));
  fn.budget.vgprs = 96;
  allocateRegisters(fn);
  checkAllocation(fn);
  EXPECT_EQ(movesInLoops(fn), 0U) << toString(fn);
  EXPECT_GT(fn.allocation.vectorSlots, 0U);
}

TEST(Allocate, AccumulatorsThatDoNotFitAreSpilledButNotCopied) {
  Function fn;
  prepare(fn, matrixLoop(16, 0));
  fn.budget.vgprs = 96;
  allocateRegisters(fn);
  checkAllocation(fn);
  EXPECT_GT(movesInLoops(fn), 0U);
  // The address, which is no accumulator, may have to return to where the loop first reads it.
  const Reg address = fn.values[100].def->operands()[0].reg;
  EXPECT_EQ(copiesInLoops(fn, address), 0U) << toString(fn);
}

/// Writes a loop of instructions whose tuples take any live values, in any order and perhaps twice, under any
/// constraints.
class RandomLoop {
public:
  explicit RandomLoop(unsigned seed) : random_(seed) {}

  std::string text() {
    std::string text = "bb0: succs bb1\n%0:s@s0 %1:v@v0 = Inputs\n%2:m = v_cmp_eq_u32 %0, %1\n" + instructions();
    const std::array<std::vector<unsigned>, 3> before = values_;
    std::vector<std::pair<unsigned, std::string>> phis(below(24));
    for (auto& [bank, phi] : phis) {
      bank = below(3);
      phi = define(bank) + " = Phi " + values(before[bank][below(before[bank].size())], 1);
    }
    const std::string body = instructions();
    text += "Jump\nbb1: preds bb0 bb1, succs bb1 bb2\n";
    for (const auto& [bank, phi] : phis)
      text += phi + ", " + (below(8) == 0 ? "0" : use(bank)) + "\n";
    return text + body + "s_cmp_eq_u32 %0, 0\nBranch %0\nbb2: preds bb1\n" + instructions() + "Return\n";
  }

private:
  static constexpr unsigned kMasks = 2;

  unsigned below(size_t bound) { return random_() % bound; }
  std::string use(unsigned bank) { return values(values_[bank][below(values_[bank].size())], 1); }
  std::string define(unsigned bank) {
    values_[bank].push_back(next_);
    return values(next_++, 1, std::string(":") + "svm"[bank]);
  }

  std::string instruction() {
    const auto widthIn = [&](unsigned bank) {
      return bank == kMasks ? 1 : std::array{1U, 1U, 2U, 3U, 4U, 8U}[below(6)];
    };
    const auto operand = [&](unsigned bank, unsigned width, const std::string& constraint) {
      std::string text = "[" + use(bank) + constraint;
      for (unsigned i = 1; i < width; ++i)
        text += " " + (below(16) == 0 ? "undef" : use(bank)) + constraint;
      return text + "]";
    };
    const unsigned bank = below(3), width = widthIn(bank);
    std::string operands = operand(bank, width, below(3) == 0 ? "+tied" : "");
    for (unsigned count = below(3); count > 0; --count) {
      const unsigned other = below(3);
      operands += ", " + operand(other, widthIn(other), below(3) == 0 ? "+late" : "");
    }
    std::string results = "[" + define(bank);
    for (unsigned i = 1; i < width; ++i)
      results += " " + define(bank);
    return results + "] = v_nop " + operands + "\n";
  }

  std::string instructions() {
    std::string text;
    for (unsigned count = below(25); count > 0; --count)
      text += instruction();
    return text;
  }

  std::mt19937 random_;
  std::array<std::vector<unsigned>, 3> values_{{{0}, {1}, {2}}};
  unsigned next_ = 3;
};

TEST(Allocate, MeetsRandomConstraintsUnderAnyBudget) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Function fn;
    prepare(fn, RandomLoop(seed).text(), seed % 2 == 0 ? "" : "+wavefrontsize64");
    const auto registers = static_cast<uint16_t>(std::array{8, 24, 40, 100}[seed / 2 % 4]);
    fn.budget = {.vgprs = registers, .sgprs = registers, .freeVgprs = registers};
    allocateRegisters(fn);
    ASSERT_NO_THROW(checkAllocation(fn));
    // No instruction has more than four tuples of eight.
    EXPECT_LE(fn.budget.vgprs, std::max(registers, uint16_t{36}));
  }
}

} // namespace
} // namespace swell::test
