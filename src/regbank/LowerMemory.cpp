// Lowerings that bring a memory access to a size and an address that one instruction can have.
#include "analysis/Addressing.h"
#include "regbank/Assigner.h"
#include "regbank/Lowerings.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace swell::regbank {

using namespace ir;

namespace {

constexpr unsigned kMaxVectorBytes = 16;

bool isGlobal(Space space) { return space == Space::Global || space == Space::Constant; }
bool hasOffset(const Inst& inst) { return inst.operand(address::kOffset).present(); }
unsigned trailingZeros(const Function& fn, Value value) {
  return value.present() ? std::countr_one(fn.knownZero(value)) : 32;
}

/// An address is `remainder` more than a multiple of `modulus`, which is a power of two.
struct Congruence {
  unsigned modulus, remainder;

  unsigned alignmentAt(unsigned offset) const { return 1U << std::countr_zero((remainder + offset) | modulus); }
};

Congruence congruenceOf(const Function& fn, const Inst& inst) {
  constexpr unsigned kEnoughBits = 6;
  if (inst.access.space != Space::Buffer) {
    const unsigned zeros = std::min({trailingZeros(fn, inst.operand(address::kBase)),
                                     trailingZeros(fn, inst.operand(address::kOffset)), kEnoughBits});
    if (zeros > inst.access.alignmentLog2)
      return {1U << zeros, static_cast<unsigned>(inst.mods.imm) % (1U << zeros)};
  }
  return {inst.access.alignment(), 0};
}

bool scalarCacheMayServe(const Inst& inst) {
  const MemoryAccess access = inst.access;
  if (!access.isPlain() || inst.mods.glc || inst.mods.slc || inst.mods.dlc || inst.mods.scope() != mc::CacheScope{})
    return false;
  if (access.space == Space::Buffer)
    return access.invariant && !inst.operand(buffer::kIndex).present();
  return isGlobal(access.space) && (access.unclobbered || access.invariant);
}

/// An access to `bytes` bytes, `offset` from the start of another. Results that are not the other's are new.
Inst& makePiece(Function& fn, const Inst& whole, int offset, unsigned bytes, unsigned alignment) {
  const unsigned slots = whole.addressSlots(), dwords = (bytes + 3) / 4, first = std::max(offset, 0) / 4;
  const bool loads = whole.op == Op::Load;
  Inst& piece = fn.create(whole.op, loads ? dwords : 0, loads ? slots : slots + dwords);
  piece.type = whole.type;
  piece.location = whole.location;
  piece.mods = whole.mods;
  piece.mods.imm = static_cast<int32_t>(static_cast<uint32_t>(whole.mods.imm) + offset);
  piece.access = whole.access;
  piece.access.bytes = bytes;
  piece.access.alignmentLog2 = std::countr_zero(alignment);
  std::ranges::copy(whole.operands().first(slots), piece.operands().begin());
  for (unsigned i = 0; i < dwords; ++i) {
    if (!loads)
      piece.data()[i] = whole.data()[first + i].plain();
    else
      fn.define(piece, i,
                first + i < whole.numResults && whole.access.bytes >= 4 && bytes >= 4 ? whole.result(first + i)
                                                                                      : fn.addValue());
  }
  return piece;
}

void addToSlot(Assigner& assigner, Inst& inst, unsigned slot, Value addend) {
  inst.operands()[slot] = assigner.build([&](Builder& b) { return b.add(inst.operand(slot), addend); });
}

/// A 32-bit base has no high half.
Pair addToBase(Builder& b, Pair base, Pair addend) {
  return base.hi.present() ? b.add(base, addend) : Pair{b.add(base.lo, addend.lo)};
}

void setBase(Inst& inst, Pair base) {
  inst.operands()[address::kBase] = base.lo;
  inst.operands()[address::kBaseHi] = base.hi;
}

void moveOffsetToBase(Assigner& assigner, Inst& inst) {
  const Pair offset = Builder::zeroExtend64(std::exchange(inst.operands()[address::kOffset], {}).plain());
  setBase(inst, assigner.build([&](Builder& b) { return addToBase(b, inst.operandPair(address::kBase), offset); }));
}

/// Leaves `kept` of the constant in the instruction. Neighbours share the new base.
void moveConstantToBase(Assigner& assigner, Inst& inst, int32_t kept) {
  const int64_t moved = int64_t{inst.mods.imm} - kept;
  const Pair base = inst.operandPair(address::kBase);
  setBase(inst,
          assigner.buildShared(base, moved, [&](Builder& b) { return addToBase(b, base, Pair::constant(moved)); }));
  inst.mods.imm = kept;
}

/// The scalar unit drops the low bits of each part of an address, not of their sum.
void legalizeScalarAddress(Assigner& assigner, Inst& inst) {
  const Function& fn = assigner.function();
  const ImmediateRange range = scalarOffsetsOf(fn.target);
  const int32_t granule = std::min<int32_t>(inst.access.bytes, 4);
  const bool aligned = inst.mods.imm % granule == 0, fits = aligned && range.has(inst.mods.imm);
  const bool addsBoth = addsBothScalarOffsets(fn.target);
  if (inst.access.space == Space::Buffer) {
    addToSlot(assigner, inst, buffer::kScalarOffset,
              std::exchange(inst.operands()[buffer::kOffset], Value::constant(0)));
    if (!fits || !addsBoth)
      addToSlot(assigner, inst, buffer::kScalarOffset, Value::constant(std::exchange(inst.mods.imm, 0)));
    return;
  }
  if (hasOffset(inst) && (trailingZeros(fn, inst.operand(address::kOffset)) < 2 || !addsBoth))
    moveOffsetToBase(assigner, inst);
  if (!fits && aligned && !addsBoth && inst.mods.imm > 0)
    inst.operands()[address::kOffset] = Value::constant(std::exchange(inst.mods.imm, 0));
  else if (!fits)
    moveConstantToBase(assigner, inst, inst.mods.imm & range.max & ~3);
}

/// Whether its instruction can add a VGPR to a base in SGPRs.
bool takesScalarBase(const Target& target, Space space) {
  return isGlobal(space) ? vectorFormatFor(target, space) != Format::Flat
                         : vectorFormatFor(target, space) == Format::Scratch;
}

/// Scratch addressed by an SGPR and a VGPR needs the sum not to carry out of its low two bits, on some processors.
bool mayKeepOffset(const Function& fn, const Inst& inst) {
  const Value base = inst.operand(address::kBase);
  if (!takesScalarBase(fn.target, inst.access.space))
    return false;
  if (isGlobal(inst.access.space))
    return !fn.isDivergent(inst.operandPair(address::kBase));
  if (fn.bankOf(base) != Bank::Sgpr)
    return false;
  return !fn.target.has(Feature::ScratchSvsSwizzleBug) || trailingZeros(fn, inst.operand(address::kOffset)) >= 2 ||
         (trailingZeros(fn, base) >= 2 && inst.mods.imm % 4 == 0);
}

/// A constant 32-bit address, or a buffer's constant offset, belongs in the instruction.
bool hasConstantToFold(const Function& fn, const Inst& inst) {
  const bool isBuffer = inst.access.space == Space::Buffer;
  const Value value = inst.operand(isBuffer ? +buffer::kOffset : +address::kBase);
  if (!value.isConstant() || (!isBuffer && inst.operand(address::kBaseHi).present()))
    return false;
  return value.bits() != 0 && vectorOffsetsOf(fn, inst).has(int64_t{value.bits()} + inst.mods.imm);
}

/// The part of an oversized constant that stays in the instruction: such that neighbours get the same base. A flat base
/// must stay in its aperture, and a scratch base must not become negative.
int32_t keptOffset(Space space, ImmediateRange range, int32_t offset) {
  constexpr int32_t kLdsStepDown = 256; // small, to leave ds_*_2addr within reach
  if (isGlobal(space))
    return static_cast<int32_t>((int64_t{offset} - range.min) & (range.max - range.min)) + range.min;
  if (offset >= 0 || range.min < 0)
    return offset % (range.max + 1);
  return space == Space::Lds ? offset & range.max & (kLdsStepDown - 1) : 0;
}

} // namespace

bool isScalarLoad(const Function& fn, const Inst& inst) {
  return inst.access.bytes >= 4 && scalarCacheMayServe(inst) && congruenceOf(fn, inst).alignmentAt(0) >= 4;
}

bool isWideScalarLoad(const Function& fn, const Inst& inst) {
  return inst.access.bytes >= kMaxVectorBytes && isScalarLoad(fn, inst);
}

bool isNarrowScalarLoad(const Function& fn, const Inst& inst) {
  return inst.access.bytes < 4 && scalarCacheMayServe(inst) &&
         congruenceOf(fn, inst).alignmentAt(0) >= inst.access.bytes;
}

bool isScalarLoadWithinDword(const Function& fn, const Inst& inst) {
  if (inst.access.bytes >= 4 || !isGlobal(inst.access.space) || !scalarCacheMayServe(inst))
    return false;
  const Congruence address = congruenceOf(fn, inst);
  return address.modulus >= 4 && address.remainder % 4 + inst.access.bytes <= 4;
}

bool isTooWide(const Function& fn, const Inst& inst) {
  const MemoryAccess access = inst.access;
  return access.bytes > 4 &&
         access.bytes > vectorAccessBytes(fn.target, access.space, access.bytes, congruenceOf(fn, inst).alignmentAt(0));
}

bool isMisaligned(const Function& fn, const Inst& inst) {
  return !allowsUnaligned(fn.target, inst.access.space) &&
         congruenceOf(fn, inst).alignmentAt(0) < std::min<unsigned>(inst.access.bytes, 4);
}

bool hasIllegalAddress(const Function& fn, const Inst& inst) {
  return !vectorOffsetsOf(fn, inst).has(inst.mods.imm) || hasConstantToFold(fn, inst) ||
         (inst.access.space != Space::Buffer && hasOffset(inst) && !mayKeepOffset(fn, inst));
}

bool isBufferAccess(const Function&, const Inst& inst) { return inst.access.space == Space::Buffer; }
bool hasBaseAndOffset(const Function&, const Inst& inst) { return hasOffset(inst); }

void placeScalarLoad(Assigner& assigner, Inst& inst) {
  legalizeScalarAddress(assigner, inst);
  assigner.place(inst, Bank::Sgpr, ScalarOperands::All);
}

void loadEnclosingDword(Assigner& assigner, Inst& inst) {
  const unsigned byte = congruenceOf(assigner.function(), inst).remainder % 4;
  Inst& dword = makePiece(assigner.function(), inst, -static_cast<int>(byte), 4, 4);
  dword.access.signExtend = false;
  placeScalarLoad(assigner, dword);
  assigner.replace(inst, assigner.build([&](Builder& b) {
    return b.op(inst.access.signExtend ? Op::ExtractS : Op::ExtractU, Type::I32,
                {dword.result(), Value::constant(8 * byte), Value::constant(8 * inst.access.bytes)});
  }));
}

/// Most scalar loads come in powers of two. One may be widened within the aligned 16 bytes in which it ends. Past the
/// end of a buffer, each dword just reads as zero.
void widenOrSplitScalarLoad(Assigner& assigner, Inst& inst) {
  constexpr unsigned kBufferSlack = 8;
  const unsigned bytes = inst.access.bytes;
  if (std::has_single_bit(bytes) || (bytes == 12 && assigner.function().target.has(Feature::ScalarLoad96)))
    return placeScalarLoad(assigner, inst);
  const Congruence address = congruenceOf(assigner.function(), inst);
  const unsigned block = std::min(address.modulus, 16U);
  const unsigned slack = inst.access.space == Space::Buffer ? kBufferSlack : -(address.remainder + bytes) % block;
  for (unsigned done = 0; done < bytes;) {
    const unsigned left = bytes - done;
    const unsigned size = std::bit_ceil(left) <= left + slack ? std::bit_ceil(left) : std::bit_floor(left);
    placeScalarLoad(assigner, makePiece(assigner.function(), inst, done, size, address.alignmentAt(done)));
    done += size;
  }
}

void splitAccess(Assigner& assigner, Inst& inst) {
  const Congruence address = congruenceOf(assigner.function(), inst);
  for (unsigned done = 0; done < inst.access.bytes;) {
    const unsigned alignment = address.alignmentAt(done);
    const unsigned size =
        vectorAccessBytes(assigner.function().target, inst.access.space, inst.access.bytes - done, alignment);
    assigner.place(makePiece(assigner.function(), inst, done, size, alignment));
    done += size;
  }
}

/// Of an access to a dword or less.
void splitBelowDword(Assigner& assigner, Inst& inst) {
  Function& fn = assigner.function();
  const unsigned size = congruenceOf(fn, inst).alignmentAt(0);
  Value loaded = Value::constant(0);
  for (unsigned done = 0; done < inst.access.bytes; done += size) {
    Inst& piece = makePiece(fn, inst, done, size, size);
    const Value shift = Value::constant(8 * done);
    if (inst.op == Op::Store) {
      piece.data()[0] = assigner.build([&](Builder& b) { return b.lshr(inst.data()[0].plain(), shift); });
      assigner.place(piece);
      continue;
    }
    piece.access.signExtend &= done + size == inst.access.bytes;
    fn.info(piece.result()).divergent = fn.isDivergent(inst.result());
    fn.info(piece.result()).knownZero = piece.access.signExtend ? 0 : ~0U << 8 * size;
    assigner.place(piece);
    loaded =
        assigner.build([&](Builder& b) { return b.bitOr(b.shl(assigner.resolve(piece.result()), shift), loaded); });
  }
  if (inst.op == Op::Load)
    assigner.replace(inst, loaded);
}

/// Mends one fault, and leaves any other to the rules.
void legalizeAddress(Assigner& assigner, Inst& inst) {
  const Function& fn = assigner.function();
  const Space space = inst.access.space;
  const int32_t kept = keptOffset(space, vectorOffsetsOf(fn, inst), inst.mods.imm);
  const Value moved = Value::constant(static_cast<uint32_t>(inst.mods.imm) - kept);
  if (hasConstantToFold(fn, inst)) {
    Value& slot = inst.operands()[space == Space::Buffer ? +buffer::kOffset : +address::kBase];
    inst.mods.imm = static_cast<int32_t>(inst.mods.imm + std::exchange(slot, Value::constant(0)).bits());
  } else if (space == Space::Buffer) {
    // Not to the scalar offset, which the bounds check leaves out.
    addToSlot(assigner, inst, buffer::kOffset, moved);
    inst.mods.imm = kept;
  } else if (hasOffset(inst) && !mayKeepOffset(fn, inst)) {
    moveOffsetToBase(assigner, inst);
  } else if (isGlobal(space) && takesScalarBase(fn.target, space) && !hasOffset(inst) && inst.mods.imm > 0 &&
             fn.bankOf(inst.operand(address::kBase)) == Bank::Sgpr &&
             fn.bankOf(inst.operand(address::kBaseHi)) == Bank::Sgpr) {
    // A scalar base needs a VGPR for its offset anyway.
    inst.operands()[address::kOffset] = moved;
    inst.mods.imm = kept;
  } else {
    moveConstantToBase(assigner, inst, kept);
  }
  assigner.place(inst);
}

} // namespace swell::regbank
