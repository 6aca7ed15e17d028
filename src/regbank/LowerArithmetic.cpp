// Lowerings of arithmetic that the unit chosen for it has no instruction for.
#include "ir/fold/Expression.h"
#include "regbank/Assigner.h"
#include "regbank/Lowerings.h"

#include <algorithm>

namespace swell::regbank {

using namespace ir;

namespace {

constexpr Value imm(uint32_t bits) { return Value::constant(bits); }

bool isShift(Op op) { return op == Op::Shl || op == Op::LShr || op == Op::AShr; }

/// One half of a V2I16, with as much of an extension as `op` needs to be done on dwords.
Value widenHalf(Builder& b, Op op, Value packed, unsigned half) {
  if (op == Op::AShr || op == Op::SMin || op == Op::SMax)
    return half == 0 ? b.signExtend(packed, 16) : b.ashr(packed, imm(16));
  if (half == 1)
    return b.lshr(packed, imm(16));
  return op == Op::LShr || op == Op::UMin || op == Op::UMax ? b.zeroExtend(packed, 16) : packed;
}

Value extend(Builder& b, Value value, unsigned bits, bool isSigned) {
  return isSigned ? b.signExtend(value, bits) : b.zeroExtend(value, bits);
}

/// Which operand of a 64-bit comparison is below 2^32 - 1 and in a VGPR, while the other is in SGPRs.
std::optional<unsigned> indexOperandOf(const Function& fn, const Inst& inst) {
  for (unsigned i = 0; i < 2; ++i) {
    const Pair index = inst.operandPair(2 * i), bound = inst.operandPair(2 - 2 * i);
    if (index.hi.isConstant(0) && fn.knownZero(index.lo) != 0 && fn.bankOf(index.lo) == Bank::Vgpr &&
        fn.bankOf(bound.lo) == Bank::Sgpr && fn.bankOf(bound.hi) == Bank::Sgpr)
      return i;
  }
  return std::nullopt;
}

} // namespace

bool hasUniformCondition(const Function& fn, const Inst& inst) { return !fn.isDivergent(inst.operand(0)); }

/// A vector comparison gives a mask, which the vector unit selects by directly.
bool hasScalarCondition(const Function& fn, const Inst& inst) {
  const Inst* def = fn.defOf(inst.operand(0));
  return def == nullptr || std::ranges::none_of(def->operands(), [&](Value operand) {
           return (def->op == Op::FCmp && !def->has(flag::Scalar)) || fn.bankOf(operand) == Bank::Vgpr;
         });
}

bool hasConstantField(const Function&, const Inst& inst) {
  return std::ranges::all_of(inst.operands().last(2), [](Value operand) { return operand.isConstant(); });
}

bool comparesIndexWithScalar(const Function& fn, const Inst& inst) {
  return static_cast<IntPredicate>(inst.mods.imm) < IntPredicate::Slt && indexOperandOf(fn, inst);
}

/// The product of two extended dwords takes two instructions either way, and needs no pairs if done by halves.
bool hasWideFactor(const Function& fn, const Inst& inst) {
  const auto isWide = [&](Pair factor) { return !factor.hi.isConstant() && !isSignExtended(fn, factor, inst.block); };
  return isWide(inst.operandPair(0)) || isWide(inst.operandPair(2));
}

bool saturatesByClamp(const Function& fn, const Inst& inst) {
  return (inst.op == Op::UAddSat || inst.op == Op::USubSat) &&
         infoOf(fn.target, Opcode::v_add_co_u32).has(trait::Clamp);
}

bool opaqueIsScalar(const Function&, const Inst& inst) { return static_cast<Bank>(inst.mods.imm) == Bank::Sgpr; }
bool opaqueIsMask(const Function&, const Inst& inst) { return static_cast<Bank>(inst.mods.imm) == Bank::Mask; }

void forwardOperand(Assigner& assigner, Inst& inst) { assigner.replace(inst, assigner.toScalar(inst.operand(0))); }

void selectMaskByLogic(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const Value condition = inst.operand(0);
    const Value taken = b.logicAnd(condition, inst.operand(1));
    return b.logicOr(taken, b.logicAnd(b.logicNot(condition), inst.operand(2)));
  }));
}

void unpackHalves(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    std::array<Value, 2> halves;
    for (unsigned half = 0; half < 2; ++half) {
      const Value left = widenHalf(b, inst.op, inst.operand(0), half);
      const Value right = isShift(inst.op) ? b.bitAnd(widenHalf(b, Op::And, inst.operand(1), half), imm(15))
                                           : widenHalf(b, inst.op, inst.operand(1), half);
      halves[half] = b.op(inst.op, Type::I32, {left, right});
    }
    return b.pack(halves[0], halves[1]);
  }));
}

void unpackFloatHalves(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const auto compute = [&](unsigned half) {
      const auto at = [&](unsigned index) { return widenHalf(b, inst.op, inst.operand(index), half); };
      return inst.op == Op::Fma ? b.op(inst.op, Type::F16, {at(0), at(1), at(2)}, inst.flags)
                                : b.op(inst.op, Type::F16, {at(0), at(1)}, inst.flags);
    };
    const Value low = compute(0);
    return b.pack(low, compute(1));
  }));
}

void saturateDword(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const Value x = inst.operand(0), y = inst.operand(1);
    if (inst.op == Op::UAddSat)
      return b.add(b.op(Op::UMin, Type::I32, {x, b.bitXor(y, imm(~0U))}), y);
    if (inst.op == Op::USubSat)
      return b.sub(b.op(Op::UMax, Type::I32, {x, y}), y);
    const bool adds = inst.op == Op::SAddSat;
    const Value wrapped = adds ? b.add(x, y) : b.sub(x, y);
    const Value shouldFall = b.compare(adds ? IntPredicate::Slt : IntPredicate::Sgt, y, imm(0));
    const Value overflows = b.op(Op::Xor, Type::Bool, {shouldFall, b.compare(IntPredicate::Slt, wrapped, x)});
    return b.select(overflows, b.bitXor(b.ashr(wrapped, imm(31)), imm(0x80000000)), wrapped);
  }));
}

void saturateHalves(Assigner& assigner, Inst& inst) {
  const bool isSigned = inst.op == Op::SAddSat || inst.op == Op::SSubSat;
  const Op op = inst.op == Op::UAddSat || inst.op == Op::SAddSat ? Op::Add : Op::Sub;
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const auto compute = [&](unsigned half) {
      const auto at = [&](unsigned index) {
        return widenHalf(b, isSigned ? Op::SMin : Op::UMin, inst.operand(index), half);
      };
      const Value raised =
          b.op(Op::SMax, Type::I32, {b.op(op, Type::I32, {at(0), at(1)}), imm(isSigned ? INT16_MIN : 0)});
      return b.op(Op::SMin, Type::I32, {raised, imm(isSigned ? INT16_MAX : UINT16_MAX)});
    };
    const Value low = compute(0);
    return b.pack(low, compute(1));
  }));
}

/// What follows, often an address or the rest of a division, can then stay on the scalar unit.
void computeAndReadLane(Assigner& assigner, Inst& inst) {
  assigner.place(inst, Bank::Vgpr, ScalarOperands::None);
  assigner.toScalar(inst.result());
}

void multiplyByHalves(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const Pair x = inst.operandPair(0), y = inst.operandPair(2);
    const Value lo = b.mul(x.lo, y.lo);
    if (isSignExtended(b.function(), x, b.block()) && isSignExtended(b.function(), y, b.block()))
      return Pair{lo, b.op(Op::MulHiS, Type::I32, {x.lo, y.lo})};
    Value hi = b.op(Op::MulHiU, Type::I32, {x.lo, y.lo});
    hi = b.add(hi, b.mul(x.lo, y.hi));
    return Pair{lo, b.add(hi, b.mul(x.hi, y.lo))};
  }));
}

/// The scalar instructions take the offset and the width in the halves of one operand. They reduce only the offset.
void packFieldOperands(Assigner& assigner, Inst& inst) {
  constexpr Op kOpcodes[2][2] = {{Op::s_bfe_u32, Op::s_bfe_i32}, {Op::s_bfe_u64, Op::s_bfe_i64}};
  const unsigned slots = slotsOf(inst.type);
  const Pair result = assigner.build([&](Builder& b) {
    const Value field = b.pack(inst.operand(slots), b.bitAnd(inst.operand(slots + 1), imm(32 * slots - 1)));
    const Tuple source = slots == 2 ? Tuple(inst.operandPair(0)) : Tuple(inst.operand(0));
    const Inst& extract = b.machine(kOpcodes[slots - 1][inst.op == Op::ExtractS], {source, field});
    return Pair{extract.result(0), extract.result(slots - 1)};
  });
  if (slots == 2)
    assigner.replace(inst, result);
  else
    assigner.replace(inst, result.lo);
}

/// At offset 0 this is an extension within the register, which changes only the high half or derives it from the low.
void extractFromHalves(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const bool isSigned = inst.op == Op::ExtractS;
    const unsigned offset = inst.operand(2).bits() % 64, width = inst.operand(3).bits() % 64;
    if (width == 0)
      return Pair::constant(0);
    const Pair source = inst.operandPair(0);
    const Op shift = isSigned ? Op::AShr : Op::LShr;
    const Value lo = offset >= 32           ? b.op(shift, Type::I32, {source.hi, imm(offset - 32)})
                     : offset + width <= 32 ? b.lshr(source.lo, imm(offset))
                                            : b.op(Op::FunnelShr, Type::I32, {source.hi, source.lo, imm(offset)});
    if (width > 32 && offset < 32)
      return Pair{lo, extend(b, b.op(shift, Type::I32, {source.hi, imm(offset)}), width - 32, isSigned)};
    const Value field = extend(b, lo, std::min(width, 32U), isSigned);
    return isSigned ? b.signExtend64(field) : Builder::zeroExtend64(field);
  }));
}

void extractByShifts(Assigner& assigner, Inst& inst) {
  assigner.replace(inst, assigner.build([&](Builder& b) {
    const Value offset = inst.operand(2), width = inst.operand(3);
    const Pair excess = b.shl(Pair::constant(~uint64_t{0}), width);
    const Pair mask = b.bitXor(excess, Pair::constant(~uint64_t{0}));
    if (inst.op == Op::ExtractU)
      return b.bitAnd(b.lshr(inst.operandPair(0), offset), mask);
    // Masking changes nothing but a field of no bits, for which the shifts would be by 64.
    const Pair field = b.bitAnd(b.ashr(inst.operandPair(0), offset), mask);
    const Value unused = b.sub(imm(64), width);
    return b.ashr(b.shl(field, unused), unused);
  }));
}

/// A bound beyond 32 bits compares like 2^32 - 1. That is found once, and spares each index a VGPR for its high half.
void compareWithSaturatedBound(Assigner& assigner, Inst& inst) {
  constexpr int64_t kSaturated = INT64_MIN; // no address has this offset
  const unsigned index = *indexOperandOf(assigner.function(), inst);
  const Pair bound = inst.operandPair(2 - 2 * index);
  std::array<Value, 2> operands;
  operands[index] = inst.operand(2 * index);
  operands[1 - index] =
      assigner
          .buildShared(bound, kSaturated,
                       [&](Builder& b) {
                         return Pair{b.select(b.compare(IntPredicate::Eq, bound.hi, imm(0)), bound.lo, imm(~0U))};
                       })
          .lo;
  assigner.replace(inst, assigner.build([&](Builder& b) {
    return b.compare(static_cast<IntPredicate>(inst.mods.imm), operands[0], operands[1]);
  }));
}

/// The sign of a double is where that of a float would be in its high half.
void changeSignOfHighHalf(Assigner& assigner, Inst& inst) {
  const Value hi = assigner.build([&](Builder& b) { return b.op(inst.op, Type::F32, {inst.operand(1)}); });
  assigner.replace(inst, Pair{inst.operand(0), hi});
}

} // namespace swell::regbank
