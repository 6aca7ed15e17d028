#include "target/Target.h"
#include "support/Error.h"

#include <gtest/gtest.h>

namespace swell {
namespace {

std::string errorFor(std::string_view cpu) {
  try {
    Target::parse(cpu);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Target, LaterAttributesWin) {
  EXPECT_EQ(Target::parse("gfx1100").waveSize, 32);
  EXPECT_EQ(Target::parse("gfx1100", "+wavefrontsize32,+wavefrontsize64").waveSize, 64);
  EXPECT_EQ(Target::parse("gfx1100", "-wavefrontsize32,+wavefrontsize64").waveSize, 64);
  EXPECT_EQ(Target::parse("gfx1100", "+wavefrontsize64,+wavefrontsize32,-wavefrontsize64").waveSize, 32);
  EXPECT_TRUE(Target::parse("gfx1100", "+cumode").has(Feature::CuMode));
  EXPECT_FALSE(Target::parse("gfx1100", "+cumode,-cumode").has(Feature::CuMode));
}

TEST(Target, AbilitiesNamedByFrontEndsChangeNothing) {
  EXPECT_EQ(Target::parse("gfx1100", "+16-bit-insts,+dot7-insts,,+real-true16").features,
            Target::parse("gfx1100").features);
}

TEST(Target, SaysWhyAProcessorIsRefused) {
  EXPECT_EQ(errorFor("gfx1250"), "processor 'gfx1250' is not supported");
  EXPECT_EQ(errorFor("gxf1102"), "unknown processor 'gxf1102'; did you mean 'gfx1102'?");
  EXPECT_TRUE(errorFor("pentium").starts_with("unknown processor 'pentium'; processors have names such as"));
  EXPECT_EQ(errorFor("gfx1100:xnack+"), "processor 'gfx1100' has no setting 'xnack+'");
}

TEST(Target, HasSettingsInItsId) {
  EXPECT_EQ(Target::parse("gfx90a").id(), "gfx90a");
  EXPECT_TRUE(Target::parse("gfx90a").has(Feature::Xnack));
  const Target target = Target::parse("gfx90a:xnack-", "+sramecc");
  EXPECT_EQ(target.id(), "gfx90a:sramecc+:xnack-");
  EXPECT_FALSE(target.has(Feature::Xnack));
  EXPECT_EQ(Target::fromElfFlags(target.elfFlags())->id(), target.id());
  EXPECT_EQ(Target::parse("gfx1030", "+xnack").id(), "gfx1030");
  EXPECT_THROW(Target::parse("gfx900", "+wavefrontsize32"), Error);
}

TEST(Target, KnowsWhichAttributesLlvmKnows) {
  EXPECT_EQ(unknownAttributes("+cumode,,-dot7-insts,+cumod"), std::vector<std::string_view>{"+cumod"});
}

TEST(Target, FindsProcessorsByElfMachine) {
  EXPECT_EQ(findProcessorByElfMachine(0x46), findProcessor("gfx1101"));
  EXPECT_EQ(findProcessorByElfMachine(0), nullptr);
}

// The expected values are those of llc's "Occupancy" comment.
TEST(Occupancy, FollowsVgprs) {
  const Target wave32 = Target::parse("gfx1100"), wave64 = Target::parse("gfx1100", "+wavefrontsize64");
  EXPECT_EQ(wave32.wavesWithVgprs(96), 16U);
  EXPECT_EQ(wave32.wavesWithVgprs(97), 12U);
  EXPECT_EQ(wave32.wavesWithVgprs(256), 5U);
  EXPECT_EQ(wave64.wavesWithVgprs(97), 7U);
  EXPECT_EQ(wave64.wavesWithVgprs(256), 2U);
  EXPECT_EQ(Target::parse("gfx1102").wavesWithVgprs(97), 9U);
}

TEST(Occupancy, FollowsLds) {
  EXPECT_EQ(Target::parse("gfx1100").wavesWithLds(0, 256), 16U);
  EXPECT_EQ(Target::parse("gfx1100").wavesWithLds(20000, 256), 12U);
  EXPECT_EQ(Target::parse("gfx1100").wavesWithLds(65536, 64), 1U);
  EXPECT_EQ(Target::parse("gfx1100", "+wavefrontsize64").wavesWithLds(20000, 256), 6U);
}

TEST(Occupancy, BudgetIsTheLargestThatKeepsTheWaves) {
  for (const char* cpu : {"gfx1100", "gfx1102"}) {
    for (const char* attributes : {"", "+wavefrontsize64"}) {
      const Target target = Target::parse(cpu, attributes);
      for (unsigned waves = 1; waves <= target.processor->maxWaves; ++waves) {
        const unsigned budget = target.vgprsForWaves(waves);
        EXPECT_GE(target.wavesWithVgprs(budget), waves);
        EXPECT_TRUE(budget == 256 || target.wavesWithVgprs(budget + 1) < waves);
      }
    }
  }
}

TEST(Occupancy, AGroupSpreadsOverItsSimds) {
  EXPECT_EQ(Target::parse("gfx1100").wavesToLaunch(1024), 8U);
  EXPECT_EQ(Target::parse("gfx1100", "+cumode").wavesToLaunch(1024), 16U);
  EXPECT_EQ(Target::parse("gfx1100", "+wavefrontsize64").wavesToLaunch(257), 2U);
}

} // namespace
} // namespace swell
