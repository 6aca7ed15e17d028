// 64-bit division by a variable. Its operands are mostly sizes and indices that fit in 32 bits, for which a branch
// leads to a division of a quarter of the length.
#include "import/ModulePlan.h"
#include "import/arith/IntegerOps.h"
#include "import/arith/Lowerings.h"

namespace swell::import {
namespace {

using llvm::Instruction;

constexpr unsigned kMaxUsersSearched = 16;

bool isRemainder(const Instruction& inst) {
  return inst.getOpcode() == Instruction::URem || inst.getOpcode() == Instruction::SRem;
}

Sign signOf(const Instruction& inst) {
  return inst.getOpcode() == Instruction::SDiv || inst.getOpcode() == Instruction::SRem ? Sign::Signed : Sign::Unsigned;
}

/// The remainder of a quotient, or the reverse, if it is yet to come in the same block.
const Instruction* siblingOf(const Context& cx, const Instruction& division) {
  unsigned searched = 0;
  for (const llvm::User* user : division.getOperand(1)->users()) {
    const auto* other = llvm::dyn_cast<Instruction>(user);
    if (other != nullptr && other->isIntDivRem() && other->getParent() == division.getParent() &&
        isRemainder(*other) != isRemainder(division) && signOf(*other) == signOf(division) &&
        llvm::equal(other->operand_values(), division.operand_values()) && cx.knownComponents(*other).empty())
      return other;
    if (++searched == kMaxUsersSearched)
      break;
  }
  return nullptr;
}

} // namespace

bool lowerLongDivision(Context& cx, const Instruction& inst) {
  if (!inst.isIntDivRem() || !inst.getType()->isIntegerTy(64) || llvm::isa<llvm::Constant>(inst.getOperand(1)))
    return false;
  // Inactive lanes would take neither way.
  if (cx.plan.hasWholeWaveCode)
    return false;
  if (!cx.knownComponents(inst).empty())
    return true;
  ir::Builder& builder = cx.builder;
  const IntegerOps wide(builder, 64);
  const Words a = cx.elements(inst.getOperand(0)), b = cx.elements(inst.getOperand(1));
  const Sign sign = signOf(inst);
  if (std::max(wide.significantBits(a, sign), wide.significantBits(b, sign)) + (sign == Sign::Signed) <= 32)
    return false;

  llvm::SmallVector<const Instruction*, 2> wanted{&inst};
  if (const Instruction* sibling = siblingOf(cx, inst))
    wanted.push_back(sibling);
  const auto compute = [&](const Words& dividend, const Words& divisor, Sign as) {
    Words results;
    for (const Instruction* each : wanted)
      results.append(isRemainder(*each) ? wide.remainder(dividend, divisor, as) : wide.divide(dividend, divisor, as));
    return results;
  };
  const auto divideDwords = [&] { return compute({a[0], dword(0)}, {b[0], dword(0)}, Sign::Unsigned); };
  const auto divideWhole = [&] {
    if (sign == Sign::Signed || wide.significantBits(a, sign) > 32)
      return compute(a, b, sign);
    Words results; // of a divisor that exceeds the dividend
    for (const Instruction* each : wanted)
      results.append(isRemainder(*each) ? a : wide.constant(0));
    return results;
  };
  const Words results = emitChoice(builder, builder.compare(ir::IntPredicate::Eq, builder.bitOr(a[1], b[1]), dword(0)),
                                   divideDwords, divideWhole);
  for (size_t i = 0; i < wanted.size(); ++i)
    cx.defineElements(*wanted[i], std::span(results).subspan(2 * i, 2));
  return true;
}

} // namespace swell::import
