#include "emu/semantics/Division.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>

#include <cfenv>
#include <random>

namespace swell::emu {
namespace {

/// Not inlined, so that it runs between the changes of rounding mode.
[[clang::optnone, gnu::noinline]] u16 roundToHalf(double value, int direction) {
  std::fesetround(direction);
  const u16 bits = Half(value).bits;
  std::fesetround(FE_TONEAREST);
  return bits;
}

TEST(Half, WidensExactly) {
  for (u32 bits = 0; bits <= 0xffff; ++bits) {
    const llvm::APFloat expected(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits));
    const double value = fromBits<Half>(bits);
    ASSERT_EQ(std::isnan(value), expected.isNaN());
    if (!expected.isNaN())
      ASSERT_EQ(toBits(value), toBits(expected.convertToDouble()));
  }
}

TEST(Half, RoundsInEveryDirection) {
  constexpr std::pair<int, llvm::RoundingMode> kDirections[] = {{FE_TONEAREST, llvm::RoundingMode::NearestTiesToEven},
                                                                {FE_UPWARD, llvm::RoundingMode::TowardPositive},
                                                                {FE_DOWNWARD, llvm::RoundingMode::TowardNegative},
                                                                {FE_TOWARDZERO, llvm::RoundingMode::TowardZero}};
  std::mt19937_64 random(1);
  for (int i = 0; i < 20000; ++i) {
    // Short significands make ties common.
    const double value = std::ldexp(static_cast<i16>(random()) >> random() % 8, static_cast<int>(random() % 50) - 42);
    for (const auto& [host, mode] : kDirections) {
      llvm::APFloat expected(value);
      bool losesInfo;
      expected.convert(llvm::APFloat::IEEEhalf(), mode, &losesInfo);
      ASSERT_EQ(roundToHalf(value, host), expected.bitcastToAPInt().getZExtValue()) << value;
    }
  }
}

/// The sequence that compilers emit for a correctly rounded quotient.
template <class T>
T divide(T numerator, T denominator) {
  const T d = scaleForDivision(denominator, denominator, numerator).value;
  const auto [n, isScaled] = scaleForDivision(numerator, denominator, numerator);
  T reciprocal = 1 / d;
  reciprocal = std::fma(std::fma(-d, reciprocal, T{1}), reciprocal, reciprocal);
  T quotient = n * reciprocal;
  if constexpr (std::is_same_v<T, float>)
    quotient = std::fma(std::fma(-d, quotient, n), reciprocal, quotient);
  return fixQuotient(unscalingFma(std::fma(-d, quotient, n), reciprocal, quotient, isScaled), denominator, numerator);
}

template <class T>
void expectExactQuotients() {
  std::mt19937_64 random(1);
  const auto draw = [&] {
    constexpr int kShift = FloatLayout<T>::kMantissaBits;
    constexpr u64 kTop = FloatLayout<T>::kExponent >> kShift;
    const u64 exponents[] = {random() % (kTop + 1), random() % 3, kTop - random() % 4, kTop / 2 + random() % 3};
    const u64 mantissa = random() & FloatLayout<T>::kMantissa;
    return fromBits<T>((random() & FloatLayout<T>::kSign) | exponents[random() % 4] << kShift |
                       (random() % 4 ? mantissa : 0));
  };
  for (int i = 0; i < 200000; ++i) {
    const T numerator = draw(), denominator = draw();
    const T expected = numerator / denominator, quotient = divide(numerator, denominator);
    ASSERT_TRUE(isNan(expected) ? isNan(quotient) : toBits(quotient) == toBits(expected))
        << std::hexfloat << numerator << " / " << denominator << " gives " << quotient;
  }
}

TEST(Division, SingleSequenceIsCorrectlyRounded) { expectExactQuotients<float>(); }
TEST(Division, DoubleSequenceIsCorrectlyRounded) { expectExactQuotients<double>(); }

} // namespace
} // namespace swell::emu
