#include "import/Switch.h"

#include <llvm/IR/Constants.h>

namespace swell::import {
namespace {

using ir::BlockId;
using ir::IntPredicate;
using ir::Pair;
using ir::Value;

/// A leaf takes a branch for each target, and a comparison for each range.
constexpr size_t kMostLeafTargets = 4;
constexpr size_t kMostLeafRanges = 8;

struct Range {
  uint64_t first, last;
  BlockId target;
};

class SwitchTree {
public:
  SwitchTree(Context& cx, Pair key, BlockId otherwise, EmitBranch branch)
      : cx_(cx), key_(key), otherwise_(otherwise), branch_(branch) {}

  /// The ranges are sorted, and the key is known to be between `lowest` and `highest`. It recurses on halves.
  void emit(std::span<const Range> ranges, uint64_t lowest, uint64_t highest) {
    llvm::SmallVector<BlockId, kMostLeafRanges> targets;
    for (const Range& range : ranges.first(std::min(ranges.size(), kMostLeafRanges)))
      if (!llvm::is_contained(targets, range.target))
        targets.push_back(range.target);
    if (ranges.size() <= kMostLeafRanges && targets.size() <= kMostLeafTargets)
      return emitLeaf(ranges, targets, lowest, highest);

    const size_t half = ranges.size() / 2;
    const uint64_t pivot = ranges[half].first;
    const BlockId below = cx_.fn.addBlock(), above = cx_.fn.addBlock();
    branch_(compare(IntPredicate::Ult, key_, pivot), below, above);
    cx_.builder.setBlock(below);
    emit(ranges.first(half), lowest, pivot - 1);
    cx_.builder.setBlock(above);
    emit(ranges.subspan(half), pivot, highest);
  }

private:
  Value compare(IntPredicate predicate, Pair value, uint64_t number) {
    const Pair constant = Pair::constant(number);
    return value.hi.isConstant(0) && constant.hi.isConstant(0) ? cx_.builder.compare(predicate, value.lo, constant.lo)
                                                               : cx_.builder.compare(predicate, value, constant);
  }

  Value isIn(const Range& range, uint64_t lowest, uint64_t highest) {
    if (range.first == range.last)
      return compare(IntPredicate::Eq, key_, range.first);
    if (range.first == lowest)
      return compare(IntPredicate::Ule, key_, range.last);
    if (range.last == highest)
      return compare(IntPredicate::Uge, key_, range.first);
    const Pair first = Pair::constant(range.first);
    const Pair distance = highest >> 32 == 0 ? ir::Builder::zeroExtend64(cx_.builder.sub(key_.lo, first.lo))
                                             : cx_.builder.sub(key_, first);
    return compare(IntPredicate::Ule, distance, range.last - range.first);
  }

  void emitLeaf(std::span<const Range> ranges, llvm::ArrayRef<BlockId> targets, uint64_t lowest, uint64_t highest) {
    uint64_t covered = 0;
    for (const Range& range : ranges)
      covered += range.last - range.first + 1;
    BlockId last = otherwise_;
    if (!ranges.empty() && covered - 1 == highest - lowest)
      last = targets.consume_back();
    if (targets.empty())
      return branch_(Value::boolean(true), last, last);

    for (const BlockId target : targets) {
      Value matches = Value::boolean(false);
      for (const Range& range : ranges)
        if (range.target == target)
          matches = cx_.builder.logicOr(matches, isIn(range, lowest, highest));
      if (target == targets.back())
        return branch_(matches, target, last);
      const BlockId next = cx_.fn.addBlock();
      branch_(matches, target, next);
      cx_.builder.setBlock(next);
    }
  }

  Context& cx_;
  Pair key_;
  BlockId otherwise_;
  EmitBranch branch_;
};

/// For a selector of more than 64 bits: the number of the case that it equals, or all ones.
Value caseNumber(Context& cx, const llvm::Value* selector, std::span<const SwitchCase> cases) {
  ir::Builder& builder = cx.builder;
  Values dwords = cx.packed(selector);
  dwords.back() = builder.zeroExtend(dwords.back(), (cx.shapeOf(selector).bits() - 1) % 32 + 1);
  Value number = Value::constant(~0U);
  for (uint32_t i = 0; i < cases.size(); ++i) {
    Value matches = Value::boolean(true);
    for (const auto [dword, expected] : llvm::zip(dwords, cx.packed(cases[i].value)))
      matches = builder.logicAnd(matches, builder.compare(IntPredicate::Eq, dword, expected));
    number = builder.select(matches, Value::constant(i), number);
  }
  return number;
}

} // namespace

void emitSwitch(Context& cx, const llvm::Value* selector, std::span<const SwitchCase> cases, BlockId otherwise,
                EmitBranch branch) {
  const bool isWide = cx.shapeOf(selector).bits() > 64;
  const Pair key = isWide ? ir::Builder::zeroExtend64(caseNumber(cx, selector, cases)) : cx.zeroExtended(selector);

  std::vector<Range> singles, ranges;
  for (size_t i = 0; i < cases.size(); ++i) {
    const uint64_t value = isWide ? i : cases[i].value->getZExtValue();
    if (cases[i].target != otherwise)
      singles.push_back({value, value, cases[i].target});
  }
  std::ranges::sort(singles, {}, &Range::first);
  const uint64_t highest = ~(uint64_t{cx.fn.knownZero(key.hi)} << 32 | cx.fn.knownZero(key.lo));
  for (const Range& single : singles) {
    if (single.first > highest)
      break;
    if (!ranges.empty() && ranges.back().target == single.target && ranges.back().last + 1 == single.first)
      ranges.back().last = single.last;
    else
      ranges.push_back(single);
  }
  SwitchTree(cx, key, otherwise, branch).emit(ranges, 0, highest);
}

} // namespace swell::import
