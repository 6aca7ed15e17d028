// Register numbers. They are gfx11's source-operand codes on every generation; the encoder maps them to the target's.
#pragma once

#include <cstdint>

namespace swell {

using Reg = uint16_t;

namespace reg {

/// Pairs that take the place of SGPRs: FLAT_SCRATCH on gfx7 to gfx9, and XNACK_MASK on gfx8 and gfx9.
constexpr Reg kXnackMask = 102, kFlatScratch = 104;
constexpr Reg kVcc = 106, kVccHi = 107;
constexpr Reg kTtmp0 = 108;
constexpr Reg kNull = 124;
constexpr Reg kM0 = 125;
constexpr Reg kExec = 126, kExecHi = 127;
constexpr Reg kSharedBase = 235, kSharedLimit = 236, kPrivateBase = 237, kPrivateLimit = 238;
constexpr Reg kPopsExitingWaveId = 239;
constexpr Reg kVccz = 251, kExecz = 252; ///< before gfx11
constexpr Reg kScc = 253;
constexpr Reg kVgpr0 = 256;
constexpr Reg kAgpr0 = 512;
constexpr Reg kEnd = 768;

constexpr Reg sgpr(unsigned index) { return static_cast<Reg>(index); }
constexpr Reg vgpr(unsigned index) { return static_cast<Reg>(kVgpr0 + index); }
constexpr Reg agpr(unsigned index) { return static_cast<Reg>(kAgpr0 + index); }

/// An SGPR, VCC, a trap temporary, null, M0 or EXEC.
constexpr bool isScalar(Reg reg) { return reg <= kExecHi; }
constexpr bool isVector(Reg reg) { return reg >= kVgpr0 && reg < kEnd; }
constexpr bool isAgpr(Reg reg) { return reg >= kAgpr0 && reg < kEnd; }

} // namespace reg

/// The operand codes of inline constants: 0 to 64, -1 to -16, and nine floats.
namespace inline_constant {

constexpr uint16_t kZero = 128, kMinusOne = 193, kMinusSixteen = 208;
constexpr uint16_t kFirstFloat = 240, kLastFloat = 248;

constexpr bool isInteger(uint16_t code) { return code >= kZero && code <= kMinusSixteen; }
constexpr bool isFloat(uint16_t code) { return code >= kFirstFloat && code <= kLastFloat; }
constexpr int integerOf(uint16_t code) { return code < kMinusOne ? code - kZero : kMinusOne - 1 - code; }

} // namespace inline_constant
} // namespace swell
