#include "select/Products.h"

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

} // namespace

void joinProducts(Function& fn) {
  Replacements replacements;
  llvm::SmallVector<Product, kMaxCandidates> recent;
  for (Block& block : fn.blocks) {
    recent.clear();
    bool joined = false;
    for (Inst*& place : block.insts) {
      const Product product = productAt(place);
      if (product.place == nullptr)
        continue;
      Product* partner = std::ranges::find_if(recent, [&](const Product& earlier) {
        return earlier.hasFactorsOf(product) && (earlier.result.lo.present() || product.result.lo.present()) &&
               (earlier.result.hi.present() || product.result.hi.present());
      });
      if (partner != recent.end()) {
        join(fn, *partner, product, replacements);
        joined = true;
        continue;
      }
      if (recent.size() == kMaxCandidates)
        recent.erase(recent.begin());
      recent.push_back(product);
    }
    if (joined)
      std::erase(block.insts, nullptr);
  }
  replacements.applyToAll(fn);
}

} // namespace swell::isel
