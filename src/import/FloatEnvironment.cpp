// Source: AMDGPUUsage, "LLVM IR Intrinsics" and "AMDGPU Rounding Mode Enumeration Values".
#include "import/FloatEnvironment.h"

#include "import/Control.h"
#include "import/Intrinsics.h"
#include "import/arith/Lowerings.h"
#include "mc/Immediates.h"

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
namespace hwreg = mc::hwreg;
using ir::Pair;
using ir::Value;

constexpr unsigned kRounding = hwreg::bits(hwreg::kMode, 0, 4);
constexpr unsigned kEnvironmentMode = hwreg::bits(hwreg::kMode, 0, 23);
constexpr unsigned kExceptions = hwreg::bits(hwreg::kTrapStatus, 0, 5);

/// What FLT_ROUNDS is for each setting of the mode's rounding bits: two for floats, and then two for the other types.
constexpr std::array<uint8_t, 16> kFltRounds = {1, 11, 14, 17, 8, 2, 15, 18, 9, 12, 3, 19, 10, 13, 16, 0};
/// Without the gap after C's four values, each fits in four bits.
constexpr uint32_t kStandardValues = 4, kGap = 4;

/// Sixteen entries of four bits, from the mode's bits to FLT_ROUNDS without its gap, or the other way.
consteval uint64_t roundingTable(bool toMode) {
  uint64_t table = 0;
  for (uint64_t mode = 0; mode < kFltRounds.size(); ++mode) {
    const uint64_t value = kFltRounds[mode] - (kFltRounds[mode] < kStandardValues ? 0 : kGap);
    table |= toMode ? mode << 4 * value : value << 4 * mode;
  }
  return table;
}

Value lookUp(ir::Builder& builder, uint64_t table, Value index) {
  return builder.zeroExtend(builder.lshr(Pair::constant(table), builder.shl(index, dword(2))).lo, 4);
}

Value gapAt(ir::Builder& builder, Value value) {
  return builder.select(builder.compare(ir::IntPredicate::Ult, value, dword(kStandardValues)), dword(0), dword(kGap));
}

void lowerGetRounding(Context& cx, const llvm::CallInst& call) {
  const Value value = lookUp(cx.builder, roundingTable(false), readHardwareRegister(cx, kRounding));
  cx.define(call, cx.builder.add(value, gapAt(cx.builder, value)));
}

void lowerSetRounding(Context& cx, const llvm::CallInst& call) {
  const Value value = readFirstLane(cx.builder, cx.scalar(call.getArgOperand(0)));
  const Value index = cx.builder.sub(value, gapAt(cx.builder, value));
  writeHardwareRegister(cx, kRounding, lookUp(cx.builder, roundingTable(true), index));
}

void lowerGetMode(Context& cx, const llvm::CallInst& call) {
  constexpr uint32_t kModesAndTraps = 0x7f3ff, kHalfOverflow = 1 << 23;
  if (!call.getType()->isIntegerTy(32))
    refuseIntrinsic(call);
  const uint32_t mask = kModesAndTraps | (cx.fn.target.has(Feature::HalfOverflowMode) ? kHalfOverflow : 0);
  const Value mode = readHardwareRegister(cx, hwreg::bits(hwreg::kMode, 0, std::bit_width(mask)));
  cx.define(call, cx.builder.bitAnd(mode, dword(mask)));
}

/// gfx12 has no TRAPSTS.
void requireEnvironment(const Context& cx, const llvm::CallInst& call, const llvm::Type* type) {
  if (!type->isIntegerTy(64) || cx.fn.target.generation() >= Generation::Gfx12)
    refuseOnTarget(cx, call);
}

void lowerGetEnvironment(Context& cx, const llvm::CallInst& call) {
  requireEnvironment(cx, call, call.getType());
  const Value mode = readHardwareRegister(cx, kEnvironmentMode);
  cx.define(call, Pair{mode, readHardwareRegister(cx, kExceptions)});
}

void lowerSetEnvironment(Context& cx, const llvm::CallInst& call) {
  requireEnvironment(cx, call, call.getArgOperand(0)->getType());
  const Pair environment = cx.pair(call.getArgOperand(0));
  writeHardwareRegister(cx, kEnvironmentMode, environment.lo);
  writeHardwareRegister(cx, kExceptions, environment.hi);
}

constexpr IntrinsicRule kRows[] = {
    {id::get_rounding, lowerGetRounding}, {id::set_rounding, lowerSetRounding}, {id::get_fpmode, lowerGetMode},
    {id::get_fpenv, lowerGetEnvironment}, {id::set_fpenv, lowerSetEnvironment},
};
constexpr RuleTable kRules(kRows);

} // namespace

bool lowerFloatEnvironment(Context& cx, const llvm::CallInst& call) {
  const IntrinsicRule* rule = kRules.find(call.getIntrinsicID());
  if (rule != nullptr)
    rule->lower(cx, call);
  return rule != nullptr;
}

} // namespace swell::import
