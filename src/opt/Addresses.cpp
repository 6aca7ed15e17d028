#include "opt/Passes.h"

#include "ir/Builder.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

/// Larger constants fit no instruction, and are better left where code motion can see them.
constexpr int64_t kMaxImmediate = int64_t{1} << 23;
constexpr size_t kMaxTerms = 6;

class AddressSplitter {
public:
  explicit AddressSplitter(Function& fn) : fn_(fn), builder_(fn) {}

  void run(BlockId block) {
    if (std::ranges::none_of(fn_.blocks[block].insts, isAccess))
      return;
    for (Inst* inst : builder_.rebuild(block)) {
      if (isAccess(inst))
        split(*inst);
      builder_.append(*inst);
    }
  }

private:
  static bool isAccess(const Inst* inst) { return inst->op == Op::Load || inst->op == Op::Store || isAtomic(inst->op); }

  void split(Inst& access) {
    const std::span<Value> slots = access.operands();
    switch (access.access.space) {
    case Space::Global:
    case Space::Constant:
      peelConstant64(access, false);
      if (!slots[address::kOffset].present())
        separateLaneOffset(access);
      return;
    // The aperture is chosen by the base alone.
    case Space::Flat: return peelConstant64(access, true);
    case Space::Lds: return peelConstant32(access, slots[address::kBase], false);
    // These check the range of the register's part of the address, which so must not be negative.
    case Space::Scratch: return peelConstant32(access, slots[address::kBase], true);
    case Space::Buffer:
      if (Value& offset = slots[buffer::kOffset]; offset.isConstant() && addToImmediate(access, offset.bits()))
        offset.set(Value::constant(0));
      return peelConstant32(access, slots[buffer::kOffset], true);
    case Space::Image: return;
    }
  }

  static bool addToImmediate(Inst& access, int64_t constant) {
    if (constant <= -kMaxImmediate || constant >= kMaxImmediate)
      return false;
    access.mods.imm += static_cast<int32_t>(constant);
    return true;
  }

  void peelConstant32(Inst& access, Value& slot, bool mustNotWrap) {
    const Inst* add = fn_.match(slot, Op::Add, builder_.block());
    if (add == nullptr || add->type != Type::I32 || !add->operand(1).isConstant())
      return;
    const auto constant = static_cast<int32_t>(add->operand(1).bits());
    const bool cannotWrap = add->has(flag::NoUnsignedWrap) || (fn_.knownZero(add->operand(0)) >> 31) != 0;
    // These instructions take no negative offset, or not on every processor.
    if (constant >= 0 && (cannotWrap || !mustNotWrap) && addToImmediate(access, constant))
      slot.set(add->operand(0));
  }

  void peelConstant64(Inst& access, bool mustNotWrap) {
    const Inst* add = fn_.match(access.operandPair(address::kBase), Op::Add, builder_.block());
    if (add != nullptr && add->operandPair(2).isConstant() && (add->has(flag::NoUnsignedWrap) || !mustNotWrap) &&
        addToImmediate(access, static_cast<int64_t>(add->operandPair(2).bits())))
      setBase(access, add->operandPair(0));
  }

  static void setBase(Inst& access, Pair base) {
    access.operands()[address::kBase].set(base.lo);
    access.operands()[address::kBaseHi].set(base.hi);
  }

  /// Takes the base apart as a sum. It qualifies if its divergent terms are known to add up to less than 2^32.
  void separateLaneOffset(Inst& access) {
    llvm::SmallVector<Pair, kMaxTerms> work{access.operandPair(address::kBase)}, uniform;
    llvm::SmallVector<Value, kMaxTerms> divergent;
    uint64_t largest = 0;
    while (!work.empty()) {
      const Pair term = work.pop_back_val();
      const Inst* add = fn_.match(term, Op::Add, builder_.block());
      if (!fn_.isDivergent(term)) {
        uniform.push_back(term);
      } else if (fn_.knownZero(term.hi) == ~0U) {
        divergent.push_back(term.lo);
        largest += ~fn_.knownZero(term.lo);
      } else if (add != nullptr && work.size() + uniform.size() + divergent.size() + 2 <= kMaxTerms) {
        work.append({add->operandPair(2), add->operandPair(0)});
      } else {
        return;
      }
    }
    if (uniform.empty() || divergent.empty() || largest > UINT32_MAX)
      return;

    builder_.setLocation(access.location);
    Pair base = uniform.front();
    for (Pair term : llvm::drop_begin(uniform))
      base = builder_.add(base, term);
    Value offset = divergent.front();
    for (Value term : llvm::drop_begin(divergent))
      offset = builder_.add(offset, term, flag::NoUnsignedWrap);
    setBase(access, base);
    peelConstant64(access, false);
    access.operands()[address::kOffset] = offset;
    peelConstant32(access, access.operands()[address::kOffset], true);
  }

  Function& fn_;
  Builder builder_;
};

} // namespace

void splitAddresses(Function& fn) {
  AddressSplitter splitter(fn);
  for (BlockId block = 0; block < fn.blocks.size(); ++block)
    splitter.run(block);
}

} // namespace swell::opt
