// Which values are live at the boundaries of blocks.
//
// Needs: banks assigned; `normalizeCfg`'s order and loops.
// Cost:  one backward sweep, and the size of the sets, which are sparse bit vectors.
#pragma once

#include "ir/Function.h"

#include <bit>

namespace swell {

class ValueSet {
public:
  struct Word {
    uint32_t index;
    uint64_t bits;

    bool operator==(const Word&) const = default;
  };

  ValueSet() = default;
  explicit ValueSet(std::span<const Word> words) : words_(words) {}

  bool contains(ir::ValueId id) const;
  /// In ascending order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (const Word& word : words_)
      for (uint64_t bits = word.bits; bits != 0; bits &= bits - 1)
        visit(static_cast<ir::ValueId>(word.index * 64 + std::countr_zero(bits)));
  }
  std::span<const Word> words() const { return words_; }

private:
  std::span<const Word> words_;
};

class Liveness {
public:
  /// Of one register file: SGPRs and masks on the per-wave graph, and the others on the per-lane one. Bank::Unassigned
  /// is every value on the per-lane graph, an estimate for use before `flow`.
  Liveness(const ir::Function& fn, ir::Bank file);

  /// Without the results of the block's phis.
  ValueSet liveIn(ir::BlockId block) const { return setOf(in_[block]); }
  /// With what the successors' phis take from this block.
  ValueSet liveOut(ir::BlockId block) const { return setOf(out_[block]); }

private:
  class Solver;
  struct Range {
    uint32_t first = 0, count = 0;
  };

  ValueSet setOf(Range range) const { return ValueSet({words_.data() + range.first, range.count}); }

  std::vector<ValueSet::Word> words_;
  std::vector<Range> in_, out_;
};

} // namespace swell
