// The whole stage on random functions: the result must encode, satisfy the checkers, and store what the input stores.
#include "Interpreter.h"
#include "Listing.h"
#include "check/Hazards.h"
#include "check/Waits.h"
#include "finalize/Effects.h"
#include "finalize/Finalize.h"
#include "mc/Codec.h"

#include <gtest/gtest.h>

#include <random>

namespace swell::test {
namespace {

using namespace finalizer;

// V and S are a VGPR and an SGPR, X is either or a constant, and K is a constant. M is a lane mask, E is EXEC, N is
// null, and W is the wave size. Data and masks are in different SGPRs, so that wave64's rule on overlaps holds.
constexpr std::string_view kSnippets[] = {
    "v_mov_b32 V, X",
    "v_mov_b32 V, V; v_mov_b32 V, X",
    "v_add_f32 V, V, X",
    "v_sub_f32 V, X, V",
    "v_mul_f32 V, V, V",
    "v_and_b32 V, X, V",
    "v_fma_f32 V, V, X, V",
    "v_fma_f32 V, S, V, X",
    "v_cndmask_b32 V, X, V, M",
    "v_cmp_lt_u32 M, V, X",
    "v_cmpx_gt_u32 E, V, 0",
    "v_rcp_f32 V, V",
    "v_permlane64_b32 V, V",
    "v_readfirstlane_b32 S, V",
    "s_mov_b32 S, K",
    "s_mov_b32 S, S; s_mov_b32 S, S",
    "s_mov_b32 s2, K; s_mov_b32 s3, 0",
    "s_add_i32 S, S, K",
    "s_mul_i32 S, K, S",
    "s_and_b32 s2, S, K; s_cmp_lg_u32 S, 0; s_cselect_b32 S, K, S",
    "s_cmp_lt_u32 s2, 100; s_cselect_b32 S, 1, 0",
    "s_cmp_lg_u32 S, 0; s_cselect_b32 S, S, 0",
    "s_and_bW N, M, E; s_cselect_b32 S, S, K",
    "s_or_bW M, M, M; s_mov_bW M, M",
    "s_mov_bW E, M; s_or_bW E, E, M",
    "s_and_saveexec_bW M, M",
    "s_mov_bW E, M; s_and_saveexec_bW M, M",
    "v_cmp_lt_u32 M, V, X; s_and_saveexec_bW M, M",
    "v_cmp_lt_u32 M, V, X; s_and_bW E, E, M",
    "v_cmp_gt_u32 M, V, V; s_and_not1_bW E, E, M",
    "v_cmp_lt_u32 M, V, V; s_and_bW M, M, M; s_and_bW E, E, M",
    "s_mov_bW E, -1",
    "s_mov_bW E, -1",
    "s_mov_bW E, -1",
    "s_mov_bW E, -1",
    "s_load_b32 S, s[20:21], _",
    "global_load_b32 V, V, _, s[20:21]",
    "global_load_b64 v[2:3], V, _, s[20:21]; global_load_b32 V, V, _, s[20:21]",
    "global_atomic_add_u32 V, V, V, s[20:21]",
    "flat_load_b32 V, v[4:5], _, _",
    "scratch_store_b32 V, V, _",
    "ds_load_b32 V, V, _, _",
    "ds_store_b32 V, V, _",
    "global_store_b32 V, V, s[20:21]",
    "v_mov_b32 v7, S; global_store_b32 V, v7, s[20:21]",
    "exp V, V, _, _",
    "lds_param_load V",
    "fence agent acquire global lds",
    "fence workgroup release lds",
    "s_swappc_b64 s[30:31], s[22:23]",
};

// B is a block.
constexpr std::string_view kEndings[] = {
    "",
    "",
    "s_branch B",
    "s_cbranch_execz B",
    "s_cbranch_execnz B; s_branch B",
    "s_cmp_lt_u32 S, S; s_cbranch_scc1 B",
    "s_cmp_lt_u32 s2, 100; s_cbranch_scc0 B; s_branch B",
    "v_cmp_lt_u32 M, V, V; s_and_bW N, M, E; s_cbranch_scc1 B",
};

constexpr std::string_view kConstants[] = {"0", "-1", "7", "100", "-33", "0xffff", "0x80000000", "0x3f800000"};

class Generator {
public:
  Generator(unsigned seed, bool wave64) : random_(seed), wave64_(wave64) {}

  ir::MachineFunction make() {
    blocks_ = 1 + below(12);
    std::string code;
    for (block_ = 0; block_ < blocks_; ++block_) {
      for (unsigned count = below(3) == 0 ? 0 : below(14); count != 0; --count)
        code += expand(pick(kSnippets)) + "; ";
      code += expand(pick(kEndings)) + " : ";
    }
    const std::string_view attributes = wave64_ ? kWave64 : "";
    ir::MachineFunction fn =
        below(2) == 0 ? kernel(code + "s_endpgm", attributes) : function(code + "s_setpc_b64 s[30:31]", attributes);
    fn.resources.vgprs = 200;
    for (ir::MachineBlock& block : fn.blocks)
      for (Inst& inst : block.insts)
        completeModifiers(inst);
    return fn;
  }

private:
  unsigned below(unsigned limit) { return random_() % limit; }
  std::string pick(std::span<const std::string_view> choices) { return std::string(choices[below(choices.size())]); }

  void completeModifiers(Inst& inst) const {
    if (inst.opcode == Opcode::exp)
      inst.mods.dmask = 0b0011;
    if (inst.opcode == Opcode::lds_param_load)
      inst.mods.wait = 15;
    if (inst.numDefs != 0 && inst.operands[0].code == reg::kNull)
      inst.operands[0].dwords = wave64_ ? 2 : 1;
  }

  std::string expand(const std::string& pattern) {
    std::string text;
    for (char letter : pattern)
      text += expand(letter);
    return text;
  }

  std::string expand(char letter) {
    static constexpr std::string_view kMasks32[] = {"vcc_lo", "vcc_lo", "s8", "s10"};
    static constexpr std::string_view kMasks64[] = {"vcc", "vcc", "s[8:9]", "s[10:11]"};
    switch (letter) {
    case 'V': return "v" + std::to_string(below(8));
    case 'S': return "s" + std::to_string(below(6));
    case 'K': return pick(kConstants);
    case 'X': return expand("VSK"[below(3)]);
    case 'M': return pick(wave64_ ? kMasks64 : kMasks32);
    case 'E': return wave64_ ? "exec" : "exec_lo";
    case 'N': return "null";
    case 'W': return wave64_ ? "64" : "32";
    case 'B': return std::to_string(below(3) == 0 ? below(blocks_) : block_ + 1 + below(blocks_ - block_));
    default: return {letter};
    }
  }

  std::mt19937 random_;
  bool wave64_;
  unsigned blocks_ = 0, block_ = 0;
};

/// Encodes the function, which throws if an instruction or a distance does not fit.
void encode(ir::MachineFunction fn) {
  std::vector<int32_t> starts{0};
  for (const ir::MachineBlock& block : fn.blocks) {
    starts.push_back(starts.back());
    for (size_t at = 0; at < block.insts.size(); ++at)
      if (block.insts[at].encoding != Encoding::DualY)
        starts.back() += static_cast<int32_t>(mc::encodedDwords(fn.target, std::span(block.insts).subspan(at)));
  }
  std::vector<uint32_t> words;
  for (ir::MachineBlock& block : fn.blocks) {
    for (std::span<Inst> code = block.insts; !code.empty(); code = code.subspan(mc::encode(fn.target, code, words))) {
      if (isBranch(code[0])) {
        code[0].mods.imm = starts.at(code[0].mods.imm) - static_cast<int32_t>(words.size()) - 1;
        ASSERT_EQ(code[0].mods.imm, static_cast<int16_t>(code[0].mods.imm));
      }
    }
  }
}

/// Returns how many stores were compared.
size_t expectSound(const ir::MachineFunction& input, size_t storeLimit) {
  ir::MachineFunction output = input;
  finalize(output);
  EXPECT_NO_THROW(encode(output));
  EXPECT_NO_THROW(checkWaits(output));
  EXPECT_NO_THROW(checkHazards(output));
  const std::vector<uint64_t> expected = storesOf(input, storeLimit);
  EXPECT_EQ(storesOf(output, storeLimit), expected);
  if (testing::Test::HasFailure() && output.blocks.size() < 20)
    ADD_FAILURE() << listing(output);
  return expected.size();
}

class RandomFunctions : public testing::TestWithParam<bool> {};

TEST_P(RandomFunctions, StayCorrect) {
  constexpr unsigned kSeeds = 400;
  size_t stores = 0;
  for (unsigned seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    stores += expectSound(Generator(seed, GetParam()).make(), 40);
  }
  EXPECT_GT(stores, kSeeds);
}

INSTANTIATE_TEST_SUITE_P(BothWaveSizes, RandomFunctions, testing::Bool());

TEST(LargeFunctions, FactsThatCrossManyBackEdgesAreNotLost) {
  // The last block starts a load and a hazard, and only a chain of back edges leads to the uses in the first.
  constexpr unsigned kDepth = 40;
  std::string code = "s_nop 0 : v_add_f32 v2, v0, v1; global_store_b32 v3, v2, s[0:1] : ";
  for (unsigned block = 2; block < kDepth; ++block)
    code += "s_nop 0; s_cbranch_execz " + std::to_string(block - 1) + " : ";
  code += "global_load_b32 v0, v3, _, s[0:1]; v_rcp_f32 v1, v3; s_cbranch_execz " + std::to_string(kDepth - 1);
  EXPECT_EQ(expectSound(kernel(code + " : s_endpgm"), 10), 1);
}

TEST(LargeFunctions, FarBranchesHop) {
  // A loop of three trips, whose first half is skipped on the second. Each half is too long for one branch.
  ir::MachineFunction fn = kernel("s_mov_b32 s2, 0 : s_add_i32 s2, s2, 1; s_cmp_lg_u32 s2, 2; s_cbranch_scc0 3 : : : "
                                  "s_cmp_lt_u32 s2, 3; s_cbranch_scc1 1 : s_endpgm");
  const std::vector<Inst> piece =
      kernel("v_fma_f32 v0, -v0, 100, v1; v_mov_b32 v2, 100; v_mov_b32 v3, s2; global_store_b32 v2, v0, s[0:1]; "
             "global_store_b32 v2, v3, s[0:1]")
          .blocks[0]
          .insts;
  constexpr unsigned kPieces = 3500;
  for (unsigned count = 0; count < kPieces; ++count)
    for (unsigned block : {2, 3})
      fn.blocks[block].insts.insert(fn.blocks[block].insts.end(), piece.begin(), piece.end());
  EXPECT_EQ(expectSound(fn, SIZE_MAX), 5 * 2 * kPieces);
}

} // namespace
} // namespace swell::test
