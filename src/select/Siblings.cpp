#include "select/Siblings.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

constexpr unsigned kMaxCandidates = 16;

/// An instruction that gives one half of an unsigned product of dwords, or both.
struct Product {
  Value a, b;
  Pair result;
  Inst** place = nullptr;

  bool hasFactorsOf(const Product& other) const {
    return (a == other.a && b == other.b) || (a == other.b && b == other.a);
  }
};

Product productAt(Inst*& place) {
  const Inst& inst = *place;
  if ((inst.op != Op::Mul && inst.op != Op::MulHiU) || inst.has(flag::Scalar))
    return {};
  if (inst.type == Type::I64 && inst.operand(1).isConstant(0) && inst.operand(3).isConstant(0))
    return {inst.operand(0), inst.operand(2), inst.resultPair(), &place};
  if (inst.type != Type::I32)
    return {};
  return {inst.operand(0), inst.operand(1), inst.op == Op::Mul ? Pair{inst.result(), {}} : Pair{{}, inst.result()},
          &place};
}

/// The earlier instruction comes to define the results of both.
void join(Function& fn, Product& earlier, const Product& later, Replacements& replacements) {
  for (Value Pair::* half : {&Pair::lo, &Pair::hi}) {
    if (!(earlier.result.*half).present())
      earlier.result.*half = later.result.*half;
    else if ((later.result.*half).present())
      replacements.add(later.result.*half, earlier.result.*half);
  }
  const Value zero = Value::constant(0);
  Inst& wide = fn.create(Op::Mul, {earlier.result.lo, earlier.result.hi}, {earlier.a, zero, earlier.b, zero});
  wide.type = Type::I64;
  wide.block = (*earlier.place)->block;
  wide.location = (*earlier.place)->location;
  *earlier.place = &wide;
  *later.place = nullptr;
}

template <class Item>
void remember(llvm::SmallVectorImpl<Item>& recent, const Item& item) {
  if (recent.size() == kMaxCandidates)
    recent.erase(recent.begin());
  recent.push_back(item);
}

/// Returns whether the later instruction is gone.
bool joinProduct(Function& fn, const Product& product, llvm::SmallVectorImpl<Product>& recent,
                 Replacements& replacements) {
  Product* partner = std::ranges::find_if(recent, [&](const Product& earlier) {
    return earlier.hasFactorsOf(product) && (earlier.result.lo.present() || product.result.lo.present()) &&
           (earlier.result.hi.present() || product.result.hi.present());
  });
  if (partner == recent.end()) {
    remember(recent, product);
    return false;
  }
  join(fn, *partner, product, replacements);
  return true;
}

void joinComparison(Inst& compare, llvm::SmallVectorImpl<const Inst*>& recent) {
  const int opposite = compare.op == Op::ICmp
                           ? static_cast<int>(inverse(static_cast<IntPredicate>(compare.mods.imm)))
                           : static_cast<int>(inverse(static_cast<FloatPredicate>(compare.mods.imm)));
  const Inst** partner = std::ranges::find_if(recent, [&](const Inst* earlier) {
    return earlier->mods.imm == opposite && earlier->type == compare.type &&
           std::ranges::equal(earlier->operands(), compare.operands());
  });
  if (partner == recent.end())
    return remember<const Inst*>(recent, &compare);
  compare.op = Op::Xor;
  compare.type = Type::Bool;
  compare.mods = {};
  compare.numOperands = 2;
  compare.operands()[0] = (*partner)->result();
  compare.operands()[1] = Value::boolean(true);
}

} // namespace

void joinSiblings(Function& fn) {
  const bool widens = hasInstruction(fn.target, Opcode::v_mad_u64_u32);
  Replacements replacements;
  llvm::SmallVector<Product, kMaxCandidates> products;
  llvm::SmallVector<const Inst*, kMaxCandidates> comparisons;
  for (Block& block : fn.blocks) {
    products.clear();
    comparisons.clear();
    bool shrunk = false;
    for (Inst*& place : block.insts) {
      if ((place->op == Op::ICmp || place->op == Op::FCmp) && !place->has(flag::Scalar))
        joinComparison(*place, comparisons);
      else if (const Product product = productAt(place); product.place != nullptr && widens)
        shrunk |= joinProduct(fn, product, products, replacements);
    }
    if (shrunk)
      std::erase(block.insts, nullptr);
  }
  replacements.applyToAll(fn);
}

} // namespace swell::isel
