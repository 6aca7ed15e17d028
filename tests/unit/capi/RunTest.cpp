#include "Kernels.h"

#include <gmock/gmock.h>

#include <span>
#include <string>
#include <vector>

namespace swell::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

swell_argument buffer(std::span<float> values, swell_argument_kind kind = SWELL_BUFFER) {
  return {kind, values.data(), values.size_bytes()};
}

class Emulator : public testing::Test {
protected:
  swell_status run(std::vector<swell_argument> arguments, swell_launch launch = {.groups = {1}, .group_size = {4}}) {
    launch.struct_size = sizeof launch;
    launch.arguments = arguments.data();
    launch.num_arguments = arguments.size();
    const swell_outcome* outcome = swell_run(module_->code_object.data, module_->code_object.size, &launch);
    const swell_status status = outcome->status;
    diagnostics = outcome->diagnostics;
    swell_free_outcome(outcome);
    return status;
  }

  std::vector<float> from = {1, 2, 3, 4}, to = {0, 0, 0, 0};
  float factor = 10;
  const swell_argument byFactor{SWELL_VALUE, &factor, sizeof factor};
  std::string diagnostics;

private:
  Module module_ = compile(kScale);
};

TEST_F(Emulator, ChangesTheCallersBuffers) {
  ASSERT_EQ(run({buffer(to), buffer(from, SWELL_READ_ONLY_BUFFER), byFactor}), SWELL_OK);
  EXPECT_THAT(to, ElementsAre(10, 20, 30, 40));
}

TEST_F(Emulator, KeepsOverlappingBuffersTogether) {
  std::vector<float> values = {1, 2, 3, 4, 5, 6};
  ASSERT_EQ(run({buffer(std::span(values).last(4)), buffer(std::span(values).first(4)), byFactor}), SWELL_OK);
  EXPECT_THAT(values, ElementsAre(1, 2, 10, 20, 30, 40));
}

TEST_F(Emulator, KeepsNeighbouringBuffersApart) {
  std::vector<float> values(7, 1);
  EXPECT_EQ(run({buffer(std::span(values).first(3)), buffer(std::span(values).last(4)), byFactor}), SWELL_FAULT);
  EXPECT_THAT(diagnostics, HasSubstr("error: out-of-range"));
  EXPECT_THAT(values, testing::Each(1));
}

TEST_F(Emulator, Faults) {
  EXPECT_EQ(run({buffer(to, SWELL_READ_ONLY_BUFFER), buffer(from), byFactor}), SWELL_FAULT);
  EXPECT_THAT(diagnostics, HasSubstr("error: read-only"));
  EXPECT_EQ(run({buffer(to), {SWELL_NULL}, byFactor}), SWELL_FAULT);
  EXPECT_EQ(run({buffer(to), buffer(from), byFactor}, {.groups = {1}, .group_size = {4}, .max_instructions = 2}),
            SWELL_FAULT);
  EXPECT_THAT(diagnostics, HasSubstr("error: instruction-limit"));
}

TEST_F(Emulator, RefusesBadLaunches) {
  EXPECT_EQ(run({buffer(to)}), SWELL_CANNOT_LAUNCH);
  EXPECT_THAT(diagnostics, HasSubstr("takes 3 arguments"));
  EXPECT_EQ(run({}, {.kernel = "other", .groups = {1}, .group_size = {1}}), SWELL_CANNOT_LAUNCH);
  EXPECT_THAT(diagnostics, HasSubstr("other"));
  EXPECT_EQ(run({}, {}), SWELL_BAD_ARGUMENT);
  EXPECT_EQ(run({{SWELL_BUFFER, nullptr, 4}}), SWELL_BAD_ARGUMENT);
}

} // namespace
} // namespace swell::test
