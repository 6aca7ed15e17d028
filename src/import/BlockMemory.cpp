#include "import/BlockMemory.h"

#include "import/Addresses.h"
#include "import/Fences.h"
#include "import/arith/Elements.h"

#include <llvm/IR/IntrinsicInst.h>

namespace swell::import {
namespace {

using ir::Pair;
using ir::Space;
using ir::Value;

constexpr uint64_t kMostStraightBytes = 256;
/// With an address's own displacement, it must still fit an instruction's `imm`.
constexpr uint64_t kFurthestStraightOffset = 1 << 29;
/// So many bytes are loaded before any of them is stored, which bounds the registers that a copy takes.
constexpr unsigned kBytesInFlight = 64;
/// A loop whose length is unknown takes smaller steps, since it must finish byte by byte.
constexpr unsigned kVariableLoopStep = 16;

/// A copy or a fill of any part of a block.
class Transfer {
public:
  Transfer(FunctionState& state, Address to, Address from)
      : state_(state), to_(std::move(to)), from_(std::move(from)) {}
  Transfer(FunctionState& state, Address to, Value pattern) : state_(state), to_(std::move(to)), pattern_(pattern) {}

  void run(Pair length, bool backward = false) {
    ir::Builder& builder = state_.builder;
    const Pair zero = Pair::constant(0);
    if (length.isConstant() && length.bits() <= kMostStraightBytes)
      return straight(0, length.bits());
    const unsigned step = length.isConstant() ? kBytesInFlight : kVariableLoopStep;
    const Pair bulk = builder.bitAnd(length, Pair::constant(-uint64_t{step}));
    if (!backward)
      loop(zero, bulk, step, backward);
    if (length.isConstant() && length.bits() <= kFurthestStraightOffset)
      straight(bulk.bits(), length.bits());
    else
      loop(bulk, length, 1, backward);
    if (backward)
      loop(zero, bulk, step, backward);
  }

  /// As if through a buffer, for places that may overlap.
  void runOverlapping(Pair length) {
    if (length.isConstant() && length.bits() <= kMostStraightBytes)
      return move(to_, from_, length.bits());
    ir::Builder& builder = state_.builder;
    const ir::BlockId up = state_.fn.addBlock(), down = state_.fn.addBlock(), done = state_.fn.addBlock();
    builder.branch(builder.compare(ir::IntPredicate::Ule, flatAddress(to_), flatAddress(from_)), up, down);
    for (const ir::BlockId block : {up, down}) {
      builder.setBlock(block);
      run(length, block == down);
      builder.jump(done);
    }
    builder.setBlock(done);
  }

private:
  bool isFill() const { return pattern_.present(); }

  Pair flatAddress(const Address& address) {
    Pair flat = address.advanced(state_.builder, Pair::constant(address.mods.imm), 1).base();
    if (address.isInBuffer())
      return state_.builder.add(startOfRecord(address), ir::Builder::zeroExtend64(flat.lo));
    if (!flat.hi.present())
      flat.hi = aperture(state_, address.access.space);
    return flat;
  }

  /// A resource has a base of 48 bits, and then a stride of 14.
  Pair startOfRecord(const Address& address) {
    ir::Builder& builder = state_.builder;
    const Value high = address.slots[1], index = address.slots[ir::buffer::kIndex];
    const Pair base{address.slots[0], builder.zeroExtend(high, 16)};
    if (!index.present())
      return base;
    const Value stride = builder.zeroExtend(builder.lshr(high, Value::constant(16)), 14);
    return builder.add(base, builder.mul(ir::Builder::zeroExtend64(index), ir::Builder::zeroExtend64(stride)));
  }

  void move(const Address& to, const Address& from, unsigned bytes) {
    if (bytes != 0)
      storeBytes(state_, to, isFill() ? Values(llvm::divideCeil(bytes, 4), pattern_) : loadBytes(state_, from, bytes),
                 bytes);
  }

  /// What a loop leaves over is all in flight at once, so it has no direction.
  void straight(uint64_t begin, uint64_t end) {
    for (uint64_t offset = begin; offset < end; offset += kBytesInFlight)
      move(to_ + offset, from_ + offset, std::min<uint64_t>(end - offset, kBytesInFlight));
  }

  /// Offsets whose high half is known to be zero are counted in 32 bits.
  void loop(Pair begin, Pair end, unsigned step, bool backward) {
    ir::Builder& builder = state_.builder;
    const bool wide = !end.hi.isConstant(0);
    const auto stepped = [&](Pair offset) {
      const Pair change = Pair::constant(backward ? -uint64_t{step} : step);
      return wide ? builder.add(offset, change) : ir::Builder::zeroExtend64(builder.add(offset.lo, change.lo));
    };
    if (backward)
      std::swap(begin, end);
    const Value hasWork = builder.compare(ir::IntPredicate::Ne, begin, end);
    if (hasWork.isConstant(0))
      return;
    const ir::BlockId body = state_.fn.addBlock(), done = state_.fn.addBlock();
    builder.branch(hasWork, body, done);
    builder.setBlock(body);
    emitLoop(builder, wide ? wordsOf(begin) : Values{begin.lo}, [&](Values& carried) {
      const Pair counter = wide ? pairOf(carried) : ir::Builder::zeroExtend64(carried[0]);
      const Pair next = stepped(counter), offset = backward ? next : counter;
      move(to_.advanced(builder, offset, step), isFill() ? from_ : from_.advanced(builder, offset, step), step);
      carried = wide ? wordsOf(next) : Values{next.lo};
      return builder.compare(ir::IntPredicate::Ne, next, end);
    });
    builder.jump(done);
    builder.setBlock(done);
  }

  FunctionState& state_;
  Address to_, from_;
  Value pattern_;
};

bool isSmallSpace(const Address& address) {
  return address.access.space == Space::Lds || address.access.space == Space::Scratch;
}

bool mayOverlap(const Address& a, const Address& b) {
  const bool mayShareSpace = a.access.space == Space::Flat || b.access.space == Space::Flat ||
                             a.access.space == b.access.space || (!isSmallSpace(a) && !isSmallSpace(b));
  return mayShareSpace && (a.access.object == 0 || b.access.object == 0 || a.access.object == b.access.object);
}

} // namespace

void copyMemory(FunctionState& state, const Address& to, const Address& from, uint64_t bytes) {
  Transfer(state, to, from).run(Pair::constant(bytes));
}

void lowerPatternFill(FunctionState& state, const llvm::CallInst& call) {
  ir::Builder& builder = state.builder;
  const auto& fill = llvm::cast<llvm::MemSetPatternInst>(call);
  const uint64_t stride = state.layout.getTypeAllocSize(fill.getValue()->getType());
  Address to = addressOf(state, fill.getRawDest(), fill.getDestAlign().valueOrOne());
  to.access.isVolatile = fill.isVolatile();
  const Pair zero = Pair::constant(0), end = builder.mul(state.zeroExtended(fill.getLength()), Pair::constant(stride));
  emitIf(builder, builder.compare(ir::IntPredicate::Ne, end, zero), {}, [&] {
    emitLoop(builder, wordsOf(zero), [&](Values& offset) {
      storeValue(state, to.advanced(builder, pairOf(offset), static_cast<unsigned>(stride)), fill.getValue());
      offset = wordsOf(builder.add(pairOf(offset), Pair::constant(stride)));
      return builder.compare(ir::IntPredicate::Ne, pairOf(offset), end);
    });
    return Values();
  });
  completeIfVolatile(state, to);
}

void lowerBlockMemory(FunctionState& state, const llvm::CallInst& call) {
  const auto& block = llvm::cast<llvm::MemIntrinsic>(call);
  Pair length = state.zeroExtended(block.getLength());
  const auto read = [&](const llvm::Value* pointer, llvm::MaybeAlign alignment) {
    Address address = addressOf(state, pointer, alignment.valueOrOne());
    address.access.isVolatile = block.isVolatile();
    if (!address.base().hi.present())
      length.hi = Value::constant(0);
    return address;
  };

  const Address to = read(block.getRawDest(), block.getDestAlign());
  if (const auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(&block)) {
    const Address from = read(transfer->getRawSource(), transfer->getSourceAlign());
    if (llvm::isa<llvm::MemMoveInst>(transfer) && mayOverlap(to, from))
      Transfer(state, to, from).runOverlapping(length);
    else
      Transfer(state, to, from).run(length);
  } else {
    const Value byte = state.scalar(llvm::cast<llvm::MemSetInst>(block).getValue());
    Transfer(state, to, state.builder.op(ir::Op::Permute, ir::Type::I32, {byte, byte, Value::constant(0)})).run(length);
  }
  completeIfVolatile(state, to);
}

} // namespace swell::import
