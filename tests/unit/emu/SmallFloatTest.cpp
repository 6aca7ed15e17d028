#include "emu/semantics/SmallFloat.h"

#include <gtest/gtest.h>

namespace swell::emu {
namespace {

using enum MatrixElement;

TEST(SmallFloat, HasThePublishedRanges) {
  EXPECT_EQ(SmallFloat::of(Fp8, true).decode(0x7e), 448);
  EXPECT_EQ(SmallFloat::of(Fp8, false).decode(0x7f), 240);
  EXPECT_EQ(SmallFloat::of(Bf8, true).decode(0x7b), 57344);
  EXPECT_EQ(SmallFloat::of(Bf8, false).decode(1), 0x1p-17);
  EXPECT_EQ(SmallFloat::of(Fp6, true).decode(0x1f), 7.5);
  EXPECT_EQ(SmallFloat::of(Bf6, true).decode(0x1f), 28);
  EXPECT_EQ(SmallFloat::of(Fp4, true).decode(0xf), -6);
  EXPECT_TRUE(std::isnan(SmallFloat::of(Fp8, false).decode(0x80)));
}

TEST(SmallFloat, KeepsEveryNumberAndRoundsTiesToEven) {
  for (const MatrixElement element : {F16, Bf16, Fp8, Bf8, Fp6, Bf6, Fp4}) {
    for (const bool isOcp : {false, true}) {
      const SmallFloat format = SmallFloat::of(element, isOcp);
      for (u32 code = 0; code + 1 < 1u << (format.bits() - 1) && std::isfinite(format.decode(code + 1)); ++code) {
        const double middle = (format.decode(code) + format.decode(code + 1)) / 2;
        ASSERT_EQ(format.encode(format.decode(code), {}), code);
        ASSERT_EQ(format.encode(middle, {}), code + code % 2);
        ASSERT_EQ(format.encode(middle, {.noise = 0x7000'0000}), code);
        ASSERT_EQ(format.encode(middle, {.noise = 0x8000'0000}), code + 1);
      }
    }
  }
}

TEST(SmallFloat, OverflowsAsTheFormatAndTheModeSay) {
  EXPECT_EQ(SmallFloat::of(Fp8, true).encode(-1e9, {}), 0xffu);
  EXPECT_EQ(SmallFloat::of(Fp8, false).encode(1e9, {}), 0x80u);
  EXPECT_EQ(SmallFloat::of(Bf8, true).encode(1e9, {}), 0x7cu);
  EXPECT_EQ(SmallFloat::of(Bf8, true).encode(INFINITY, {.saturates = true}), 0x7bu);
  EXPECT_EQ(SmallFloat::of(F16, true).encode(INFINITY, {.saturates = true}), 0x7c00u);
  EXPECT_EQ(SmallFloat::of(Fp4, true).encode(1e9, {}), 7u);
  EXPECT_EQ(SmallFloat::of(Fp8, false).encode(-1e-9, {}), 0u);
}

} // namespace
} // namespace swell::emu
