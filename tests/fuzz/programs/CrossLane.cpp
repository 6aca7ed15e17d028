// Operations across the lanes of a wave.
#include "Maker.h"

#include <bit>

namespace swell::fuzz {
namespace {

uint64_t ballotOf(const Lane& lane) {
  uint64_t mask = 0;
  for (unsigned other = 0; other < lane.waveSize; ++other)
    mask |= static_cast<uint64_t>(lane.from(other, 0)) << other;
  return mask;
}

/// The operand of an operation that makes a uniform value is better divergent.
Expression spread(Maker& maker, Request request, Type type) {
  return maker.make({type, maker.random.percent(15), request.depth});
}

Expression makeBallot(Maker& maker, Request request) {
  return {maker.random.percent(70) ? integer(maker.dialect.waveSize) : kI64,
          "$r = call $T @llvm.amdgcn.ballot(#0)",
          {spread(maker, request, kBool)},
          ballotOf};
}

/// How many lower lanes have a true operand.
Expression makeRank(Maker& maker, Request request) {
  return {
      kI32,
      "$a = call i64 @llvm.amdgcn.ballot(#0);$l = trunc i64 $a to i32;$s = lshr i64 $a, 32;$h = trunc i64 $s to i32;"
      "$b = call i32 @llvm.amdgcn.mbcnt.lo(i32 $l, i32 0);$r = call i32 @llvm.amdgcn.mbcnt.hi(i32 $h, i32 $b)",
      {spread(maker, request, kBool)},
      [](const Lane& lane) { return std::popcount(ballotOf(lane) & static_cast<uint64_t>(lowBits(lane.inWave()))); }};
}

Expression makeFirstLane(Maker& maker, Request request) {
  const Type type = maker.random.pick({kI32, kI32, kI64, kI16, kI16.times(2), kFloat});
  return {type, "$r = call $T @llvm.amdgcn.readfirstlane(#0)", {spread(maker, request, type)}, [](const Lane& lane) {
            return lane.from(std::countr_zero(lane.activeInWave()), 0);
          }};
}

Expression makeLastLane(Maker& maker, Request request) {
  const Type type = maker.random.pick({kI32, kI64});
  return {
      type,
      "$a = call i64 @llvm.amdgcn.ballot(i1 true);$z = call i64 @llvm.ctlz(i64 $a, i1 true);$n = trunc i64 $z to i32;"
      "$l = sub i32 63, $n;$r = call $T @llvm.amdgcn.readlane(#0, i32 $l)",
      {spread(maker, request, type)},
      [](const Lane& lane) { return lane.from(std::bit_width(lane.activeInWave()) - 1, 0); }};
}

Expression makeWaveReduction(Maker& maker, Request request) {
  const Type type = maker.random.pick({kI32, kI32, kI64});
  const std::string name = maker.random.pick({"add", "and", "or", "xor", "umin", "umax", "smin", "smax"});
  // LLVM 22 takes the sum of a constant over all lanes to be that constant.
  Expression operand = binary("add", spread(maker, request, type), convert(laneId(), type));
  operand.isEssential = true;
  return {type,
          join("$r = call $T @llvm.amdgcn.wave.reduce.", name.substr(name[0] == 's' ? 1 : 0), "(#0, i32 0)"),
          {std::move(operand)},
          [=](const Lane& lane) {
            uint64_t rest = lane.activeInWave();
            Bits result = lane.from(std::countr_zero(rest), 0);
            while ((rest &= rest - 1) != 0)
              result = applyBinary(name, type.bits, result, lane.from(std::countr_zero(rest), 0));
            return result;
          }};
}

/// The offset with which ds_swizzle reads the lane whose number differs in these bits.
unsigned swizzleByXor(unsigned bits) { return bits << 10 | 31; }

Expression makeSwizzle(Maker& maker, Request request) {
  const unsigned bits = maker.random.between(1, 31);
  return {kI32,
          join("$r = call i32 @llvm.amdgcn.ds.swizzle(#0, i32 ", swizzleByXor(bits), ")"),
          {spread(maker, request, kI32)},
          [bits](const Lane& lane) { return lane.from(lane.inWave() ^ bits, 0); }};
}

/// Inactive lanes take part, with a constant.
Expression makeWholeWave(Maker& maker, Request request) {
  const unsigned first = maker.random.between(1, 31), second = maker.random.between(1, 31),
                 neutral = maker.random.below(100);
  return {kI32,
          join("$a = call i32 @llvm.amdgcn.set.inactive(#0, i32 ", neutral,
               ");$b = call i32 @llvm.amdgcn.ds.swizzle(i32 $a, i32 ", swizzleByXor(first),
               ");$c = add i32 $a, $b;$d = call i32 @llvm.amdgcn.ds.swizzle(i32 $c, i32 ", swizzleByXor(second),
               ");$e = xor i32 $a, $d;$r = call i32 @llvm.amdgcn.strict.wwm(i32 $e)"),
          {spread(maker, request, kI32)},
          [=](const Lane& lane) {
            const unsigned other = lane.inWave() ^ second;
            return lane[0] ^ (lane.from(other, 0, neutral) + lane.from(other ^ first, 0, neutral));
          }};
}

/// Within the lane's own 32, for in wave64 some processors reach no further.
Expression makePermute(Maker& maker, Request request) {
  const unsigned half = maker.dialect.waveSize - 32;
  return {
      kI32,
      join("$h = and i32 %lane, ", half,
           ";$i = and #1, 31;$l = or i32 $h, $i;$a = shl i32 $l, 2;$r = call i32 @llvm.amdgcn.ds.bpermute(i32 $a, #0)"),
      {spread(maker, request, kI32), spread(maker, request, kI32)},
      [half](const Lane& lane) { return lane.from((lane.index & half) | static_cast<unsigned>(lane[1] % 32), 0); }};
}

Expression makeDpp(Maker& maker, Request request) {
  constexpr unsigned kShiftLeft = 0x100, kShiftRight = 0x110, kRotateRight = 0x120;
  Random& random = maker.random;
  const unsigned amount = random.between(1, 15),
                 control =
                     random.pick({random.below(256), kShiftLeft + amount, kShiftRight + amount, kRotateRight + amount});
  const unsigned rows = random.percent(70) ? 15 : random.below(16), banks = random.percent(70) ? 15 : random.below(16);
  const bool readsZero = random.percent(50);
  const Type type = random.pick({kI32, kI32, kI32, kI64});
  return {type,
          join("$r = call $T @llvm.amdgcn.update.dpp(#1, #0, i32 ", control, ", i32 ", rows, ", i32 ", banks, ", i1 ",
               readsZero ? 1 : 0, ")"),
          {spread(maker, request, type), maker.make(request.as(type).leaf())},
          [=](const Lane& lane) {
            const unsigned own = lane.inWave(), column = own % 16;
            const unsigned source = control < kShiftLeft     ? (column & ~3U) + (control >> own % 4 * 2 & 3)
                                    : control < kShiftRight  ? column + amount
                                    : control < kRotateRight ? column - amount
                                                             : (column - amount) % 16;
            const Bits missing = readsZero ? 0 : lane[1];
            if ((rows >> own / 16 & banks >> column / 4 & 1) == 0)
              return lane[1];
            return source < 16 ? lane.from(own - column + source, 0, missing) : missing;
          }};
}

} // namespace

Expression makeCrossLane(Maker& maker, Request request) {
  Random& random = maker.random;
  if (!maker.dialect.observesLanes)
    return makeArithmetic(maker, request);
  if (request.isUniform || random.percent(30))
    return random.pick({makeBallot, makeBallot, makeFirstLane, makeFirstLane, makeLastLane, makeWaveReduction})(
        maker, request);
  if (maker.dialect.generation >= 8 && random.percent(50))
    return random.pick({makeDpp, makeDpp, makePermute})(maker, request);
  return random.pick({makeRank, makeSwizzle, makeWholeWave})(maker, request);
}

Expression makeVote(Maker& maker, Request request) {
  const Type mask = integer(maker.dialect.waveSize);
  if (maker.dialect.observesLanes && maker.random.percent(60))
    return compare(maker.random.pick({"eq", "ne"}),
                   {mask, "$r = call $T @llvm.amdgcn.ballot(#0)", {spread(maker, request, kBool)}, ballotOf},
                   constant(mask, 0));
  // A lane's own bit does not depend on which others are there.
  const std::string bit = maker.random.percent(50)
                              ? join("$r = call i1 @llvm.amdgcn.inverse.ballot(", mask, " $a)")
                              : join("$l = and i32 %lane, ", mask.bits - 1,
                                     ";$w = zext i32 $l to i64;$b = call i64 @llvm.amdgcn.ballot(#0);"
                                     "$s = lshr i64 $b, $w;$r = trunc i64 $s to i1");
  return {kBool,
          join("$a = call ", mask, " @llvm.amdgcn.ballot(#0);", bit),
          {maker.make(request)},
          [](const Lane& lane) { return lane[0]; }};
}

} // namespace swell::fuzz
