// Strength reduction in straight-line code. An unrolled loop over the rows of a matrix computes (i + 1) * n + j,
// (i + 2) * n + j and so on, each of which is the one before plus n.
#include "opt/Passes.h"

#include "ir/Builder.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

/// Remembering more would keep old values alive for long.
constexpr size_t kMaxRemembered = 12, kMaxBlocksApart = 6;

/// `value` is (index + step) * stride + base.
struct Row {
  Value value, index, stride, base;
  uint32_t step;
};

bool isProduct(const Inst* inst) { return inst->op == Op::Mul && inst->type == Type::I32 && inst->operand(1).isTemp(); }

class StrideReducer {
public:
  explicit StrideReducer(Function& fn) : fn_(fn), builder_(fn) {}

  void run(BlockId block) {
    if (std::ranges::none_of(fn_.blocks[block].insts, isProduct))
      return;
    llvm::erase_if(rows_, [&](const Row& row) {
      const BlockId home = fn_.defOf(row.value)->block;
      return block - home > kMaxBlocksApart || fn_.blocks[home].loop != fn_.blocks[block].loop ||
             !dominates(home, block);
    });
    for (Inst* inst : builder_.rebuild(block)) {
      if (isProduct(inst))
        visitProduct(*inst);
      else if (inst->op == Op::Add && inst->type == Type::I32)
        visitSum(*inst);
      builder_.append(*inst);
    }
  }

private:
  bool dominates(BlockId home, BlockId block) const {
    while (block > home)
      block = fn_.blocks[block].idom;
    return block == home;
  }

  /// Either factor may be the stride.
  void visitProduct(Inst& product) {
    const std::array factors{product.operand(0), product.operand(1)};
    for (unsigned i = 0; i < 2; ++i) {
      Row row{product.result(), factors[i], factors[1 - i], {}, 0};
      const Inst* sum = fn_.match(row.index, Op::Add, builder_.block());
      if (sum != nullptr && sum->type == Type::I32 && sum->operand(1).isConstant()) {
        row.index = sum->operand(0);
        row.step = sum->operand(1).bits();
      }
      if (follow(product, row))
        return;
    }
  }

  void visitSum(Inst& sum) {
    llvm::SmallVector<Row, 4> readings;
    for (const Row& row : rows_)
      for (unsigned i = 0; i < 2; ++i)
        if (row.value == sum.operand(i) && !row.base.present())
          readings.push_back({sum.result(), row.index, row.stride, sum.operand(1 - i), row.step});
    for (const Row& row : readings)
      if (follow(sum, row))
        return;
  }

  /// Remembers the row, and says whether the instruction now derives it from an earlier one.
  bool follow(Inst& inst, const Row& row) {
    const Row* earlier = std::ranges::find_if(rows_, [&](const Row& other) {
      return other.index == row.index && other.stride == row.stride && other.base == row.base;
    });
    const bool isKnown = earlier != rows_.end();
    const bool derives =
        isKnown && earlier->value != row.value && (row.step - earlier->step == 1 || !fn_.isDivergent(row.stride));
    if (derives) {
      builder_.setLocation(inst.location);
      inst.op = Op::Add;
      inst.flags = 0;
      inst.operands()[0] = earlier->value;
      inst.operands()[1] = builder_.mul(row.stride, Value::constant(row.step - earlier->step));
    }
    if (isKnown || rows_.size() == kMaxRemembered)
      rows_.erase(isKnown ? earlier : rows_.begin());
    rows_.push_back(row);
    return derives;
  }

  Function& fn_;
  Builder builder_;
  llvm::SmallVector<Row, kMaxRemembered> rows_;
};

} // namespace

void reduceStrides(Function& fn) {
  StrideReducer reducer(fn);
  for (BlockId block = 0; block < fn.blocks.size(); ++block)
    reducer.run(block);
}

} // namespace swell::opt
