// Inline constants and literals. Source: "RDNA 3 Instruction Set Architecture", 6.2, and LLVM's AMDGPUBaseInfo.cpp.
#include "target/Instructions.h"
#include "target/Register.h"

namespace swell {
namespace {

constexpr int64_t kMinInteger = -16, kMaxInteger = 64;

struct FloatConstant {
  uint16_t f16, bf16;
  uint32_t f32;
  uint64_t f64;
};

constexpr FloatConstant kFloats[] = {
    {0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000}, // 0.5
    {0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000}, // -0.5
    {0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000}, // 1.0
    {0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000}, // -1.0
    {0x4000, 0x4000, 0x40000000, 0x4000000000000000}, // 2.0
    {0xc000, 0xc000, 0xc0000000, 0xc000000000000000}, // -2.0
    {0x4400, 0x4080, 0x40800000, 0x4010000000000000}, // 4.0
    {0xc400, 0xc080, 0xc0800000, 0xc010000000000000}, // -4.0
    {0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882}, // 1 / 2pi
};

unsigned bitsOf(DataType type) { return is16Bit(type) ? 16 : is64Bit(type) ? 64 : 32; }
uint64_t truncate(uint64_t bits, DataType type) { return bits & ~uint64_t{0} >> (64 - bitsOf(type)); }

/// A packed float gets the constant in its low half only. Integers of 16 bits, packed or not, get the 32-bit float.
uint64_t floatBits(const FloatConstant& constant, DataType type) {
  if (type == DataType::F16 || type == DataType::V2F16)
    return constant.f16;
  if (type == DataType::Bf16 || type == DataType::V2Bf16)
    return constant.bf16;
  return is64Bit(type) ? constant.f64 : truncate(constant.f32, type);
}

} // namespace

std::optional<uint16_t> inlineConstantCode(uint64_t bits, DataType type) {
  const unsigned unused = 64 - bitsOf(type);
  const int64_t value = static_cast<int64_t>(bits << unused) >> unused;
  if (value >= 0 && value <= kMaxInteger)
    return inline_constant::kZero + value;
  if (value < 0 && value >= kMinInteger)
    return inline_constant::kMinusOne - 1 - value;
  if (type == DataType::B16)
    return std::nullopt;
  bits = truncate(bits, type);
  for (uint16_t code = inline_constant::kFirstFloat; const FloatConstant& constant : kFloats) {
    if (floatBits(constant, type) == bits)
      return code;
    ++code;
  }
  return std::nullopt;
}

std::optional<uint16_t> inlineConstantCode(const Target& target, uint64_t bits, DataType type) {
  const std::optional<uint16_t> code = inlineConstantCode(bits, type);
  // Before gfx8, a floating-point constant always has 32 or 64 bits.
  if (code && inline_constant::isFloat(*code) && is16Bit(type) && target.isIn(isa::Gfx67))
    return std::nullopt;
  return code == inline_constant::kLastFloat && !target.has(Feature::InverseTwoPi) ? std::nullopt : code;
}

uint64_t inlineConstantBits(uint16_t code, DataType type) {
  if (code >= inline_constant::kFirstFloat)
    return floatBits(kFloats[code - inline_constant::kFirstFloat], type);
  return truncate(static_cast<uint64_t>(inline_constant::integerOf(code)), type);
}

std::optional<uint32_t> literalFor(uint64_t bits, DataType type) {
  if (type == DataType::F64)
    return static_cast<uint32_t>(bits) == 0 ? std::optional<uint32_t>(bits >> 32) : std::nullopt;
  if (type == DataType::B64 && bits > INT32_MAX)
    return std::nullopt;
  return static_cast<uint32_t>(truncate(bits, type));
}

} // namespace swell
